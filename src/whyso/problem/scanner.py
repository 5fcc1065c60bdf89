"""Reads the tokens of one line of notation, and points at the column when one is wrong."""

import re
from fractions import Fraction
from typing import NoReturn, Self

from whyso.problem import limits
from whyso.problem.errors import InvalidInput, LimitExceeded
from whyso.problem.syntax import Number

BARE_NAME = r"[^\W\d]\w*(?:-\w+)*"
_NAME = re.compile(rf'({BARE_NAME})|"([^"]+)"')
_NUMBER = re.compile(r"([0-9]*)(?:\.([0-9]+))?(?:[eE]([+-]?[0-9]+))?(\s*%)?")
_SPACE = re.compile(r"\s*")
# One character for one, so that columns stay true.
_TYPOGRAPHY = str.maketrans("−–×∣“”¬", '--*|""~')
_MOST_DIGITS = 200


class Scanner:
    def __init__(self, text: str, where: str) -> None:
        if len(text) > limits.LINE_CHARACTERS:
            raise LimitExceeded(f"{where} has {len(text):,} characters; the limit is {limits.LINE_CHARACTERS:,}.")
        self.text = text if text.isascii() else text.translate(_TYPOGRAPHY)
        self.where = where
        self.position = 0
        self._depth = 0
        self.advance(0)

    def advance(self, length: int) -> None:
        self.position += length
        if self.text[self.position : self.position + 1].isspace():
            self.position = _SPACE.match(self.text, self.position).end()  # type: ignore[union-attr]

    def since(self, start: int) -> str:
        return self.text[start : self.position].strip()

    def sees(self, symbol: str) -> bool:
        return self.text.startswith(symbol, self.position)

    def take(self, *symbols: str) -> str:
        """Consume the first of the symbols that comes next, and return it, or else the empty string."""
        for symbol in symbols if self.text.startswith(symbols, self.position) else ():
            if self.text.startswith(symbol, self.position):
                self.advance(len(symbol))
                return symbol
        return ""

    def expect(self, symbol: str, wanted: str = "") -> None:
        if not self.take(symbol):
            self.expected(wanted or f"'{symbol}'")

    def match(self, pattern: re.Pattern[str]) -> re.Match[str] | None:
        found = pattern.match(self.text, self.position)
        if found:
            self.advance(len(found[0]))
        return found

    def keyword(self, word: str) -> bool:
        found = _NAME.match(self.text, self.position)
        if found is None or found[0].lower() != word:
            return False
        self.advance(len(word))
        return True

    def name(self, wanted: str = "a variable") -> str:
        found = self.match(_NAME) or self.expected(wanted)
        return found[1] or found[2]

    def number(self) -> Number | None:
        """A decimal or percentage, with half a unit of its last digit as slack unless it is exact."""
        start = self.position
        found = _NUMBER.match(self.text, start)
        if found is None or not (found[1] or found[2]):
            return None
        whole, decimals, exponent, percent = found.groups("")
        if len(found[0]) > _MOST_DIGITS or abs(int(exponent or 0)) > _MOST_DIGITS:
            self.fail(f"a number may have at most {_MOST_DIGITS} digits", start)
        self.advance(len(found[0]))
        shift = int(exponent or 0) - len(decimals) - (2 if percent else 0)
        up, down = 10 ** max(shift, 0), 10 ** max(-shift, 0)
        exact = not (decimals or exponent) and (not percent or int(whole) in (0, 100))
        return Number(Fraction(int(whole + decimals) * up, down), Fraction(0 if exact else up, 2 * down))

    def finish(self) -> None:
        if self.position < len(self.text):
            self.expected("the end of the line")

    def nested(self) -> Self:
        """Use in a `with` around whatever may recur."""
        return self

    def __enter__(self) -> None:
        self._depth += 1
        if self._depth > limits.NESTING:
            raise LimitExceeded(f"{self.where} is nested more than {limits.NESTING} deep, which is the limit.")

    def __exit__(self, *error: object) -> None:
        self._depth -= 1

    def expected(self, wanted: str) -> NoReturn:
        rest = self.text[self.position :]
        self.fail(f"expected {wanted}, found {repr(rest.split()[0][:20]) if rest else 'the end of the line'}")

    def fail(self, message: str, position: int | None = None) -> NoReturn:
        column = self.position if position is None else position
        start = max(0, column - 60)
        shown = "".join(c if c.isprintable() else " " for c in self.text[start : column + 40])
        caret = " " * (column - start) + "^"
        raise InvalidInput(f"{self.where}, column {column + 1}: {message}.\n  {shown}\n  {caret}")
