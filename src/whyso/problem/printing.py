"""Prints trees back as notation that parses to the same tree."""

import re
from collections.abc import Iterable, Mapping
from fractions import Fraction
from math import floor, log10

from whyso.problem.scanner import BARE_NAME
from whyso.problem.syntax import End, Number, Outcome, Potential, Probability, Product, Quantity, Shorthand, Sum

_BARE = re.compile(BARE_NAME)


def name(variable: str) -> str:
    return variable if _BARE.fullmatch(variable) else f'"{variable}"'


def number(value: float | Fraction, digits: int = 6) -> str:
    """With more digits near 1, so that the small chance of the opposite does not vanish."""
    near = float(value) + 0.0
    if 1e-12 < (gap := abs(1 - abs(near))) < 0.01:
        digits = min(digits - 2 - floor(log10(gap)), 15)
    return f"{near:.{digits}g}"


class Printer:
    """With `do`, a probability that lies in one world is written as an experiment."""

    def __init__(self, states: Mapping[str, tuple[str, ...]], do: bool = False) -> None:
        self.states = states
        self._do = do
        self._probabilities: dict[Probability, str] = {}

    def potential(self, potential: Potential) -> str:
        return name(potential.variable) + (f"[{self._setting(potential)}]" if potential.setting else "")

    def outcomes(self, outcomes: Iterable[Outcome]) -> str:
        return ", ".join(sorted(f"{self.potential(p)}={self.states[p.variable][state]}" for p, state in outcomes))

    def probability(self, probability: Probability) -> str:
        if probability not in self._probabilities:
            self._probabilities[probability] = self._probability(probability)
        return self._probabilities[probability]

    def _probability(self, probability: Probability) -> str:
        event, given = probability
        conditions = []
        if self._do and (world := probability.world()):
            conditions.append(f"do({self._setting(Potential('', world))})")
            event, given = (frozenset((Potential(p.variable), state) for p, state in part) for part in probability)
        if given:
            conditions.append(self.outcomes(given))
        return f"P({self.outcomes(event)}{' | ' if conditions else ''}{', '.join(conditions)})"

    def quantity(self, quantity: Quantity) -> str:
        match quantity:
            case Number(value):
                return number(value, 15)
            case Shorthand():
                return quantity.text
            case End(side, inner):
                return f"{side}({self.quantity(inner)})"
            case Sum(terms):
                text = " ".join(f"{'+' if sign > 0 else '-'} {self._within(term, Sum)}" for sign, term in terms)
                return text.removeprefix("+ ")
            case Product(factors):
                parts = (f"{'*' if power > 0 else '/'} {self._within(f, Sum, Product)}" for power, f in factors)
                return " ".join(parts).removeprefix("* ")
        return self.probability(quantity)

    def _within(self, quantity: Quantity, *bracketed: type) -> str:
        return f"({self.quantity(quantity)})" if isinstance(quantity, bracketed) else self.quantity(quantity)

    def _setting(self, potential: Potential) -> str:
        fixed = [(Potential(variable), value) for variable, value in potential.setting if isinstance(value, int)]
        nested = sorted(self.potential(value) for _, value in potential.setting if isinstance(value, Potential))
        return ", ".join(filter(None, [self.outcomes(fixed), *nested]))
