"""Random structural models, small enough to list every unit."""

import math
from dataclasses import dataclass, field
from fractions import Fraction
from itertools import combinations
from random import Random

import numpy as np


@dataclass(frozen=True)
class Outcome:
    """A variable in the world where each setting holds. A setting's value is a state's index or another Outcome."""

    variable: str
    settings: tuple[tuple[str, "int | Outcome"], ...] = ()


Event = list[tuple[Outcome, int]]


@dataclass
class Model:
    states: dict[str, list[str]] = field(default_factory=dict)  # In causal order.
    parents: dict[str, list[str]] = field(default_factory=dict)
    confounded: list[tuple[str, str]] = field(default_factory=list)
    unobserved: list[str] = field(default_factory=list)
    anonymous: list[str] = field(default_factory=list)  # Unobserved, and named nowhere but in the graph.
    equations: dict[str, str] = field(default_factory=dict)
    noises: dict[str | tuple[str, str], list[int]] = field(default_factory=dict)  # Each value's weight.
    tables: dict[str, np.ndarray] = field(default_factory=dict)  # Axes: parents, shared noises, own noise.

    def list_units(self) -> None:
        grid = np.indices([len(weights) for weights in self.noises.values()]).reshape(len(self.noises), -1)
        self.noise_values = dict(zip(self.noises, grid, strict=True))
        kind = np.int64 if math.prod(map(sum, self.noises.values())) < 2**62 else object
        self.weights = math.prod(np.array(w, dtype=kind)[self.noise_values[n]] for n, w in self.noises.items())

    @property
    def nameable(self) -> list[str]:
        return [v for v in self.states if v not in self.anonymous]

    @property
    def observed(self) -> list[str]:
        return [v for v in self.states if v not in self.unobserved]

    def shared(self, variable: str) -> list[tuple[str, str]]:
        return [pair for pair in self.confounded if variable in pair]

    def ancestors(self, variable: str) -> set[str]:
        return {a for parent in self.parents[variable] for a in {parent} | self.ancestors(parent)}

    def values(self, outcome: Outcome) -> np.ndarray:
        """The outcome's state in every unit."""
        world = {
            name: self.values(to) if isinstance(to, Outcome) else np.full(len(self.weights), to)
            for name, to in outcome.settings
        }
        for v in self.states:
            if v not in world:
                noises = [self.noise_values[noise] for noise in [*self.shared(v), v]]
                world[v] = self.tables[v][(*(world[parent] for parent in self.parents[v]), *noises)]
            if v == outcome.variable:
                break
        return world[outcome.variable]

    def mass(self, event: Event) -> int:
        holds = np.ones(len(self.weights), dtype=bool)
        for outcome, state in event:
            holds &= self.values(outcome) == state
        return int(self.weights[holds].sum())

    def probability(self, event: Event, given: Event) -> Fraction | None:
        total = self.mass(given)
        return Fraction(self.mass(event + given), total) if total else None

    def effects(self, cause: str, effect: str) -> np.ndarray:
        return self.values(Outcome(effect, ((cause, 1),))) - self.values(Outcome(effect, ((cause, 0),)))

    def is_monotonic(self, cause: str, effect: str, sign: int) -> bool:
        return bool((sign * self.effects(cause, effect) >= 0).all())

    def has_constant_effect(self, cause: str, effect: str) -> bool:
        """Whether the average effect is the same at every value of every noise that reaches the cause."""
        stratum = np.zeros(len(self.weights), dtype=int)
        for noise in {n for v in self.ancestors(cause) | {cause} for n in [*self.shared(v), v]}:
            stratum = stratum * len(self.noises[noise]) + self.noise_values[noise]
        gains = self.effects(cause, effect) * self.weights
        averages = (
            Fraction(int(gains[stratum == s].sum()), int(self.weights[stratum == s].sum())) for s in np.unique(stratum)
        )
        first = next(averages)
        return all(average == first for average in averages)

    def outline(self) -> dict:
        """The fields of a Problem that say what the variables and edges are."""
        edges = [f"{parent} -> {v}" for v in self.states for parent in self.parents[v]]
        return {
            "variables": {v: self.states[v] for v in self.nameable},
            "graph": edges + [f"{a} <-> {b}" for a, b in self.confounded],
            "unobserved": self.unobserved,
        }


