"""What a sheet is made of, in either game."""
