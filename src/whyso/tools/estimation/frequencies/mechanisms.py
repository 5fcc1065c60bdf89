"""The causal model under which the counts are likeliest, for counts that no model gives exactly.

Chance alone can break the instrumental inequality or a monotonic effect. A model has neither fault, so its shares can
stand in for the counted ones. It is fitted by expectation-maximisation, with one hidden cause for each district.
"""

from collections.abc import Sequence
from math import prod

import numpy as np
from scipy.special import chdtrc, xlogy

from whyso.problem.syntax import Assumption
from whyso.tables.column import Floats
from whyso.tools.estimation.frequencies.conditionals import Conditionals

_HIDDEN_STATES = 24
_MOST_ROUNDS = 4000
_MOST_WORK = 500_000  # rounds times cells
_TINY = 1e-100


class Mechanisms:
    """Each variable has a table whose axes are its district's hidden cause, its parents and itself."""

    def __init__(self, conditionals: Conditionals, assumptions: Sequence[Assumption]) -> None:
        self._conditionals = conditionals
        graph = self._graph = conditionals.graph
        self._monotonic = [
            assumption
            for assumption in assumptions
            if assumption.kind == "monotonic"
            and assumption.cause in graph.parents.get(assumption.treated[0].variable, ())
        ]
        self._places = {name: conditionals.position([*graph.parents[name], name]) for name in graph.nodes}
        self._tables: dict[str, Floats] = {}
        self._districts = [(members, self._fit(members)) for members in map(graph.ordered, graph.districts())]

    def shares(self, inward: float) -> Floats:
        """With `inward` above 0, they lie that far towards a model that meets every inequality with room to spare."""
        tables = {name: (1 - inward) * own + inward * self._roomy(name) for name, own in self._tables.items()}
        parts = (weights @ self._likelihoods(tables, members) for members, weights in self._districts)
        return self._conditionals.shares(np.asarray(prod(parts)))

    def p_value(self) -> float:
        """Of the likelihood-ratio test that the population is such a model."""
        for assumption in self._monotonic:
            others = self._graph.without({(assumption.cause, effect := assumption.treated[0].variable)})
            if effect in others.descendants([assumption.cause]):
                return 1.0  # the fit asks more than the assumption does: that the direct effect be monotonic too
        counts, counted, fitted = self._conditionals.counts, self._conditionals.counted, self.shares(0)
        deviance = 2 * xlogy(counts, counted / (fitted + _TINY)).sum()
        # An inequality that binds moves two rows, so at least four shares.
        moved = (self._conditionals.seen & (np.abs(fitted - counted) > 1e-5)).sum()
        return float(chdtrc(max(1, moved / 4), max(deviance, 0)))

    def _fit(self, members: list[str]) -> Floats:
        cells, random = self._conditionals.cells, np.random.default_rng(0)
        hidden = _HIDDEN_STATES if len(members) > 1 else 1
        for name in members:
            self._tables[name] = self._allowed(name, random.gamma(0.5, size=(hidden, *self._shape(name))))
        slots = {n: (np.arange(hidden)[:, None] * self._tables[n][0].size + self._places[n]).ravel() for n in members}
        weights = np.full(hidden, 1 / hidden)
        for _ in range(min(_MOST_ROUNDS, _MOST_WORK // len(cells)) if hidden > 1 else 1):
            joint = weights[:, None] * self._likelihoods(self._tables, members)
            expected = joint * (cells / (joint.sum(0) + _TINY))
            weights = expected.sum(1) / cells.sum()
            for name in members:
                counts = np.bincount(slots[name], expected.ravel()).reshape(self._tables[name].shape)
                self._tables[name] = self._allowed(name, counts.astype(float) + _TINY)
        return weights

    def _likelihoods(self, tables: dict[str, Floats], members: list[str]) -> Floats:
        return np.asarray(prod(tables[n].reshape(len(tables[n]), -1)[:, self._places[n]] for n in members))

    def _allowed(self, name: str, counts: Floats) -> Floats:
        """The counts as shares, with two conditions pooled wherever a monotonic effect would point the wrong way."""
        counts = counts.copy()
        for treated, untreated, event in self._contrasts(name) * len(self._monotonic):
            sides = counts[treated], counts[untreated]
            hits, totals = [side[..., event].copy() for side in sides], [side.sum(-1) for side in sides]
            wrong = hits[0] / totals[0] < hits[1] / totals[1]
            pooled = (hits[0] + hits[1]) / (totals[0] + totals[1])
            for side, total in zip(sides, totals, strict=True):
                rest = np.delete(side, event, -1).sum(-1)
                moved = side * (total * (1 - pooled) / rest)[..., None] + _TINY
                moved[..., event] = total * pooled
                side[wrong] = moved[wrong]
        return np.asarray(counts / counts.sum(-1, keepdims=True))

    def _roomy(self, name: str) -> Floats:
        table = np.ones((1, *self._shape(name)))
        for treated, untreated, event in self._contrasts(name):
            table[treated][..., event] *= 2
            table[untreated][..., event] /= 2
        return np.asarray(table / table.sum(-1, keepdims=True))

    def _contrasts(self, name: str) -> list[tuple[tuple[slice | int, ...], tuple[slice | int, ...], int]]:
        """For each monotonic effect on the variable: its table's parts with and without the cause, and the event."""
        found = []
        for assumption in self._monotonic:
            (treated, event), (untreated, _) = assumption.treated, assumption.untreated
            if treated.variable == name:
                before: list[slice | int] = [slice(None)] * (1 + self._graph.parents[name].index(assumption.cause))
                on, off = (next(s for _, s in side.setting if isinstance(s, int)) for side in (treated, untreated))
                found.append(((*before, on), (*before, off), event))
        return found

    def _shape(self, name: str) -> list[int]:
        return [self._conditionals.sizes[other] for other in (*self._graph.parents[name], name)]
