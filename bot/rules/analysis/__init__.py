"""Questions about play that change nothing: exact chances, forecasts and luck."""
