"""Estimates effects from a table. Needs the `estimate` extra."""
