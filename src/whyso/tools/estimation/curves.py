"""Finds the curves and interactions that the rows show, since a straight line through a curve leaves confounding."""

from collections.abc import Sequence
from math import log

import numpy as np

from whyso.tables.column import Floats
from whyso.tools.estimation.recipes import propensity, residual
from whyso.tools.estimation.terms import Factor, Term, Terms

_MOST_ROWS = 30_000
_MOST_PAIRS = 100
_MOST_FOR_A_MODEL = 12
_ROWS_FOR_A_TERM = 20
_LEAST_EVIDENCE = 7.0
# Bends, jumps and pairs are many, so each needs more evidence than a square does.
_PRICE_OF_MANY = 5.0


def searched_rows(count: int) -> np.ndarray:
    """The positions of all the rows or, in a large table, always of the same ones."""
    return np.sort(np.random.default_rng(0).permutation(count)[:_MOST_ROWS])


class Search:
    """Forward selection by a robust score test, on some of the rows of a large table. No seed changes its result."""

    def __init__(self, terms: Terms, plain: Sequence[Term]) -> None:
        self._terms, self._plain = terms, list(plain)
        self._rows = searched_rows(terms.rows)
        self._curves, self._singles = _curves(terms, plain), [term for term in plain if len(term) == 1]
        self.found: list[Term] = []

    def for_chance(self, event: Floats) -> None:
        """Adds what a logistic model of the event needs."""
        seen = event[self._rows]
        if self._singles and 0 < seen.mean() < 1:
            chance = propensity(seen, self._terms.matrix(self._plain + self.found, self._rows))
            weight = np.sqrt(chance * (1 - chance))
            self._select(self._rows, (seen - chance) / weight, weight)

    def for_each_arm(self, arms: Floats, outcome: Floats) -> None:
        for arm in 0, 1:
            rows = self._rows[arms[self._rows] == arm]
            self._select(rows, outcome[rows], np.ones(len(rows)))

    def for_number(self, number: Floats, given: Sequence[Term] = (), also: Sequence[Term] = ()) -> None:
        self._select(self._rows, number[self._rows], np.ones(len(self._rows)), given, also)

    def for_average_slope(self, dose: Factor, target: np.ndarray, varying: Sequence[Term]) -> None:
        """A regression weighs most the rows whose dose varies most. Adds the terms on which that would mislead."""
        if not varying:
            return
        rows, share = self._rows, target[self._rows] / max(target[self._rows].mean(), 1e-9)
        standard, held = self._terms.values((dose,), rows), self._terms.matrix([*self._plain, *self.found], rows)
        # Once the slope varies with a covariate, the dose's own confounding has to vary with it too.
        likeliest = self._pairs(rows, residual(standard, held))
        candidates = [*varying, *likeliest, *(term for term in self._curves if len(term) > 1)]
        shapes = self._terms.matrix(candidates, rows)[:, 1:]
        slopes = np.column_stack([self._terms.slope(term, dose, rows) for term in candidates]) * share[:, None]
        shapes -= np.outer(standard, slopes.mean(axis=0))
        for _ in range(self._most(len(rows), len(self._plain) + len(self.found))):
            held = self._terms.matrix([*self._plain, *(term for term in self.found if term not in candidates)], rows)
            held = np.column_stack([held, shapes[:, [term in self.found for term in candidates]]])
            own, left = residual(standard, held), residual(shapes, np.column_stack([held, standard]))
            if own.var() < 1e-9:
                return
            # With the right weights, the coefficient would be 0 on each of the shapes, as its average slope is.
            errors = own @ shapes / (own @ own)
            noise = ((own[:, None] * left / own.var() - slopes) ** 2).mean(axis=0) / len(rows)
            evidence = errors**2 / noise * (left.var(axis=0) > 1e-7 * shapes.var(axis=0))
            if not evidence.max() > _LEAST_EVIDENCE:
                return
            self.found.append(candidates[int(evidence.argmax())])

    def _pairs(self, rows: np.ndarray, left: Floats) -> list[Term]:
        """The products of two covariates that go most with what is left to explain."""
        values = self._terms.matrix(self._singles, rows)[:, 1:]
        values -= values.mean(axis=0)
        weighted = values * left[:, None]
        evidence = (values.T @ weighted) ** 2 / ((values**2).T @ weighted**2 + 1e-300)
        names = np.array([term[0].column for term in self._singles])
        firsts, seconds = np.nonzero(np.triu(names[:, None] != names))
        best = np.sort(np.argsort(-evidence[firsts, seconds], kind="stable")[:_MOST_PAIRS])
        return [self._singles[firsts[n]] + self._singles[seconds[n]] for n in best]

    def _most(self, rows: int, held: int) -> int:
        room = max(self._terms.room() - len(self._plain), _MOST_FOR_A_MODEL) - len(self.found)
        return min(_MOST_FOR_A_MODEL, room, rows // _ROWS_FOR_A_TERM - held // 2)

    def _select(
        self, rows: np.ndarray, response: Floats, weight: Floats, given: Sequence[Term] = (), also: Sequence[Term] = ()
    ) -> None:
        held = [*self._plain, *self.found, *given]
        if (most := self._most(len(rows), len(held))) <= 0:
            return
        known = self._terms.matrix(held, rows) * weight[:, None]
        left = residual(response, known)
        if not (candidates := [*also, *self._curves, *self._pairs(rows, left * weight)]):
            return
        tried = self._terms.matrix(candidates, rows)[:, 1:] * weight[:, None]
        sizes, noise = np.einsum("ij,ij->j", tried, tried), 1e-16 * response @ response
        tried = residual(tried, known)
        price = np.array([_PRICE_OF_MANY * _is_one_of_many(term) for term in candidates])
        for _ in range(most):
            squares = tried * tried
            norms, gains = squares.sum(axis=0) + 1e-300, (left @ tried) ** 2
            evidence = gains / (left**2 @ squares + 1e-300) - price
            passing = (norms > 1e-7 * sizes) & (evidence > max(log(len(rows)), _LEAST_EVIDENCE))
            if not passing.any() or left @ left <= noise:
                return
            best = int(np.where(passing, gains / norms / np.mean(left**2) - price, -np.inf).argmax())
            self.found.append(candidates[best])
            direction = tried[:, best] / np.sqrt(norms[best])
            tried -= np.outer(direction, direction @ tried)
            left = left - direction * (direction @ left)


def _is_one_of_many(term: Term) -> bool:
    return len(set(term)) > 1 or term[0].kind in ("hinge", "above")


def _curves(terms: Terms, plain: Sequence[Term]) -> list[Term]:
    numbers = [term[0] for term in plain if term[0].kind == "standard"]
    knots = np.linspace(0, 1, max(3, min(21, 100 // max(len(numbers), 1))))[1:-1]
    found: list[Term] = []
    for factor in numbers:
        name, values = factor.column, terms.columns[factor.column].values
        places = sorted(set(np.quantile(values, knots, method="lower").tolist()))
        found += [(factor, factor), (factor, factor, factor)]
        found += [(Factor(name, "log", float(values.min() == 0)),)] if values.min() >= 0 else []
        found += [(Factor(name, "above", place),) for place in places]
        found += [(Factor(name, "hinge", round(float((p - values.mean()) / values.std()), 2)),) for p in places]
    return found
