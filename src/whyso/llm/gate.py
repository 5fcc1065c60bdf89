"""The one limit on concurrent calls, which asyncio's semaphore cannot give: it holds for a single event loop."""

import asyncio
import threading
from collections import deque
from collections.abc import AsyncIterator
from concurrent.futures import Future
from contextlib import asynccontextmanager


class Gate:
    """Lets callers from any thread and loop through in the order they came."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._inside = 0
        self._waiting: deque[tuple[Future[None], int]] = deque()

    @asynccontextmanager
    async def passage(self, limit: int) -> AsyncIterator[None]:
        """Wait until fewer than `limit` are inside."""
        turn: Future[None] = Future()
        with self._lock:
            self._waiting.append((turn, limit))
            self._admit()
        try:
            if not turn.done():
                await asyncio.wrap_future(turn)
            yield
        finally:
            with self._lock:
                # A turn that cannot be cancelled was given, even if its caller was cancelled before it could use it.
                if not turn.cancel():
                    self._inside -= 1
                self._admit()

    def _admit(self) -> None:
        while self._waiting and self._inside < self._waiting[0][1]:
            turn, _ = self._waiting.popleft()
            if turn.set_running_or_notify_cancel():
                self._inside += 1
                turn.set_result(None)
