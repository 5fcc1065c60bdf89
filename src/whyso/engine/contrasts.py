"""Facts that compare two risks, p and q, which need not be linear in the table.

Each says that the form p + a q + b + c p q is zero, or has a sign. That is linear once either risk is pinned, or if
c is 0 and the two conditions keep a known proportion. Until then only linear consequences of it are imposed.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from itertools import product
from math import inf
from typing import NamedTuple

from whyso.engine.cone import Cells, Cone, Row
from whyso.engine.intervals import Interval, meet, outward
from whyso.engine.simplex import Real
from whyso.engine.stops import Deadline
from whyso.engine.table import Table
from whyso.problem.syntax import Contrast, Fact, Probability, Scale

_SIGNS = {"=": (1, -1), ">=": (1,), "<=": (-1,)}
# The product p q is at least 0 and p + q - 1, and at most p and q: the weights of p, q and 1 in each.
_BELOW_PRODUCT, _ABOVE_PRODUCT = ((0, 0, 0), (1, 1, -1)), ((1, 0, 0), (0, 1, 0))
_PRECISION = 1e-7


class _Risk(NamedTuple):
    top: Cells
    bottom: Cells


@dataclass(eq=False)
class _Stated:
    fact: Fact
    scale: Scale
    risks: tuple[_Risk, _Risk]
    alike: tuple[list[_Risk], list[_Risk]]  # each risk in every form that the graph makes equal
    linked: set[tuple[_Risk, _Risk]] = field(default_factory=set)
    limits: dict[tuple[int, int], Fraction] = field(default_factory=dict)  # those used, by risk and end

    @property
    def weights(self) -> tuple[Fraction, Fraction, Fraction]:
        """a, b and c."""
        value, zero = self.fact.value, Fraction(0)
        if self.scale == "difference":
            return Fraction(-1), -value, zero
        return -value, zero, value - 1 if self.scale == "odds" else zero

    def with_known(self, side: int, known: Fraction) -> Row:
        """The form as a row over the other risk."""
        a, b, c = self.weights
        slope, constant = (1 + c * known, a * known + b) if side else (a + c * known, known + b)
        other = self.risks[1 - side]
        return [(slope, other.top), (constant, other.bottom)]


class Contrasts:
    def __init__(self, table: Table, cone: Cone, deadline: Deadline) -> None:
        self._table = table
        self._cone = cone
        self._deadline = deadline
        self._stated: list[_Stated] = []
        self.pending: list[_Stated] = []  # neither risk is pinned

    def add(self, fact: Fact, contrast: Contrast) -> list[Cells]:
        """Returns the events that must be possible for the contrast to be defined."""
        self._deadline.left()
        first, second = self._risk(contrast.first), self._risk(contrast.second)
        stated = _Stated(fact, contrast.scale, (first, second), (self._alike(first), self._alike(second)))
        self._stated.append(stated)
        self.pending.append(stated)
        divisors = {"difference": [], "ratio": [second.top], "odds": [second.top, first.bottom - first.top]}
        return [first.bottom, second.bottom, *divisors[contrast.scale]]

    def relaxed(self) -> set[Fact]:
        """The facts of which the table holds only consequences."""
        return {stated.fact for stated in self.pending if stated.weights[2] or stated.risks not in stated.linked}

    def spread(self) -> None:
        self.pending = [stated for stated in self.pending if not self._pin(stated)]
        for stated in self.pending:
            self._deadline.left()
            for pair in product(*stated.alike):
                if pair not in stated.linked and (
                    proportion := self._cone.ratio([(1, pair[0].bottom)], pair[1].bottom)
                ):
                    stated.linked.add(pair)
                    self._link(stated, *pair, proportion)

    def limit_by_ranges(self) -> bool:
        """The form rises with p and falls with q, so each one's range limits the other. Says if anything was learnt."""
        learnt = False
        for stated, side in product(self.pending, (1, 0)):
            self._deadline.left()
            ends = self._range(stated.risks[side])
            for sign in _SIGNS[stated.fact.operator]:
                high = (sign > 0) != side
                known = min(max(outward(ends[high], -1 if high else 1), Fraction(0)), Fraction(1))
                if abs(known - stated.limits.get((side, high), -1)) > _PRECISION:
                    stated.limits[side, high], learnt = known, True
                    self._cone.require_non_negative([(sign * w, cells) for w, cells in stated.with_known(side, known)])
        return learnt

    def hold(self, shares: Sequence[float]) -> bool:
        """Whether a table keeps to the facts themselves, and not just to their consequences."""
        for stated in self.pending:
            masses = [[sum(shares[cell] for cell in cells) for cells in risk] for risk in stated.risks]
            if not all(bottom for _, bottom in masses):
                return False
            found = _compared(stated.scale, *(top / bottom for top, bottom in masses))
            value = float(stated.fact.value)
            leeway = _PRECISION * (1 if stated.scale == "difference" else value)
            if found is None or any(sign * (found - value) < -leeway for sign in _SIGNS[stated.fact.operator]):
                return False
        return True

    def stated(self, contrast: Contrast) -> Interval:
        """The limits that the facts state for this very contrast."""
        first, second = self._risk(contrast.first), self._risk(contrast.second)
        found: Interval = -inf, inf
        for stated in self._stated:
            if stated.scale == contrast.scale and first in stated.alike[0] and second in stated.alike[1]:
                value, operator = stated.fact.value, stated.fact.operator
                found = meet(found, (-inf if operator == "<=" else value, inf if operator == ">=" else value))
        return found

    def range(self, contrast: Contrast) -> Interval:
        """Its bounds if each risk varied on its own."""
        first, second = (self._range(self._risk(risk)) for risk in (contrast.first, contrast.second))
        low, high = _compared(contrast.scale, first[0], second[1]), _compared(contrast.scale, first[1], second[0])
        return -inf if low is None else low, inf if high is None else high

    def _risk(self, probability: Probability) -> _Risk:
        bottom = self._table.cells(probability.given)
        return _Risk(self._table.cells(probability.event) & bottom, bottom)

    def _alike(self, risk: _Risk) -> list[_Risk]:
        found = {risk: None}
        for tie in self._table.ties:
            ((_, cells),) = tie.event
            for event in (cells, self._table.everything - cells) if risk.bottom in tie.unions else ():
                if event & risk.bottom == risk.top:
                    found |= dict.fromkeys(_Risk(event & union, union) for union in tie.unions)
        return list(found)

    def _range(self, risk: _Risk) -> Interval:
        low, high = self._cone.range([(1, risk.top)], [(1, risk.bottom)])
        return min(max(low, Fraction(0)), Fraction(1)), max(min(high, Fraction(1)), Fraction(0))

    def _pin(self, stated: _Stated) -> bool:
        for side, risk in enumerate(stated.risks):
            if (known := self._cone.ratio([(1, risk.top)], risk.bottom)) is not None:
                self._require(stated.with_known(side, known), stated.fact.operator)
                return True
        return False

    def _link(self, stated: _Stated, first: _Risk, second: _Risk, proportion: Fraction) -> None:
        for operator, (p, q, constant) in _linear_consequences(stated):
            self._require([(p, first.top), (q * proportion, second.top), (constant, first.bottom)], operator)

    def _require(self, row: Row, operator: str) -> None:
        if operator == "=":
            self._cone.require_zero(row, beside=row[-1][1])
        else:
            self._cone.require_non_negative([(_SIGNS[operator][0] * weight, cells) for weight, cells in row])


def _linear_consequences(stated: _Stated) -> Iterator[tuple[str, tuple[Fraction, Fraction, Fraction]]]:
    """Each with the weights of p, q and 1."""
    a, b, c = stated.weights
    if not c:
        yield stated.fact.operator, (Fraction(1), a, b)
        return
    for sign in _SIGNS[stated.fact.operator]:
        for p, q, constant in _ABOVE_PRODUCT if sign * c > 0 else _BELOW_PRODUCT:
            yield ">=" if sign > 0 else "<=", (1 + c * p, a + c * q, b + c * constant)


def _compared(scale: Scale, p: Real, q: Real) -> Real | None:
    if scale == "difference":
        return p - q
    top, bottom = (p, q) if scale == "ratio" else (p * (1 - q), q * (1 - p))
    return top / bottom if bottom else None
