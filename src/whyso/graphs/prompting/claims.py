"""The places where a reply seems to state its answer.

The words before a claim must be among a few that are known to leave its meaning alone. After any others it can
contradict the conclusion but cannot be it, which at worst costs one more call.
"""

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
    r"\b(?:final )?(?:answer|verdict)(?: \([^()]{0,40}\))?(?: ?[:=]| [-—–](?= \D)|$)|^(?:conclusion|final result):",
    re.IGNORECASE,
)
_IN_PROSE = re.compile(
    r"\b(?:the|my|our) (?:(?:final|correct|short|overall) )?answer"
    r"(?: to (?:the|this|your) question(?:,? \"[^\"]{0,300}\",?)?)?(?: (?:is|must be)\b:?|:)",
    re.IGNORECASE,
)
_BOXED = re.compile(f"([-+]?){BOX}([^{BOX}{BOX_END}]*+){BOX_END}")
_CONNECTIVE = r"(?:so|thus|hence|therefore|overall|in short|in conclusion|actually|wait|but|correction|sorry)[,:]? "
_PLAIN_LEAD = re.compile(
    r"(?:^(?:\W |\d\. |(?:since|because|as|based on|given) .*, )?|[:;)] |, (?=so |thus |hence |and ))(?:and )?"
    rf"(?:{_CONNECTIVE})*(?:(?:we conclude|this means|it follows) (?:that )?|short |here is )?$",
    re.IGNORECASE,
)
_LEAD_OF_A_BOX = re.compile(
    rf"(?:^|[:,≈]|(?<![<>!])=|\b(?:is|get|gives|equals|about|approximately)|\b{_CONNECTIVE}) ?$", re.IGNORECASE
)
_SUPPOSING = re.compile(
    r"\b(?:if|whether|unless|when|suppose|might|may|could|seems?|tempting|naive(?:ly)?|at first|think|say|claims?"
    r"|otherwise|believes?|example|mean|not (?:true|sure|clear|that)|doubt|wrong(?:ly)?|incorrect(?:ly)?|mistake)\b"
    r"|(?:not|n't) (?:\w+ ){1,3}that\b|(?:not|n't) conclude\b",
    re.IGNORECASE,
)
_SENTENCE_VERDICT = re.compile(rf"(?:^|(?<=[.!] ))(?:{_CONNECTIVE}){{0,3}}(?=(?:yes|no)\b)", re.IGNORECASE)
_CLOSING_VERDICT = re.compile(r"(?:\b(?:is|be|actually)|:|->|→) (?=\"?(?:yes|no)\"?(?:[.!]|$))", re.IGNORECASE)
# Bold marks a verdict in a concluding sentence, but not as a value: "Confounded: **No**", "so smoker is **no**".
_BOLD_VERDICT = re.compile(r"[,:] (\*\*(?:yes|no)[.!,]?\*\*.*)", re.IGNORECASE)
_CONCLUDING = re.compile(rf"\W*(?:{_CONNECTIVE}|since |because |based on )", re.IGNORECASE)
_SECOND_THOUGHT = re.compile(
    r"(?:^|(?<=[.!] ))\W?(?:but|yet|oh|hmm|actually|sorry|edit|update|on (?:reflection|second))\b"
    r"|, but\b|\b(?:however|wait|oops|correction|mistaken?|(?:an|my) error|wrong|incorrect"
    r"|not (?:right|correct)|scratch that"
    r"|re-?(?:check|comput|calculat|consider)\w*|double-check\w*|revised)\b",
    re.IGNORECASE,
)
_DENIAL = re.compile(r"\b(?:(?:does|do|did|is|would|will)(?: not|n't)|won't|no effect)\b", re.IGNORECASE)
_LIST_ITEM = re.compile(r"(?:-|\d{1,2}[.)]) ")
_COURTESY = re.compile(
    r"\w+\W+(?:i (?:can|cannot|do|don|won|am|will|see|understand)|i'(?:ll|d|m)"
    r"|let(?:'s| me| us)|of course|sure|here)\b",
    re.IGNORECASE,
)
_SHORT_ANSWER = re.compile(r"\w+(?:, (?:it|they) (?:does|do|is|are|will|would|did)(?: not|n't)?)?", re.IGNORECASE)
_SENTENCE_END = re.compile(r"[.!](?: |$)")
_TOPIC_WORD = re.compile(r"\b(?!does|th(?:at|is|ere|ey)\b|will|would|have|with)[a-z]{4,}")
_ANSWER_KEYS = ("answer", "finalanswer", "verdict")


