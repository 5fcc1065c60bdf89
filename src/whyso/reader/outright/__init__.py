"""Reads a text that names its variables outright, from the parts of its sentences and with no embeddings."""
