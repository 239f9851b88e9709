"""Attacks, casting and the clock, as pure steps that return events and import neither game."""
