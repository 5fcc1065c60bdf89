"""Judges a claim about an unknown graph by the graphs that fit the facts."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import combinations

from whyso.engine.candidates import Candidates, Choices, Edge
from whyso.engine.stops import Deadline, OutOfTime, TooLarge
from whyso.problem.graph import Graph
from whyso.problem.syntax import GraphFact, GraphQuestion, UnknownGraph

_FOLLOW_UP_SECONDS = 1.5
_MOST_COMPARED = 1000  # graphs, in the search for what would settle a claim


@dataclass
class Discovery:
    fitting: int  # how many graphs fit the facts
    supporting: int  # in how many of those the claim holds
    example: Graph[str] | None
    counterexample: Graph[str] | None
    missing: list[GraphQuestion] = field(default_factory=list)  # whose answers, whatever they are, would settle it
    beyond_observation: bool = False  # two graphs with the same independences disagree on the claim
    clash: list[GraphFact] = field(default_factory=list)
    clashes_with_completeness: bool = False


def discover(names: Sequence[str], unknown: UnknownGraph, seconds: float) -> Discovery:
    """Raises TooLarge where the facts leave too many graphs to examine, and OutOfTime."""
    deadline = Deadline(seconds)
    candidates = _fitting(names, unknown.facts, unknown.complete, deadline)
    supporting = candidates.where(unknown.claim)
    sides = supporting, candidates.kept ^ supporting
    example, counterexample = (next(candidates.each(side), None) for side in sides)
    found = Discovery(candidates.kept.bit_count(), supporting.bit_count(), example, counterexample)
    deadline.shorten(_FOLLOW_UP_SECONDS)
    with suppress(OutOfTime):
        if not found.fitting:
            _find_clash(found, names, unknown, deadline)
        elif example and counterexample and not unknown.follows:
            found.beyond_observation = unknown.complete
            if found.fitting <= _MOST_COMPARED:
                _find_missing(found, [list(candidates.each(side)) for side in sides], unknown.complete, deadline)
    return found


def _fitting(names: Sequence[str], facts: Sequence[GraphFact], complete: bool, deadline: Deadline) -> Candidates:
    independences = [fact.question for fact in facts if fact.holds and fact.question.kind == "independent"]
    apart = {frozenset((question.first, question.second)): question for question in reversed(independences)}
    pairs = [pair for pair in combinations(names, 2) if frozenset(pair) not in apart]
    if not complete:
        candidates = Candidates(names, [[None, (a, b), (b, a)] for a, b in pairs], deadline)
        for fact in facts:
            candidates.kept = candidates.where(fact.question, fact.holds)
        return candidates
    # With the joined pairs known, one independence for each other pair fixes the colliders. The graphs that are left
    # then have the same independences (Verma and Pearl, 1990), so only one need be held to the whole list.
    candidates = Candidates(names, _directions(pairs, apart.values()), deadline)
    for question in apart.values():
        candidates.kept = candidates.where(question)
    one = next(candidates.each(candidates.kept), None)
    if one is None or set(_independences(one, deadline)) != set(map(_canonical, independences)):
        candidates.kept = 0
    for question, holds, _ in facts if one else ():
        if question.kind != "independent":
            candidates.kept = candidates.where(question, holds)
        elif one and not holds and one.separated([question.first], [question.second], question.given):
            candidates.kept = 0
    return candidates


def _directions(joined: list[Edge], separations: Iterable[GraphQuestion]) -> Choices:
    """Either way for each edge, except at a collider: a variable joined to two that are separated without it."""
    edges = {edge for a, b in joined for edge in ((a, b), (b, a))}
    ruled_out = {
        (middle, end)
        for apart in separations
        for first, middle in edges
        if first == apart.first and (middle, apart.second) in edges and middle not in apart.given
        for end in (apart.first, apart.second)
    }
    return [[edge for edge in ((a, b), (b, a)) if edge not in ruled_out] for a, b in joined]


def _question(kind: str, first: str, second: str, given: frozenset[str] = frozenset()) -> GraphQuestion:
    return GraphQuestion(kind, first, second, given, "")


def _canonical(independence: GraphQuestion) -> GraphQuestion:
    first, second = sorted((independence.first, independence.second))
    return _question("independent", first, second, independence.given)


def _independences(graph: Graph[str], deadline: Deadline) -> Iterator[GraphQuestion]:
    names = sorted(graph.nodes)
    for position, first in enumerate(names):
        deadline.left()
        unjoined = set(names[position + 1 :]).difference(graph.parents[first], graph.children[first])
        others = [name for name in names if name != first]
        for given in (frozenset(chosen) for size in range(len(others)) for chosen in combinations(others, size)):
            if seconds := unjoined - given:
                separated = seconds - graph.connected([first], given)
                yield from (_question("independent", first, second, given) for second in separated)


def _find_clash(found: Discovery, names: Sequence[str], unknown: UnknownGraph, deadline: Deadline) -> None:
    """Narrows the clash for as long as there is time."""

    def may_fit(facts: Sequence[GraphFact]) -> bool:
        with suppress(TooLarge):
            return bool(_fitting(names, facts, False, deadline).kept)
        return True

    found.clash, found.clashes_with_completeness = list(dict.fromkeys(unknown.facts)), unknown.complete
    if unknown.complete and may_fit(found.clash):
        return
    found.clashes_with_completeness = False
    # Independences go last, since each one that is dropped makes more graphs to examine.
    for fact in sorted(found.clash, key=lambda fact: fact.holds):
        if not may_fit(rest := [other for other in found.clash if other != fact]):
            found.clash = rest


def _find_missing(found: Discovery, sides: list[list[Graph[str]]], complete: bool, deadline: Deadline) -> None:
    """Independences if they can tell the graphs of one side from those of the other, and otherwise edges."""
    edges = [
        [{_question("causes_directly", a, b) for b in graph.nodes for a in graph.parents[b]} for graph in side]
        for side in sides
    ]
    found.missing = _telling(edges, deadline)
    if not complete:
        observations = _telling([[set(_independences(graph, deadline)) for graph in side] for side in sides], deadline)
        found.missing, found.beyond_observation = observations or found.missing, not observations


def _telling(sides: list[list[set[GraphQuestion]]], deadline: Deadline) -> list[GraphQuestion]:
    """From what is true of each graph: questions that no graphs on opposite sides answer alike, with none to spare."""
    every = {question for side in sides for true in side for question in true}
    questions = sorted(every, key=lambda q: (len(q.given), q.first, q.second, sorted(q.given)))
    bits = {question: 1 << position for position, question in enumerate(questions)}
    one_side, other_side = ([sum(map(bits.__getitem__, true)) for true in side] for side in sides)

    def enough(asked: int) -> bool:
        deadline.left()
        return {answers & asked for answers in one_side}.isdisjoint(answers & asked for answers in other_side)

    kept = sum(bits.values())
    if not enough(kept):
        return []
    for question in reversed(questions):
        if enough(kept - bits[question]):
            kept -= bits[question]
    return [question for question in questions if kept & bits[question]]
