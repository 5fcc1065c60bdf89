"""True facts and random queries about a model, written in the notation, each with its exact value."""

import operator
import re
from fractions import Fraction
from itertools import permutations, product
from random import Random
from typing import NamedTuple

from oracle.models import Event, Model, Outcome


class Quantity(NamedTuple):
    text: str
    value: Fraction | None  # None where a condition is impossible or a divisor is 0.


class Fact(NamedTuple):
    quantity: Quantity
    relation: str = "="
    slack: Fraction = Fraction(0)

    def written(self, digits: int | None = None) -> str:
        number = min(max(self.quantity.value + self.slack, 0), 1)
        return f"{self.quantity.text} {self.relation} {number if digits is None else f'{float(number):.{digits}f}'}"

    def counted(self, scale: int) -> str:
        """As a sample that happens to be in just the true proportion, where one of a sane size can be."""
        value = self.quantity.value
        if self.relation != "=" or value.denominator > 10**8:
            return self.written()
        return f"{self.quantity.text} = {value.numerator * scale} of {value.denominator * scale}"


def _outcome_text(model: Model, outcome: Outcome) -> str:
    settings = [
        _outcome_text(model, to) if isinstance(to, Outcome) else f"{name}={model.states[name][to]}"
        for name, to in outcome.settings
    ]
    return outcome.variable + (f"[{', '.join(settings)}]" if settings else "")


def _event_texts(model: Model, event: Event) -> list[str]:
    return [f"{_outcome_text(model, outcome)}={model.states[outcome.variable][state]}" for outcome, state in event]


def chance(model: Model, event: Event, given: Event = (), do: tuple[tuple[str, int], ...] = ()) -> Quantity:
    conditions = _event_texts(model, given)
    if do:
        conditions.insert(0, f"do({', '.join(f'{name}={model.states[name][to]}' for name, to in do)})")
    text = f"P({', '.join(_event_texts(model, event))}{' | ' if conditions else ''}{', '.join(conditions)})"
    moved = [[(Outcome(o.variable, o.settings + do), state) for o, state in part] for part in (event, given)]
    return Quantity(text, model.probability(*moved))


def read_chance(model: Model, text: str) -> Quantity | None:
    """The value of a `P(...)` that the product wrote, or None for any other text."""
    if not re.fullmatch(r"P\([^+*/<>]*\)", text):
        return None
    tokens = re.findall(r"\w+|\S", text[2:])[::-1]

    def item() -> tuple[Outcome, int | None]:
        name, settings = tokens.pop(), []
        while tokens[-1] == "[" or (settings and tokens[-1] == ","):
            tokens.pop()
            inner, state = item()
            settings.append((inner.variable, inner if state is None else state))
        if settings:
            tokens.pop()
        if tokens[-1] != "=":
            return Outcome(name, tuple(settings)), None
        tokens.pop()
        return Outcome(name, tuple(settings)), model.states[name].index(tokens.pop())

    event, given, do = [], [], []
    part = event
    while tokens:
        if tokens[-2:] == ["(", "do"]:
            del tokens[-2:]
            part = do
        part.append(item())
        if (mark := tokens.pop()) != ",":
            if mark == ")" and tokens:
                tokens.pop()
            part = given
    return chance(model, event, given, tuple((outcome.variable, state) for outcome, state in do))


def _plain(names, states) -> Event:
    return [(Outcome(name), state) for name, state in zip(names, states, strict=True)]


def _assignments(model: Model, names):
    return product(*(range(len(model.states[name])) for name in names))


def _table(model: Model, variable: str, given: list[str], *, forced: bool = False) -> list[Quantity]:
    return [
        chance(model, _plain([variable], [state]), do=tuple(zip(given, row, strict=True)))
        if forced
        else chance(model, _plain([variable], [state]), _plain(given, row))
        for row in _assignments(model, given)
        for state in range(1, len(model.states[variable]))
    ]


def full_table(random: Random, model: Model) -> list[Fact]:
    """The whole distribution of the observed variables, as joint cells or as a chain of conditionals."""
    names = model.observed
    if random.random() < 0.3:
        return [Fact(chance(model, _plain(names, row))) for row in _assignments(model, names)]
    if random.random() < 0.3:
        names = random.sample(names, len(names))
    return [Fact(q) for i, v in enumerate(names) for q in _table(model, v, names[:i]) if q.value is not None]


def _event(random: Random, model: Model, names: list[str]) -> Event:
    return _plain(names, [random.randrange(len(model.states[name])) for name in names])


