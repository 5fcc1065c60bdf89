"""Whether a program's numbers are the question's."""

import ast
import math
import re
from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction

from whyso.graphs.causal_pot.source import texts
from whyso.graphs.formalize.numbers import mentions

# States and indices.
_SMALL = 12
_TOLERANCE = Fraction(1, 10**6)
_LARGEST_SHOWN = Fraction(10**100)
_TABLE_SIZES = [10**power for power in range(2, 10)]
_EVEN_CHANCES = re.compile(r"\b(?:coins?|fair|dice|equal(?:ly)?|even(?:ly| chance| odds)|uniform\w*)\b", re.IGNORECASE)
_NUMBER_AS_TEXT = re.compile(r"\d{0,20}\.\d{1,20}|\d{1,20}(?:/[1-9]\d{0,20})?")
# The characters around it tell a decimal from a format such as 6.2f.
_DECIMAL_IN_TEXT = re.compile(r"(?<![\w.%:])\d{1,20}\.\d{1,20}(?![\w%]|\.\d)")


@dataclass(frozen=True)
class Written:
    """A number in a program. One written as a ratio of whole numbers has them as its parts."""

    value: Fraction
    parts: tuple[Fraction, ...] = ()

    def __str__(self) -> str:
        return "/".join(f"{float(min(number, _LARGEST_SHOWN)):.12g}" for number in self.parts or [self.value])


class Stated:
    """The numbers of a question."""

    def __init__(self, question: str) -> None:
        found = mentions(question)
        self._values = {mention.value for mention in found}
        self._even_chances = bool(_EVEN_CHANCES.search(question))
        shares = {value for value in self._values if 0 < value < 1}
        shares |= {1 - share for share in shares}
        self._forms = self._values | shares | {share * size for share in shares for size in _TABLE_SIZES}
        self._forms |= {value / 100 for value in self._values if 2 < value <= 100}
        self._forms -= {0, 1}
        self.has_numbers = bool(self._forms)
        self.has_probabilities = any(mention.needed for mention in found)

    def used_in(self, nodes: list[ast.AST]) -> bool:
        return any(self._forms.intersection((number.value, *number.parts)) for number in _written(nodes))

    def invented_in(self, nodes: list[ast.AST]) -> list[str]:
        """The numbers that are neither the question's nor such as any program needs."""
        typed = [Written(Fraction(found)) for text in texts(nodes) for found in _DECIMAL_IN_TEXT.findall(text)]
        return list(dict.fromkeys(str(number) for number in [*_written(nodes), *typed] if not self._allows(number)))

    def _allows(self, number: Written) -> bool:
        value = number.value
        if value in self._forms or value <= _TOLERANCE:
            return True
        if value.denominator == 1:
            return value <= _SMALL or value % 100 == 0
        if number.parts and number.parts[1] > 2 and self._values.issuperset(number.parts):
            return True
        return self._even_chances and value.numerator == 1 and value.denominator <= _SMALL


def _written(nodes: list[ast.AST]) -> Iterator[Written]:
    """The nodes must come in an order that has each before its children."""
    passed: set[ast.AST] = set()
    for node in nodes:
        if node in passed:
            continue
        operands = _divided(node)
        parts = [part for part in map(_number, operands) if part is not None and part.denominator == 1]
        if len(parts) == len(operands) == 2 and parts[1]:
            passed.update(operands)
            yield Written(parts[0] / parts[1], tuple(parts))
        elif (value := _number(node)) is not None:
            yield Written(value)
        else:
            passed.update(_no_data(node))


def _divided(node: ast.AST) -> list[ast.expr]:
    match node:
        case ast.BinOp(op=ast.Div()):
            return [node.left, node.right]
        case ast.Call(func=ast.Name(id="Fraction" | "F" | "Rational") | ast.Attribute(attr="Fraction" | "Rational")):
            return node.args
    return []


def _no_data(node: ast.AST) -> list[ast.AST]:
    """The children that only lay out text or digits, or that set the bar for "more likely than not"."""
    match node:
        case ast.BinOp(op=ast.Mult(), left=ast.Constant(value=str())):
            return [node.right]
        case ast.Call(func=ast.Name(id="round"), args=[_, places]):
            return [places]
        case ast.FormattedValue(format_spec=ast.JoinedStr(values=values)):
            return [*values]
        case ast.Compare():
            return [side for side in (node.left, *node.comparators) if _is_half(side)]
    return []


def _is_half(node: ast.expr) -> bool:
    return _number(node) == Fraction(1, 2) or [_number(part) for part in _divided(node)] == [1, 2]


def _number(node: ast.AST) -> Fraction | None:
    match node:
        case ast.Constant(value=int(whole)):
            return Fraction(whole)
        case ast.Constant(value=float(decimal)) if math.isfinite(decimal):
            return Fraction(repr(decimal))
        case ast.Constant(value=str(text)) if _NUMBER_AS_TEXT.fullmatch(text):
            return Fraction(text)
    return None
