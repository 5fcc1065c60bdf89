"""Runs work that waits on a model, several pieces at a time."""

import asyncio
from collections import deque
from collections.abc import Awaitable, Callable, Generator, Iterable
from itertools import islice
from typing import TypeVar

from whyso.llm.loop import submit

Item = TypeVar("Item")
Made = TypeVar("Made")

_AHEAD_PER_SLOT = 4


def in_order(work: Callable[[Item], Awaitable[Made]], items: Iterable[Item], concurrency: int) -> Generator[Made]:
    """Each item's result. After an error nothing more is started, and closing the generator cancels the rest."""
    slots = asyncio.Semaphore(concurrency)
    errors: list[Exception] = []

    async def in_turn(item: Item) -> Made:
        async with slots:
            if errors:
                raise errors[0]
            try:
                return await work(item)
            except Exception as error:
                errors.append(error)
                raise

    futures = (submit(in_turn(item)) for item in items)
    ahead = deque(islice(futures, concurrency * _AHEAD_PER_SLOT))
    try:
        while ahead:
            yield ahead[0].result()
            ahead.popleft()
            ahead.extend(islice(futures, 1))
    finally:
        for future in reversed(ahead):
            future.cancel()
