"""Attacks, casting and the clock, as pure steps that return events. They know neither game."""
