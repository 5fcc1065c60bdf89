"""Every graph that some choices of edges allow, all examined at once.

The graphs are numbered, and a set of them is an integer with one bit for each. So one `&` or `|` follows an edge in
millions of graphs.
"""

from collections import deque
from collections.abc import Callable, Collection, Hashable, Iterable, Iterator, Sequence
from functools import reduce
from math import prod
from operator import and_, or_
from typing import TypeAlias, TypeVar

from whyso.engine.stops import Deadline, TooLarge
from whyso.problem import limits
from whyso.problem.graph import Graph
from whyso.problem.syntax import Claim, GraphQuestion, Logic

Edge: TypeAlias = tuple[str, str]
Choices: TypeAlias = Sequence[Sequence[Edge | None]]  # for each pair that may be joined, what may lie between them
Graphs: TypeAlias = int
_Place = TypeVar("_Place", bound=Hashable)


class Candidates:
    """`kept` starts as the graphs with no cycle."""

    def __init__(self, names: Sequence[str], choices: Choices, deadline: Deadline) -> None:
        if prod(map(len, choices)) > limits.CANDIDATE_GRAPHS:
            raise TooLarge
        self._names, self._choices, self._deadline = names, choices, deadline
        having: dict[Edge, Graphs] = {}
        count = 1
        for options in choices:
            starts = [position * count for position in range(len(options))]
            having = {edge: sum(graphs << start for start in starts) for edge, graphs in having.items()}
            having |= {edge: ((1 << count) - 1) << start for edge, start in zip(options, starts, strict=True) if edge}
            count *= len(options)
        self._children = {name: {b: graphs for (a, b), graphs in having.items() if a == name} for name in names}
        self._parents = {name: {a: graphs for (a, b), graphs in having.items() if b == name} for name in names}
        self.kept: Graphs = (1 << count) - 1
        for name in names:
            below = self._reached(name, self._children)
            self.kept ^= _any(below.get(parent, 0) & graphs for parent, graphs in self._parents[name].items())

    def where(self, claim: Claim, holds: bool = True) -> Graphs:
        """The kept graphs in which the claim holds, or in which it fails."""
        if not holds:
            return self.kept ^ self.where(claim)
        if isinstance(claim, Logic):
            if claim.operator == "not":
                return self.where(claim.parts[0], False)
            return reduce(and_ if claim.operator == "and" else or_, map(self.where, claim.parts))
        assert isinstance(claim, GraphQuestion)
        first, second = claim.first, claim.second
        match claim.kind:
            case "independent":
                return self.kept ^ self._connected(first, second, claim.given)
            case "causes":
                return self._reached(first, self._children).get(second, 0)
            case "causes_directly":
                return self.kept & self._children[first].get(second, 0)
            case "causes_indirectly":
                below = self._reached(first, self._children)
                return _any(below.get(name, 0) & edge for name, edge in self._parents[second].items() if name != first)
        steps = self._parents if claim.kind == "common_cause" else self._children
        own, others = self._reached(first, steps, avoiding=second), self._reached(second, steps, avoiding=first)
        return _any(own[name] & others[name] for name in own.keys() & others.keys())

    def each(self, graphs: Graphs) -> Iterator[Graph[str]]:
        digits = bin(graphs)
        end = len(digits)
        while (end := digits.rfind("1", 0, end)) >= 0:
            number, parents = len(digits) - 1 - end, dict.fromkeys(self._names, tuple[str, ...]())
            for options in self._choices:
                number, chosen = divmod(number, len(options))
                if edge := options[chosen]:
                    parents[edge[1]] += (edge[0],)
            yield _in_causal_order(Graph(parents, dict.fromkeys(parents, frozenset())))

    def _reached(self, start: str, steps: dict[str, dict[str, Graphs]], avoiding: str = "") -> dict[str, Graphs]:
        return self._spread(start, lambda name: (step for step in steps[name].items() if step[0] != avoiding))

    def _connected(self, first: str, second: str, given: Collection[str]) -> Graphs:
        """The walk of `Graph.connected`. A place is a variable, and whether the walk came to it from a child."""

        def steps(place: tuple[str, bool]) -> Iterator[tuple[tuple[str, bool], Graphs]]:
            name, from_a_child = place
            if name != second and from_a_child != (name in given):
                yield from (((parent, True), edge) for parent, edge in self._parents[name].items() if parent != first)
            if name != second and name not in given:
                yield from (((child, False), edge) for child, edge in self._children[name].items() if child != first)

        reached = self._spread((first, True), steps)
        return reached.get((second, True), 0) | reached.get((second, False), 0)

    def _spread(
        self, start: _Place, steps: Callable[[_Place], Iterable[tuple[_Place, Graphs]]]
    ) -> dict[_Place, Graphs]:
        """For each place, the kept graphs in which steps lead to it."""
        reached, pending = {start: self.kept}, deque([start])
        while pending:
            self._deadline.left()
            place = pending.popleft()
            for other, graphs in steps(place):
                before = reached.get(other, 0)
                if (after := before | reached[place] & graphs) != before:
                    reached[other] = after
                    if other not in pending:
                        pending.append(other)
        return reached


def _any(sets: Iterable[Graphs]) -> Graphs:
    return reduce(or_, sets, 0)


def _in_causal_order(graph: Graph[str]) -> Graph[str]:
    order = sorted(graph.nodes, key=lambda node: len(graph.ancestors([node])))
    return Graph({node: graph.parents[node] for node in order}, graph.sources)
