"""The log, the settings, and data in and out."""
