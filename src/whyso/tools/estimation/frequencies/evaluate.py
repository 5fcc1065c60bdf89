"""Answers a query in the notation from a table's frequencies, with a bootstrap interval."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from whyso.engine.solve import decide_on_intervals
from whyso.problem.answer import Answer, Step, opening
from whyso.problem.errors import InvalidInput, LimitExceeded
from whyso.problem.estimates import EstimateRequest
from whyso.problem.grammar import Parser
from whyso.problem.graph import Graph
from whyso.problem.parse import parse
from whyso.problem.printing import Printer, number
from whyso.problem.syntax import (
    Assumption,
    Comparison,
    End,
    GraphQuestion,
    Logic,
    Probability,
    Query,
    probabilities,
    shorthands,
)
from whyso.tables.table import Table
from whyso.tools.estimation.diagram import Diagram
from whyso.tools.estimation.frequencies.advice import NO_DESIGN, NO_FIT, NO_GRAPH, NO_ROWS, what_would_settle
from whyso.tools.estimation.frequencies.bootstrap import FEW_DRAWS, Spread, spread
from whyso.tools.estimation.frequencies.calculator import Calculator, Meter
from whyso.tools.estimation.frequencies.conditionals import Conditionals
from whyso.tools.estimation.frequencies.fitting import Fit, fitted
from whyso.tools.estimation.frequencies.independences import broken_independences
from whyso.tools.estimation.frequencies.relevance import names_in, needed
from whyso.tools.estimation.frequencies.spelling import Speller
from whyso.tools.estimation.frequencies.states import Variables, is_discrete
from whyso.tools.estimation.rows import complete_rows
from whyso.tools.solve import solve, worded
from whyso.tools.wording import MOST_LISTED, extent, listed

__all__ = ["evaluate", "is_discrete"]

_SECONDS = 60


def evaluate(table: Table, request: EstimateRequest, diagram: Diagram | None, announce: Callable[..., None]) -> Answer:
    """Raises InvalidInput for a malformed query, and where a column that it needs is not discrete."""
    _refuse_values_of_no_column(request)
    variables = Variables(table, request)
    speller = Speller(variables, diagram)
    text, query = speller.read(request.query or "", "The query", Parser.query)
    assumed = [speller.read(line, f"Assumption {n}", Parser.assumption) for n, line in enumerate(request.assume, 1)]
    terms = list(probabilities(query))
    hidden = diagram.unobserved if diagram else frozenset()
    unseen = any(p.setting or p.variable in hidden for term in terms for p in term.potentials())
    is_causal = unseen or _asks_about_graph(query)
    if not is_causal:
        diagram, assumed = _any_dependence(terms), []
    elif diagram is None:
        return _unsettled("A table alone does not show what causes what.", NO_DESIGN)
    elif not request.graph and _goes_beyond_design(query, [assumption for _, assumption in assumed], request):
        return _unsettled(f"The design speaks only of the total effect of {request.treatment}.", NO_GRAPH)
    elif outside := sorted(speller.used - set(diagram.graph.nodes)):
        raise InvalidInput(f"The graph or design says nothing of {listed(outside)}. Give a graph that includes it.")

    also = {name for _, assumption in assumed for name in assumption.treated[0].names()}
    names = needed(terms, also, diagram, variables) if is_causal else list(diagram.graph.nodes)
    variables.check(names)
    states = {name: list(variables[name].states) for name in names}
    outline = diagram.problem(text).model_copy(update={"variables": states, "assume": [line for line, _ in assumed]})
    warnings = broken_independences(diagram, variables, names or speller.used) if is_causal else []
    if not (terms and names):
        return _framed(solve(outline), [], list(diagram.assumptions), warnings)

    rows = complete_rows(table, names[::-1])
    first = [rows.step(), variables.step(names)]
    announce(*first)
    problem = parse(outline)
    codes = {name: variables[name].codes(rows.columns[name].values) for name in names}
    conditionals = Conditionals(problem.graph.projected(names), {name: len(states[name]) for name in names}, codes)
    calculator = Calculator(problem, conditionals, conditionals.seen, Meter(_SECONDS))
    try:
        fit = fitted(outline, calculator)
        first.append(_frequencies_step(fit, conditionals, is_causal))
        announce(first[-1])
        answer = _inconsistent(fit) if fit.result.status == "inconsistent" else _answer(fit, calculator, request.seed)
    except OverflowError:
        raise LimitExceeded("A number in this calculation grows past 1e308, which is the limit.") from None
    return _framed(answer, first, [*diagram.assumptions, *rows.assumptions()], warnings + fit.warnings)


def _refuse_values_of_no_column(request: EstimateRequest) -> None:
    roles = ("treatment", request.treatment, request.treated), ("treatment", request.treatment, request.control)
    for role, column, value in (*roles, ("outcome", request.outcome, request.event)):
        if value is not None and not column:
            raise InvalidInput(
                f"{value!r} is given as a value of the {role}, but no {role} is named. "
                f"Name it, or put the value in the query, as in column={value}."
            )


def _asks_about_graph(query: Query) -> bool:
    return any(map(_asks_about_graph, query.parts)) if isinstance(query, Logic) else isinstance(query, GraphQuestion)


def _goes_beyond_design(query: Query, assumptions: list[Assumption], request: EstimateRequest) -> bool:
    """A design's graph orders the covariates arbitrarily and has no mediators, so it answers little else."""
    causes = {name for term in probabilities(query) for p in term.potentials() for name in p.names() - {p.variable}}
    causes |= {assumption.cause for assumption in assumptions}
    splits_effect = any(shorthand.kind in ("NDE", "NIE") for shorthand in shorthands(query))
    return splits_effect or _asks_about_graph(query) or not causes <= {request.treatment, request.instrument}


