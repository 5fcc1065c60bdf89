"""A method as a node in someone else's LangGraph."""

from collections.abc import Sequence
from functools import partial

from langchain_core.runnables import RunnableLambda
from langgraph.graph import END, START, StateGraph
from langgraph.graph.state import CompiledStateGraph

from whyso.graphs import entry
from whyso.graphs.state import Input, Output
from whyso.llm.choice import Choice
from whyso.problem.errors import InvalidInput
from whyso.problem.methods import METHODS, Method


class _State(Input, Output):
    pass


def graph(
    method: Method = "auto", *, model: "Choice | None" = None, samples: int | None = None
) -> CompiledStateGraph[_State, None, Input, Output]:
    if method not in METHODS:
        raise InvalidInput(f"There is no method {method!r}. The methods are {', '.join(METHODS)}.")

    def ask(state: Input) -> Output:
        return {"answer": entry.ask(state["question"], method=method, model=model, strict=state.get("strict", False))}

    async def aask(state: Input) -> Output:
        return {"answer": await entry.aask(state["question"], method=method, model=model, strict=state.get("strict", False))}

    return (
        StateGraph(_State, input_schema=Input, output_schema=Output)
        .add_node(method, RunnableLambda(ask, aask))
        .add_edge(START, method)
        .compile(name="whyso")
    )
