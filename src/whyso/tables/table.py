"""A table, whatever it was read from."""

from collections import defaultdict
from collections.abc import Sequence
from difflib import get_close_matches

from whyso.problem.errors import InvalidInput
from whyso.tables.cells import read_cells
from whyso.tables.column import Column
from whyso.tables.source import Source, check_size
from whyso.tables.spelling import misspelt, plain, quoted, some, tidy

_MOST_LISTED = 20


class Table:
    """`source` names it in messages. `notes` say what was done to read it and the columns taken so far."""

    def __init__(self, source: Source) -> None:
        check_size(source.name, 2**63, source.rows)
        if not source.rows:
            raise InvalidInput(f"{source.name} has no rows of data.")
        self._cells = source
        self._positions: dict[str, list[int]] = defaultdict(list)
        for position, header in enumerate(source.headers):
            if name := tidy(header):
                self._positions[name].append(position)
        self._spellings: dict[str, list[str]] = defaultdict(list)
        for name in self._positions:
            self._spellings[plain(name)].append(name)
        self._taken: dict[str, tuple[Column, str]] = {}
        self.source = source.name
        self.names: list[str] = list(self._positions)
        self.rows: int = source.rows
        self.notes: list[str] = list(source.notes)

    def find(self, name: str) -> str | None:
        """The column that has this name, whatever its letter case and the spaces around it."""
        alike = self._spellings.get(plain(name), [])
        return alike[0] if len(alike) == 1 else next((own for own in alike if own == tidy(name)), None)

    def resembling(self, name: str) -> str | None:
        """The column that this name may be a misspelling of."""
        return misspelt(name, self.names)

    def column(self, name: str) -> Column:
        """Raises InvalidInput where there is no such column, or where its cells are ambiguous."""
        if (found := self.find(name)) is None:
            raise self._unknown(name)
        if found not in self._taken:
            position, *others = self._positions[found]
            if others:
                raise InvalidInput(
                    f"{self.source} has {quoted(found)} as the name of both column {position + 1} and column "
                    f"{others[0] + 1}. Rename one."
                )
            reading = read_cells(self._cells, position, found)
            reading.values.flags.writeable = False  # Every caller gets the same array.
            self._taken[found] = Column(found, reading.values, reading.labels, reading.ordered), reading.calls
            self.notes += reading.notes
        return self._taken[found][0]

    def loading(self, names: Sequence[str]) -> list[str]:
        """Lines of Python, with pandas as `pd`, after which `data` holds just these columns' `values`."""
        found = list(dict.fromkeys(self.column(name).name for name in names))
        lines = self._cells.loading([self._positions[name][0] for name in found], found)
        alike = defaultdict(list)
        for name in found:
            if calls := self._taken[name][1]:
                alike[calls].append(name)
        for calls, own in alike.items():
            if len(own) == 1:
                lines.append(f"data[{own[0]!r}] = data[{own[0]!r}]{calls}")
            else:
                lines += [f"for name in {own!r}:", f"    data[name] = data[name]{calls}"]
        return [*lines, "data = data.astype(float)"]

    def _unknown(self, name: str) -> InvalidInput:
        close = get_close_matches(plain(name[:200]), self._spellings, n=1, cutoff=0.7)
        similar = self.resembling(name) or next((self._spellings[own][0] for own in close), None)
        message = f"{self.source} has no column {quoted(name)}."
        if similar:
            message += f" Did you mean {quoted(similar)}?"
        if self.names and (len(self.names) <= _MOST_LISTED or not similar):
            message += f" Its columns are {some(self.names, _MOST_LISTED)}."
        return InvalidInput(message)
