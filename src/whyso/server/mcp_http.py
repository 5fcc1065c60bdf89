"""MCP over streamable HTTP. Nothing outlives a request but the stored run, so any replica can take the next one.

Before protocol version 2026-07-28, a client cancels a call in a second request, which may reach another replica. So
each client is given a random session id, kept nowhere, from which both requests work out the id of the run.
"""

import json
from collections.abc import Awaitable
from contextlib import suppress
from dataclasses import dataclass, replace
from hashlib import sha256
from pathlib import Path
from typing import cast
from uuid import uuid4

from mcp.server.streamable_http import MCP_SESSION_ID_HEADER
from mcp.server.streamable_http_manager import StreamableHTTPSessionManager
from mcp.shared.inbound import MCP_PROTOCOL_VERSION_HEADER
from mcp.types import CancelledNotification, RequestId
from pydantic import ValidationError
from starlette.datastructures import MutableHeaders
from starlette.requests import ClientDisconnect, Request
from starlette.responses import Response
from starlette.types import Message

from whyso.agents.mcp_server import mcp_server
from whyso.problem.answer import Answer
from whyso.problem.errors import NotSetUp, WhysoError
from whyso.problem.estimates import EstimateRequest
from whyso.problem.problem import Problem
from whyso.problem.runs import AskRequest, Upload
from whyso.problem.stories import StoryRequest
from whyso.server.errors import Refusal, refusal_of
from whyso.server.run_routes import cancel_run
from whyso.server.service import Service, answer_of
from whyso.server.store import records
from whyso.server.store.records import Order
from whyso.server.waiting import while_connected


@dataclass(frozen=True)
class _Served:
    """The service as a route has it: work stops when the client leaves, and errors tell nothing of the server."""

    caller: Request
    call_id: RequestId | None

    async def ask(self, request: AskRequest | StoryRequest, /) -> Answer:
        return await self._attend(self._ask(request))

    async def solve(self, problem: Problem, /) -> Answer:
        return await self._attend(self._service.solve(problem))

    async def estimate(self, data: Path | Upload, request: EstimateRequest, /) -> Answer:
        if isinstance(data, Path):
            raise WhysoError("This server opens no file.")
        return await self._attend(self._estimate(data, request))

    @property
    def _service(self) -> Service:
        service: Service = self.caller.app.state.service
        return service

    async def _ask(self, request: AskRequest | StoryRequest) -> Answer:
        order = self._service.order(request)
        return await (self._service.ask(request) if order.model is None else self._cancellably(order))

    async def _estimate(self, upload: Upload, request: EstimateRequest) -> Answer:
        return await self._cancellably(self._service.table_order(upload, request))

    async def _cancellably(self, order: Order) -> Answer:
        run_id = _run_id(self.caller, self.call_id)
        # A client that uses a call's id twice still gets its answer.
        if run_id is not None and not await self._service.database.run(records.find, run_id):
            order = replace(order, id=run_id)
        return await answer_of(await self._service.start(order))

    async def _attend(self, work: Awaitable[Answer]) -> Answer:
        try:
            return await while_connected(self.caller, work)
        except ClientDisconnect:
            raise WhysoError("The client left before the answer was ready.") from None
        except Exception as error:
            refusal = refusal_of(error)
            raise (NotSetUp if refusal.code == "not_set_up" else WhysoError)(refusal.message) from None


_server = mcp_server(lambda context: _Served(cast(Request, context.request), context.request_id))


async def respond(request: Request) -> Response:
    """The guards have already checked the Host, the Origin, the key and the size."""
    body, sent = await request.body(), list[Message]()
    if MCP_SESSION_ID_HEADER in request.headers and b"cancelled" in body:
        await _cancel(request, body)
    unread: list[Message] = [{"type": "http.request", "body": body}]

    async def receive() -> Message:
        return unread.pop() if unread else await request.receive()

    async def keep(message: Message) -> None:
        sent.append(message)

    # JSON, because the library cuts its event streams off at SIGTERM, where whyso finishes its work.
    manager = StreamableHTTPSessionManager(_server, stateless=True, json_response=True)
    async with manager.run():
        await manager.handle_request(request.scope, receive, keep)
    start, *parts = sent
    headers = MutableHeaders(raw=list(start["headers"]))
    # Only the handshake has neither.
    if MCP_SESSION_ID_HEADER not in request.headers and MCP_PROTOCOL_VERSION_HEADER not in request.headers:
        headers[MCP_SESSION_ID_HEADER] = uuid4().hex
    return Response(b"".join(part.get("body", b"") for part in parts), start["status"], headers)


async def _cancel(request: Request, body: bytes) -> None:
    with suppress(ValidationError, Refusal):  # Some other message, or a call that has no run.
        notification = CancelledNotification.model_validate_json(body)
        if "method" in notification.model_fields_set and (run_id := _run_id(request, notification.params.request_id)):
            await cancel_run(request.app.state.service, run_id)


def _run_id(request: Request, call_id: RequestId | None) -> str | None:
    session = request.headers.get(MCP_SESSION_ID_HEADER)
    return sha256(json.dumps([session, call_id]).encode()).hexdigest()[:32] if session else None
