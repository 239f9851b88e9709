"""One function for each thing a user does: find, check rights, call rules, save, tell."""
