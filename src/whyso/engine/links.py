"""The ways in which a graph can link two variables. Adding an edge never undoes one."""

from collections.abc import Callable

from whyso.problem.graph import Graph


def linked(kind: str, graph: Graph[str], first: str, second: str) -> bool:
    if kind == "causes_directly":
        return first in graph.parents[second]
    if kind == "causes_indirectly":
        return second in graph.descendants(set(graph.children[first]) - {second}, stop={first})

    def around_the_other(reach: Callable[[list[str], set[str]], set[str]]) -> tuple[set[str], set[str]]:
        return reach([first], {second}) - {second}, reach([second], {first}) - {first}

    if kind == "common_effect":
        return not set.isdisjoint(*around_the_other(graph.descendants))
    above, others = around_the_other(graph.ancestors)
    hidden = {source for node in above for source in graph.sources[node]}
    return any(node in above or not hidden.isdisjoint(graph.sources[node]) for node in others)