def _unsettled(reason: str, need: str) -> Answer:
    return Answer(method="estimate", status="undetermined", missing=[need], explanation=f"{reason} {need}")


def _any_dependence(terms: list[Probability]) -> Diagram:
    """A graph that claims no independence, with conditions before events."""
    events = {potential.variable for term in terms for potential, _ in term.event}
    names = tuple(sorted(names_in(terms), key=lambda name: (name in events, name)))
    parents = {name: names[:position] for position, name in enumerate(names)}
    return Diagram(Graph(parents, dict.fromkeys(names, frozenset[str]())), frozenset())


def _framed(answer: Answer, first: list[Step], assumptions: list[str], warnings: list[str]) -> Answer:
    answer.method, answer.assumptions = "estimate", assumptions
    answer.explanation = " ".join(
        [opening(assumptions) + answer.explanation.replace("These facts", "These data", 1), *warnings]
    )
    answer.trace = [*first, *answer.trace, *(Step(step="warning", summary=warning) for warning in warnings)]
    return answer


def _frequencies_step(fit: Fit, conditionals: Conditionals, is_causal: bool) -> Step:
    summary = f"Counted {listed(conditionals.graph.nodes)}, each given the earlier ones that it may depend on."
    if not is_causal:
        summary += " The query is not causal, so the problem's edges only allow for any dependence."
    if fit.shares is None:
        return Step(step="frequencies", summary=f"{summary} They fit no model exactly, so each is used as a range.")
    printer, moves = Printer(fit.parsed.states), np.abs(fit.shares - conditionals.counted) * conditionals.seen
    moved = [i for i in np.argsort(-moves.round(9), kind="stable") if moves[i] > 1e-6]
    details = [
        f"{printer.probability(conditionals.entries[i])} = {conditionals.counts[i]:.0f} of "
        f"{conditionals.totals[i]:.0f}, used as {number(fit.shares[i])}"
        for i in moved
        if all(state for _, state in conditionals.entries[i].event)
    ]
    if fit.calculator:
        summary += " An assumption that they do not fit exactly, and that the result can do without, was set aside."
    if details:
        summary += " They fit no model exactly, so the nearest that do were used. These moved most."
    return Step(step="frequencies", summary=summary, details=details[:MOST_LISTED])


