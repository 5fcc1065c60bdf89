"""Finds the probabilities in a sentence, however they are written, and puts a numbered mark in the place of each."""

import re
from fractions import Fraction
from typing import NamedTuple

from whyso.reader.prose.faults import NotUnderstood

_SMALL = (
    "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen seventeen "
    "eighteen nineteen"
)
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety"
_WORDS = {word: n for n, word in enumerate(_SMALL.split())} | {w: 10 * n for n, w in enumerate(_TENS.split(), 2)}
_POWERS = {"hundred": 100, "thousand": 1000, "million": 10**6}
_PARTS = {"half": 2, "third": 3, "quarter": 4, "fourth": 4, "fifth": 5, "sixth": 6, "eighth": 8, "tenth": 10}
_WORD = "|".join(sorted(_WORDS, key=len, reverse=True))
_WHOLE = rf"(?:(?:\d{{1,12}}|(?:{_WORD})(?:[- ](?:{_WORD}))?|a(?= (?:hundred|thousand|million)))(?: (?:{'|'.join(_POWERS)}))?)"
_THOUSANDS = re.compile(r"(?<![\d.,])\d{1,3}(?:,\d{3})+(?![\d,]\d)")
_FIGURE = re.compile(
    rf"""(?<![\w.#/$£€-])(?:
      (?P<percent>\d*\.\d+|{_WHOLE})[ ]?(?:%|per[ ]?cent\b)
    | (?P<over>\d+)[ ]?/[ ]?(?P<under>\d+)\b(?!\.\d|/)
    | (?P<part>{_WHOLE})(?P<noun>[ ](?!of\b|in\b|out\b|and\b|[a-z]+ed\b)[a-z]+)?[ -](?P<link>in|out[ ]of|of|per)[ -]
      (?P<every>every[ ])?(?:(?:the|our|my|those)[ ])?(?P<total>{_WHOLE})\b(?![.]\d|[ ]?%)
    | (?P<decimal>0?\.\d+(?:e-\d\d?)?|1\.0+|\de-\d\d?)(?!\w|\.\d)
    | (?:(?P<count>a|{_WORD})[ -](?P<parts>{"|".join(_PARTS)})s?|half)\b(?![ ](?:an?[ ](?:hour|day|year)|variable|factor|party))
    | (?:(?<=probability[ ])|(?<=probability[ ]of[ ])|(?<=[)][ ]is[ ]))(?P<sure>[01]|zero)\b(?![.]\d|[ ]?%)
    )""".replace("[- ]", "[-\\ ]")
    .replace("(?: (?:", "(?:[ ](?:")
    .replace("a(?= ", "a(?=[ ]"),
    re.X,
)
_BASE = re.compile(rf"(?<![#\w.])(?:out )?of (?P<every>every )?(?:the |our |my |all )?(?P<total>{_WHOLE}) (?=[a-z])")
_BARE = re.compile(r"(?<![\w.#/$£€-])\d+\b(?![.]\d|-)")


class Figure(NamedTuple):
    written: str  # in the notation
    value: Fraction
    total: int = 0  # the size of the sample, for a count


def count(part: int, total: int) -> Figure:
    if not 0 <= part <= total or not total:
        raise NotUnderstood(f"{part} of {total} is no probability")
    return Figure(f"{part} of {total}", Fraction(part, total), total)


def without_separators(line: str) -> str:
    return _THOUSANDS.sub(lambda number: number[0].replace(",", ""), line)


def marked(line: str, figures: list[Figure]) -> str:
    """The line with "#3" for each figure, which is added to `figures`."""

    def mark(figure: Figure) -> str:
        figures.append(figure)
        return f" #{len(figures) - 1} "

    def single(found: re.Match[str]) -> str:
        if found["part"] and (_whole(found["part"]) > _whole(found["total"]) or _only_picks(found)):
            return found[0]
        noun = (found["noun"] or "").strip()
        if (
            found["link"] == "in"
            and noun.endswith("s")
            and noun != "times"
            and re.match(r" [a-z]+s\b", line[found.end() :])
        ):
            return mark(count(_whole(found["part"]), _whole(found["total"]))) + f"OUTCOME {noun} in"
        of_whom = f"of {noun} " if noun and noun not in ("time", "times", "chance", "chances") else ""
        follows = "of" if found["total"] and re.match(r" (?!times\b)[a-z]", line[found.end() :]) else ""
        return mark(_figure(found)) + (of_whom or _of(follows, line[found.end() :]))

    line = _FIGURE.sub(single, line)
    bases = list(_BASE.finditer(line))
    for base, following in reversed(list(zip(bases, [*bases[1:], None], strict=False))):
        end = following.start() if following else len(line)
        total, reach = _whole(base["total"]), line[base.end() : end]

        def of_the_base(
            bare: re.Match[str],
            total: int = total,
            every: bool = bool(base["every"]) or (total == 100 and base[0].startswith("out")),
        ) -> str:
            figure = count(int(bare[0]), total)
            return mark(Figure(f"{bare[0]}/{total}", figure.value) if every else figure)

        if _BARE.search(reach):
            line = f"{line[: base.start()]}among {_BARE.sub(of_the_base, reach)}{line[end:]}"
    return line


def _of(follows: str, rest: str) -> str:
    """ "3 of 10 smokers" is a share of smokers, and "3 of 10 recovered" is not."""
    words = rest.split()[:3]
    plural = next(
        (word for word in words if re.fullmatch(r"[a-z-]+s|people|children|men|women", word.strip(",.;"))), ""
    )
    before = words[: words.index(plural)] if plural else words
    linking = re.compile(r"of|in|on|with|without|for|and|the|an?|were|was|had|has|is|are|got|by|when|if|times|vs")
    return "of " if follows and plural and not any(map(linking.fullmatch, [*before, plural])) else ""


def _only_picks(found: re.Match[str]) -> bool:
    """ "One of two causes" counts nothing."""
    return found["link"] == "of" and found["part"] == "one" and not found["total"].isdigit()


def _figure(found: re.Match[str]) -> Figure:
    if percent := found["percent"]:
        digits = percent if percent[-1].isdigit() else str(_whole(percent))
        return _checked(Figure(f"{'0' * digits.startswith('.')}{digits}%", Fraction(digits) / 100))
    if decimal := found["decimal"] or found["sure"]:
        digits = "0" if decimal == "zero" else "0" * decimal.startswith(".") + decimal
        return _checked(Figure(digits, Fraction(digits)))
    if found["over"]:
        part, total = int(found["over"]), int(found["under"])
    elif found["part"]:
        part, total = _whole(found["part"]), _whole(found["total"])
        in_round_terms = total in (10, 100) or not found["total"].isdigit() or "time" in (found["noun"] or "")
        rate = found["link"] in ("in", "per") or found["every"] or (found["link"] == "out of" and in_round_terms)
        if not rate:
            return count(part, total)
    else:
        part, total = _WORDS.get(found["count"], 1), _PARTS[found["parts"] or "half"]
    return Figure(f"{part}/{total}", count(part, total).value)


def _checked(figure: Figure) -> Figure:
    if figure.value > 1:
        raise NotUnderstood(f"{figure.written} is no probability")
    return figure


def _whole(text: str) -> int:
    number = 0
    for word in re.split("[- ]", text):
        if word in _POWERS:
            number *= _POWERS[word]
        else:
            number += int(word) if word.isdigit() else _WORDS.get(word, 1)
    return number
