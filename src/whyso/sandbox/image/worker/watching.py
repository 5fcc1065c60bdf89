"""Waits for a program to end or reach a limit, and then ends whatever it started."""

import mmap
import os
import re
import select
import signal
import time
from contextlib import suppress
from typing import NamedTuple, Self

# Control groups of version 2 and 1. A runtime with a kernel of its own may show neither.
_MEMORY_EVENTS = ("/sys/fs/cgroup/memory.events", "/sys/fs/cgroup/memory/memory.oom_control")


class Ending(NamedTuple):
    status: int
    seconds: float
    out_of_time: bool
    out_of_memory: bool


class Capture:
    """The reading end of a pipe, and up to `most` bytes from it."""

    def __init__(self, pipe: tuple[int, int], most: int) -> None:
        self._descriptor, writing_end = pipe
        os.close(writing_end)
        os.set_blocking(self._descriptor, False)
        self._most, self._size = most, 0
        self._buffer = mmap.mmap(-1, most + 1)
        self.ended = False

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        os.close(self._descriptor)
        self._buffer.close()

    def fileno(self) -> int:
        return self._descriptor

    @property
    def overflowed(self) -> bool:
        return self._size > self._most

    def drain(self) -> None:
        with suppress(BlockingIOError):
            while not (self.ended or self.overflowed):
                count = os.readv(self._descriptor, [memoryview(self._buffer)[self._size :]])
                self._size += count
                self.ended = not count

    def last(self, count: int) -> memoryview:
        end = min(self._size, self._most)
        return memoryview(self._buffer)[max(end - count, 0) : end]


class Watcher:
    def __init__(self, requests: int) -> None:
        self._requests = requests
        self._exits, wake_up = os.pipe2(os.O_NONBLOCK | os.O_CLOEXEC)
        signal.signal(signal.SIGCHLD, lambda *_: None)
        signal.set_wakeup_fd(wake_up, warn_on_full_buffer=False)
        self._memory_events = [os.open(path, os.O_RDONLY) for path in _MEMORY_EVENTS if os.path.exists(path)]
        self._memory_kills = self._count_memory_kills()

    def wait(self, process: int, captures: list[Capture], seconds: float) -> Ending:
        """The end of a pipe proves nothing: a program can close its own, and its children can hold one open."""
        started = time.monotonic()
        status, out_of_time = None, False
        while status is None and not out_of_time and not any(capture.overflowed for capture in captures):
            pipes = [capture.fileno() for capture in captures if not capture.ended]
            left = max(started + seconds - time.monotonic(), 0)
            readable = select.select([self._requests, self._exits, *pipes], [], [], left)[0]
            if self._requests in readable:
                # The host sends nothing during a run, so it has gone. The container ends with this process.
                os._exit(0)
            if self._exits in readable:
                os.read(self._exits, 4096)
            for capture in captures:
                capture.drain()
            status = _reap_finished().get(process)
            out_of_time = status is None and not left
        elapsed = time.monotonic() - started
        _end_all_others()
        for capture in captures:
            capture.drain()
        before, self._memory_kills = self._memory_kills, self._count_memory_kills()
        return Ending(-signal.SIGKILL if status is None else status, elapsed, out_of_time, self._memory_kills > before)

    def _count_memory_kills(self) -> int:
        events = b"".join(os.pread(descriptor, 4096, 0) for descriptor in self._memory_events)
        return sum(map(int, re.findall(rb"(?m)^oom_kill (\d+)", events)))


def _reap_finished() -> dict[int, int]:
    """Orphans come to process 1 too, and count against the limit on processes until they are reaped."""
    statuses = {}
    with suppress(ChildProcessError):
        while (finished := os.waitpid(-1, os.WNOHANG))[0]:
            statuses[finished[0]] = os.waitstatus_to_exitcode(finished[1])
    return statuses


def _end_all_others() -> None:
    with suppress(ProcessLookupError, ChildProcessError):
        while True:
            os.kill(-1, signal.SIGKILL)
            os.wait()
