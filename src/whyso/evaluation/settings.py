"""What a run is asked to do."""

import math
from dataclasses import dataclass

from whyso.problem.errors import InvalidInput
from whyso.problem.methods import Method

# Half a unit of the second decimal, so that a label rounded to a whole percent still matches.
DEFAULT_TOLERANCE = 0.005


@dataclass(frozen=True)
class Settings:
    """The options of a run, which summary.json records."""

    method: Method = "auto"
    strict: bool = False
    limit: int | None = None
    concurrency: int = 1
    tolerance: float = DEFAULT_TOLERANCE
    model: str | None = None
    samples: int | None = None

    def __post_init__(self) -> None:
        if not 0 <= self.tolerance < math.inf:
            raise InvalidInput("The tolerance must be a number, zero or above.")
