"""The tools for a LangChain or LangGraph agent."""

import asyncio
import json
from collections.abc import Awaitable, Callable
from contextvars import Context
from functools import partial
from typing import Any

from langchain_core.tools import BaseTool, ToolException

from whyso.agents.toolbox import TOOLS, TOOLS_WITHOUT_PATHS, InProcess
from whyso.llm.choice import Choice, chosen_model
from whyso.llm.loop import wait_for
from whyso.problem.errors import WhysoError


class _Tool(BaseTool):
    """StructuredTool would take a model's stray `config` or `callbacks` argument for its own."""

    answer: Callable[[dict[str, Any]], Awaitable[dict[str, Any]]]

    def _run(self, /, **arguments: Any) -> str:
        return wait_for(self._arun(**arguments))

    async def _arun(self, /, **arguments: Any) -> str:
        # In an empty context, or whyso's graphs would join the agent's checkpoints and message stream.
        return await asyncio.create_task(self._reply(arguments), context=Context())

    async def _reply(self, arguments: dict[str, Any]) -> str:
        try:
            return json.dumps(await self.answer(arguments), ensure_ascii=False)
        except WhysoError as error:
            raise ToolException(str(error)) from error


def langchain_tools(*, model: "Choice | None" = None, paths: bool = True) -> list[BaseTool]:
    """`solve`, `ask` and `estimate`, in that order. Each returns JSON text, or an error that says how to mend the call.

    `model` is the one that `ask` may use, as in `whyso.ask`. Without `paths`, `estimate` opens no file.
    """
    service = InProcess(model=chosen_model(model))
    return [
        _Tool(
            name=tool.name,
            description=tool.description,
            args_schema=tool.schema,
            handle_tool_error=True,
            answer=partial(tool.call, service),
        )
        for tool in (TOOLS if paths else TOOLS_WITHOUT_PATHS).values()
    ]
