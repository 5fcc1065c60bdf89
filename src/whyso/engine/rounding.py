"""What follows from the facts being rounded: numbers that fit together, and results that may flip."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from fractions import Fraction
from math import ceil, floor

import numpy as np

from whyso.engine.formula import Formula, is_closed, recalculate, terms
from whyso.engine.intervals import Interval, is_point, meet
from whyso.engine.knowledge import Knowledge
from whyso.engine.model import Model
from whyso.engine.network import Network
from whyso.engine.stops import Conflict, OutOfTime, TooLarge, Undefined
from whyso.problem.syntax import Event, Fact

_MOST_CORNER_FACTS = 14


def widened(facts: Sequence[Fact], share: Fraction = Fraction(1)) -> list[Fact]:
    """The facts as ranges, each as wide as a share of its rounding."""
    ranges = []
    for fact in facts:
        slack = fact.slack * share
        if not fact.slack:
            ranges.append(fact)
            continue
        if fact.operator != "<=":
            ranges.append(replace(fact, operator=">=", value=fact.value - slack))
        if fact.operator != ">=":
            ranges.append(replace(fact, operator="<=", value=fact.value + slack))
    return ranges


def nearby(model: Model) -> Iterator[list[Fact]]:
    """Numbers within rounding of the facts that are likely to fit together, the nearest first."""
    if (evened := _evened(model)) != model.facts:
        yield evened
    if not model.is_small:
        with suppress(Conflict, Undefined, TooLarge, OutOfTime):
            yield _as_implied(model, evened)
    with suppress(TooLarge, OutOfTime):
        needed = _least_share(model)
        for share in dict.fromkeys([needed, (needed + 1) / 2, Fraction(1)]):
            with suppress(Conflict):
                yield _fixed_in_turn(model, share, inward=Fraction(0))
        for inward in Fraction(1, 10), Fraction(1, 2):
            with suppress(Conflict):
                yield _fixed_in_turn(model, Fraction(1), inward)


def _evened(model: Model) -> list[Fact]:
    """The facts with each whole distribution made to add up to 1, which needs no table."""
    rows: dict[tuple[object, Event], dict[int, Fact]] = {}
    for fact in model.facts:
        if fact.operator == "=" and (plain := fact.probability) and len(plain.event) == 1:
            ((potential, state),) = plain.event
            rows.setdefault((potential, plain.given), {})[state] = fact
    moved: dict[Fact, Fact] = {}
    for row in rows.values():
        ((potential, _),) = next(iter(row.values())).weights[0][1]
        excess = sum((fact.value for fact in row.values()), Fraction(-1))
        slack = sum((fact.slack for fact in row.values()), Fraction(0))
        if len(row) == model.worlds.sizes[potential.variable] and excess and -slack <= excess <= slack:
            moved |= {fact: replace(fact, value=fact.value - excess * fact.slack / slack) for fact in row.values()}
    return [moved.get(fact, fact) for fact in model.facts]


def _as_implied(model: Model, facts: list[Fact]) -> list[Fact]:
    """The facts with each that the mechanisms imply moved to its implied value, where that is within its rounding."""
    network = Network(model.worlds, facts, model.deadline, check=False)
    moved = {}
    for fact in network.unused:
        if fact.operator == "=" and (plain := fact.probability):
            low, high = network.probability(plain)
            if is_point((low, high)) and fact.value - fact.slack <= low <= fact.value + fact.slack:
                moved[fact] = replace(fact, value=Fraction(low).limit_denominator(10**15))
    return [moved.get(fact, fact) for fact in facts]


def _knowledge(model: Model, facts: Sequence[Fact]) -> Knowledge:
    try:
        return model.knowledge(facts, with_query=True)
    except TooLarge:
        return model.knowledge(facts, with_query=False)


def _least_share(model: Model) -> Fraction:
    too_little, enough = Fraction(0), Fraction(1)
    for _ in range(8):
        share = (too_little + enough) / 2
        try:
            _knowledge(model, widened(model.facts, share))
            enough = share
        except Conflict:
            too_little = share
    return min(enough + Fraction(1, 256), Fraction(1))


def _fixed_in_turn(model: Model, share: Fraction, inward: Fraction) -> list[Fact]:
    """Give each rounded fact the nearest value that leaves room for the rest, keeping `inward` from the ends."""
    knowledge = _knowledge(model, widened(model.facts, share))
    if inward:
        knowledge.tighten()
    moved = {}
    # Simple facts first: they pin the terms through which the graph constrains the others.
    for fact in sorted(model.facts, key=_complexity):
        if fact.slack:
            if fact.contrast:
                rounded = fact.value - fact.slack, fact.value + fact.slack
                ends = meet(rounded, knowledge.contrasts.range(fact.contrast)) if fact.operator == "=" else rounded
            else:
                ends = knowledge.range(knowledge.row(fact.weights, fact.given), knowledge.table.cells(fact.given))
            moved[fact] = replace(fact, value=_nearest(fact, ends, inward))
            knowledge.add(moved[fact])
    return [moved.get(fact, fact) for fact in model.facts]


def _complexity(fact: Fact) -> tuple[bool, bool, int]:
    return fact.contrast is not None, fact.operator != "=", len(fact.weights[0][1] | fact.given)


def _nearest(fact: Fact, ends: Interval, inward: Fraction) -> Fraction:
    low, high = Fraction(ends[0]), Fraction(ends[1])
    if low != high:
        step, margin = fact.slack / 1000, (high - low) * inward
        low = ceil((low + margin) / step - Fraction(1, 1000)) * step
        high = floor((high - margin) / step + Fraction(1, 1000)) * step
    if low > high:
        low = high = (Fraction(ends[0]) + Fraction(ends[1])) / 2
    if fact.operator == "=":
        return min(max(fact.value, low), high)
    return min(fact.value, high) if fact.operator == ">=" else max(fact.value, low)


def range_within_rounding(formula: Formula | None) -> Interval | None:
    """The formula's range over the corners of its facts' rounding, or None where it has no short closed form."""
    if formula is None or not is_closed(formula):
        return None
    rounded = list({id(t.how): t.how for t in terms(formula) if isinstance(t.how, Fact) and t.how.slack}.values())
    # A formula leaves out whatever a stated 0 or 1 makes irrelevant, which stops being so once that number moves.
    if len(rounded) > _MOST_CORNER_FACTS or any(fact.value in (0, 1) for fact in rounded):
        return None
    # Each fact varies along an axis of its own, so broadcasting visits every corner.
    values = {}
    for axis, fact in enumerate(rounded):
        middle, slack = float(fact.value), float(fact.slack)
        values[id(fact)] = np.array([max(middle - slack, 0.0), min(middle + slack, 1.0)]).reshape([2] + [1] * axis)
    with np.errstate(all="ignore"):
        results = np.asarray(
            recalculate(formula, lambda fact: values[id(fact)] if fact.slack else np.float64(fact.value))
        )
    return (float(results.min()), float(results.max())) if np.isfinite(results).all() else None
