"""A few sentences for a person about what the engine found."""

from collections.abc import Sequence
from math import isfinite

from whyso.engine.intervals import Interval, is_point
from whyso.engine.result import Result
from whyso.problem import limits
from whyso.problem.printing import Printer, number
from whyso.problem.syntax import (
    Claim,
    Comparison,
    End,
    Fact,
    GraphQuestion,
    ParsedProblem,
    Quantity,
    Shorthand,
    probabilities,
)

_SHORTHANDS = {
    "ATE": "the average effect of {cause} on {effect}",
    "ETT": "the effect of {cause} on {effect} among those with {cause}",
    "CDE": "the controlled direct effect of {cause} on {effect}",
    "NDE": "the natural direct effect of {cause} on {effect}",
    "NIE": "the natural indirect effect of {cause} on {effect}",
    "PN": "the probability that {cause} was necessary for {effect}",
    "PS": "the probability that {cause} would be sufficient for {effect}",
    "PNS": "the probability that {cause} is necessary and sufficient for {effect}",
}
_RELATIONS = {">": "above", "<": "below", ">=": "at least", "<=": "at most", "=": "equal to", "!=": "different from"}
_SETS = {"adjustment_sets": "minimal adjustment sets", "frontdoor_sets": "minimal front-door sets"}
_MOST_LISTED = 8


def explain(problem: ParsedProblem, result: Result, subject: str, missing: Sequence[str]) -> str:
    if result.status == "inconsistent":
        return _inconsistent(result)
    if result.undefined:
        return "The question has no answer: it conditions on something that the facts make impossible, or divides by 0."
    sentences = [_opening(problem, result), *_findings(problem, result, subject)]
    if result.status == "undetermined":
        sentences += [f"It would be enough to know {listed(missing)}."] if result.missing else missing
    if result.fragile:
        sentences.append("Rounding in the stated numbers could change this answer.")
    if result.moved or result.as_ranges:
        used = "the nearest numbers that fit were used" if result.moved else "each was used as a range"
        sentences.append(f"The stated numbers fit together only within their rounding, so {used}.")
    if result.unchecked and result.status == "solved":
        sentences.append("The problem is too large to check in full that its facts agree with each other.")
    return " ".join(filter(None, sentences))


def what_is_missing(problem: ParsedProblem, result: Result) -> list[str]:
    if result.status != "undetermined":
        return []
    if result.undefined:
        return ["No further fact would help, since the quantity is not defined."]
    if result.missing:
        printer = Printer(problem.states)
        return [printer.probability(term, as_experiment=True) for term in result.missing]
    if result.limits or not result.searched:
        limit = "the engine's size limit" if "size" in result.limits else f"{limits.SOLVE_SECONDS:g} seconds"
        return [f"No settling facts were found within {limit}, and the bounds may be wider than they need be."]
    for term in probabilities(problem.query):
        nested = any(not isinstance(value, int) for p in term.potentials() for _, value in p.setting)
        if nested or len({potential.setting for potential in term.potentials()}) > 1:
            return [
                "No observation or experiment was found that settles it: it compares different worlds for the same "
                "unit, and only one is ever seen. It takes an equation, an assumption such as monotonic(...), or a "
                "graph with less hidden confounding."
            ]
    return ["No measurement of the observed variables was found that settles it: it depends on what is unobserved."]


def graph_finding(question: GraphQuestion, holds: bool, problem: ParsedProblem) -> str:
    cause, effect, given = question.first, question.second, listed(sorted(question.given))
    match question.kind:
        case "independent":
            known = f" once {given} {'is' if len(question.given) == 1 else 'are'} known" if given else ""
            verdict = "makes {} and {} independent{}" if holds else "leaves a path between {} and {} open{}"
            return f"The graph {verdict.format(cause, effect, known)}."
        case "causes":
            return f"{'A' if holds else 'No'} chain of direct effects leads from {cause} to {effect}."
        case "identifiable":
            return f"The effect of {cause} on {effect} can{'' if holds else 'not'} be found from observation alone."
    method = f"Adjusting for {given}" if given else "Adjusting for nothing"
    if holds:
        return f"{method} gives the effect of {cause} on {effect}: every non-causal path is blocked."
    if hidden := sorted(question.given & problem.unobserved):
        return f"{method} is not possible, since {listed(hidden)} cannot be measured."
    below = problem.graph.descendants(problem.graph.descendants([cause]) & problem.graph.ancestors([effect]) - {cause})
    caused = sorted(question.given & below)
    reason = f"{listed(caused)} lies on or below a causal path" if caused else "a non-causal path is open"
    return f"{method} does not give the effect of {cause} on {effect}: {reason}."


