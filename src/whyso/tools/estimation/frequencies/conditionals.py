"""Counts of each variable, given the earlier ones that the graph lets it depend on.

Any shares of these make a distribution that has the graph's independences, which a sample's joint table never has.
"""

from collections.abc import Iterator, Mapping
from fractions import Fraction
from itertools import pairwise, product
from math import prod

import numpy as np
from numpy.typing import NDArray

from whyso.problem.graph import Graph
from whyso.problem.syntax import Fact, Potential, Probability
from whyso.tables.column import Floats
from whyso.tools.estimation.frequencies.states import Integers

Mask = NDArray[np.bool_]
_GRID = 10**12
_ONE = Fraction(1)


def blanket(graph: Graph[str], variable: str) -> list[str]:
    """The earlier variables that make the other earlier ones irrelevant."""
    earlier = set(graph.nodes[: graph.nodes.index(variable)])
    return graph.ordered(graph.connected([variable], earlier) & earlier)


class Conditionals:
    """Shares are flat arrays, with an entry for each state of each variable under each of its conditions."""

    def __init__(self, graph: Graph[str], sizes: Mapping[str, int], codes: Mapping[str, Integers]) -> None:
        self.graph = graph
        self.sizes = sizes
        shape = [sizes[name] for name in graph.nodes]
        cell_of_row = np.ravel_multi_index([codes[name] for name in graph.nodes], shape)
        self.cells = np.bincount(cell_of_row, minlength=prod(shape))
        self.states = dict(zip(graph.nodes, np.indices(shape).reshape(len(shape), -1), strict=True))  # of each cell
        self.entries: list[Probability] = []
        starts, entry_of_cell = [], []
        for variable in graph.nodes:
            given = blanket(graph, variable)
            entry_of_cell.append(len(self.entries) + self.position([*given, variable]))
            for states in product(*(range(sizes[name]) for name in given)):
                starts.append(len(self.entries))
                condition = frozenset(zip(map(Potential, given), states, strict=True))
                outcomes = ((Potential(variable), state) for state in range(sizes[variable]))
                self.entries += [Probability(frozenset({outcome}), condition) for outcome in outcomes]
        self._starts, self._entry_of_cell = np.array(starts), np.array(entry_of_cell)
        self._lengths = np.diff([*starts, len(self.entries)])
        self.rows = [range(*ends) for ends in pairwise([*starts, len(self.entries)])]  # one for each condition
        self.counts = self._summed(self.cells)
        self.totals = self.total(self.counts)
        self.seen: Mask = self.totals > 0
        self.counted = self.shares(self.cells)

    def position(self, names: list[str]) -> Integers:
        """Where each cell falls in the table of these variables alone."""
        return np.asarray(np.ravel_multi_index([self.states[n] for n in names], [self.sizes[n] for n in names]))

    def total(self, amounts: Floats) -> Floats:
        """For each entry, the sum of all that share its variable and its condition."""
        return np.repeat(np.add.reduceat(amounts, self._starts, axis=-1), self._lengths, axis=-1)

    def normalised(self, amounts: Floats) -> Floats:
        amounts = np.where(self.total(amounts) > 0, amounts, 1.0)
        return amounts / self.total(amounts)

    def shares(self, joint: Floats | Integers) -> Floats:
        return self.normalised(self._summed(joint))

    def joint(self, shares: Floats) -> Floats:
        return np.asarray(prod(shares[..., entries] for entries in self._entry_of_cell))

    def facts(self, shares: Floats, stated: Mask) -> list[Fact]:
        """Exact fractions for every state but the first. A share that is as counted keeps its counts."""
        return list(self._facts(shares, stated))

    def _facts(self, shares: Floats, stated: Mask) -> Iterator[Fact]:
        as_counted = self.seen & (self.total(np.abs(shares - self.counted)) < 1 / _GRID)
        rounded = np.maximum(np.rint(shares * _GRID), shares > 0)
        amounts = np.where(as_counted, self.counts, rounded).astype(np.int64).tolist()
        for row in (row for row in self.rows if stated[row.start]):
            whole = sum(amounts[row.start : row.stop])
            for entry in row[1:]:
                event, given = self.entries[entry]
                # The engine builds formulas only from facts that have a text.
                yield Fact(((_ONE, event),), given, "=", Fraction(amounts[entry], whole), text="a share")

    def _summed(self, joint: Floats | Integers) -> Floats:
        weights = np.tile(joint, len(self._entry_of_cell))
        return np.bincount(self._entry_of_cell.ravel(), weights, len(self.entries)).astype(float)
