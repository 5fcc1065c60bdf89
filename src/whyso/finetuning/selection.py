"""Draws the corpus of conditionals, or a control of the same size."""

import math
import random
from collections.abc import Sequence

from whyso.finetuning.examples import Example, digest
from whyso.finetuning.record import Selection
from whyso.finetuning.settings import Draw
from whyso.problem.errors import InvalidInput


def select(
    examples: Sequence[Example], verdicts: dict[str, bool | None], draw: Draw
) -> tuple[list[Example], Selection]:
    """`verdicts` says which outputs have a conditional. With one seed, a larger fraction extends a smaller."""
    usable = [example for example in examples if example.output]
    conditional = [example for example in usable if verdicts[example.output]]
    unconditional = [example for example in usable if verdicts[example.output] is False]
    pool = {"conditional": conditional, "unconditional": unconditional}.get(draw.corpus, usable)
    whole = len(usable if draw.corpus == "all" else conditional)
    if not whole:
        raise InvalidInput(f"None of the {len(usable):,} examples has a conditional. --corpus all takes every example.")
    size = max(1, round(whole * draw.fraction))
    if size > len(pool):
        most = math.floor(1000 * len(pool) / whole) / 1000
        raise InvalidInput(
            f"A control of equal size needs {size:,} examples without a conditional, and there are {len(pool):,}."
            + (f" Use a --fraction of at most {most:g} for each corpus." if most else "")
        )
    # Only random() itself is promised to stay the same from one version of Python to the next.
    chance = random.Random(draw.seed)
    drawn = sorted(pool, key=lambda _: chance.random())[:size]
    return drawn, Selection(
        read=len(examples),
        conditional=len(conditional),
        unconditional=len(unconditional),
        unjudged=len(usable) - len(conditional) - len(unconditional),
        empty=len(examples) - len(usable),
        drawn=size,
        drawn_conditional=sum(bool(verdicts[example.output]) for example in drawn),
        sha256=digest(drawn),
    )