def extent(interval: Interval) -> str:
    low, high = interval
    if is_point(interval):
        return f"is {number((low + high) / 2, 4)}"
    if isfinite(low) and isfinite(high):
        return f"lies between {number(low, 4)} and {number(high, 4)}"
    if isfinite(low) or isfinite(high):
        return f"is at least {number(low, 4)}" if isfinite(low) else f"is at most {number(high, 4)}"
    return "could be any number"


def listed(items: Sequence[str]) -> str:
    shown = [*items[:_MOST_LISTED], f"{len(items) - _MOST_LISTED} more"] if len(items) > _MOST_LISTED else items
    return " and ".join(filter(None, [", ".join(shown[:-1]), *shown[-1:]]))


def _opening(problem: ParsedProblem, result: Result) -> str:
    if result.status == "undetermined":
        return "These facts don't settle it." if result.measures or not result.limits else "This was not settled."
    return "" if result.holds is None else "Yes." if result.holds else "No."


def _findings(problem: ParsedProblem, result: Result, subject: str) -> list[str]:
    query, printer = problem.query, Printer(problem.states)
    if result.sets is not None and isinstance(query, GraphQuestion):
        found = listed([f"{{{', '.join(members)}}}" for members in result.sets]) or "none"
        return [f"The {_SETS.get(query.kind, query.kind)} for the effect of {query.first} on {query.second}: {found}."]
    if isinstance(query, Claim):
        sentences = [
            graph_finding(claim, bool(holds), problem)
            if isinstance(claim, GraphQuestion)
            else _compared(claim, holds, result, subject if claim is query else "", printer)
            for claim, holds in result.findings.items()
        ]
        return sentences[:_MOST_LISTED]
    if result.bounds is None:
        return []
    if isinstance(query, End) and result.value is not None:
        loose = "" if result.sharp else " The bounds are valid but not proved tight."
        return [f"The {query.side} bound on {_named(query.of, printer)} is {number(result.value, 4)}.{loose}"]
    return [_capitalised(f"{subject or _named(query, printer)} {extent(result.bounds)}.")]


def _compared(comparison: Comparison, holds: bool | None, result: Result, subject: str, printer: Printer) -> str:
    left = result.measures.get(comparison.left)
    if left is None:
        return f"`{comparison.text}` {'is open' if holds is None else 'holds' if holds else 'does not hold'}."
    relation = f"{_RELATIONS[comparison.operator]} {printer.quantity(comparison.right)}"
    verdict = "may or may not be" if holds is None else "is" if holds else "is not"
    link = "which" if is_point(left.interval) else "so it"
    name = subject or _named(comparison.left, printer)
    return _capitalised(f"{name} {extent(left.interval)}, {link} {verdict} {relation}.")


def _named(quantity: Quantity, printer: Printer) -> str:
    if not isinstance(quantity, Shorthand):
        return printer.quantity(quantity)
    cause, effect = printer.outcomes([quantity.cause]), printer.outcomes([quantity.effect])
    return _SHORTHANDS[quantity.kind].format(cause=cause, effect=effect)


def _capitalised(sentence: str) -> str:
    return f"T{sentence[1:]}" if sentence.startswith("the ") else sentence


def _inconsistent(result: Result) -> str:
    rounded = any(isinstance(statement, Fact) and statement.slack for statement in result.clash)
    quoted = listed([f"`{statement.text}`" for statement in result.clash])
    verb = "cannot all hold" if len(result.clash) > 2 else "cannot both hold" if result.clash[1:] else "cannot hold"
    return f"No causal model fits{', even allowing for rounding' if rounded else ''}: {quoted} {verb} in this graph."
