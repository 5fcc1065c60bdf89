"""How strong a hidden confounder would have to be to explain an effect away."""

from math import sqrt

import numpy as np

from whyso.problem.answer import Step
from whyso.tables.column import Floats
from whyso.tools.estimation.coding import Sample
from whyso.tools.estimation.fit import Fit
from whyso.tools.estimation.identify import Plan
from whyso.tools.estimation.recipes import residual


def sensitivity_step(sample: Sample, plan: Plan, fit: Fit) -> Step:
    """Cinelli and Hazlett's robustness value and, for a risk ratio, VanderWeele and Ding's E-value."""
    t, y, X = sample.treatment.values(), sample.outcome.values(), fit.X
    confounded = fit.instrument or sample.treatment
    name, cause = confounded.name, confounded.values()
    if plan.design == "front door":
        # The design allows for a hidden cause of treatment and outcome. One of mediator and outcome would undo it.
        held = np.column_stack([X[:, 0], (t - t.mean()) / t.std()])
        name, own, left = (
            "the mediator",
            residual(y, held) - residual(y, np.column_stack([X, held[:, 1]])),
            residual(y, held),
        )
    else:
        own, left = residual(cause, X), residual(y, X)
    slope = own @ left / (own @ own or 1)
    noise = float(np.std(left - slope * own))
    effect = slope if fit.instrument or plan.design == "front door" else fit.value
    robustness = _robustness(abs(effect) * own.std(), noise)
    summary = (
        f"To explain the effect away, a hidden confounder would have to account for {robustness:.1%} of the remaining "
        f"variance of both {name} and {sample.outcome.name}."
    )
    details = ["Randomization rules one out, if it was carried out and kept to."] * (plan.design == "randomized")
    if plan.columns and plan.design != "front door":
        details += _strongest(fit, plan.columns, cause, y, (name, sample.outcome.name))
    e_value = None
    if plan.design in ("adjustment", "randomized") and (ratio := _risk_ratio(sample, fit)):
        e_value = ratio + sqrt(ratio * (ratio - 1))
        details.append(f"As a risk ratio, it would need a link of {e_value:.2f} with each (the E-value).")
    fields = {"summary": summary, "details": details, "robustness": robustness, "e_value": e_value}
    return Step.model_validate({"step": "sensitivity", **fields})


def _robustness(signal: float, noise: float) -> float:
    return 2 * signal / (signal + sqrt(signal**2 + 4 * noise**2)) if signal else 0.0


def _strongest(fit: Fit, covariates: tuple[str, ...], cause: Floats, y: Floats, names: tuple[str, str]) -> list[str]:
    """The same two shares for the measured covariate that confounds most."""
    ends = np.column_stack([(values - values.mean()) / values.std() for values in (cause, y)])
    across = fit.X.T @ ends
    products = np.block([[fit.X.T @ fit.X, across], [across.T, ends.T @ ends]])

    def unexplained(kept: list[int], target: int) -> float:
        slopes = np.linalg.lstsq(products[np.ix_(kept, kept)], products[kept, target], rcond=1e-11)[0]
        return max(float(products[target, target] - products[kept, target] @ slopes), 1e-9)

    def places(*without: str) -> list[int]:
        left_out = {names[0], *without}
        return [0, *(n for n, term in enumerate(fit.used, 1) if left_out.isdisjoint(f.column for f in term))]

    def shares(name: str) -> tuple[float, float]:
        of_cause = 1 - unexplained(places(), -2) / unexplained(places(name), -2)
        return max(of_cause, 0), max(1 - unexplained([*places(), -2], -1) / unexplained([*places(name), -2], -1), 0)

    # A term for each mix of categories belongs to no one covariate.
    if any(len(term) > 1 for term in fit.used if term not in fit.curves):
        found = {"the covariates together": shares(covariates[0])}
    else:
        found = {f"the strongest covariate, {name},": shares(name) for name in covariates}
    which = max(found, key=lambda name: found[name][0] * found[name][1])
    first, second = (f"{share:.1%} for {name}" for share, name in zip(found[which], names, strict=True))
    return [f"For comparison, the shares of {which} are {first} and {second}."]


def _risk_ratio(sample: Sample, fit: Fit) -> float | None:
    """The larger risk over the smaller."""
    if not (sample.treatment.two_valued and sample.outcome.two_valued):
        return None
    t, y = sample.treatment.values(), sample.outcome.values()
    own = fit.X[t == 1]
    slopes = np.linalg.lstsq(own.T @ own, own.T @ y[t == 1], rcond=1e-11)[0]
    treated = float((own if fit.effect == "att" else fit.X).mean(axis=0) @ slopes)
    low, high = sorted((treated, treated - fit.value))
    return high / low if low > 1e-9 else None
