"""The engine's work as steps that a reader can check with a calculator."""

from collections.abc import Callable, Iterator
from fractions import Fraction

from whyso.engine.bounder import Bound
from whyso.engine.formula import Formula, Operation, Term, reproduces, terms
from whyso.engine.intervals import Interval, is_point
from whyso.engine.measure import Measure
from whyso.engine.result import Result
from whyso.problem import limits
from whyso.problem.answer import Step
from whyso.problem.printing import Printer, number
from whyso.problem.syntax import Fact, GraphQuestion, ParsedProblem, Quantity, Shorthand
from whyso.tools.explanation import graph_finding
from whyso.tools.wording import listed

_WAYS = {
    "cancels": "The graph makes the compared probabilities one and the same, so they cancel.",
    "table": "The facts and the graph's independences give it by the rules of probability.",
    "estimand": "The graph gives it in terms of what can be observed.",
    "worlds": "It is found from all the joint tables of its variables that fit the graph and the facts.",
    "elimination": "It is found by summing out one variable at a time.",
    "trivial": "Only the bounds that hold for any probabilities are known.",
}
_REASONS = {
    "structure": "by the graph, equations and assumptions alone",
    "irrelevant": "chosen freely: any value gives the same result",
    "solved": "by solving the facts together",
    "summed": "by summing out the other variables",
    "open": "as far as the facts go",
}
_BY_SEARCH = "The 95% interval covers the results for all shares that are jointly within sampling error of the counts."
_BY_RANGES = "The 95% interval is a cautious one: it allows each count to be at any place in a wide range of its own."
_PRECEDENCE = {"+": 0, "-": 0, "*": 1, "/": 1}
_MOST_LINES = 60
_MOST_PARTS = 64
_MOST_GROUPS = 24


def steps(problem: ParsedProblem, result: Result, printer: Printer) -> list[Step]:
    return list(_steps(problem, result, printer))


def _steps(problem: ParsedProblem, result: Result, printer: Printer) -> Iterator[Step]:
    if result.clash:
        yield Step(step="clash", summary="No model fits these together.", details=[s.text for s in result.clash])
    if result.moved:
        moves = [f"{old.text}, used as {number(new.value, 9)}" for old, new in result.moved]
        yield Step(step="rounding", summary="The numbers fit only within rounding; these were moved.", details=moves)
    if result.counts_used is not None:
        used = [f"{fact.text}, used as {number(fact.value, 9)}" for fact in result.counts_used]
        yield Step(step="sample", summary="The counts fit only within sampling error; these were used.", details=used)
    if result.as_ranges:
        yield Step(step="rounding", summary="The numbers do not fit as written, so each is used as a range.")
    if result.agrees_within_rounding:
        yield Step(step="rounding", summary="Equivalent estimands differ within rounding; the first is used.")
    if result.undefined:
        yield Step(step="undefined", summary="The query's condition is impossible, or it divides by zero.")
    graph = problem.graph
    unlinked = [v for v in result.kept if not (graph.parents[v] or graph.children[v] or graph.siblings[v])]
    if unlinked and len(result.kept) > 1:
        yield Step(step="graph", summary=f"No edge touches {listed(unlinked)}: independent of everything else.")
    for quantity, measure in result.measures.items():
        yield from _measured(quantity, measure, printer)
    if result.relaxed and not result.sharp:
        summary = "These are not linear in what is unknown, so at most their linear consequences were used."
        yield Step(step="relaxed", summary=summary, details=result.relaxed)
    if result.intervals:
        lines = [f"{printer.quantity(quantity)} {_is(ends)}" for quantity, ends in result.intervals.items()]
        yield Step(step="sample", summary=_BY_RANGES if result.by_ranges else _BY_SEARCH, details=lines)
    for claim, holds in result.findings.items():
        if isinstance(claim, GraphQuestion):
            yield Step(step="graph", summary=graph_finding(claim, bool(holds), problem))
        else:
            yield Step(step="compare", summary=f"{claim.text}: {'open' if holds is None else 'yes' if holds else 'no'}")
    if result.sets is not None:
        found = [f"{{{', '.join(members)}}}" for members in result.sets]
        count = (
            f"{len(found)} such set{'' if len(found) == 1 else 's'}{'' if result.all_sets else ', and perhaps more'}"
        )
        yield Step(step="graph", summary=f"The graph gives {count}.", details=found)
    if result.status == "undetermined" or result.unchecked:
        for limit in sorted(result.limits):
            cause = f"{limits.SOLVE_SECONDS:g} seconds passed" if limit == "time" else "The joint table is too large"
            yield Step(step="limit", summary=f"{cause}, so some steps were skipped and the bounds may be loose.")


