"""The minimal sets of variables that stand between a cause and an effect, listed with little work for each.

A set of nodes is an integer with one bit for each.
"""

from collections import deque
from collections.abc import Collection, Iterator, Sequence

from whyso.engine.stops import Deadline
from whyso.problem.graph import Graph, bits


def blocking_back_doors(
    graph: Graph[str], cause: str, effect: str, allowed: Collection[str], deadline: Deadline
) -> Iterator[frozenset[str]]:
    """These separate the two in the moral graph of their ancestors (van der Zander, Liśkiewicz and Textor, 2019)."""
    causal = graph.ancestors([effect])
    names = graph.ordered(causal | graph.ancestors([cause]))
    numbers: dict[object, int] = {name: number for number, name in enumerate(names)}
    families = []
    for name in names:
        parents = [parent for parent in graph.parents[name] if parent != cause or name not in causal]
        hidden = [numbers.setdefault((source,), len(numbers)) for source in sorted(graph.sources[name])]
        families.append([numbers[name], *map(numbers.__getitem__, parents), *hidden])
    neighbours = [0] * len(numbers)
    for family in families:
        whole = sum(1 << member for member in family)
        for member in family:
            neighbours[member] |= whole
    return _separators(names, neighbours, neighbours, (cause, effect), allowed, deadline)


def blocking_causal_paths(
    graph: Graph[str], cause: str, effect: str, allowed: Collection[str], deadline: Deadline
) -> Iterator[frozenset[str]]:
    names = graph.ordered(graph.descendants([cause]) & graph.ancestors([effect]))
    bit_of = {name: 1 << number for number, name in enumerate(names)}
    onward, back = (
        [sum(bit_of.get(other, 0) for other in steps[name]) for name in names]
        for steps in (graph.children, graph.parents)
    )
    return _separators(names, onward, back, (cause, effect), allowed, deadline)


def _separators(
    names: Sequence[str],
    onward: Sequence[int],
    back: Sequence[int],
    ends: tuple[str, str],
    allowed: Collection[str],
    deadline: Deadline,
) -> Iterator[frozenset[str]]:
    """Every separator comes from an earlier one, by moving past one of its members (Kloks and Kratsch, 1998)."""
    start, goal = (1 << names.index(end) for end in ends)
    usable = sum(1 << number for number, name in enumerate(names) if name in allowed)
    pending, seen = deque([(start, ((1 << len(onward)) - 1) ^ start)]), set[int]()
    while pending:
        separator, beyond = pending.popleft()
        for member in bits(separator):
            deadline.left()
            passed, met = _spread(1 << member, onward, beyond & ~usable)
            if passed & goal:
                continue
            side, border = _spread(goal, back, beyond & ~met)
            if (border := border & ~side) not in seen:
                seen.add(border)
                pending.append((border, side))
                yield frozenset(names[number] for number in bits(border))


def _spread(start: int, steps: Sequence[int], within: int) -> tuple[int, int]:
    """The nodes reached without leaving `within`, and all that are one step from those."""
    reached, met, pending = start, 0, start
    while pending:
        met |= steps[last := pending.bit_length() - 1]
        pending ^= 1 << last
        if not pending:
            pending = met & within & ~reached
            reached |= pending
    return reached, met
