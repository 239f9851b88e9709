"""Sheets, and who has them."""
