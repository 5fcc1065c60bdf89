"""A Table from a file, an upload or a DataFrame."""

import io
from pathlib import Path
from typing import Any

import pandas as pd

from whyso.tables.table import Table


def open_table(data: Any) -> Table:
    """`data` is a path, a DataFrame or a Table. Raises InvalidInput."""
    if isinstance(data, Table):
        return data
    return Table(pd.read_csv(data), str(data)) if isinstance(data, str | Path) else Table(data, "The table")


def uploaded_table(content: bytes, name: str) -> Table:
    """`name` is the file's name as its sender gave it. No file is opened. Raises InvalidInput."""
    return Table(pd.read_csv(io.BytesIO(content)), name)
