"""Whether a model has seen a benchmark: it is asked to finish questions that are cut off."""
