"""Questions that the graph alone answers."""

from collections.abc import Callable, Collection
from itertools import combinations

from whyso.engine.estimand import Identifier
from whyso.engine.stops import Deadline
from whyso.engine.worlds import Worlds
from whyso.problem.graph import Graph
from whyso.problem.syntax import GraphQuestion, ParsedProblem


def holds(question: GraphQuestion, problem: ParsedProblem, deadline: Deadline) -> bool:
    graph, cause, effect = problem.graph, question.first, question.second
    match question.kind:
        case "independent":
            return graph.separated([cause], [effect], question.given)
        case "causes":
            return effect in graph.descendants([cause])
        case "adjusts":
            return problem.unobserved.isdisjoint(question.given) and _adjusts(graph, cause, effect, question.given)
    if effect in problem.unobserved:
        return False
    if cause in problem.unobserved:
        return effect not in graph.descendants([cause])
    observed = graph.projected(graph.ancestors([cause, effect]) - problem.unobserved)
    identifier = Identifier(Worlds(observed, {}, {}), deadline)
    needed = observed.ancestors([effect], stop={cause}) - {cause}
    return all(map(identifier.identifies, observed.within(needed).districts()))


def sets(question: GraphQuestion, problem: ParsedProblem, deadline: Deadline) -> list[list[str]]:
    """The minimal adjustment or front-door sets, or each instrument as a set of one."""
    graph, cause, effect = problem.graph, question.first, question.second
    measurable = set(graph.nodes) - problem.unobserved - {cause, effect}
    if question.kind == "instruments":
        unrelated = measurable - _cut_below(graph, [cause]).connected([effect]) - graph.descendants([cause])
        return [[variable] for variable in sorted(unrelated & graph.connected([cause]))]
    if question.kind == "adjustment_sets":
        allowed = sorted(measurable & graph.ancestors([cause, effect]) - _forbidden(graph, cause, effect))
        # If any set adjusts, the set of all allowed ancestors does.
        if not _adjusts(graph, cause, effect, allowed):
            return []
        return _minimal(allowed, lambda subset: _adjusts(graph, cause, effect, subset), deadline)
    candidates = sorted(measurable & graph.ancestors([effect]) - _cut_below(graph, [cause]).connected([cause]))
    if effect not in graph.descendants([cause]) or effect in graph.descendants([cause], stop=candidates):
        return []
    return _minimal(candidates, lambda subset: _front_door(graph, cause, effect, subset), deadline)


def _minimal(items: list[str], works: Callable[[tuple[str, ...]], bool], deadline: Deadline) -> list[list[str]]:
    found: list[set[str]] = []
    for size in range(len(items) + 1):
        fresh = False
        for subset in combinations(items, size):
            deadline.left()
            if not any(smaller.issubset(subset) for smaller in found):
                fresh = True
                found += [set(subset)] * works(subset)
        if not fresh:
            break
    return [sorted(subset) for subset in found]


def _on_causal_paths(graph: Graph[str], cause: str, effect: str) -> set[str]:
    return graph.descendants([cause]) & graph.ancestors([effect]) - {cause}


def _forbidden(graph: Graph[str], cause: str, effect: str) -> set[str]:
    return graph.descendants(_on_causal_paths(graph, cause, effect))


def _adjusts(graph: Graph[str], cause: str, effect: str, given: Collection[str]) -> bool:
    """The adjustment criterion of Shpitser, VanderWeele and Robins (2010), which is complete."""
    back_doors = graph.without({(cause, node) for node in _on_causal_paths(graph, cause, effect)})
    return _forbidden(graph, cause, effect).isdisjoint(given) and back_doors.separated([cause], [effect], given)


def _front_door(graph: Graph[str], cause: str, effect: str, mediators: Collection[str]) -> bool:
    intercepts = effect not in graph.descendants([cause], stop=mediators)
    return intercepts and _cut_below(graph, mediators).separated(mediators, [effect], [cause])


def _cut_below(graph: Graph[str], nodes: Collection[str]) -> Graph[str]:
    return graph.without({(node, child) for node in nodes for child in graph.children[node]})
