"""The rules of Extacy."""
