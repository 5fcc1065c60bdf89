"""Reads what is asked."""
