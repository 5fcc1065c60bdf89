"""The rows of a CSV or JSON Lines file, as people save them."""

import csv
import io
from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from itertools import islice, product
from pathlib import Path
from typing import Any

from whyso.decoding import parse_json, read_file
from whyso.evaluation.benchmark import FILE_BYTES
from whyso.problem.errors import InvalidInput

# The first stands for none: in a file of one column, a spreadsheet may have left the commas unquoted.
_SEPARATORS = "\x1f,;\t|"
_ROWS_SEARCHED_FOR_A_HEADER = 30


@dataclass(frozen=True, slots=True)
class Row:
    """Cells by column name, in lower case, and where they stand in the file."""

    place: str
    cells: dict[str, Any]

    def text(self, name: str) -> str:
        """A cell that must hold some text."""
        cell = self.cells.get(name)
        if not isinstance(cell, str) or not cell.strip():
            raise InvalidInput(f'{self.place}: there is no text under "{name}".')
        return cell.strip()


def read_rows(path: Path, required: str, optional: Collection[str]) -> list[Row]:
    """The rows that are not blank. The columns that the caller knows tell a header from a title."""
    if path.suffix.lower() in (".xlsx", ".xls", ".ods"):
        raise InvalidInput(f"{path} is a workbook. Save it as CSV with the UTF-8 encoding.")
    text = io.StringIO(read_file(path, FILE_BYTES), newline=None).read()
    if not text.strip():
        raise InvalidInput(f"{path} is empty.")
    if path.suffix.lower() in (".jsonl", ".ndjson", ".json") or text.lstrip().startswith("{"):
        rows = list(_json_rows(text, str(path)))
        if not any(required in row.cells for row in rows):
            raise InvalidInput(f'{rows[0].place}: there is no "{required}" key, here or on any other line.')
        return rows
    return list(_table_rows(text, str(path), required, optional))


def _json_rows(text: str, source: str) -> Iterator[Row]:
    for number, line in enumerate(text.split("\n"), 1):
        if not line.strip():
            continue
        place = f"{source}, line {number}"
        if line.strip() == "{" or not line.lstrip().startswith("{"):
            raise InvalidInput(
                f'{place}: JSON Lines needs one whole object on each line, such as {{"question": "..."}}.'
            )
        members = parse_json(line, source, line=number)
        yield Row(place, dict(zip(_column_names(list(members), place), members.values(), strict=True)))


def _table_rows(text: str, source: str, required: str, optional: Collection[str]) -> Iterator[Row]:
    csv.field_size_limit(FILE_BYTES)  # One overlong question is declined; it does not make the file unreadable.
    separator, header_line, header = _find_header(text, source, required, optional)
    names = _column_names(header, f"{source}, line {header_line}")
    for line, cells in _records(text, separator, source, header_line):
        if not any(cell.strip() for cell in cells):
            continue
        place = f"{source}, line {line}"
        if any(cell.strip() for cell in cells[len(names) :]):
            raise InvalidInput(
                f"{place}: this row has {len(cells)} cells and the header has {len(names)}. "
                f"Put double quotes around a cell that holds {separator!r}."
            )
        yield Row(place, {name: cell for name, cell in zip(names, cells, strict=False) if name})


def _find_header(text: str, source: str, required: str, optional: Collection[str]) -> tuple[str, int, list[str]]:
    """The separator, line and cells of the first row that names the most known columns."""
    known = {required, *optional}
    candidates = []
    # Line by line, because a title above the header need not be valid CSV.
    opening = enumerate(islice(io.StringIO(text), _ROWS_SEARCHED_FOR_A_HEADER), 1)
    for (line, row), separator in product(opening, _SEPARATORS):
        cells = next(csv.reader([row], delimiter=separator, skipinitialspace=True), [])
        names = {_column_name(cell) for cell in cells}
        if required in names:
            candidates.append(((len(names & known), -line), separator, line, cells))
    if not candidates:
        raise InvalidInput(
            f'{source} has no header row with a "{required}" column in its first {_ROWS_SEARCHED_FOR_A_HEADER} rows. '
            f"It begins {text.lstrip().partition(chr(10))[0][:80]!r}."
        )
    return max(candidates, key=lambda candidate: candidate[0])[1:]


def _records(text: str, separator: str, source: str, header_line: int) -> Iterator[tuple[int, list[str]]]:
    """Each record below the header, with the line that it starts on."""
    reader = csv.reader(
        islice(io.StringIO(text), header_line, None), delimiter=separator, skipinitialspace=True, strict=True
    )
    line = header_line + 1
    try:
        for cells in reader:
            yield line, cells
            line = header_line + reader.line_num + 1
    except csv.Error:
        raise InvalidInput(
            f"{source}, line {line}: a quoted cell is not closed, or has text after its closing quote. "
            'Inside quotes, write " as "".'
        ) from None


def _column_name(cell: str) -> str:
    return "_".join(cell.lower().split())


def _column_names(header: Sequence[str], place: str) -> list[str]:
    names = [_column_name(cell) for cell in header]
    for name, count in Counter(names).items():
        if name and count > 1:
            raise InvalidInput(f'{place}: the column "{name}" appears more than once. Keep one.')
    return names
