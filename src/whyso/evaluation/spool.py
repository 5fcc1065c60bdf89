"""A list that is kept on disk, so that memory does not grow with the size of a benchmark."""

import pickle
import threading
import weakref
from array import array
from collections.abc import Iterable, Iterator, Sequence
from tempfile import SpooledTemporaryFile
from typing import TypeVar, overload

Item = TypeVar("Item")

_BYTES_IN_MEMORY = 2_000_000


class Spool(Sequence[Item]):
    """Read-only. The file has no name, so only this process ever writes what it unpickles."""

    def __init__(self, items: Iterable[Item]) -> None:
        self._file = SpooledTemporaryFile(_BYTES_IN_MEMORY)  # noqa: SIM115
        weakref.finalize(self, self._file.close)
        self._reading = threading.Lock()
        self._offsets = array("Q", [0])
        for item in items:
            self._offsets.append(self._offsets[-1] + self._file.write(pickle.dumps(item)))

    def __len__(self) -> int:
        return len(self._offsets) - 1

    def __iter__(self) -> Iterator[Item]:
        return map(self._load, range(len(self)))

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Sequence) and len(self) == len(other) and list(self) == list(other)

    @overload
    def __getitem__(self, index: int) -> Item: ...
    @overload
    def __getitem__(self, index: slice) -> Sequence[Item]: ...
    def __getitem__(self, index: int | slice) -> Item | Sequence[Item]:
        chosen = range(len(self))[index]
        return self._load(chosen) if isinstance(chosen, int) else Spool(map(self._load, chosen))

    def _load(self, index: int) -> Item:
        with self._reading:
            self._file.seek(self._offsets[index])
            data = self._file.read(self._offsets[index + 1] - self._offsets[index])
        item: Item = pickle.loads(data)
        return item
