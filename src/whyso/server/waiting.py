"""The requests that are waiting for the model."""

import asyncio
from collections.abc import Callable, Coroutine
from typing import Any

from fastapi import Request
from starlette.exceptions import HTTPException

from whyso.problem.answer import Answer
from whyso.problem.errors import InvalidInput

MOST_WAITING = 256


class WaitingRoom:
    """Bounds their number, and stops paying for one whose client has gone."""

    def __init__(self) -> None:
        self._waiting = 0

    async def attend(self, request: Request, work: Callable[[], Coroutine[Any, Any, Answer]]) -> Answer:
        """The work's result. The request's body must have been read."""
        if self._waiting >= MOST_WAITING:
            raise HTTPException(
                429, f"{MOST_WAITING} questions are already waiting for the model", {"Retry-After": "5"}
            )
        self._waiting += 1
        answering, leaving = asyncio.create_task(work()), asyncio.create_task(_disconnection(request))
        try:
            await asyncio.wait([answering, leaving], return_when=asyncio.FIRST_COMPLETED)
            if not answering.done():
                raise InvalidInput("The client left before the answer was ready.")
            return answering.result()
        finally:
            self._waiting -= 1
            answering.cancel()
            leaving.cancel()


async def _disconnection(request: Request) -> None:
    while (await request.receive())["type"] != "http.disconnect":
        pass
