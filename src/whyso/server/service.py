"""What every route and tool goes through, so that every answer is stored before it is returned."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from dataclasses import replace
from functools import partial
from uuid import uuid4

from whyso.graphs import entry
from whyso.graphs.estimate_entry import has_extra, require_extra
from whyso.graphs.story_entry import story_model
from whyso.problem.answer import Answer
from whyso.problem.errors import InvalidInput
from whyso.problem.estimates import EstimateRequest
from whyso.problem.methods import METHODS, Method
from whyso.problem.problem import Problem
from whyso.problem.runs import AskRequest, MethodList, MethodOffered, Run, Upload
from whyso.problem.stories import StoryRequest
from whyso.server.answering import answer_to
from whyso.server.errors import Refusal, refusal_of
from whyso.server.metrics import record_answer
from whyso.server.settings import ServerSettings
from whyso.server.solvers import Solvers
from whyso.server.store import leases, records
from whyso.server.store.database import Database, StoreUnavailable
from whyso.server.store.leases import Lease
from whyso.server.store.records import Order
from whyso.server.tables.working import Tables
from whyso.server.worker import Worker

# Questions that wait for a model may not fill every place, or `solve` and `cancel` would be refused too.
_SHARE_THAT_MAY_WAIT = 7 / 8


class Service:
    """`method` is for requests that name none. Raises NotSetUp where the store cannot be opened."""

    def __init__(self, method: Method, settings: ServerSettings) -> None:
        self._method, self._settings = method, settings
        url = settings.database_url
        self.database = Database(url.get_secret_value() if url else None, settings.home)
        self._solvers = Solvers(settings.solver_processes)
        self.worker = Worker(self.database, self._solvers, settings)
        self.tables = Tables(settings.table_threads)
        self._waiting = 0

    @asynccontextmanager
    async def running(self) -> AsyncIterator[None]:
        """Work on background runs meanwhile."""
        try:
            async with self.worker.working():
                yield
        finally:
            self._solvers.close()
            self.database.close()

    async def ask(self, asked: AskRequest | StoryRequest) -> Answer:
        """The stored answer. Cancelling this stops the calls to the model."""
        order = self.order(asked)
        if order.model is not None:
            return await answer_of(await self.start(order))
        return await self._stored(order, await answer_to(order, self._solvers))

    async def solve(self, problem: Problem) -> Answer:
        """The stored answer."""
        answer = await self._solvers.calculate(partial(entry.solve, problem))
        order = Order(answer.id, "solve", problem.model_dump(exclude_unset=True), answer.method)
        return await self._stored(order, answer)

    def order(self, asked: AskRequest | StoryRequest, *, with_data: bool = False) -> Order:
        """Raises whatever can be refused at once."""
        if asked.stream and asked.background:
            raise InvalidInput("A request can have `stream` or `background`, but not both.")
        if asked.model is not None and asked.model not in self._settings.models:
            offered = ", ".join(self._settings.models) or "none"
            raise InvalidInput(f"This server does not offer that model. It offers: {offered}.")
        if isinstance(asked, StoryRequest):
            named = str(story_model(asked.model or self._settings.model))
            return Order(uuid4().hex, asked.task, asked.model_dump(exclude_unset=True), asked.task, named)
        method = asked.method or self._method
        model = entry.admit(asked.question, method, asked.model or self._settings.model, with_data=with_data)
        return Order(uuid4().hex, "ask", asked.model_dump(exclude_unset=True), method, str(model) if model else None)

    def table_order(self, upload: Upload, asked: EstimateRequest | AskRequest) -> Order:
        """The same for a table. It is for `start` alone."""
        body = {"file": upload.name, **asked.model_dump(exclude_unset=True)}
        order = Order(uuid4().hex, "estimate", body, "estimate")
        if isinstance(asked, AskRequest):
            order = self.order(asked, with_data=True)
        require_extra()
        return replace(order, kind="estimate", body=body, upload=upload)

    async def start(self, order: Order) -> asyncio.Task[Answer]:
        """Store the run as running, and begin it. The caller cancels the task if its client leaves."""
        if self._waiting >= max(1, int(self._settings.concurrent_requests * _SHARE_THAT_MAY_WAIT)):
            raise _busy("Too many questions are waiting for the model or for their turn.")
        self._waiting += 1
        try:
            lease = await self.database.run(leases.begin, order, self._settings.lease_seconds)
        except BaseException:
            self._leave()
            raise
        task = self.worker.hold(lease, self._see_through(lease))
        task.add_done_callback(self._leave)
        return task

    async def submit(self, order: Order) -> Run:
        """Queue the run for whichever replica is free first."""
        run = await self.database.run(leases.enqueue, order, self._settings.queued_runs)
        if run is None:
            raise _busy("The queue of background runs is full.")
        self.worker.wake()
        return run

    def methods(self) -> MethodList:
        models = list(self._settings.models)
        offered = [MethodOffered(name=name, available=bool(models) or name in ("auto", "builtin")) for name in METHODS]
        upload_bytes = self._settings.upload_bytes if has_extra() else None
        return MethodList(default=self._method, methods=offered, models=models, upload_bytes=upload_bytes)

    async def _stored(self, order: Order, answer: Answer) -> Answer:
        await self.database.run(records.add_done, order, answer)
        record_answer(answer)
        return answer

    def _leave(self, _: object = None) -> None:
        self._waiting -= 1

    async def _see_through(self, lease: Lease) -> Answer:
        order = lease.order
        try:
            answer = await (
                self.tables.answer(order, order.upload) if order.upload else answer_to(order, self._solvers)
            )
            if not await self.database.run(leases.finish, lease, answer):
                raise cancelled()
        except asyncio.CancelledError:
            with suppress(StoreUnavailable):
                await self.database.run(leases.abandon, lease, interrupted=self.worker.stopping)
            raise
        except StoreUnavailable:
            raise
        except Exception as error:
            refusal = refusal_of(error)
            with suppress(StoreUnavailable):
                await self.database.run(leases.finish, lease, refusal)
            raise refusal from None
        record_answer(answer)
        return answer


async def answer_of(task: asyncio.Task[Answer]) -> Answer:
    """The result of a task from `start`. Cancelling this cancels it."""
    try:
        await asyncio.wait([task])
    finally:
        task.cancel()
    if task.cancelled():
        raise cancelled()
    return task.result()


def cancelled() -> Refusal:
    return Refusal(409, "cancelled", "This run was cancelled.")


def _busy(message: str) -> Refusal:
    return Refusal(429, "too_many_requests", message, {"Retry-After": "5"})
