"""Makes shares meet the equalities that hidden causes imply beyond any independence, as in the napkin graph.

The engine finds several formulas for one quantity there. Moving the shares as little as makes them agree weighs each
formula by its precision.
"""

from collections.abc import Sequence

import numpy as np
from scipy.special import chdtrc

from whyso.engine.estimand import Polynomial
from whyso.tables.column import Floats
from whyso.tools.estimation.frequencies.conditionals import Conditionals
from whyso.tools.estimation.frequencies.estimands import Batch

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
        batch = Batch(self._conditionals, np.atleast_2d(shares))
        gaps = [batch.total(other) - batch.total(first) for first, *rest in self._equivalents for other in rest]
        return np.stack(gaps, -1).reshape(*shares.shape[:-1], -1)
