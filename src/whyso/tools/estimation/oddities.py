"""Signs that a column does not hold what it seems to."""

from collections.abc import Iterator

import numpy as np

from whyso.tools.estimation.rows import Rows

_STAND_INS = {sign * (10**digits - 1) for sign in (1, -1) for digits in range(1, 8)}


def oddities(rows: Rows) -> Iterator[str]:
    """A run of nines far from every other value is often a code for a missing one."""
    for name, column in sorted(rows.columns.items()):
        for end in () if column.labels else (column.values.min(), column.values.max()):
            rest = column.values[column.values != end] if end in _STAND_INS else np.zeros(0)
            if len(rest) and np.abs(rest - end).min() > np.ptp(rest) > 0:
                count = len(column.values) - len(rest)
                yield f"{name} is {end:.0f} in {count:,} rows, far from the rest. If that means missing, blank it."
