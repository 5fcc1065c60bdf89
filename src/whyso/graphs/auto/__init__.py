"""The `auto` method: the cheapest method that can be trusted with the question."""
