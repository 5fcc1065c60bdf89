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

_BATCH_ROWS = 65_536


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
        self.name, self.notes, self._content, self._room = name, [], pa.py_buffer(content), room
        with self._opened() as file:
            self._schema = file.schema_arrow
            self._groups = [file.metadata.row_group(number) for number in range(file.num_row_groups)]
            self._index = (self._schema.pandas_metadata or {}).get("index_columns", [])
        self.headers = ["" if own.startswith("__index_level_") else own for own in self._schema.names]
        self.rows = sum(group.num_rows for group in self._groups)
        fixed = sum(kind.byte_width for kind in self._schema.types if pa.types.is_fixed_size_binary(kind))
        unpacked = sum(group.total_byte_size for group in self._groups) + fixed * self.rows
        check_size(name, room, self.rows, len(self.headers), unpacked)

    def cells(self, position: int) -> Any:
        field = self._schema.field(position)
        if pa.types.is_nested(getattr(field.type, "storage_type", field.type)):
            raise InvalidInput(f"{self.name}: {quoted(field.name)} holds lists or records, not numbers or labels.")
        chunks = [group.column(number) for group in self._groups for number in range(group.num_columns)]
        chunks = [chunk for chunk in chunks if chunk.path_in_schema == field.name]
        if any("DELTA" in own and "BYTE_ARRAY" in own for chunk in chunks for own in chunk.encodings):
            return self._in_batches(field.name, max(1, *(chunk.total_uncompressed_size for chunk in chunks)))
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
        index = "" if any(header in self._index for header in headers) else "drop=True"
        naming = "copy()" if headers == names else f"set_axis({names!r}, axis=1)"
        return [
            f"data = pd.read_parquet({self.name!r}).reset_index({index})",
            f"data = data.rename(columns=str)[{headers!r}].{naming}",
        ]

    def _in_batches(self, header: str, longest: int) -> Any:
        """For the encodings of text that Arrow cannot read as a dictionary. The metadata hide how far they expand."""
        batches, unpacked = [], 0
        with self._opened() as file:
            for batch in file.iter_batches(
                min(self._room // longest + 1, _BATCH_ROWS), columns=[header], use_threads=False
            ):
                batches.append(batch.column(0))
                if (unpacked := unpacked + batch.nbytes) > self._room:
                    break
        check_size(self.name, self._room, unpacked=unpacked)
        return pa.chunked_array(batches).to_pandas()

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
