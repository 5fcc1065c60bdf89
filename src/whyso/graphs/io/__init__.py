"""The `io` method: the question alone."""
