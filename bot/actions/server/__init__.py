"""Actions for the log, settings, imports, exports and erasure."""
