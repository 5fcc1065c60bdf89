"""The conventional assumptions. Each is added only where the text leaves the answer open, and each is listed."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import combinations

from whyso.graphs.builtin.framing import Frame, suggested_edges, ungraphed, unmentioned_effect
from whyso.graphs.builtin.queries import OBSERVATIONAL_KINDS, Query, adjusts
from whyso.reader.reading import Edge, Reading, State, descendants


def when_open(stated: Frame) -> Iterator[Frame]:
    """Frames that may settle an undetermined question, those that assume least first."""
    frame = _whole_rules(_no_unmentioned_effect(_no_hidden_confounding(stated)))
    if frame is not stated:
        yield frame
    cause = frame.asked.cause
    if cause is None:
        return
    effect = frame.asked.effect[0]
    if frame.asked.kind == "effect" and not frame.reading.effect_varies:
        yield from _instrument(stated, frame, cause, effect)
    elif frame.asked.kind in ("direct", "indirect"):
        yield from _mediation(frame, cause, effect)
    elif frame.asked.kind == "supposition":
        yield from _presupposition(frame, cause)


def when_inconsistent(stated: Frame) -> Iterator[Frame]:
    """Frames with one more edge, for facts that break nothing but an independence of the graph."""
    reading = stated.reading
    if reading.closed or reading.no_other_way:
        return
    ruled = {rule.variable for rule in stated.rules}
    suggested = [(g.variable, e.variable) for chance in reading.chances for g in chance.given for e in chance.event]
    if reading.asked.kind in OBSERVATIONAL_KINDS:  # Only there does the edge's direction not matter.
        suggested += [(a.variable, b.variable) for chance in reading.chances for a, b in combinations(chance.event, 2)]
    for cause, effect in dict.fromkeys(suggested):
        possible = (cause, effect) not in {*stated.edges, *reading.absent} and effect not in ruled
        if possible and cause not in descendants(stated.edges, effect):
            yield stated.assuming(
                f"{reading.title(cause)} also has a direct effect on {reading.title(effect)}: the numbers do not fit "
                "the stated graph without it.",
                edges=(*stated.edges, (cause, effect)),
            )


def for_the_graph(stated: Frame) -> Frame | None:
    """The frame for a question about the graph, or None where the text gives too little of it."""
    reading, asked = stated.reading, stated.asked
    if asked.cause is None:
        return None
    cause, effect = asked.cause, asked.effect[0]
    if ungraphed(reading):
        ends = cause.variable, effect.variable
        selected_only = asked.kind == "causes" and asked.given and frozenset(ends) in reading.correlated
        if not selected_only or reading.edges or reading.chances:
            return None
        return stated.assuming(
            f"An effect that is not stated is absent: {reading.title(*ends)} may be correlated only because of how the "
            "group was selected.",
            edges=tuple((end, selected.variable) for selected in asked.given for end in ends),
            confounded=tuple(reading.confounded),
        )
    if not asked.compares_methods:
        return _no_unmentioned_effect(stated)
    frame = stated
    if hidden := [name for name in frame.unobserved if name in asked.through + asked.other_adjustment]:
        frame = frame.assuming(
            f"{reading.title(*hidden)} could be measured for the method that uses it.",
            unobserved=tuple(name for name in frame.unobserved if name not in hidden),
        )
    if len(asked.through) < len(asked.other_adjustment):
        both = Query(f"{adjusts(cause, effect, asked.through)} and {adjusts(cause, effect, asked.other_adjustment)}")
        if replace(frame, query=both).solve().answer == "yes":
            return frame.assuming(
                "Of two valid methods, the one that adjusts for less is the more correct.", query=both
            )
    return frame


def ranking(frame: Frame) -> Frame:
    """Say which state counts as more, for each variable where the text does not."""
    reading, asked = frame.reading, frame.asked
    for state in (asked.cause, *asked.effect):
        if state and state.variable in asked.unranked:
            more, less = reading.words(state), reading.words(state.other)
            frame = frame.assuming(f"For {reading.title(state.variable)}, {more} counts as more and {less} as less.")
    return frame


def _listed(reading: Reading, edges: list[Edge]) -> str:
    effects: dict[str, list[str]] = {}
    for cause, effect in edges:
        effects.setdefault(cause, []).append(effect)
    return "; ".join(f"{reading.title(cause)} affects {reading.title(*names)}" for cause, names in effects.items())


def _no_hidden_confounding(frame: Frame) -> Frame:
    reading = frame.reading
    loose = ungraphed(reading)
    if not loose or not loose.isdisjoint(reading.unobserved) or frame.confounded == tuple(reading.confounded):
        return frame
    asked = reading.asked
    conditioned = {(g.variable, e.variable) for chance in reading.chances for g in chance.given for e in chance.event}
    ends = (asked.cause.variable, asked.effect[0].variable) if asked.cause else ()
    if ends[::-1] in conditioned and ends not in conditioned:
        return frame  # The facts suggest the opposite direction to the question's.
    edges = suggested_edges(reading)
    added = _listed(reading, edges[len(reading.edges) :]) or "there is no effect that is not stated"
    other = "other " if reading.confounded or reading.unobserved else ""
    lead = "" if reading.unconfounded else f"There is no {other}hidden confounding, and "
    sentence = f"{lead}{added}."
    return frame.assuming(sentence[0].upper() + sentence[1:], edges=tuple(edges), confounded=tuple(reading.confounded))


def _no_unmentioned_effect(frame: Frame) -> Frame:
    edge = unmentioned_effect(frame.reading)
    if edge is None:
        return frame
    cause, effect = map(frame.reading.title, edge)
    return frame.assuming(
        f"{cause} has no effect on {effect}, since the text mentions none.",
        edges=tuple(other for other in frame.edges if other != edge),
    )


def _whole_rules(frame: Frame) -> Frame:
    reading = frame.reading
    partial = [rule.variable for rule in reading.rules if rule not in frame.rules]
    if not partial:
        return frame
    return frame.assuming(
        f"The stated rules hold without exception, and nothing else decides {reading.title(*partial)}.",
        rules=tuple(reading.rules),
    )


def _instrument(stated: Frame, frame: Frame, cause: State, effect: State) -> Iterator[Frame]:
    reading, ends = frame.reading, (cause.variable, effect.variable)
    if ungraphed(reading):
        # The mark of an instrument: the cause and the effect are each given by it, and never by each other.
        conditions = {tuple(state.variable for state in chance.given) for chance in reading.chances} - {()}
        others = [name for name in reading.variables if name not in ends]
        if reading.edges or reading.absent or len(others) != 1 or conditions != {(others[0],)}:
            return
        frame = stated.assuming(
            f"{reading.title(*others)} is an instrument: it affects {reading.title(ends[1])} only through "
            f"{reading.title(ends[0])}, and shares no cause with either.",
            edges=((others[0], ends[0]), ends),
            confounded=(ends,),
        )
    elif not replace(frame, query=Query(f"instruments({ends[0]} -> {ends[1]})")).solve().sets:
        return
    yield frame.assuming(
        f"The effect of {reading.title(ends[0])} on {reading.title(ends[1])} is constant: the same whatever else "
        f"causes {reading.title(ends[0])}.",
        assume=(f"constant_effect({ends[0]} -> {ends[1]})",),
    )


def _mediation(frame: Frame, cause: State, effect: State) -> Iterator[Frame]:
    reading, outcome = frame.reading, effect.variable
    mediators = frame.asked.through or tuple(frame.parents(outcome) & descendants(frame.edges, cause.variable))
    mediators = tuple(name for name in mediators if name != cause.variable)
    counted = {state.variable for chance in reading.chances for state in chance.event + chance.given}
    if frame.asked.kind == "indirect" and mediators and not reading.edges and counted.isdisjoint(mediators):
        yield frame.assuming(
            f"{reading.title(cause.variable)} affects {reading.title(outcome)} only through "
            f"{reading.title(*mediators)}.",
            edges=tuple(edge for edge in frame.edges if edge != (cause.variable, outcome)),
        )
    shared = [
        name
        for name in frame.unobserved
        if (name, outcome) in frame.edges
        and any((name, mediator) in frame.edges for mediator in mediators)
        and cause.variable not in descendants(frame.edges, name)
        and name in counted
    ]
    if shared:
        yield frame.assuming(
            f"There is no confounding of the mediator, {reading.title(*mediators)}, and the outcome: the direct effect "
            f"of {reading.title(*shared)} on {reading.title(outcome)} is left out.",
            edges=tuple(edge for edge in frame.edges if edge[0] not in shared or edge[1] != outcome),
        )


def _presupposition(frame: Frame, cause: State) -> Iterator[Frame]:
    asked = frame.asked
    if asked.instead and not asked.direction and all(state.variable != cause.variable for state in asked.given):
        sentence = f"{frame.reading.words(cause.other)} is what actually happened."
        yield frame.assuming(sentence, asked=replace(asked, given=(*asked.given, cause.other)))
