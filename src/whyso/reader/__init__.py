"""Turns English into a Problem with no language model."""
