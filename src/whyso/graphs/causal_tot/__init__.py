"""The `causal-tot` method: the six steps one at a time, keeping the best of several candidates."""
