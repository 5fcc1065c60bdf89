"""Lists and ranges in a sentence."""

from collections.abc import Sequence
from math import isfinite

from whyso.engine.intervals import TOLERANCE, Interval, is_point
from whyso.engine.simplex import Real
from whyso.problem.printing import number

MOST_LISTED = 8


def extent(interval: Interval, apart_from: Real | None = None) -> str:
    """In four digits, or as many more as it takes to tell the ends from each other and from a threshold."""
    low, high = interval
    marks = {float(end) for end in ([low] if is_point(interval) else interval)}
    if apart_from is not None and all(abs(mark - apart_from) > TOLERANCE for mark in marks):
        marks.add(float(apart_from))
    digits = next((n for n in range(4, 12) if len({number(mark, n) for mark in marks}) == len(marks)), 12)
    least, most = number(low, digits), number(high, digits)
    if is_point(interval):
        return f"is {least}"
    if isfinite(low) and isfinite(high):
        return f"lies between {least} and {most}"
    if isfinite(low) or isfinite(high):
        return f"is at least {least}" if isfinite(low) else f"is at most {most}"
    return "could be any number"


def listed(items: Sequence[str], most: int = MOST_LISTED) -> str:
    shown = [*items[:most], f"{len(items) - most} more"] if len(items) > most + 1 else items
    return " and ".join(filter(None, [", ".join(shown[:-1]), *shown[-1:]]))
