"""From a parsed problem to a result."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from math import isfinite

from whyso.engine import graph_questions
from whyso.engine.bounder import Bounder, Effort, Goal
from whyso.engine.conflicts import after_conflict, check_within_rounding
from whyso.engine.intervals import Interval, decide, is_point
from whyso.engine.measure import Measure, measure
from whyso.engine.missing import Search
from whyso.engine.model import Model
from whyso.engine.result import Result
from whyso.engine.rounding import nearby, range_within_rounding, widened
from whyso.engine.stops import Conflict, Deadline, OutOfTime, Undefined
from whyso.problem.linear import linear
from whyso.problem.syntax import (
    GRAPH_SETS,
    Claim,
    Comparison,
    End,
    Fact,
    GraphQuestion,
    Logic,
    ParsedProblem,
    Quantity,
    Sum,
    probabilities,
)

_FOLLOW_UP_SECONDS = 1.5


def solve(problem: ParsedProblem, seconds: float, find_missing: bool = True) -> Result:
    """Never takes much longer than `seconds`: past that, the bounds are only wider."""
    deadline = Deadline(seconds)
    try:
        model = Model(problem, problem.statements, probabilities(problem.query), deadline)
        result, facts = _with_consistent_numbers(model)
    except Conflict:
        return after_conflict(problem, deadline)
    except OutOfTime:
        return Result(limits={"time"}, unchecked=True)
    if result.holds is not None and not result.as_ranges:
        result.fragile = _fragile(model, result)
    if find_missing and result.status == "undetermined" and result.measures and not result.undefined:
        statements = [*(s for s in problem.statements if not isinstance(s, Fact)), *facts]
        search = Search(problem, statements, _open_quantities(result), deadline.within(_FOLLOW_UP_SECONDS))
        result.missing, result.searched = search.run(), search.finished
    return result


def _with_consistent_numbers(model: Model) -> tuple[Result, Sequence[Fact]]:
    """Solve with the numbers as written or, where those clash only within rounding, the nearest that do not."""
    try:
        result = _answer(model, model.facts, "explained")
        if result.agrees_within_rounding:
            check_within_rounding(model)
        return result, model.facts
    except Conflict:
        if not any(fact.slack for fact in model.facts):
            raise
    check_within_rounding(model)
    for facts in nearby(model):
        with suppress(Conflict):
            result = _answer(model, facts, "explained")
            if "time" not in result.limits:
                result.moved = [(old, new) for old, new in zip(model.facts, facts, strict=True) if old != new]
                return result, facts
    ranges = widened(model.facts)
    return replace(_answer(model, ranges, "bounds"), as_ranges=True), ranges


def _answer(model: Model, facts: Sequence[Fact], effort: Effort) -> Result:
    problem, query = model.problem, model.problem.query
    result = Result(kept=model.worlds.graph.nodes)
    try:
        bounder = Bounder(model, facts, effort)
        if isinstance(query, GraphQuestion) and query.kind in GRAPH_SETS:
            result.sets, result.all_sets = graph_questions.sets(query, problem, model.deadline)
        elif isinstance(query, Claim):
            result.holds = _decide(query, bounder, result)
    except Undefined:
        return replace(result, undefined=True, measures={}, findings={})
    if effort in ("rough", "quick"):  # only the verdict is wanted
        return result
    try:
        _report_number(query.left if isinstance(query, Comparison) else query, bounder, result)
    except Undefined:
        return replace(result, undefined=True, holds=None, measures={}, findings={})
    settled = result.holds is not None if isinstance(query, Claim) else result.value is not None
    result.status = "solved" if settled or result.sets is not None else "undetermined"
    result.limits, result.unchecked = bounder.limits, bounder.unchecked
    result.agrees_within_rounding = bounder.options_disagree
    return result


def _report_number(quantity: Quantity | Claim, bounder: Bounder, result: Result) -> None:
    if isinstance(quantity, Claim):
        return
    found = _measured(quantity.of if isinstance(quantity, End) else quantity, bounder, result)
    result.bounds, result.sharp = found.interval, found.tight
    if is_point(found.interval):
        middle = (found.interval[0] + found.interval[1]) / 2
        result.value, result.bounds = float(middle), (middle, middle)
    elif isinstance(quantity, End) and isfinite(end := found.interval[quantity.side == "upper"]):
        result.value = float(end)


def _measured(quantity: Quantity, bounder: Bounder, result: Result, suffices: Goal = is_point) -> Measure:
    if quantity not in result.measures:
        result.measures[quantity] = measure(quantity, bounder, suffices)
    return result.measures[quantity]


def _margin(comparison: Comparison) -> tuple[Quantity, float]:
    """The comparison as one quantity against a constant."""
    right = linear(comparison.right)
    if right.parts:
        return Sum(((1, comparison.left), (-1, comparison.right))), 0.0
    return comparison.left, float(right.constant)


def _decide(claim: Claim, bounder: Bounder, result: Result) -> bool | None:
    if isinstance(claim, Logic):
        parts = [_decide(part, bounder, result) for part in claim.parts]
        if claim.operator == "not":
            return None if parts[0] is None else not parts[0]
        decisive = claim.operator == "or"
        return decisive if decisive in parts else None if None in parts else not decisive
    if isinstance(claim, GraphQuestion):
        result.findings[claim] = graph_questions.holds(claim, bounder.model.problem, bounder.model.deadline)
    else:
        quantity, constant = _margin(claim)

        def verdict(interval: Interval) -> bool | None:
            return decide(claim.operator, (interval[0] - constant, interval[1] - constant))

        # Other comparisons may share the quantity, and need it narrower than this one does.
        alone = claim is bounder.model.problem.query
        found = _measured(
            quantity, bounder, result, (lambda bounds: verdict(bounds) is not None) if alone else is_point
        )
        result.findings[claim] = verdict(found.interval)
    return result.findings[claim]


def _fragile(model: Model, result: Result) -> bool:
    """Whether the answer cannot be shown to hold for all numbers that round to the stated ones."""
    comparisons = [claim for claim in result.findings if isinstance(claim, Comparison)]
    if not comparisons or not any(fact.slack for fact in model.facts):
        return False
    if len(comparisons) == 1 and not result.moved:
        quantity, constant = _margin(comparisons[0])
        if found := range_within_rounding(result.measures[quantity].formula):
            moved = found[0] - constant, found[1] - constant
            return decide(comparisons[0].operator, moved) != result.findings[comparisons[0]]
    efforts: list[Effort] = ["rough", "quick"]
    model.deadline.shorten(_FOLLOW_UP_SECONDS)
    with suppress(Conflict, OutOfTime):
        return all(_answer(model, widened(model.facts), effort).holds != result.holds for effort in efforts)
    return True


def _open_quantities(result: Result) -> list[Quantity]:
    open_claims = [c for c, holds in result.findings.items() if holds is None and isinstance(c, Comparison)]
    return [_margin(claim)[0] for claim in open_claims] or list(result.measures)
