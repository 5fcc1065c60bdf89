"""Cuts a text into sentences."""

import re
import unicodedata

TYPOGRAPHY = str.maketrans(
    {"‘": "'", "’": "'", "−": "-", "–": "-", "‐": "-", "‑": "-"} | dict.fromkeys('“”"*`\u200b\ufeff')
)
_BULLET = r"[-•] |\d{1,2}[.)] "
_BREAK = re.compile(
    r"""
    (?<=[.?!;])(?<!\bvs\.)(?<!\be\.g\.)(?<!\bi\.e\.)\s+
    | (?:(?<=[%a-z][.?])|(?<=\d\.))(?=[A-Z][a-z])  # the space was left out
    | \n\s*\n
    | (?<=[\d%])[ \t]*\n\s*(?=[A-Z])               # one fact a line; any other line break may be a wrapped line
    | (?:(?<=relationships:)|(?<=conditions:))\s*
    """,
    re.X,
)
_LIST_MARK = re.compile(rf"^[ \t]*(?:{_BULLET})", re.M)
_HEADING = re.compile(r"^(?:question|q|facts?|given|background|context|data|problem): ?", re.I)


def sentences(text: str) -> list[str]:
    plain = unicodedata.normalize("NFC", text).translate(TYPOGRAPHY).replace("\r\n", "\n")
    parts = (_HEADING.sub("", " ".join(part.split())) for part in _BREAK.split(_LIST_MARK.sub("\n\n", plain)))
    return [part for part in parts if any(character.isalnum() for character in part)]
