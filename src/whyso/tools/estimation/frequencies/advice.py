"""Why a table leaves a query open, and what would settle it."""

from contextlib import suppress

from whyso.engine.result import Result
from whyso.engine.stops import Deadline, OutOfTime
from whyso.problem import limits
from whyso.problem.graph import Graph
from whyso.problem.printing import Printer
from whyso.problem.syntax import Event, Outcome, ParsedProblem, Probability, probabilities, shorthands
from whyso.tools.estimation.frequencies.conditionals import Conditionals
from whyso.tools.estimation.frequencies.monotonic import instrument_arms
from whyso.tools.estimation.frequencies.relevance import identified, names_in, single_worlds
from whyso.tools.wording import listed

NO_DESIGN = (
    "A causal graph or a design is needed: draw the graph, or name the treatment and the outcome and say which "
    "columns to adjust for, which is an instrument, or that the treatment was randomized."
)
NO_GRAPH = "A causal graph is needed for this query."
NO_ROWS = "Rows are needed that meet its condition, and that keep whatever it divides by from being 0."
NO_FIT = "Fewer assumptions or fewer columns could give a single value, and more rows would narrow the range."
_MOST_NAMED = 3


def what_would_settle(problem: ParsedProblem, result: Result, conditionals: Conditionals) -> list[str]:
    if result.status != "undetermined":
        return []
    if result.within_chance:
        return ["More rows could settle it."]
    terms = list(probabilities(problem.query))
    reasons = _empty_cells(problem, terms, conditionals)
    with suppress(OutOfTime):
        reasons = _unidentified(problem, terms, conditionals.graph) + reasons
    if result.limits:
        reasons.append("The problem is too large for the engine to narrow the bounds further. Use fewer values.")
    return reasons or ["The engine found no narrower bounds, and nothing that would settle it."]


def _unidentified(problem: ParsedProblem, terms: list[Probability], graph: Graph[str]) -> list[str]:
    deadline = Deadline(limits.SOLVE_SECONDS)
    if hidden := sorted(names_in(terms) & problem.unobserved):
        return [f"The table would need to measure {listed(hidden)}."]
    if not (terms := list(set(terms) - identified(terms, graph, deadline))):
        return []
    for shorthand in shorthands(problem.query):
        if not problem.statements and (arms := instrument_arms(shorthand)):
            return [
                "More rows would not settle it. It takes the assumption that the instrument turns nobody away from "
                f"the treatment: {_monotonic(problem, *arms, shorthand.cause)}."
            ]
    parts, reasons = single_worlds(terms), []
    potentials = {p for part in parts - identified(parts, graph, deadline) for p in part.potentials()}
    causes = sorted({cause for p in potentials for cause, state in p.setting if isinstance(state, int)})
    if potentials and any(graph.siblings.values()):
        reasons.append(
            "More rows would not settle it, because of a hidden common cause. It takes a column that measures that "
            f"cause, or an experiment that sets {listed(causes)}."
        )
    unconfounded = Graph(graph.parents, dict.fromkeys(graph.nodes, frozenset[str]()))
    if not reasons or not (problem.statements or identified(terms, unconfounded, deadline).issuperset(terms)):
        own = (_monotonic(problem, s.cause, s.baseline, s.effect) for s in shorthands(problem.query) if not s.mediators)
        reasons.append(
            "It compares what would happen to one unit in different worlds, and a row shows only one. "
            f"That takes a further assumption, such as {next(own, 'monotonic(cause -> effect)')}."
        )
    return reasons


def _monotonic(problem: ParsedProblem, cause: Outcome, baseline: Outcome, effect: Outcome) -> str:
    """The assumption as the user can pass it back."""
    written, states = Printer(problem.states).outcomes, problem.states[cause[0].variable]
    versus = f" vs {states[baseline[1]]}" * (len(states) > 2)
    return f"monotonic({written([cause])}{versus} -> {written([effect])})"


def _empty_cells(problem: ParsedProblem, terms: list[Probability], conditionals: Conditionals) -> list[str]:
    """The conditions that no row meets, though an intervention could bring them about."""
    graph, joint = conditionals.graph, conditionals.joint(conditionals.counted)
    causes = {cause for term in terms for p in term.potentials() for cause in p.names() - {p.variable}}
    moved = graph.descendants(causes & set(graph.nodes))

    def can_happen(condition: Event) -> bool:
        inside = joint > 0
        for potential, state in condition:
            inside &= potential.variable in moved or conditionals.states[potential.variable] == state
        return bool(inside.any())

    unseen = dict.fromkeys(p.given for p, seen in zip(conditionals.entries, conditionals.seen, strict=True) if not seen)
    empty = sorted(filter(can_happen, unseen), key=len)
    if not empty:
        return []
    named = [f"({Printer(problem.states).outcomes(condition)})" for condition in empty[:_MOST_NAMED]]
    more = [f"{len(empty) - len(named):,} more such combinations"] * (len(empty) > len(named))
    return [
        f"The table has no row for {listed(named + more)}, so it does not show what happens there. "
        "Add such rows, merge rare values, or ask about a group that has them."
    ]
