"""Makes shares meet the equalities that hidden causes imply beyond any independence, as in the napkin graph.

The engine finds several formulas for one quantity there. Moving the shares as little as makes them agree weighs each
formula by its precision.
"""

from collections.abc import Sequence
from math import prod

import numpy as np
from scipy.special import chdtrc

from whyso.engine.estimand import Atom, Either, Polynomial, Quotient
from whyso.problem.syntax import Event, Probability
from whyso.tables.column import Floats
from whyso.tools.estimation.frequencies.conditionals import Conditionals

_STEP = 1e-5
_ROUNDS = 30
_CLOSE = 1e-13


class Equalities:
    def __init__(self, conditionals: Conditionals, equivalents: Sequence[Sequence[Polynomial]]) -> None:
        self._conditionals = conditionals
        self._equivalents = equivalents
        self._rows = np.maximum(conditionals.totals, 1)

    def met(self, shares: Floats) -> Floats:
        """The nearest shares that meet them."""
        for _ in range(_ROUNDS if self._equivalents else 0):
            if np.abs(self._gaps(shares)).max() < _CLOSE:
                break
            shares = self.nearly_met(shares, shares, rounds=1)
        return shares

    def nearly_met(self, draws: Floats, centre: Floats, rounds: int = 3) -> Floats:
        """The same for many shares at once, by the slopes at their centre."""
        if self._equivalents:
            tilts, covariance = self._linearised(centre)
            steps = np.linalg.pinv(covariance, 1e-7, hermitian=True) @ tilts.T
            for _ in range(rounds):
                draws = self._conditionals.normalised(draws * np.exp(-(self._gaps(draws) @ steps).clip(-1, 1)))
        return draws

    def p_value(self) -> float:
        """Of Wald's test that the population meets them."""
        if not self._equivalents:
            return 1.0
        shares = self._conditionals.normalised(self._conditionals.counts + 1)
        gaps, (_, covariance) = self._gaps(self._conditionals.counted), self._linearised(shares)
        rank = np.linalg.matrix_rank(covariance, rtol=1e-7, hermitian=True)
        return float(chdtrc(max(rank, 1), gaps @ np.linalg.pinv(covariance, 1e-7, hermitian=True) @ gaps))

    def _linearised(self, shares: Floats) -> tuple[Floats, Floats]:
        """For each gap, the cheapest change in the shares' logarithms that widens it; and the gaps' covariance."""
        up, down = (
            self._gaps(self._conditionals.normalised(shares * np.exp(step * np.eye(len(shares)))))
            for step in (_STEP, -_STEP)
        )
        slopes = (up - down) / (2 * _STEP)
        tilts = slopes / (np.where(shares > 0, shares, np.inf) * self._rows)[:, None]
        return tilts, slopes.T @ tilts

    def _gaps(self, shares: Floats) -> Floats:
        joint, states = self._conditionals.joint(shares), self._conditionals.states
        known: dict[Atom, Floats] = {}

        def mass(event: Event) -> Floats:
            inside = prod((states[p.variable] == state for p, state in event), start=np.ones(joint.shape[-1]))
            return np.asarray(joint @ inside)

        def value(atom: Atom) -> Floats:
            match atom:
                case Probability(event, given):
                    return _ratio(mass(event | given), mass(given))
                case Quotient(top, bottom):
                    return _ratio(total(top), total(bottom))
                case Either(options):
                    return total(options[0])
            return np.zeros(joint.shape[:-1])  # a formula with a known value has such a factor only beside a 0

        def total(polynomial: Polynomial) -> Floats:
            known.update({atom: value(atom) for monomial in polynomial for atom in monomial if atom not in known})
            return np.zeros(joint.shape[:-1]) + sum(prod(known[atom] for atom in part) for part in polynomial)

        return np.stack([total(other) - total(first) for first, *rest in self._equivalents for other in rest], -1)


def _ratio(top: Floats, bottom: Floats) -> Floats:
    return top / np.where(bottom > 0, bottom, 1)
