"""Which value of a column the words mean, and whether "more" of the column has a plain meaning."""

from typing import TYPE_CHECKING

import numpy as np

from whyso.reader.tables.reading import State, Unplaced
from whyso.reader.tables.tokens import parts_of, root

if TYPE_CHECKING:
    from whyso.tables.column import Column

_PRESENT = frozenset(["yes", "true", "1", "treated", "treatment", "exposed", "present", "positive", "on", "high"])
_ABSENT = frozenset(["no", "false", "0", "none", "control", "placebo", "untreated", "absent", "low"])
# Surveys code yes as 1 and no as 2 about as often as the other way round.
_UNORDERED_CODES = ["1", "2"]
_GOOD = frozenset(
    map(
        root,
        """score grade pass recovery survival cured yield income earnings wage salary sales revenue profit purchase
        conversion retention graduated employed health satisfaction productivity success alive""".split(),  # noqa: SIM905
    )
)
_NEUTRAL = frozenset(map(root, ["test", "exam", "final", "total", "crop", "annual", "monthly", "rate", "is", "has"]))


def value_meant(state: State, column: "Column") -> tuple[str | None, bool]:
    """The value to name in the request, and whether it is clear which way is up. Raises Unplaced."""
    pair = _pair(column)
    label = state.label or (_present(pair, column) if pair else None)
    if state.negated:
        if not (pair and label):
            raise Unplaced(f"It is unclear which value is meant by the absence of {state.label or column.name}.")
        return pair[1 - pair.index(label)], True
    if label:
        return (None if not state.label and pair and label == pair[1] else label), True
    return None, not column.labels and pair != _UNORDERED_CODES


def is_good(state: State) -> bool:
    """Whether more of it is, as a rule, better."""
    roots = set(map(root, parts_of(state.label or state.column))) - _NEUTRAL
    return bool(roots) and roots <= _GOOD and not state.negated


def is_two_valued(column: "Column") -> bool:
    return _pair(column) is not None


def _pair(column: "Column") -> list[str] | None:
    values = np.unique(column.values[~np.isnan(column.values)])
    return [column.label(value) for value in values.tolist()] if len(values) == 2 else None


def _present(pair: list[str], column: "Column") -> str | None:
    """Of two labels, the one that means that the column's name applies."""
    if not column.labels:
        return None if pair == _UNORDERED_CODES else pair[1]
    roots = [*map(root, parts_of(column.name))]

    def weight(label: str) -> int:
        named = [*map(root, parts_of(label))] == roots
        return 2 * named + (label.lower() in _PRESENT) - (label.lower() in _ABSENT)

    # Beside other letters, these stand for anything.
    if sorted(map(str.lower, pair)) in (["n", "y"], ["f", "t"]):
        return max(pair, key=str.lower)
    low, high = sorted(pair, key=weight)
    return high if weight(high) > weight(low) else None
