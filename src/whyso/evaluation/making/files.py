"""Writes a new file whole, and never over one that exists."""

import json
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from whyso.problem.errors import InvalidInput, WhysoError

Write = Callable[[Mapping[str, Any]], None]


def check_unused(path: Path, *suffixes: str) -> None:
    """Before any work is done, or paid for."""
    if path.suffix.lower() not in suffixes:
        raise InvalidInput(f"The name of the new file must end in {suffixes[0]}, and {path} does not.")
    with _writing_to(path):
        if path.exists():
            raise InvalidInput(f"{path} already exists. Choose another --out, or delete it first.")


@contextmanager
def json_lines(path: Path, *, keep_unfinished: bool = False) -> Iterator[Write]:
    """The file takes its name only when it is whole, and one with no lines is not made."""
    draft = path.with_name(f"{path.name}.part")
    with _writing_to(path):
        if keep_unfinished and draft.exists():
            raise InvalidInput(f"{draft} holds the work of a run that was stopped. Move it or delete it first.")
        path.parent.mkdir(parents=True, exist_ok=True)
        stream = draft.open("w", encoding="ascii", newline="\n")

    def write(row: Mapping[str, Any]) -> None:
        with _writing_to(path):
            print(json.dumps(row), file=stream, flush=keep_unfinished)

    try:
        yield write
        with _writing_to(path):
            stream.close()
            if draft.stat().st_size:
                draft.replace(path)
    finally:
        stream.close()
        if draft.exists() and not (keep_unfinished and draft.stat().st_size):
            draft.unlink()


@contextmanager
def _writing_to(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise WhysoError(f"Cannot write {path}: {error.strerror}. Choose another --out.") from None
