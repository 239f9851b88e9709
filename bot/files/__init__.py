"""The files that people bring and take away."""
