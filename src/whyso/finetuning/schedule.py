"""How many steps a recipe takes, and the learning rate at each."""

import math

from whyso.finetuning.settings import Recipe


def steps_for(recipe: Recipe, examples: int) -> int:
    whole = recipe.epochs * math.ceil(examples / recipe.batch_size)
    return min(whole, recipe.max_steps or whole)


def rate_factor(step: int, steps: int, warmup: float) -> float:
    """A linear rise and a cosine fall. The library's starts at a rate of 0, so a run of one step would do nothing."""
    rising = min(math.ceil(warmup * steps), steps - 1)
    if step < rising:
        return (step + 1) / (rising + 1)
    return (1 + math.cos(math.pi * (step - rising) / (steps - rising))) / 2


def micro_batch_size(batch_size: int, most: int) -> int:
    """The largest that divides the batch, so that the batch keeps its size."""
    return next(size for size in range(min(most, batch_size), 0, -1) if batch_size % size == 0)
