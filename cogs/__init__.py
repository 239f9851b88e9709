"""Slash commands: their names, options and help text, and one call each."""
