"""Fine-tunes a language model on code that has conditional statements."""