def _draw_chance(random: Random, model: Model, *, do: bool) -> Quantity:
    names = random.sample(model.nameable, len(model.nameable))
    forced = [names.pop() for _ in range(min(len(names) - 1, random.choice([1, 1, 1, 2])) if do else 0)]
    if random.random() < 0.6:
        names.sort(key=list(model.states).index)
    event = [names.pop() for _ in range(min(len(names), random.choice([1, 1, 1, 2])))]
    given = random.sample(names, min(len(names), random.choice([0, 0, 1] if do else [0, 1, 1, 2])))
    settings = tuple((name, random.randrange(len(model.states[name]))) for name in forced)
    return chance(model, _event(random, model, event), _event(random, model, given), settings)


def _draw_outcome(random: Random, model: Model, variable: str, depth: int) -> Outcome:
    causes = [v for v in model.nameable if v != variable and (v in model.ancestors(variable) or random.random() < 0.2)]
    settings = []
    for name in random.sample(causes, min(len(causes), random.choice([1, 1, 2]))):
        nested = _draw_outcome(random, model, name, depth - 1) if depth and random.random() < 0.3 else Outcome(name)
        settings.append((name, nested if nested.settings else random.randrange(len(model.states[name]))))
    return Outcome(variable, tuple(settings))


def _draw_counterfactual(random: Random, model: Model) -> Quantity:
    def atom() -> tuple[Outcome, int]:
        variable = random.choice(model.nameable + model.nameable[-2:])
        return _draw_outcome(random, model, variable, 2), random.randrange(len(model.states[variable]))

    given = _event(random, model, random.sample(model.nameable, random.choice([0, 1, 1, 2])))
    return chance(model, [atom() for _ in range(random.choice([1, 1, 2]))], given + [atom()] * (random.random() < 0.1))


def draw_facts(random: Random, model: Model) -> list[Fact]:
    style = random.choice(["mechanisms", "mechanisms", "table", "table", "tables", "scraps"])
    quantities = []
    if style == "table":
        quantities = [fact.quantity for fact in full_table(random, model)]
    elif style != "scraps":
        for v in model.nameable:
            pool = model.parents[v] if style == "mechanisms" else [u for u in model.states if random.random() < 0.4]
            given = [u for u in pool if u != v and u in model.nameable]
            if v not in model.equations:
                quantities += _table(model, v, given, forced=random.random() < 0.15)
    kept = random.choice([1, 1, 0.9, 0.6])
    quantities = [quantity for quantity in quantities if random.random() < kept]
    for _ in range(random.randint(2, 7) if style == "scraps" else random.choice([0, 0, 1, 3])):
        counterfactual = random.random() < 0.05
        quantities.append(
            _draw_counterfactual(random, model)
            if counterfactual
            else _draw_chance(random, model, do=random.random() < 0.4)
        )
    loose = random.choice([0, 0, 0.1, 0.5])
    facts = []
    for quantity in quantities:
        if quantity.value is not None:
            relation, sign = random.choice([("<=", 1), (">=", -1)]) if random.random() < loose else ("=", 0)
            facts.append(Fact(quantity, relation, sign * Fraction(random.choice([0, 1, 10]), 100)))
    random.shuffle(facts)
    return facts


def draw_assumptions(random: Random, model: Model) -> list[str]:
    """Some of the assumptions that hold in the model."""
    true = []
    for x, y in permutations([v for v in model.nameable if len(model.states[v]) == 2], 2):
        if x in model.ancestors(y):
            if model.is_monotonic(x, y, 1):
                true.append(f"monotonic({x} -> {y})")
            if model.is_monotonic(x, y, -1):
                true.append(f"monotonic({x} -> {y}={model.states[y][0]})")
            if model.has_constant_effect(x, y):
                true.append(f"constant_effect({x} -> {y})")
    share = random.choice([0, 0.5, 1])
    return [assumption for assumption in true if random.random() < share]


def combine(left: Quantity, symbol: str, right: Quantity) -> Quantity:
    undefined = left.value is None or right.value is None or (symbol == "/" and right.value == 0)
    operation = {"+": operator.add, "-": operator.sub, "*": operator.mul, "/": operator.truediv}[symbol]
    return Quantity(f"({left.text} {symbol} {right.text})", None if undefined else operation(left.value, right.value))


