"""The `causal-cot` method: the six steps of causal inference in one reply."""
