"""Word vectors through time, and measures of how far they move."""
