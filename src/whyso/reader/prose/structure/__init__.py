"""Reads the edges and rules that a text states."""
