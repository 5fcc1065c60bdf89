"""Answers a question in words about a table."""
