"""The question of a reading as a query in the notation, and the quantity's name in the question's own words."""

from dataclasses import replace
from typing import NamedTuple

from whyso.reader.reading import Asked, Reading, State

GRAPH_KINDS = ("causes", "adjustment", "analysis", "identifiable", "sets", "independent")
CAUSATION = {"necessity": "PN", "sufficiency": "PS", "necessity and sufficiency": "PNS"}
OBSERVATIONAL_KINDS = ("probability", "association")
_SET_QUERIES = {"frontdoor": "frontdoor_sets", "instrument": "instruments"}


class Query(NamedTuple):
    line: str
    subject: str = ""


def query(reading: Reading, asked: Asked) -> Query:
    if asked.threshold:
        quantity = query(reading, replace(asked, threshold="", direction=0, wants_number=True))
        return Query(f"{quantity.line} {_sign(asked)}{'=' * asked.or_equal} {asked.threshold}", quantity.subject)
    whole = _whole_query(reading, asked)
    return Query(f"{asked.end}({whole.line})", whole.subject) if asked.end else whole


def _whole_query(reading: Reading, asked: Asked) -> Query:
    if asked.cause is None:
        return _probability(reading, asked)
    if asked.kind in GRAPH_KINDS:
        return _about_the_graph(reading, asked, asked.cause)
    if asked.kind in CAUSATION:
        return Query(f"{CAUSATION[asked.kind]}({reading.notation(asked.cause)} -> {reading.notation(*asked.effect)})")
    quantity, subject = _contrast(reading, asked, asked.cause)
    if asked.direction:
        return Query(f"{quantity} {_sign(asked)} {int(bool(asked.scale))}", subject)
    # With rules alone an outcome is certain, impossible or open, so "would it?" has a yes or no.
    certain = asked.kind == "supposition" and not (asked.wants_number or asked.wants_change or reading.chances)
    return Query(f"{quantity} = 1" if certain else quantity, subject)


def adjusts(cause: State, effect: State, variables: tuple[str, ...]) -> str:
    return f"adjusts({cause.variable} -> {effect.variable}{' by ' if variables else ''}{', '.join(variables)})"


def _sign(asked: Asked) -> str:
    return ">" if asked.direction > 0 else "<"


def _among(reading: Reading, asked: Asked) -> str:
    return f", given {reading.words(*asked.given)}," if asked.given else ""


def _probability(reading: Reading, asked: Asked) -> Query:
    quantity = reading.probability(reading.notation(*asked.effect), asked.given)
    subject = f"the probability of {reading.words(*asked.effect)}{_among(reading, asked)}"
    if not asked.direction:
        return Query(quantity, subject)
    other = reading.probability(reading.notation(asked.instead or asked.effect[0].other), asked.given)
    return Query(f"{quantity} {_sign(asked)} {other}", subject)


def _about_the_graph(reading: Reading, asked: Asked, cause: State) -> Query:
    effect = asked.effect[0]
    pair = f"{cause.variable} -> {effect.variable}"
    if asked.kind == "causes":
        return Query(f"{'not ' if asked.direction < 0 else ''}causes({pair})")
    if asked.kind == "independent":
        given = f" | {', '.join(asked.through)}" if asked.through else ""
        return Query(f"{'not ' if asked.direction < 0 else ''}independent({cause.variable}, {effect.variable}{given})")
    if asked.kind == "identifiable" and cause == effect:
        # A variable's effect on itself is known without any data.
        itself = reading.notation(cause)
        line = f"P({cause.variable}[{itself}]={itself.partition('=')[2]}) = 1"
        return Query(line, f"the probability that {reading.title(cause.variable)} takes the state that it is set to")
    if asked.kind == "identifiable":
        return Query(f"identifiable({pair})")
    if asked.sets:
        return Query(f"{_SET_QUERIES.get(asked.sets.purpose, 'adjustment_sets')}({pair})")
    first = adjusts(cause, effect, asked.through)
    if asked.kind == "adjustment":
        return Query(first)
    return Query(f"{first} and not {adjusts(cause, effect, asked.other_adjustment)}")


def _named_contrast(reading: Reading, asked: Asked, cause: State) -> Query:
    contrast = f"{reading.notation(cause)} -> {reading.notation(*asked.effect)}"
    of = f"of {reading.words(cause)} on {reading.words(*asked.effect)}"
    if asked.by:
        return Query(f"LATE({contrast} by {asked.by})", f"the effect {of} among compliers")
    basis = "observed" if asked.kind == "association" else "causal"
    group = f" | {reading.notation(*asked.given)}" if asked.given else ""
    ratio = "risk ratio" if asked.scale == "RR" else "odds ratio"
    return Query(f"{basis}_{asked.scale}({contrast}{group})", f"the {basis} {ratio} {of}{_among(reading, asked)}")


def _contrast(reading: Reading, asked: Asked, cause: State) -> Query:
    effect, given = asked.effect[0], asked.given
    outcome, of = reading.notation(effect), reading.words(effect)

    def under(state: State) -> str:
        label = reading.variables[effect.variable].labels[effect.value]
        return reading.probability(f"{effect.variable}[{reading.notation(state, *asked.held)}]={label}", given)

    among = _among(reading, asked)
    if asked.scale or asked.by:
        return _named_contrast(reading, asked, cause)
    if asked.kind == "association":
        with_it, without = (reading.probability(outcome, (state, *given)) for state in (cause, cause.other))
        subject = f"the chance of {of} with {reading.words(cause)} less that with {reading.words(cause.other)}{among}"
        return Query(f"{with_it} - {without}", subject)
    if asked.kind == "supposition":
        supposed = f"supposing {reading.words(cause, *asked.held)}"
        if not asked.direction and not asked.wants_change:
            return Query(
                under(cause), f"the probability of {of}, {supposed}{among.replace(', given', ' and given') or ','}"
            )
        held = ", which already holds" if cause in given else ""
        subject = f"the change in the chance of {of}, {supposed}{held}{among.replace(', given', ', and given') or ','}"
        return Query(f"{under(cause)} - {reading.probability(outcome, given)}", subject)
    contrast = f"{reading.notation(cause)} -> {outcome}"
    effect_of = f"effect of {reading.words(cause)} on the chance of {of}"
    if asked.kind == "effect" and asked.held:
        line = (
            f"{under(cause)} - {under(cause.other)}" if given else f"CDE({contrast} at {reading.notation(*asked.held)})"
        )
        return Query(line, f"the controlled direct {effect_of}, holding {reading.words(*asked.held)}{among or ','}")
    if asked.kind == "effect":
        line = f"{under(cause)} - {under(cause.other)}" if given else f"ATE({contrast})"
        return Query(line, f"the average {effect_of}{among}")
    via = f" via {', '.join(asked.through)}" if asked.through else ""
    if asked.kind == "direct":
        return Query(f"NDE({contrast}{via})", f"the natural direct {effect_of}")
    through = f" through {reading.title(*asked.through)}" if asked.through else ""
    return Query(f"NIE({contrast}{via})", f"the natural indirect {effect_of}{through}")
