"""What a server keeps, as validated values."""
