"""An identified effect: estimated, tested and put into words."""

import warnings
from collections.abc import Callable
from math import isfinite

import numpy as np

from whyso.problem.answer import Answer, Step, opening
from whyso.problem.estimates import EstimateRequest
from whyso.tools.estimation.coding import Sample
from whyso.tools.estimation.designs import fitted, require_variation
from whyso.tools.estimation.fit import Fit
from whyso.tools.estimation.identify import Plan
from whyso.tools.estimation.oddities import oddities
from whyso.tools.estimation.refuting import refutations
from whyso.tools.estimation.script import script_step
from whyso.tools.estimation.sensitivity import sensitivity_step
from whyso.tools.wording import listed


def analyse(
    sample: Sample, plan: Plan, request: EstimateRequest, assumed: list[str], done: Callable[..., None]
) -> Answer:
    """`done` is given each step in turn, and the answer has no trace. Raises Unanswerable."""
    require_variation(sample.treatment)
    require_variation(sample.outcome)
    with warnings.catch_warnings():
        # They are of statistics that DoWhy works out and nobody reads, such as a normality test on six rows.
        warnings.simplefilter("ignore")
        fit = fitted(sample, plan, request)
        value, interval = _possible(sample, fit)
        plain = _unadjusted(sample)
        done(*fit.steps, _estimate_step(sample, fit, value, interval, plain))
        doubts = [*fit.doubts, *oddities(sample)]
        if value != _tidy(fit.value):
            doubts.append(f"The estimator gave {fit.value:.4g}, which no effect on this outcome can be.")
        for step in refutations(sample, fit, request.seed):
            done(step)
            doubts += [step.summary] * ((step.model_extra or {})["passed"] is False)
        done(sensitivity_step(sample, plan, fit))
    cautions = [*doubts, *fit.warnings]
    steps = ({"step": "warning", "summary": caution, "serious": caution in doubts} for caution in cautions)
    done(*map(Step.model_validate, steps), script_step(sample, fit))
    assumptions = [*assumed, *fit.assumptions]
    if request.graph:
        assumptions.append("The graph leaves out no common cause of its variables, and no effect among them.")
    sentences = [_result(sample, plan, fit, value, interval), _beside(sample, plan, plain), *cautions]
    if dropped := sample.rows.dropped:
        sentences.append(f"Rows left out: {listed([f'{n:,} where {why}' for why, n in dropped.items()])}.")
    return Answer(
        method="estimate",
        status="estimated",
        value=value,
        interval=interval,
        assumptions=assumptions,
        explanation=opening(assumptions) + " ".join(filter(None, sentences)),
    )


def _possible(sample: Sample, fit: Fit) -> tuple[float, list[float | None]]:
    """A contrast cannot be wider than the outcome's range."""
    known = sample.outcome_range if sample.treatment.two_valued else None
    most = known[1] - known[0] if known else np.inf
    value, *ends = (_tidy(float(np.clip(number, -most, most))) for number in (fit.value, *fit.interval))
    return value, [end if isfinite(end) else None for end in ends]


def _tidy(number: float) -> float:
    return float(f"{number + 0.0:.10g}")


def _unadjusted(sample: Sample) -> float:
    t = sample.treatment.values()
    return _tidy((t - t.mean()) @ sample.outcome.values() / (t.var() * len(t)))


def _estimate_step(sample: Sample, fit: Fit, value: float, interval: list[float | None], plain: float) -> Step:
    details = [f"Unadjusted {'difference' if sample.treatment.two_valued else 'slope'}: {plain:.6g}"]
    coded = dict.fromkeys(factor.column for term in fit.used for factor in term if factor.kind == "is")
    details += [f"Taken as categories: {', '.join(coded)}"] if coded else []
    details += [f"Curves and interactions: {', '.join(map(fit.terms.label, fit.curves))}"] if fit.curves else []
    fields = {"estimator": fit.estimator, "effect": fit.effect, "value": value, "interval": interval}
    summary = f"Estimated {value:.6g} as {fit.estimator}."
    return Step.model_validate(
        {"step": "estimate", "summary": summary, "details": details, "unadjusted": plain, **fields}
    )


def _result(sample: Sample, plan: Plan, fit: Fit, value: float, interval: list[float | None]) -> str:
    cause, (low, high) = sample.treatment, interval
    dosed = cause.two_valued or cause.values().min() == 0
    whose = {
        "ate": "the average effect",
        "att": "the effect on the treated" if dosed else "the effect on the treated, which here is every row,",
        "late": "the effect among compliers",
    }[fit.effect]
    how = f"Through {listed(plan.columns)} (the front door)" if plan.design == "front door" else "With no confounding"
    adjusted = f"djusting for {listed(plan.columns)}"
    if plan.instrument:
        how = f"With {plan.instrument} as the instrument" + f", a{adjusted}" * bool(plan.columns)
    elif plan.design != "front door":
        how = f"A{adjusted}" if plan.columns else "As randomized" if plan.design == "randomized" else how
    ends = "the 95% interval has no ends" if low is None or high is None else f"95% interval {low:.4g} to {high:.4g}"
    words = f"{how}, {whose} of {sample.change} on {sample.measured} is {value:.4g} ({ends})."
    if low is None or high is None:
        words += " The data do not pin it down."
    elif low <= 0 <= high:
        words += " The data cannot tell it from zero."
    if fit.effect == "late":
        words += (
            f" Compliers are those whose {cause.name} is changed by {plan.instrument}; the average effect may differ."
        )
    return words


def _beside(sample: Sample, plan: Plan, plain: float) -> str:
    if not (plan.columns or plan.instrument):
        return ""
    return f"For comparison, the unadjusted {'difference' if sample.treatment.two_valued else 'slope'} is {plain:.4g}."
