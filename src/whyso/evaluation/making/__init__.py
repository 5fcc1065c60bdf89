"""Makes question files: fresh ones from random causal models, and variants of those that exist."""
