"""Spreads the built-in reader and the engine over several cores, which the threads of one process cannot use."""

import asyncio
import gc
import logging
import multiprocessing
import os
import signal
import threading
from collections.abc import Callable
from concurrent.futures import Future, ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from contextlib import suppress
from time import monotonic

from starlette.concurrency import run_in_threadpool

from whyso.graphs import entry
from whyso.problem.answer import Answer
from whyso.problem.errors import NotSetUp

# Processes that have finished nothing for this long are all on hard problems, and quick ones should not wait for those.
STALLED_SECONDS = 0.25

_log = logging.getLogger(__name__)


class Solvers:
    """The processes start when two calculations first overlap. Whenever they cannot help, a thread here does it."""

    def __init__(self, processes: int) -> None:
        self._processes = processes
        self._pool: ProcessPoolExecutor | None = None
        self._warming: list[Future[int]] = []
        self._sent: list[Future[Answer]] = []
        self._last_progress = 0.0
        self._on_threads = 0

    async def calculate(self, work: Callable[[], Answer]) -> Answer:
        """`work` must be picklable, and harmless to do twice."""
        if self._pool is None and self._processes and self._on_threads:
            spawn = multiprocessing.get_context("spawn")
            self._pool = ProcessPoolExecutor(self._processes, spawn, _prepare)
            self._warming = [self._pool.submit(os.getpid) for _ in range(self._processes)]
        if (pool := self._pool) and all(future.done() for future in self._warming):
            try:
                if answer := await self._in_a_process(pool, work):
                    return answer
            except BrokenProcessPool:
                if self._pool is pool:
                    _log.warning("A solver process died. New ones start when they are needed.")
                    self.close()
        self._on_threads += 1
        try:
            return await run_in_threadpool(work)
        finally:
            self._on_threads -= 1

    def close(self) -> None:
        if self._pool:
            self._pool.shutdown(wait=False, cancel_futures=True)
        self._pool, self._sent = None, []

    async def _in_a_process(self, pool: ProcessPoolExecutor, work: Callable[[], Answer]) -> Answer | None:
        """None where it would have to wait behind hard problems."""
        if len(self._unfinished()) < self._processes:
            self._note_progress()
        elif self._stalled():
            return None
        sent = pool.submit(work)
        sent.add_done_callback(self._note_progress)
        self._sent.append(sent)
        result = asyncio.wrap_future(sent)
        try:
            while not result.done():
                await asyncio.wait([result], timeout=STALLED_SECONDS)
                if self._pool is not pool or (self._stalled() and sent in self._unfinished()[self._processes :]):
                    return None
            return None if result.cancelled() else result.result()
        finally:
            result.cancel()

    def _unfinished(self) -> list[Future[Answer]]:
        self._sent = [future for future in self._sent if not future.done()]
        return self._sent

    def _stalled(self) -> bool:
        return monotonic() - self._last_progress >= STALLED_SECONDS

    def _note_progress(self, finished: Future[Answer] | None = None) -> None:
        if finished is None or not finished.cancelled():
            self._last_progress = monotonic()


def _prepare() -> None:
    # Ctrl-C reaches the whole process group, and the server decides when its work is over.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=_exit_with_the_server, daemon=True).start()
    with suppress(NotSetUp):  # A question that needs the encoder will say so.
        entry.warm_up("builtin")
    gc.freeze()


def _exit_with_the_server() -> None:
    if server := multiprocessing.parent_process():
        server.join()
        os._exit(0)
