"""DataFrames and Parquet, whose columns have types."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any

import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq

from whyso.problem.errors import InvalidInput
from whyso.tables.source import Source, check_size
from whyso.tables.spelling import quoted


class Frame(Source):
    """The named levels of the index count as columns."""

    def __init__(self, frame: Any, name: str) -> None:
        if frame.columns.nlevels > 1:
            raise InvalidInput(f"{name} has {frame.columns.nlevels} levels of column names. Give each column one name.")
        check_size(name, 2**63, *frame.shape)
        levels = frame.index.names
        self._levels = [n for n in levels if isinstance(n, str) and n not in frame.columns and levels.count(n) == 1]
        self._frame = frame.reset_index(self._levels) if self._levels else frame
        self.name, self.rows, self.notes = name, len(frame), []
        self.headers = list(map(str, self._frame.columns))

    def cells(self, position: int) -> Any:
        return self._frame.iloc[:, position]

    def place(self, row: int) -> str:
        return f"the row at position {row}"

    def loading(self, positions: Sequence[int], names: list[str]) -> list[str]:
        frame = f"data.reset_index({self._levels!r})" if self._levels else "data"
        if all(
            isinstance(own, str) and own == name
            for own, name in zip(self._frame.columns[positions], names, strict=True)
        ):
            return [f"data = {frame}[{names!r}].reset_index(drop=True)"]
        return [f"data = {frame}.iloc[:, {list(positions)}].set_axis({names!r}, axis=1).reset_index(drop=True)"]


class Parquet(Source):
    """A column is unpacked only when it is asked for."""

    def __init__(self, content: bytes, name: str, room: int) -> None:
        self.name, self.notes, self._content = name, [], pa.py_buffer(content)
        with self._opened() as file:
            about, self._schema = file.metadata, file.schema_arrow
            groups = [about.row_group(number) for number in range(about.num_row_groups)]
            self.headers, self.rows = self._schema.names, sum(group.num_rows for group in groups)
            self._index = (self._schema.pandas_metadata or {}).get("index_columns", [])
        widest = sum(
            getattr(field.type, "byte_width", 0) for field in self._schema if pa.types.is_fixed_size_binary(field.type)
        )
        unpacked = sum(group.total_byte_size for group in groups) + widest * self.rows
        check_size(name, room, self.rows, len(self.headers), unpacked)

    def cells(self, position: int) -> Any:
        field = self._schema.field(position)
        if pa.types.is_nested(getattr(field.type, "storage_type", field.type)):
            raise InvalidInput(f"{self.name}: {quoted(field.name)} holds lists or records, not numbers or labels.")
        # As a dictionary, a long text that many rows share is held once.
        is_plain = not pa.types.is_dictionary(field.type)
        with self._opened(read_dictionary=[field.name] if is_plain else None) as file:
            cells = file.read([field.name], use_threads=False).column(0).to_pandas()
        cells.attrs["plain_text"] = is_plain
        return cells

    def place(self, row: int) -> str:
        return f"row {row + 1}"

    def loading(self, positions: Sequence[int], names: list[str]) -> list[str]:
        headers = [self.headers[position] for position in positions]
        line = (
            f"data = pd.read_parquet({self.name!r})"
            + f".reset_index(drop={not any(h in self._index for h in headers)})"
        )
        return [
            line,
            f"data = data.rename(columns=str)[{headers!r}]"
            + (".copy()" if headers == names else f".set_axis({names!r}, axis=1)"),
        ]

    @contextmanager
    def _opened(self, **options: Any) -> Iterator[Any]:
        try:
            yield pq.ParquetFile(pa.BufferReader(self._content), **options)
        except (pa.ArrowException, OSError, ValueError):
            raise InvalidInput(f"{self.name} is damaged, or is not a whole Parquet file.") from None


def frame_source(data: Any) -> Frame:
    if not isinstance(data, pd.DataFrame):
        how = " Convert it with .to_pandas()." if hasattr(type(data), "to_pandas") else ""
        raise InvalidInput(f"The table must be a pandas DataFrame or a file's path, not {type(data).__name__}.{how}")
    return Frame(data, "The table")
