"""Intervals and tests for shares of questions."""

from collections.abc import Sequence
from math import exp, fsum, lgamma, log, sqrt
from statistics import NormalDist

_Z = NormalDist().inv_cdf(0.975)


def wilson(successes: int, trials: int) -> tuple[float, float]:
    """The 95% interval of a share, which stays within 0 and 1 and is not empty at either end."""
    middle = (successes + _Z**2 / 2) / (trials + _Z**2)
    half = _Z * sqrt(successes * (trials - successes) / trials + _Z**2 / 4) / (trials + _Z**2)
    return max(0.0, middle - half), min(1.0, middle + half)


def mcnemar(first_only: int, second_only: int) -> float:
    """The exact two-sided p-value, from the questions on which two methods differ."""
    trials = first_only + second_only
    whole = lgamma(trials + 1) - trials * log(2)
    tail = (exp(whole - lgamma(k + 1) - lgamma(trials - k + 1)) for k in range(min(first_only, second_only) + 1))
    return min(1.0, 2 * fsum(tail))


def paired_interval(first_only: int, second_only: int, pairs: int) -> tuple[float, float]:
    """Agresti and Min's 95% interval for the first share less the second: half a pair is added to each outcome."""
    first, second, size = first_only + 0.5, second_only + 0.5, pairs + 2
    half = _Z * sqrt(first + second - (first - second) ** 2 / size) / size
    return max(-1.0, (first - second) / size - half), min(1.0, (first - second) / size + half)


def holm(p_values: Sequence[float]) -> list[float]:
    """Adjusted, so that the chance of any false finding among them all is what each says."""
    adjusted, highest = [0.0] * len(p_values), 0.0
    for rank, index in enumerate(sorted(range(len(p_values)), key=p_values.__getitem__)):
        adjusted[index] = highest = min(1.0, max(highest, (len(p_values) - rank) * p_values[index]))
    return adjusted
