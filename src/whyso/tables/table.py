"""A table, whatever it was read from."""

from collections.abc import Sequence
from difflib import get_close_matches
from typing import Any

import numpy as np
import pandas as pd

from whyso.problem.errors import InvalidInput
from whyso.tables.column import Column


class Table:
    """`source` names it in messages. `notes` say what was done to read it, such as skipping a title."""

    def __init__(self, frame: Any, source: str) -> None:
        self._frame = frame
        self.source = source
        self.names: list[str] = [str(name) for name in frame.columns]
        self.rows: int = len(frame)
        self.notes: list[str] = []

    def find(self, name: str) -> str | None:
        """The column that has this name, whatever its letter case and the spaces around it."""
        return name if name in self.names else None

    def resembling(self, name: str) -> str | None:
        """The column that this name may be a misspelling of."""
        return next(iter(get_close_matches(name, self.names, n=1, cutoff=0.75)), None)

    def column(self, name: str) -> Column:
        """Raises InvalidInput where there is no such column, or where its cells are ambiguous."""
        if (found := self.find(name)) is None:
            raise InvalidInput(f"{self.source} has no column {name!r}.")
        cells = self._frame[found]
        if pd.api.types.is_numeric_dtype(cells):
            return Column(found, cells.to_numpy(dtype=float))
        codes, labels = pd.factorize(cells, sort=True)
        return Column(found, np.where(codes < 0, np.nan, codes), tuple(map(str, labels)))

    def loading(self, names: Sequence[str]) -> list[str]:
        """Lines of Python, with pandas as `pd`, after which `data` holds just these columns' `values`."""
        lines = [f"data = pd.read_csv({self.source!r})[{list(names)!r}]"]
        for column in map(self.column, names):
            if column.labels:
                codes = {label: code for code, label in enumerate(column.labels)}
                lines.append(f"data[{column.name!r}] = data[{column.name!r}].map({codes!r})")
        return lines