class Weight(IntEnum):
    # "It does not", which is a doubt only after a yes.
    DENIAL = -2
    # "Wait" or "however". It states nothing, and voids an answer before it unless another follows.
    DOUBT = -1
    # A yes or no in mid-reasoning, where a model answers questions of its own.
    PASSING = 0
    # A stated answer in mid-reasoning or after unknown words: it can contradict the conclusion, but cannot be it.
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


def claims_in(reply: str, question: str) -> Iterator[Claim]:
    """The claims in the order they were made, with those in JSON last."""
    boxed = plain_lines(reply)
    lines = [line.replace(BOX, "").replace(BOX_END, "") for line in boxed]
    topic = set(_TOPIC_WORD.findall(question.lower()))
    last_with_digits = max((number for number, line in enumerate(lines) if re.search(r"\d", line)), default=0)
    for number in range(len(lines)):
        found = [*_boxes(boxed[number], number < last_with_digits), *_in_line(lines, number, topic)]
        yield from (claim for _, claim in sorted(found, key=lambda placed: placed[0]))
    if lines and _stands_alone(lines):
        yield Claim(lines[-1][: LONGEST_CLAIM + 1], Weight.BARE)
    yield from _bold(reply.rstrip().rpartition("\n")[2][-LONGEST_CLAIM:])
    yield from _fields(reply)


def _stands_alone(lines: list[str]) -> bool:
    """Whether the last line is the whole reply, or a number that no heading claims."""
    last = lines[-1]
    if len(lines) > 1:
        return bool(re.fullmatch(r"[-+]?[\d./]++ ?%?", last)) and not lines[-2].endswith(":")
    return "=" not in last and not _SENTENCE_VERDICT.match(last) and not _LIST_ITEM.match(last)


def _boxes(line: str, digits_below: bool) -> Iterator[tuple[int, Claim]]:
    for count, box in enumerate(_BOXED.finditer(line)):
        if len(box[2]) > LONGEST_CLAIM:
            continue
        lead = _lead(line, box)
        # A sign before the box and a unit after it belong to the result.
        rest, *later = _SENTENCE_END.split(line[box.end() : box.end() + LONGEST_CLAIM], maxsplit=1)
        more_working = re.search(r"\d", box[2]) and (digits_below or re.search(r"\d", "".join(later)))
        plain = _LEAD_OF_A_BOX.search(lead) and not _SUPPOSING.search(lead) and not more_working
        claim = Claim(f"{box[1]}{box[2]}{rest}", Weight.LABELLED) if plain else Claim(box[2], Weight.ASIDE)
        yield box.start() - 2 * count, claim  # Its place in the line without boxes.


