"""Arithmetic and comparison on closed intervals."""

from collections.abc import Collection, Sequence
from fractions import Fraction
from math import ceil, floor, inf
from typing import TypeAlias

from whyso.engine.simplex import Real
from whyso.engine.stops import Conflict, Undefined

Interval: TypeAlias = tuple[Real, Real]
TOLERANCE = 1e-9
NOISE = 1e-13  # the share of its terms that floating point may leave of a sum that is really 0
_SOLVER_ERROR = 1e-7
_GRID = 10**11


def is_point(interval: Interval) -> bool:
    """Whether the ends agree to nine digits. The test is relative, since a range of rare events is still a range."""
    low, high = interval
    return low is high or low == high or high - low <= TOLERANCE * max(low, -high)


def meet(first: Interval, second: Interval | None) -> Interval:
    """What two valid bounds on one quantity say together. Raises Conflict where they exclude each other."""
    if second is None:
        return first
    low, high = max(first[0], second[0]), min(first[1], second[1])
    if low <= high:
        return low, high
    if low - high > _SOLVER_ERROR * max(1.0, low, -high):
        raise Conflict
    return high, low


def unconstrained(weights: Collection[Fraction | int]) -> Interval:
    """The bounds of a weighted sum of probabilities about which nothing is known."""
    return Fraction(sum(w for w in weights if w < 0)), Fraction(sum(w for w in weights if w > 0))


def plus(first: Interval, second: Interval) -> Interval:
    return total([first[0], second[0]]), total([first[1], second[1]])


def total(numbers: Sequence[Real]) -> Real:
    """The sum, or 0 where all that is left is floating-point error, which must never be divided by."""
    found = sum(numbers[1:], numbers[0]) if numbers else Fraction(0)
    return 0.0 if isinstance(found, float) and abs(found) < NOISE * max(max(numbers), -min(numbers)) else found


def times(first: Interval, second: Interval) -> Interval:
    ends = [a * b if a and b else Fraction(0) for a in first for b in second]
    return min(ends), max(ends)


def inverse(interval: Interval) -> Interval:
    low, high = interval
    if low == high == 0:
        raise Undefined
    if low < 0 < high:
        return -inf, inf
    return 1 / high if high else -inf, 1 / low if low else inf


def outward(end: Real, sign: int) -> Fraction:
    """A lower (1) or upper (-1) bound as a short fraction that errs on the safe side."""
    if isinstance(end, float):
        return Fraction(floor(end * _GRID) - 1 if sign > 0 else ceil(end * _GRID) + 1, _GRID)
    if end.denominator > _GRID:
        return Fraction(floor(end * _GRID) if sign > 0 else ceil(end * _GRID), _GRID)
    return Fraction(end)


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
