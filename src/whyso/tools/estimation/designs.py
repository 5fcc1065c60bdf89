"""An estimator for each design."""

import numpy as np

from whyso.problem.estimates import EstimateRequest
from whyso.tools.estimation import recipes, spread
from whyso.tools.estimation.coding import Coded, Sample, as_instrument
from whyso.tools.estimation.comparison import Comparison
from whyso.tools.estimation.doses import asked_about, by_slope, check_shape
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
            fit = by_slope(sample, comparison, units)
        else:
            fit = _by_weighting(sample, comparison, units) if comparison.plain else _by_difference(sample, comparison)
        fit.effect = units
    fit.steps[:0] = comparison.steps
    fit.warnings += comparison.warnings
    fit.doubts += comparison.doubts
    fit.assumptions += comparison.assumptions
    if spread.is_lopsided(comparison.values, sample.outcome.values()):
        fit.warnings.append(
            f"{sample.outcome.name} is very skewed for so small an arm, so the interval may be too narrow."
        )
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


def _by_front_door(sample: Sample, comparison: Comparison, units: str) -> Fit:
    t, y, cause = comparison.values, sample.outcome.values(), sample.treatment
    comparison.require_rows(len(comparison.plain) + 2, 2 * len(comparison.plain) + 6)
    if cause.two_valued:
        comparison.search.for_each_arm(t, y)
    else:
        dose = Factor(cause.name)
        comparison.search.for_number(y, [(dose,), (dose, dose), *((dose, *term) for term in comparison.plain)])
    X, target = comparison.terms.matrix(comparison.used), asked_about(t, units)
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
        check_shape(fit, cause.name, t, recipes.through_mediators(t, y, X, at), X[:, :1])
    return fit
