"""The `formalize` method: a model writes the Problem, checks hold it to the text, and the engine solves it."""
