"""What every format gives a Table."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import Any

from whyso.problem import limits
from whyso.problem.errors import LimitExceeded

_LEAST_CELL_BYTES = 4


class Source(ABC):
    """Cells under headers. `name` stands for it in messages."""

    name: str
    headers: list[str]
    rows: int
    notes: list[str]

    @abstractmethod
    def cells(self, position: int) -> Any:
        """One column: a pandas Series, or an Arrow array where the format holds only text."""

    @abstractmethod
    def place(self, row: int) -> str:
        """Where a user finds this row, such as "line 12"."""

    @abstractmethod
    def loading(self, positions: Sequence[int], names: list[str]) -> list[str]:
        """Lines of pandas after which `data` is a new frame of these columns' `cells`, under these names."""

    def decimal_mark(self, doubtful: str) -> str | None:
        """The decimal mark, for a column in which every `doubtful` mark could also group thousands."""
        return "." if doubtful == "." else None


class BadCell(Exception):
    """A cell that has no certain reading. `problem` goes on from "the column has this text, "."""

    def __init__(self, text: str, problem: str) -> None:
        self.text, self.problem = text, problem


def check_size(name: str, room: int, rows: int = 0, columns: int = 0, unpacked: int = 0) -> None:
    """`room` is how many bytes the file may unpack to."""
    if rows > limits.TABLE_ROWS:
        raise LimitExceeded(f"{name} has more than the limit of {limits.TABLE_ROWS:,} rows.")
    if columns > limits.TABLE_COLUMNS:
        raise LimitExceeded(f"{name} has more than the limit of {limits.TABLE_COLUMNS:,} columns.")
    if max(unpacked, rows * columns * _LEAST_CELL_BYTES) > room:
        raise too_large_unpacked(name, room)


def too_large_unpacked(name: str, room: int) -> LimitExceeded:
    return LimitExceeded(
        f"{name} unpacks to more than the limit of {room:,} bytes. Save just the rows and columns you need, as CSV."
    )
