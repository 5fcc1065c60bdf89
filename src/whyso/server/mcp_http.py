"""MCP over streamable HTTP. Nothing outlives a request, so any replica can take the next one."""

from collections.abc import Awaitable
from dataclasses import dataclass
from typing import cast

from mcp.server.streamable_http_manager import StreamableHTTPSessionManager
from starlette.requests import ClientDisconnect, Request
from starlette.types import Receive, Scope, Send

from whyso.agents.mcp_server import mcp_server
from whyso.problem.answer import Answer
from whyso.problem.errors import NotSetUp, WhysoError
from whyso.problem.problem import Problem
from whyso.problem.runs import AskRequest
from whyso.server.errors import refusal_of
from whyso.server.waiting import while_connected


@dataclass(frozen=True)
class _Served:
    """The service as a route has it: work stops when the client leaves, and errors tell nothing of the server."""

    caller: Request

    async def ask(self, request: AskRequest, /) -> Answer:
        return await self._attend(self.caller.app.state.service.ask(request))

    async def solve(self, problem: Problem, /) -> Answer:
        return await self._attend(self.caller.app.state.service.solve(problem))

    async def _attend(self, work: Awaitable[Answer]) -> Answer:
        try:
            return await while_connected(self.caller, work)
        except ClientDisconnect:
            raise WhysoError("The client left before the answer was ready.") from None
        except Exception as error:
            refusal = refusal_of(error)
            raise (NotSetUp if refusal.code == "not_set_up" else WhysoError)(refusal.message) from None


_server = mcp_server(lambda context: _Served(cast(Request, context.request)))


async def handle(scope: Scope, receive: Receive, send: Send) -> None:
    """The guards have already checked the Host, the Origin, the key and the size."""
    # JSON, because the library cuts its event streams off at SIGTERM, where whyso finishes its work.
    manager = StreamableHTTPSessionManager(_server, stateless=True, json_response=True)
    async with manager.run():
        await manager.handle_request(scope, receive, send)