def _measured(quantity: Quantity, measure: Measure, printer: Printer) -> Iterator[Step]:
    name = printer.quantity(quantity)
    definitions = [f"{name} = {printer.quantity(quantity.meaning)}"] if isinstance(quantity, Shorthand) else []
    summary = " ".join(dict.fromkeys(_WAYS[bound.way] for bound in measure.bounds)) or "It is a constant."
    formula = measure.formula
    if any(bound.cases for bound in measure.bounds):
        summary = summary.replace(
            _WAYS["estimand"], "The equations give it in terms of the variables that have no cause."
        )
    for bound in measure.bounds:
        yield from _cases(bound, printer)
    if formula is None:
        yield Step(step="estimand", summary=summary, details=definitions)
        yield Step(step="arithmetic", summary=f"{name} {_is(measure.interval)}")
    else:
        yield from _worked(
            name, formula, measure.interval, Step(step="estimand", summary=summary), printer, definitions
        )
    for bound in measure.bounds:
        yield from _populations(bound, printer)


def _worked(
    name: str, formula: Formula, interval: Interval, estimand: Step, printer: Printer, definitions: list[str]
) -> Iterator[Step]:
    # Terms that are the same probability have one label, and the first calculation of it is enough.
    labels = {term: printer.quantity(term.quantity) for term in terms(formula)}
    symbolic: list[str] = []
    numeric: dict[str, str] = {}
    for term, label in labels.items():
        if isinstance(term.how, str):
            numeric.setdefault(label, f"{label} {_is(term.bounds)}, {_REASONS[term.how]}")
        elif not isinstance(term.how, Fact):
            symbolic.append(f"{label} = {_written(term.how, labels.__getitem__)}")
            if isinstance(term.how, Operation):
                numeric.setdefault(label, _calculation(label, term.how, term.bounds))
    if isinstance(formula, Operation):
        numeric[name] = _calculation(name, formula, interval)
    if not isinstance(formula, Fraction):
        symbolic.append(f"{name} = {_written(formula, labels.__getitem__)}")
    lines = dict.fromkeys(line for line in [*definitions, *reversed(symbolic)] if not _says_nothing(line))
    estimand.details = _shortened(list(lines))
    yield estimand
    yield Step(step="arithmetic", summary=f"{name} {_is(interval)}", details=_shortened(list(numeric.values())))


def _says_nothing(equation: str) -> bool:
    left, _, right = equation.partition(" = ")
    return left == right


def _calculation(label: str, formula: Operation, interval: Interval) -> str:
    worked = f"{label} = {_written(formula, lambda term: _value(term.bounds))}"
    if all(is_point(term.bounds) for term in _direct_terms(formula)):
        return f"{worked} {_is(interval)}"
    which = "which" if reproduces(formula, interval) else "which, with its unknowns varying together,"
    return f"{worked}, {which} {_is(interval).replace('= ', 'is ')}"


def _direct_terms(formula: Formula) -> Iterator[Term]:
    if isinstance(formula, Term):
        yield formula
    elif isinstance(formula, Operation):
        for part in formula.parts:
            yield from _direct_terms(part)


def _written(formula: Formula, leaf: Callable[[Term], str], within: int = -1) -> str:
    if isinstance(formula, Fraction):
        return number(formula)
    if isinstance(formula, Term):
        return leaf(formula)
    level, ordered = _PRECEDENCE[formula.symbol], formula.symbol in "-/"
    shown = formula.parts[:_MOST_PARTS]
    parts = [_written(part, leaf, level - (not (ordered and index))) for index, part in enumerate(shown)]
    parts += [f"({len(formula.parts) - len(shown)} more terms)"] * (len(shown) < len(formula.parts))
    text = f" {formula.symbol.replace('*', '×')} ".join(parts)
    return f"({text})" if level <= within else text


def _value(interval: Interval) -> str:
    low, high = interval
    return number(low) if is_point(interval) else f"[{number(low)}, {number(high)}]"


def _is(interval: Interval) -> str:
    return f"{'=' if is_point(interval) else 'is in'} {_value(interval)}"


def _shortened(lines: list[str]) -> list[str]:
    if len(lines) <= _MOST_LINES:
        return lines
    return [*lines[: _MOST_LINES - 1], f"({len(lines) - _MOST_LINES} more lines)", lines[-1]]


def _cases(bound: Bound, printer: Printer) -> Iterator[Step]:
    for term, cases in bound.cases.items():
        event = printer.outcomes(term.event)
        where = f" in each case with {printer.outcomes(term.given)}" if term.given else " in each case"
        lines = [
            f"{', '.join(printer.outcomes([outcome]) for outcome in case.outcomes)}: {'yes' if case.happens else 'no'}"
            for case in cases
        ]
        yield Step(step="cases", summary=f"The equations say whether {event}{where}.", details=lines)


def _populations(bound: Bound, printer: Printer) -> Iterator[Step]:
    for population, end in zip(bound.populations, bound.interval, strict=False):
        groups = [f"{number(share)}: {printer.outcomes(outcomes)}" for outcomes, share in population if share > 1e-9]
        # An end may be only approached, as some group grows rare.
        gives = "all but reaches" if any(1e-9 < share < 1e-5 for _, share in population) else "gives"
        summary = f"A population in these shares fits the graph and the facts, and {gives} {number(end)}."
        if len(groups) <= _MOST_GROUPS:
            yield Step(step="example", summary=summary, details=groups)
