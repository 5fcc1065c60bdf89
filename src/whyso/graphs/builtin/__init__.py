"""The `builtin` method: the reader, the engine, and the conventions that may stand between them."""
