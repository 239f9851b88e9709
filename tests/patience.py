"""How long a test waits for what must happen. Only a failing one, or a busy machine, waits long."""

PATIENCE = 600  # seconds
