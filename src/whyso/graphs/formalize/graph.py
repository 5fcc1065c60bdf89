"""The state machine: have the model write one draft or several at once, and take what most of them come to."""

import asyncio

from langgraph.graph import END, START, StateGraph
from langgraph.runtime import Runtime

from whyso.graphs.context import Context, chat_of, options_of
from whyso.graphs.formalize import drafting
from whyso.graphs.formalize.voting import elect
from whyso.graphs.state import Input, Output


class Progress(Input, Output):
    pass


async def formalize(state: Progress, runtime: Runtime[Context]) -> Output:
    context = Context(chat_of(runtime), options := options_of(runtime))
    orders = (
        drafting.Order(question=state["question"], strict=state.get("strict", False), sample=sample)
        for sample in range(options.samples or 1)
    )
    drafts = await asyncio.gather(*(drafting.graph.ainvoke(order, context=context) for order in orders))
    return {"answer": elect([draft["judgement"] for draft in drafts])}


graph = (
    StateGraph(Progress, Context, input_schema=Input, output_schema=Output)
    .add_node(formalize)
    .add_edge(START, "formalize")
    .add_edge("formalize", END)
    .compile(name="formalize")
)
