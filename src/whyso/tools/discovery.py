"""Solves a problem whose graph is unknown, and words the result."""

from collections.abc import Iterator, Sequence

from whyso.engine import discovery
from whyso.engine.discovery import Discovery
from whyso.engine.stops import OutOfTime, TooLarge
from whyso.problem import limits
from whyso.problem.answer import Answer, Step
from whyso.problem.errors import LimitExceeded
from whyso.problem.graph import Graph
from whyso.problem.printing import name
from whyso.problem.problem import Problem
from whyso.problem.syntax import UnknownGraph
from whyso.problem.unknown_graph import COMPLETE, written
from whyso.tools.graph_claims import in_words
from whyso.tools.wording import listed

FAITHFUL = "Every independence comes from the causal graph, which has no cycle, and none from a coincidence."

_LONGEST_CLAIM = 300
_FITS = "A graph fits if it has no cycle and no hidden cause, and leaves a path open just where there is a dependence."
_AN_EXPERIMENT = "No further observation is sure to settle it: that takes an experiment, or knowledge of the subject."
_MORE_FACTS = "State more independences, or leave out a variable."


def no_hidden_cause(names: Sequence[str]) -> str:
    return f"No two of {listed(names)} have a hidden common cause."


def discover(problem: Problem, names: Sequence[str], unknown: UnknownGraph, seconds: float) -> Answer:
    answer = Answer(method="solve", status="undetermined", explanation="", problem=problem)
    try:
        found = discovery.discover(names, unknown, seconds)
    except TooLarge:
        raise LimitExceeded(
            f"The facts leave more than {limits.CANDIDATE_GRAPHS:,} ways to join the variables, which is the limit. "
            f"{_MORE_FACTS}"
        ) from None
    except OutOfTime:
        why = f"{limits.SOLVE_SECONDS:g} seconds passed before all the graphs were examined."
        answer.explanation, answer.missing = f"This was not settled. {why}", [f"{why} {_MORE_FACTS}"]
        answer.trace = [Step(step="limit", summary=why)]
        return answer
    answer.trace = list(_steps(found))
    if not found.fitting:
        answer.status, answer.explanation = "inconsistent", _inconsistent(found)
    elif found.example and found.counterexample and not unknown.follows:
        answer.explanation = _open(found, unknown)
        answer.missing = [written(q.kind, q.first, q.second, q.given) for q in found.missing] or [_no_list(found)]
    else:
        answer.status, answer.answer = "solved", "no" if found.counterexample else "yes"
        answer.explanation = _settled(found, unknown)
    return answer


def _settled(found: Discovery, unknown: UnknownGraph) -> str:
    if unknown.follows and found.counterexample:
        fails = f"The graph {_drawn(found.counterexample)} fits the facts, and in it {_claim(unknown, False)}."
        if found.example:
            rest = f"The claim may still be true: it holds in {_drawn(found.example)}, which fits too."
        else:
            rest = "Barring hidden causes and coincidences, the claim is false: it holds in no graph that fits."
        return f"No, it does not follow. {fails} {rest}"
    opening = "No." if found.counterexample else "Yes, it follows." if unknown.follows else "Yes."
    one, claim = _drawn(found.example or found.counterexample), _claim(unknown, not found.counterexample)
    if found.fitting == 1:
        return f"{opening} Only the graph {one} fits the facts, and in it {claim}."
    return f"{opening} In each of the {found.fitting:,} graphs that fit the facts, {claim}. One is {one}."


def _open(found: Discovery, unknown: UnknownGraph) -> str:
    both = (
        f"These facts don't settle it. The graph {_drawn(found.example)} fits them, and in it {_claim(unknown, True)}. "
        f"So does {_drawn(found.counterexample)}, in which {_claim(unknown, False)}."
    )
    if not found.missing:
        return f"{both} {_no_list(found)}"
    questions = listed([f"whether {in_words(question)}" for question in found.missing])
    enough = f"Barring hidden causes and coincidences, it would be enough to know {questions}."
    return " ".join([both, *[_AN_EXPERIMENT] * found.beyond_observation, enough])


def _no_list(found: Discovery) -> str:
    if found.beyond_observation:
        return _AN_EXPERIMENT
    return "Too many graphs fit to list what would settle it. State more independences, dependences or known causes."


def _inconsistent(found: Discovery) -> str:
    quoted = listed([f"`{fact.text}`" for fact in found.clash])
    rest = f", with {COMPLETE}" if found.clashes_with_completeness else " together" if found.clash[1:] else ""
    return f"No graph without hidden causes or coincidences gives {quoted}{rest}."


def _claim(unknown: UnknownGraph, holds: bool) -> str:
    words = in_words(unknown.claim, holds)
    return words if len(words) <= _LONGEST_CLAIM else f"the claim {'holds' if holds else 'fails'}"


def _edges(graph: Graph[str] | None) -> list[str]:
    children = graph.children if graph else {}
    return [f"{name(cause)} -> {name(effect)}" for cause, effects in children.items() for effect in effects]


def _drawn(graph: Graph[str] | None) -> str:
    return f"{{{', '.join(_edges(graph)) or 'no edges'}}}"


def _steps(found: Discovery) -> Iterator[Step]:
    counts = [f"Graphs that fit: {found.fitting:,}", f"Of those, with the claim true: {found.supporting:,}"]
    yield Step(step="search", summary=f"Examined every graph. {_FITS}", details=counts if found.fitting else counts[:1])
    if found.clash:
        clash = [*(fact.text for fact in found.clash), *[COMPLETE] * found.clashes_with_completeness]
        yield Step(step="clash", summary="No graph fits these together.", details=clash)
    for step, graph, verb in ("example", found.example, "holds"), ("counterexample", found.counterexample, "fails"):
        if graph:
            which = "This graph" if _edges(graph) else "The graph with no edges"
            yield Step(step=step, summary=f"{which} fits the facts, and the claim {verb} in it.", details=_edges(graph))
