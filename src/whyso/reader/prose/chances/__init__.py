"""Reads the sentences and tables that hold figures into cells: one probability each. `gather.py` leads."""
