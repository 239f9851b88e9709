"""Rollunder: a Discord bot for Lejendary Adventure and Extacy."""
