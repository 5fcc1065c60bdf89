"""Bytes from outside, turned into text and JSON under the same rules for every way in."""

import json
import re
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import IO, Any, NoReturn

from whyso.problem.errors import InvalidInput, LimitExceeded

_UNDECODED_BYTE = re.compile("[\udc80-\udcff]")
_ESCAPED_SURROGATE = re.compile(r"\\u[dD][89a-fA-F]")


def read_file(path: Path, most_bytes: int) -> str:
    """The text of a file of at most `most_bytes`."""
    try:
        with path.open("rb") as stream:
            return read_stream(stream, str(path), most_bytes)
    except OSError as error:
        raise InvalidInput(f"Cannot read {path}: {error.strerror}.") from None


def file_lines(path: Path, most_bytes: int) -> Iterator[str]:
    """`read_file`, a line at a time. Every kind of line ending becomes a line feed."""
    try:
        with path.open(encoding="utf-8-sig", errors="surrogateescape") as stream:
            # A pipe has no size, so what has come is counted too.
            size, read = path.stat().st_size, 0
            for number, line in enumerate(iter(lambda: stream.readline(most_bytes + 1), ""), 1):
                read += len(line)
                if max(size, read) > most_bytes:
                    raise _too_large(str(path), most_bytes)
                if not line.isascii() and _UNDECODED_BYTE.search(line):
                    raise _not_utf8(str(path), number)
                yield line
    except OSError as error:
        raise InvalidInput(f"Cannot read {path}: {error.strerror}.") from None


def read_stream(stream: IO[bytes], source: str, most_bytes: int) -> str:
    """The text of a stream, which is not read past the limit. `source` names it in messages."""
    data = stream.read(most_bytes + 1)
    if len(data) > most_bytes:
        raise _too_large(source, most_bytes)
    return decode(data, source)


def decode(data: bytes, source: str) -> str:
    """UTF-8, with or without a byte-order mark."""
    try:
        return data.decode("utf-8-sig")
    except UnicodeDecodeError as error:
        raise _not_utf8(source, error.object.count(b"\n", 0, error.start) + 1) from None


def parse_json(text: str, source: str, *, line: int | None = None) -> Any:
    """Standard JSON that has one meaning and can be written out again. `line` places a line of JSON Lines."""
    place = source if line is None else f"{source}, line {line}"
    if not text.strip():
        raise InvalidInput(f"{place} is empty.")
    try:
        value = json.loads(text, object_pairs_hook=_object_of_distinct_keys, parse_constant=_refuse_constant)
        if _ESCAPED_SURROGATE.search(text):
            json.dumps(value, ensure_ascii=False).encode()
    except json.JSONDecodeError as error:
        place = f"{source}, line {line or error.lineno}, column {error.colno}"
        raise InvalidInput(f"{place}: this is not valid JSON. {error.msg.removesuffix(' at')}.") from None
    except RecursionError:
        raise InvalidInput(f"{place}: the JSON is nested too deeply.") from None
    except UnicodeEncodeError:
        raise InvalidInput(f"{place}: a string holds half of a surrogate pair, which is not a character.") from None
    except InvalidInput as error:
        raise InvalidInput(f"{place}: {error}") from None
    except ValueError:
        raise InvalidInput(f"{place}: a number has too many digits.") from None
    return value


def _too_large(source: str, most_bytes: int) -> LimitExceeded:
    return LimitExceeded(f"{source} is larger than the limit of {most_bytes:,} bytes.")


def _not_utf8(source: str, line: int) -> InvalidInput:
    return InvalidInput(f"{source}, line {line}: this is not UTF-8 text. Save it with the UTF-8 encoding.")


def _object_of_distinct_keys(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    # Keeping only the last of two "facts" keys would answer a different problem without a word.
    members = dict(pairs)
    if len(members) < len(pairs):
        [(key, _)] = Counter(key for key, _ in pairs).most_common(1)
        raise InvalidInput(f"the key {json.dumps(key[:80])} appears more than once in one object. Keep one.")
    return members


def _refuse_constant(name: str) -> NoReturn:
    raise InvalidInput(f"{name} is not valid JSON. Write a number or null.")
