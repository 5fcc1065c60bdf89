"""The engine's estimands, worked out for many shares at once."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from math import prod

import numpy as np

from whyso.engine.estimand import Atom, Either, Identifier, Polynomial, Quotient, Unidentified
from whyso.engine.stops import Deadline, TooLarge
from whyso.engine.worlds import Worlds
from whyso.problem.linear import linear
from whyso.problem.syntax import End, Event, Probability, Product, Quantity, probabilities
from whyso.tables.column import Floats
from whyso.tools.estimation.frequencies.conditionals import Conditionals
from whyso.tools.estimation.frequencies.relevance import names_in

MOST_NUMBERS = 4_000_000  # in one batch of shares
_TRACE = 1e-15  # added to every share, so that every condition is possible


class Batch:
    """Evaluates polynomials on the distributions that some shares give. The first axis of the shares is kept."""

    def __init__(self, conditionals: Conditionals, shares: Floats) -> None:
        self._names = conditionals.graph.nodes
        shape = [conditionals.sizes[name] for name in self._names]
        self._joint = np.ascontiguousarray(conditionals.joint(shares + _TRACE).T).reshape(*shape, len(shares))
        self._margins: dict[tuple[int, ...], Floats] = {}
        self._values: dict[Atom, Floats] = {}

    def total(self, polynomial: Polynomial) -> Floats:
        start = np.zeros(self._joint.shape[-1])
        return sum((prod(map(self._value, monomial), start=start + 1) for monomial in polynomial), start)

    def _value(self, atom: Atom) -> Floats:
        if atom not in self._values:
            match atom:
                case Probability(event, given):
                    self._values[atom] = self._mass(event | given) / self._mass(given)
                case Quotient(top, bottom):
                    self._values[atom] = self.total(top) / self.total(bottom)
                case Either(options):
                    self._values[atom] = self.total(options[0])
                case Unidentified():  # a formula with a known value has one only beside a 0
                    self._values[atom] = self.total(())
        return self._values[atom]

    def _mass(self, event: Event) -> Floats:
        states = {potential.variable: state for potential, state in event}
        summed = tuple(axis for axis, name in enumerate(self._names) if name not in states)
        if summed not in self._margins:
            self._margins[summed] = self._joint.sum(summed)
        return np.asarray(self._margins[summed][tuple(states[name] for name in self._names if name in states)])


class Estimands:
    """Quantities that the graph identifies. Only conditions that no row meets can leave them open."""

    def __init__(
        self,
        conditionals: Conditionals,
        quantities: Sequence[Quantity],
        formulas: Mapping[Probability, tuple[Polynomial, Polynomial]],
    ) -> None:
        self._conditionals = conditionals
        self._quantities = quantities
        self._formulas = formulas

    @classmethod
    def of(cls, conditionals: Conditionals, quantities: Sequence[Quantity], deadline: Deadline) -> "Estimands | None":
        terms = [term for quantity in quantities for term in probabilities(quantity)]
        if names_in(terms) <= conditionals.sizes.keys() and not any(map(_has_end, quantities)):
            identifier = Identifier(Worlds(conditionals.graph, conditionals.sizes, {}), deadline)
            with suppress(TooLarge):
                formulas = {term: identifier.conditional(term) for term in terms}
                atoms = (a for top, bottom in formulas.values() for monomial in top + bottom for a in monomial)
                if not any(isinstance(atom, Unidentified) for atom in atoms):
                    return cls(conditionals, quantities, formulas)
        return None

    def ranges(self, centre: Floats, draws: Floats) -> Floats:
        """For each draw and each quantity, its values when what no row shows is least and most in its favour."""
        seen = self._conditionals.seen
        if seen.all():
            return np.repeat(self._values(draws)[..., None], 2, axis=-1)
        rows = [row for row in self._conditionals.rows if not seen[row.start]]
        trials = [self._values(np.array(_with_one_state(centre, some))) for some in _chunks(rows, centre)]
        gains = np.split(np.concatenate(trials), np.cumsum([len(row) for row in rows[:-1]], dtype=int))
        ranges = np.empty((len(draws), len(self._quantities), 2))
        for index, end in np.ndindex(ranges.shape[1:]):
            filling = np.zeros(len(centre))
            for row, own in zip(rows, gains, strict=True):
                filling[row[(np.argmin, np.argmax)[end](own[:, index])]] = 1
            ranges[:, index, end] = self._values(np.where(seen, draws, filling))[:, index]
        return ranges

    def _values(self, shares: Floats) -> Floats:
        batch = Batch(self._conditionals, shares)

        def value(quantity: Quantity) -> Floats:
            if isinstance(quantity, Probability):
                top, bottom = map(batch.total, self._formulas[quantity])
                return top / bottom
            form = linear(quantity)
            if isinstance(quantity, Product) and quantity in form.parts:
                return np.asarray(prod(value(factor) ** power for power, factor in quantity.factors))
            start = np.full(len(shares), float(form.constant))
            return sum((float(weight) * value(part) for part, weight in form.parts.items()), start)

        return np.stack([value(quantity) for quantity in self._quantities], axis=-1)


def _with_one_state(centre: Floats, rows: Sequence[range]) -> list[Floats]:
    """The shares with one row at a time made certain of each of its states."""
    return [np.concatenate([centre[: r.start], certain, centre[r.stop :]]) for r in rows for certain in np.eye(len(r))]


def _chunks(rows: Sequence[range], centre: Floats) -> list[Sequence[range]]:
    size = max(1, MOST_NUMBERS // len(centre) // max(map(len, rows)))
    return [rows[start : start + size] for start in range(0, len(rows), size)]


def _has_end(quantity: Quantity) -> bool:
    parts = linear(quantity).parts
    factors = (factor for part in parts if isinstance(part, Product) for _, factor in part.factors)
    return any(isinstance(part, End) for part in parts) or any(map(_has_end, factors))
