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
from whyso.engine.stops import OutOfTime, TooLarge
from whyso.problem.linear import linear
from whyso.problem.syntax import End, Probability, Quantity, divisors
from whyso.tables.column import Floats
from whyso.tools.estimation.frequencies.calculator import Calculator
from whyso.tools.estimation.frequencies.estimands import MOST_NUMBERS

_SMALL_COUNT = 10
_RATIO_LEEWAY = 0.2  # a ratio's draws are skewed, so centring them alone would cut off its likely side
_MOST_DRAWS = 3999
# With these numbers of draws, 2.5% of the gaps between them is a whole number.
_DRAWS = (999, 399, 199, 119, 79, 39)
_USUAL_TICKS, _MOST_TICKS = 90_000, 200_000  # of the engine's work
FEW_DRAWS = 199  # more than the usual work is spent to reach this many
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
    bootstrap = _Bootstrap(calculator, quantities, bounds, seed)
    found = bootstrap.found
    least, most = np.full_like(bounds, -inf), np.full_like(bounds, inf)
    try:
        with np.errstate(all="ignore"):
            least, most = bootstrap.limits()
    except (OutOfTime, TooLarge) as error:
        found.draws, found.out_of_time = 0, isinstance(error, OutOfTime)
    allowed = np.array([_allowed(quantity) for quantity in quantities], dtype=float)
    lows, highs = (side.clip(allowed[:, :1], allowed[:, 1:]).tolist() for side in (least, most))
    found.ends = [((low[0], high[0]), (low[1], high[1])) for low, high in zip(lows, highs, strict=True)]
    return found


class _Bootstrap:
    def __init__(self, calculator: Calculator, quantities: Sequence[Quantity], bounds: Floats, seed: int) -> None:
        self._calculator, self._quantities, self._bounds = calculator, quantities, bounds
        self._conditionals = calculator.conditionals
        self._random = np.random.default_rng(seed)
        self._is_point = all(is_point((low, high)) for low, high in bounds)
        self.found = Spread([], _MOST_DRAWS, smoothed=bool(self._conditionals.counts.min() < _SMALL_COUNT))

    def limits(self) -> tuple[Floats, Floats]:
        """Raises TooLarge where too few draws can be afforded."""
        calculator, least, most, estimands = self._calculator, self._bounds, self._bounds, None
        leeway = np.array([[_RATIO_LEEWAY * bool([*divisors(quantity)])] for quantity in self._quantities])
        for added in range(1 + self.found.smoothed):
            if added and self._is_point and not estimands:
                # A condition that no row meets has next to no weight here, and a guess is far quicker than bounds.
                everything = np.ones_like(calculator.stated)
                calculator = Calculator(calculator.problem, self._conditionals, everything, calculator.meter)
            centre, draws = self._draws(calculator, added)
            estimands = estimands if added else calculator.estimands(self._quantities, draws[:3])
            ranges = estimands.ranges(centre, draws) if estimands else self._by_engine(calculator, draws)
            self.found.draws = min(self.found.draws, len(ranges))
            low, high = _limits(ranges, self._bounds, leeway if added else inf)
            least, most = np.minimum(least, low), np.maximum(most, high)
        return least, most

    def _draws(self, calculator: Calculator, added: int) -> tuple[Floats, Floats]:
        """The shares with so many rows added to each cell, and draws around them."""
        conditionals = self._conditionals
        centre = conditionals.normalised(conditionals.counts + added)
        # With one row fewer, Dirichlet's variance is that of a count.
        weights = centre * np.maximum(np.abs(conditionals.totals - 1), 0.25)
        count = min(_MOST_DRAWS, MOST_NUMBERS // len(centre))
        draws = conditionals.normalised(self._random.gamma(weights, size=(count, len(centre))) + 1e-12 * centre)
        equalities = calculator.equalities(centre)
        centre = equalities.met(centre)
        return centre, equalities.nearly_met(draws, centre)

    def _by_engine(self, calculator: Calculator, draws: Floats) -> Floats:
        if self._is_point and (ranges := calculator.by_formula(self._quantities, draws)) is not None:
            return ranges
        effort, count = self._plan(calculator, draws[:2])
        return np.array([calculator.extended(self._quantities, shares, effort) for shares in draws[:count]])

    def _plan(self, calculator: Calculator, trials: Floats) -> tuple[Effort, int]:
        """The least effort that gives the narrowest bounds that can be afforded, and how many draws it allows."""
        meter, rounds = calculator.meter, 1 + self.found.smoothed
        best, narrowest = None, None
        for effort in _EFFORTS:
            before, meter.most = meter.ticks, meter.ticks + len(trials) * _MOST_TICKS // (rounds * _DRAWS[-1])
            try:
                ranges = np.array([calculator.extended(self._quantities, shares, effort) for shares in trials])
            except OutOfTime:
                self.found.coarse |= narrowest is None or not self._is_as_narrow(narrowest)
                break
            finally:
                meter.most = inf
            ticks = rounds * (meter.ticks - before) / len(trials)
            if narrowest is None or not np.allclose(ranges, narrowest, 1e-6, 1e-9, equal_nan=True):
                counts = (n for n in _DRAWS if n * ticks <= (_USUAL_TICKS if n > FEW_DRAWS else _MOST_TICKS))
                best, narrowest = (effort, next(counts, _DRAWS[-1])), ranges
            if np.allclose(ranges[..., 0], ranges[..., 1], 1e-9, 0):
                break
        meter.left()
        if best is None:
            raise TooLarge
        return best

    def _is_as_narrow(self, ranges: Floats) -> bool:
        return bool((np.diff(ranges).mean(axis=0) <= 1.1 * np.diff(self._bounds)).all())


def _limits(ranges: Floats, bounds: Floats, leeway: Floats | float) -> tuple[Floats, Floats]:
    """The draws' 2.5% and 97.5% points, both as they fall and as moved to centre on the estimate.

    The kinks of a bound pull the draws to one side, and so do added rows. `leeway` is how much of that pull is
    kept, as a share of the interval's width.
    """
    rank = (len(ranges) + 1) // 40 - 1
    low = np.sort(np.where(np.isnan(ranges), -inf, ranges), axis=0)[rank]
    high = np.sort(np.where(np.isnan(ranges), inf, ranges), axis=0)[-1 - rank]
    pull = np.nan_to_num(np.median(ranges, axis=0) - bounds, posinf=0, neginf=0)
    room = np.nan_to_num((high - low) * leeway, nan=inf)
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
