"""A reading as a Problem, with whatever has been assumed so far."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from itertools import combinations
from typing import Any

from whyso.graphs.builtin.queries import CAUSATION, OBSERVATIONAL_KINDS, Query, query
from whyso.problem.answer import Answer
from whyso.problem.problem import Problem
from whyso.reader.reading import Asked, Edge, Reading, StatedRule, descendants
from whyso.tools.solve import solve


@dataclass(frozen=True)
class Frame:
    reading: Reading
    asked: Asked
    query: Query
    edges: tuple[Edge, ...]
    confounded: tuple[Edge, ...]
    unobserved: tuple[str, ...]
    rules: tuple[StatedRule, ...]
    assume: tuple[str, ...] = ()
    assumptions: tuple[str, ...] = ()

    def assuming(self, sentence: str, **changes: Any) -> "Frame":
        if "asked" in changes:
            changes["query"] = query(self.reading, changes["asked"])
        return replace(self, assumptions=(*self.assumptions, sentence), **changes)

    def parents(self, variable: str) -> set[str]:
        return {cause for cause, effect in self.edges if effect == variable}

    def problem(self) -> Problem:
        return Problem(
            variables={name: list(wording.labels) for name, wording in self.reading.variables.items()},
            graph=[*(f"{a} -> {b}" for a, b in self.edges), *(f"{a} <-> {b}" for a, b in self.confounded)],
            unobserved=list(self.unobserved),
            facts=[*(chance.line for chance in self.reading.chances), *(rule.line for rule in self.rules)],
            assume=[*self.reading.assume, *self.assume],
            query=self.query.line,
        )

    def solve(self, *, find_missing: bool = False) -> Answer:
        return solve(self.problem(), subject=self.query.subject, find_missing=find_missing)


def ungraphed(reading: Reading) -> set[str]:
    """The variables whose causes and effects the text does not state."""
    return reading.variables.keys() - reading.graphed


def unmentioned_effect(reading: Reading) -> Edge | None:
    """The effect that is asked about, where a graph that is not said to be whole neither has it nor rules it out."""
    asked = reading.asked
    if reading.closed or asked.cause is None or asked.kind not in ("effect", "supposition", "causes", *CAUSATION):
        return None
    cause, effect = edge = asked.cause.variable, asked.effect[0].variable
    linked = effect in descendants(reading.edges, cause) or cause in descendants(reading.edges, effect)
    ruled_out = edge in reading.absent or any(rule.variable == effect for rule in reading.rules)
    return None if linked or ruled_out or ungraphed(reading) else edge


def as_stated(reading: Reading, asked: Asked) -> Frame:
    """Only what the text says: a variable outside its graph may affect, and be confounded with, any other."""
    loose = ungraphed(reading)
    pairs = [pair for pair in combinations(_order(reading), 2) if not loose.isdisjoint(pair)]
    ruled = {rule.variable for rule in reading.rules if rule.whole}
    edges = (*reading.edges, *(pair for pair in pairs if pair not in reading.absent and pair[1] not in ruled))
    # Where nothing is changed, any complete graph says the same: nothing.
    hidden = pairs if asked.kind not in OBSERVATIONAL_KINDS or len(edges) < len(reading.edges) + len(pairs) else []
    if asked.kind != "causes" and (unmentioned := unmentioned_effect(reading)):
        edges = (*edges, unmentioned)
    stated = {frozenset(pair) for pair in reading.confounded}
    confounded = (*reading.confounded, *(pair for pair in hidden if frozenset(pair) not in stated))
    frame = Frame(reading, asked, query(reading, asked), edges, confounded, tuple(reading.unobserved), ())
    whole = (r for r in reading.rules if r.whole or (reading.closed and r.inputs == frame.parents(r.variable)))
    return replace(frame, rules=tuple(whole))


def suggested_edges(reading: Reading) -> list[Edge]:
    """The stated edges, and for other variables those that the question and the probabilities suggest."""
    asked, loose = reading.asked, ungraphed(reading)
    wanted: list[Edge] = []
    cause = asked.cause.variable if asked.cause and asked.kind not in OBSERVATIONAL_KINDS else None
    if cause:
        effect = asked.effect[0].variable
        wanted += [(cause, effect), *(edge for m in asked.through for edge in ((cause, m), (m, effect)))]
    wanted += [(g.variable, e.variable) for chance in reading.chances for g in chance.given for e in chance.event]
    for chance in reading.chances:
        for states in chance.given, chance.event:
            for first, second in combinations((state.variable for state in states), 2):
                # What the cause is not seen to affect is taken to come before it.
                wanted.append((second, first) if first == cause else (first, second))
    return _acyclic(reading.edges, (e for e in wanted if not loose.isdisjoint(e) and e not in reading.absent))


def _acyclic(edges: Iterable[Edge], wanted: Iterable[Edge]) -> list[Edge]:
    kept = list(edges)
    for cause, effect in wanted:
        if (cause, effect) not in kept and cause not in descendants(kept, effect):
            kept.append((cause, effect))
    return kept


def _order(reading: Reading) -> list[str]:
    if not ungraphed(reading):
        return []
    edges = suggested_edges(reading)
    return sorted(reading.variables, key=lambda name: -len(descendants(edges, name)))
