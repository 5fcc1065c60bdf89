"""The request that follows from what is asked and what is known."""

import re
from typing import TYPE_CHECKING, Any

from whyso.problem.answer import Step
from whyso.problem.errors import InvalidInput
from whyso.problem.estimates import EstimateRequest
from whyso.problem.scanner import BARE_NAME
from whyso.reader.tables.design import Design, design_of, lines_of
from whyso.reader.tables.reading import Asked, Claim, Known, Reading, State, Unplaced
from whyso.reader.tables.states import is_good, is_two_valued, value_meant

if TYPE_CHECKING:
    from whyso.tables.table import Table

_NAME = rf'\s*(?:{BARE_NAME}|"[^"]+")'
_CONTRASTS = [
    re.compile(rf"\((?P<x>{_NAME})[^()>]*->(?P<y>{_NAME})"),
    re.compile(rf"\((?P<y>{_NAME})[^()]*\bdo\s*\((?P<x>{_NAME})"),
    re.compile(rf"\((?P<y>{_NAME})\[(?P<x>{_NAME})"),
]


def in_query(query: str, table: "Table") -> Asked:
    """A query in the notation, with the cause and the effect that it is about, if any."""
    found = next(filter(None, (pattern.search(query) for pattern in _CONTRASTS)), None)
    names = [found[role].strip().strip('"') for role in "xy"] if found else []
    for name in names:
        if not table.find(name):
            raise Unplaced(f'The query names "{name}", which is not a column.')
    cause, effect = (State(table.find(name) or name) for name in names) if names else (None, None)
    return Asked(cause, effect, query=query)


def composed(asked: Asked, known: Known, table: "Table", strict: bool) -> Reading:
    """Raises Unplaced."""
    design = _design(asked, known, strict)
    fields: dict[str, Any] = {**design.fields, "assume": known.assume, "query": asked.query}
    cause, effect, unclear = asked.treatment, asked.outcome, []
    if cause and effect and not (asked.query and "graph" in fields):
        fields |= {"treatment": cause.column, "outcome": effect.column}
    if cause and effect and not asked.query:
        fields["effect"] = "att" if asked.on_treated else None
        for role, state in ("treated", cause), ("event", effect):
            fields[role], clear = value_meant(state, table.column(state.column))
            unclear += [] if clear else [state.column]
        if other := asked.control:
            fields["control"] = _control(cause, other, table)
    try:
        reading = Reading(EstimateRequest.of(fields), asked.claim, design.assumptions, no_design=design.lacking)
    except InvalidInput as error:
        raise Unplaced(str(error)) from None
    reading.steps += [Step(step="design", summary=note) for note in design.notes]
    if asked.claim and effect and asked.claim.direction != "changes":
        _orient(reading, asked.claim, effect, unclear, is_two_valued(table.column(effect.column)), strict)
    return reading


def _design(asked: Asked, known: Known, strict: bool) -> Design:
    if asked.treatment and asked.outcome:
        if asked.treatment.column == asked.outcome.column:
            raise Unplaced(f"The treatment and the outcome are both {asked.outcome.column}.")
        return design_of(known, asked.treatment.column, asked.outcome.column, strict)
    if known.adjust or known.instruments or known.randomized:
        raise Unplaced("The query names no cause and effect for the design to be about. Give a graph with it.")
    graph = lines_of(known.edges, known.links)
    return Design({"graph": graph, "unobserved": known.unobserved} if graph else {})


def _control(cause: State, other: State, table: "Table") -> str | None:
    if other.column != cause.column:
        raise Unplaced(f"The question compares {cause.column} with another column, {other.column}. Ask about one.")
    if other == cause._replace(negated=not cause.negated):
        return None
    if not other.label or other.negated or other == cause:
        raise Unplaced(f"It is unclear which two values of {cause.column} are to be compared.")
    return other.label


def _orient(reading: Reading, claim: Claim, effect: State, unclear: list[str], two_valued: bool, strict: bool) -> None:
    """Reduces the claim to a rise or a fall in the estimate, where the words fix that."""
    if unclear:
        reading.no_verdict = f"The question does not say which value of {unclear[0]} it means."
    elif claim.direction == "causes" and two_valued:
        reading.claim = claim._replace(direction="raises")
    elif claim.direction in ("improves", "worsens"):
        if strict or not is_good(effect):
            reading.no_verdict = f"The question does not say whether more of {effect.column} is better."
        else:
            reading.claim = claim._replace(direction="raises" if claim.direction == "improves" else "lowers")
            reading.assumptions.append(f"More of {effect.label or effect.column} is better.")
