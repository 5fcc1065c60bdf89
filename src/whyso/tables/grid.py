"""The table among the rows of a text file or a sheet: its header, and the rows that are not titles, gaps or totals."""

import re
from array import array
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import chain, islice
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from whyso.problem.errors import InvalidInput
from whyso.tables.numerals import decimal_marks
from whyso.tables.source import Source, check_size
from whyso.tables.spelling import MISSING, plain, quoted, tidy

OPENING_ROWS = 100
_MARGIN_ROWS = 30  # of titles above, or of notes below
_BATCH_CELLS = 200_000
_NUMBER = re.compile(r"[-+$€£]?[\d.,]*\d[\d.,]*(e[-+]?\d+)?%?", re.IGNORECASE)
_TOTAL = r"(?i)^\s*((grand |sub-?)?totals?|summe|gesamt)\s*:?\s*$"
_SUMMARY = re.compile(_TOTAL + r"|^(sum|mean|average|median|count|min|max|sd|std|overall):?$")
_PROSE = re.compile(r"\S\s+\S|^[#*]|:")
_UNIT = re.compile(r"\(.*\)|\[.*\]|-")


class Grid(Source):
    """`records` are rows of text, each with the line that it starts on. `call` reads them, less its last bracket."""

    unit = "line"

    def __init__(self, name: str, records: Iterator[tuple[int, list[str]]], room: int, call: str, separator: str):
        self.name, self.notes, self._call, self._separator = name, [], call, separator
        opening = list(islice(records, OPENING_ROWS))
        check_size(name, room, columns=max((len(row) for _, row in opening), default=0))
        filled = [[tidy(cell) for cell in row] for _, row in opening]
        if not any(map(any, filled)):
            where = f" in its first {OPENING_ROWS} {self.unit}s" if next(records, None) else ""
            raise InvalidInput(f"{name} is empty{where}.")
        self._above = _header_among(filled)
        line, self.headers = opening[self._above]
        if title := next(filter(None, chain(*filled[: self._above])), None):
            self.notes.append(f"Took {self.unit} {line} as the header, and skipped what is above: {quoted(title)}.")
        # Rows may all end in a separator that the header lacks, or the other way round.
        named = max(position for position, header in enumerate(filled[self._above], 1) if header)
        below = [row for row in filled[self._above + 1 :] if any(row)]
        widths = Counter(len(row) for row in below if len(row) >= named and not any(row[len(self.headers) :]))
        self._width = max(widths, key=widths.__getitem__, default=len(self.headers))
        self._has_gaps = False
        self._ragged: dict[int, int] = {}
        self._collect(chain(opening[self._above + 1 :], records), room)
        self._skipped = self._not_data() if len(self._lines) else []
        self._refuse_ragged(set(self._ragged) - set(self._skipped))
        self._kept = np.delete(np.arange(len(self._lines)), self._skipped)
        self.rows = len(self._kept)

    def cells(self, position: int) -> Any:
        return self._columns[position].take(self._kept) if self._skipped else self._columns[position]

    def place(self, row: int) -> str:
        return f"{self.unit} {self._lines[self._kept[row]]}"

    def loading(self, positions: Sequence[int], names: list[str]) -> list[str]:
        options = f", skiprows={self._above}" if self._above else ""
        if self.unit == "line" and (self._ragged or self._has_gaps or self._width != len(self.headers)):
            options += f", usecols=range({len(self.headers)}), index_col=False"
        lines = [f"data = {self._call}{options}, dtype=str, keep_default_na=False)"]
        if self._has_gaps:
            lines.append("data = data[data.fillna('').map(str.strip).ne('').any(axis=1)].reset_index(drop=True)")
        if self._skipped:
            lines.append(f"data = data.drop(index={self._skipped}).reset_index(drop=True)")
        are_words = all(name[0].isalpha() and name not in ("True", "False") for name in names)
        if are_words and [self.headers[position] for position in positions] == names:
            return [*lines, f"data = data[{names!r}].copy()"]
        return [*lines, f"data = data.iloc[:, {list(positions)}].set_axis({names!r}, axis=1)"]

    def decimal_mark(self, doubtful: str) -> str | None:
        """Going by the other columns."""
        if not self._separator:
            return super().decimal_mark(doubtful)
        if doubtful == ".":
            return "." if self._marks == {"."} or (self._separator != ";" and self._marks != {","}) else None
        if self._marks == {","} and self._separator != ",":
            return ","
        return "." if self._marks == {"."} and self._separator != ";" else None

    @cached_property
    def _marks(self) -> set[str]:
        return {mark for column in self._columns for mark in decimal_marks(column)}

    def _collect(self, records: Iterator[tuple[int, list[str]]], room: int) -> None:
        """Keeps the cells in Arrow, where they take a fifth of the memory."""
        width, lines = self._width, array("i")
        unnamed = len(self.headers) if width > len(self.headers) else 0
        chunks: list[list[Any]] = [[] for _ in range(width)]
        self._lines = lines
        while batch := list(islice(records, max(1, min(1000, _BATCH_CELLS // width)))):
            cells: list[str] = []
            for line, row in batch:
                if not (row and (row[0].strip() or "".join(row).strip())):
                    self._has_gaps |= bool(row)
                    continue
                if len(row) != width or (unnamed and "".join(row[unnamed:]).strip()):
                    self._ragged[len(lines)] = len(row)
                    row = (row + [""] * width)[:width]
                lines.append(line)
                cells += row
            check_size(self.name, room, len(lines) - _MARGIN_ROWS, width)
            if len(self._ragged) > _MARGIN_ROWS:
                self._refuse_ragged(set(self._ragged))
            for position, column in enumerate(chunks):
                column.append(pa.array(cells[position::width], pa.string()))
        self._columns = [pa.chunked_array(column, pa.string()) for column in chunks]

    def _refuse_ragged(self, rows: set[int]) -> None:
        if rows:
            count = self._ragged[min(rows)]
            expected = len(self.headers) if count == self._width else self._width
            raise InvalidInput(
                f"{self.name}, line {self._lines[min(rows)]}: this row has {count} cell{'s' * (count != 1)}, where "
                f"{expected} are expected. Give every row one cell for each column, and put double quotes around a "
                f"cell that holds {self._separator!r}."
            )

    def _not_data(self) -> list[int]:
        """Notes and summaries at the end, a lone total, a row of units, and the header over again."""
        skipped = []
        for row in reversed(range(len(self._lines))[1:][-_MARGIN_ROWS:]):
            (position, text), *others = self._filled(row) or [(0, "")]
            is_note = not others and self._width > 1 and not position and (row in self._ragged or _PROSE.search(text))
            is_note = is_note and not _NUMBER.fullmatch(text.strip())
            if not ((is_note or _SUMMARY.match(text.strip())) and len(self._rows_with(position, text)) == 1):
                break
            skipped.append(row)
        if len(skipped) == 1 and plain(self._columns[0][skipped[0]].as_py()) in ("max", "min"):
            skipped = []  # Alone, it is somebody's name.
        first = next(position for position, header in enumerate(self.headers) if tidy(header))
        totals = np.flatnonzero(pc.match_substring_regex(self._columns[first], _TOTAL)).tolist()
        if len(totals := [row for row in totals if row not in skipped]) > 1:
            self.notes.append(f"Kept {len(totals):,} rows that begin like a total. If they are totals, delete them.")
        skipped += totals if len(totals) == 1 else []
        if all(_UNIT.fullmatch(text.strip()) for _, text in self._filled(0)):
            skipped.append(0)
        header = [(position, text) for position, text in enumerate(self.headers) if text.strip()]
        again = self._rows_with(first, self.headers[first])[:1000] if len(header) > 1 else []
        skipped = sorted({*skipped, *(row for row in again if self._filled(row) == header)})
        for row in skipped[:_MARGIN_ROWS]:
            text = quoted(", ".join(text for _, text in self._filled(row)))
            self.notes.append(f"Skipped {self.unit} {self._lines[row]}, which is not a row of data: {text}.")
        return skipped

    def _filled(self, row: int) -> list[tuple[int, str]]:
        cells = (column[row].as_py() for column in self._columns)
        return [(position, text) for position, text in enumerate(cells) if text.strip()]

    def _rows_with(self, position: int, text: str) -> list[int]:
        return list(map(int, np.flatnonzero(pc.equal(self._columns[position], text))))


def _header_among(rows: list[list[str]]) -> int:
    """The first wide row, unless a row of names follows that is wider still, or as wide and after a gap."""
    counts = [sum(map(bool, row)) for row in rows]
    usual = sorted(filter(None, counts))[sum(map(bool, counts)) * 3 // 4]
    header = next(
        at for at, count in enumerate(counts) if count > usual / 2 or (count and not rows[at][0] and usual < 3)
    )
    for at in range(header + 1, min(len(rows) - 1, header + _MARGIN_ROWS)):
        names = {(position, cell) for position, cell in enumerate(rows[at]) if cell}
        # The first column may be an index, with no name.
        gain = sum(map(bool, rows[at][1:])) - sum(map(bool, rows[header][1:]))
        is_repeated = len(set(filter(None, rows[header]))) < counts[header] <= counts[at] and at == header + 1
        if (
            names
            and (gain > 0 or (gain == 0 and not counts[at - 1]) or is_repeated)
            and not any(_NUMBER.fullmatch(cell) or plain(cell) in MISSING for _, cell in names)
            and all(names.isdisjoint(enumerate(row)) for row in rows[at + 1 :])
            and (gain > 0 or any(_NUMBER.fullmatch(cell) for cell in rows[at + 1]))
            and rows[at] != rows[header]
        ):
            header = at
    return header
