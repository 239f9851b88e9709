"""Rolls and macros."""
