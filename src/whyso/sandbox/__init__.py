"""Runs untrusted Python in Docker."""
