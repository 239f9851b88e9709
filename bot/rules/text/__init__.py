"""Names, lists and words, as people type them and as the bot writes them."""
