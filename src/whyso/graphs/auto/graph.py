"""The state machine: the built-in reader; failing that, `formalize`; for what no Problem can hold, `causal-tot`."""

import asyncio
from typing import Literal

from langgraph.graph import END, START, StateGraph
from langgraph.runtime import Runtime

from whyso.graphs.builtin.graph import graph as builtin
from whyso.graphs.context import Context, has_model
from whyso.graphs.progress import announce
from whyso.graphs.state import Input, Output
from whyso.problem.answer import Answer, Step
from whyso.problem.errors import BudgetSpent, LimitExceeded, ModelFailed, NotSetUp, without_internals

Next = Literal["formalize", "reason", "__end__"]


class Progress(Input, total=False):
    answer: Answer
    next: Next


async def read(state: Progress, runtime: Runtime[Context]) -> dict[str, object]:
    with_model = has_model(runtime)
    try:
        answer: Answer = (await asyncio.to_thread(builtin.invoke, _request(state)))["answer"]
    except (NotSetUp, LimitExceeded) as error:
        if not with_model:
            raise
        answer = Answer(method="builtin", status="unreadable", explanation=without_internals(error))
    guesses = [step.summary for step in answer.trace if step.step == "guess"]
    if answer.status != "unreadable" and not guesses:
        return {"answer": _then(answer, "The built-in reader was certain, so no model was needed."), "next": END}
    doubt = f"The built-in reader {'had to guess what words mean' if guesses else 'could not read the text'}"
    if not with_model:
        return {"answer": _then(answer, f"{doubt}, and no model is set."), "next": END}
    routed = _then(answer, f"{doubt}, so the model was asked for the problem.", guesses or [answer.explanation])
    announce(routed.trace[-1])
    return {"answer": routed, "next": "formalize"}


async def formalize(state: Progress, runtime: Runtime[Context]) -> dict[str, object]:
    # The model's graphs are imported late, so that a question the reader can answer does not wait for them.
    from whyso.graphs.formalize.graph import graph
    from whyso.graphs.formalize.voting import BEYOND_NOTATION

    own = state["answer"]
    try:
        answer: Answer = (await graph.ainvoke(_request(state), context=runtime.context))["answer"]
    except ModelFailed as failure:
        if own.status == "unreadable":
            raise
        why = "The model failed, so the reader's answer stands."
        return {"answer": _then(own, why, [without_internals(failure)]), "next": END}
    if answer.status == "unreadable" and own.status != "unreadable":
        tried = _after([*own.trace, *answer.trace], own.model_copy(update={"trace": []}))
        why = "The model gave no problem that could be used, so the reader's answer stands."
        return {"answer": _then(tried, why, [answer.explanation]), "next": END}
    answer = _after(own.trace[-1:], answer)
    if any(step.step == BEYOND_NOTATION for step in answer.trace):
        return {"answer": _then(answer, "So the model was asked to reason alone, unchecked."), "next": "reason"}
    return {"answer": answer, "next": END}


async def reason(state: Progress, runtime: Runtime[Context]) -> Output:
    from whyso.graphs.causal_tot.graph import graph

    declined = state["answer"]
    announce(*declined.trace)
    try:
        answer: Answer = (await graph.ainvoke(_request(state), context=runtime.context))["answer"]
    except BudgetSpent as spent:
        return {"answer": _then(declined, "The model's reasoning was cut short.", [str(spent)])}
    return {"answer": _after(declined.trace, answer)}


def _request(state: Progress) -> Input:
    return {"question": state["question"], "strict": state.get("strict", False)}


def _then(answer: Answer, why: str, details: list[str] | None = None) -> Answer:
    step = Step(step="route", summary=why, details=details or [])
    return answer.model_copy(update={"trace": [*answer.trace, step]})


def _after(steps: list[Step], answer: Answer) -> Answer:
    return answer.model_copy(update={"trace": [*steps, *answer.trace]})


async def _next(state: Progress) -> Next:
    return state["next"]


graph = (
    StateGraph(Progress, Context, input_schema=Input, output_schema=Output)
    .add_node(read)
    .add_node(formalize)
    .add_node(reason)
    .add_edge(START, "read")
    .add_conditional_edges("read", _next, ["formalize", END])
    .add_conditional_edges("formalize", _next, ["reason", END])
    .add_edge("reason", END)
    .compile(name="auto")
)
