"""95% intervals, from each row's influence on an estimate. DoWhy's would assume equal noise, or refit 399 times."""

from math import inf, sqrt

import numpy as np
from scipy.stats import t as student

from whyso.tables.column import Floats
from whyso.tools.estimation.recipes import mediator_model, residual

_BLOCK = 100_000
_EXACT_FIT = 1e-6
_MOST_SKEW = 0.3
# Of the large arm's extra variance. On simulated costs, none of it covers 82 to 91% and all of it nearly 100%.
_BORROWED = 0.2


class Regression:
    """Least squares of y on X."""

    def __init__(self, y: Floats, X: Floats) -> None:
        self._X = X
        self._inverse = np.linalg.pinv(X.T @ X, rcond=1e-11, hermitian=True)
        self.slopes = self._inverse @ (X.T @ y)
        blocks = (X[start : start + _BLOCK] for start in range(0, len(X), _BLOCK))
        free = 1 - np.concatenate([np.einsum("ij,ij->i", block @ self._inverse, block) for block in blocks])
        errors = (y - X @ self.slopes) / np.sqrt(np.maximum(free, _EXACT_FIT))
        # A row that the fit passes through shows nothing of its noise, so it is given the others'.
        exact = free < _EXACT_FIT
        self.errors: Floats = np.where(exact, y.std() if exact.all() else errors[~exact].std(), errors)

    def weights(self, point: Floats) -> Floats:
        """The weight of each row's y in the prediction at a point."""
        return np.asarray(self._X @ (self._inverse @ point))


def slope_influence(t: Floats, y: Floats, X: Floats) -> Floats:
    """Of the coefficient of t."""
    own = residual(t, X)
    size = sqrt(own @ own / len(t))
    fit = Regression(y, np.column_stack([own / size, X]))
    return np.asarray(own / (own @ own) * fit.errors)


def weighting_influence(t: Floats, y: Floats, X: Floats, chance: Floats, units: str) -> Floats:
    target = t / t.sum() if units == "att" else np.full(len(t), 1 / len(t))
    weights, average = arm_weights(t, chance, units), target @ X
    influence, effects = np.zeros(len(t)), np.zeros(len(t))
    for sign, arm in (-1, t == 0), (1, t == 1):
        own = X[arm]
        fit = Regression(y[arm], own)
        influence[arm] = sign * (weights[arm] + fit.weights(average - weights[arm] @ own)) * fit.errors
        effects += sign * (X @ fit.slopes)
    return np.asarray(influence + target * (effects - target @ effects))


def arm_weights(t: Floats, chance: Floats, units: str) -> Floats:
    """Inverse-propensity weights that add up to 1 in each arm."""
    weights = np.where(t == 1, 1 / chance, 1 / (1 - chance)) * (chance if units == "att" else 1)
    return np.asarray(weights / np.where(t == 1, weights @ t, weights @ (1 - t)))


def front_door_influence(t: Floats, y: Floats, X: Floats, target: np.ndarray) -> Floats:
    at, width = float(t[target].mean()), X.shape[1]
    fit = Regression(y, mediator_model(t, X, at))
    shifts = (t - t.mean()) @ X / (t.var() * len(t))
    of_mediators = slope_influence(t, X @ fit.slopes[:width], X[:, :1])
    of_outcome = fit.weights(np.concatenate([shifts, np.zeros(width + 2)])) * fit.errors
    of_average = shifts @ fit.slopes[width : 2 * width] * target * (t - at) / (t.std() * target.sum())
    return np.asarray(of_mediators + of_outcome + of_average)


def unseen_variance(arms: Floats, y: Floats) -> float:
    """What an arm's variance may lack. Without it, 0 of 5 would seem certain, and so would 50 rows with no big bill."""
    small, large = sorted((y[arms == 0], y[arms == 1]), key=len)
    if _is_two_valued(y):
        # Two more rows in each arm, one with each value.
        return float(sum((np.append(arm, [y.min(), y.max()]).var() - arm.var()) / len(arm) for arm in (small, large)))
    return _BORROWED * max(float(large.var() - small.var()), 0) / len(small) if is_lopsided(arms, y) else 0.0


def is_lopsided(arms: Floats, y: Floats) -> bool:
    """Whether a difference of the two arms' means is still far from normal."""
    if not _is_two_valued(arms) or _is_two_valued(y):
        return False
    high = arms == arms.max()
    left, (a, b) = y - np.where(high, y[high].mean(), y[~high].mean()), (1 / high.sum(), 1 / (~high).sum())
    return bool(abs(np.mean(left**3) * (a**2 - b**2)) > _MOST_SKEW * (left.var() * (a + b)) ** 1.5)


def _is_two_valued(values: Floats) -> bool:
    return bool(((values == values.min()) | (values == values.max())).all())


def interval(value: float, influence: Floats, unseen: float = 0.0) -> tuple[float, float]:
    margin = _multiplier(influence) * sqrt(influence @ influence + unseen)
    return value - margin, value + margin


def ratio_interval(
    above: float, below: float, of_above: Floats, of_below: Floats, unseen: float
) -> tuple[float, float]:
    """Anderson and Rubin's interval, which stays valid for a weak instrument by losing its ends."""
    scale = _multiplier(of_above - above / below * of_below) ** 2
    square = below**2 - scale * (of_below @ of_below)
    if square <= 0:
        return -inf, inf
    middle = (above * below - scale * (of_above @ of_below)) / square
    reach = sqrt(max(float(middle**2 - (above**2 - scale * (of_above @ of_above + unseen)) / square), 0))
    return float(middle - reach), float(middle + reach)


def _multiplier(influence: Floats) -> float:
    """Student's, with fewer degrees of freedom where a few rows carry the variance."""
    largest = np.abs(influence).max()
    squares = (influence / (largest or 1)) ** 2
    scatter = squares.var() * len(squares)
    freedom = min(len(squares) - 2, 2 * squares.sum() ** 2 / scatter if scatter else inf)
    return float(student.ppf(0.975, max(freedom, 1)))
