"""The types and helpers that all actions share."""
