"""Arithmetic and comparison on closed intervals."""

from math import inf
from typing import TypeAlias

from whyso.engine.cone import Real
from whyso.engine.stops import Undefined

Interval: TypeAlias = tuple[Real, Real]
TOLERANCE = 1e-9


def is_point(interval: Interval) -> bool:
    low, high = interval
    return low == high or high - low <= TOLERANCE


def meet(first: Interval, second: Interval | None) -> Interval:
    """What two valid bounds on one quantity say together. Ends that cross by a solver's error are swapped."""
    if second is None:
        return first
    low, high = max(first[0], second[0]), min(first[1], second[1])
    return (low, high) if low <= high else (high, low)


def plus(first: Interval, second: Interval) -> Interval:
    return first[0] + second[0], first[1] + second[1]


def times(first: Interval, second: Interval) -> Interval:
    ends = [a * b if a and b else 0 for a in first for b in second]
    return min(ends), max(ends)


def inverse(interval: Interval) -> Interval:
    low, high = interval
    if low == high == 0:
        raise Undefined
    if low < 0 < high:
        return -inf, inf
    return 1 / high if high else -inf, 1 / low if low else inf


def decide(operator: str, difference: Interval) -> bool | None:
    """Whether `difference <operator> 0` holds throughout, fails throughout, or (None) neither."""
    low, high = difference
    if operator in ("<", ">="):
        low, high = -high, -low
    holds: bool | None = None
    if operator in ("=", "!="):
        if low > TOLERANCE or high < -TOLERANCE:
            holds = False
        elif low >= -TOLERANCE and high <= TOLERANCE:
            holds = True
    elif low > TOLERANCE:
        holds = True
    elif high <= TOLERANCE:
        holds = False
    return holds if holds is None or operator in ("<", ">", "=") else not holds
