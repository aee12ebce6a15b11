"""Readers and writers: one module for each outside format, and histsem's own store."""
