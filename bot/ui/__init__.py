"""The rest of Discord: answering, buttons, forms, autocomplete and the error boundary."""
