"""Reads tables and estimates from them, a few at a time and off the event loop."""

import asyncio
from collections.abc import Callable
from contextvars import copy_context
from typing import TypeVar

from whyso.graphs.estimate_entry import estimate_from, table_sent
from whyso.graphs.progress import announce, watched_by
from whyso.problem.answer import Answer, Step
from whyso.problem.estimates import EstimateRequest
from whyso.problem.runs import ColumnList, Upload
from whyso.server.store.records import Order
from whyso.threads import in_thread

Result = TypeVar("Result")


class _Abandoned(BaseException):
    """Ends a thread's work from inside, past any handler of failures."""


class Tables:
    """At most `threads` tables are worked on at once. The others wait their turn."""

    def __init__(self, threads: int) -> None:
        self._turns = asyncio.Semaphore(threads)

    async def columns(self, upload: Upload) -> ColumnList:
        table = await self._in_turn(lambda: table_sent(upload.content, upload.name))
        return ColumnList(columns=table.names, rows=table.rows, notes=table.notes)

    async def answer(self, order: Order, upload: Upload) -> Answer:
        """The answer, under the order's id. It is not stored yet."""
        fields = {name: value for name, value in order.body.items() if name != "file"}
        request = EstimateRequest.of(fields)
        answer = await self._in_turn(lambda: estimate_from(table_sent(upload.content, upload.name), request))
        answer.id = order.id
        return answer

    async def _in_turn(self, work: Callable[[], Result]) -> Result:
        """A thread cannot be cancelled. So it stops at its next step, and keeps its turn until then."""
        watching, wanted = copy_context(), True

        def pass_on(step: Step) -> None:
            if not wanted:
                raise _Abandoned
            watching.copy().run(announce, step)

        def end_turn(task: asyncio.Task[Result]) -> None:
            self._turns.release()
            if not task.cancelled():
                task.exception()  # Or asyncio would log a failure that nobody is waiting for.

        await self._turns.acquire()
        with watched_by(pass_on):
            task = asyncio.create_task(in_thread(work))
        task.add_done_callback(end_turn)
        try:
            await asyncio.wait([task])
        finally:
            wanted = False
        return task.result()
