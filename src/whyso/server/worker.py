"""The runs that this process holds: it renews their leases, takes more from the queue, and tidies the store."""

import asyncio
import logging
from collections.abc import AsyncIterator, Callable, Coroutine
from contextlib import asynccontextmanager, suppress
from dataclasses import dataclass
from time import monotonic
from typing import Any, TypeVar

from whyso.server.background import Turn
from whyso.server.settings import ServerSettings
from whyso.server.solvers import Solvers
from whyso.server.store import leases, records
from whyso.server.store.database import Database, StoreUnavailable
from whyso.server.store.leases import Lease

_LONGEST_PAUSE_SECONDS = 1.0
_LAST_WRITES_SECONDS = 3.0
_DAY = 86_400

Result = TypeVar("Result")

_log = logging.getLogger(__name__)


@dataclass(frozen=True)
class _Hold:
    lease: Lease
    wind_down: Callable[[], None] | None
    """Only a background run has this."""


class Worker:
    """Outside `working`, it holds runs but renews no lease."""

    def __init__(self, database: Database, solvers: Solvers, settings: ServerSettings) -> None:
        self._database, self._solvers, self._settings = database, solvers, settings
        self._holds: dict[asyncio.Task[Any], _Hold] = {}
        self._woken = asyncio.Event()
        self._stop_by = 0.0
        self._recover_from = 0.0

    def hold(
        self, lease: Lease, work: Coroutine[Any, Any, Result], wind_down: Callable[[], None] | None = None
    ) -> asyncio.Task[Result]:
        """Start the work, and cancel it if the run is cancelled, deleted or taken over."""
        task = asyncio.create_task(work)
        self._holds[task] = _Hold(lease, wind_down)
        task.add_done_callback(self._let_go)
        return task

    def wake(self) -> None:
        """Look at the queue now. What other replicas do to it is seen after a pause."""
        self._woken.set()

    def stop(self, run_id: str) -> None:
        """Stop the run's work at once, if it is here."""
        for task, hold in self._holds.items():
            if hold.lease.order.id == run_id and not task.cancelling():
                task.cancel()

    @property
    def stopping(self) -> bool:
        return bool(self._stop_by)

    def wind_down(self) -> None:
        """Take no more background runs, and put each back in the queue at the end of its step."""
        self._stop_by = self._stop_by or monotonic() + self._settings.shutdown_seconds
        for hold in self._holds.values():
            if hold.wind_down:
                hold.wind_down()

    @asynccontextmanager
    async def working(self) -> AsyncIterator[None]:
        self._woken, self._stop_by = asyncio.Event(), 0.0
        chores = [asyncio.create_task(self._repeat(chore)) for chore in (self._keep_leases, self._tend_queue)]
        try:
            yield
        finally:
            self.wind_down()
            if self._holds:
                await asyncio.wait(self._holds, timeout=max(0, self._stop_by - monotonic()))
            for task in (*chores, *self._holds):
                task.cancel()
            await asyncio.wait([*chores, *self._holds], timeout=_LAST_WRITES_SECONDS)

    def _let_go(self, task: asyncio.Task[Any]) -> None:
        background = self._holds.pop(task).wind_down is not None
        error = None if task.cancelled() else task.exception()
        if background:
            self.wake()
            if error and not isinstance(error, StoreUnavailable):
                _log.error("whyso failed on a background run.", exc_info=error)

    async def _repeat(self, chore: Callable[[float], Coroutine[Any, Any, None]]) -> None:
        pause = min(_LONGEST_PAUSE_SECONDS, self._settings.lease_seconds / 4)
        while True:
            try:
                await chore(pause)
                continue
            except StoreUnavailable:
                # The others could not renew their leases either, and get the time to do so.
                self._recover_from = monotonic() + self._settings.lease_seconds
            except Exception:
                _log.exception("whyso failed while looking after its runs.")
            await asyncio.sleep(pause)

    async def _keep_leases(self, pause: float) -> None:
        if holds := dict(self._holds):
            held = [hold.lease for hold in holds.values()]
            kept = await self._database.run(leases.renew, held, self._settings.lease_seconds)
            for task, hold in holds.items():
                if hold.lease.holder not in kept and not task.cancelling():
                    task.cancel()
        own = [hold.lease for hold in self._holds.values()]
        if monotonic() >= self._recover_from and await self._database.run(leases.recover, own):
            self.wake()
        await asyncio.sleep(pause)

    async def _tend_queue(self, pause: float) -> None:
        self._woken.clear()
        while await self._take_one():
            pass
        if (days := self._settings.keep_days) and await self._database.run(records.expire, days * _DAY):
            return
        with suppress(TimeoutError):
            async with asyncio.timeout(pause):
                await self._woken.wait()

    async def _take_one(self) -> bool:
        mine = [hold.lease for hold in self._holds.values() if hold.wind_down]
        if self._stop_by or len(mine) >= self._settings.background_runs:
            return False
        # One suspect at a time, so that a run which kills the server does not get its neighbours given up too.
        suspects = not any(lease.suspect for lease in mine)
        lease = await self._database.run(leases.claim, self._settings.lease_seconds, suspects=suspects)
        if lease is None:
            return False
        turn = Turn(self._database, self._solvers, lease, self._settings.models)
        self.hold(lease, turn.take(), turn.wind_down)
        if self._stop_by:
            turn.wind_down()
        return True
