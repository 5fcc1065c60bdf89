"""Graph questions against brute force, on random graphs."""

from itertools import permutations
from random import Random

import pytest
from oracle import seeds
from oracle.diagrams import draw_diagram, minimal, reach, separated

import whyso


class Case:
    """A random graph and, where it has one, a cause with one of its effects."""

    def __init__(self, seed: int, *, any_pair: bool = False) -> None:
        self.random = Random(seed)
        self.diagram = draw_diagram(self.random)
        pairs = list(permutations(self.diagram.observed, 2))
        causal = [(x, y) for x, y in pairs if y in reach(self.diagram.directed, [x])]
        self.x, self.y = self.random.choice(pairs if any_pair or not causal else causal)
        self.others = [name for name in self.diagram.observed if name not in (self.x, self.y)]

    def some(self) -> list[str]:
        return [name for name in self.diagram.names if name not in (self.x, self.y) and self.random.random() < 0.35]

    def holds(self, query: str) -> bool:
        answer = whyso.solve({**self.diagram.outline(), "query": query})
        assert answer.status == "solved"
        return {"yes": True, "no": False}[answer.answer]

    def sets(self, question: str) -> set[frozenset[str]]:
        answer = whyso.solve({**self.diagram.outline(), "query": f"{question}({self.x} -> {self.y})"})
        return set(map(frozenset, answer.sets))


@pytest.fixture(params=seeds(60))
def case(request) -> Case:
    return Case(request.param, any_pair=request.param % 4 == 0)


def test_independent(case):
    given = case.some()
    query = f"independent({case.x}, {case.y}{' | ' if given else ''}{', '.join(given)})"
    assert case.holds(query) == separated(case.diagram.edges, case.x, case.y, given)


def test_adjusts_and_identifiable(case):
    given = case.some()
    first = f"adjusts({case.x} -> {case.y}{' by ' if given else ''}{', '.join(given)})"
    second = f"identifiable({case.x} -> {case.y})"
    adjusts, identifiable = case.diagram.adjusts(case.x, case.y, given), case.diagram.identifiable(case.x, case.y)
    assert (case.holds(first), case.holds(second)) == (adjusts, identifiable)
    assert case.holds(f"not {first} and {second} or {first} and not {second}") == (adjusts != identifiable)


def test_adjustment_sets(case):
    expected = minimal(case.others, lambda given: case.diagram.adjusts(case.x, case.y, given))
    assert case.sets("adjustment_sets") == expected


def test_instruments(case):
    expected = {frozenset([z]) for z in case.others if case.diagram.is_instrument(z, case.x, case.y)}
    assert case.sets("instruments") == expected


def test_frontdoor_sets(case):
    expected = minimal(case.others, lambda mediators: case.diagram.is_front_door(mediators, case.x, case.y))
    assert case.sets("frontdoor_sets") == (expected if case.y in reach(case.diagram.directed, [case.x]) else set())
