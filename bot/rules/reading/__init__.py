"""From what people write on a sheet to entries that are sure, and proposals for the rest."""