def draw_model(random: Random, *, positive: bool = False, rare: bool = False, most: int = 5) -> Model:
    """With `positive`, every state is possible whatever its causes. With `rare`, some have odds down to 1e-9."""
    model = Model()
    # Shuffled, so that alphabetical order is no guide to causal order.
    names = random.sample("ABCDE", min(most, random.choice([2, 3, 3, 3, 4, 4, 4, 5])))
    density = random.choice([0.5, 0.7, 0.9])
    for i, v in enumerate(names):
        model.states[v] = random.choices([["0", "1"], ["off", "on"], ["low", "mid", "high"]], [7, 1, 1.2])[0]
        model.parents[v] = [p for p in names[:i] if random.random() < density][-3:]
    pairs = list(combinations(names, 2))
    model.confounded = random.sample(pairs, min(len(pairs), random.choice([0, 0, 0, 1, 1, 2, 3])))
    linked = [v for v in names if any(v in parents for parents in model.parents.values())]
    if len(names) > 2 and linked and random.random() < 0.3:
        model.unobserved = [random.choice(linked)]
        if random.random() < 0.6:
            model.anonymous = model.unobserved
            model.states[model.anonymous[0]] = list("012345")[: random.randint(3, 4)]
    for pair in model.confounded:
        model.noises[pair] = [random.randint(1, 5) for _ in range(random.randint(2, 3))]
    logical = 0 if positive else random.choice([0, 0, 0.3, 0.9])
    for v in names:
        simple = all(model.states[u] == ["0", "1"] for u in [v, *model.parents[v]])
        if simple and model.parents[v] and random.random() < logical:
            _draw_equation(random, model, v)
        else:
            _draw_mechanism(random, model, v, positive or random.random() < 0.5)
    if rare:
        for weights in random.sample(list(model.noises.values()), 2):
            weights[random.randrange(len(weights))] *= 10 ** random.randint(4, 8)
    model.list_units()
    return model


def _shape(model: Model, v: str) -> list[int]:
    noises = [len(model.noises[noise]) for noise in [*model.shared(v), v]]
    return [len(model.states[parent]) for parent in model.parents[v]] + noises


def _draw_mechanism(random: Random, model: Model, v: str, positive: bool) -> None:
    count = len(model.states[v])
    model.noises[v] = [random.randint(1, 9) for _ in range(random.randint(2, 3) + count * positive)]
    shape = _shape(model, v)
    table = np.array([random.randrange(count) for _ in range(math.prod(shape))]).reshape(shape)
    style = random.choice(["any", "any", "rising", "falling", "additive"])
    if model.parents[v] and style != "any":
        axis = random.randrange(len(model.parents[v]))
        table = np.moveaxis(table, axis, 0)
        if style == "additive":
            # One noise value follows this parent alone and the rest ignore it, so its effect is constant.
            table[:] = table[0]
            for state in range(len(table)):
                table[state, ..., -1] = state % count
        else:
            table = np.sort(table, axis=0)[:: 1 if style == "rising" else -1].copy()
        table = np.moveaxis(table, 0, axis)
    if positive:
        table[..., :count] = range(count)
    model.tables[v] = table


def _draw_equation(random: Random, model: Model, v: str) -> None:
    model.noises[v] = [1]
    columns = dict(zip(model.parents[v], np.indices(_shape(model, v)).astype(bool), strict=False))

    def formula(names: list[str]) -> tuple[str, np.ndarray]:
        if len(names) == 1:
            text, truth = names[0], columns[names[0]]
        else:
            cut = random.randrange(1, len(names))
            (left, a), (right, b) = formula(names[:cut]), formula(names[cut:])
            text, truth = random.choice([(f"({left} and {right})", a & b), (f"({left} or {right})", a | b)])
        return (f"(not {text})", ~truth) if random.random() < 0.3 else (text, truth)

    text, truth = formula(model.parents[v] + random.choices(model.parents[v], k=random.choice([0, 0, 0, 2])))
    model.equations[v] = f"{v} = {text}"
    model.tables[v] = truth.astype(int)
