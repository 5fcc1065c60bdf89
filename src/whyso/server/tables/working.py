"""Reads tables and estimates from them, a few at a time and off the event loop."""

import asyncio
from collections.abc import Callable, Coroutine
from contextvars import copy_context
from functools import partial
from typing import Any, TypeVar, cast

from whyso.graphs import entry
from whyso.graphs.estimate_entry import estimate_from, table_sent
from whyso.graphs.progress import announce, watched_by
from whyso.problem.answer import Answer, Step
from whyso.problem.estimates import EstimateRequest
from whyso.problem.methods import Method
from whyso.problem.runs import AskRequest, ColumnList, Upload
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
        table = await self._on_a_thread(lambda: table_sent(upload.content, upload.name))
        return ColumnList(columns=table.names, rows=table.rows, notes=table.notes)

    async def answer(self, order: Order, upload: Upload) -> Answer:
        """The answer, under the order's id. It is not stored yet."""
        fields = {name: value for name, value in order.body.items() if name != "file"}
        read = partial(table_sent, upload.content, upload.name)
        if "question" not in fields:
            answer = await self._on_a_thread(lambda: estimate_from(read(), EstimateRequest.of(fields)))
        elif order.model is None:
            asked = AskRequest.model_validate(fields)
            ask = partial(entry.ask, asked.question, method="builtin", strict=asked.strict)
            answer = await self._on_a_thread(lambda: ask(data=read()))
        else:
            asked, method = AskRequest.model_validate(fields), cast(Method, order.method)
            aask = partial(entry.aask, method=method, model=order.model, strict=asked.strict, samples=asked.samples)
            table = await self._on_a_thread(read)
            answer = await self._in_turn(lambda: aask(asked.question, data=table), cancellable=True)
        answer.id = order.id
        return answer

    async def _on_a_thread(self, work: Callable[[], Result]) -> Result:
        return await self._in_turn(lambda: in_thread(work), cancellable=False)

    async def _in_turn(self, work: Callable[[], Coroutine[Any, Any, Result]], *, cancellable: bool) -> Result:
        """Work that cannot be cancelled stops at its next step, and keeps its turn until then."""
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
            task = asyncio.create_task(work())
        task.add_done_callback(end_turn)
        try:
            await asyncio.wait([task])
        finally:
            wanted = False
            if cancellable:
                task.cancel()
        return task.result()
