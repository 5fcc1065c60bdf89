"""Finds the probabilities in a sentence, however they are written, and puts a numbered mark in the place of each."""

import re
from fractions import Fraction
from typing import NamedTuple

from whyso.reader.phrases import stem
from whyso.reader.prose.faults import NotUnderstood
from whyso.reader.prose.vocabulary import VERBS, is_past, is_unit

_SMALL = (
    "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen seventeen "
    "eighteen nineteen"
)
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety"
_WORDS = {word: n for n, word in enumerate(_SMALL.split())} | {w: 10 * n for n, w in enumerate(_TENS.split(), 2)}
_POWERS = {"hundred": 100, "thousand": 1000, "million": 10**6}
_PARTS = {"half": 2, "third": 3, "quarter": 4, "fourth": 4, "fifth": 5, "sixth": 6, "eighth": 8, "tenth": 10}
_WORD = "|".join(sorted(_WORDS, key=len, reverse=True))
_POWER = "|".join(_POWERS)
_WHOLE = (
    rf"(?:(?:[0-9]{{1,12}}|(?:{_WORD})(?:[- ](?:{_WORD}))?|a(?= (?:{_POWER}))|(?<=every )(?:{_POWER}))"
    rf"(?: (?:{_POWER}))?)"
)
_DIGITS = "[0-9]{1,20}"
_THOUSANDS = re.compile(r"(?<![\d.,])\d{1,3}(?:,\d{3})+(?![\d,]\d)")
_STANDS_ALONE = r"(?<![\w.#/$£€-])"

_PERCENT = rf"(?P<percent>[0-9]{{0,3}}\.{_DIGITS}|{_WHOLE}) ?(?:%|per ?cent\b|pct\b)"
_SLASHED = rf"(?P<over>{_DIGITS}) ?/ ?(?P<under>{_DIGITS})\b(?!\.\d|/)"
_WHOSE = "(?:the|our|my|his|her|their|its|those)"
_JOINT = r"(?:of|in|out|and|that|who|is|was|has)\b"
# "3 of 10", "one bolt in every twenty"
_OUT_OF = (
    rf"(?P<part>{_WHOLE})(?:(?P<kind>(?<=one) (?!{_JOINT})[a-z-]+(?= [a-z]+(?<![^s]s) in ))?"
    rf"(?P<noun> (?!{_JOINT}|[a-z]+ed\b(?! out of))[a-z]+))?"
    r"[ -](?P<link>in|out of|of|per|among)[ -]"
    rf"(?P<every>every )?(?:{_WHOSE} )?(?P<other>other |remaining )?(?P<total>{_WHOLE})\b(?!\.\d| ?%)"
)
_DECIMAL = rf"(?P<decimal>0?\.{_DIGITS}(?:e-[0-9]{{1,2}})?|1\.0+|[0-9]e-[0-9]{{1,2}})(?!\w|\.\d)"
_NAMED_PART = (
    rf"(?:(?P<count>an?|{_WORD})[ -](?P<parts>{'|'.join(_PARTS)})s?|half)\b"
    r"(?<!that half)(?<!this half)(?<!other half)(?! (?:an? (?:hour|day|year)|variable|factor|party))"
)
_CERTAIN = r"(?:(?<=probability )|(?<=probability of )|(?<=\) is ))(?P<sure>[01]|zero)\b(?!\.\d| ?%)"
_FIGURE = re.compile(rf"{_STANDS_ALONE}(?:{_PERCENT}|{_SLASHED}|{_OUT_OF}|{_DECIMAL}|{_NAMED_PART}|{_CERTAIN})")

# "Of 200 boats, 30 leak": the base, and a bare count after it.
_BASE = re.compile(rf"(?<![#\w.])(?:out )?of (?P<every>every )?(?:the |our |my |all )?(?P<total>{_WHOLE}) (?=[a-z])")
_BARE = re.compile(rf"{_STANDS_ALONE}{_DIGITS}\b(?!\.\d|-)")
_OF_A_SIDE = re.compile(rf"{_STANDS_ALONE}({_DIGITS})(?= of (?:(?P<outside>the (?:others|rest))|these|them)\b)")
_SIZE_THEN_COUNT = re.compile(rf"(?<=: )({_DIGITS}) ([a-z]+s|people), ({_DIGITS}) (?=[a-z])(?!of |in |out )")
_GROUP_THEN_COUNT = re.compile(
    rf"{_STANDS_ALONE}(?<!of )({_DIGITS}) ((?:[a-z-]+ ){{0,4}}[a-z-]+),? "
    rf"of (?:which|whom) ({_DIGITS}) (?=[a-z])(?!of |in |out )"
)
# "120 people got it and 30 of them bought"
_STORY_OF_A_COUNT = re.compile(
    rf"(?:^|(?<=; ))(?:(?:the )?other )?({_DIGITS}) (?:[a-z]+s |people )?"
    r"((?:got|had|took|did|were|[a-z]+ed)(?: [a-z'-]+){0,4}?|didn't),? and "
    rf"({_DIGITS}) of (?:them|those|these) (?=[a-z])"
)
_RESTATED = re.compile(r"#(\d+) ([^#(),;]*)\( #(\d+) +\)")
_ROUND = 20  # "3 times in 20" is a way to state a rate, and a larger total is a sample's size
_ROUNDING = Fraction(1, 200)
_PLURAL = re.compile(r"[a-z-]+s|people|children|men|women")
_LINKING = re.compile(r"of|in|on|with|without|for|and|the|an?|were|was|had|has|is|are|got|by|when|if|times|vs")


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
    line = _SIZE_THEN_COUNT.sub(r"\3 of \1 \2 ", line)
    if len(_GROUP_THEN_COUNT.findall(line)) > 1:  # one alone may be everyone, who is then split
        line = _GROUP_THEN_COUNT.sub(r"\3 of \1 \2 ", line)
    if len(re.findall(r"\d+", line)) == 2 * len(_STORY_OF_A_COUNT.findall(line)):
        line = _STORY_OF_A_COUNT.sub(r"among those who \2, \3 of \1 ", line)
    line = _FIGURE.sub(lambda found: _in_place_of(found, figures), line)
    line = _RESTATED.sub(lambda pair: _once(pair, figures), line)
    bases = list(_BASE.finditer(line))
    ends = [*(base.start() for base in bases[1:]), len(line)]
    for base, end in reversed(list(zip(bases, ends, strict=False))):
        if _BARE.search(reach := line[base.end() : end]):
            line = f"{line[: base.start()]}among {_with_a_base(reach, base, figures)}{line[end:]}"
    return _with_the_last_split(line, figures)


