"""The `/mcp` route. The MCP library is loaded by the first request, so a server without agents never pays for it."""

from importlib import import_module

from starlette.concurrency import run_in_threadpool
from starlette.routing import Route
from starlette.types import Receive, Scope, Send


class _Endpoint:
    """A class, because Starlette takes a function for one that is given a Request."""

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        transport = await run_in_threadpool(import_module, "whyso.server.mcp_http")
        await transport.handle(scope, receive, send)


route = Route("/mcp", _Endpoint(), methods=["POST"])
