"""The state machine: write a program, run it, and mend it while it fails; then answer from its output, and compare."""

import asyncio
from typing import Literal

from langgraph.graph import END, START, StateGraph
from langgraph.runtime import Runtime

from whyso.graphs.causal_pot import prompts
from whyso.graphs.causal_pot.answers import METHOD, answered, left_open
from whyso.graphs.causal_pot.checking import checked
from whyso.graphs.causal_pot.comparing import compared
from whyso.graphs.causal_pot.printout import Printout
from whyso.graphs.causal_pot.running import run_step
from whyso.graphs.causal_pot.source import program_in
from whyso.graphs.context import Context, chat_of, has_model, options_of, sandbox_of
from whyso.graphs.progress import announce
from whyso.graphs.prompting.answers import unreadable
from whyso.graphs.prompting.exchange import TEMPERATURE, Unclear, exchange
from whyso.graphs.prompting.templates import fenced
from whyso.graphs.state import Input, Output
from whyso.llm.chat import Message, Reply
from whyso.llm.choice import NO_MODEL
from whyso.problem.answer import Answer, Step
from whyso.problem.errors import BudgetSpent, NotSetUp


class Progress(Input, total=False):
    trace: list[Step]
    messages: list[Message]
    attempts: int
    reply: Reply
    # Why the latest attempt was not used, and what its program wrote that shows it.
    fault: str
    evidence: str
    program: str
    printout: Printout
    out_of_budget: bool
    answer: Answer


Update = dict[str, object]


async def prepare(state: Progress, runtime: Runtime[Context]) -> Update:
    if not has_model(runtime):
        raise NotSetUp(NO_MODEL)
    await sandbox_of(runtime).ready()
    # With a checkpointer, the state may be that of the thread's last question.
    return {"attempts": 0, "trace": [], "messages": [], "out_of_budget": False}


async def write(state: Progress, runtime: Runtime[Context]) -> Update:
    mending = state["attempts"] > 0
    prompt = prompts.repairing(state, state["fault"], state["evidence"]) if mending else prompts.writing(state)
    messages = [*state["messages"], Message("user", prompt)]
    try:
        reply = await chat_of(runtime).reply(messages, temperature=TEMPERATURE)
    except BudgetSpent as spent:
        return _stopped(state, "Stopped before getting a program.", spent)
    kind, summary = ("repair", "Asked for a mended program.") if mending else ("write", "Asked for a program.")
    step = Step.model_validate({"step": kind, "summary": summary, "prompt": prompt, "reply": reply.text})
    announce(step)
    return {"reply": reply, "attempts": state["attempts"] + 1, "messages": messages, "trace": [*state["trace"], step]}


async def run(state: Progress, runtime: Runtime[Context]) -> Update:
    try:
        program = program_in(state["reply"])
    except Unclear as unclear:
        return _refused(state, str(unclear), "(no whole program)", [])
    try:
        # An outage is raised from here. It is no fault of the program, so the model never hears of it.
        async with chat_of(runtime).in_time():
            ran = await sandbox_of(runtime).run(program)
    except BudgetSpent as spent:
        return _stopped(state, "Stopped before the program had run.", spent)
    step = run_step(program, ran)
    announce(step)
    if ran.failure:
        fault = ran.reason[:1].lower() + ran.reason[1:].rstrip(".")
        return _refused(state, fault, fenced(program), [step], f"{ran.output}\n{ran.errors}")
    try:
        printout = await asyncio.to_thread(checked, state["question"], program, ran.output, state.get("strict", False))
    except Unclear as unclear:
        return _refused(state, str(unclear), fenced(program), [step], ran.output)
    return {"fault": "", "program": program, "printout": printout, "trace": [*state["trace"], step]}


def _refused(state: Progress, fault: str, said: str, steps: list[Step], evidence: str = "") -> Update:
    step = Step(step="check", summary=f"Not used, because {fault}.")
    announce(step)
    messages, trace = [*state["messages"], Message("assistant", said)], [*state["trace"], *steps, step]
    return {"fault": fault, "evidence": evidence, "messages": messages, "trace": trace}


def _stopped(state: Progress, summary: str, spent: BudgetSpent) -> Update:
    step = Step(step="stop", summary=summary, details=[str(spent)])
    return {"out_of_budget": True, "answer": unreadable(METHOD, str(spent), [*state["trace"], step])}


async def give_up(state: Progress) -> Output:
    tries = "its one attempt" if state["attempts"] == 1 else f"the last of its {state['attempts']} attempts"
    failure = f"The model wrote no program that could be used, so there is no answer. In {tries}, {state['fault']}."
    return {"answer": unreadable(METHOD, failure, state["trace"])}


async def conclude(state: Progress, runtime: Runtime[Context]) -> Output:
    printout = state["printout"]
    if printout.unsettled:
        return {"answer": left_open(state["trace"])}
    outcome = await exchange(chat_of(runtime), prompts.reading(state, printout.working))
    trace = [*state["trace"], *outcome.steps]
    if outcome.result is None:
        return {"answer": unreadable(METHOD, outcome.failure, trace)}
    return {"answer": answered(state["program"], printout, outcome.result, trace)}


async def compare(state: Progress) -> Output:
    return {"answer": await asyncio.to_thread(compared, state["answer"], state)}


async def _after_writing(state: Progress) -> Literal["run", "__end__"]:
    return "__end__" if state["out_of_budget"] else "run"


async def _after_running(
    state: Progress, runtime: Runtime[Context]
) -> Literal["conclude", "write", "give_up", "__end__"]:
    if state["out_of_budget"]:
        return "__end__"
    if not state["fault"]:
        return "conclude"
    return "write" if state["attempts"] <= options_of(runtime).repairs else "give_up"


async def _after_concluding(state: Progress) -> Literal["compare", "__end__"]:
    return "__end__" if state["answer"].status == "unreadable" else "compare"


graph = (
    StateGraph(Progress, Context, input_schema=Input, output_schema=Output)
    .add_node(prepare)
    .add_node(write)
    .add_node(run)
    .add_node(give_up)
    .add_node(conclude)
    .add_node(compare)
    .add_edge(START, "prepare")
    .add_edge("prepare", "write")
    .add_conditional_edges("write", _after_writing)
    .add_conditional_edges("run", _after_running)
    .add_conditional_edges("conclude", _after_concluding)
    .add_edge("give_up", END)
    .add_edge("compare", END)
    .compile(name=METHOD)
)
