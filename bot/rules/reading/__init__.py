"""Turns what people write on a sheet into sure entries, and proposals for the rest."""
