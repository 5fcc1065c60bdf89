"""All that a model is told of a table. No row, and no value that only a few rows have, can be read from it."""

import json

import numpy as np

from whyso.problem.errors import InvalidInput, LimitExceeded
from whyso.tables.column import Column
from whyso.tables.table import Table

FEWEST_ROWS = 10
_MOST_VALUES = 12
_LONGEST_VALUE = 40
_MOST_COLUMNS = 300
_LONGEST_NAME = 200


def summary_of(table: Table) -> str:
    """Raises LimitExceeded."""
    if len(table.names) > _MOST_COLUMNS or max(map(len, table.names), default=0) > _LONGEST_NAME:
        raise LimitExceeded(
            f"A model can be told of at most {_MOST_COLUMNS} columns, with names of at most {_LONGEST_NAME} "
            "characters. Keep the columns that matter, or use the method builtin."
        )
    lines = (f"{json.dumps(name, ensure_ascii=False)}: {_described(table, name)}" for name in table.names)
    return "\n".join([f"{table.rows:,} rows", *lines])


def shown_values(column: Column) -> list[str]:
    """The common values of a column that has only a few. An id, a measurement or free text has none."""
    values, counts = np.unique(column.values[~np.isnan(column.values)], return_counts=True)
    common = values[counts >= FEWEST_ROWS].tolist() if len(values) <= _MOST_VALUES else []
    return [label for label in map(column.label, common) if len(label) <= _LONGEST_VALUE]


def _described(table: Table, name: str) -> str:
    try:
        column = table.column(name)
    except InvalidInput:  # Its message quotes a cell.
        return "cannot be used"
    missing = np.isnan(column.values)
    count, shown = len(np.unique(column.values[~missing])), shown_values(column)
    parts = ["text" if column.labels else "numbers", f"{count if count <= _MOST_VALUES else 'many'} different values"]
    if shown:
        parts.append(f"{'namely' if len(shown) == count else 'among them'} {json.dumps(shown, ensure_ascii=False)}")
    return ", ".join([*parts, *["some missing"] * bool(missing.any())])
