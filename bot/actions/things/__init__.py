"""Money, supplies and the stash."""
