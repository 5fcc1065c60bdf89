"""The table that a call of the `estimate` tool names."""

from pathlib import Path
from typing import Any

from whyso.graphs.estimate_entry import table_of
from whyso.problem.errors import InvalidInput
from whyso.problem.runs import Upload

# A message may quote a file's first line as its columns, so a model cannot point at just any file.
_SUFFIXES = (".csv", ".tsv", ".parquet", ".xlsx", ".xlsm", ".xls", ".ods")
_MOST_COLUMNS_LISTED = 200


def table_in(fields: dict[str, Any]) -> Path | Upload:
    """Takes `path` or `csv` out of the arguments."""
    path, text = fields.pop("path", ""), fields.pop("csv", "")
    if bool(path) == bool(text):
        raise InvalidInput("Send the table in one way: as `csv` text or, where the tool has that argument, by `path`.")
    if text:
        return Upload("table.csv", text.encode())
    if Path(path).suffix.lower() not in _SUFFIXES:
        raise InvalidInput(f"`path` must name a local file that ends in one of {', '.join(_SUFFIXES)}.")
    return Path(path)


def columns_of(path: Path) -> str:
    """For a model that has not seen the file."""
    names = table_of(path).names
    more = f" and {len(names) - _MOST_COLUMNS_LISTED:,} more" if len(names) > _MOST_COLUMNS_LISTED else ""
    return f"The columns are {names[:_MOST_COLUMNS_LISTED]}{more}."
