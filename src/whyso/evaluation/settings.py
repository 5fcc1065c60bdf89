"""What a run is asked to do."""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING, Literal

from whyso.problem.errors import InvalidInput
from whyso.problem.methods import Method

if TYPE_CHECKING:
    from whyso.problem.answer import Usage

# Half a unit of the second decimal, so that a label rounded to a whole percent still matches.
DEFAULT_TOLERANCE = 0.005

Preset = Literal["paper"]


@dataclass(frozen=True)
class Cell:
    """One method with one model, or with none."""

    method: Method
    model: str | None = None

    def __str__(self) -> str:
        return f"{self.method} with {self.model}" if self.model else self.method


@dataclass(frozen=True)
class Price:
    """Of a million tokens, in any one currency."""

    input: float
    output: float

    def __post_init__(self) -> None:
        if not (0 <= self.input < math.inf and 0 <= self.output < math.inf):
            raise InvalidInput("A price must be a number, zero or above.")


def cost_of(usage: "Usage", model: str | None, prices: Mapping[str, Price]) -> float | None:
    """Nothing where there is no model, and None where the model has no price."""
    if model is None:
        return 0.0
    if model not in prices:
        return None
    return (usage.input_tokens * prices[model].input + usage.output_tokens * prices[model].output) / 1e6


@dataclass(frozen=True)
class Settings:
    """The options of a run, which summary.json records. Several methods or models make a grid."""

    method: Method | tuple[Method, ...] = "auto"
    strict: bool = False
    limit: int | None = None
    concurrency: int | None = None
    tolerance: float = DEFAULT_TOLERANCE
    model: str | tuple[str, ...] | None = None
    samples: int | None = None
    preset: Preset | None = None
    seed: int | None = None

    def __post_init__(self) -> None:
        if not 0 <= self.tolerance < math.inf:
            raise InvalidInput("The tolerance must be a number, zero or above.")

    @property
    def methods(self) -> tuple[Method, ...]:
        return self.method if isinstance(self.method, tuple) else (self.method,)

    @property
    def models(self) -> tuple[str | None, ...]:
        return self.model if isinstance(self.model, tuple) else (self.model,)

    @property
    def cells(self) -> list[Cell]:
        """Each method with each model. `builtin` uses none, so it comes once."""
        pairs = ((method, None if method == "builtin" else model) for method in self.methods for model in self.models)
        return [Cell(*pair) for pair in dict.fromkeys(pairs)]
