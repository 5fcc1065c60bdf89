"""The rows that an estimate uses, in an order that does not depend on the file's."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from whyso.problem.answer import Step
from whyso.problem.errors import InvalidInput
from whyso.tables.column import Column
from whyso.tables.table import Table


@dataclass(frozen=True)
class Rows:
    """Columns with no missing cell. `dropped` counts the rows left out, each under the first reason that applied."""

    table: Table
    columns: dict[str, Column]
    dropped: dict[str, int] = field(default_factory=dict)
    incomplete: int = 0

    def __len__(self) -> int:
        return len(next(iter(self.columns.values())).values)

    def only(self, kept: np.ndarray, reason: str) -> "Rows":
        if kept.all():
            return self
        columns = {name: replace(column, values=column.values[kept]) for name, column in self.columns.items()}
        return replace(self, columns=columns, dropped={**self.dropped, reason: int((~kept).sum())})

    def step(self) -> Step:
        reasons = [f"{count:,} dropped: {reason}" for reason, count in self.dropped.items()]
        return Step.model_validate(
            {
                "step": "rows",
                "summary": f"Used {len(self):,} of the table's {self.table.rows:,} rows.",
                "details": [*reasons, *self.table.notes],
                "rows": self.table.rows,
                "used": len(self),
                "dropped": self.dropped,
            }
        )

    def assumptions(self) -> list[str]:
        if not self.incomplete:
            return []
        some = (
            "1 row with a missing value is"
            if self.incomplete == 1
            else f"{self.incomplete:,} rows with a missing value are"
        )
        return [f"The {some} like the rest, so leaving such rows out does not bias the result."]


def complete_rows(table: Table, names: Sequence[str]) -> Rows:
    """Raises InvalidInput for an unknown column, or where no row is complete. Put the outcome first."""
    rows = Rows(table, {column.name: column for column in map(table.column, names)})
    for name in rows.columns:
        rows = rows.only(~np.isnan(rows.columns[name].values), f"{name} is missing")
    if not len(rows):
        why = "".join(f" In {count:,}, {reason}." for reason, count in rows.dropped.items())
        raise InvalidInput(f"{table.source} has no row with a value in every column that is needed.{why}")
    order = np.lexsort([rows.columns[name].values for name in sorted(rows.columns)])
    columns = {name: replace(column, values=column.values[order]) for name, column in rows.columns.items()}
    return Rows(table, columns, rows.dropped, table.rows - len(rows))
