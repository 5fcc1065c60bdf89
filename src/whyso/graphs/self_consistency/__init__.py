"""The `self-consistency` method: several `causal-cot` chains, and a vote."""
