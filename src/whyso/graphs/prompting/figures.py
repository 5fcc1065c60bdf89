"""A number as a model states its result."""

import re
from dataclasses import dataclass
from fractions import Fraction

# A model that writes 0.3 seldom means anything from 0.25 to 0.35.
_WIDEST_ROUNDING = Fraction(1, 200)
_FLOAT_SLACK = 1 + 1e-9
_DIGITS = r"\d{1,3}(?:,\d{3}){1,5}(?:\.\d{1,20})?|\d{1,20}(?:\.\d{1,20})?|\.\d{1,20}"
_NUMBER = re.compile(
    r"(?:(?:it|the (?:probability|chance|effect|value|result)) is )?"
    r"(?:(?:about|approximately|approx\.?|roughly|around|exactly|or|i\.e\.,?|that is,?|~) ?)*"
    rf"(?P<sign>[-–+]|minus|negative)? ?(?P<digits>{_DIGITS})"
    rf"(?: ?(?:/|in|out of) ?(?P<below>{_DIGITS})|(?:e| ?[×x*] ?10\^)[{{(]?(?P<power>[-+]?\d{{1,2}})[}})]?)?"
    r"(?P<percent> ?(?:%|per ?cent|percentage points?|pp))?"
)
_DECIMAL_COMMA = re.compile(r"(?<![\d,.])0,(?=\d)")
_REASON = re.compile(r"\.(?<!i\.e\.)(?<!approx\.)(?: |$)|,? (?:because|since|which|meaning)\b")
_SECOND_THOUGHT = re.compile(r"\b(?:or|actually|wait|correction|instead|rather|but|if|bound|least|most)\b")
_FALL = re.compile(r"\b(?:decreas|reduc|lower|less|drop|fall|negative)")
_ROUNDING_NOTE = re.compile(r" ?\((?:approx|rounded|to \w+ decimal)[a-z. ]*(?:\d decimal[a-z ]*)?\)$")
_RESTATED = re.compile(r"(.+?)(?: \(([^()]+)\)|,? (?:or|i\.e\.,?) (.+))")
_NOT_ONE_RESULT = re.compile(r"[<>≤≥≠±;]|!=|\\[lgn]e|\b(?:or|if|not|between)\b|= ?[-\d./%]+(?:,| and) [^()=]*[(=]")


@dataclass(frozen=True)
class Figure:
    """A number, and how far from it the unrounded one may lie. Floats, which a checkpointer can store."""

    value: float
    rounding: float = 0

    def agrees_with(self, other: "Figure") -> bool:
        """Whether one could be the other, rounded."""
        return abs(self.value - other.value) <= max(self.rounding, other.rounding) * _FLOAT_SLACK

    def __str__(self) -> str:
        return f"{self.value:.6g}"


def read_figure(text: str) -> Figure | None:
    """The one number that a short plain text states. None for a range, a bound, or words that could alter it."""
    result, *reason = _REASON.split(text.lower(), maxsplit=1)
    if reason and _SECOND_THOUGHT.search(reason[0]):
        return None
    result = _ROUNDING_NOTE.sub("", _DECIMAL_COMMA.sub("0.", result)).replace("≈", "=").strip()
    *working, last = result.split("=")
    if _NOT_ONE_RESULT.search("=".join(working) + "="):
        return None
    restated = _RESTATED.fullmatch(last.strip())
    figures = [_figure(part) for part in (restated.groups() if restated else [last]) if part is not None]
    stated = [figure for figure in figures if figure]
    if len(stated) < len(figures):
        return None
    if reason and stated[0].value > 0 and _FALL.search(reason[0]):
        return None  # "0.15, which is a decrease" may mean -0.15.
    return agreed([*stated, *filter(None, map(_figure, working))])


def agreed(figures: list[Figure]) -> Figure | None:
    """The most precise of the figures, if the others are roundings of it."""
    finest = min(figures, key=lambda figure: figure.rounding)
    return finest if all(finest.agrees_with(figure) for figure in figures) else None


def _figure(text: str) -> Figure | None:
    number = _NUMBER.fullmatch(text.strip())
    if not number:
        return None
    digits = number["digits"].replace(",", "")
    below = Fraction(number["below"].replace(",", "")) if number["below"] else 1
    if not below:
        return None
    scale = Fraction(10) ** int(number["power"] or 0) / below / (100 if number["percent"] else 1)
    value = Fraction(digits) * scale * (1 if number["sign"] in (None, "+") else -1)
    places = len(digits.partition(".")[2])
    if number["below"] or not value or not (places or number["percent"]):
        return Figure(float(value))
    return Figure(float(value), float(min(scale / 10**places / 2, _WIDEST_ROUNDING)))
