"""What a graph or an outside agent can call."""
