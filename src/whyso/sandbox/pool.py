"""The warm containers that a process shares."""

import asyncio
import os
import threading
from collections.abc import Callable, Mapping
from concurrent.futures import Future
from functools import cache
from typing import TYPE_CHECKING, TypeVar

from whyso.sandbox.jobs import pack
from whyso.sandbox.run import Run, Sandbox
from whyso.sandbox.settings import SandboxSettings

if TYPE_CHECKING:
    from whyso.sandbox.fleet import Fleet

Result = TypeVar("Result")

_choosing = threading.Lock()


def shared_sandbox() -> Sandbox:
    """The process's pool, set from the environment. Nothing is started until it is used."""
    settings = SandboxSettings.read()
    with _choosing:
        return _pool(os.getpid(), os.environ.get("DOCKER_HOST"), settings)


@cache
def _pool(process: int, engine: str | None, settings: SandboxSettings) -> "Pool":
    """One for each process, because a fork would share the connections."""
    return Pool(settings)


class Pool:
    """A Sandbox. The work is done on threads, so that it belongs to no event loop."""

    def __init__(self, settings: SandboxSettings) -> None:
        self._settings = settings
        self._environment = dict(os.environ)
        self._loading = threading.Lock()
        self._loaded: Fleet | None = None

    async def ready(self) -> None:
        await _on_a_thread(lambda: self._fleet().ready())

    async def run(self, program: str, files: Mapping[str, bytes] | None = None) -> Run:
        job = pack(program, files or {}, self._settings)
        cancelled = threading.Event()
        try:
            return await _on_a_thread(lambda: self._fleet().run(job, cancelled))
        finally:
            cancelled.set()

    def close(self) -> None:
        """Remove the idle containers now, rather than when the process ends."""
        if self._loaded:
            self._loaded.remove_idle()

    def _fleet(self) -> "Fleet":
        from whyso.sandbox.fleet import Fleet

        with self._loading:
            self._loaded = self._loaded or Fleet(self._settings, self._environment)
            return self._loaded


async def _on_a_thread(work: Callable[[], Result]) -> Result:
    """Not an executor's thread, which the process would wait for at exit, through a whole build if need be."""
    future: Future[Result] = Future()

    def settle() -> None:
        if future.set_running_or_notify_cancel():
            try:
                future.set_result(work())
            except BaseException as error:
                future.set_exception(error)

    threading.Thread(target=settle, name="whyso-sandbox", daemon=True).start()
    return await asyncio.wrap_future(future)
