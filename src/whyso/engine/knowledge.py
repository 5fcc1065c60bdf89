"""What the facts say about a table: which probabilities they pin, and how far they bound the rest."""

from collections.abc import Iterable, Mapping, Sequence
from fractions import Fraction
from typing import NamedTuple

from whyso.engine.cone import Cells, Cone, Row
from whyso.engine.contrasts import Contrasts
from whyso.engine.intervals import Interval, outward, total, unconstrained
from whyso.engine.simplex import Real
from whyso.engine.stops import Conflict, Deadline
from whyso.engine.table import Table, Tie
from whyso.problem.syntax import Event, Fact, Probability

_MOST_RANGES = 300


class Ratio(NamedTuple):
    top: Row
    bottom: Cells
    low: Real
    high: Real


def combined(ratios: Sequence[Ratio]) -> Interval:
    return total([ratio.low for ratio in ratios]), total([ratio.high for ratio in ratios])


class Knowledge:
    """Raises Conflict as soon as it can prove that no table fits."""

    def __init__(self, table: Table, facts: Sequence[Fact], effects: Sequence[Tie], deadline: Deadline) -> None:
        self.table = table
        self.facts = list(facts)
        self.cone = Cone(len(table.rows), deadline)
        self.contrasts = Contrasts(table, self.cone, deadline)
        self.asserted = dict.fromkeys([table.everything, *(table.cells(fact.given) for fact in facts)])
        self._deadline = deadline
        self._effects = effects
        self._open = [*effects, *table.ties]
        self._ranges: dict[Tie, tuple[Real, Real]] = {}
        self._possible = set(self.asserted)
        self._doubted = False  # whether a pin was held back because its condition might be impossible
        self._avoidable: list[Cells] = []  # sets of cells that can be empty together
        self._avoidable_at = 0  # the version of the cone for which that was found
        # Effects before causes keeps the rows sparse.
        for fact in sorted(facts, key=self._depth, reverse=True):
            self._impose(fact)
        self._spread()
        if self.contrasts.limit_by_ranges():
            self._spread()

    def add(self, fact: Fact) -> None:
        self.facts.append(fact)
        self._impose(fact)
        self.suppose_possible([fact.given])
        self._spread()

    def suppose_possible(self, conditions: Iterable[Event]) -> None:
        new = {self.table.cells(condition) for condition in conditions} - self._possible
        self.asserted |= dict.fromkeys(new)
        self._possible |= new
        if new:
            self._avoidable = []
        if new and self._doubted:
            self._spread()
        self._check()

    def pinned(self, probability: Probability) -> Fraction | None:
        """The probability's one value, if it has one and its condition is surely possible."""
        given = self.table.cells(probability.given)
        value = self.cone.ratio([(1, self.table.cells(probability.event) & given)], given)
        return value if value is not None and self.possible(given) else None

    def possible(self, cells: Cells) -> bool:
        """Whether the cells have positive probability in every table that fits."""
        if cells in self._possible:
            return True
        form = self.cone.form(cells)
        if not form:
            return False
        if not any(known <= cells for known in self._possible) and self._can_avoid(cells):
            return False
        self._possible.add(cells)
        return True

    def _can_avoid(self, cells: Cells) -> bool:
        cone = self.cone
        if self._avoidable_at != cone.version:
            self._avoidable, self._avoidable_at = [], cone.version
        if any(cells <= empty for empty in self._avoidable):
            return True
        form, empty = cone.form(cells), cells
        if min(form.values()) > 0 and any(cone.form(other).keys() <= form.keys() for other in self.asserted):
            return False
        if not cone.is_free:
            without = cone.copy()
            without.require_zero([(1, cells)])
            if all(map(without.form, self.asserted)):
                without.settle()
            if not all(map(without.form, self.asserted)):
                return False
            empty = without.empty_cells()
        self._avoidable.append(empty)
        return True

    def row(self, weights: Iterable[tuple[Fraction, Event]], given: Event) -> Row:
        return [(weight, self.table.cells(event) & self.table.cells(given)) for weight, event in weights]

    def ratios(self, weights: Mapping[Probability, Fraction]) -> list[Ratio]:
        """The weighted sum, gathered over as few denominators as possible. Its conditions must be possible."""
        groups: dict[Cells, list[tuple[Fraction | int, Cells]]] = {}
        own: dict[Cells, list[Fraction]] = {}
        for (event, given), weight in weights.items():
            bottom, scale = self.table.cells(given), Fraction(1)
            for other in groups:
                if proportion := self.cone.ratio([(1, other)], bottom):
                    bottom, scale = other, proportion
                    break
            groups.setdefault(bottom, []).extend(self.row([(weight * scale, event)], given))
            own.setdefault(bottom, []).append(weight)
        return [Ratio(top, bottom, *self._range(top, bottom, own[bottom])) for bottom, top in groups.items()]

    def range(self, top: Row, bottom: Cells) -> Interval:
        """The bounds of a weighted sum of events that lie within `bottom`, given `bottom`."""
        return self._range(top, bottom, [weight for weight, _ in top])

    def _range(self, top: Row, bottom: Cells, weights: Sequence[Fraction | int]) -> Interval:
        """`weights` are those of the probabilities that the ratio adds up, which bound it where a solver cannot."""
        value = self.cone.ratio(top, bottom)
        if value is not None:
            return value, value
        low, high = self.cone.range(top, [(1, bottom)])
        least, most = unconstrained(weights)
        return max(low, least), min(high, most)

    def tighten(self) -> bool:
        """Spread ranges along the ties, as pins are spread. Says whether anything was learnt."""
        learnt = []
        sources = ((tie, union) for tie in self._open for union in tie.unions if self.possible(union))
        found: dict[Tie, tuple[Real, Real]] = {}
        for _, (tie, union) in zip(range(_MOST_RANGES), sources, strict=False):
            low, high = self.range(tie.within(union), union)
            old = found.get(tie, (low, high))
            found[tie] = max(low, old[0]), min(high, old[1])
        for tie, (low, high) in found.items():
            old = self._ranges.get(tie, (-1 if tie in self._effects else 0, 1))
            learnt += [(tie, 1, low)] * (low > old[0] + 1e-7) + [(tie, -1, high)] * (high < old[1] - 1e-7)
            self._ranges[tie] = low, high
        for tie, sign, end in learnt:
            for part in tie.parts:
                self._limit(tie.within(part), part, sign, outward(end, sign))
        limited = self.contrasts.limit_by_ranges()
        self._spread()
        return bool(learnt) or limited

    def _depth(self, fact: Fact) -> int:
        columns = self.table.worlds.fixed(fact.weights[0][1]) or {}
        return max(map(self.table.position.__getitem__, columns), default=0)

    def _impose(self, fact: Fact) -> None:
        if fact.contrast:
            needed = self.contrasts.add(fact, fact.contrast)
            self.asserted |= dict.fromkeys(needed)
            self._possible.update(needed)
            self._avoidable = []
            return
        plain = fact.probability
        for condition in self.table.conditions_like(plain) if plain else [self.table.cells(fact.given)]:
            top = [(weight, self.table.cells(event) & condition) for weight, event in fact.weights]
            if fact.operator == "=":
                self.cone.pin(top, condition, fact.value)
            else:
                self._limit(top, condition, 1 if fact.operator == ">=" else -1, fact.value)

    def _limit(self, top: Row, bottom: Cells, sign: int, end: Fraction) -> None:
        self.cone.require_non_negative([*((sign * weight, cells) for weight, cells in top), (-sign * end, bottom)])

    def _spread(self) -> None:
        version = -1
        while version != self.cone.version:
            self.cone.settle()
            self._check()
            version = self.cone.version
            self._open = [tie for tie in self._open if not self._spread_pin(tie)]
            self.contrasts.spread()
            # A contrast may pin neither of its risks, so only this carries it across the independences.
            for tie in dict.fromkeys([*self._effects, *self._open]) if self.contrasts.pending else self._effects:
                self._equate_comparable_parts(tie)

    def _check(self) -> None:
        if not all(map(self.cone.form, self.asserted)):
            raise Conflict

    def _spread_pin(self, tie: Tie) -> bool:
        self._deadline.left()
        for union in tie.unions:
            value = self.cone.ratio(tie.within(union), union)
            if value is None:
                continue
            # Showing that a condition is possible is costly, so first see whether the pin says anything new.
            parts = (part for part in tie.parts if part != union and self.cone.form(part))
            if all(self.cone.ratio(tie.within(part), part) == value for part in parts):
                return True
            if self.possible(union):
                for part in tie.parts:
                    self.cone.pin(tie.within(part), part, value)
                return True
            self._doubted = True
        return False

    def _equate_comparable_parts(self, tie: Tie) -> None:
        """Where two conditions keep a known proportion, equal ratios under them are a linear constraint."""
        self._deadline.left()
        bases: list[Cells] = []
        for union in tie.unions:
            for base in bases:
                if scale := self.cone.ratio([(1, union)], base):
                    scaled = [(-scale * weight, cells) for weight, cells in tie.within(base)]
                    self.cone.require_zero([*tie.within(union), *scaled], beside=base)
                    break
            else:
                bases.append(union)
