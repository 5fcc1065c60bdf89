"""Questions that the graph alone answers."""

from collections import deque
from collections.abc import Callable, Iterator
from typing import TypeAlias

from whyso.engine.flaws import cut_below, flaw, on_causal_paths, uncaused
from whyso.engine.links import linked
from whyso.engine.separators import blocking_back_doors, blocking_causal_paths
from whyso.engine.stops import Deadline, OutOfTime
from whyso.problem import limits
from whyso.problem.graph import Graph
from whyso.problem.syntax import LINKS, GraphQuestion, ParsedProblem

_Names: TypeAlias = frozenset[str]


def holds(question: GraphQuestion, problem: ParsedProblem, deadline: Deadline) -> bool:
    graph, cause, effect = problem.graph, question.first, question.second
    match question.kind:
        case "independent":
            return graph.separated([cause], [effect], question.given)
        case "causes":
            return effect in graph.descendants([cause])
        case "adjusts" | "instrument" | "frontdoor":
            return flaw(question, problem) is None
        case kind if kind in LINKS:
            return linked(kind, graph, cause, effect)
    if effect in problem.unobserved:
        return False
    if cause in problem.unobserved:
        return effect not in graph.descendants([cause])
    observed = graph.projected(graph.ancestors([cause, effect]) - problem.unobserved)
    needed = observed.ancestors([effect], stop={cause}) - {cause}
    return all(_identified(observed, district, deadline) for district in observed.within(needed).districts())


def _identified(graph: Graph[str], wanted: set[str], deadline: Deadline) -> bool:
    """Tian's test: a connected set's distribution under intervention has a formula if the graph shrinks to it."""
    if (district := graph.district(min(wanted))) == wanted:
        return True
    graph = graph.within(district)
    while len(graph.nodes) > len(wanted):
        deadline.left()
        above = graph.within(graph.ancestors(wanted))
        smaller = above.within(above.district(min(wanted)))
        if len(smaller.nodes) == len(graph.nodes):
            return False
        graph = smaller
    return True


def sets(question: GraphQuestion, problem: ParsedProblem, deadline: Deadline) -> tuple[list[list[str]], bool]:
    """The minimal adjustment or front-door sets, or each instrument as a set of one, and whether that is all."""
    graph, cause, effect = problem.graph, question.first, question.second
    measurable = frozenset(graph.nodes) - problem.unobserved - {cause, effect}
    if question.kind == "instruments":
        unrelated = measurable - uncaused(graph, cause).connected([effect]) - graph.descendants([cause])
        return [[variable] for variable in sorted(unrelated & graph.connected([cause]))], True

    def mediating(allowed: _Names) -> _Names | None:
        while confounded := allowed & cut_below(graph, allowed).connected([effect], [cause]):
            allowed -= confounded
        return allowed if allowed and effect not in graph.descendants([cause], stop=allowed) else None

    if question.kind == "adjustment_sets":
        allowed = measurable & graph.ancestors([cause, effect]) - _forbidden(graph, cause, effect)
        return _listed(blocking_back_doors(graph, cause, effect, allowed, deadline))
    if effect not in graph.descendants([cause]):
        return [], True
    allowed = measurable & graph.ancestors([effect]) - cut_below(graph, [cause]).connected([cause])
    if (largest := mediating(allowed)) is None:
        return [], True
    cuts = blocking_causal_paths(graph, cause, effect, largest, deadline)
    return _listed(_front_doors(cuts, largest, mediating, deadline))


def _front_doors(
    cuts: Iterator[_Names], largest: _Names, mediating: Callable[[_Names], _Names | None], deadline: Deadline
) -> Iterator[_Names]:
    """The minimal cuts of the causal paths. If one needs more members to close its back doors, a slower search too."""
    found, failures = set(), 0
    for members in cuts:
        if mediating(members) == members:
            found.add(members)
            yield members
        elif (failures := failures + 1) == limits.SETS:
            break
    if failures:
        yield from (members for members in _minimal(largest, mediating, deadline) if members not in found)


def _listed(found: Iterator[_Names]) -> tuple[list[list[str]], bool]:
    kept: list[list[str]] = []
    complete = False
    try:
        for members in found:
            if len(kept) == limits.SETS:
                break
            kept.append(sorted(members))
        else:
            complete = True
    except OutOfTime:
        if not kept:
            raise
    return sorted(kept, key=lambda members: (len(members), members)), complete


def _minimal(items: _Names, largest: Callable[[_Names], _Names | None], deadline: Deadline) -> Iterator[_Names]:
    """Every minimal set that works, given a way to find the largest that works among some of the items.

    Each other minimal set lacks a member of the one just found, so leaving out each member in turn finds them all.
    """
    found: list[_Names] = []
    pending, seen = deque([frozenset[str]()]), set[_Names]()
    while pending:
        deadline.left()
        excluded = pending.popleft()
        members = next((known for known in found if known.isdisjoint(excluded)), None)
        if members is None:
            members = largest(items - excluded)
            if members is None:
                continue
            for item in sorted(members):
                deadline.left()
                if item in members and (fewer := largest(members - {item})) is not None:
                    members = fewer
            found.append(members)
            yield members
        more = [longer for item in sorted(members) if (longer := excluded | {item}) not in seen]
        seen.update(more)
        pending += more


def _forbidden(graph: Graph[str], cause: str, effect: str) -> set[str]:
    return graph.descendants(on_causal_paths(graph, cause, effect))
