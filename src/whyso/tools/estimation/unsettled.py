"""What can be said of an effect that has no estimate."""

from collections.abc import Callable
from math import sqrt

from whyso.problem import printing
from whyso.problem.answer import Answer, Step, opening
from whyso.problem.estimates import EstimateRequest
from whyso.tools.estimation.coding import Coded, Sample

_NORMAL_QUANTILE = 1.96


def unsettled(
    sample: Sample, request: EstimateRequest, reason: str, missing: list[str], done: Callable[..., None]
) -> Answer:
    """With Manski's bounds, which hold under any confounding, where the outcome has a range."""
    answer = Answer(method="estimate", status="undetermined", missing=missing, explanation=reason)
    if not sample.treatment.two_valued:
        return answer
    y, subject = sample.outcome.values(), f"the effect of {sample.change} on {sample.measured}"
    subject += " among the treated" * (request.effect == "att")
    least, most = sample.outcome_range or (float(y.min()), float(y.max()))
    (low, below), (high, above) = (_end(sample, request, *unseen) for unseen in ((least, most), (most, least)))
    if sample.outcome_range:
        widest = most - least
        answer.bounds, answer.sharp = [round(low, 12), round(high, 12)], False
        answer.interval = [round(max(low - below, -widest), 12), round(min(high + above, widest), 12)]
        answer.assumptions = sample.assumptions()
        found = f"Whatever confounds them, {subject} lies between {low:.4g} and {high:.4g} in these rows."
        done(Step(step="bounds", summary=f"{found} Each unseen outcome is put at either end of its range."))
    else:
        found = f"State the range of {sample.outcome.name} to get bounds that need no design."
    answer.explanation = f"{opening(answer.assumptions)}{reason} {found}"
    return answer


def as_query(sample: Sample, request: EstimateRequest) -> str:
    """The effect in the notation, for discrete columns."""
    cause, effect = sample.treatment, sample.outcome
    kind, arms = (
        "ETT" if request.effect == "att" else "ATE",
        f"{_state(cause, cause.event)} vs {_quoted(cause, cause.baseline)}",
    )
    if effect.two_valued:
        return f"{kind}({arms} -> {_state(effect, effect.event)})"
    least, *others = sorted(set(effect.values().tolist()))
    return " + ".join(f"{value - least:.15g} * {kind}({arms} -> {_state(effect, value)})" for value in others)


def _end(sample: Sample, request: EstimateRequest, if_treated: float, if_untreated: float) -> tuple[float, float]:
    """The effect if every unseen outcome were as given, and its margin of error."""
    t, y = sample.treatment.values(), sample.outcome.values()
    effects = (
        y[t == 1] - if_untreated if request.effect == "att" else t * (y - if_untreated) + (1 - t) * (if_treated - y)
    )
    # One more row at each extreme keeps a few equal rows from seeming certain.
    variance = effects.var() + (if_treated - if_untreated) ** 2 / (len(effects) + 2)
    return float(effects.mean()), _NORMAL_QUANTILE * sqrt(variance / len(effects))


def _state(coded: Coded, value: float | None) -> str:
    return f"{printing.name(coded.name)}={_quoted(coded, value)}"


def _quoted(coded: Coded, value: float | None) -> str:
    label = coded.column.label(value or 0.0)
    return label if label.isalnum() else f'"{label}"'
