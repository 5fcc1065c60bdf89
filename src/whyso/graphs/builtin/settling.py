"""Solves a reading: first as stated, then, if that leaves it open, under a convention."""

from dataclasses import dataclass, replace
from itertools import product
from time import monotonic

from whyso.graphs.builtin import conventions
from whyso.graphs.builtin.choosing import among_the_options, answer_about_sets
from whyso.graphs.builtin.framing import Frame, as_stated, ungraphed, unmentioned_effect
from whyso.graphs.builtin.queries import GRAPH_KINDS, Query, adjusts
from whyso.problem.answer import Answer
from whyso.reader.reading import Reading, State, descendants


@dataclass(frozen=True)
class Attempt:
    frame: Frame
    answer: Answer


def solve_as_stated(reading: Reading) -> Attempt:
    frame, kind = as_stated(reading, reading.asked), reading.asked.kind
    if kind in GRAPH_KINDS and (loose := ungraphed(reading)):
        needed = f"What {reading.title(*sorted(loose))} directly affect, and what directly affects them."
        return _open(frame, "The question is about the causal graph, which the text does not give.", needed)
    if kind == "causes" and (edge := unmentioned_effect(reading)):
        needed = f"Whether {' has a direct effect on '.join(map(reading.title, edge))}."
        return _open(frame, "The text mentions no such effect, and does not say that it lists them all.", needed)
    if reading.asked.sets and reading.asked.cause:
        return Attempt(frame, answer_about_sets(frame, reading.asked.cause, reading.asked.sets))
    answer = frame.solve()
    if answer.answer == "no" and _may_be_part_of_an_adjustment(frame):
        why = f"Adjusting for {reading.title(*reading.asked.through)} is not enough, nor is adjusting for nothing."
        return _open(frame, why, "What else is adjusted for.")
    return Attempt(frame, answer)


def _open(frame: Frame, why: str, needed: str) -> Attempt:
    explanation = f"These facts don't settle it. {why}"
    return Attempt(frame, Answer(method="builtin", status="undetermined", missing=[needed], explanation=explanation))


def _may_be_part_of_an_adjustment(frame: Frame) -> bool:
    """Whether "should we adjust for it?" could be yes together with other variables."""
    asked = frame.asked
    if asked.kind != "analysis" or asked.compares_methods or asked.cause is None:
        return False
    if not descendants(frame.edges, asked.cause.variable).isdisjoint(asked.through):
        return False
    return replace(frame, query=Query(adjusts(asked.cause, asked.effect[0], ()))).solve().answer == "no"


def solve_by_convention(stated: Attempt, deadline: float) -> Attempt:
    """The first conventional frame that settles the question before the deadline, or else the attempt as it was."""
    frame, status = stated.frame, stated.answer.status
    if (sets := frame.asked.sets) and (cause := frame.asked.cause):
        eased = among_the_options(frame, cause, sets) if stated.answer.sets == [] else None
        return (
            Attempt(eased, answer_about_sets(eased, cause, eased.asked.sets)) if eased and eased.asked.sets else stated
        )
    if frame.asked.kind in GRAPH_KINDS and status != "inconsistent":
        chosen = conventions.for_the_graph(frame)
        if chosen and chosen.assumptions and (answer := chosen.solve()).answer != stated.answer.answer:
            return Attempt(chosen, answer)
        return stated
    candidates = {"undetermined": conventions.when_open, "inconsistent": conventions.when_inconsistent}.get(status)
    for candidate in candidates(frame) if candidates else ():
        if monotonic() > deadline:
            break
        answer = candidate.solve()
        if answer.status == "solved":
            return Attempt(conventions.ranking(candidate), answer)
    return stated if status == "inconsistent" else replace(stated, frame=conventions.ranking(frame))


def whichever_is_more(stated: Attempt) -> list[Answer]:
    """The stated answer under each way of ranking the states that the text leaves unranked."""
    reading, asked = stated.frame.reading, stated.frame.asked
    if not asked.unranked or asked.cause is None:
        return [stated.answer]

    def either(state: State) -> list[State]:
        return [state, state.other] if state.variable in asked.unranked else [state]

    _, *others = product(either(asked.cause), either(asked.effect[0]))
    return [stated.answer, *(as_stated(reading, replace(asked, cause=c, effect=(e,))).solve() for c, e in others)]


def hull(answers: list[Answer]) -> list[float | None] | None:
    bounds = [answer.bounds for answer in answers if answer.bounds]
    if len(bounds) < len(answers):
        return None
    lows, highs = ([end for end in ends if end is not None] for ends in zip(*bounds, strict=True))
    return [min(lows) if len(lows) == len(bounds) else None, max(highs) if len(highs) == len(bounds) else None]
