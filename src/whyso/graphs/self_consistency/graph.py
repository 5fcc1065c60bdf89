"""The state machine: reason in several chains at once, then vote."""

import operator
from typing import Annotated

from langgraph.graph import END, START, StateGraph
from langgraph.runtime import Runtime
from langgraph.types import Send

from whyso.graphs.causal_cot.graph import PROMPT
from whyso.graphs.context import Context, chat_of, options_of
from whyso.graphs.prompting.answers import concluded, tied, unreadable
from whyso.graphs.prompting.conclusion import Conclusion
from whyso.graphs.prompting.exchange import Outcome, exchange
from whyso.graphs.prompting.one_prompt import asking
from whyso.graphs.self_consistency.voting import Bloc, tally
from whyso.graphs.state import Input, Output
from whyso.problem.answer import Step

METHOD = "self-consistency"
CHAINS = 5


class Chain(Input):
    number: int


class Progress(Input, total=False):
    outcomes: Annotated[dict[int, Outcome[Conclusion]], operator.or_]


def _numbers(runtime: Runtime[Context]) -> range:
    return range(1, (options_of(runtime).samples or CHAINS) + 1)


async def _chains(state: Progress, runtime: Runtime[Context]) -> list[Send]:
    numbers = _numbers(runtime)
    strict = state.get("strict", False)
    return [Send("reason", Chain(question=state["question"], strict=strict, number=number)) for number in numbers]


async def reason(state: Chain, runtime: Runtime[Context]) -> dict[str, object]:
    number = state["number"]
    outcome = await exchange(chat_of(runtime), asking(PROMPT, state, f"chain {number}"), sample=number - 1)
    return {"outcomes": {number: outcome}}


async def vote(state: Progress, runtime: Runtime[Context]) -> Output:
    # With a checkpointer, the state may also hold chains of the thread's last question.
    outcomes = {number: state["outcomes"][number] for number in _numbers(runtime)}
    blocs = tally({number: outcome.result for number, outcome in outcomes.items() if outcome.result})
    silent = [number for number, outcome in outcomes.items() if not outcome.result]
    counted = _counted(blocs, silent)
    trace = [*(step for outcome in outcomes.values() for step in outcome.steps), counted]
    if not blocs:
        return {"answer": unreadable(METHOD, f"No chain gave an answer. {outcomes[1].failure}", trace)}
    if len(blocs) > 1 and len(blocs[0].chains) == len(blocs[1].chains):
        return {"answer": tied(METHOD, counted.summary, trace)}
    return {"answer": concluded(METHOD, blocs[0].conclusion, trace, basis=counted.summary)}


def _counted(blocs: list[Bloc], silent: list[int]) -> Step:
    rows = [(str(bloc.conclusion), bloc.chains) for bloc in blocs] + ([("unreadable", silent)] if silent else [])
    counts = [f"{len(bloc.chains)} for {bloc.conclusion}" for bloc in blocs]
    counts += [f"{len(silent)} with no usable reply"] if silent else []
    return Step.model_validate(
        {
            "step": "vote",
            "summary": f"The chains voted: {', '.join(counts)}.",
            "details": [
                f"{name}: chain{'s' * (len(chains) > 1)} {', '.join(map(str, chains))}" for name, chains in rows
            ],
            "tally": {name: len(chains) for name, chains in rows},
        }
    )


graph = (
    StateGraph(Progress, Context, input_schema=Input, output_schema=Output)
    .add_node(reason, input_schema=Chain)
    .add_node(vote)
    .add_conditional_edges(START, _chains, ["reason"])
    .add_edge("reason", "vote")
    .add_edge("vote", END)
    .compile(name=METHOD)
)
