"""An estimator for each design."""

import numpy as np

from whyso.problem.estimates import EstimateRequest
from whyso.tables.column import Floats
from whyso.tools.estimation import recipes, spread
from whyso.tools.estimation.coding import Coded, Sample, as_instrument
from whyso.tools.estimation.comparison import Comparison
from whyso.tools.estimation.fit import Fit, Unanswerable, unseen
from whyso.tools.estimation.identify import Plan
from whyso.tools.estimation.instruments import by_instrument
from whyso.tools.estimation.terms import Factor


def fitted(sample: Sample, plan: Plan, request: EstimateRequest) -> Fit:
    """Raises Unanswerable."""
    units = request.effect or "ate"
    if plan.instrument:
        lever = as_instrument(sample.rows.columns[plan.instrument], sample.treatment.values())
        require_variation(lever)
        comparison = Comparison(sample, lever, plan.columns, request.categorical)
        fit = by_instrument(sample, comparison, request)
    else:
        comparison = Comparison(sample, sample.treatment, plan.columns, request.categorical)
        if plan.design == "front door":
            fit = _by_front_door(sample, comparison, units)
        elif not sample.treatment.two_valued:
            fit = _by_slope(sample, comparison, units)
        else:
            fit = _by_weighting(sample, comparison, units) if comparison.plain else _by_difference(sample, comparison)
        fit.effect = units
    fit.steps[:0] = comparison.steps
    fit.warnings += comparison.warnings
    fit.assumptions += comparison.assumptions
    return fit


def require_variation(coded: Coded) -> None:
    values = coded.values()
    if values.min() == values.max():
        only = coded.state(coded.column.values[0]) if np.ptp(coded.column.values) == 0 else f"one value of {coded.name}"
        raise Unanswerable(
            f"Every row has {only}, so there is nothing to compare.", f"Rows that differ in {coded.name}."
        )


def _by_difference(sample: Sample, comparison: Comparison) -> Fit:
    comparison.require_rows(2, 0)
    t, y, X = comparison.values, sample.outcome.values(), comparison.terms.matrix([])
    value = recipes.regression(t, y, X)
    return Fit(
        value,
        spread.interval(value, spread.slope_influence(t, y, X), unseen(sample.treatment, sample.outcome)),
        "the difference of means, by DoWhy's regression estimator",
        "regression(t, y, X)",
        lambda rows, t, _: recipes.regression(t, y[rows], X[rows]),
        comparison.terms,
        [],
        [],
        X,
    )


def _by_weighting(sample: Sample, comparison: Comparison, units: str) -> Fit:
    t, y = comparison.values, sample.outcome.values()
    X, chance = comparison.weighted([y], units)
    value = recipes.weighting(t, y, X, chance, units)
    influence = spread.weighting_influence(t, y, X, chance, units)
    return Fit(
        value,
        spread.interval(value, influence, unseen(sample.treatment, sample.outcome)),
        "DoWhy's propensity weighting, after a regression in each arm (doubly robust)",
        f"weighting(t, y, X, propensity(t, X), {units!r})",
        lambda rows, t, _: recipes.weighting(t, y[rows], X[rows], recipes.propensity(t, X[rows]), units),
        comparison.terms,
        comparison.used,
        comparison.search.found,
        X,
    )


def _by_slope(sample: Sample, comparison: Comparison, units: str) -> Fit:
    comparison.require_rows(0, len(comparison.plain) + 4)
    t, y, terms, dose = comparison.values, sample.outcome.values(), comparison.terms, Factor(sample.treatment.name)
    comparison.search.for_number(t)
    bends = terms.bends(dose)
    varying, target = [*bends, *((dose, *term) for term in comparison.plain)], _asked_about(t, units)
    comparison.require_doses(target)
    comparison.search.for_number(y, [(dose,)], varying)
    is_bent = any(term in bends for term in comparison.used)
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
    if is_bent:
        fit.warnings.append(f"The effect changes with {dose.column} itself, so the average slope does not hold far.")
    return fit


def _by_front_door(sample: Sample, comparison: Comparison, units: str) -> Fit:
    t, y, cause = comparison.values, sample.outcome.values(), sample.treatment
    comparison.require_rows(len(comparison.plain) + 2, 2 * len(comparison.plain) + 6)
    if cause.two_valued:
        comparison.search.for_each_arm(t, y)
    else:
        dose = Factor(cause.name)
        comparison.search.for_number(y, [(dose,), (dose, dose), *((dose, *term) for term in comparison.plain)])
    X, target = comparison.terms.matrix(comparison.used), _asked_about(t, units)
    if not comparison.plain:
        raise Unanswerable("The mediator has one value in every row.", "Rows that differ in the mediator.")
    comparison.through_mediators(X, units)
    at = float(t[target].mean())
    value = recipes.front_door(t, y, X, at)
    fit = Fit(
        value,
        spread.interval(value, spread.front_door_influence(t, y, X, target)),
        "the front-door formula, with its last stage by DoWhy's regression estimator",
        f"front_door(t, y, X, {at!r})",
        lambda rows, t, _: recipes.front_door(t, y[rows], X[rows], at),
        comparison.terms,
        comparison.used,
        comparison.search.found,
        X,
    )
    if not cause.two_valued:
        fit.assumptions.append(f"{cause.name} acts on {sample.outcome.name} roughly in a straight line.")
    return fit


def _asked_about(t: Floats, units: str) -> np.ndarray:
    """The treated are the rows with a dose above 0. If the dose does not start at 0, that is all of them."""
    return t > 0 if units == "att" and t.min() == 0 else np.ones(len(t), bool)
