"""How many requests are let in, and how large and how slow a body may be."""

import asyncio
from contextlib import suppress

from starlette.requests import ClientDisconnect, Request
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from whyso.problem import limits
from whyso.problem.errors import LimitExceeded
from whyso.server import metrics
from whyso.server.errors import Refusal
from whyso.server.guards.base import Guard, is_limited, is_upload
from whyso.server.settings import ServerSettings


class InFlightLimit(Guard):
    """A request holds a place from its headers to the end of its response."""

    def __init__(self, app: ASGIApp, places: int) -> None:
        super().__init__(app)
        self._free = places
        self._turnstile = asyncio.Lock()

    async def handle(self, scope: Scope, receive: Receive, send: Send) -> None:
        if not is_limited(scope["path"]):
            return await self.app(scope, receive, send)
        if not self._free:
            message = "The server has as many requests as it takes at once. Try again shortly."
            raise Refusal(429, "too_many_requests", message, {"Retry-After": "1"})
        self._free -= 1
        try:
            with metrics.IN_FLIGHT.track_inprogress():
                # One request starts in each turn of the event loop, so that a crowd cannot keep /healthz waiting.
                async with self._turnstile:
                    await asyncio.sleep(0)
                await self.app(scope, receive, send)
        finally:
            self._free += 1


class UploadLimit(Guard):
    """An upload is held in memory until its response ends, so only a few are let in."""

    def __init__(self, app: ASGIApp, places: int) -> None:
        super().__init__(app)
        self._places = asyncio.Semaphore(places)

    async def handle(self, scope: Scope, receive: Receive, send: Send) -> None:
        if not is_upload(scope["path"]):
            return await self.app(scope, receive, send)
        if self._places.locked():
            message = "The server has as many tables as it takes at once. Try again shortly."
            raise Refusal(429, "too_many_requests", message, {"Retry-After": "5"})
        async with self._places:
            await self.app(scope, receive, send)


class BodyLimit(Guard):
    """Reads the whole body before the route starts, so that no route or library can catch a refusal and reword it."""

    def __init__(self, app: ASGIApp, settings: ServerSettings) -> None:
        super().__init__(app)
        self._bytes, self._seconds = settings.body_bytes, settings.client_seconds
        self._upload_bytes = settings.upload_bytes

    async def handle(self, scope: Scope, receive: Receive, send: Send) -> None:
        # These hold no place, so nothing would bound the memory that their bodies took.
        if not is_limited(scope["path"]):
            return await self.app(scope, receive, send)
        with suppress(ClientDisconnect):
            unread: list[Message] = [{"type": "http.request", "body": await self._read(Request(scope, receive))}]

            async def receive_again() -> Message:
                return unread.pop() if unread else await receive()

            await self.app(scope, receive_again, send)

    async def _read(self, request: Request) -> bytes:
        most = self._upload_bytes if is_upload(request.scope["path"]) else self._bytes
        _check(int(request.headers.get("content-length", 0)), most)
        body, start, seconds = bytearray(), asyncio.get_running_loop().time(), self._seconds
        try:
            # One deadline for all of it: a limit on each pause would let in a byte now and then for ever.
            async with asyncio.timeout(seconds) as deadline:
                async for chunk in request.stream():
                    body += chunk
                    _check(len(body), most)
                    if len(body) > limits.PROBLEM_BYTES:  # An upload earns more time as it goes.
                        seconds = self._seconds * (1 + len(body) // limits.PROBLEM_BYTES)
                        deadline.reschedule(start + seconds)
        except TimeoutError:
            message = f"The request body did not arrive within {seconds:g} seconds."
            raise Refusal(408, "request_timeout", message, {"Connection": "close"}) from None
        return bytes(body)


def _check(size: int, most: int) -> None:
    if size > most:
        raise LimitExceeded(f"The request body is larger than the limit of {most:,} bytes.")
