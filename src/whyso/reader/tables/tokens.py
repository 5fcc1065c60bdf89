"""A question as sentences of tokens. A query in the notation is one token, and so is a name with signs in it."""

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from whyso.problem.shorthand import SHORTHANDS
from whyso.problem.syntax import GRAPH_SETS, GRAPH_TESTS
from whyso.reader.phrases import stem

QUERY = "<query>"
_WORD = r"\w+(?:[-./]\w+)*(?:'(?!s\b)\w+)?"
_TOKEN = rf"<->|<?--?>|<--?|=>|'s\b|{_WORD}|\n|\S"
_PLAIN_NAME = re.compile(rf"{_WORD}(?: {_WORD})*")
_FUNCTION = rf"\b(?:P|Pr|lower|upper|{'|'.join((*SHORTHANDS, *GRAPH_TESTS, *GRAPH_SETS))})\("
_CONTINUES = re.compile(rf"\s*(?:[-+*/]|[<>]=?|=)\s*(?:(?P<call>{_FUNCTION})|-?\d*\.?\d+%?)")
# The average effects are read as words, since they need no discrete columns.
_AVERAGE_EFFECT = re.compile(r'(?:ATE|ETT)\((?:"[^"]*"|[^()="])*\)(?: ?[<>] ?0)?')
_TYPOGRAPHY = str.maketrans("’‘“”–—\u00a0\r", "''\"\"--  ")
_SPELT = {"→": "->", "-->": "->", "=>": "->", "←": "<-", "<--": "<-", "↔": "<->", "<-->": "<->", "&": "and"}
_UNSAID = frozenset("\"'`*•")
_ABBREVIATIONS = ("vs", "e.g", "i.e")
_RUNS_ON = frozenset([",", ":", "and", "for", "of", "on", "by", "the", "to", "does"])
_PART = re.compile(r"[^\W_]+")
_HUMP = re.compile(r"(?<=[a-z])(?=[A-Z])")
_ENDING = re.compile(r"(?<=\w{4})(?:eri|er|ment|al|i|e)$")
_IRREGULAR = {"sent": "send", "given": "give", "taken": "take"}


class Token(NamedTuple):
    word: str
    start: int
    end: int


def sentences_of(text: str, names: Iterable[str]) -> list[list[Token]]:
    sentences: list[list[Token]] = [[]]
    for token in _tokens(text.translate(_TYPOGRAPHY), names):
        last = sentences[-1][-1].word if sentences[-1] else ""
        if token.word == "\n":
            if not (last in _RUNS_ON or text[token.end :].lstrip(" ")[:1].islower()):
                sentences.append([])
        elif token.word == "?":
            sentences[-1].append(token)
            sentences.append([])
        elif token.word in (".", "!"):
            sentences += [[]] * (last not in _ABBREVIATIONS)
        elif token.word not in _UNSAID:
            sentences[-1].append(token)
    return [sentence for sentence in sentences if sentence and sentence[0].word != "?"]


def parts_of(name: str) -> tuple[str, ...]:
    """The words of a name, whether spaces, underscores or capitals part them."""
    return tuple(_PART.findall(_HUMP.sub(" ", name).lower()))


def root(word: str) -> str:
    """The same for "smoker" and "smoking", and for "recovery" and "recovered"."""
    return _ENDING.sub("", stem(_IRREGULAR.get(word, word)))


def _tokens(text: str, names: Iterable[str]) -> Iterator[Token]:
    spelt = (name.translate(_TYPOGRAPHY) for name in names)
    odd = sorted((name for name in spelt if _PART.search(name) and not _PLAIN_NAME.fullmatch(name)), key=len)
    whole = "".join(rf"(?<!\w)(?i:{re.escape(name)})(?!\w)|" for name in reversed(odd))
    pattern, position = re.compile(rf"{whole}(?P<call>{_FUNCTION})|{_TOKEN}"), 0
    while found := pattern.search(text, position):
        word, position = found[0].lower(), found.end()
        if found["call"]:
            end = _end_of_query(text, position)
            plain = _AVERAGE_EFFECT.fullmatch(text, found.start(), end)
            word, position = (word[:-1], position - 1) if plain else (QUERY, end)
        yield Token(_SPELT.get(word, word), found.start(), position)


def _end_of_query(text: str, position: int) -> int:
    depth = 1
    while position < len(text):
        if depth:
            depth += {"(": 1, ")": -1}.get(text[position], 0)
            position += 1
        elif more := _CONTINUES.match(text, position):
            depth, position = int(bool(more["call"])), more.end()
        else:
            break
    return position
