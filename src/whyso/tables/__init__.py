"""Users' tables, read into columns of numbers or labels. Needs the `estimate` extra."""
