"""Runs a graph so that it can be stopped, or killed, and taken up again."""

from dataclasses import dataclass
from typing import Any

from langchain_core.runnables import RunnableConfig
from langgraph.checkpoint.base import BaseCheckpointSaver
from langgraph.graph.state import CompiledStateGraph
from langgraph.runtime import RunControl

from whyso.graphs.context import Context
from whyso.graphs.state import Output
from whyso.llm.journal import Journal


@dataclass(frozen=True)
class Recovery:
    """The checkpoint skips finished steps. The journal answers the finished calls of a step that was cut short."""

    run_id: str
    checkpoints: BaseCheckpointSaver[int]
    journal: Journal
    control: RunControl

    async def invoke(
        self, graph: CompiledStateGraph[Any, Context, Any, Output], request: Any, context: Context
    ) -> dict[str, Any]:
        """The graph's output. Raises GraphDrained at the end of a step if `control` has asked for that."""
        config: RunnableConfig = {"configurable": {"thread_id": self.run_id}}
        start = None if await self.checkpoints.aget_tuple(config) else request
        saved = graph.copy({"checkpointer": self.checkpoints})
        return await saved.ainvoke(start, config, context=context, control=self.control)
