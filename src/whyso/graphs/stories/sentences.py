"""A story's text as lines that are safe to put in a prompt."""

import re

_CONTROL = re.compile("[\x00-\x1f\x7f-\x9f\ufeff]")
_STOP = r"(?<![.!?…])[.!?…]++[\"'”’)]*"
_BOUNDARY = re.compile(rf"{_STOP} (?=[\"'“‘(]?(\w))")
_FINISHED = re.compile(rf"(?:{_STOP}|[。！？])$")
_ABBREVIATION = re.compile(r"\b(?:Mrs?|Ms|Dr|Prof|St|Mt|Jr|Sr|vs|(?!I)[A-Z])\. $")
_LONGEST_ABBREVIATION = 7


def one_line(text: str) -> str:
    """The text with one space for each run of white space or control characters."""
    # A server may read <|im_end|> and its kin as the end of the user's turn.
    return " ".join(_CONTROL.sub(" ", text).split()).replace("<|", "< |")


def sentences(text: str) -> tuple[str, ...]:
    """The sentences of the text, each on one line."""
    line, found, start = one_line(text), [], 0
    for boundary in _BOUNDARY.finditer(line):
        end = boundary.end()
        if not boundary[1].islower() and not _ABBREVIATION.search(line, max(end - _LONGEST_ABBREVIATION, 0), end):
            found.append(line[start : end - 1])
            start = end
    return (*found, line[start:]) if line else ()


def is_finished(text: str) -> bool:
    """Whether the text ends as a sentence does."""
    return bool(_FINISHED.search(text[-10:]))


def gist(text: str) -> str:
    """What two texts share if they differ only in case, spacing and punctuation."""
    return "".join(re.findall(r"\w+", text.casefold()))
