"""Ids, labels and group names, from cells as people type them."""

import math
import re
from typing import Any

from whyso.problem.answer import Verdict
from whyso.problem.errors import InvalidInput

_VERDICTS: dict[str, Verdict] = {
    **dict.fromkeys(["yes", "y", "true", "t", "1", "1.0"], "yes"),
    **dict.fromkeys(["no", "n", "false", "f", "0", "0.0"], "no"),
}
_NO_LABEL = {"", "-", "na", "n/a", "#n/a", "nan", "none", "null"}
_NUMBER = re.compile(r"(?P<digits>[+-]?(\d+[.,]?\d*|[.,]\d+)(e[+-]?\d+)?)\s*(?P<percent>%?)")
_THOUSANDS_OR_DECIMALS = re.compile(r"[+-]?[1-9]\d{0,2},\d{3}")


def text_of(cell: Any) -> str:
    """A cell as text, so that the same value reads the same from CSV and from JSON."""
    if cell is None:
        return ""
    return str(cell).lower() if isinstance(cell, bool) else str(cell).strip()


def id_of(cell: Any, position: int) -> str | int:
    """The id as written or, without one, the question's position in the file."""
    return cell if type(cell) is int else text_of(cell) or position


def verdict_of(cell: Any, place: str) -> Verdict | None:
    """A yes/no label, or None for a blank."""
    word = text_of(cell).lower().removesuffix(".")
    if word in _NO_LABEL:
        return None
    if word not in _VERDICTS:
        raise InvalidInput(
            f"{place}: the label {text_of(cell)[:60]!r} is not yes or no. "
            'Write yes, no, true, false, 1 or 0, or leave it blank. A number goes in a "value" column.'
        )
    return _VERDICTS[word]


def number_of(cell: Any, place: str) -> float | None:
    """A numeric label such as 0.35, 0,35 or 35%, or None for a blank."""
    written = text_of(cell).lower().replace("\N{MINUS SIGN}", "-")
    if written in _NO_LABEL:
        return None
    match = _NUMBER.fullmatch(written) if len(written) < 100 else None
    if not match or not math.isfinite(number := float(match["digits"].replace(",", "."))):
        raise InvalidInput(f"{place}: the value {text_of(cell)[:60]!r} is not a number. Write it as 0.35 or 35%.")
    if _THOUSANDS_OR_DECIMALS.fullmatch(match["digits"]):
        raise InvalidInput(f"{place}: the comma in {written!r} could mark thousands or decimals. Use a decimal point.")
    return number / 100 if match["percent"] else number
