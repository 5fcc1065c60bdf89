"""Puts questions to methods that may use a model, several at a time. Nothing here sees a label."""

import asyncio
import gc
import threading
from collections import Counter
from collections.abc import Awaitable, Callable, Coroutine, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

from whyso.evaluation.answering import Attempt
from whyso.evaluation.asking import Ask, Asked
from whyso.evaluation.folder import CannotWrite
from whyso.evaluation.settings import Cell
from whyso.evaluation.spending import BudgetReached, Meter
from whyso.llm.chat import Chat, Message, Reply
from whyso.llm.journal import Journal, PaidCall
from whyso.llm.loop import submit
from whyso.llm.settings import ModelSettings
from whyso.problem.errors import BudgetSpent, ModelFailed, ModelUnusable, NotSetUp, SandboxFailed

MOST_FAILURES_IN_A_ROW = 25
_SECONDS_TO_WIND_DOWN = 5
# Questions that start together stay in step, and the model then idles while all their replies are read.
_SECONDS_BETWEEN_STARTS, _SECONDS_FOR_ALL_STARTS = 0.016, 1.0


@dataclass(frozen=True)
class Job:
    """One question in one cell. `paid` grows with each call that is made for it."""

    asked: Asked
    paid: list[PaidCall]
    on_call: Callable[[PaidCall], None]
    on_attempt: Callable[[Attempt], None]


def consult(jobs: Iterator[Job], ask: Ask, concurrency: int, settings: ModelSettings, meter: Meter) -> None:
    """Work until the jobs or the budget run out. Raises an error that the remaining questions would all meet."""
    run = _Run(jobs, ask, settings, meter)
    gap = min(_SECONDS_BETWEEN_STARTS, _SECONDS_FOR_ALL_STARTS / concurrency)
    gc.freeze()  # Searching the libraries' objects for garbage would hold up every call at once.
    try:
        _see_through(_together([partial(run.work, place * gap) for place in range(concurrency)]))
    finally:
        gc.unfreeze()


class _MeteredChat(Chat):
    """A question's chat, inside the run's limits. It remembers a failure, which `auto` would hide in an answer."""

    def __init__(self, model: str, settings: ModelSettings, journal: Journal, meter: Meter) -> None:
        super().__init__(model, settings, journal)
        self._meter = meter
        self.failure: ModelFailed | None = None

    async def reply(self, messages: Sequence[Message], *, temperature: float, sample: int = 0) -> Reply:
        try:
            async with self._meter.passage():
                return await super().reply(messages, temperature=temperature, sample=sample)
        except ModelFailed as failure:
            self.failure = failure
            raise
        except BudgetSpent as spent:
            if not self.usage.model_calls and not self.exchanges:
                # The time ran out before any reply, which says nothing about the method.
                self.failure = ModelFailed(f"The model sent no reply in time. {spent}")
            raise


class _Run:
    def __init__(self, jobs: Iterator[Job], ask: Ask, settings: ModelSettings, meter: Meter) -> None:
        self._jobs, self._ask, self._settings, self._meter = jobs, ask, settings, meter
        self._failures_in_a_row: Counter[Cell] = Counter()

    async def work(self, delay: float) -> None:
        await asyncio.sleep(delay)
        for job in self._jobs:
            cell = job.asked.cell
            try:
                attempt = await self._attempt(job)
            except BudgetReached:
                return
            except CannotWrite:
                raise
            except (ModelUnusable, NotSetUp) as error:
                raise type(error)(f"{error}\nThe run was stopped, because every question would meet this.") from None
            except (ModelFailed, SandboxFailed) as error:
                job.on_attempt(Attempt.ending_in(error, cell.method))
                self._count_failure(cell, error)
                continue
            except Exception as error:  # One question must not cost the rest of the run.
                attempt = Attempt.ending_in(error, cell.method)
            if attempt.answer.usage.model_calls:
                self._failures_in_a_row[cell] = 0
            job.on_attempt(attempt)
            await asyncio.sleep(0)  # A question that is refused never waits, and Ctrl-C must get a turn.

    async def _attempt(self, job: Job) -> Attempt:
        model = job.asked.cell.model or ""
        chats: list[_MeteredChat] = []

        async def record(call: PaidCall) -> None:
            job.on_call(call)
            job.paid.append(call)
            self._meter.count(model, call)

        def open_chat() -> Chat:
            chats.append(_MeteredChat(model, self._settings, Journal(tuple(job.paid), record), self._meter))
            return chats[-1]

        answer = await self._ask(job.asked, open_chat)
        if chats and chats[-1].failure:
            raise chats[-1].failure
        return Attempt(answer)

    def _count_failure(self, cell: Cell, error: ModelFailed | SandboxFailed) -> None:
        self._failures_in_a_row[cell] += 1
        if self._failures_in_a_row[cell] >= MOST_FAILURES_IN_A_ROW:
            part = "model" if isinstance(error, ModelFailed) else "sandbox"
            stopped = f"The run was stopped after {MOST_FAILURES_IN_A_ROW} failures of the {part} in a row."
            raise type(error)(f"{error}\n{stopped}") from None


async def _together(workers: Sequence[Callable[[], Coroutine[Any, Any, None]]]) -> None:
    """The first error cancels the others, and is raised."""
    try:
        async with asyncio.TaskGroup() as group:
            for work in workers:
                group.create_task(work())
    except ExceptionGroup as errors:
        raise errors.exceptions[0] from None


def _see_through(work: Awaitable[None]) -> None:
    """Ctrl-C cancels the work, and waits for it to end, so that it writes nothing once the folder is closed."""
    ended = threading.Event()

    async def watched() -> None:
        try:
            await work
        finally:
            ended.set()

    future = submit(watched())
    try:
        future.result()
    finally:
        future.cancel()
        ended.wait(_SECONDS_TO_WIND_DOWN)
