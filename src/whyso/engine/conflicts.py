"""Whether any causal model fits some statements within their rounding and, if none does, which of them clash."""

from collections.abc import Callable, Sequence
from contextlib import suppress

from whyso.engine.bounder import Bounder
from whyso.engine.measure import measure
from whyso.engine.model import Model
from whyso.engine.result import Result
from whyso.engine.rounding import widened
from whyso.engine.stops import Conflict, Deadline, OutOfTime, TooLarge, Undefined
from whyso.problem.syntax import ParsedProblem, Probability, Statement, probabilities

_TIGHTENING_ROUNDS = 4
_SHRINKING_SECONDS = 1.5


def check_within_rounding(model: Model) -> None:
    """Raise Conflict where even the facts' rounding leaves no room for a model."""
    ranges = widened(model.facts)
    with suppress(TooLarge, OutOfTime, Undefined):
        bounder = Bounder(model, ranges, effort="points")
        for term in model.asked:
            measure(term, bounder)
        # Among ranges only exact facts pin anything, so rounding cannot excuse a disagreement.
        if bounder.options_disagree:
            raise Conflict
        knowledge = model.knowledge(ranges, with_query=True)
        for _ in range(_TIGHTENING_ROUNDS):
            if not knowledge.tighten():
                break


def after_conflict(problem: ParsedProblem, deadline: Deadline) -> Result:
    """A conflict lies in the statements, or else in supposing that the query's conditions are possible."""
    asked = list(probabilities(problem.query))
    unconditional = [Probability(term.event | term.given) for term in asked]

    def conflicts(statements: Sequence[Statement], check: Callable[[Model], object]) -> bool:
        try:
            check(Model(problem, statements, unconditional, deadline))
        except Conflict:
            return True
        deadline.left()
        return False

    try:
        for check in _check_quickly, check_within_rounding:
            if conflicts(problem.statements, check):
                clash = _fewest(problem.statements, lambda fewer, how=check: conflicts(fewer, how), deadline)
                return Result("inconsistent", clash=clash)
    except OutOfTime:
        if asked != unconditional:
            return Result(limits={"time"}, unchecked=True)
    return Result(undefined=True) if asked != unconditional else Result("inconsistent", clash=list(problem.statements))


def _check_quickly(model: Model) -> None:
    Bounder(model, widened(model.facts))


def _fewest(statements: Sequence[Statement], conflicts: Callable[..., bool], deadline: Deadline) -> list[Statement]:
    """Statements that cannot all hold, with as many left out as time allows."""
    clash, deadline = list(statements), deadline.within(_SHRINKING_SECONDS)
    with suppress(OutOfTime):
        size = len(clash)
        while size := size // 2:
            for start in reversed(range(0, len(clash), size)):
                deadline.left()
                fewer = clash[:start] + clash[start + size :]
                clash = fewer if fewer and conflicts(fewer) else clash
    return clash
