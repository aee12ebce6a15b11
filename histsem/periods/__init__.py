"""Finding periods in historical data."""
