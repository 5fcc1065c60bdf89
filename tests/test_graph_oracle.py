"""Graph questions against brute force, on random graphs."""

import re
from itertools import permutations
from random import Random

import pytest
from oracle import seeds
from oracle.diagrams import draw_diagram, minimal, reach, separated, subsets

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

    def judged(self, query: str) -> tuple[bool, list[str]]:
        """The verdict, and the open path that its reason names, if it names one."""
        answer = whyso.solve({**self.diagram.outline(), "query": query})
        assert answer.explanation.endswith(answer.trace[-1].summary)
        path = re.search(r"path (\w(?: [<>-]+ \w)+) (?:is open|into it is open|goes round)", answer.explanation)
        return answer.answer == "yes", path[1].split() if path else []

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


def test_a_set_that_does_not_adjust_is_shown_a_path_that_it_leaves_open(case):
    diagram = case.diagram
    causal = {v for v in reach(diagram.directed, [case.x]) - {case.x} if case.y in reach(diagram.directed, [v])}
    given = [name for name in case.some() if name in case.others and name not in reach(diagram.directed, causal)]
    holds, path = case.judged(f"adjusts({case.x} -> {case.y}{' by ' if given else ''}{', '.join(given)})")
    assert holds == diagram.adjusts(case.x, case.y, given) == (not path)
    if path:
        assert (path[0], path[-1]) == (case.x, case.y) and set(path[1::2]) != {"->"}
        assert diagram.is_open(path, given)


def test_instrument(case):
    for z in case.others:
        given = [name for name in case.some() if name != z]
        holds, path = case.judged(f"instrument({case.x} -> {case.y} by {z}{' | ' if given else ''}{', '.join(given)})")
        measurable = set(given) <= set(case.others)
        assert holds == (measurable and case.diagram.is_instrument(z, case.x, case.y, given))
        assert not path or ((path[0], path[-1]) == (z, case.y) and case.diagram.is_open(path, given))


def test_frontdoor(case):
    for mediators in filter(None, subsets(case.others[:3])):
        holds, path = case.judged(f"frontdoor({case.x} -> {case.y} by {', '.join(mediators)})")
        assert holds == case.diagram.is_front_door(mediators, case.x, case.y) == (not path)
        assert holds or case.diagram.is_open(path, [] if path[0] == case.x else [case.x])
