"""Random causal models over two-state variables. X is the cause that is asked about, and Y the outcome."""

from collections.abc import Mapping
from itertools import product
from random import Random

from whyso.evaluation.making.enumeration import Mechanism, Model

HIDDEN = "U"
_SIZES = (3, 3, 4, 4, 5)
_MOST_PARENTS = 3
# Each row of a table is a sentence, so this bounds a question's length.
_MOST_ROWS = 15

Parents = Mapping[str, tuple[str, ...]]


def random_graph(rng: Random, most_parents: int = _MOST_PARENTS) -> Parents:
    """A connected graph in which X comes before Y."""
    while True:
        size = rng.choice(_SIZES)
        roles = dict(zip(sorted(rng.sample(range(size), 2)), "XY", strict=True))
        order = [roles.get(place, f"V{place + 1}") for place in range(size)]
        graph = {name: tuple(p for p in order[:place] if rng.random() < 0.55) for place, name in enumerate(order)}
        rows = [2 ** len(parents) for parents in graph.values()]
        if max(rows) <= 2**most_parents and sum(rows) <= _MOST_ROWS and _is_connected(graph):
            return graph


def with_chances(graph: Parents, rng: Random) -> Model:
    """No chance is 0 or 1, so every condition can be met, and no two in a table are equal, so every edge is real."""
    model = {}
    for name, parents in graph.items():
        rows = list(product((0, 1), repeat=len(parents)))
        model[name] = Mechanism(parents, dict(zip(rows, rng.sample(range(5, 96), len(rows)), strict=True)))
    return model


def front_door(rng: Random) -> Model:
    """X acts through a mediator, and shares a hidden cause with Y.

    X copies that cause, so that Y's table is also its chance given X and the mediator, which is what a question
    prints. Every other model with those numbers has the same effects.
    """
    model = dict(with_chances({HIDDEN: (), "X": (), "V1": ("X",), "Y": (HIDDEN, "V1")}, rng))
    return model | {"X": Mechanism((HIDDEN,), {(0,): 0, (1,): 100})}


def with_rules(graph: Parents, rng: Random) -> Model:
    """Each variable is an "and" or an "or" of one or two parents or their absence. A root may go either way."""
    model = {}
    for name, parents in graph.items():
        rows = list(product((0, 1), repeat=len(parents)))
        odd_one, its_percent = rng.choice(rows), rng.choice((0, 100))
        percents = {row: its_percent if row == odd_one else 100 - its_percent for row in rows}
        model[name] = Mechanism(parents, percents if parents else {(): 50})
    return model


def descendants(graph: Parents, name: str) -> set[str]:
    found = {name}
    for other, parents in graph.items():
        if found.intersection(parents):
            found.add(other)
    return found - {name}


def _is_connected(graph: Parents) -> bool:
    reached = {"X"}
    for _ in graph:
        for name, parents in graph.items():
            if parents and reached & {name, *parents}:
                reached |= {name, *parents}
    return len(reached) == len(graph)
