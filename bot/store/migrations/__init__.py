"""Each database format is a numbered script, and perhaps a module that rewrites records."""
