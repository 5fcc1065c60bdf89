"""The `/mcp` route. The MCP library is loaded by the first request, so a server without agents never pays for it."""

from importlib import import_module

from fastapi import APIRouter, Request, Response
from starlette.concurrency import run_in_threadpool

router = APIRouter()


@router.post("/mcp", include_in_schema=False)
async def mcp(request: Request) -> Response:
    await run_in_threadpool(import_module, "whyso.server.mcp_http")  # The first time, it would stall the loop.
    from whyso.server.mcp_http import respond

    return await respond(request)
