"""The rows of a CSV, JSON Lines or JSON file, as people save them."""

import csv
import re
from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, islice, product
from pathlib import Path
from typing import Any

from whyso.decoding import file_lines, parse_json
from whyso.evaluation.benchmark import FILE_BYTES
from whyso.evaluation.spool import Spool
from whyso.problem.errors import InvalidInput

# The first stands for none: in a file of one column, a spreadsheet may have left the commas unquoted.
_SEPARATORS = "\x1f,;\t|"
_ROWS_SEARCHED_FOR_A_HEADER = 30
_JSON_LIST = re.compile(r"\[\s*[]{]")
# A blank, a rule, a code fence, or a unit such as % or (yes/no).
_NO_CONTENT = re.compile(r"[-–—=_%`~\s]*|\([^()?]{0,30}\)|\[[^][?]{0,30}]|yes ?/ ?no", re.IGNORECASE)
_TOTAL = re.compile(r"(?:(?:grand |sub)?totals?|sum|count|average|mean):?", re.IGNORECASE)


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


def read_rows(path: Path, required: str, optional: Collection[str]) -> Sequence[Row]:
    """The rows that hold data. The columns that the caller knows tell a header from a title."""
    if path.suffix.lower() in (".xlsx", ".xls", ".ods"):
        raise InvalidInput(f"{path} is a workbook. Save it as CSV with the UTF-8 encoding.")
    rest = file_lines(path, FILE_BYTES)
    opening = _opening(rest)
    lines, start = chain(opening, rest), "".join(opening).lstrip()
    if not start:
        raise InvalidInput(f"{path} is empty.")
    is_json = path.suffix.lower() in (".jsonl", ".ndjson", ".json")
    if _JSON_LIST.match(start) or (is_json and start.startswith("[")):
        rows = Spool(_listed_rows("".join(lines), str(path)))
    elif is_json or start.startswith("{"):
        rows = Spool(_json_rows(lines, str(path)))
    else:
        table = _table_rows(lines, _find_header(opening, str(path), required, optional), str(path))
        return Spool(row for row in table if _holds_data(row, required, optional))
    if not rows:
        raise InvalidInput(f"{path} is an empty list.")
    if not any(required in row.cells for row in rows):
        raise InvalidInput(f'{rows[0].place}: there is no "{required}" key, here or anywhere after it.')
    return rows


def _opening(lines: Iterator[str]) -> list[str]:
    """The lines that are searched for a header, and any blank ones before them."""
    opening = []
    for line in lines:
        opening.append(line)
        if line.strip():
            break
    return [*opening, *islice(lines, _ROWS_SEARCHED_FOR_A_HEADER - 1)]


def _listed_rows(text: str, source: str) -> Iterator[Row]:
    for number, item in enumerate(parse_json(text, source), 1):
        if not isinstance(item, dict):
            raise InvalidInput(f"{source}, item {number}: this is not an object.")
        yield _row_of(item, f"{source}, item {number}")


def _json_rows(lines: Iterable[str], source: str) -> Iterator[Row]:
    for number, line in enumerate(lines, 1):
        if not line.strip():
            continue
        place = f"{source}, line {number}"
        if line.strip() == "{" or not line.lstrip().startswith("{"):
            raise InvalidInput(
                f'{place}: JSON Lines needs one whole object on each line, such as {{"question": "..."}}.'
            )
        yield _row_of(parse_json(line.removesuffix("\n"), source, line=number), place)


def _row_of(members: dict[str, Any], place: str) -> Row:
    return Row(place, dict(zip(_column_names(list(members), place), members.values(), strict=True)))


def _table_rows(lines: Iterable[str], found: tuple[str, int, list[str]], source: str) -> Iterator[Row]:
    separator, header_line, header = found
    names = _column_names(header, f"{source}, line {header_line}")
    for line, cells in _records(lines, separator, source, header_line):
        if not any(cell.strip() for cell in cells):
            continue
        place = f"{source}, line {line}"
        if any(cell.strip() for cell in cells[len(names) :]):
            raise InvalidInput(
                f"{place}: this row has {len(cells)} cells and the header has {len(names)}. "
                f"Put double quotes around a cell that holds {separator!r}."
            )
        yield Row(place, {name: cell for name, cell in zip(names, cells, strict=False) if name})


def _holds_data(row: Row, required: str, optional: Collection[str]) -> bool:
    """False for what people put around a table's data, such as a row of totals or of units."""
    cells = {name: cell.strip() for name, cell in row.cells.items() if not _NO_CONTENT.fullmatch(cell.strip())}
    if not cells.keys() & {required, *optional}:
        return False
    first = next(iter(cells.values()))
    return not (_TOTAL.fullmatch(first) and cells.get(required, first) == first)


def _find_header(
    opening: Sequence[str], source: str, required: str, optional: Collection[str]
) -> tuple[str, int, list[str]]:
    """The separator, line and cells of the first row that names the most known columns."""
    csv.field_size_limit(FILE_BYTES)  # One overlong question is declined; it does not make the file unreadable.
    known = {required, *optional}
    candidates = []
    # Line by line, because a title above the header need not be valid CSV.
    for (line, row), separator in product(enumerate(opening, 1), _SEPARATORS):
        cells = next(csv.reader([row], delimiter=separator, skipinitialspace=True), [])
        names = {_column_name(cell) for cell in cells}
        if required in names:
            candidates.append(((len(names & known), -line), separator, line, cells))
    if not candidates:
        raise InvalidInput(
            f'{source} has no header row with a "{required}" column in its first {_ROWS_SEARCHED_FOR_A_HEADER} rows. '
            f"It begins {next(filter(None, map(str.strip, opening)))[:80]!r}."
        )
    return max(candidates, key=lambda candidate: candidate[0])[1:]


def _records(lines: Iterable[str], separator: str, source: str, header_line: int) -> Iterator[tuple[int, list[str]]]:
    """Each record below the header, with the line that it starts on."""
    reader = csv.reader(islice(lines, header_line, None), delimiter=separator, skipinitialspace=True, strict=True)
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
