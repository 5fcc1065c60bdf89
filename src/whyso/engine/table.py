"""The joint table over some columns: its cells, and which ratios of them the graph makes equal."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import combinations
from math import comb

from whyso.engine.cone import Cells, Row
from whyso.engine.stops import Deadline, TooLarge
from whyso.engine.worlds import Worlds
from whyso.problem.lazy import lazy
from whyso.problem.syntax import Assumption, Event, Potential, Probability

MOST_CELLS = 2048
_MOST_COLUMNS = 48
_MOST_CONDITIONING_SETS = 48


@dataclass(eq=False)
class Tie:
    """A weighted event whose probability is the same given any of `parts`, and so given any of their `unions`."""

    event: Row
    parts: list[Cells]
    unions: list[Cells]

    def within(self, condition: Cells) -> Row:
        return [(weight, cells & condition) for weight, cells in self.event]


class Table:
    def __init__(
        self,
        worlds: Worlds,
        potentials: Iterable[Potential],
        assumptions: Sequence[Assumption],
        contexts: Collection[Event],
        deadline: Deadline,
    ) -> None:
        self.worlds = worlds
        self.columns = worlds.closure(potentials)
        if len(self.columns) > _MOST_COLUMNS:
            raise TooLarge
        self.position = {column: index for index, column in enumerate(self.columns)}
        self.graph = worlds.twin_graph(self.columns)
        self._contexts = contexts
        self._deadline = deadline
        self.rows = worlds.cases(self.columns, {}, MOST_CELLS, deadline)
        for assumption in assumptions:
            if assumption.kind == "monotonic":
                with_cause, state = self._index(assumption.treated[0]), assumption.treated[1]
                without = self._index(assumption.untreated[0])
                self.rows = [row for row in self.rows if row[with_cause] == state or row[without] != state]
        self.everything: Cells = frozenset(range(len(self.rows)))
        self._events: dict[Event, Cells] = {frozenset(): self.everything}
        self._partitions: dict[tuple[Potential, ...], dict[tuple[int, ...], Cells]] = {}
        self._independences: dict[tuple[frozenset[Potential], ...], tuple[list[Potential], list[Potential]]] = {}

    def _index(self, potential: Potential) -> int:
        column = self.worlds.column(potential)
        assert isinstance(column, Potential)
        return self.position[column]

    def holds(self, probability: Probability) -> bool:
        if probability.potentials() <= self.position.keys():
            return True
        if not all(name in self.worlds.graph.parents for p in probability.potentials() for name in p.names()):
            return False
        columns = map(self.worlds.column, probability.potentials())
        return all(isinstance(column, int) or column in self.position for column in columns)

    def cells(self, event: Event) -> Cells:
        if event not in self._events:
            fixed = self.worlds.fixed(event)
            cells = frozenset() if fixed is None else self.everything
            for column, state in (fixed or {}).items():
                cells &= self.partition((column,)).get((state,), frozenset())
            self._events[event] = cells
        return self._events[event]

    def partition(self, columns: tuple[Potential, ...]) -> dict[tuple[int, ...], Cells]:
        """The cells, grouped by the states of the columns."""
        if columns not in self._partitions:
            indices = [self.position[column] for column in columns]
            groups: dict[tuple[int, ...], list[int]] = {}
            for cell, row in enumerate(self.rows):
                groups.setdefault(tuple([row[index] for index in indices]), []).append(cell)
            self._partitions[columns] = {states: frozenset(cells) for states, cells in groups.items()}
        return self._partitions[columns]

    def independence(
        self, targets: Iterable[Potential], given: Iterable[Potential]
    ) -> tuple[list[Potential], list[Potential]]:
        """The part of `given` that matters to the targets, and all the columns that it makes irrelevant."""
        key = frozenset(targets), frozenset(given)
        if key not in self._independences:
            connected = self.graph.connected(key[0] - key[1], key[1]) | key[0]
            needed = [column for column in self.columns if column in key[1] and column in connected]
            self._independences[key] = needed, [column for column in self.columns if column not in connected]
        return self._independences[key]

    def reduced(self, probability: Probability) -> Probability:
        """The same probability without the conditions that the graph makes irrelevant."""
        event, given = map(self.worlds.fixed, probability)
        if event is None or given is None:
            return probability
        needed = self.independence(event, given)[0] if given else []
        return Probability(frozenset(event.items()), frozenset((column, given[column]) for column in needed))

    def conditions_like(self, probability: Probability) -> list[Cells]:
        """Conditions under each of which the event has this same probability, as fine as the graph allows."""
        event, given = map(self.worlds.fixed, probability)
        if event is None or given is None:
            return [self.cells(probability.given)]
        needed, irrelevant = self.independence(event, given)
        states = tuple(given[column] for column in needed)
        return self._refined(needed, irrelevant).get(states, [])

    def _refined(self, given: list[Potential], by: Iterable[Potential]) -> dict[tuple[int, ...], list[Cells]]:
        groups: dict[tuple[int, ...], list[Cells]] = {}
        for states, cells in self.partition((*given, *by)).items():
            groups.setdefault(states[: len(given)], []).append(cells)
        return groups

    @lazy
    def ties(self) -> list[Tie]:
        """The graph's independences, for one column at a time."""
        found = []
        for target in self.columns:
            events = [cells for _, cells in sorted(self.partition((target,)).items())]
            for given, irrelevant in self._independences_of(target) if len(events) > 1 else ():
                self._deadline.left()
                parts = self._refined(given, irrelevant)
                coarser = [self._refined(given, subset) for subset in self._subsets(irrelevant)]
                for states, own in parts.items():
                    unions = list(dict.fromkeys(cells for groups in coarser for cells in groups[states]))
                    if len(own) > 1:
                        found += [Tie([(1, event)], own, unions) for event in events[len(events) == 2 :]]
        return found

    def effect_tie(self, assumption: Assumption, causes: Collection[str]) -> Tie:
        """A constant effect: the same difference at every state of the causes."""
        columns = [column for column in self.columns if not column.setting and column.variable in causes]
        treated, untreated = (self.cells(frozenset({o})) for o in (assumption.treated, assumption.untreated))
        unions = [cells for subset in self._subsets(columns) for cells in self.partition(subset).values()]
        return Tie([(1, treated), (-1, untreated)], list(self.partition(tuple(columns)).values()), unions)

    def _independences_of(self, target: Potential) -> Iterator[tuple[list[Potential], list[Potential]]]:
        others = [column for column in self.columns if column != target]
        if len({*self.graph.parents[target], *self.graph.children[target], *self.graph.siblings[target]}) == len(
            others
        ):
            return
        earlier = self.columns[: self.position[target]]
        candidates: list[Collection[Potential]] = [earlier, others, self.graph.parents[target]]
        candidates += [[column for column in columns if not column.setting] for columns in (earlier, others)]
        candidates += [context - {target} for context in self._stated_contexts]
        count = 0
        for size in range(len(others) + 1):
            count += comb(len(others), size)
            if count <= _MOST_CONDITIONING_SETS:
                candidates += combinations(others, size)
        found = {}
        for candidate in dict.fromkeys(map(frozenset, candidates)):
            given, irrelevant = self.independence([target], candidate)
            if irrelevant:
                found[tuple(given)] = given, irrelevant
        yield from found.values()

    def _subsets(self, columns: list[Potential]) -> list[tuple[Potential, ...]]:
        """The subsets of the columns on which a probability is likely to be known."""
        subsets = [(), *((column,) for column in columns), tuple(c for c in columns if not c.setting), tuple(columns)]
        subsets += [tuple(column for column in columns if column in context) for context in self._stated_contexts]
        return list(dict.fromkeys(subsets))

    @lazy
    def _stated_contexts(self) -> list[frozenset[Potential]]:
        contexts = (frozenset(self.worlds.fixed(event) or ()) for event in self._contexts)
        return [context for context in dict.fromkeys(contexts) if context <= self.position.keys()]
