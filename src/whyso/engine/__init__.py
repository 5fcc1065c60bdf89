"""Solves a parsed problem exactly. Pure: no I/O, no model, no English."""
