"""The tools over the Model Context Protocol."""

import asyncio
import json
import signal
import sys
from collections.abc import Callable
from importlib.metadata import version
from typing import Any

from mcp import MCPError, types
from mcp.server import Server, ServerRequestContext
from mcp.server.stdio import stdio_server

from whyso.agents.results import Result
from whyso.agents.toolbox import STORY_TOOLS, TOOLS, TOOLS_WITHOUT_PATHS, InProcess, Service
from whyso.graphs import entry
from whyso.problem.errors import WhysoError
from whyso.problem.methods import Method


def mcp_server(service_of: Callable[[ServerRequestContext[Any]], Service], *, paths: bool = False) -> Server[Any]:
    """The low-level server, because MCPServer would check arguments in its own words and drop unknown ones.

    With `paths`, a client may name a table on this machine.
    """
    tools = (TOOLS if paths else TOOLS_WITHOUT_PATHS) | STORY_TOOLS
    hints, result_schema = types.ToolAnnotations(read_only_hint=True), Result.model_json_schema()
    listed = [
        types.Tool(
            name=tool.name,
            title=tool.title,
            description=tool.description,
            input_schema=tool.schema,
            output_schema=result_schema,
            annotations=hints,
        )
        for tool in tools.values()
    ]

    async def list_tools(_: object, __: object) -> types.ListToolsResult:
        return types.ListToolsResult(tools=listed)

    async def call_tool(context: ServerRequestContext[Any], call: types.CallToolRequestParams) -> types.CallToolResult:
        if call.name not in tools:
            raise MCPError(types.INVALID_PARAMS, f"There is no such tool. The tools are {', '.join(tools)}.")
        try:
            result = await tools[call.name].call(service_of(context), call.arguments or {})
        except WhysoError as error:
            return types.CallToolResult(content=[types.TextContent(text=str(error))], is_error=True)
        # Many clients show their model only the text.
        text = types.TextContent(text=json.dumps(result, ensure_ascii=False))
        return types.CallToolResult(content=[text], structured_content=result)

    return Server("whyso", version=version("whyso"), on_list_tools=list_tools, on_call_tool=call_tool)


def serve_stdio(method: Method, model: str | None) -> None:
    """Serve until standard input closes."""
    entry.model_for(method, model)  # A method with no model should stop the start, not each call.
    server = mcp_server(lambda _: InProcess(method, model), paths=True)

    async def serve() -> None:
        # This points descriptor 1 at standard error, so nothing that a library prints reaches the client.
        async with stdio_server() as (incoming, outgoing):
            # Or what was printed would wait in a buffer, and go out at exit, once the descriptor is put back.
            sys.stdout = sys.stderr
            await server.run(incoming, outgoing, server.create_initialization_options())

    # A KeyboardInterrupt would wait for the thread that reads standard input, and there is nothing to save.
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    asyncio.run(serve())
