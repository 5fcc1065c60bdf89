"""The `cot` method: the question, with reasoning before the answer."""