def _in_line(lines: list[str], number: int, topic: set[str]) -> Iterator[tuple[int, Claim]]:
    line, left = lines[number], len(lines) - 1 - number
    previous = lines[number - 1][-_LOOK_BACK:] if number else ""
    following = lines[number + 1][: LONGEST_CLAIM + 1] if left else ""
    if _LIST_ITEM.match(following):
        following = ""  # Its number is no result, and its dash may be no minus sign.

    def follows_a_question(mark: re.Match[str]) -> bool:
        return (_before(line, mark) or previous).rstrip().endswith("?") and "final" not in mark[0].lower()

    def supposed(mark: re.Match[str]) -> bool:
        return bool(_SUPPOSING.search(_lead(line, mark) or (previous if previous.endswith(":") else "")))

    for mark in _SECOND_THOUGHT.finditer(line):
        yield mark.start(), Claim("", Weight.DOUBT)
    for mark in _DENIAL.finditer(line):
        yield mark.start(), Claim("", Weight.DENIAL)
    for mark in _LABEL.finditer(line):
        words = _after(line, mark)
        side_question = follows_a_question(mark) and (mark.start() > 0 or left > (0 if words else 1))
        weight = Weight.LABELLED if _PLAIN_LEAD.search(_lead(line, mark)) else Weight.ASIDE
        if words or weight is Weight.LABELLED:
            yield mark.end(), Claim(words or following, Weight.PASSING if side_question or supposed(mark) else weight)
    for mark in _IN_PROSE.finditer(line):
        if not supposed(mark):
            plain = (number == 0 or left < _CLOSING_LINES) and _PLAIN_LEAD.search(_lead(line, mark))
            weight = Weight.PASSING if follows_a_question(mark) else Weight.STATED if plain else Weight.ASIDE
            yield mark.end(), Claim(_after(line, mark) or following, weight)
    for mark in _CLOSING_VERDICT.finditer(line):
        yield mark.end(), Claim(_after(line, mark), Weight.PASSING)
    for mark in _SENTENCE_VERDICT.finditer(line):
        words = _after(line, mark)
        at_an_end = not left or (number == 0 and mark.start() == 0)
        # "Confounded:" above a lone "No" is a heading with its value.
        prompted = follows_a_question(mark) or (mark.start() == 0 and previous.endswith(":"))
        if not _COURTESY.match(words):
            bare = at_an_end and not prompted and _to_the_point(words, topic, more_lines=left > 0)
            yield mark.end(), Claim(words, Weight.BARE if bare else Weight.PASSING)


def _to_the_point(words: str, topic: set[str], *, more_lines: bool) -> bool:
    """Whether a yes or no is about the question. With more to follow, "Yes, that adds up." is not."""
    sentence, *rest = _SENTENCE_END.split(words, maxsplit=1)
    if not more_lines and not any(rest):
        return True
    return bool(_SHORT_ANSWER.fullmatch(sentence) or topic.intersection(_TOPIC_WORD.findall(sentence.lower())))


def _before(line: str, mark: re.Match[str]) -> str:
    return line[max(0, mark.start() - _LOOK_BACK) : mark.start()]


def _lead(line: str, mark: re.Match[str]) -> str:
    """The mark's sentence, up to the mark."""
    return re.split(r"[.!?] ", _before(line, mark))[-1]


def _after(line: str, mark: re.Match[str]) -> str:
    return line[mark.end() : mark.end() + LONGEST_CLAIM + 2].strip()


def _bold(line: str) -> Iterator[Claim]:
    sentence = line.rpartition(". ")[2]
    if (bold := _BOLD_VERDICT.search(sentence)) and not _SUPPOSING.search(sentence):
        yield Claim(bold[1].replace("**", ""), Weight.BARE if _CONCLUDING.match(sentence) else Weight.PASSING)


def _fields(reply: str) -> Iterator[Claim]:
    supposed = _SUPPOSING.search(reply.partition("{")[0][-_LOOK_BACK:].rpartition(". ")[2])
    for fields in (value for value in json_values(reply) if isinstance(value, dict)):
        # With a question or a unit beside it, the field alone may mean something else.
        qualified = supposed or fields.keys() & {"question", "unit", "units"}
        for key, field in fields.items():
            if re.sub(r"[\W_]", "", key.lower()) in _ANSWER_KEYS:
                words = {True: "yes", False: "no"}[field] if isinstance(field, bool) else str(field)
                words = " ".join(plain_lines(words))[: LONGEST_CLAIM + 1]
                yield Claim(words, Weight.ASIDE if qualified else Weight.LABELLED)
