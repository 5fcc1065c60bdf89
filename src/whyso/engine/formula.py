"""The arithmetic behind a result, as a tree that can be printed and recalculated."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import reduce
from operator import add, mul, sub, truediv
from typing import Any, Literal, TypeAlias

from whyso.engine.intervals import Interval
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


def terms(formula: Formula) -> Iterator[Term]:
    """Each term once, every one before those that it is calculated from."""
    seen: set[Term] = set()
    level = [formula]
    for part in level:
        if isinstance(part, Operation):
            level += part.parts
        elif isinstance(part, Term) and part not in seen:
            seen.add(part)
            yield part
            if not isinstance(part.how, Fact | str):
                level.append(part.how)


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
