"""Attacks, turns and effects."""
