"""One question's use of a model: its budget, its cost, and the replies so far."""

import asyncio
import time
from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager
from dataclasses import asdict, dataclass
from typing import Literal, NamedTuple

from whyso.llm.cache import ReplyCache
from whyso.llm.calling import call
from whyso.llm.choice import Choice
from whyso.llm.endpoint import endpoint
from whyso.llm.gate import Gate
from whyso.llm.journal import Journal, PaidCall, digest_of
from whyso.llm.model import Model, OwnModel, Parameters
from whyso.llm.settings import ModelSettings
from whyso.problem.answer import Usage
from whyso.problem.errors import BudgetSpent, ModelFailed

_CHARACTERS_IN_A_TOKEN = 4
_gate = Gate()


class Message(NamedTuple):
    """A `document` goes alone, to a plain completion model, which continues it."""

    role: Literal["system", "user", "assistant", "document"]
    content: str


@dataclass(frozen=True)
class Reply:
    """What the model wrote, think blocks and all. `cut_off` means that a token limit ended it."""

    text: str
    cut_off: bool


class Chat:
    """Puts one question's prompts to a model. The budget's clock starts when it is made.

    With a journal it goes on from an earlier chat: those replies are used again, and their cost still counts.
    """

    def __init__(self, model: Choice, settings: ModelSettings | None = None, journal: Journal | None = None) -> None:
        self._settings = settings = settings or ModelSettings.read()
        self._model: Model = endpoint(model, settings) if isinstance(model, str) else OwnModel(model, settings)
        self._cache = ReplyCache(settings.home) if settings.cache and self._model.identity else None
        self._journal, earlier = journal, journal.earlier if journal else ()
        self.usage = Usage(seconds=max((paid.seconds for paid in earlier), default=0.0))
        self._started = time.monotonic() - self.usage.seconds
        self._deadline = self._started + settings.question_seconds
        self._calls, self._tokens = len(earlier), 0
        for paid in earlier:
            self._count(paid)
        self._under_way: set[asyncio.Task[Reply]] = set()
        self._closed = False
        self.exchanges: list[tuple[Sequence[Message], Reply]] = []

    @property
    def completes(self) -> bool:
        """Whether the model is known to be a plain completion model."""
        return self._model.only_completes or self._settings.completion

    async def reply(self, messages: Sequence[Message], *, temperature: float, sample: int = 0) -> Reply:
        """Ask once. A user's setting overrides `temperature`; `sample` tells apart repeated draws of one prompt.

        Raises ModelFailed, which a graph should let pass, and BudgetSpent. A graph that can still answer from the
        replies it has may catch BudgetSpent; otherwise `ask` makes it an `unreadable` answer with every reply so far.
        """
        return await self._ask(messages, self._model.parameters(*self._settings.in_force(temperature)), sample)

    async def short_reply(
        self, messages: Sequence[Message], *, temperature: float, tokens: int, stop: Sequence[str]
    ) -> Reply:
        """`reply`, ended by any of the `stop` sequences, or by `tokens` unless the user has set a limit."""
        parameters = self._model.parameters(*self._settings.in_force(temperature, tokens))
        return await self._ask(messages, {**parameters, "stop": list(stop)}, 0)

    async def _ask(self, messages: Sequence[Message], parameters: Parameters, sample: int) -> Reply:
        if self._closed:
            raise asyncio.CancelledError
        task = asyncio.create_task(self._exchange(tuple(messages), parameters, sample))
        self._under_way.add(task)
        task.add_done_callback(self._under_way.discard)
        try:
            return await task
        except BudgetSpent:
            if self._under_way:  # Calls that have started are paid for, so their replies are waited for.
                await asyncio.wait(self._under_way)
            raise

    @asynccontextmanager
    async def in_time(self) -> AsyncIterator[None]:
        """Cancels what is inside, and raises BudgetSpent, when the question's time is up."""
        try:
            async with asyncio.timeout(self._deadline - time.monotonic()):
                yield
        except TimeoutError:
            raise self._out_of_time() from None

    def close(self) -> None:
        """Stop the calls still under way, such as the other chains of one that failed, and make no more."""
        self._closed = True
        for task in self._under_way:
            task.cancel()

    async def _exchange(self, messages: Sequence[Message], parameters: Parameters, sample: int) -> Reply:
        key = (self._model.identity, parameters, messages, sample)
        digest = digest_of((messages, sample))
        if self._journal and (paid := self._journal.replay(digest)):
            reply = Reply(paid.text, paid.cut_off)
        elif self._cache and (kept := await asyncio.to_thread(self._cache.get, key)):
            reply = Reply(kept.text, kept.cut_off)
        else:
            paid = await self._call(messages, parameters, digest)
            self._count(paid)
            if self._journal:
                await self._journal.record(paid)
            reply = Reply(paid.text, paid.cut_off)
            if self._cache:
                await asyncio.shield(asyncio.to_thread(self._cache.put, key, reply.text, reply.cut_off))
        self.exchanges.append((messages, reply))
        return reply

    async def _call(self, messages: Sequence[Message], parameters: Parameters, digest: str) -> PaidCall:
        settings = self._settings
        try:
            async with self.in_time(), _gate.passage(settings.concurrent_calls):
                self._check_budget()
                self._calls += 1
                done = await call(self._model, messages, parameters, settings, self._deadline)
        except ModelFailed as failure:
            failure.usage = self.usage
            raise
        # A server that reports no tokens is held to the budget by an estimate.
        estimate = (sum(len(message.content) for message in messages) + len(done.text)) // _CHARACTERS_IN_A_TOKEN
        tokens, seconds = done.input_tokens + done.output_tokens or estimate, time.monotonic() - self._started
        return PaidCall(digest=digest, **asdict(done), budget_tokens=tokens, seconds=seconds)

    def _count(self, paid: PaidCall) -> None:
        self.usage.model_calls += 1
        self.usage.input_tokens += paid.input_tokens
        self.usage.output_tokens += paid.output_tokens
        self._tokens += paid.budget_tokens

    def _check_budget(self) -> None:
        if time.monotonic() >= self._deadline:
            raise self._out_of_time()
        if self._calls >= self._settings.question_calls:
            raise _spent(self._settings.question_calls, "call")
        if self._tokens >= self._settings.question_tokens:
            raise _spent(self._settings.question_tokens, "token")

    def _out_of_time(self) -> BudgetSpent:
        return _spent(self._settings.question_seconds, "second")


def _spent(amount: float, unit: str) -> BudgetSpent:
    return BudgetSpent(
        f"The question used up its budget of {amount:,.12g} {unit}{'' if amount == 1 else 's'} before the method "
        f"finished. WHYSO_QUESTION_{unit.upper()}S sets it."
    )
