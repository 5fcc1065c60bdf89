"""The instrumental inequality (Pearl 1995): what hidden causes cannot produce, though no independence forbids it."""

from whyso.engine.intervals import TOLERANCE
from whyso.engine.knowledge import Knowledge
from whyso.engine.simplex import Real
from whyso.engine.stops import Conflict, Deadline
from whyso.problem.graph import Graph
from whyso.problem.syntax import Potential

_MOST_LEVELS = 16


def check_instruments(knowledge: Knowledge, deadline: Deadline) -> None:
    """Raise Conflict where, for one state of its parents, a variable would need more than all of its noise.

    If Z is independent of Y's noise, P(Y[x]=y) is at least P(y, x | z) at every z, and those chances add up to 1.
    """
    table, graph = knowledge.table, knowledge.table.worlds.graph
    for effect in (node for node in graph.nodes if graph.siblings[node]):
        parents = graph.parents[effect]
        noise_alone = Graph({**graph.parents, effect: ()}, graph.sources)
        levers = graph.ordered(set(graph.nodes) - noise_alone.connected([effect]))
        if set(levers) <= set(parents) or set(parents) <= set(levers):
            continue
        groups = dict.fromkeys([tuple(levers), *((lever,) for lever in levers if lever not in parents)])
        partitions = (table.partition(tuple(map(Potential, group))) for group in groups)
        levels = [cells for parts in partitions if len(parts) <= _MOST_LEVELS for cells in parts.values()]
        levels = [cells for cells in levels if knowledge.possible(cells)]
        needed: dict[tuple[int, ...], Real] = {}
        for states, cells in table.partition(tuple(map(Potential, (*parents, effect)))).items():
            deadline.left()
            lows = [knowledge.range([(1, cells & level)], level)[0] for level in levels if cells & level]
            needed[states[:-1]] = needed.get(states[:-1], 0) + max(lows, default=0)
        if max(needed.values(), default=0) > 1 + TOLERANCE:
            raise Conflict
