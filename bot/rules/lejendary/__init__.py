"""The rules of Lejendary Adventure."""
