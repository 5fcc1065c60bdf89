"""Problems that parse, but almost surely do not say what their writer meant.

The engine would answer each of them with confidence. A person sees that in the trace; an agent passes it on.
"""

import re
from collections.abc import Iterator

from whyso.agents.advice import with_advice
from whyso.problem.errors import InvalidInput
from whyso.problem.parse import parse
from whyso.problem.problem import Problem
from whyso.problem.scanner import BARE_NAME, Scanner
from whyso.problem.syntax import (
    Assumption,
    Equation,
    Fact,
    GraphQuestion,
    Logic,
    ParsedProblem,
    Probability,
    Query,
    Statement,
    probabilities,
)

_BACKWARDS = [["yes", "no"], ["true", "false"], ["1", "0"]]
_WITHOUT_A_STATE = re.compile(rf"(?<![\w-])(?>({BARE_NAME}))(?!\s*[=\[(])")
_AFTER_THE_BAR = "If that is only what happened in one case, remove the fact and put it after the query's bar"
_MOST_NAMED = 3
_UNKNOWN_GRAPH = (
    "unknown(...) takes these variables to have no hidden common cause, no feedback, and no independence by "
    "coincidence. Unless the source says so, tell the user that you assumed it."
)


def check(problem: Problem) -> list[str]:
    """Cautions to go with the answer. Raises InvalidInput, with how to mend it, for a problem best not solved."""
    try:
        parsed = parse(problem)
    except InvalidInput as error:
        raise type(error)(with_advice(str(error))) from None
    if parsed.unknown:
        return [_UNKNOWN_GRAPH]
    faults = [
        next(found, "")
        for found in (
            _backward_states(problem),
            _undrawn_variables(problem, parsed),
            _overridden_causes(parsed),
            _do_for_a_counterfactual(problem, parsed),
        )
    ]
    if any(faults):
        raise InvalidInput("\n".join(filter(None, faults)))
    return [
        *_certainties(parsed),
        *_unnamed_states(problem, parsed),
        *_measured_after_doing(problem, parsed),
        *_no_hidden_cause(parsed),
    ]


def _backward_states(problem: Problem) -> Iterator[str]:
    for name, states in problem.variables.items():
        if [state.lower() for state in states] in _BACKWARDS:
            yield (
                f"The first state is the baseline, so `{name}` alone, or in an effect, would mean {name}={states[1]}. "
                f'List its states as ["{states[1]}", "{states[0]}"].'
            )


def _undrawn_variables(problem: Problem, parsed: ParsedProblem) -> Iterator[str]:
    graph = parsed.graph
    written_first = {Scanner(line, "The edge").name() for line in problem.graph}
    undrawn = {n for n in graph.nodes if not (graph.parents[n] or graph.children[n] or graph.sources[n])}
    undrawn -= written_first
    lines = [(f"`{statement.text}`", _names_in(statement)) for statement in parsed.statements]
    for where, names in [*lines, *(("The query", names) for names in _related_by(parsed.query))]:
        if len(names) > 1 and names & undrawn:
            name = min(names & undrawn)
            yield (
                f"{where} relates {name} to {min(names - {name})}, but {name} is not in `graph`, which would make it "
                'independent of everything. Add its edges, cause first; both "a -> b" and "a <-> b" together assume '
                f'nothing. If it truly has none, add "{name}" alone to `graph`.'
            )


def _names_in(statement: Statement) -> set[str]:
    if isinstance(statement, Assumption):
        return statement.treated[0].names()
    if isinstance(statement, Equation):
        return {statement.variable, *statement.rule.inputs()}
    return set().union(*map(_names, statement.terms()))


def _names(term: Probability) -> set[str]:
    return set().union(*(potential.names() for potential in term.potentials()))


def _related_by(query: Query) -> Iterator[set[str]]:
    yield from map(_names, probabilities(query))
    yield from (
        {question.first, question.second, *question.given, *question.candidates} for question in _graph_questions(query)
    )


def _graph_questions(query: Query) -> Iterator[GraphQuestion]:
    if isinstance(query, GraphQuestion):
        yield query
    for part in query.parts if isinstance(query, Logic) else ():
        yield from _graph_questions(part)


def _overridden_causes(parsed: ParsedProblem) -> Iterator[str]:
    for fact in parsed.statements:
        if isinstance(fact, Equation) and not fact.rule.inputs() and parsed.graph.parents[fact.variable]:
            yield (
                f"`{fact.text}` says that this holds for every unit, whatever the causes of {fact.variable} do. "
                f"{_AFTER_THE_BAR}, as in P(b[a=0]=1 | a=1, b=1). To set it from outside, use do() in the query."
            )


def _do_for_a_counterfactual(problem: Problem, parsed: ParsedProblem) -> Iterator[str]:
    for term in probabilities(parsed.query):
        asked = {potential for potential, _ in term.event}
        for seen in sorted((potential for potential, _ in term.given), key=lambda potential: potential.variable):
            if "do(" in problem.query and seen.setting and (seen in asked or seen.variable in dict(seen.setting)):
                yield (
                    f"The query conditions on {seen.variable} as it is after do(), not as it really was. For what "
                    "would have happened, leave do() out and put the change in brackets: P(b[a=0]=1 | a=1, b=1)."
                )


def _certainties(parsed: ParsedProblem) -> Iterator[str]:
    if certain := [f"`{fact.text}`" for fact in parsed.statements if _fixes_a_variable(fact)]:
        yield f"Taken to hold for the whole population: {', '.join(certain[:_MOST_NAMED])}. {_AFTER_THE_BAR}."


def _fixes_a_variable(fact: Statement) -> bool:
    if isinstance(fact, Fact) and (term := fact.probability):
        return not term.given and term.world() == frozenset() and fact.operator == "=" and fact.value in (0, 1)
    return isinstance(fact, Equation) and not fact.rule.inputs()


def _unnamed_states(problem: Problem, parsed: ParsedProblem) -> Iterator[str]:
    """Nothing here can tell that ["treated", "control"] is backwards, but its writer can."""
    bare = set(_WITHOUT_A_STATE.findall("\n".join([*problem.facts, *problem.assume, problem.query])))
    taken = [
        f"{name}={states[1]}"
        for name, states in problem.variables.items()
        if name in bare and len(states) == 2 and [state.lower() for state in states[::-1]] not in _BACKWARDS
    ]
    if taken and any(probabilities(parsed.query)):
        yield (
            f"Where no state was named, the second was taken: {', '.join(taken[:_MOST_NAMED])}. If you meant the "
            "first, name it, as in ATE(route=old -> b=1)."
        )


def _measured_after_doing(problem: Problem, parsed: ParsedProblem) -> Iterator[str]:
    seen = {potential for term in probabilities(parsed.query) for potential, _ in term.given if potential.setting}
    changed = {p.variable for p in seen if p.variable in parsed.graph.descendants(dict(p.setting))}
    if changed and "do(" in problem.query:
        yield (
            f"{min(changed)} was taken as measured after the intervention, which affects it. If it was seen before, "
            "leave do() out and put the change in brackets: P(b[a=1]=1 | c=1)."
        )


def _no_hidden_cause(parsed: ParsedProblem) -> Iterator[str]:
    about_effects = any(p.setting for term in probabilities(parsed.query) for p in term.potentials())
    if about_effects and not parsed.unobserved and not any(parsed.graph.sources.values()):
        yield (
            "This rests on the graph having no hidden common cause. Unless the source says so or randomised the cause, "
            'tell the user that you assumed it, or call again with "<->".'
        )
