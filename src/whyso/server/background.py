"""One process's turn at a background run."""

import asyncio
from collections.abc import Callable
from typing import Concatenate
from uuid import uuid4

from langgraph.errors import GraphDrained
from langgraph.runtime import RunControl
from sqlalchemy import Connection

from whyso.graphs.recovery import Recovery
from whyso.llm.journal import Journal, PaidCall
from whyso.problem.answer import Answer
from whyso.server.answering import answer_to
from whyso.server.checkpointing import WRITTEN_BY, Checkpoints
from whyso.server.errors import Refusal, refusal_of
from whyso.server.metrics import record_answer
from whyso.server.solvers import Solvers
from whyso.server.store import leases, resumption
from whyso.server.store.database import Arguments, Database, Result, StoreUnavailable
from whyso.server.store.leases import Lease

_RETRY_SECONDS = 0.5


class Turn:
    """`models` are those that this server may call."""

    def __init__(self, database: Database, solvers: Solvers, lease: Lease, models: tuple[str, ...]) -> None:
        self._database, self._solvers, self._lease, self._models = database, solvers, lease, models
        self._control = RunControl()
        self._over = False

    async def take(self) -> None:
        """Bring the run to its end, or put it back in the queue."""
        self._task = asyncio.create_task(self._outcome())
        try:
            await asyncio.wait([self._task])
            if not self._task.cancelled() and (outcome := self._task.result()):
                stored = await self._insist(leases.finish, self._lease, outcome)
                if stored and isinstance(outcome, Answer):
                    record_answer(outcome)
        finally:
            self._stop()
            # This changes nothing where the run has ended or been lost.
            await self._database.run(leases.release, self._lease)

    def wind_down(self) -> None:
        """Stop at the end of this step, when no call is under way."""
        self._control.request_drain()

    async def _outcome(self) -> Answer | Refusal | None:
        order = self._lease.order
        if order.model is not None and order.model not in self._models:
            return Refusal(503, "not_set_up", "The server no longer offers the model that this run was given.")
        try:
            calls = await self._insist(resumption.paid_calls, order.id)
            saved = await self._insist(resumption.saved_checkpoints, order.id, WRITTEN_BY)
            checkpoints = await asyncio.to_thread(Checkpoints, saved, self._save)
            recovery = Recovery(order.id, checkpoints, Journal(calls, self._record), self._control)
            return await answer_to(order, self._solvers, recovery)
        except GraphDrained:
            return None
        except Exception as error:
            return refusal_of(error)

    async def _record(self, call: PaidCall) -> None:
        if not await self._insist(resumption.add_call, self._lease, uuid4().hex, call):
            self._stop()

    async def _save(self, namespace: str, content: bytes) -> None:
        if not await self._insist(resumption.put_checkpoint, self._lease, namespace, WRITTEN_BY, content):
            self._stop()

    def _stop(self) -> None:
        if not self._over:
            self._over = True
            self._task.cancel()

    async def _insist(
        self,
        work: Callable[Concatenate[Connection, Arguments], Result],
        *arguments: Arguments.args,
        **named: Arguments.kwargs,
    ) -> Result:
        """Wait out an outage: nobody is waiting for the response, and what is to be written has been paid for."""
        while True:
            try:
                return await self._database.run(work, *arguments, **named)
            except StoreUnavailable:
                if self._over:
                    raise asyncio.CancelledError from None
            await asyncio.sleep(_RETRY_SECONDS)
