"""Checks that a reading's graph is one, and that its question has a single meaning there."""

from graphlib import CycleError, TopologicalSorter

from whyso.reader.parsing import quoted
from whyso.reader.reading import Reading, descendants
from whyso.reader.statements import Unreadable


def check_coherent(reading: Reading) -> None:
    if denied := sorted(reading.absent.intersection(reading.edges)):
        cause, effect = map(reading.title, denied[0])
        raise Unreadable(f"The text says both that {cause} affects {effect} and that it does not.")
    if reading.unconfounded and reading.confounded:
        raise Unreadable("The text says both that there is a hidden common cause and that there is none.")
    asked = reading.asked
    later = descendants(reading.edges, asked.cause.variable) - {asked.cause.variable} if asked.cause else set()
    if asked.kind == "effect" and (affected := [state for state in asked.given if state.variable in later]):
        raise Unreadable(
            f"{quoted(reading.question)} conditions on {reading.words(*affected)}, which the cause affects, so "
            'it may ask about an association or about a change. Ask "is it more likely when observing ...", or '
            '"would it be more likely if ...".'
        )
    if asked.kind == "causes" and reading.chances and asked.effect[0].variable in later:
        raise Unreadable(
            f"{quoted(reading.question)} may ask about the graph or about the numbers. Ask "
            '"will ... increase the chance of ...?"'
        )
    order: TopologicalSorter[str] = TopologicalSorter()
    for cause, effect in reading.edges:
        order.add(effect, cause)
    try:
        order.prepare()
    except CycleError as error:
        cycle = " -> ".join(map(reading.title, error.args[1]))
        raise Unreadable(f"The effects form a cycle: {cycle}. A causal graph has none; remove one effect.") from None
