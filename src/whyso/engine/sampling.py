"""95% intervals for quantities that rest on counts.

The interval is the quantity's range over all shares that are jointly within one 95% limit of the counts: a ball, with
each split of each sample as an axis. A search finds its ends. Where that cannot be trusted, the engine bounds the
quantity over a box that holds the true shares at least 95% of the time, which is always valid and is wider.
"""

from collections.abc import Sequence
from contextlib import suppress
from math import hypot, inf, isclose

import numpy as np

from whyso.engine.bounder import Bounder, Effort
from whyso.engine.intervals import Interval, unconstrained
from whyso.engine.measure import measure
from whyso.engine.model import Model
from whyso.engine.pooling import reconciled
from whyso.engine.program import Array
from whyso.engine.samples import as_ranges, overlapping_samples
from whyso.engine.stops import Conflict, Deadline, OutOfTime, TooLarge, Undefined
from whyso.problem.linear import linear
from whyso.problem.syntax import Fact, Probability, Quantity, divisors

_SEARCH_SECONDS = 2.5
_MOST_COUNTS = 64
_MOST_TURNS = 4
_STEP = 0.25
_WORTH_ANOTHER_TURN = 0.005  # as a share of the way from the estimate


def interval(model: Model, facts: Sequence[Fact], quantity: Quantity, bounds: Interval) -> tuple[Interval, bool]:
    """The interval, which takes in the bounds that were found already, and whether it came from the box."""
    deadline = model.deadline.within(_SEARCH_SECONDS)
    with suppress(Conflict, Undefined, OutOfTime, TooLarge):
        if sum(fact.sample > 0 for fact in facts) > _MOST_COUNTS or any(map(_may_change_sign, divisors(quantity))):
            raise TooLarge
        try:
            found = _Search(model, facts, quantity, bounds, deadline).run()
        except Conflict:
            found = _Search(model, reconciled(model, facts), quantity, bounds, deadline).run()
        return _hull(bounds, found), False
    with suppress(Conflict, Undefined, OutOfTime):
        return _hull(bounds, measure(quantity, Bounder(model, as_ranges(facts, model.deadline))).interval), True
    return (-inf, inf), True


def _hull(first: Interval, second: Interval) -> Interval:
    return min(first[0], second[0]), max(first[1], second[1])


def _may_change_sign(divisor: Quantity) -> bool:
    """A search could step over the place where such a divisor is 0."""
    form = linear(divisor)
    low, high = unconstrained(form.parts.values())
    return low < -form.constant < high or not all(isinstance(part, Probability) for part in form.parts)


class _Search:
    """Raises Conflict or Undefined where it meets shares that the rest of the problem rules out."""

    def __init__(
        self, model: Model, facts: Sequence[Fact], quantity: Quantity, bounds: Interval, deadline: Deadline
    ) -> None:
        self._model, self._facts, self._quantity, self._deadline = model, facts, quantity, deadline
        groups = overlapping_samples(facts, model.problem, self._deadline)
        self._samples = [sample for group in groups for sample in group]
        if not self._samples:  # exact facts fix all that was counted
            raise Conflict
        self._edges = np.cumsum([len(sample.splits) for sample in self._samples])
        self._group_of = np.array([index for index, group in enumerate(groups) for _ in group])
        self._axes = np.eye(self._edges[-1])
        self._effort: Effort = "points"
        self._centre = self._ends(np.zeros(len(self._axes)))
        if not all(isclose(a, b, abs_tol=1e-12) for a, b in zip(self._centre, bounds, strict=True)):
            self._effort = "bounds"
            self._centre = self._ends(np.zeros(len(self._axes)))

    def run(self) -> Interval:
        above, below = (np.array([self._ends(sign * axis) for axis in self._axes]) for sign in (1, -1))
        low, high = (
            sign * self._furthest(end, sign, sign * above[:, end], sign * below[:, end])
            for end, sign in enumerate((-1, 1))
        )
        return low, high

    def _furthest(self, end: int, sign: int, above: Array, below: Array) -> float:
        """The greatest value of one end, times its sign, given those at both tips of each axis."""

        def height(point: Array) -> float:
            found = sign * float(self._ends(point)[end])
            if found == inf:
                raise Undefined
            return found

        centre = sign * float(self._centre[end])
        best = max(centre, float(above.max()), float(below.max()))
        if best == inf:
            return best
        # At a kink, no axis may gain on its own, though the way in which it loses shows the way to go.
        gains = np.maximum(np.maximum(above, below) - centre, np.abs(above - below) / 2)
        point = self._on_surface(gains * np.sign(above - below))
        reached = centre
        for turn in range(_MOST_TURNS if len(self._axes) > 1 else 0):
            if turn:
                slopes = [height(point + _STEP * axis) - height(point - _STEP * axis) for axis in self._axes]
                point = self._on_surface(point + 2 * self._on_surface(np.array(slopes)))
            before, reached = reached, height(point)
            best = max(best, reached)
            if reached - before <= _WORTH_ANOTHER_TURN * (best - centre):
                break
        return best

    def _on_surface(self, slopes: Array) -> Array:
        """The point of the ball that goes furthest up the slopes. Samples that overlap are taken to err together."""
        parts = np.split(slopes, self._edges[:-1])
        lengths = np.array([hypot(*part) for part in parts])
        gains = np.bincount(self._group_of, lengths)
        radii = gains[self._group_of] / (hypot(*gains) or 1)
        return np.concatenate([p * radius / (n or 1) for p, radius, n in zip(parts, radii, lengths, strict=True)])

    def _ends(self, point: Array) -> Array:
        self._deadline.left()
        parts = zip(self._samples, np.split(point, self._edges[:-1]), strict=True)
        moved = dict(pair for sample, distances in parts for pair in sample.moved(distances.tolist()))
        bounder = Bounder(self._model, [moved.get(fact, fact) for fact in self._facts], self._effort)
        found = measure(self._quantity, bounder).interval
        if bounder.options_disagree:
            raise Conflict
        if "time" in bounder.limits:
            raise OutOfTime
        return np.array(found, dtype=float)
