"""Causal graphs with hidden common causes."""

from collections import defaultdict
from collections.abc import Collection, Hashable, Iterable, Iterator, Mapping
from functools import reduce
from operator import or_
from typing import Generic, TypeVar

from whyso.problem.lazy import lazy

Node = TypeVar("Node", bound=Hashable)


class Graph(Generic[Node]):
    """A directed acyclic graph whose nodes may share hidden sources.

    `parents` lists the nodes with causes before effects. Nodes that share a source are confounded.
    """

    def __init__(self, parents: Mapping[Node, tuple[Node, ...]], sources: Mapping[Node, frozenset[str]]) -> None:
        self.parents = parents
        self.sources = sources
        self.nodes = tuple(parents)

    @lazy
    def children(self) -> Mapping[Node, list[Node]]:
        children: dict[Node, list[Node]] = {node: [] for node in self.nodes}
        for node, parents in self.parents.items():
            for parent in parents:
                children[parent].append(node)
        return children

    @lazy
    def siblings(self) -> Mapping[Node, set[Node]]:
        """The nodes with which each node shares a hidden source."""
        # With a bit for each node, since a long hidden chain gives very many nodes very many sources.
        sharing = defaultdict[str, int](int)
        for position, node in enumerate(self.nodes):
            for source in self.sources[node]:
                sharing[source] |= 1 << position
        siblings = {}
        for node in self.nodes:
            shared = reduce(or_, map(sharing.__getitem__, self.sources[node]), 0)
            siblings[node] = {self.nodes[position] for position in bits(shared)} - {node} if shared else set()
        return siblings

    def ordered(self, nodes: Collection[Node]) -> list[Node]:
        return [node for node in self.nodes if node in nodes]

    def ancestors(self, nodes: Iterable[Node], stop: Collection[Node] = ()) -> set[Node]:
        """The nodes and their ancestors, not looking past any node in `stop`."""
        return _closure(nodes, self.parents, stop)

    def descendants(self, nodes: Iterable[Node], stop: Collection[Node] = ()) -> set[Node]:
        return _closure(nodes, self.children, stop)

    def districts(self) -> list[set[Node]]:
        """The groups of nodes that hidden causes join."""
        found: list[set[Node]] = []
        placed: set[Node] = set()
        for node in self.nodes:
            if node not in placed:
                found.append(self.district(node))
                placed |= found[-1]
        return found

    def district(self, node: Node) -> set[Node]:
        return _closure([node], self.siblings, ())

    def connected(self, nodes: Iterable[Node], given: Collection[Node] = ()) -> set[Node]:
        """The nodes that an open path joins to `nodes` once `given` is known, those in `given` included."""
        # A walk may bounce back at a known collider, which is how its descendants open it.
        leaving_up, leaving_down = set(nodes), set[Node]()
        pending = [(node, True) for node in leaving_up]
        while pending:
            node, by_tail = pending.pop()
            known = node in given
            upward = by_tail != known
            for parent in self.parents[node] if upward else ():
                if parent not in leaving_up:
                    leaving_up.add(parent)
                    pending.append((parent, True))
            for other in (*(() if known else self.children[node]), *(self.siblings[node] if upward else ())):
                if other not in leaving_down:
                    leaving_down.add(other)
                    pending.append((other, False))
        return leaving_up | leaving_down

    def separated(self, first: Iterable[Node], second: Iterable[Node], given: Collection[Node] = ()) -> bool:
        return self.connected(first, given).isdisjoint(node for node in second if node not in given)

    def within(self, nodes: Collection[Node]) -> "Graph[Node]":
        """The graph with every other node deleted."""
        return Graph({n: tuple(p for p in self.parents[n] if p in nodes) for n in self.ordered(nodes)}, self.sources)

    def without(self, edges: Collection[tuple[Node, Node]]) -> "Graph[Node]":
        parents = {n: tuple(p for p in self.parents[n] if (p, n) not in edges) for n in self.nodes}
        return Graph(parents, self.sources)

    def projected(self, kept: Collection[Node]) -> "Graph[Node]":
        """The graph over `kept`, with every other node turned into a hidden cause."""
        parents: dict[Node, tuple[Node, ...]] = {}
        sources = {}
        position = {node: index for index, node in enumerate(self.nodes)}
        for node in self.ordered(kept):
            above = self.ancestors(self.parents[node], stop=kept)
            parents[node] = tuple(sorted((n for n in above if n in kept), key=position.__getitem__))
            sources[node] = self.sources[node].union(*({str(n), *self.sources[n]} for n in above if n not in kept))
        return Graph(parents, sources)


def bits(number: int) -> Iterator[int]:
    """The positions of the bits that are set."""
    while number:
        yield (last := number.bit_length() - 1)
        number ^= 1 << last


def _closure(start: Iterable[Node], neighbours: Mapping[Node, Iterable[Node]], stop: Collection[Node]) -> set[Node]:
    found = set(start)
    pending = list(found)
    while pending:
        node = pending.pop()
        for other in () if node in stop else neighbours[node]:
            if other not in found:
                found.add(other)
                pending.append(other)
    return found
