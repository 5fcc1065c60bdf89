"""Gives the one error shape to whatever the routes' own handlers do not see."""

import asyncio

from starlette.datastructures import Headers
from starlette.exceptions import HTTPException
from starlette.types import Message, Receive, Scope, Send

from whyso.server.errors import Refusal, refusal_of
from whyso.server.guards.base import Guard


class ErrorShaping(Guard):
    """For the guards' refusals, bugs, a library's errors in plain text, and requests that a shutdown cuts off."""

    async def handle(self, scope: Scope, receive: Receive, send: Send) -> None:
        start: Message | None = None
        replaced = finished = False

        async def send_shaped(message: Message) -> None:
            nonlocal start, replaced, finished
            if message["type"] == "http.response.start":
                start = message
                if replaced := message["status"] >= 400 and not _has_type(message, "application/json"):
                    headers = Headers(raw=list(message.get("headers", [])))
                    kept = {name: headers[name] for name in headers if name not in ("content-type", "content-length")}
                    await refusal_of(HTTPException(message["status"], headers=kept)).response()(scope, receive, send)
            else:
                finished = not message.get("more_body")
            if not replaced:
                await send(message)

        async def end_with(refusal: Refusal) -> None:
            if start is None:
                await refusal.response()(scope, receive, send)
            elif not finished and not replaced and _has_type(start, "text/event-stream"):
                event = f"event: error\ndata: {refusal.body().model_dump_json()}\n\n"
                await send({"type": "http.response.body", "body": event.encode()})

        try:
            await self.app(scope, receive, send_shaped)
        except asyncio.CancelledError:
            await end_with(Refusal(503, "shutting_down", "The server stopped before this request finished."))
            raise
        except Exception as error:
            await end_with(refusal_of(error))


def _has_type(start: Message, media_type: str) -> bool:
    return Headers(raw=list(start.get("headers", []))).get("content-type", "").startswith(media_type)
