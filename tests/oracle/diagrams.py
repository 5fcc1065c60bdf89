"""Questions about a graph, answered from their definitions by trying every path and subset."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from itertools import combinations, pairwise
from random import Random

import numpy as np

Edges = list[tuple[str, str]]


def subsets(names: Iterable[str]) -> Iterator[frozenset[str]]:
    names = sorted(names)
    return (frozenset(chosen) for size in range(len(names) + 1) for chosen in combinations(names, size))


def minimal(names: Iterable[str], works: Callable[[frozenset[str]], bool]) -> set[frozenset[str]]:
    working = [chosen for chosen in subsets(names) if works(chosen)]
    return {chosen for chosen in working if not any(other < chosen for other in working)}


def reach(edges: Edges, start: Iterable[str]) -> set[str]:
    found = set(start)
    while more := {b for a, b in edges if a in found} - found:
        found |= more
    return found


def _backwards(edges: Edges) -> Edges:
    return [(b, a) for a, b in edges]


def separated(edges: Edges, x: str, y: str, given: Iterable[str] = ()) -> bool:
    """Whether every simple path from x to y is blocked."""
    given = set(given)

    def passes(before: str, middle: str, after: str) -> bool:
        if (before, middle) in edges and (after, middle) in edges:
            return bool(reach(edges, [middle]) & given)
        return middle not in given

    def opens(path: list[str]) -> bool:
        steps = (b for a, b in edges + _backwards(edges) if a == path[-1] and b not in path)
        return path[-1] == y or any(opens([*path, b]) for b in steps if len(path) < 2 or passes(*path[-2:], b))

    return not opens([x])


@dataclass
class Diagram:
    names: list[str]
    directed: Edges
    confounded: Edges
    unobserved: list[str]

    @property
    def observed(self) -> list[str]:
        return [name for name in self.names if name not in self.unobserved]

    @property
    def edges(self) -> Edges:
        """With each hidden common cause as a node of its own."""
        return self.directed + [(a + b, end) for a, b in self.confounded for end in (a, b)]

    def without_edges_from(self, names: Iterable[str]) -> Edges:
        return [(a, b) for a, b in self.edges if a not in names]

    def outline(self) -> dict:
        return {
            "variables": {name: ["0", "1"] for name in self.names},
            "graph": [f"{a} -> {b}" for a, b in self.directed] + [f"{a} <-> {b}" for a, b in self.confounded],
            "unobserved": self.unobserved,
        }

    def adjusts(self, x: str, y: str, given: Iterable[str]) -> bool:
        """Whether the adjustment formula gives the true effect in a model with arbitrary numbers."""
        if set(given) & set(self.unobserved):
            return False
        nodes = self.names + [a + b for a, b in self.confounded]
        generator = np.random.default_rng(0)
        seen = forced = np.ones([2] * len(nodes))
        for node in nodes:
            shape = [2 if other == node or (other, node) in self.edges else 1 for other in nodes]
            table = generator.uniform(0.05, 1, shape) ** 2
            table /= table.sum(nodes.index(node), keepdims=True)
            seen, forced = seen * table, forced if node == x else forced * table

        def over(table: np.ndarray, *kept: str) -> np.ndarray:
            return table.sum(tuple(i for i, node in enumerate(nodes) if node not in kept), keepdims=True)

        adjusted = over(seen, x, y, *given) / over(seen, x, *given) * over(seen, *given)
        return bool(np.abs(over(adjusted, x, y) - over(forced, x, y)).max() < 1e-13)

    def identifiable(self, x: str, y: str) -> bool:
        """Whether the graph, with unobserved variables projected out, has no hedge (Shpitser and Pearl, 2006)."""
        hidden = [(a, b) for a, b in self.edges if a not in self.observed]
        directed = [(a, c) for a, b in self.edges if a in self.observed for c in reach(hidden, [b])]
        directed = [(a, b) for a, b in directed if b in self.observed]
        linked = [(a, b) for u, _ in hidden for a in reach(hidden, [u]) for b in reach(hidden, [u])]

        def within(edges: Edges, nodes: frozenset[str]) -> Edges:
            return [(a, b) for a, b in edges if a in nodes and b in nodes]

        def is_district(nodes: frozenset[str]) -> bool:
            return bool(nodes) and reach(within(linked, nodes), [min(nodes)]) == nodes

        causes = reach(_backwards([(a, b) for a, b in directed if x not in (a, b)]), [y])
        return not any(
            x in large and small < large and reach(_backwards(within(directed, large)), small) == large
            for small in filter(is_district, subsets(causes))
            for large in filter(is_district, subsets(self.observed))
        )

    def is_instrument(self, z: str, x: str, y: str, given: Iterable[str] = ()) -> bool:
        uncaused = [(a, b) for a, b in self.edges if b != x]
        unaffected = reach(self.edges, [x]).isdisjoint({z, *given})
        return unaffected and not separated(self.edges, z, x, given) and separated(uncaused, z, y, given)

    def is_open(self, path: list[str], given: Iterable[str]) -> bool:
        """Whether variables, with an arrow between each two, are a path of the graph that `given` does not block."""
        nodes, arrows = path[::2], path[1::2]
        drawn = {
            "->": self.directed,
            "<-": _backwards(self.directed),
            "<->": self.confounded + _backwards(self.confounded),
        }
        exists = all(pair in drawn[arrow] for pair, arrow in zip(pairwise(nodes), arrows, strict=True))
        passes = (
            reach(self.edges, [node]) & set(given) if before[-1] == ">" and after[0] == "<" else node not in given
            for node, (before, after) in zip(nodes[1:-1], pairwise(arrows), strict=True)
        )
        return exists and len(set(nodes)) == len(nodes) and all(passes)

    def is_front_door(self, mediators: frozenset[str], x: str, y: str) -> bool:
        cut = self.without_edges_from(mediators)
        return (
            bool(mediators)
            and y not in reach(cut, [x])
            and all(separated(self.without_edges_from([x]), x, m) for m in mediators)
            and all(separated(cut, m, y, [x]) for m in mediators)
        )


def draw_diagram(random: Random) -> Diagram:
    names = random.sample("ABCDEFG", random.randint(3, 7))
    pairs = list(combinations(names, 2))
    density = random.choice([0.25, 0.4, 0.6])
    directed = [pair for pair in pairs if random.random() < density]
    unobserved = random.sample(names, min(len(names) - 3, random.choice([0, 0, 1, 2])))
    return Diagram(names, directed, random.sample(pairs, random.randint(0, 3)), unobserved)
