"""Why variables fail as an adjustment set, an instrument or a front-door set."""

from collections import deque
from collections.abc import Collection
from typing import Literal, NamedTuple, TypeAlias

from whyso.problem.graph import Graph
from whyso.problem.syntax import GraphQuestion, ParsedProblem

Path: TypeAlias = tuple[str, ...]  # variables, with the arrow between each two
_Arrival: TypeAlias = tuple[str, bool]  # a variable, and whether an arrowhead points at it


class Flaw(NamedTuple):
    """`names` are the variables at fault or, for an open path, the conditions that open its colliders."""

    kind: Literal[
        "unobserved", "on_path", "below_path", "open", "affected", "irrelevant", "side_route", "bypass", "in", "out"
    ]
    names: tuple[str, ...] = ()
    path: Path = ()


def flaw(question: GraphQuestion, problem: ParsedProblem) -> Flaw | None:
    """The first condition that the question's variables break, or None where they meet them all."""
    if hidden := sorted((question.given | question.candidates) & problem.unobserved):
        return Flaw("unobserved", tuple(hidden))
    graph, cause, effect = problem.graph, question.first, question.second
    if question.kind == "instrument":
        return _as_instrument(graph, cause, effect, min(question.candidates), question.given)
    if question.kind == "frontdoor":
        return _as_front_door(graph, cause, effect, question.candidates)
    return _as_adjustment(graph, cause, effect, question.given)


def _as_adjustment(graph: Graph[str], cause: str, effect: str, given: frozenset[str]) -> Flaw | None:
    causal = on_causal_paths(graph, cause, effect)
    if mediators := sorted(given & causal):
        path = _chain(graph, [cause], mediators[0]) + _chain(graph, mediators[:1], effect)[1:]
        return Flaw("on_path", (mediators[0],), path)
    if below := sorted(given & graph.descendants(causal)):
        return Flaw("below_path", (below[0],), _chain(graph, causal, below[0]))
    back_doors = graph.without({(cause, node) for node in causal})
    path = open_path(back_doors, cause, [effect], given)
    return Flaw("open", _openers(back_doors, path, given), path) if path else None


def _as_instrument(graph: Graph[str], cause: str, effect: str, lever: str, given: frozenset[str]) -> Flaw | None:
    if affected := sorted({lever, *given} & graph.descendants([cause])):
        return Flaw("affected", (affected[0],), _chain(graph, [cause], affected[0]))
    if graph.separated([lever], [cause], given):
        return Flaw("irrelevant")
    cut = uncaused(graph, cause)
    path = open_path(cut, lever, [effect], given)
    return Flaw("side_route", _openers(cut, path, given), path) if path else None


def _as_front_door(graph: Graph[str], cause: str, effect: str, mediators: frozenset[str]) -> Flaw | None:
    cut = cut_below(graph, mediators)
    if path := _chain(cut, [cause], effect):
        return Flaw("bypass", path=path)
    if path := open_path(cut_below(graph, [cause]), cause, mediators, ()):
        return Flaw("in", path=path)
    for mediator in sorted(mediators & cut.connected([effect], [cause]))[:1]:
        return Flaw("out", path=open_path(cut, mediator, [effect], [cause]))
    return None


def open_path(graph: Graph[str], start: str, ends: Collection[str], given: Collection[str]) -> Path:
    """A shortest path that `given` leaves open, or none. Being shortest, it visits no variable twice."""
    opened = graph.ancestors(given)
    paths: dict[_Arrival, Path] = {(start, False): (start,), (start, True): ()}
    pending = deque([(start, False)])
    while pending:
        node, at_head = arrival = pending.popleft()
        if node in ends:
            return paths[arrival]
        steps = [] if node in given else [("->", child) for child in graph.children[node]]
        if node in opened if at_head else node not in given:
            steps += [("<-", parent) for parent in graph.parents[node]]
            steps += [("<->", other) for other in sorted(graph.siblings[node])]
        for arrow, other in steps:
            if (following := (other, arrow != "<-")) not in paths:
                paths[following] = (*paths[arrival], arrow, other)
                pending.append(following)
    return ()


def _openers(graph: Graph[str], path: Path, given: frozenset[str]) -> tuple[str, ...]:
    turns = zip(path[1::2], path[2::2], path[3::2], strict=False)
    colliders = [node for before, node, after in turns if before != "<-" and after != "->"]
    return tuple(sorted(given & graph.descendants(colliders, stop=given)))


def _chain(graph: Graph[str], starts: Collection[str], end: str) -> Path:
    """A shortest chain of direct effects from one of the starts, or none."""
    paths: dict[str, Path] = {start: (start,) for start in sorted(starts)}
    pending = deque(paths)
    while pending and end not in paths:
        node = pending.popleft()
        for child in graph.children[node]:
            if child not in paths:
                paths[child] = (*paths[node], "->", child)
                pending.append(child)
    return paths.get(end, ())


def on_causal_paths(graph: Graph[str], cause: str, effect: str) -> set[str]:
    return graph.descendants([cause]) & graph.ancestors([effect]) - {cause}


def cut_below(graph: Graph[str], nodes: Collection[str]) -> Graph[str]:
    return graph.without({(node, child) for node in nodes for child in graph.children[node]})


def uncaused(graph: Graph[str], node: str) -> Graph[str]:
    return Graph({**graph.parents, node: ()}, {**graph.sources, node: frozenset()})
