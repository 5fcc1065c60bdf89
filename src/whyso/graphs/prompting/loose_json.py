"""JSON as models write it, read in one pass.

Mended, since each has one meaning: trailing commas, comments, single or curly quotes, bare keys, Python's constants,
line breaks and LaTeX in strings, doubled braces, and one kind of bracket for the other. Not mended: a missing comma,
quote or bracket, and a key given twice with different values.
"""

import json
import re

_DEEPEST = 40
_BLANK = re.compile(r"(?:\s++|(?://|#)[^\n]*+|/\*(?:[^*]++|\*(?!/))*+(?:\*/)?)*+")
_STRING = re.compile(r'"(?:[^"\\]++|\\.)*+"|\'(?:[^\'\\\n]++|\\.)*+\'|“[^“”\n]*+”', re.DOTALL)
_NUMBER = re.compile(r"-?(?:[0-9]{1,30}(?:\.[0-9]{1,40})?|\.[0-9]{1,40})(?:[eE][-+]?[0-9]{1,2})?")
_WORD = re.compile(r"[^\W\d]\w*+")
_CONSTANTS = {"true": True, "True": True, "false": False, "False": False, "null": None, "None": None}
# LaTeX commands that begin like an escape: \frac is not a form feed and "rac".
_LATEX = r"[bf][a-z]|t(?:ext|imes|heta|au\b|o\b)|right|n(?:eg|eq|ot)\b"
_ESCAPE = re.compile(rf"(?:\\u[0-9a-fA-F]{{4}})++|\\(?!{_LATEX})[\"'\\/bfnrt]")
_CLOSING = {"[": "]", "{": "}"}


class Malformed(Exception):
    """Reading stopped at `position`, inside `depth` brackets. `begun` tells broken JSON from a bracket in prose."""

    def __init__(self, position: int, depth: int, begun: bool) -> None:
        self.position, self.depth, self.begun = position, depth, begun


def read_container(text: str, start: int) -> tuple[object, int]:
    """The object or array whose bracket is at `start`, and the position after it."""
    reader = _Reader(text, start)
    return reader.value(), reader.position


class _Reader:
    def __init__(self, text: str, position: int) -> None:
        self._text = text
        self.position = position
        self._depth = 0
        self._begun = False

    def value(self) -> object:
        self._take(_BLANK)
        if closing := _CLOSING.get(self._text[self.position : self.position + 1]):
            return self._container(closing)
        if string := self._take(_STRING):
            self._begun = True
            return _ESCAPE.sub(_unescaped, string[1:-1])
        if number := self._take(_NUMBER):
            return int(number) if number.lstrip("-").isdigit() else float(number)
        word = self._take(_WORD)
        if word in _CONSTANTS:
            return _CONSTANTS[word]
        self._take(_BLANK)
        if word and self._text.startswith(":", self.position):
            return word
        raise self._malformed()

    def _container(self, closing: str) -> object:
        if self._depth == _DEEPEST:
            raise self._malformed()
        self.position += 1
        self._depth += 1
        items: list[object] = []
        fields: dict[str, object] = {}
        while not self._skip(closing):
            item = self.value()
            if self._skip(":"):
                value = self.value()
                if isinstance(item, list | dict) or items or fields.setdefault(str(item), value) != value:
                    raise self._malformed()
            elif fields:
                raise self._malformed()
            else:
                items.append(item)
            if not self._skip(",") and not self._text.startswith(closing, self.position):
                raise self._malformed()
        self._depth -= 1
        if closing == "}" and len(items) == 1 and not isinstance(items[0], str):
            if isinstance(items[0], dict):
                return items[0]
            # More likely LaTeX, as in x_{1}, than a list.
            raise self._malformed()
        return items if items or (closing == "]" and not fields) else fields

    def _take(self, pattern: re.Pattern[str]) -> str:
        match = pattern.match(self._text, self.position)
        if not match:
            return ""
        self.position = match.end()
        return match[0]

    def _skip(self, mark: str) -> bool:
        self._take(_BLANK)
        found = self._text.startswith(mark, self.position)
        self.position += found
        return found

    def _malformed(self) -> Malformed:
        return Malformed(self.position, self._depth, self._begun)


def _unescaped(escape: re.Match[str]) -> str:
    if escape[0] == "\\'":
        return "'"
    text: str = json.loads(f'"{escape[0]}"')
    # Half a surrogate pair could not be written out again.
    return text.encode(errors="replace").decode()
