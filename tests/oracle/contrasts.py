"""Risk differences and ratios, odds ratios, and effects within groups, each with its exact value."""

from fractions import Fraction
from itertools import permutations
from random import Random
from typing import NamedTuple

from oracle.models import Event, Model, Outcome
from oracle.statements import Quantity, chance, combine


class Contrast(NamedTuple):
    quantity: Quantity
    relation: str
    slack: Fraction

    def written(self, digits: int | None = None) -> str:
        number = self.quantity.value + self.slack * abs(self.quantity.value)
        return f"{self.quantity.text} {self.relation} {number if digits is None else f'{float(number):.{digits}f}'}"


def risks(model: Model, x: str, y: str, *, causal: bool, group: Event = (), high: int = 1) -> list[Quantity]:
    """The chance of y's second state at x's `high` state, and at the other of x's first two."""
    if causal:
        return [chance(model, [(Outcome(y, ((x, state),)), 1)], group) for state in (high, 1 - high)]
    return [chance(model, [(Outcome(y), 1)], [(Outcome(x), state), *group]) for state in (high, 1 - high)]


def _draw_ends(random: Random, model: Model) -> tuple[str, str, list[str]]:
    pairs = list(permutations(model.nameable, 2))
    x, y = random.choice([(a, b) for a, b in pairs if a in model.ancestors(b)] or pairs)
    return x, y, [v for v in model.nameable if v not in (x, y)]


def _levels(model: Model, v: str, high: int) -> str:
    return f"{v}={model.states[v][high]} vs {model.states[v][1 - high]}"


def _draw_group(random: Random, model: Model, others: list[str], share: float) -> tuple[Event, str]:
    if not others or random.random() > share:
        return [], ""
    v, state = random.choice(others), random.randrange(2)
    return [(Outcome(v), state)], f" | {v}={model.states[v][state]}"


def draw_contrast(random: Random, model: Model) -> Quantity:
    x, y, others = _draw_ends(random, model)
    sense, scale, high = (
        random.choice(["causal", "observed"]),
        random.choice(["RD", "RR", "OR"]),
        random.choice([0, 1, 1]),
    )
    group, among = _draw_group(random, model, others, 0.3)
    p, q = (risk.value for risk in risks(model, x, y, causal=sense == "causal", group=group, high=high))
    value = None
    if p is not None and q is not None:
        top, bottom = {"RD": (p - q, 1), "RR": (p, q), "OR": (p * (1 - q), q * (1 - p))}[scale]
        value = top / bottom if bottom else None
    return Quantity(f"{sense}_{scale}({_levels(model, x, high)} -> {y}={model.states[y][1]}{among})", value)


def draw_contrast_facts(random: Random, model: Model) -> list[Contrast]:
    quantities = [draw_contrast(random, model) for _ in range(random.randint(1, 3))]
    relations = random.choices([("=", 0), ("<=", 1), (">=", -1)], [4, 1, 1], k=len(quantities))
    return [
        Contrast(quantity, relation, sign * Fraction(random.choice([0, 1]), 10))
        for quantity, (relation, sign) in zip(quantities, relations, strict=True)
        if quantity.value is not None
    ]


def draw_group_effect(random: Random, model: Model) -> Quantity:
    """The effect in a subgroup, among compliers, or both."""
    x, y, others = _draw_ends(random, model)
    levers = [v for v in others if v in model.ancestors(x)]
    kind, by = "ATE", ""
    group, among = _draw_group(random, model, others, 0.2 if levers else 1)
    if levers:
        z, urged = random.choice(levers), random.randrange(2)
        kind, by = "LATE", f" by {_levels(model, z, urged)}"
        group += [(Outcome(x, ((z, urged),)), 1), (Outcome(x, ((z, 1 - urged),)), 0)]
    treated, untreated = risks(model, x, y, causal=True, group=group)
    text = f"{kind}({_levels(model, x, 1)} -> {y}={model.states[y][1]}{by}{among})"
    return Quantity(text, combine(treated, "-", untreated).value)
