"""What a person should know beside the result: its sampling error, and what it does and does not mean."""

from collections.abc import Iterator

from whyso.engine.but_for import but_for
from whyso.engine.intervals import is_point
from whyso.engine.result import Result
from whyso.problem.linear import linear
from whyso.problem.printing import Printer, number
from whyso.problem.syntax import Comparison, ParsedProblem, shorthands
from whyso.tools.wording import extent, listed


def remarks(problem: ParsedProblem, result: Result, printer: Printer) -> Iterator[str]:
    yield from _sampling_error(problem, result, printer)
    if result.reversal:
        first, second = (
            f"{printer.probability(risk)} is {number(value, 4)}" for risk, value in zip(*result.reversal, strict=True)
        )
        where = " in these counts" if result.interval else ""
        yield f"The plain association{where} points the other way (Simpson's paradox): {first}, while {second}."
    yield from _but_for(problem, printer)
    yield from _groups_after_the_cause(problem)
    if result.relaxed and result.bounds and not result.sharp:
        quoted = listed([f"`{text}`" for text in result.relaxed])
        yield f"{quoted} could not be used in full, so the bounds may be wider than they need be."


def _sampling_error(problem: ParsedProblem, result: Result, printer: Printer) -> Iterator[str]:
    query = problem.query
    if result.interval and not is_point(result.interval):
        right = linear(query.right) if isinstance(query, Comparison) else None
        threshold = None if right is None or right.parts else right.constant
        yield f"The counts are a sample: with 95% confidence, the true value {extent(result.interval, threshold)}."
    for claim in result.within_chance:
        sides = f"{'it' if claim is query else printer.quantity(claim.left)} from {printer.quantity(claim.right)}"
        cautious = "By a cautious interval, these" if result.by_ranges else "These"
        yield f"{cautious} data cannot tell {sides}, so this is no firm yes or no."


def _but_for(problem: ParsedProblem, printer: Printer) -> Iterator[str]:
    if test := but_for(problem):
        cause, effect = printer.outcomes([test.cause]), printer.outcomes([test.effect])
        yield f"This is a but-for test: it asks whether {effect} would still have happened without {cause}."
        if test.others:
            others = listed([printer.outcomes([other]) for other in test.others])
            pattern = f" ({test.pattern})" if test.pattern else ""
            yield (
                f"Another cause would have been enough{pattern}: were it not for {others}, "
                f"{cause} would have made the difference."
            )


def _groups_after_the_cause(problem: ParsedProblem) -> Iterator[str]:
    for shorthand in shorthands(problem.query):
        cause, seen = shorthand.cause[0].variable, {p.variable for p, _ in shorthand.group if not p.setting}
        if seen and (affected := sorted(seen & problem.graph.descendants([cause]) - {cause})):
            names = listed(affected)
            yield f"{cause} affects {names}: the group goes by what really happened, and {names} is not held fixed."
            return
