"""The `causal-pot` method: the model writes a program, the sandbox runs it, and the model reads its output."""
