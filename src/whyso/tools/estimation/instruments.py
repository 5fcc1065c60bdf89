"""The effect among those whom an instrument moves."""

from collections.abc import Callable

import numpy as np

from whyso.problem.answer import Step
from whyso.problem.estimates import EstimateRequest
from whyso.tables.column import Floats
from whyso.tools.estimation import recipes, spread
from whyso.tools.estimation.coding import Sample
from whyso.tools.estimation.comparison import Comparison
from whyso.tools.estimation.fit import Again, Fit, Unanswerable, unseen

_WEAK = 10
_NONE = 1e-9
_WORTH_A_CURVE = 0.5  # in standard errors


def by_instrument(sample: Sample, comparison: Comparison, request: EstimateRequest) -> Fit:
    """`comparison` is of the instrument. Raises Unanswerable, also for an effect other than the one that it gives."""
    lever, cause, z, t = comparison.cause, sample.treatment, comparison.values, sample.treatment.values()
    comparison.require_rows(2, len(comparison.plain) + 4)
    both_two_valued = lever.two_valued and cause.two_valued
    one_sided = both_two_valued and not t[z == 0].any()
    units = "att" if request.effect == "att" and one_sided else "ate"
    fit = (
        _by_weights(sample, comparison, units)
        if both_two_valued and comparison.plain
        else _by_stages(sample, comparison)
    )
    fit.instrument, fit.effect = lever, "late"
    constant = any(line.lower().startswith("constant_effect") for line in request.assume)
    if constant or units == "att" or (both_two_valued and (t == z).all()):
        fit.effect = request.effect or "ate"
    elif request.effect:
        asked = "average effect" if request.effect == "ate" else "effect on the treated"
        raise Unanswerable(
            f"An instrument gives the effect among compliers, whose {cause.name} it changes. That is {fit.value:.4g} "
            f"here, but the {asked} may differ, even in sign.",
            f"The assumption constant_effect({cause.name} -> {sample.outcome.name}), or another design.",
            *comparison.steps,
        )
    if constant:
        fit.assumptions.append(f"{cause.name} has the same effect on {sample.outcome.name} in everyone.")
    elif not one_sided:
        fit.assumptions.append(f"{lever.name} never moves {cause.name} the opposite way in anyone (no defiers).")
    return fit


def _by_weights(sample: Sample, comparison: Comparison, units: str) -> Fit:
    """Two stages would weigh compliers by how evenly the instrument splits those like them."""
    z, t, y = comparison.values, sample.treatment.values(), sample.outcome.values()
    X, chance = comparison.weighted([y, t], units)

    def again(rows: np.ndarray, t: Floats, z: Floats) -> float:
        own = recipes.propensity(z, X[rows])
        return recipes.weighting(z, y[rows], X[rows], own, units) / recipes.weighting(z, t, X[rows], own, units)

    below = recipes.weighting(z, t, X, chance, units)
    _require_movement(sample, comparison, below)
    return _ratio(
        sample,
        comparison,
        X,
        recipes.weighting(z, y, X, chance, units) / below,
        below,
        lambda outcome: spread.weighting_influence(z, outcome, X, chance, units),
        "the ratio of the instrument's two effects, each by DoWhy's propensity weighting (doubly robust)",
        " / ".join(f"weighting(lever, {of}, X, propensity(lever, X), {units!r})" for of in "yt"),
        again,
    )


def _by_stages(sample: Sample, comparison: Comparison) -> Fit:
    z, t, y = comparison.values, sample.treatment.values(), sample.outcome.values()
    X = comparison.terms.matrix(comparison.plain)
    comparison.search.for_number(z)
    curved = comparison.terms.matrix(comparison.used) if comparison.search.found else X
    # Plain two-stage least squares is what analysts expect, so curves stay only where they matter.
    influence = spread.slope_influence(z, y - _plain_ratio(z, t, y, curved) * t, curved)
    moved = (_plain_ratio(z, t, y, X) - _plain_ratio(z, t, y, curved)) * _slope(z, t, curved)
    if abs(moved) < _WORTH_A_CURVE * np.linalg.norm(influence):
        comparison.search.found = []
    else:
        X = curved
    comparison.linear(X)
    below = _slope(z, t, X)
    _require_movement(sample, comparison, below * z.std() / t.std())
    return _ratio(
        sample,
        comparison,
        X,
        recipes.two_stages(z, t, y, X),
        below,
        lambda outcome: spread.slope_influence(z, outcome, X),
        "two-stage least squares, by DoWhy's instrumental-variable estimator",
        "two_stages(lever, t, y, X)",
        lambda rows, t, z: recipes.two_stages(z, t, y[rows], X[rows]),
    )


def _ratio(
    sample: Sample,
    comparison: Comparison,
    X: Floats,
    value: float,
    below: float,
    influence_on: Callable[[Floats], Floats],
    estimator: str,
    call: str,
    again: Again,
) -> Fit:
    lever, cause = comparison.cause, sample.treatment
    of_above, of_below = influence_on(sample.outcome.values()), influence_on(cause.values())
    interval = spread.ratio_interval(value * below, below, of_above, of_below, unseen(lever, sample.outcome))
    fit = Fit(value, interval, estimator, call, again, comparison.terms, comparison.used, comparison.search.found, X)
    strength = below**2 / max(float(of_below @ of_below), _NONE**2 * below**2)
    change = lever.state(lever.event) if lever.two_valued else f"Each further unit of {lever.name}"
    moved = f"the chance of {cause.state(cause.event)}" if cause.two_valued else cause.name
    figure = f"{strength:,.1f}" if strength < 1e6 else "over a million"
    summary = f"{change} moves {moved} by {below:.4g}. The first-stage F statistic is {figure}."
    fit.steps.append(Step.model_validate({"step": "first stage", "summary": summary, "strength": strength}))
    if strength < _WEAK:
        fit.warnings.append(
            f"{lever.name} is a weak instrument (F is {figure}, below {_WEAK}), so go by the interval alone."
        )
    return fit


def _require_movement(sample: Sample, comparison: Comparison, movement: float) -> None:
    if not abs(movement) > _NONE:
        lever, cause = comparison.cause.name, sample.treatment.name
        reason = f"{lever} is too weak an instrument to use: it does not move {cause} at all in these rows."
        raise Unanswerable(reason, f"An instrument that moves {cause}.", *comparison.steps)


def _slope(z: Floats, of: Floats, X: Floats) -> float:
    own = recipes.residual(z, X)
    return float(own @ of / (own @ own))


def _plain_ratio(z: Floats, t: Floats, y: Floats, X: Floats) -> float:
    return float(np.divide(_slope(z, y, X), _slope(z, t, X)))
