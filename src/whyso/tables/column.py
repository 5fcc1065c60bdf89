"""One column of a table."""

from contextlib import suppress
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from whyso.tables.spelling import plain, truth

Floats = NDArray[np.float64]


@dataclass(frozen=True)
class Column:
    """Finite numbers, with NaN where a cell is missing. With `labels`, each number is a position among them.

    The labels do not depend on the order of the rows. `ordered` says that their order has a meaning, with the baseline
    first, as for no and yes. Otherwise they are only sorted.
    """

    name: str
    values: Floats
    labels: tuple[str, ...] | None = None
    ordered: bool = False

    def label(self, value: float) -> str:
        """A value as the table writes it."""
        return self.labels[int(value)] if self.labels else f"{value + 0.0:.15g}"

    def value(self, label: str) -> float | None:
        """The value that a user means by these words, or None where no row has it."""
        present: list[float] = np.unique(self.values[~np.isnan(self.values)]).tolist()
        typed = plain(label.strip().strip("\"'"))
        if self.labels:
            written = {plain(self.label(value)): value for value in present}
            if (found := written.get(plain(label), written.get(typed))) is not None:
                return found
            meanings = [truth(plain(own)) for own in self.labels]
            # Of another ordered pair, such as control and treated, the second is the yes.
            is_pair = self.ordered and len(self.labels) == 2 and _number(self.labels[0]) is None
            if (is_pair or meanings in ([False], [True])) and (meant := truth(typed)) is not None:
                return next((v for v in present if (bool(v) if is_pair else meanings[0]) == meant), None)
        number = _number(typed)
        if number is None and not self.labels and set(present) <= {0, 1}:
            number = truth(typed)
        if not self.labels and number in present:
            return float(number)
        return next((v for v in present if number is not None and _number(self.label(v)) == number), None)


def _number(text: str) -> float | None:
    with suppress(ValueError):
        # 1,000 may be a thousand, so only other commas are decimal ones.
        return float(text if text[-4:-3] == "," and text[0] != "0" else text.replace(",", "."))
    return None
