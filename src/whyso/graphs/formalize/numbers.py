"""The numbers that a text states, in digits or in words.

Where words can be read in two ways, both readings are given, and their spans overlap.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from fractions import Fraction
from itertools import pairwise
from typing import Literal

from whyso.problem.scanner import Scanner

_SMALL = (
    "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen seventeen "
    "eighteen nineteen"
)
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety"
_ORDINALS = "third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth"
_WORDS = {word: n for n, word in enumerate(_SMALL.split())} | {w: 10 * n for n, w in enumerate(_TENS.split(), 2)}
_SCALES = {"dozen": 12, "hundred": 100, "thousand": 1000, "k": 1000, "million": 10**6, "billion": 10**9}
_PARTS = {word: n for n, word in enumerate(_ORDINALS.split(), 3)}
_PARTS |= {"half": 2, "quarter": 4, "twentieth": 20, "fiftieth": 50, "hundredth": 100, "thousandth": 1000}
_FACTORS = {"twice": 2, "doubl": 2, "thrice": 3, "tripl": 3, "trebl": 3, "quadrupl": 4, "halv": 0.5}
_GLYPHS = {"½": "1/2", "⅓": "1/3", "⅔": "2/3", "¼": "1/4", "¾": "3/4", "⅕": "1/5", "⅙": "1/6", "⅛": "1/8"}

_SCALE = "dozen|hundred|thousand|million|billion"
_BELOW_100 = (
    rf"(?:(?:{'|'.join(_TENS.split())})(?:[ -](?:{'|'.join(_SMALL.split()[1:10])}))?|{_SMALL.replace(' ', '|')})\b"
)
_IN_WORDS = re.compile(
    rf"\b(?:{_BELOW_100}|(?:{_SCALE})\b)(?:[ -](?:{_SCALE})\b|(?<=red|and|ion)(?: and)? {_BELOW_100})*", re.IGNORECASE
)
_PLAIN = re.compile(r"(?<![A-Za-z_0-9])(?:[0-9]{1,30}(?:\.[0-9]{1,30})?|(?<![.)])\.[0-9]{1,30})(?:[eE]-?[0-9]{1,2})?")
_GROUPED = re.compile(r"(?<![0-9.,])[1-9][0-9]{0,2}([,'\u00a0\u2009\u202f ])[0-9]{3}(?:\1[0-9]{3}){0,3}(?![0-9%])")
_DECIMAL_COMMA = re.compile(r"(?<![0-9.,])(?:0,[0-9]{1,9}(?![.,]?[0-9])|[0-9]{1,2},[0-9]{1,2}(?= ?%))")
_SCALED = re.compile(rf" ?({_SCALE}|k)\b", re.IGNORECASE)
_PERCENT = re.compile(r"( and a half)?[ \u00a0\u202f-]?(?:\\?[%％]|per ?cent\b|pct\b)", re.IGNORECASE)
_POINTS = re.compile(r"[ -]?(?:percentage[ -])?(?:points?|pp|pts?)\b", re.IGNORECASE)
_PER_MILLE = re.compile(r" ?(?:‰|per mille)")
_PART = re.compile(
    rf"\b(?:(?P<how_many>an?|{_BELOW_100})[ -])?(?P<part>{'|'.join(_PARTS)})s?\b"
    r"(?P<percent> (?:of )?(?:a|one) per ?cent)?",
    re.IGNORECASE,
)
_FACTOR = re.compile(rf"\b({'|'.join(_FACTORS)})\w*", re.IGNORECASE)
_TIMES = re.compile(r"[ -]?(?:times (?:as|more|less|higher|lower|the|that)|fold|x|×)(?!\w)", re.IGNORECASE)
_OUT_OF = re.compile(
    r"\s*[/⁄]\s*|\}\{|[ -](?P<noun>(?:[a-z-]+ ){0,3}?)(?:out of|of|in|per)[ -](?:(?:every|each|the|our|all|a) )?",
    re.IGNORECASE,
)
_ODDS = re.compile(r" ?[:/-] ?|[ -]to[ -]")
_SERIES = re.compile(r"\s*(?:[-–,/]|to|,? ?and|or|vs\.?|versus)\s*")
_UNIT = re.compile(r" ?(?:[mkµ]?[gl]|m?s|[mck]?m|sec\w*|min\w*|hours?|days?|years?|[x×°]|[KMG]B?|dollars?)\b", re.I)
_NO_CHANCE_BEFORE = re.compile(r"(?:[$€£±-]|\bp ?[=<>] ?|\bversion |(?:correlat|p-value|ratio\b)[^.;]*)$")
_NO_CHANCE_AFTER = re.compile(r" ?(?:confidence|credible|CI\b|significance)|[./-][0-9]")


@dataclass(frozen=True)
class Mention:
    """A number in the text. `needed` marks one that is plainly a probability, so that leaving it out takes a reason."""

    start: int
    end: int
    kind: Literal["share", "count", "factor", "points"]
    value: Fraction
    slack: Fraction = Fraction(0)
    needed: bool = False
    counts: tuple[int, int] | None = None

    def overlaps(self, other: "Mention") -> bool:
        return self.start < other.end and other.start < self.end


def mentions(text: str) -> list[Mention]:
    """In the order of the text."""
    plain = sorted(_plain(text), key=lambda number: (number.start, -number.end))
    found = [reading for number in plain for reading in _readings(text, number)]
    percents = {reading.start for reading in found if _PERCENT.search(text, reading.start, reading.end)}
    # A percent sign with no number before it heads a column of bare numbers.
    headed = re.search(r"(?<![0-9])(?<![0-9] )%|\b(?:in|as) per ?cent|\(per ?cent|percentages", text, re.IGNORECASE)
    longest: list[Mention] = []
    for number in plain:
        if not longest or not number.overlaps(longest[-1]):
            longest.append(number)
    for first, second in reversed(list(pairwise(longest))):
        gap = text[first.end : second.start]
        if second.start not in percents:
            found += _ratios(text, first, second, gap)
        elif first.start not in percents and _SERIES.fullmatch(gap):
            percents.add(first.start)
            found.append(_percent(first))
    if headed:
        found += [_percent(number) for number in plain if number.start not in percents and number.value <= 100]
    found += _in_other_words(text)
    return sorted((_excused(text, number) for number in found), key=lambda number: number.start)


def _plain(text: str) -> Iterator[Mention]:
    for pattern, dropped in (_PLAIN, ""), (_GROUPED, r"\D"), (_DECIMAL_COMMA, ""):
        for found in pattern.finditer(text):
            digits = re.sub(dropped, "", found[0]).replace(",", ".")
            if number := Scanner(digits, "The text").number():
                yield Mention(*found.span(), "count", number.value, number.slack)
                if scale := _SCALED.match(text, found.end()):
                    yield Mention(found.start(), scale.end(), "count", number.value * _SCALES[scale[1].casefold()])
    for found in _IN_WORDS.finditer(text):
        total = group = 0
        for word in re.split("[ -]", found[0].casefold()):
            group = group + _WORDS[word] if word in _WORDS else max(group, word != "and") * _SCALES.get(word, 1)
            if _SCALES.get(word, 0) >= 1000:
                total, group = total + group, 0
        yield Mention(*found.span(), "count", Fraction(total + group))


def _readings(text: str, number: Mention) -> Iterator[Mention]:
    if sign := _PERCENT.match(text, number.end):
        if sign[1]:
            number = replace(number, value=number.value + Fraction(1, 2), slack=Fraction(1, 20))
        yield replace(_percent(number), end=sign.end(), needed=0 < number.value < 100)
        return
    if _POINTS.match(text, number.end):
        yield replace(_percent(number), kind="points")
    if _PER_MILLE.match(text, number.end):
        yield replace(number, kind="share", value=number.value / 1000, slack=number.slack / 1000, needed=True)
    if _TIMES.match(text, number.end):
        yield replace(number, kind="factor")
    if number.slack and number.value <= 1:
        sure = "," not in text[number.start : number.end] and not _UNIT.match(text, number.end)
        yield replace(number, kind="share", needed=sure and 0 < number.value < 1)
    else:
        yield number


def _percent(number: Mention) -> Mention:
    slack = number.slack or Fraction(number.value not in (0, 100), 2)
    return replace(number, kind="share", value=number.value / 100, slack=slack / 100)


def _ratios(text: str, first: Mention, second: Mention, gap: str) -> Iterator[Mention]:
    share = Mention(first.start, second.end, "share", Fraction(0))
    if (link := _OUT_OF.fullmatch(gap)) and 0 < second.value >= first.value:
        whole = first.value.denominator == second.value.denominator == 1
        year = re.fullmatch(r"(19|20)\d\d", text[second.start : second.end])
        # "One of the two" picks a thing out, and "X=1 in 3 cases" names a state.
        picks = ("of" in gap and "out" not in gap and second.value < 5) or text[: first.start].endswith("=")
        sure = link["noun"] in (None, "", "time ", "times ", "chance ") and not year and not picks
        yield replace(
            share,
            value=first.value / second.value,
            needed=sure and 0 < first.value < second.value,
            counts=(int(first.value), int(second.value)) if whole else None,
        )
    total = first.value + second.value
    if total and _ODDS.fullmatch(gap) and (total == 100 or ":" in gap or "odds" in text.lower()):
        yield replace(share, value=first.value / total)


def _in_other_words(text: str) -> Iterator[Mention]:
    for found in _PART.finditer(text):
        how_many, part = (found["how_many"] or "").casefold(), _PARTS.get(found["part"].casefold(), 2)
        before = text[max(0, found.start() - 12) : found.start()].lower()
        count = sum(_WORDS.get(word, 1) for word in re.split("[ -]", how_many))
        if found["percent"]:
            yield Mention(*found.span(), "share", Fraction(count, part * 100), needed=True)
        elif count < part and (how_many or part in (2, 4) or before.endswith("every ")):
            # "The first half of the year" and "a third variable" are no probabilities.
            sure = text.startswith(" of ", found.end()) and not re.search(r"(the|first|second|other|random) $", before)
            yield Mention(*found.span(), "share", Fraction(count, part), needed=sure)
            if part == 2:
                yield Mention(*found.span(), "factor", Fraction(1, 2))
    for found in _FACTOR.finditer(text):
        yield Mention(*found.span(), "factor", Fraction(_FACTORS.get(found[1].casefold(), 2)))
    for found in re.finditer(f"[{''.join(_GLYPHS)}]", text):
        yield Mention(*found.span(), "share", Fraction(_GLYPHS[found[0]]), needed=True)


def _excused(text: str, number: Mention) -> Mention:
    """Prices, correlations, dates and confidence levels look like probabilities, and are none."""
    if not number.needed:
        return number
    before = text[max(0, number.start - 120) : number.start]
    dated = number.counts and before.endswith("/")
    if dated or _NO_CHANCE_AFTER.match(text, number.end) or _NO_CHANCE_BEFORE.search(before):
        return replace(number, needed=False)
    return number
