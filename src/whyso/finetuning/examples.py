"""Examples in CodeAlpaca's format."""

import hashlib
import json
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from whyso.decoding import parse_json, read_file
from whyso.problem.errors import InvalidInput, LimitExceeded

_FILE_BYTES = 500_000_000
_FIELD_CHARACTERS = 100_000
_SHAPE = '{"instruction": "...", "input": "...", "output": "..."}'


class Example(NamedTuple):
    instruction: str
    input: str
    output: str

    @property
    def prompt(self) -> str:
        given = f"### Input: {self.input}\n" if self.input else ""
        return f"### Instruction: {self.instruction}\n{given}### Output:"


def read_examples(path: Path) -> list[Example]:
    """From a JSON list or from JSON Lines."""
    examples = [_example(record, place) for place, record in _records(read_file(path, _FILE_BYTES), str(path))]
    if not any(example.output for example in examples):
        raise InvalidInput(f"{path} holds no example with an output.")
    return examples


def as_json(examples: Sequence[Example]) -> str:
    return json.dumps([example._asdict() for example in examples], indent=1) + "\n"


def digest(examples: Sequence[Example]) -> str:
    """Of the content, so that a file may be moved or saved again."""
    return hashlib.sha256(json.dumps(examples).encode()).hexdigest()


def _records(text: str, source: str) -> Iterator[tuple[str, Any]]:
    opening = text.lstrip().partition("\n")[0].strip()
    if not opening or opening.startswith("["):
        for number, record in enumerate(parse_json(text, source), 1):
            yield f"{source}, example {number}", record
    elif opening.startswith("{") and opening != "{":
        for number, line in enumerate(text.replace("\r\n", "\n").replace("\r", "\n").split("\n"), 1):
            if line.strip():
                yield f"{source}, line {number}", parse_json(line, source, line=number)
    else:
        raise InvalidInput(f"{source} should be a JSON list of objects such as {_SHAPE}, or have one on each line.")


def _example(record: Any, place: str) -> Example:
    if not isinstance(record, dict):
        raise InvalidInput(f"{place} should be an object such as {_SHAPE}.")
    members = {key.strip().lower(): value for key, value in record.items()}
    if members.get("input") is None:
        members["input"] = ""
    for name in Example._fields:
        if not isinstance(members.get(name), str):
            raise InvalidInput(f'{place}: there is no text under "{name}". An example looks like {_SHAPE}.')
        if len(members[name]) > _FIELD_CHARACTERS:
            raise LimitExceeded(f'{place}: "{name}" is longer than the limit of {_FIELD_CHARACTERS:,} characters.')
    # The first line's indentation is part of the code.
    instruction, given, output = (members[name].replace("\r\n", "\n").rstrip().lstrip("\n") for name in Example._fields)
    return Example(instruction.strip(), given, output)
