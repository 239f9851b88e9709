"""Turning results into cards, which are plain data."""
