"""Uploaded tables: the form that brings one, the routes, and the work on it. No row is ever stored."""
