"""Actions on characters and their sheets."""
