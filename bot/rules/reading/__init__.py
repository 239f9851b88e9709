"""From what people write on a sheet to its entries, or to doubts."""
