"""Results into words, as plain data."""
