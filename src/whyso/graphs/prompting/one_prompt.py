"""The state machine of a method that is one prompt: ask, then conclude."""

from functools import partial

from langgraph.graph import END, START, StateGraph
from langgraph.graph.state import CompiledStateGraph
from langgraph.runtime import Runtime

from whyso.graphs.context import Context, chat_of
from whyso.graphs.prompting.answers import concluded, unreadable
from whyso.graphs.prompting.conclusion import Conclusion
from whyso.graphs.prompting.exchange import Ask, Outcome, exchange
from whyso.graphs.prompting.framing import ENDING, presented
from whyso.graphs.prompting.templates import Template
from whyso.graphs.prompting.verdicts import read_conclusion
from whyso.graphs.state import Input, Output


class Progress(Input, total=False):
    outcome: Outcome[Conclusion]


def asking(prompt: Template, request: Input, title: str = "the answer") -> Ask[Conclusion]:
    """The question put into a prompt that has the slots `question` and `ending`."""
    text = prompt.fill(question=presented(request), ending=ENDING)
    return Ask("ask", title, text, ENDING, partial(read_conclusion, question=request["question"]))


def one_prompt_graph(method: str, prompt: Template) -> CompiledStateGraph[Progress, Context, Input, Output]:
    async def ask(state: Progress, runtime: Runtime[Context]) -> dict[str, object]:
        return {"outcome": await exchange(chat_of(runtime), asking(prompt, state))}

    async def conclude(state: Progress) -> Output:
        outcome = state["outcome"]
        if outcome.result is None:
            return {"answer": unreadable(method, outcome.failure, outcome.steps)}
        return {"answer": concluded(method, outcome.result, outcome.steps)}

    return (
        StateGraph(Progress, Context, input_schema=Input, output_schema=Output)
        .add_node(ask)
        .add_node(conclude)
        .add_edge(START, "ask")
        .add_edge("ask", "conclude")
        .add_edge("conclude", END)
        .compile(name=method)
    )
