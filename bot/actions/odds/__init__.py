"""Odds, luck and forecasts."""
