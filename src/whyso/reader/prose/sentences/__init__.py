"""Sorts sentences by what they do, and reads those that only remark on the others."""
