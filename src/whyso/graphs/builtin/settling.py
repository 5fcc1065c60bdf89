"""Solves a reading: first as stated, then, if that leaves it open, under a convention."""

from dataclasses import dataclass, replace
from itertools import product

from whyso.graphs.builtin import conventions
from whyso.graphs.builtin.framing import Frame, as_stated, ungraphed
from whyso.graphs.builtin.queries import GRAPH_KINDS
from whyso.problem.answer import Answer
from whyso.reader.reading import Reading, State


@dataclass(frozen=True)
class Attempt:
    frame: Frame
    answer: Answer


def solve_as_stated(reading: Reading) -> Attempt:
    frame = as_stated(reading, reading.asked)
    if reading.asked.kind in GRAPH_KINDS and (loose := ungraphed(reading)):
        needed = f"What {reading.title(*sorted(loose))} directly affect, and what directly affects them."
        explanation = (
            "These facts don't settle it. The question is about the causal graph, which the text does not give."
        )
        return Attempt(
            frame, Answer(method="builtin", status="undetermined", missing=[needed], explanation=explanation)
        )
    return Attempt(frame, frame.solve())


def solve_by_convention(stated: Attempt) -> Attempt:
    """The first conventional frame that settles the question, or else the attempt as it was."""
    frame, status = stated.frame, stated.answer.status
    if frame.asked.kind in GRAPH_KINDS and status != "inconsistent":
        chosen = conventions.for_the_graph(frame)
        if chosen and chosen.assumptions and (answer := chosen.solve()).answer != stated.answer.answer:
            return Attempt(chosen, answer)
        return stated
    candidates = {"undetermined": conventions.when_open, "inconsistent": conventions.when_inconsistent}.get(status)
    for candidate in candidates(frame) if candidates else ():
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
