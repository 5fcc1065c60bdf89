"""A method as a node in someone else's LangGraph.

A method's own graph would take the parent's runtime context for its own, and leave out the checks, the budget and the
usage. So it runs one level down, through the entry point that every other way in uses.
"""

from collections.abc import Callable, Sequence
from contextvars import copy_context
from typing import Any

from langchain_core.runnables import RunnableConfig, RunnableLambda
from langgraph.config import get_stream_writer
from langgraph.constants import TAG_NOSTREAM
from langgraph.graph import START, StateGraph
from langgraph.graph.state import CompiledStateGraph

from whyso.graphs import entry
from whyso.graphs.context import Options
from whyso.graphs.progress import watched_by
from whyso.graphs.state import Input, Output
from whyso.llm.choice import Choice
from whyso.llm.loop import wait_for
from whyso.problem.answer import Answer, Step
from whyso.problem.errors import InvalidInput
from whyso.problem.methods import METHODS, Method

# The parent's callbacks still see every node. Its checkpointer must not: LangGraph's encoding has no fractions and
# gives tuples back as lists. And a model's drafts are no part of the parent's conversation.
_DETACHED: RunnableConfig = {"configurable": {}, "tags": [TAG_NOSTREAM]}


class _State(Input, Output):
    pass


def graph(
    method: Method = "auto",
    *,
    model: "Choice | None" = None,
    samples: int | None = None,
    widths: Sequence[int] | None = None,
    repairs: int | None = None,
) -> CompiledStateGraph[_State, None, Input, Output]:
    """A compiled graph from `question`, and `strict` if given, to `answer`. The options are those of `whyso.ask`.

    Each Step goes to the `custom` stream as it happens.
    """
    if method not in METHODS:
        raise InvalidInput(f"There is no method {method!r}. The methods are {', '.join(METHODS)}.")
    options: dict[str, Any] = {"samples": samples, "widths": widths, "repairs": repairs}
    Options.read(**options)

    async def ask(state: Input) -> Answer:
        question, strict = state.get("question", ""), state.get("strict", False)
        return await entry.aask(question, method=method, model=model, strict=strict, **options)

    asking = RunnableLambda[Input, Answer](ask)

    async def answer(state: Input) -> Output:
        with watched_by(show := _step_writer()):
            found = await asking.ainvoke(state, _DETACHED)
        for step in found.trace:
            show(step)
        return {"answer": found}

    return (
        StateGraph(_State, input_schema=Input, output_schema=Output)
        .add_node(method, RunnableLambda(lambda state: wait_for(answer(state)), answer, name=method))
        .add_edge(START, method)
        .compile(name="whyso")
    )


def _step_writer() -> Callable[[Step], None]:
    """Writes each step once, as this node, from whichever thread or inner node announces it."""
    write, node, shown = get_stream_writer(), copy_context(), dict[int, Step]()

    def show(step: Step) -> None:
        if id(step) not in shown:
            shown[id(step)] = step
            node.copy().run(write, step)

    return show
