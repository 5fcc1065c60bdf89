"""The effect of a treatment that is a number: the slope of a straight line among alike rows, averaged over the rows.

Such a slope is a weighted mean of those between neighbouring doses. A fitted curve's derivative can have the wrong sign
where the doses are few or far apart.
"""

import numpy as np

from whyso.tables.column import Floats
from whyso.tools.estimation import recipes, spread
from whyso.tools.estimation.coding import Sample
from whyso.tools.estimation.comparison import Comparison
from whyso.tools.estimation.curves import searched_rows
from whyso.tools.estimation.fit import Fit
from whyso.tools.estimation.terms import Factor

_CUTS = (0, 0.2, 0.4, 0.6, 0.8, 0.95)
_BEYOND_CHANCE = 3.5  # standard errors, for the largest of several tests


def by_slope(sample: Sample, comparison: Comparison, units: str) -> Fit:
    comparison.require_rows(0, len(comparison.plain) + 4)
    t, y, terms, dose = comparison.values, sample.outcome.values(), comparison.terms, Factor(sample.treatment.name)
    comparison.search.for_number(t)
    varying, target = [(dose, *term) for term in comparison.used], asked_about(t, units)
    comparison.require_doses(target)
    comparison.search.for_number(y, [(dose,)], varying)
    comparison.search.for_average_slope(dose, target, varying)
    used = comparison.used
    comparison.linear(terms.matrix([term for term in used if term not in varying]))
    # Each term that holds the treatment is given an average slope of 0, so the treatment's own is the average slope.
    X, shifts, slopes = terms.matrix(used), {}, {}
    for place, term in enumerate(used, 1):
        if term in varying:
            slope = terms.slope(term, dose) / t.std()
            shifts[place] = float(slope[target].mean())
            slopes[place] = slope - shifts[place]
            X[:, place] -= shifts[place] * t
    value, influence = recipes.regression(t, y, X), spread.slope_influence(t, y, X)
    if slopes:
        sizes = spread.Regression(y - value * t, X).slopes
        influence += target * sum(sizes[place] * slope for place, slope in slopes.items()) / target.sum()
    fit = Fit(
        value,
        spread.interval(value, influence),
        "the average slope, by DoWhy's regression estimator",
        "regression(t, y, X)",
        lambda rows, t, _: recipes.regression(t, y[rows], X[rows]),
        terms,
        used,
        comparison.search.found,
        X,
        shifts=shifts,
    )
    check_shape(fit, dose.column, t, y, X)
    return fit


def asked_about(t: Floats, units: str) -> np.ndarray:
    """The treated are the rows with a dose above 0. If the dose does not start at 0, that is all of them."""
    return t > 0 if units == "att" and t.min() == 0 else np.ones(len(t), bool)


def check_shape(fit: Fit, name: str, t: Floats, y: Floats, X: Floats) -> None:
    """Warns where y does not follow the dose in a straight line, and doubts the sign where it turns."""
    rows = searched_rows(len(t))
    t, y, X = t[rows], y[rows], X[rows]
    z = (t - t.mean()) / (t.std() or 1)
    cuts = np.unique(np.quantile(t, _CUTS, method="lower"))
    jumps = [1.0 * (t > cut) for cut in cuts if cut < t.max()]
    if all(abs(_evidence(shape, y, np.column_stack([X, z]))) < _BEYOND_CHANCE for shape in (z**2, z**3, *jumps)):
        return
    advice = "To compare two of its values, name them as `treated` and `control`, or group them."
    rises = (_evidence(jump, y, np.column_stack([X, *jumps[:n], *jumps[n + 1 :]])) for n, jump in enumerate(jumps))
    if any(rise * np.sign(fit.value) < -_BEYOND_CHANCE for rise in rises):
        fit.doubts.append(f"Over part of the range of {name}, the effect has the opposite sign. {advice}")
    else:
        fit.warnings.append(f"The effect of {name} is no straight line, so the slope is only a summary. {advice}")


def _evidence(shape: Floats, y: Floats, held: Floats) -> float:
    """The score test of one more term, in standard errors."""
    own, left = recipes.residual(shape, held), recipes.residual(y, held)
    if own.var() <= 1e-9 * shape.var() or left.var() <= 1e-12 * y.var():
        return 0.0
    return float(own @ left / (np.linalg.norm(own * left) or 1))
