"""Reads texts that state correlations and independences, and ask what they show about causes."""