def _inconsistent(fit: Fit) -> Answer:
    answer = worded(fit.problem, fit.parsed, fit.result, [])
    quoted = [f"`{statement.text}`" for statement in fit.result.clash if isinstance(statement, Assumption)]
    fault = f"{listed(quoted)} in this graph" if quoted else "the graph"
    hint = "" if quoted else " If it has an instrument, that is confounded or has another path to the outcome."
    answer.explanation = (
        f"The data contradict {fault}, by more than chance can explain: no causal model of that kind gives "
        f"frequencies like these.{hint}"
    )
    return answer


def _answer(fit: Fit, calculator: Calculator, seed: int) -> Answer:
    result, query = fit.result, fit.parsed.query
    if result.undefined:
        answer = worded(fit.problem, fit.parsed, result, [NO_ROWS])
        answer.explanation = f"The query has no value in this table. {NO_ROWS}"
        return answer
    by_graph = all(bound.way == "cancels" for found in result.measures.values() for bound in found.bounds)
    if by_graph and result.status == "solved" and result.measures:
        return worded(fit.problem, fit.parsed, result, [])
    bounds = {quantity: found.interval for quantity, found in result.measures.items()}
    if fit.shares is None or not bounds:
        return _from_ranges(fit, calculator)
    found = spread(fit.calculator or calculator, list(bounds), np.array(list(bounds.values()), dtype=float), seed)
    ends = dict(zip(bounds, found.ends, strict=True))
    result.intervals = {quantity: (low[0], high[1]) for quantity, (low, high) in ends.items()}
    decide_on_intervals(query, result)
    reported = query.left if isinstance(query, Comparison) else query
    if isinstance(reported, End) and result.value is not None:
        result.interval = ends[reported.of][reported.side == "upper"]
    missing = what_would_settle(calculator.problem, result, calculator.conditionals)
    answer = worded(fit.problem, fit.parsed, result, missing)
    printer, caveat = Printer(fit.parsed.states), _caveat(found)
    lines = [f"{printer.quantity(quantity)} {extent(ends)}" for quantity, ends in result.intervals.items()]
    sample = Step(step="sample", summary=_method(found), details=lines)
    answer.trace = [sample if step.step == "sample" else step for step in answer.trace]
    answer.trace += [Step(step="limit", summary=caveat)] if caveat else []
    answer.explanation = f"{answer.explanation} {caveat}".strip()
    answer.status = "estimated" if answer.status == "solved" else answer.status
    return answer


def _from_ranges(fit: Fit, calculator: Calculator) -> Answer:
    """Bounds over ranges that hold the true shares 95% of the time are an interval already."""
    result = fit.result
    if not result.measures:
        return worded(
            fit.problem, fit.parsed, result, what_would_settle(calculator.problem, result, calculator.conditionals)
        )
    result = replace(result, interval=result.bounds, value=None, sharp=False)
    result.status = "undetermined" if result.holds is None else "solved"
    answer = worded(fit.problem, fit.parsed, result, [NO_FIT] * (result.holds is None))
    answer.explanation += (
        " The frequencies do not fit the graph and the assumptions exactly, so each was used as a range, "
        "which gives a cautious interval and no single value."
    )
    answer.status = "estimated" if answer.status == "solved" else answer.status
    return answer


def _method(found: Spread) -> str:
    if not found.draws:
        return "No bootstrap was finished."
    wider = " Some counts are small, so it also covers a second one, with a row added to every cell." * found.smoothed
    return f"The 95% interval is from a bootstrap of the counts, with {found.draws:,} draws.{wider}"


def _caveat(found: Spread) -> str:
    if not found.draws:
        cause = f"{_SECONDS} seconds passed" if found.out_of_time else "This query takes too long to solve many times"
        return f"{cause}, so the interval is only the range that any such quantity has."
    if found.coarse:
        return "This query takes long to solve, so the bootstrap used looser bounds and the interval may be too wide."
    few = f"This query takes long to solve, so the interval rests on {found.draws} draws and is rough."
    return few if found.draws < FEW_DRAWS else ""
