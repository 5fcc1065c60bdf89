"""Signs that the rows are not what an estimate takes them for."""

import re
from collections.abc import Iterator
from math import sqrt

import numpy as np

from whyso.tables.column import Floats
from whyso.tools.estimation.coding import Sample
from whyso.tools.wording import listed

# Surveys write "refused" or "not asked" as 7, 88, 997, -1 and the like.
_CODE = re.compile(r"-[1-9]|-?(?:([6-9])\1*|9+\d)")
_MOST_CODES = 5
_RARE = 0.1
_BEYOND_CHANCE, _WORTH_TELLING = 3.3, 0.02


def oddities(sample: Sample) -> Iterator[str]:
    for name, column in sorted(sample.rows.columns.items()):
        if not column.labels and (codes := _codes(column.values)):
            count = int(np.isin(column.values, codes).sum())
            values, rows = listed([column.label(code) for code in codes]), "row" if count == 1 else "rows"
            yield f"{name} has {values} in {count:,} {rows}, apart from the rest. If that means missing, blank it."
    yield from _uneven_gaps(sample)


def _codes(values: Floats) -> list[float]:
    """Values at either end that look like codes, and stand apart from the others."""
    seen, counts = np.unique(values, return_counts=True)
    found: list[float] = []
    for ordered, sizes in (seen, counts), (seen[::-1], counts[::-1]):
        for many in range(min(_MOST_CODES, len(seen) - 2), 0, -1):
            codes, rest = ordered[:many], ordered[many:]
            if not all(_CODE.fullmatch(f"{code:.15g}") for code in codes):
                continue
            is_far = abs(rest[0] - codes[-1]) > np.ptp(rest)
            is_lone_negative = codes.max() <= -7 and rest.min() >= 0
            if (is_far or is_lone_negative) and (abs(codes[-1]) > 9 or sizes[:many].sum() < _RARE * len(values)):
                found += codes.tolist()
                break
    return sorted(found)


def _uneven_gaps(sample: Sample) -> Iterator[str]:
    """Rows that are dropped from one arm more than from the other may not be like the rest."""
    table, cause = sample.rows.table, sample.treatment
    if not sample.rows.incomplete:
        return
    t = table.column(cause.name).values
    gaps = np.any([np.isnan(table.column(name).values) for name in sample.rows.columns], axis=0)
    if cause.two_valued:
        arms = {cause.state(value): t == value for value in (cause.event, cause.baseline)}
    else:
        middle = float(cause.values().mean())
        arms = {f"{cause.name} above {middle:.4g}": t > middle, f"a lower {cause.name}": t <= middle}
    (first, one), (second, other) = ((label, gaps[rows]) for label, rows in arms.items())
    noise = sqrt(np.concatenate([one, other]).var() * (1 / len(one) + 1 / len(other)))
    if abs(one.mean() - other.mean()) > max(_BEYOND_CHANCE * noise, _WORTH_TELLING):
        yield (
            f"A needed value is missing in {one.mean():.1%} of the rows with {first} and {other.mean():.1%} of those "
            f"with {second}. If that also depends on the outcome, the estimate is biased."
        )
