"""Checks, and changes to health."""
