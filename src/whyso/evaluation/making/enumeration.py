"""Probabilities in a small causal model, by listing every way that it can turn out.

Labels come from here, so it shares nothing with the engine that they are used to judge.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import product
from typing import NamedTuple

Values = Mapping[str, int]


@dataclass(frozen=True)
class Mechanism:
    """A two-state variable's chance of being present, in whole percent, for each state of its parents."""

    parents: tuple[str, ...]
    percents: Mapping[tuple[int, ...], int]


# Causes come before their effects.
Model = Mapping[str, Mechanism]


class AsIn(NamedTuple):
    """Sets a variable to whatever it is in an earlier world."""

    world: int


World = Mapping[str, int | AsIn]


def chance(model: Model, outcome: str, worlds: Sequence[World] = ({},), given: Values | None = None) -> float:
    """The probability that `outcome` is present in the last world, among units that meet `given` in the first."""
    units = _units(model, worlds, given or {})
    return sum(weight for weight, values in units if values[-1][outcome]) / sum(weight for weight, _ in units)


def _units(model: Model, worlds: Sequence[World], given: Values) -> list[tuple[int, list[dict[str, int]]]]:
    """Each kind of unit, with its weight and its values in every world. Weights are whole, so nothing is rounded."""
    units: list[tuple[int, list[dict[str, int]]]] = [(1, [{} for _ in worlds])]
    for name, mechanism in model.items():
        grown = []
        for weight, values in units:
            inputs = [tuple(own[parent] for parent in mechanism.parents) for own in values]
            # A unit responds to the same inputs in the same way in every world.
            met = list({key: None for key, world in zip(inputs, worlds, strict=True) if name not in world})
            scale = weight * 100 ** (len(worlds) - len(met))
            for responses in product((0, 1), repeat=len(met)):
                share = scale
                for key, response in zip(met, responses, strict=True):
                    share *= mechanism.percents[key] if response else 100 - mechanism.percents[key]
                states: list[int] = []
                for key, world in zip(inputs, worlds, strict=True):
                    setting = world[name] if name in world else responses[met.index(key)]
                    states.append(states[setting.world] if isinstance(setting, AsIn) else setting)
                if share and given.get(name, states[0]) == states[0]:
                    grown.append((share, [own | {name: state} for own, state in zip(values, states, strict=True)]))
        units = grown
    return units
