"""Scores explanations and rewritten endings against those that people wrote."""
