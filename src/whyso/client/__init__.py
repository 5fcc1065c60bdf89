"""A client for the HTTP service."""
