"""What each line of a reply is: a heading, a piece of code, or words, less the marks around them."""

import json
import re
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass
from typing import Literal

from whyso.graphs.stories.sentences import gist, one_line

Kind = Literal["blank", "fence", "heading", "end", "code", "comment", "string", "prose"]

_FENCE = re.compile(r"(?:```+|~~~+)([\w+-]*)$")
_COMMENT = re.compile(r"(?:(?:#+|//+|/\*+) ?)+(.*?)(?:\*/)?$")
_FUNCTION = re.compile(
    r"(?:def|(?:public |private |static )*(?:void|boolean|bool|int|String)) (\w+) ?\([^()]*\)[^.#/]*"
)
_LABEL = re.compile(r"[-#*_ ]*+(\w[\w ]{0,40}?)[*_]*(?::[*_]*(?!\w)|$) ?(.*)")
_STRING = re.compile(
    r"(?:(?:print|printf|puts|System\.out\.print(?:ln)?) ?\( ?|return \(?|[\w.]+ \+?= )"
    r"f?(?P<quote>\"\"\"|[\"'])(?P<words>.*?)(?:(?P=quote)\)?;?(?: (?:#|//).*)?)?$"
)
_CODE = re.compile(
    r"(?:pass|return(?: \S+)?|break|else:|\.\.\.|[{}()\[\];, ]+|import \S+.*|from \S+ import .*)(?: (?:#|//).*)?$"
    r"|#include ?[<\"]|(?:public )?class \w+.*[:{]$|(?:\} )?(?:else )?(?:if|elif|for|while)\b.*[:{]$"
    r"|return .*[(;]|[\w.]+\(.*\);?(?: (?:#|//).*)?$|(?:\w+ )?[\w.]+ \+?= "
)
_TRAILING_END = re.compile(r" (?:#|//) ?end$")
_DOCSTRING = ('"""', "'''")


@dataclass(frozen=True)
class Line:
    """The text of a heading is the name of a function, and that of a fence its language."""

    kind: Kind
    text: str = ""


def lines_of(reply: str, headings: Mapping[str, str]) -> Iterator[Line]:
    """`headings` gives the function's name for the gist of each label that may stand before an event's words."""
    in_docstring = False
    for line in map(one_line, reply.splitlines()):
        if in_docstring or line.startswith(_DOCSTRING):
            in_docstring ^= sum(map(line.count, _DOCSTRING)) % 2 == 1
            line = "# " + re.sub("|".join(_DOCSTRING), "", line)
        if fence := _FENCE.match(line):
            yield Line("fence", fence[1])
        else:
            yield from _read(line.strip("`").strip(), headings)


def _read(line: str, headings: Mapping[str, str]) -> Iterator[Line]:
    comment = None if line.startswith("#include") else _COMMENT.match(line)
    words = comment[1].strip() if comment else line
    if not line:
        yield Line("blank")
    elif words.lower() == "end" or (comment and re.fullmatch(r"end(?:\.| of \w+(?: \w+)?)", words, re.IGNORECASE)):
        yield Line("end")
    elif function := _FUNCTION.match(line):
        yield Line("heading", function[1])
        if rest := _COMMENT.match(line, function.end()):
            yield Line("comment", rest[1])
    elif (label := _LABEL.match(words)) and gist(label[1]) in headings:
        yield Line("heading", headings[gist(label[1])])
        if rest_of_line := label[2].lstrip("#/ "):
            yield Line("comment" if comment else "prose", rest_of_line)
    elif string := _STRING.match(words):
        yield Line("string", _unescaped(string["words"]))
    elif _CODE.match(words):
        yield Line("code")
    else:
        yield Line("comment" if comment else "prose", _TRAILING_END.sub("", words))
        if _TRAILING_END.search(words):
            yield Line("end")


def _unescaped(words: str) -> str:
    with suppress(ValueError):  # Such as a quote that the model did not escape.
        words = json.loads('"{}"'.format(words.replace("\\'", "'")))
    return one_line(words.encode(errors="replace").decode())
