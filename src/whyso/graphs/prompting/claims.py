"""The places where a reply seems to state its answer."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from enum import IntEnum

from whyso.graphs.prompting.cleaning import json_values
from whyso.graphs.prompting.markup import BOX, BOX_END, plain_lines

# Only this much is read after each mark, which keeps the work linear however many marks a line has.
LONGEST_CLAIM = 600
_LOOK_BACK = 200
_CLOSING_LINES = 3

_LABEL = re.compile(
    r"(?:^(?:- |\d\. )?|(?<=[.!?:;)] ))(?:final )?(?:answer|verdict)(?: \([^()]{0,40}\))?(?: ?[:=]| [-—–](?= \D)|$)",
    re.IGNORECASE,
)
_IN_PROSE = re.compile(
    r"\b(?:the|my|our) (?:(?:final|correct|short|overall) )?answer"
    r"(?: to (?:the|this|your) question(?:,? \"[^\"]{0,300}\",?)?)?(?: (?:is|must be)\b:?|:)"
    r"|^(?:conclusion|final result):",
    re.IGNORECASE,
)
_BOXED = re.compile(f"{BOX}([^{BOX}{BOX_END}]*+){BOX_END}")
_SUPPOSING = re.compile(
    r"\b(?:if|whether|unless|when|suppose|might|may|could|seems?|tempting|naive(?:ly)?|at first|think|say|claims?"
    r"|mean|not (?:true|sure|clear|that)|doubt|wrong(?:ly)?|incorrect(?:ly)?|mistake)\b"
    r"|(?:not|n't) (?:\w+ ){1,3}that $|(?:not|n't) conclude\b",
    re.IGNORECASE,
)
_CONNECTIVE = r"(?:so|thus|hence|therefore|overall|in short|in conclusion|actually|wait|but|correction|sorry)[,:]? "
_SENTENCE_VERDICT = re.compile(rf"(?:^|(?<=[.!] ))(?:{_CONNECTIVE}){{0,3}}(?=(?:yes|no)\b)", re.IGNORECASE)
# Bold marks a verdict in a concluding sentence, but not as a value: "Confounded: **No**", "so smoker is **no**".
_BOLD_VERDICT = re.compile(r"[,:] (\*\*(?:yes|no)[.!,]?\*\*.*)", re.IGNORECASE)
_CONCLUDING = re.compile(rf"\W*(?:{_CONNECTIVE}|since |because |based on )", re.IGNORECASE)
_SECOND_THOUGHT = re.compile(
    r"(?:^|[.!] )\W?(?:(?:but|oh|hmm),? )?(?:wait|correction|actually|oops|sorry|on (?:reflection|second thought))\b",
    re.IGNORECASE,
)
_LIST_ITEM = re.compile(r"(?:-|\d{1,2}[.)]) ")
_COURTESY = re.compile(
    r"\w+\W+(?:i (?:can|cannot|do|don|won|am|will|see|understand)|i'(?:ll|d|m)|let(?:'s| me| us)|of course|sure|here)\b",
    re.IGNORECASE,
)
_ANSWER_KEYS = ("answer", "finalanswer", "verdict")


class Weight(IntEnum):
    # A yes or no in mid-reasoning, where a model answers questions of its own.
    PASSING = 0
    # "The answer is" in mid-reasoning: it can contradict the conclusion, but cannot be it.
    ASIDE = 1
    # A yes, no or number that opens or closes the reply.
    BARE = 2
    # "The answer is" near either end.
    STATED = 3
    # An answer line, a box or a JSON field.
    LABELLED = 4


@dataclass(frozen=True)
class Claim:
    """Words that may state the answer, and how plainly their place says that they do."""

    words: str
    weight: Weight


def claims_in(reply: str) -> Iterator[Claim]:
    """The claims in the order they were made, with those in JSON last."""
    lines = plain_lines(reply)
    unboxed = [line.replace(BOX, "").replace(BOX_END, "") for line in lines]
    for number, line in enumerate(lines):
        yield from _boxes(line)
        yield from (claim for _, claim in sorted(_in_line(unboxed, number), key=lambda found: found[0]))
    last = unboxed[-1][: LONGEST_CLAIM + 1] if unboxed else ""
    alone = len(unboxed) == 1 and "=" not in last and not _COURTESY.match(last) and not _LIST_ITEM.match(last)
    if alone or re.fullmatch(r"[-+]?[\d./]++ ?%?", last):
        yield Claim(last, Weight.BARE)
    yield from _bold(reply.rstrip().rpartition("\n")[2][-LONGEST_CLAIM:])
    yield from _fields(reply)


def _boxes(line: str) -> Iterator[Claim]:
    for box in _BOXED.finditer(line):
        if len(box[1]) <= LONGEST_CLAIM:
            supposed = _SUPPOSING.search(_before(line, box).rpartition(". ")[2])
            yield Claim(box[1], Weight.ASIDE if supposed else Weight.LABELLED)


def _in_line(lines: list[str], number: int) -> Iterator[tuple[int, Claim]]:
    line, left = lines[number], len(lines) - 1 - number
    previous = lines[number - 1][-_LOOK_BACK:] if number else ""
    following = lines[number + 1][: LONGEST_CLAIM + 1] if left else ""
    if _LIST_ITEM.match(following):
        following = ""  # Its number is no result, and its dash may be no minus sign.

    def follows_a_question(mark: re.Match[str]) -> bool:
        return (_before(line, mark) or previous).rstrip().endswith("?") and "final" not in mark[0].lower()

    for mark in _SECOND_THOUGHT.finditer(line):
        # It states nothing, and so voids an answer before it unless another follows.
        yield mark.start(), Claim(mark[0], Weight.STATED)
    for mark in _LABEL.finditer(line):
        words = _after(line, mark)
        side_question = follows_a_question(mark) and left > (0 if words else 1)
        yield mark.end(), Claim(words or following, Weight.PASSING if side_question else Weight.LABELLED)
    for mark in _IN_PROSE.finditer(line):
        if not _SUPPOSING.search(_before(line, mark).rpartition(". ")[2]):
            weight = Weight.STATED if number == 0 or left < _CLOSING_LINES else Weight.ASIDE
            yield (
                mark.end(),
                Claim(_after(line, mark) or following, Weight.PASSING if follows_a_question(mark) else weight),
            )
    for mark in _SENTENCE_VERDICT.finditer(line):
        words = _after(line, mark)
        at_an_end = not left or (number == 0 and mark.start() == 0)
        # "Confounded:" above a lone "No" is a heading with its value.
        prompted = follows_a_question(mark) or (mark.start() == 0 and previous.endswith(":"))
        if not _COURTESY.match(words):
            yield mark.end(), Claim(words, Weight.BARE if at_an_end and not prompted else Weight.PASSING)


def _before(line: str, mark: re.Match[str]) -> str:
    return line[max(0, mark.start() - _LOOK_BACK) : mark.start()]


def _after(line: str, mark: re.Match[str]) -> str:
    return line[mark.end() : mark.end() + LONGEST_CLAIM + 2].strip()


def _bold(line: str) -> Iterator[Claim]:
    sentence = line.rpartition(". ")[2]
    if (bold := _BOLD_VERDICT.search(sentence)) and not _SUPPOSING.search(sentence):
        yield Claim(bold[1].replace("**", ""), Weight.BARE if _CONCLUDING.match(sentence) else Weight.PASSING)


def _fields(reply: str) -> Iterator[Claim]:
    for value in json_values(reply):
        for key, field in value.items() if isinstance(value, dict) else ():
            if re.sub(r"[\W_]", "", key.lower()) in _ANSWER_KEYS:
                words = {True: "yes", False: "no"}[field] if isinstance(field, bool) else str(field)
                yield Claim(" ".join(plain_lines(words))[: LONGEST_CLAIM + 1], Weight.LABELLED)
