"""Dice notation: read by `grammar`, rolled by `roller`, weighed by `odds`."""
