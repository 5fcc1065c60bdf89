"""CSV and TSV."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import islice
from typing import IO

from whyso.decoding import decode
from whyso.problem import limits
from whyso.problem.errors import InvalidInput, LimitExceeded
from whyso.tables.grid import OPENING_ROWS, Grid
from whyso.tables.source import check_size

_SEPARATORS = "\t;,|"  # On a tie the comma loses, since it may be a decimal one.
_LINE_BYTES = 2**21


def read_delimited(stream: IO[bytes], name: str, room: int) -> Grid:
    _check_lines(stream, name, room)
    csv.field_size_limit(limits.TABLE_BYTES)
    try:
        text = io.TextIOWrapper(stream, encoding="utf-8-sig", newline="")
        opening = list(islice(text, OPENING_ROWS))
        first = "".join(opening[:1])
        if "\0" in first or re.match(r'\s*(\{\s*("|$)|\[\s*([{\[]|$)|<[?!]|<html|<table)', first):
            raise InvalidInput(f"{name} is not CSV or TSV in UTF-8, Parquet or Excel. Save it as one of those.")
        stated = re.match(r'"?sep=([^\w\s"]|\t)', first)
        separator = stated[1] if stated else max(_SEPARATORS, key=lambda separator: _fit(opening, separator))
        is_spaced = any(f'{separator} "' in line for line in opening)
        call = f"pd.read_csv({name!r}" + f", sep={separator!r}" * (separator != ",")
        call += ", skipinitialspace=True" * is_spaced
        call += r", lineterminator='\r'" * all(not line.endswith("\n") for line in opening)
        text.seek(0)
        return Grid(name, records(text, name, separator, is_spaced), room, call, separator)
    except UnicodeDecodeError:
        stream.seek(0)
        decode(stream.read(), name)  # Raises the error that names the line.
        raise


def records(lines: Iterable[str], name: str, separator: str, is_spaced: bool) -> Iterator[tuple[int, list[str]]]:
    """Each row, with the line that it starts on."""
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=is_spaced, strict=True)
    line = 1
    try:
        for row in reader:
            yield line, row
            line = reader.line_num + 1
    except csv.Error:
        raise InvalidInput(
            f"{name}, line {line}: a cell's double quotes do not close at its end. Write a quote within a cell twice."
        ) from None


def _check_lines(stream: IO[bytes], name: str, room: int) -> None:
    """Counting lines is far quicker than parsing them."""
    lines = 0
    while block := stream.read(_LINE_BYTES):
        ends = block.count(b"\n") or block.count(b"\r")
        if not ends and len(block) == _LINE_BYTES:
            raise LimitExceeded(f"{name}, line {lines + 1}: this is longer than the limit of {_LINE_BYTES:,} bytes.")
        lines += ends
        check_size(name, room, rows=lines - OPENING_ROWS)
    stream.seek(0)


def _fit(lines: list[str], separator: str) -> tuple[int, bool]:
    """How many rows this separator splits into the same number of cells. If none splits any, the comma wins."""
    widths = [len(row) for row in csv.reader(lines, delimiter=separator, skipinitialspace=True) if row]
    split = Counter(width for width in widths if width > 1)
    return max(split.values(), default=0), not split and separator == ","
