"""Sorts a text into statements, the question, its options, and requests about the form of the reply."""

import re
from typing import NamedTuple

from whyso.reader.lexicon import word_set
from whyso.reader.sentences import sentences

_ARROWS = {r"<--?>|[↔⟷]": "<->", r"--?>|[→⟶]": "->", r"<--?|←": "<-"}
_OR_NOT = re.compile(r"(?<=\bwhether) or not\b|(\bwhether (?:(?! or not\b)[^,.?;]){1,100}) or not\b", re.I)
_HEADING = re.compile(r"\b(?:Input Info|Instruction|Question|Options|Choices):")
_REPLY_FORM = re.compile(r"\bAnswer ?(?:\([^()]{0,60}\))? ?:\s*$|,? like \{[^{}]{0,80}\}:?")
_NAMED_OPTION = re.compile(r"\b((?i:option) (?:\d{1,2}|[A-Z]))\b ?[:.)]?")
_MARKED_OPTION = re.compile(r"(?:(?<=\s)|^)\(?([a-zA-Z]|\d{1,2})\) |^[ \t]*([a-zA-Z]|\d{1,2})[.:] ", re.M)
# A line that has no full stop still ends its sentence where the next one plainly starts another.
_UNMARKED_END = re.compile(
    r"(?<=\w)\s{1,9}(?=(?:Would|Will|What|Which|Assume|Suppose)\b)|(?<=\w)[ \t]?\n[ \t]?(?=[A-Z]|.*(?:->|<-))|"
    r"(?<=(?:->|> )[A-Z])[ \t]?\n[ \t]?(?=(?:can|is|does|what|which) .*\?)"
)
_ASKS = re.compile(
    r"\?|, (?:compute|calculate|find|determine|give) |"
    r"^(?:please )?(?:is|are|does|will|would|what|which|how|can|should|compute|calculate|find|determine|estimate|"
    r"evaluate|work out|give|list|name|identify|select|choose|pick|tell me) (?![^>]*->[^>]*->)",
    re.I,
)
_ASKS_AFTER_A_COMMA = re.compile(r"[,:] (?=(?:is|are|does|will|would|what|which|how|can) )", re.I)
_REQUEST = re.compile(
    r"(?:please )?(?:answer|reply|respond|provide|give|report|round|state|express|explain|show)\b", re.I
)
_ABOUT_THE_REPLY = word_set("""
    please answer reply respond provide give report round rounded state express explain show with only just either yes
    no or and the a an your final result calculation change difference in that this probability as number decimal
    decimals places place digits to two three four 2 3 4 json format work reasoning steps step by option value it
""")


class Layout(NamedTuple):
    statements: list[str]
    questions: list[str]
    options: list[tuple[str, str]]  # each with its label
    requests: list[str]


def layout_of(text: str) -> Layout:
    for drawn, arrow in _ARROWS.items():
        text = re.sub(drawn, arrow, text)
    text = _HEADING.sub("\n\n", _REPLY_FORM.sub("", _OR_NOT.sub(r"\1", text)))
    text, options = _without_options(text)
    layout = Layout([], [], options, [])
    for sentence in sentences(_UNMARKED_END.sub("\n\n", text)):
        if _REQUEST.match(sentence) and _ABOUT_THE_REPLY.issuperset(re.findall(r"\w+", sentence.lower())):
            layout.requests.append(sentence)
        else:
            (layout.questions if _ASKS.search(sentence) else layout.statements).append(sentence)
    return layout


def openings(question: str) -> list[tuple[str, str]]:
    """The ways to part "Given X -> Y, is ...?" into a statement and the question."""
    return [(question[: cut.start()], question[cut.end() :]) for cut in _ASKS_AFTER_A_COMMA.finditer(question)][:3]


def _without_options(text: str) -> tuple[str, list[tuple[str, str]]]:
    marks = list(_NAMED_OPTION.finditer(text)) or list(_MARKED_OPTION.finditer(text, text.rfind("?") + 1 or len(text)))
    if len(marks) < 2:
        return text, []
    last = re.compile(r"\s*[^\n.?]*").match(text, marks[-1].end())
    ends = [*(mark.start() for mark in marks[1:]), last.end() if last else len(text)]
    options = [
        (f"Option {(mark[1] or mark[2]).split()[-1]}", text[mark.end() : end].strip(" \t\r\n.,;"))
        for mark, end in zip(marks, ends, strict=True)
    ]
    return f"{text[: marks[0].start()]}\n\n{text[ends[-1] :]}", options
