"""The arithmetic behind a result, as a tree that can be printed and recalculated."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import reduce
from math import inf, isclose
from operator import add, mul, sub, truediv
from typing import Any, Literal, TypeAlias

from whyso.engine.intervals import Interval, inverse, plus, times
from whyso.problem.syntax import Fact, Quantity

# structure: the graph, equations and assumptions alone fix it. irrelevant: any value gives the same result.
# solved: it has no short formula. summed: by variable elimination. open: the facts leave it a range.
Reason: TypeAlias = Literal["structure", "irrelevant", "solved", "summed", "open"]


@dataclass(frozen=True, eq=False)
class Term:
    """A named quantity, its value or range, and how that is known."""

    quantity: Quantity
    bounds: Interval
    how: "Formula | Fact | Reason"


@dataclass(frozen=True, eq=False)
class Operation:
    symbol: Literal["+", "-", "*", "/"]
    parts: "tuple[Formula, ...]"


Formula: TypeAlias = Term | Operation | Fraction
_APPLY = {"+": add, "-": sub, "*": mul, "/": truediv}


def operation(symbol: Literal["+", "-", "*", "/"], parts: Sequence[Formula]) -> Formula:
    if not parts:
        return Fraction(symbol == "*")
    return Operation(symbol, tuple(parts)) if len(parts) > 1 else parts[0]


def weighted_sum(terms: Sequence[tuple[Fraction, Formula]]) -> Formula:
    added: list[Formula] = []
    taken: list[Formula] = []
    for weight, term in terms:
        if weight and term != 0:
            (added if weight > 0 else taken).append(term if abs(weight) == 1 else Operation("*", (abs(weight), term)))
    return operation("-", [operation("+", added), *taken])


def terms(formula: Formula) -> list[Term]:
    """Each term once, every one after those that it is calculated from."""
    found: dict[Term, None] = {}

    def visit(part: Formula) -> None:
        if isinstance(part, Operation):
            for inner in part.parts:
                visit(inner)
        elif isinstance(part, Term) and part not in found:
            if not isinstance(part.how, Fact | str):
                visit(part.how)
            found[part] = None

    visit(formula)
    return list(found)


def plain_range(formula: Formula) -> Interval:
    """The formula's range if each of its terms varied on its own."""
    if not isinstance(formula, Operation):
        return formula.bounds if isinstance(formula, Term) else (formula, formula)
    found, *others = map(plain_range, formula.parts)
    for low, high in others:
        if formula.symbol in "+-":
            found = plus(found, (low, high) if formula.symbol == "+" else (-high, -low))
        elif formula.symbol == "/" and low == high == 0:
            return -inf, inf
        else:
            found = times(found, (low, high) if formula.symbol == "*" else inverse((low, high)))
    return found


def reproduces(formula: Formula, interval: Interval) -> bool:
    """Whether a calculator gets the interval from the ends of the formula's terms."""
    return all(isclose(a, b, abs_tol=1e-12) for a, b in zip(plain_range(formula), interval, strict=True))


def is_closed(formula: Formula) -> bool:
    """Whether the formula goes all the way down to stated facts."""
    return not any(term.how in ("solved", "summed", "open") for term in terms(formula))


def recalculate(formula: Formula, value_of: Callable[[Fact], Any]) -> Any:
    """A closed formula's value with other numbers, or arrays of them, in place of the facts."""
    known: dict[Term, Any] = {}

    def value(part: Formula) -> Any:
        if isinstance(part, Operation):
            return reduce(_APPLY[part.symbol], map(value, part.parts))
        if not isinstance(part, Term):
            return float(part)
        if part not in known:
            if isinstance(part.how, Fact):
                known[part] = value_of(part.how)
            else:
                known[part] = float(part.bounds[0]) if isinstance(part.how, str) else value(part.how)
        return known[part]

    return value(formula)
