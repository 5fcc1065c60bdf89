"""What runs on each worker of a cluster. It has its own reader, engine and sandbox, and no key and no label.

Its calls to a model go back to the process that started the run, which counts, limits, makes and records them.
"""

import asyncio
from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass
from itertools import count

from whyso.evaluation.asking import Asked, ask_here
from whyso.evaluation.settings import Cell
from whyso.graphs import entry
from whyso.graphs.context import default_sandbox
from whyso.llm.chat import Chat, Message, Reply
from whyso.llm.settings import ModelSettings
from whyso.problem.answer import Answer
from whyso.problem.errors import WhysoError


@dataclass(frozen=True)
class Wanted:
    """A call that a question is waiting for."""

    number: int
    messages: Sequence[Message]
    temperature: float
    sample: int


# An error is returned and not raised, so that Ray does not wrap it in one of its own.
Event = Wanted | Answer | Exception
_Relay = Callable[[Sequence[Message], float, int], Awaitable[Reply | Exception]]


class Worker:
    """A Ray actor. A ticket names a question while it is here."""

    def __init__(self) -> None:
        self._questions: dict[int, tuple[asyncio.Task[None], asyncio.Queue[Event]]] = {}
        self._replies: dict[int, asyncio.Future[Reply | Exception]] = {}
        self._numbers = count()

    async def prepare(self, cells: Sequence[Cell]) -> WhysoError | None:
        """Load what the cells need, or say what is missing."""
        try:
            if any(cell.method in ("auto", "builtin") for cell in cells):
                await asyncio.to_thread(entry.warm_up, "builtin")
            if any(cell.method == "causal-pot" for cell in cells):
                await default_sandbox().ready()
        except WhysoError as error:
            return error
        return None

    async def begin(self, ticket: int, asked: Asked, seconds: float) -> Event:
        """Start a question that has `seconds` left, and give its first event."""
        events: asyncio.Queue[Event] = asyncio.Queue()
        self._questions[ticket] = asyncio.create_task(self._answer(asked, seconds, events)), events
        return await self.next_event(ticket)

    async def next_event(self, ticket: int) -> Event:
        event = await self._questions[ticket][1].get()
        if not isinstance(event, Wanted):
            del self._questions[ticket]
        return event

    async def deliver(self, number: int, reply: Reply | Exception) -> None:
        if (waiting := self._replies.get(number)) and not waiting.done():
            waiting.set_result(reply)

    async def _answer(self, asked: Asked, seconds: float, events: asyncio.Queue[Event]) -> None:
        async def relay(messages: Sequence[Message], temperature: float, sample: int) -> Reply | Exception:
            number = next(self._numbers)
            self._replies[number] = asyncio.get_running_loop().create_future()
            events.put_nowait(Wanted(number, messages, temperature, sample))
            try:
                return await self._replies[number]
            finally:
                del self._replies[number]

        try:
            events.put_nowait(await ask_here(asked, lambda: _RelayedChat(asked.cell.model or "", seconds, relay)))
        except Exception as error:  # The run decides what it means.
            events.put_nowait(error)


class _RelayedChat(Chat):
    def __init__(self, model: str, seconds: float, relay: _Relay) -> None:
        super().__init__(model, ModelSettings.model_construct(question_seconds=seconds))
        self._relay = relay

    async def reply(self, messages: Sequence[Message], *, temperature: float, sample: int = 0) -> Reply:
        reply = await self._relay(messages, temperature, sample)
        if isinstance(reply, Exception):
            raise reply
        self.exchanges.append((messages, reply))
        return reply
