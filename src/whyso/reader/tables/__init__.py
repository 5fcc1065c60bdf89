"""Reads a question about a table into a request for an estimate, with no language model."""
