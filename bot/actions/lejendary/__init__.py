"""Powers and Merits."""
