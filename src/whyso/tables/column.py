"""One column of a table."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]


@dataclass(frozen=True)
class Column:
    """Finite numbers, with NaN where a cell is missing. With `labels`, each number is a position among them.

    The labels do not depend on the order of the rows. Of a pair such as no and yes, the baseline comes first.
    """

    name: str
    values: Floats
    labels: tuple[str, ...] | None = None

    def label(self, value: float) -> str:
        """A value as the table writes it."""
        return self.labels[int(value)] if self.labels else f"{value + 0.0:.15g}"

    def value(self, label: str) -> float | None:
        """The value that a user means by these words, or None where no row has it."""
        return next((v for v in np.unique(self.values).tolist() if v == v and self.label(v) == label), None)
