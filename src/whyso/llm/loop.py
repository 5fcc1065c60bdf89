"""One event loop on a thread of its own.

An HTTP client's connections belong to the loop that opened them, so calls from any thread or loop come here to share
them. It is also how a synchronous caller runs a graph, even from inside a loop of its own, as in a notebook.
"""

import asyncio
import os
import threading
from collections.abc import Coroutine
from concurrent.futures import Future
from functools import cache
from typing import Any, TypeVar

Result = TypeVar("Result")

_THREAD = "whyso-models"
_starting = threading.Lock()


def submit(work: Coroutine[Any, Any, Result]) -> Future[Result]:
    """Start the work. Cancelling the future cancels it."""
    with _starting:
        loop = _loop(os.getpid())
    return asyncio.run_coroutine_threadsafe(work, loop)


def wait_for(work: Coroutine[Any, Any, Result]) -> Result:
    """Block until the work is done. Ctrl-C cancels it."""
    future = submit(work)
    try:
        return future.result()
    finally:
        future.cancel()


def is_running() -> bool:
    """Whether the caller is on this loop."""
    return threading.current_thread().name == _THREAD


@cache
def _loop(process: int) -> asyncio.AbstractEventLoop:
    """One for each process, because a fork copies the loop and not its thread."""
    loop = asyncio.new_event_loop()
    threading.Thread(target=loop.run_forever, name=_THREAD, daemon=True).start()
    return loop
