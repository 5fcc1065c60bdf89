"""95% intervals from drawing the shares again, many times.

Each draw is a Bayesian bootstrap of the counts, so it costs the same for any number of rows and never empties a cell.
A count of 0 would never vary, so where a count is small, a second round adds a row to every cell.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from math import inf

import numpy as np

from whyso.engine.bounder import Effort
from whyso.engine.intervals import Interval, inverse, is_point, plus, times
from whyso.engine.stops import OutOfTime
from whyso.problem.linear import linear
from whyso.problem.syntax import End, Probability, Quantity
from whyso.tables.column import Floats
from whyso.tools.estimation.frequencies.calculator import Calculator

_SMALL_COUNT = 10
_MOST_DRAWS = 3999
_MOST_NUMBERS = 4_000_000  # draws times shares
# With these numbers of draws, 2.5% of the gaps between them is a whole number.
_DRAWS = (999, 399, 199, 119, 79, 39)
_USUAL_TICKS, _MOST_TICKS = 60_000, 250_000  # of the engine's work, for a round
_EFFORTS: tuple[Effort, ...] = ("rough", "points", "quick", "bounds")


@dataclass
class Spread:
    """For each quantity, the interval of its low end and that of its high end. With no draws, what logic allows."""

    ends: list[tuple[Interval, Interval]]
    draws: int = 0
    smoothed: bool = False
    coarse: bool = False  # the draws had to make do with looser bounds than the estimate's
    out_of_time: bool = False


def spread(calculator: Calculator, quantities: Sequence[Quantity], bounds: Floats, seed: int) -> Spread:
    """`bounds` are the quantities' low and high ends on the table itself."""
    conditionals, random = calculator.conditionals, np.random.default_rng(seed)
    allowed = np.array([_allowed(quantity) for quantity in quantities], dtype=float)
    found = Spread([], _MOST_DRAWS, smoothed=bool(conditionals.counts.min() < _SMALL_COUNT))
    least, most = bounds.copy(), bounds.copy()
    for added in range(1 + found.smoothed):
        if added and all(is_point((low, high)) for low, high in bounds):
            # A condition that no row meets has next to no weight here, and a guess at it is far quicker than bounds.
            everything = np.ones_like(calculator.stated)
            calculator = Calculator(calculator.problem, conditionals, everything, calculator.meter)
        try:
            with np.errstate(all="ignore"):
                ranges = _round(calculator, quantities, bounds, added, random, found)
                low, high = _limits(ranges, bounds)
        except OutOfTime:
            found.draws, found.out_of_time = 0, True
        if not found.draws:
            least, most = np.full_like(bounds, -inf), np.full_like(bounds, inf)
            break
        least, most = np.minimum(least, low), np.maximum(most, high)
    least, most = (side.clip(allowed[:, :1], allowed[:, 1:]).tolist() for side in (least, most))
    found.ends = [((low[0], high[0]), (low[1], high[1])) for low, high in zip(least, most, strict=True)]
    return found


def _round(
    calculator: Calculator,
    quantities: Sequence[Quantity],
    bounds: Floats,
    added: int,
    random: np.random.Generator,
    found: Spread,
) -> Floats:
    """The quantities' ranges in each draw."""
    conditionals = calculator.conditionals
    centre = conditionals.normalised(conditionals.counts + added)
    # With one row fewer, Dirichlet's variance is that of a count.
    weights = centre * np.maximum(conditionals.totals - 1, 1)
    count = min(_MOST_DRAWS, _MOST_NUMBERS // len(centre))
    draws = conditionals.normalised(random.gamma(weights, size=(count, len(centre))) + 1e-9 * centre)
    equalities = calculator.equalities(centre)
    draws = equalities.nearly_met(draws, equalities.met(centre))
    is_estimate = all(is_point((low, high)) for low, high in bounds)
    ranges = calculator.by_formula(quantities, draws) if is_estimate else None
    if ranges is None:
        effort, count = _plan(calculator, quantities, draws[:2], found)
        ranges = np.array([calculator.extended(quantities, shares, effort) for shares in draws[:count]])
    found.draws = min(found.draws, len(ranges))
    return ranges


def _plan(calculator: Calculator, quantities: Sequence[Quantity], trials: Floats, found: Spread) -> tuple[Effort, int]:
    """The least effort that gives the narrowest bounds that can be afforded, and how many draws it allows."""
    best: tuple[Effort, int] = "rough", 0
    narrowest = None
    for effort in _EFFORTS:
        before = calculator.meter.ticks
        ranges = np.array([calculator.extended(quantities, shares, effort) for shares in trials])
        ticks = (calculator.meter.ticks - before) / len(trials)
        if narrowest is None or not np.allclose(ranges, narrowest, 1e-6, 1e-9, equal_nan=True):
            usual = [count for count in _DRAWS if count * ticks <= (_USUAL_TICKS if count > 199 else _MOST_TICKS)]
            if not usual:
                found.coarse = True
                break
            best, narrowest = (effort, usual[0]), ranges
        if np.allclose(ranges[..., 0], ranges[..., 1], 1e-9, 0):
            break
    return best


def _limits(ranges: Floats, bounds: Floats) -> tuple[Floats, Floats]:
    """The draws' 2.5% and 97.5% points, both as they fall and as moved to centre on the estimate.

    Added rows and the kinks of a bound both pull the draws to one side. Many cells can pull them far, and then only a
    part of that is kept.
    """
    if not len(ranges):
        return bounds, bounds
    rank = (len(ranges) + 1) // 40 - 1
    low = np.sort(np.where(np.isnan(ranges), -inf, ranges), axis=0)[rank]
    high = np.sort(np.where(np.isnan(ranges), inf, ranges), axis=0)[-1 - rank]
    pull = np.nan_to_num(np.median(ranges, axis=0) - bounds, posinf=0, neginf=0)
    room = np.nan_to_num((high - low) / 5, nan=inf)
    kept = pull.clip(-room, room)
    return low - pull + np.minimum(kept, 0), high - pull + np.maximum(kept, 0)


def _allowed(quantity: Quantity) -> Interval:
    """The range that any probabilities keep it in."""
    form = linear(quantity)
    total: Interval = form.constant, form.constant
    for part, weight in form.parts.items():
        own: Interval = 1.0, 1.0
        if isinstance(part, Probability | End):
            own = _allowed(part.of) if isinstance(part, End) else (0.0, 1.0)
        else:
            for power, factor in part.factors:
                own = times(own, _allowed(factor) if power > 0 else inverse(_allowed(factor)))
        total = plus(total, times((weight, weight), own))
    return total
