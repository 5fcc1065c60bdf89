"""The warm containers that a process shares."""

import os
import threading
from collections.abc import Mapping
from functools import cache
from typing import TYPE_CHECKING

from whyso.sandbox.jobs import pack
from whyso.sandbox.run import Run, Sandbox
from whyso.sandbox.settings import SandboxSettings
from whyso.threads import in_thread

if TYPE_CHECKING:
    from whyso.sandbox.fleet import Fleet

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
        await in_thread(lambda: self._fleet().ready())

    async def run(self, program: str, files: Mapping[str, bytes] | None = None) -> Run:
        job = pack(program, files or {}, self._settings)
        cancelled = threading.Event()
        try:
            return await in_thread(lambda: self._fleet().run(job, cancelled))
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
