"""From a parsed problem to a result."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial
from math import isfinite

from whyso.engine import graph_questions, sampling
from whyso.engine.bounder import Bounder, Effort, Goal
from whyso.engine.conflicts import after_conflict, check_within_rounding
from whyso.engine.intervals import Interval, decide, is_point
from whyso.engine.measure import Measure, measure
from whyso.engine.missing import Search
from whyso.engine.model import Model
from whyso.engine.pooling import reconciled
from whyso.engine.result import Result
from whyso.engine.reversal import reversal
from whyso.engine.rounding import nearby, range_within_rounding, widened
from whyso.engine.samples import as_ranges
from whyso.engine.stops import Conflict, Deadline, OutOfTime, TooLarge, Undefined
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
    Query,
    Sum,
    probabilities,
)

_FOLLOW_UP_SECONDS = 1.5


def solve(problem: ParsedProblem, seconds: float, find_missing: bool = True) -> Result:
    """Never takes much longer than `seconds`: past that, the bounds are only wider."""
    deadline = Deadline(seconds)
    counted = any(isinstance(statement, Fact) and statement.sample for statement in problem.statements)
    try:
        model = Model(problem, problem.statements, probabilities(problem.query), deadline)
        result, facts = _with_consistent_counts(model) if counted else _with_consistent_numbers(model)
    except Conflict:
        return _after_conflict_of_counts(problem, deadline) if counted else after_conflict(problem, deadline)
    except OutOfTime:
        return Result(limits={"time"}, unchecked=True)
    if counted:
        _allow_for_chance(model, facts, result)
    if result.holds is not None and not result.as_ranges:
        result.fragile = _interval_is_fragile(model, facts, result) if counted else _fragile(model, result)
    is_open = result.status == "undetermined" and not result.within_chance
    if find_missing and is_open and result.measures and not result.undefined:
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


def _with_consistent_counts(model: Model) -> tuple[Result, Sequence[Fact]]:
    """Solve with the counts as they stand or, where chance keeps them from giving a result, with less of them."""
    with suppress(Conflict):
        result, facts = _with_consistent_numbers(model)
        if not result.undefined:  # a count of 0 does not make its event impossible
            return result, facts
    box = as_ranges(widened(model.facts), model.deadline)
    with suppress(Undefined):
        Bounder(model, box)  # raises Conflict where chance is no excuse
    with suppress(Conflict, TooLarge):
        facts = reconciled(model, model.facts)
        if not (result := _answer(model, facts, "explained")).undefined:
            return replace(result, counts_used=[fact for fact in facts if fact.sample]), facts
    result = _answer(model, box, "bounds")
    return replace(result, sharp=result.sharp and result.value is not None, as_ranges=True, by_ranges=True), box


def _after_conflict_of_counts(problem: ParsedProblem, deadline: Deadline) -> Result:
    facts = [statement for statement in problem.statements if isinstance(statement, Fact)]
    others = [statement for statement in problem.statements if not isinstance(statement, Fact)]
    try:
        result = after_conflict(replace(problem, statements=(*as_ranges(facts, deadline), *others)), deadline)
    except OutOfTime:
        return Result(limits={"time"}, unchecked=True)
    return replace(result, clash=list({statement.text: statement for statement in result.clash}.values()))


def _allow_for_chance(model: Model, facts: Sequence[Fact], result: Result) -> None:
    as_box = result.by_ranges
    for quantity, found in result.measures.items():
        ends, wide = (found.interval, True) if as_box else sampling.interval(model, facts, quantity, found.interval)
        result.intervals[quantity], result.by_ranges = ends, result.by_ranges or wide
    decide_on_intervals(model.problem.query, result)


def decide_on_intervals(query: Query, result: Result) -> None:
    """Withdraw any verdict that the result's intervals, one for each of its measures, do not bear out."""
    reported = query.left if isinstance(query, Comparison) else query
    if not isinstance(reported, Claim):
        result.interval = result.intervals.get(reported.of if isinstance(reported, End) else reported)
    for claim, holds in result.findings.items():
        if isinstance(claim, Comparison) and holds is not None:
            result.findings[claim] = _verdict(claim, result.intervals[_margin(claim)[0]])
            result.within_chance += [claim] * (result.findings[claim] is None)
    if result.within_chance and isinstance(query, Claim):
        result.holds = _combined(query, result.findings.__getitem__)
        result.status = "undetermined" if result.holds is None else "solved"


def _interval_is_fragile(model: Model, facts: Sequence[Fact], result: Result) -> bool:
    """Whether a verdict that the counts bear out needs the rounded facts beside them to be exact."""
    ranges = [*widened([fact for fact in model.facts if not fact.sample]), *(fact for fact in facts if fact.sample)]
    for claim, holds in result.findings.items() if any(fact.slack for fact in model.facts) else ():
        if isinstance(claim, Comparison) and holds is not None:
            quantity = _margin(claim)[0]
            ends, _ = sampling.interval(model, ranges, quantity, result.intervals[quantity])
            if _verdict(claim, ends) != holds:
                return True
    return False


def _answer(model: Model, facts: Sequence[Fact], effort: Effort) -> Result:
    problem, query = model.problem, model.problem.query
    result = Result(kept=model.worlds.graph.nodes)
    try:
        bounder = Bounder(model, facts, effort)
        if isinstance(query, GraphQuestion) and query.kind in GRAPH_SETS:
            result.sets, result.all_sets = graph_questions.sets(query, problem, model.deadline)
        elif isinstance(query, Claim):
            result.holds = _combined(query, lambda claim: _decide(claim, bounder, result))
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
    result.agrees_within_rounding, result.relaxed = bounder.options_disagree, bounder.relaxed
    with suppress(OutOfTime):
        reversals = (reversal(quantity, found.interval, bounder) for quantity, found in result.measures.items())
        result.reversal = next(filter(None, reversals), None)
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


def _verdict(comparison: Comparison, margin: Interval) -> bool | None:
    constant = _margin(comparison)[1]
    return decide(comparison.operator, (margin[0] - constant, margin[1] - constant))


def _combined(claim: Claim, verdict: Callable[[Comparison | GraphQuestion], bool | None]) -> bool | None:
    if not isinstance(claim, Logic):
        return verdict(claim)
    parts = [_combined(part, verdict) for part in claim.parts]
    if claim.operator == "not":
        return None if parts[0] is None else not parts[0]
    decisive = claim.operator == "or"
    return decisive if decisive in parts else None if None in parts else not decisive


def _decide(claim: Comparison | GraphQuestion, bounder: Bounder, result: Result) -> bool | None:
    if isinstance(claim, GraphQuestion):
        result.findings[claim] = graph_questions.holds(claim, bounder.model.problem, bounder.model.deadline)
    else:
        quantity, verdict = _margin(claim)[0], partial(_verdict, claim)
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
