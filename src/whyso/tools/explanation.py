"""A few sentences for a person about what the engine found."""

from collections.abc import Sequence

from whyso.engine.intervals import TOLERANCE, is_point
from whyso.engine.result import Result
from whyso.problem import limits
from whyso.problem.linear import linear
from whyso.problem.printing import Printer, number
from whyso.problem.syntax import (
    LINKS,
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
from whyso.tools.graph_claims import in_words
from whyso.tools.graph_reasons import judged
from whyso.tools.remarks import remarks
from whyso.tools.wording import MOST_LISTED, extent, listed

_SHORTHANDS = {
    "ATE": "the average effect of {cause} on {effect}",
    "ETT": "the effect of {cause} on {effect} among those with {cause}",
    "LATE": "the effect of {cause} on {effect} among compliers",
    "causal_RD": "the causal risk difference of {cause} for {effect}",
    "causal_RR": "the causal risk ratio of {cause} for {effect}",
    "causal_OR": "the causal odds ratio of {cause} for {effect}",
    "observed_RD": "the observed risk difference of {cause} for {effect}",
    "observed_RR": "the observed risk ratio of {cause} for {effect}",
    "observed_OR": "the observed odds ratio of {cause} for {effect}",
    "CDE": "the controlled direct effect of {cause} on {effect}",
    "NDE": "the natural direct effect of {cause} on {effect}",
    "NIE": "the natural indirect effect of {cause} on {effect}",
    "PN": "the probability that {cause} was necessary for {effect}",
    "PS": "the probability that {cause} would be sufficient for {effect}",
    "PNS": "the probability that {cause} is necessary and sufficient for {effect}",
}
_RELATIONS = {">": "above", "<": "below", ">=": "at least", "<=": "at most", "=": "equal to", "!=": "different from"}
_SETS = {"adjustment_sets": "minimal adjustment sets", "frontdoor_sets": "minimal front-door sets"}
_LONGEST_NAME = 200


def explain(problem: ParsedProblem, result: Result, printer: Printer, subject: str, missing: Sequence[str]) -> str:
    if result.status == "inconsistent":
        return _inconsistent(result)
    if result.undefined:
        return "The question has no answer: it conditions on something that the facts make impossible, or divides by 0."
    sentences = [_opening(problem, result), *_findings(problem, result, printer, subject)]
    sentences += remarks(problem, result, printer)
    if result.status == "undetermined":
        experiment = all(term.world() for term in result.missing)
        advice = f"It would be enough to {'find, by experiment,' if experiment else 'know'} {listed(missing)}."
        sentences += [advice] if result.missing else missing
    if result.fragile:
        sentences.append("Rounding in the stated numbers could change this answer.")
    if result.counts_used is not None:
        sentences.append(
            "The counts fit the problem only within sampling error, so those of one probability were pooled, "
            "and any that the rest imply were only checked."
        )
    if result.moved:
        sentences.append(
            "The stated numbers fit together only within their rounding, so the nearest that fit were used."
        )
    if result.as_ranges and result.intervals:
        sentences.append("The numbers give no result exactly as they stand, so each was used as a range.")
    elif result.as_ranges:
        sentences.append("The numbers do not fit together as written, so each was used as the range that rounds to it.")
    if result.unchecked and result.status == "solved":
        sentences.append("The problem is too large to check in full that its facts agree with each other.")
    return " ".join(filter(None, sentences))


def what_is_missing(problem: ParsedProblem, result: Result) -> list[str]:
    if result.status != "undetermined":
        return []
    if result.undefined:
        return ["No further fact would help, since the quantity is not defined."]
    if result.missing:
        return list(map(Printer(problem.states, do=True).probability, result.missing))
    if result.within_chance:
        return ["A larger sample could settle it."]
    if result.limits:
        cause = "The problem is too large" if "size" in result.limits else f"{limits.SOLVE_SECONDS:g} seconds passed"
        return [f"{cause}: no search for settling facts was finished, and the bounds may be wider than they need be."]
    if not result.searched:
        return ["The search for facts that would settle it was cut short, since there are too many to try."]
    for term in probabilities(problem.query):
        if term.world() is None:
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
        case kind if kind in LINKS:
            return f"In the graph, {in_words(question, holds)}."
        case "identifiable":
            return f"The effect of {cause} on {effect} can{'' if holds else 'not'} be found from observation alone."
    return judged(question, problem)


def _opening(problem: ParsedProblem, result: Result) -> str:
    if result.status == "undetermined":
        return "These facts don't settle it." if result.measures or not result.limits else "This was not settled."
    return "" if result.holds is None else "Yes." if result.holds else "No."


def _findings(problem: ParsedProblem, result: Result, printer: Printer, subject: str) -> list[str]:
    query = problem.query
    if result.sets is not None and isinstance(query, GraphQuestion):
        found = listed([f"{{{', '.join(members)}}}" for members in result.sets]) or "none"
        kind = f"{'The' if result.all_sets else 'Some of the'} {_SETS.get(query.kind, query.kind)}"
        return [f"{kind} for the effect of {query.first} on {query.second}: {found}."]
    if isinstance(query, Claim):
        sentences = [
            graph_finding(claim, bool(holds), problem)
            if isinstance(claim, GraphQuestion)
            else _compared(claim, holds, result, subject if claim is query else "", printer)
            for claim, holds in result.findings.items()
        ]
        return sentences[:MOST_LISTED]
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
    if comparison in result.within_chance:
        return _capitalised(f"{subject or _named(comparison.left, printer)} {extent(left.interval)} as counted.")
    verdict = "may or may not be" if holds is None else "is" if holds else "is not"
    link = "which" if is_point(left.interval) else "so it"
    name = subject or _named(comparison.left, printer)
    right = linear(comparison.right)
    threshold = None if right.parts else right.constant
    close = threshold is not None and any(1e-12 < abs(float(end) - threshold) <= TOLERANCE for end in left.interval)
    note = " (a difference of 1e-9 or less counts as none)" if close and holds is not None else ""
    if comparison.operator == "=" and threshold is not None and is_point(left.interval) and not close:
        other = "" if holds else f", not {printer.quantity(comparison.right)}"
        return _capitalised(f"{name} {extent(left.interval, threshold)}{other}.")
    return _capitalised(f"{name} {extent(left.interval, threshold)}, {link} {verdict} {relation}{note}.")


def _named(quantity: Quantity, printer: Printer) -> str:
    if not isinstance(quantity, Shorthand):
        text = printer.quantity(quantity)
        return text if len(text) <= _LONGEST_NAME else "the quantity asked for"
    cause, effect = printer.outcomes([quantity.cause]), printer.outcomes([quantity.effect])
    group = f" in the group with {printer.outcomes(quantity.group)}" if quantity.group else ""
    wording = _SHORTHANDS[quantity.kind]
    if len(printer.states[quantity.cause[0].variable]) > 2:
        wording = wording.replace("{cause}", "{cause} in place of {baseline}", 1)
    return wording.format(cause=cause, baseline=printer.outcomes([quantity.baseline]), effect=effect) + group


def _capitalised(sentence: str) -> str:
    return f"T{sentence[1:]}" if sentence.startswith("the ") else sentence


def _inconsistent(result: Result) -> str:
    rounded = any(isinstance(statement, Fact) and statement.slack for statement in result.clash)
    counted = any(isinstance(statement, Fact) and statement.sample for statement in result.clash)
    quoted = listed([f"`{statement.text}`" for statement in result.clash])
    verb = "cannot all hold" if len(result.clash) > 2 else "cannot both hold" if result.clash[1:] else "cannot hold"
    allowed = f", even allowing for {'sampling error' if counted else 'rounding'}" if rounded or counted else ""
    return f"No causal model fits{allowed}: {quoted} {verb} in this graph."