def draw_shorthand(random: Random, model: Model, kind: str, names: list[str]) -> Quantity:
    pairs = list(permutations(names, 2))
    x, y = random.choice([(a, b) for a, b in pairs if a in model.ancestors(b)] or pairs)
    # With two states, naming the baseline as the event swaps the two.
    x1, y1 = (random.choice([0, 1, 1, 1]) if len(model.states[v]) == 2 else None for v in (x, y))
    if x1 is None:
        return _draw_contrast(random, model, x, y)
    if y1 is None and kind in ("PN", "PS", "PNS"):
        kind = "ATE"
    y1 = random.randrange(3) if y1 is None else y1
    x0, y0 = 1 - x1, 1 - y1
    ends = [v if s == 1 and len(model.states[v]) == 2 else f"{v}={model.states[v][s]}" for v, s in [(x, x1), (y, y1)]]

    def at(state: int, *more) -> Outcome:
        return Outcome(y, ((x, state), *more))

    def difference(first: Outcome, second: Outcome, given: Event = ()) -> Fraction | None:
        return combine(chance(model, [(first, y1)], given), "-", chance(model, [(second, y1)], given)).value

    others = [v for v in names if v not in (x, y)]
    mediators = [m for m in model.parents[y] if x in model.ancestors(m)]
    suffix = ""
    if kind in ("NDE", "NIE") and others and (random.random() < 0.5 or not mediators):
        mediators = random.sample(others, random.randint(1, min(2, len(others))))
        suffix = f" via {', '.join(mediators)}"
    if (kind == "CDE" and not others) or (kind in ("NDE", "NIE") and not mediators):
        kind = "ATE"
    if kind == "CDE":
        held = (random.choice(others), random.randrange(2))
        suffix, value = f" at {held[0]}={model.states[held[0]][held[1]]}", difference(at(x1, held), at(x0, held))
    elif kind in ("NDE", "NIE"):
        direct, indirect = (x1, x0) if kind == "NDE" else (x0, x1)
        value = difference(at(direct, *((m, Outcome(m, ((x, indirect),))) for m in mediators)), at(x0))
    elif kind in ("ATE", "ETT"):
        value = difference(at(x1), at(x0), _plain([x], [x1]) if kind == "ETT" else [])
    elif kind == "PN":
        value = model.probability([(at(x0), y0)], _plain([x, y], [x1, y1]))
    elif kind == "PS":
        value = model.probability([(at(x1), y1)], _plain([x, y], [x0, y0]))
    else:
        value = model.probability([(at(x1), y1), (at(x0), y0)], [])
    return Quantity(f"{kind}({ends[0]} -> {ends[1]}{suffix})", value)


def _draw_contrast(random: Random, model: Model, x: str, y: str) -> Quantity:
    event = _event(random, model, [y])
    first, second = (chance(model, event, do=((x, state),)) for state in random.sample(range(len(model.states[x])), 2))
    return combine(first, "-", second)


def draw_quantity(random: Random, model: Model, depth: int = 2) -> Quantity:
    kind = random.choices(["see", "do", "imagine", "shorthand", "arithmetic"], [2, 2, 2, 5, 1.5 * depth])[0]
    if kind == "arithmetic":
        number = Fraction(random.randint(1, 8), 4)
        right = draw_quantity(random, model, 0) if random.random() < 0.8 else Quantity(str(float(number)), number)
        return combine(draw_quantity(random, model, depth - 1), random.choice("--+*//"), right)
    if kind == "shorthand":
        name = random.choice(["ATE", "ATE", "ETT", "CDE", "NDE", "NIE", "PN", "PS", "PNS"])
        return draw_shorthand(random, model, name, model.nameable)
    return _draw_counterfactual(random, model) if kind == "imagine" else _draw_chance(random, model, do=kind == "do")


class Query(NamedTuple):
    text: str
    value: Fraction | None
    answer: str | None = None


def draw_query(random: Random, model: Model, left: Quantity | None = None) -> Query:
    left = left or draw_quantity(random, model)
    if left.value is None or random.random() < 0.5:
        return Query(*left)
    number = random.choice([Fraction(0), Fraction(0), Fraction(1, 2), Fraction(1), left.value])
    right = draw_quantity(random, model, 0) if random.random() < 0.25 else Quantity(str(number), number)
    if right.value is None or 0 < abs(left.value - right.value) < 1e-8:  # Too near the tolerance to call.
        return Query(*left)
    relations = {">": operator.gt, "<": operator.lt, ">=": operator.ge, "<=": operator.le, "=": operator.eq}
    symbol = random.choice(list(relations))
    holds = relations[symbol](left.value, right.value)
    return Query(f"{left.text} {symbol} {right.text}", left.value, "yes" if holds else "no")
