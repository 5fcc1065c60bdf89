"""Reads free wording from its parts: figures, mentions of variables, and the small words that relate them."""
