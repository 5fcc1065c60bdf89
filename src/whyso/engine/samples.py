"""Which counts come from the same units, and the shares that they could have been drawn from."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from itertools import accumulate, combinations, product
from math import ceil, floor, log10, prod

from whyso.engine.binomial import TAIL, Count
from whyso.engine.stops import Deadline
from whyso.engine.worlds import spelling
from whyso.problem.graph import Graph
from whyso.problem.syntax import Event, Fact, ParsedProblem, Probability

_PRECISION = 10**13


@dataclass
class Sample:
    """The cells of one table of counts. Each split takes a cell from those that are left, so they are independent."""

    cells: list[Fact | None]  # the smallest first; None is whatever the facts leave out
    splits: list[Count]

    def moved(self, distances: Sequence[float]) -> Iterator[tuple[Fact, Fact]]:
        """Each fact as counted, and with every split moved by its distance."""
        left = Fraction(1)
        shares = [
            _fraction(split.moved(distance)) if distance else Fraction(split.hits, split.size)
            for split, distance in zip(self.splits, distances, strict=True)
        ]
        for fact, share in zip(self.cells, [*shares, Fraction(1)], strict=True):
            if fact:
                yield fact, replace(fact, value=left * share)
            left *= 1 - share


def overlapping_samples(facts: Sequence[Fact], problem: ParsedProblem, deadline: Deadline) -> list[list[Sample]]:
    """Groups of samples. Errors in one group may go together in any way, and those of different groups do not."""
    # As written, a fact still names its experiment where the setting makes no difference to it.
    written = {fact.text: fact.terms()[0] for fact in [*facts, *problem.statements] if isinstance(fact, Fact)}

    def overlap(*samples: Sample) -> bool:
        terms = ([written[fact.text] for fact in sample.cells if fact] for sample in samples)
        return not all(_uncorrelated(first, second, problem.graph) for first, second in product(*terms))

    groups: list[list[Sample]] = []
    for sample in _samples(facts, written, problem.states):
        deadline.left()
        joined = [group for group in groups if any(overlap(sample, other) for other in group)]
        groups = [group for group in groups if group not in joined]
        groups.append([*(other for group in joined for other in group), sample])
    return groups


def as_ranges(facts: Sequence[Fact], deadline: Deadline) -> list[Fact]:
    """The facts with each count as a range, such that all the ranges hold together 95% of the time."""
    ranges = [fact for fact in facts if not fact.sample]
    counts = dict.fromkeys(fact for fact in facts if fact.sample)
    for fact in counts:
        deadline.left()
        low, high = _count(fact).limits(TAIL / len(counts))
        ranges.append(replace(fact, operator=">=", value=_short(low, high - low, floor)))
        ranges.append(replace(fact, operator="<=", value=_short(high, high - low, ceil)))
    return ranges


def _short(end: float, width: float, outward: Callable[[Fraction], int]) -> Fraction:
    """Exact linear programs slow down with every digit, and a range needs few."""
    scale = 10 ** (3 - floor(log10(min(width, end or 1, 1 - end or 1))))
    return Fraction(outward(Fraction(end) * scale), scale)


def _count(fact: Fact) -> Count:
    return Count(int(fact.value * fact.sample), fact.sample)


def _fraction(share: float) -> Fraction:
    return Fraction(min(max(round(share * _PRECISION), 0), _PRECISION), _PRECISION)


def _samples(
    facts: Sequence[Fact], written: Mapping[str, Probability], states: Mapping[str, tuple[str, ...]]
) -> Iterator[Sample]:
    """Counts of exclusive events, under one condition and out of one total, are cells of one table."""
    tables: dict[object, list[Fact]] = {}
    for fact in dict.fromkeys(fact for fact in facts if fact.sample):
        tables.setdefault((fact.given, fact.sample, written[fact.text].world()), []).append(fact)
    for cells in tables.values():
        apart = all(exclusive(_event(first), _event(second)) for first, second in combinations(cells, 2))
        fits = apart and sum(fact.value for fact in cells) <= 1
        for table in [cells] if fits else [[fact] for fact in cells]:
            yield _table(table, states)


def _table(facts: list[Fact], states: Mapping[str, tuple[str, ...]]) -> Sample:
    size = facts[0].sample
    cells: list[tuple[int, Fact | None]] = [(_count(fact).hits, fact) for fact in sorted(facts, key=_spelled)]
    covered = sum(Fraction(1, prod(len(states[p.variable]) for p, _ in _event(fact))) for fact in facts)
    if covered < 1:
        cells.append((size - sum(hits for hits, _ in cells), None))
    cells.sort(key=lambda cell: cell[0])
    taken = accumulate((hits for hits, _ in cells), initial=0)
    splits = [Count(hits, size - before) for (hits, _), before in zip(cells[:-1], taken, strict=False)]
    return Sample([fact for _, fact in cells], splits)


def _event(fact: Fact) -> Event:
    return fact.weights[0][1]


def _spelled(fact: Fact) -> list[tuple[str, int]]:
    return sorted((spelling(potential), state) for potential, state in _event(fact))


def exclusive(first: Event, second: Event) -> bool:
    states = dict(first)
    return any(states.get(potential, state) != state for potential, state in second)


def _uncorrelated(first: Probability, second: Probability, graph: Graph[str]) -> bool:
    """Whether the errors of two counted shares are unrelated, even if one study gave both."""
    if exclusive(first.given, second.given):
        return True
    worlds = first.world(), second.world()
    if None in worlds:
        return False
    if worlds[0] != worlds[1]:  # no unit is seen under two settings
        return True
    return _screens_off(first, second, graph) or _screens_off(second, first, graph)


def _screens_off(share: Probability, other: Probability, graph: Graph[str]) -> bool:
    """Whether, within the share's own group, nothing that the other counts bears on its event."""
    event, given = ({potential.variable for potential, _ in part} for part in share)
    return graph.separated(event, {potential.variable for potential in other.potentials()}, given)
