"""Finds the curves and interactions that the rows show, since a straight line through a curve leaves confounding."""

from collections.abc import Sequence
from itertools import combinations, islice
from math import log

import numpy as np

from whyso.tables.column import Floats
from whyso.tools.estimation.recipes import propensity, residual
from whyso.tools.estimation.terms import Factor, Term, Terms

_MOST_ROWS = 30_000
_MOST_PAIRS = 300
_MOST_FOR_A_MODEL = 12
_ROWS_FOR_A_TERM = 20
_LEAST_EVIDENCE = 7.0
# Bends, jumps and pairs are many, so each needs more evidence than a square does.
_PRICE_OF_MANY = 5.0


class Search:
    """Forward selection by a robust score test, on some of the rows of a large table. No seed changes its result."""

    def __init__(self, terms: Terms, plain: Sequence[Term]) -> None:
        self._terms, self._plain = terms, list(plain)
        self._rows = np.sort(np.random.default_rng(0).permutation(terms.rows)[:_MOST_ROWS])
        self._candidates = _candidates(terms, plain)
        self.found: list[Term] = []

    def for_chance(self, event: Floats) -> None:
        """Adds what a logistic model of the event needs."""
        seen = event[self._rows]
        if self._candidates and 0 < seen.mean() < 1:
            chance = propensity(seen, self._terms.matrix(self._plain + self.found, self._rows))
            weight = np.sqrt(chance * (1 - chance))
            self._select(self._rows, (seen - chance) / weight, weight, [], self._candidates)

    def for_each_arm(self, arms: Floats, outcome: Floats) -> None:
        for arm in 0, 1:
            rows = self._rows[arms[self._rows] == arm]
            self._select(rows, outcome[rows], np.ones(len(rows)), [], self._candidates)

    def for_number(self, number: Floats, given: Sequence[Term] = (), also: Sequence[Term] = ()) -> None:
        self._select(self._rows, number[self._rows], np.ones(len(self._rows)), given, [*also, *self._candidates])

    def for_average_slope(self, dose: Factor, target: np.ndarray, varying: Sequence[Term]) -> None:
        """A regression weighs most the rows whose dose varies most. Adds the terms on which that would mislead."""
        # Once the slope varies with a covariate, the dose's own confounding has to vary with it too.
        candidates = [*varying, *(term for term in self._candidates if len(set(term)) > 1)]
        rows, share = self._rows, target[self._rows] / max(target[self._rows].mean(), 1e-9)
        standard, shapes = self._terms.values((dose,), rows), self._terms.matrix(candidates, rows)[:, 1:]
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

    def _most(self, rows: int, held: int) -> int:
        room = max(self._terms.room() - len(self._plain), _MOST_FOR_A_MODEL) - len(self.found)
        return min(_MOST_FOR_A_MODEL, room, rows // _ROWS_FOR_A_TERM - held // 2)

    def _select(
        self, rows: np.ndarray, response: Floats, weight: Floats, given: Sequence[Term], candidates: list[Term]
    ) -> None:
        held = [*self._plain, *self.found, *given]
        if (most := self._most(len(rows), len(held))) <= 0 or not candidates:
            return
        known = self._terms.matrix(held, rows) * weight[:, None]
        tried = self._terms.matrix(candidates, rows)[:, 1:] * weight[:, None]
        sizes, noise = np.einsum("ij,ij->j", tried, tried), 1e-16 * response @ response
        tried, left = residual(tried, known), residual(response, known)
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


def _candidates(terms: Terms, plain: Sequence[Term]) -> list[Term]:
    singles = [term[0] for term in plain if len(term) == 1]
    numbers = [factor for factor in singles if factor.kind == "standard"]
    knots = np.linspace(0, 1, max(3, min(21, 100 // max(len(numbers), 1))))[1:-1]
    found: list[Term] = []
    for factor in numbers:
        name, values = factor.column, terms.columns[factor.column].values
        places = sorted(set(np.quantile(values, knots, method="lower").tolist()))
        found += [(factor, factor), (factor, factor, factor)]
        found += [(Factor(name, "log", float(values.min() == 0)),)] if values.min() >= 0 else []
        found += [(Factor(name, "above", place),) for place in places]
        found += [(Factor(name, "hinge", round(float((p - values.mean()) / values.std()), 2)),) for p in places]
    # With the numbers first, so that one column of many categories cannot use up the pairs.
    ordered = sorted(singles, key=lambda factor: sum(other.column == factor.column for other in singles))
    pairs = sorted(combinations(range(len(ordered)), 2), key=max)
    products = ((ordered[a], ordered[b]) for a, b in pairs if ordered[a].column != ordered[b].column)
    return [*found, *islice(products, _MOST_PAIRS)]