def _once(pair: re.Match[str], figures: list[Figure]) -> str:
    """ "20 of 80 (25%)" is one figure, and the count is kept."""
    first, second = figures[int(pair[1])], figures[int(pair[3])]
    if abs(first.value - second.value) > _ROUNDING or ("%" in first.written) == ("%" in second.written):
        return pair[0]
    return f"#{pair[3] if second.total else pair[1]} {pair[2]}"


def _with_the_last_split(line: str, figures: list[Figure]) -> str:
    """After "80 of 200 rent", "20 of these" is out of 80, and "6 of the others" out of 120."""
    if len(figures) != 1 or not figures[0].total:
        return line
    everyone = figures[0].total
    inside = int(figures[0].value * everyone)

    def mark(part: re.Match[str]) -> str:
        return _mark(count(int(part[1]), everyone - inside if part["outside"] else inside), figures)

    return _OF_A_SIDE.sub(mark, line)


def _mark(figure: Figure, figures: list[Figure]) -> str:
    figures.append(figure)
    return f" #{len(figures) - 1} "


def _in_place_of(found: re.Match[str], figures: list[Figure]) -> str:
    if found["link"] == "out of" and found["total"] == "100" and figures and figures[-1].total and not found["noun"]:
        figure = count(_whole(found["part"]), 100)  # beside other counts, a hundred is a sample too
        return _mark(figure, figures) + "of " * _starts_with_a_group(found.string[found.end() :])
    if not found["part"]:
        lacks_of = found[0] == "half" and re.match(rf" (?:{_WHOSE}|all) ", found.string[found.end() :])
        return _mark(_figure(found), figures) + "of" * bool(lacks_of)
    part, total = _whole(found["part"]), _whole(found["total"])
    if part > total or _only_picks(found):
        return found[0]
    noun, rest = (found["noun"] or "").strip(), found.string[found.end() :]
    if found["other"]:
        return f"{_mark(_figure(found), figures)}of the other{' ' if _starts_with_a_group(rest) else 's '}"
    if not noun or noun in ("time", "times", "chance", "chances"):
        return _mark(_figure(found), figures) + "of " * _starts_with_a_group(rest)
    goes_on = bool(re.match(" [a-z]", rest))
    stands_first = re.search(r"(?:^|:|there were) ?$", found.string[: found.start()])
    is_a_deed = (stem(noun) in VERBS or noun.endswith(("ions", "ures", "ths"))) and not is_unit(noun)
    is_an_event = is_a_deed and stands_first and total > _ROUND and (found["link"] == "among" or not goes_on)
    if found["link"] in ("in", "among") and noun.endswith("s") and (is_an_event or re.match(r" [a-z]+s\b", rest)):
        return f"{_mark(count(part, total), figures)}OUTCOME {noun}{' in' * goes_on}"  # "4 leaks in 90 pipes"
    if is_past(noun) and found["link"] == "out of":  # "4 leaked out of 90"
        if goes_on and not (_LINKING.fullmatch(following := rest.split()[0]) or is_past(following)):
            return found[0]
        return f"{_mark(count(part, total), figures)}OUTCOME {noun}{' among those' * goes_on}"
    plural = noun if _PLURAL.fullmatch(noun) else {"person": "people", "child": "children"}.get(noun, f"{noun}s")
    return f"{_mark(_figure(found), figures)}of{found['kind'] or ''} {plural} "


def _with_a_base(words: str, base: re.Match[str], figures: list[Figure]) -> str:
    total = _whole(base["total"])
    is_a_rate = bool(base["every"]) or (total == 100 and base[0].startswith("out"))

    def mark(bare: re.Match[str]) -> str:
        figure = count(int(bare[0]), total)
        return _mark(Figure(f"{bare[0]}/{total}", figure.value) if is_a_rate else figure, figures)

    return _BARE.sub(mark, words)


def _starts_with_a_group(rest: str) -> bool:
    """ "3 of 10 cyclists" is a share of cyclists, and "3 of 10 fell" is not."""
    for word in rest.split()[:3] if re.match(" [a-z]", rest) else ():
        if _LINKING.fullmatch(word):
            break
        if _PLURAL.fullmatch(word.strip(",.;")):
            return True
    return False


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
        in_round_terms = total in (10, 100) or not found["total"].isdigit()
        in_round_terms |= "time" in (found["noun"] or "") and (total <= _ROUND or total == 1000)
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
            number = max(number, 1) * _POWERS[word]
        else:
            number += int(word) if word.isdigit() else _WORDS.get(word, 1)
    return number
