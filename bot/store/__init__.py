"""SQLite: the schema, transactions, the journal and backups."""
