"""The real bot on simulated Discord, in a terminal or a browser."""
