"""Evaluates any query in the notation on the frequencies of a table's discrete columns."""
