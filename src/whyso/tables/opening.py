"""A Table from a file, an upload or a DataFrame."""

import io
import os
from pathlib import PureWindowsPath
from typing import IO, Any

from whyso.problem import limits
from whyso.problem.errors import InvalidInput, LimitExceeded
from whyso.tables.delimited import read_delimited
from whyso.tables.frames import Parquet, frame_source
from whyso.tables.source import Source
from whyso.tables.spelling import quoted
from whyso.tables.table import Table
from whyso.tables.workbook import Sheet

# An upload may unpack to this many times its size or, if that is more, to this many bytes.
_UPLOAD_GROWTH, _UPLOAD_ROOM = 20, 64_000_000
_WORKBOOKS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
_COMPRESSED = (b"\x1f\x8b", b"\xfd7zX", b"\x28\xb5\x2f\xfd", b"BZh9")


def open_table(data: Any) -> Table:
    """`data` is a path, a DataFrame or a Table. Raises InvalidInput."""
    if isinstance(data, Table):
        return data
    if not isinstance(data, str | os.PathLike):
        return Table(frame_source(data))
    path = os.path.expanduser(os.fsdecode(data))
    if not path or "\n" in path or "\0" in path:
        raise InvalidInput(f"{quoted(path)} is not the path of a file.")
    try:
        with open(path, "rb") as file:
            stream = file if os.path.isfile(path) else io.BytesIO(file.read(limits.TABLE_BYTES + 1))
            return Table(_source(stream, path, limits.TABLE_BYTES))
    except OSError as error:
        raise InvalidInput(f"Cannot read {path}: {error.strerror}.") from None


def uploaded_table(content: bytes, name: str) -> Table:
    """`name` is the file's name as its sender gave it. No file is opened. Raises InvalidInput."""
    name = "".join(filter(str.isprintable, PureWindowsPath(name).name))[-200:] or "table"
    room = min(max(_UPLOAD_GROWTH * len(content), _UPLOAD_ROOM), limits.TABLE_BYTES)
    return Table(_source(io.BytesIO(content), name, room))


def _source(stream: IO[bytes], name: str, room: int) -> Source:
    """The first bytes tell the format, since a pipe has no ending and an upload's may be wrong."""
    start = stream.read(5)
    if stream.seek(0, os.SEEK_END) > limits.TABLE_BYTES:
        raise LimitExceeded(f"{name} is larger than the limit of {limits.TABLE_BYTES:,} bytes.")
    stream.seek(0)
    if start.startswith(_COMPRESSED):
        raise InvalidInput(f"{name} is compressed. Unpack it first.")
    if start.startswith(_WORKBOOKS):
        return Sheet(stream.read(), name, room)
    if start.startswith(b"PAR1") and start[4:] not in b",;\t_":
        return Parquet(stream.read(), name, room)
    return read_delimited(stream, name, room)
