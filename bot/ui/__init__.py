"""The Discord layer: answering, buttons, forms, autocomplete and the error boundary."""
