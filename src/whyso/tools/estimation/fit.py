"""What each design's estimator gives back."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Literal

import numpy as np

from whyso.problem.answer import Step
from whyso.tables.column import Floats
from whyso.tools.estimation.coding import Coded
from whyso.tools.estimation.spread import unseen_variance
from whyso.tools.estimation.terms import Term, Terms

# The same estimate from some rows, given their positions, treatments and instruments.
Again = Callable[[np.ndarray, Floats, Floats], float]


class Unanswerable(Exception):
    """The design would give the effect, but these rows cannot."""

    def __init__(self, reason: str, missing: str, *steps: Step) -> None:
        super().__init__(reason)
        self.missing, self.steps = missing, steps


@dataclass
class Fit:
    """`call` is the expression that gives `value` in the script."""

    value: float
    interval: tuple[float, float]
    estimator: str
    call: str
    again: Again
    terms: Terms
    used: list[Term]
    curves: list[Term]
    X: Floats
    effect: Literal["ate", "att", "late"] = "ate"
    instrument: Coded | None = None
    shifts: dict[int, float] = field(default_factory=dict)  # multiples of the treatment taken from columns of X
    steps: list[Step] = field(default_factory=list)
    assumptions: list[str] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)
    doubts: list[str] = field(default_factory=list)  # warnings that rule out a yes or a no


def unseen(cause: Coded, outcome: Coded) -> float:
    """The variance to add where an arm may lack its rare values by luck."""
    return unseen_variance(cause.values(), outcome.values()) if cause.two_valued else 0.0
