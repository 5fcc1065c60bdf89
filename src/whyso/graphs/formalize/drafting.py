"""The state machine of one draft: write, check, and write again while there is something to mend."""

import asyncio
from dataclasses import replace
from typing import Literal, TypedDict

from langgraph.graph import START, StateGraph
from langgraph.runtime import Runtime

from whyso.graphs.context import Context, chat_of, options_of
from whyso.graphs.formalize import prompts
from whyso.graphs.formalize.judging import Judgement, judge, unreadable
from whyso.graphs.formalize.passage import Passage
from whyso.graphs.progress import announce
from whyso.graphs.prompting.cleaning import without_thinking
from whyso.llm.chat import Message, Reply
from whyso.problem.answer import Step
from whyso.problem.errors import BudgetSpent

# A lone draft should be the model's likeliest; several must differ for a vote to mean anything.
_ALONE, _AMONG_OTHERS = 0.0, 0.7


class Order(TypedDict):
    question: str
    strict: bool
    sample: int


class Progress(Order, total=False):
    messages: list[Message]
    reply: Reply | None
    steps: list[Step]
    judgement: Judgement


async def write(state: Progress, runtime: Runtime[Context]) -> dict[str, object]:
    earlier, sample, steps = state.get("messages", []), state["sample"], state.get("steps", [])
    first = [Message("system", prompts.SYSTEM), Message("user", state["question"])]
    new = [Message("user", state["judgement"].feedback)] if earlier else first
    temperature = _AMONG_OTHERS if (options_of(runtime).samples or 1) > 1 else _ALONE
    try:
        reply = await chat_of(runtime).reply([*earlier, *new], temperature=temperature, sample=sample)
    except BudgetSpent as spent:
        standing = state.get("judgement") or Judgement("failed", unreadable(str(spent)))
        steps = [*steps, Step(step="limit", summary=str(spent))]
        return {"reply": None, "judgement": replace(standing, feedback="", steps=tuple(steps))}
    fields = {
        "step": "repair" if earlier else "formalize",
        "summary": "Asked the model to mend its reply." if earlier else "Asked the model to write the problem.",
        "sample": sample,
        "prompt": "\n\n".join(message.content for message in new),
        "reply": reply.text,
    }
    announce(step := Step.model_validate(fields))
    said = Message("assistant", without_thinking(reply.text) or "(nothing)")
    return {"messages": [*earlier, *new, said], "reply": reply, "steps": [*steps, step]}


async def check(state: Progress, runtime: Runtime[Context]) -> dict[str, object]:
    if (reply := state["reply"]) is None:
        return {}
    earlier = state["judgement"].contradiction if "judgement" in state else None
    found = await asyncio.to_thread(lambda: judge(Passage(state["question"]), reply, state["strict"], earlier))
    announce(*found.steps)
    steps = [*state["steps"], *found.steps]
    repairs = sum(step.step == "repair" for step in steps)
    feedback = found.feedback if repairs < options_of(runtime).repairs else ""
    return {"steps": steps, "judgement": replace(found, feedback=feedback, steps=tuple(steps))}


async def _after_checking(state: Progress) -> Literal["write", "__end__"]:
    return "write" if state["judgement"].feedback else "__end__"


graph = (
    StateGraph(Progress, Context, input_schema=Order)
    .add_node(write)
    .add_node(check)
    .add_edge(START, "write")
    .add_edge("write", "check")
    .add_conditional_edges("check", _after_checking)
    .compile(name="formalize-draft", checkpointer=False)
)
