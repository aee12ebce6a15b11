"""Rates of change: S-curves, and the Constant Rate Effect."""
