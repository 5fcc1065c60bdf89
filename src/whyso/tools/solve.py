"""Solves a Problem exactly, and words the result."""

from math import isfinite
from time import monotonic

from whyso.engine.result import Result
from whyso.engine.simplex import Real
from whyso.engine.solve import solve as run_engine
from whyso.problem import limits
from whyso.problem.answer import Answer
from whyso.problem.errors import LimitExceeded
from whyso.problem.parse import parse
from whyso.problem.printing import Printer
from whyso.problem.problem import Problem
from whyso.problem.syntax import ParsedProblem, probabilities
from whyso.tools.discovery import discover
from whyso.tools.explanation import explain, what_is_missing
from whyso.tools.trace import steps


def solve(problem: Problem, *, subject: str = "", find_missing: bool = True) -> Answer:
    """`subject` names the quantity in a question's own words. Raises InvalidInput for a malformed problem."""
    started = monotonic()
    parsed = parse(problem)
    if parsed.unknown:
        return discover(problem, parsed.graph.nodes, parsed.unknown, limits.SOLVE_SECONDS - (monotonic() - started))
    try:
        result = run_engine(parsed, limits.SOLVE_SECONDS - (monotonic() - started), find_missing)
        return worded(problem, parsed, result, what_is_missing(parsed, result) if find_missing else [], subject)
    except OverflowError:
        raise LimitExceeded("A number in this calculation grows past 1e308, which is the limit.") from None


def worded(problem: Problem, parsed: ParsedProblem, result: Result, missing: list[str], subject: str = "") -> Answer:
    # Experiments are written the way the query writes them, and with do(...) where it has only shorthands.
    one_world = all(term.world() is not None for term in probabilities(parsed.query))
    printer = Printer(parsed.states, do="do(" in problem.query or (one_world and "[" not in problem.query))
    return Answer(
        method="solve",
        status=result.status,
        answer=None if result.holds is None else "yes" if result.holds else "no",
        value=None if result.value is None else _tidy(result.value),
        bounds=None if result.bounds is None else [_tidy(end) for end in result.bounds],
        sharp=result.sharp,
        interval=None if result.interval is None else [_tidy(end) for end in result.interval],
        fragile=result.fragile,
        missing=missing,
        sets=result.sets,
        explanation=explain(parsed, result, printer, subject, missing),
        problem=problem,
        trace=steps(parsed, result, printer),
    )


def _tidy(number: Real) -> float | None:
    """The number without floating-point noise. JSON has no infinity, so an unbounded end is None."""
    return float(f"{float(number) + 0.0:.12g}") if isfinite(number) else None
