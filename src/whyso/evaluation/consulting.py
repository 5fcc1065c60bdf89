"""Puts questions to a method that may use a model, several at a time. Nothing here sees a label."""

import asyncio
from collections import deque
from collections.abc import Generator, Sequence
from itertools import islice

from whyso.evaluation.answering import Attempt
from whyso.evaluation.settings import Settings
from whyso.graphs import entry
from whyso.llm.loop import submit
from whyso.problem.errors import ModelFailed, ModelUnusable, NotSetUp, SandboxFailed, WhysoError

MOST_FAILURES_IN_A_ROW = 25
# Results are written in order. Working ahead keeps one slow question from leaving the model idle.
_AHEAD_PER_SLOT = 8


def attempts_with_model(texts: Sequence[str], settings: Settings) -> Generator[Attempt]:
    """One attempt for each text, in order. Raises an error that the remaining questions would all meet."""
    run = _Run(settings)
    futures = (submit(run.attempt(text)) for text in texts)
    ahead = deque(islice(futures, settings.concurrency * _AHEAD_PER_SLOT))
    try:
        while ahead:
            yield ahead[0].result()
            ahead.popleft()
            ahead.extend(islice(futures, 1))
    finally:
        # From the last, so that no question starts in the place of one just cancelled.
        for future in reversed(ahead):
            future.cancel()


class _Run:
    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self._slots = asyncio.Semaphore(settings.concurrency)
        self._failures_in_a_row = 0
        self._stop: WhysoError | None = None

    async def attempt(self, text: str) -> Attempt:
        settings = self._settings
        async with self._slots:
            if self._stop:
                raise self._stop
            try:
                answer = await entry.aask(
                    text,
                    method=settings.methods[0],
                    model=settings.models[0],
                    strict=settings.strict,
                    samples=settings.samples,
                )
            except (ModelUnusable, NotSetUp) as error:
                self._stop = type(error)(f"{error}\nThe run was stopped, because every question would meet this.")
                raise self._stop from None
            except (ModelFailed, SandboxFailed) as error:
                self._failures_in_a_row += 1
                if self._failures_in_a_row >= MOST_FAILURES_IN_A_ROW:
                    part = "model" if isinstance(error, ModelFailed) else "sandbox"
                    self._stop = type(error)(
                        f"{error}\nThe run was stopped after {MOST_FAILURES_IN_A_ROW} failures of the {part} in a row."
                    )
                return Attempt.ending_in(error, settings.methods[0])
            except Exception as error:  # One question must not cost the rest of the run.
                return Attempt.ending_in(error, settings.methods[0])
            if answer.usage.model_calls:
                self._failures_in_a_row = 0
            return Attempt(answer)
