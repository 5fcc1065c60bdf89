"""How far a share may lie from a count of it."""

from dataclasses import dataclass
from functools import lru_cache
from math import exp, lgamma, log, log1p, sqrt
from statistics import NormalDist

TAIL = 0.025
_NEARLY_NORMAL = 2000  # the variance past which the score limit agrees with the exact one to several digits


@dataclass(frozen=True)
class Count:
    hits: int
    size: int

    def limits(self, tail: float = TAIL) -> tuple[float, float]:
        """Clopper and Pearson's: the shares at which a count this extreme has the given chance."""
        return _limit(self.hits, self.size, tail, -1), _limit(self.hits, self.size, tail, 1)

    def moved(self, distance: float) -> float:
        """The share on a scale of standard errors, stretched so that -1 and 1 are the 95% limits."""
        share, limit = self.hits / self.size, self.limits()[distance > 0]
        if limit == share:
            return share
        return _score_limit(self.hits, self.size, distance * abs(limit - share) * sqrt(self.size / limit / (1 - limit)))


@lru_cache(maxsize=4096)
def _limit(hits: int, size: int, tail: float, side: int) -> float:
    near, far = hits / size, float(side > 0)
    if hits * (size - hits) > _NEARLY_NORMAL * size:
        return _score_limit(hits + side / 2, size, -side * NormalDist().inv_cdf(tail))
    while near != (middle := (near + far) / 2) != far:
        chance = _at_most(hits, size, middle) if side > 0 else _at_most(size - hits, size, 1 - middle)
        near, far = (middle, far) if chance > tail else (near, middle)
    return far


def _at_most(hits: int, size: int, share: float) -> float:
    """The chance of no more hits, for a share above the counted one, where the terms only shrink."""
    if share >= 1:
        return 0.0
    ways = lgamma(size + 1) - lgamma(hits + 1) - lgamma(size - hits + 1)
    total = term = exp(ways + hits * log(share) + (size - hits) * log1p(-share))
    while hits and term > total * 1e-12:
        term *= hits * (1 - share) / ((size - hits + 1) * share)
        total, hits = total + term, hits - 1
    return total


def _score_limit(hits: float, size: int, z: float) -> float:
    """Wilson's: the share that is z of its own standard errors from the count."""
    return (hits + z * z / 2 + z * sqrt(hits * (size - hits) / size + z * z / 4)) / (size + z * z)
