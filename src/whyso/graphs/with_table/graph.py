"""The state machine: read the question, or have the model read it; estimate; for causal-pot, have a program do so."""

from dataclasses import dataclass, replace
from typing import Literal

from langgraph.graph import END, START, StateGraph
from langgraph.runtime import Runtime

from whyso.graphs.causal_pot.running import run_step
from whyso.graphs.causal_pot.source import program_in
from whyso.graphs.context import Options, default_sandbox
from whyso.graphs.progress import announce
from whyso.graphs.prompting.cleaning import without_thinking
from whyso.graphs.prompting.exchange import Unclear
from whyso.graphs.state import Input, Output
from whyso.graphs.with_table import programs, prompts
from whyso.graphs.with_table.answers import concluded, estimated, unread
from whyso.graphs.with_table.checking import checked
from whyso.graphs.with_table.replies import Declined, draft_in
from whyso.graphs.with_table.summaries import summary_of
from whyso.llm.chat import Chat, Message, Reply
from whyso.problem.answer import Answer, Step
from whyso.problem.methods import Method
from whyso.reader.tables.read import read_question
from whyso.reader.tables.reading import Reading, Unplaced
from whyso.sandbox.run import Sandbox
from whyso.tables.table import Table
from whyso.threads import in_thread

Next = Literal["ask", "check", "estimate", "run", "__end__"]
_POT = "causal-pot"


@dataclass(frozen=True)
class TableContext:
    """The table is here and not in the state, so that no trace of the graph holds it. `csv` is for causal-pot."""

    table: Table
    method: Method
    chat: Chat | None = None
    options: Options | None = None
    csv: bytes = b""
    sandbox: Sandbox | None = None


class Progress(Input, total=False):
    next: Next
    trace: list[Step]
    # The talk so far, about the request or, once there is an `estimate`, about the program.
    messages: list[Message]
    reply: Reply
    reading: Reading
    reader: str
    estimate: Answer
    answer: Answer


Update = dict[str, object]


async def read(state: Progress, runtime: Runtime[TableContext]) -> Update:
    context, question, trace = runtime.context, state["question"], []
    if context.method != "formalize":
        try:
            reading = await in_thread(lambda: read_question(question, context.table, state.get("strict", False)))
            return {"next": "estimate", "reading": reading, "reader": "builtin", "trace": []}
        except Unplaced as why:
            if context.chat is None:
                return {"next": END, "answer": unread("builtin", str(why), [], context.table)}
            summary = "The built-in reader could not read the text, so the model was asked."
            trace.append(Step(step="route", summary=summary, details=[str(why)]))
    announce(*trace)
    presented = prompts.presented(question, await in_thread(lambda: summary_of(context.table)))
    return {
        "next": "ask",
        "messages": [Message("system", prompts.FORMALIZE), Message("user", presented)],
        "trace": trace,
    }


async def ask(state: Progress, runtime: Runtime[TableContext]) -> Update:
    chat = runtime.context.chat
    assert chat
    messages, for_program = state["messages"], "estimate" in state
    reply = await chat.reply(messages, temperature=0.0)
    kind, summary = ("write", "Asked for a program.") if for_program else ("formalize", "Asked for the request.")
    if mending := _attempts(state) > 0:
        kind, summary = "repair", "Asked the model to mend its reply."
    prompt = "\n\n".join(message.content for message in (messages[-1:] if mending else messages))
    announce(step := Step.model_validate({"step": kind, "summary": summary, "prompt": prompt, "reply": reply.text}))
    messages = [*messages, Message("assistant", without_thinking(reply.text) or "(nothing)")]
    return {
        "next": "run" if for_program else "check",
        "messages": messages,
        "reply": reply,
        "trace": [*state["trace"], step],
    }


async def check(state: Progress, runtime: Runtime[TableContext]) -> Update:
    context, strict = runtime.context, state.get("strict", False)
    method = _POT if context.method == _POT else "formalize"
    try:
        reading = await in_thread(lambda: checked(draft_in(state["reply"]), state["question"], context.table, strict))
    except Declined as why:
        failure = f'The model found that no estimate from this table answers the question: "{why}"'
        return {"next": END, "answer": unread(method, failure, state["trace"], context.table)}
    except Unplaced as fault:
        trace = [*state["trace"], Step(step="check", summary=f"Not used. {fault}")]
        failure = f"The model gave no reading that could be used. Of its last reply: {fault}"
        mend = prompts.MEND_REQUEST.fill(fault=fault)
        return _again(state, context, mend, unread(method, failure, trace, context.table))
    return {"next": "estimate", "reading": reading, "reader": "formalize"}


async def estimate(state: Progress, runtime: Runtime[TableContext]) -> Update:
    context, reading, trace = runtime.context, state["reading"], state["trace"]
    announce(*reading.steps)
    found = await in_thread(lambda: estimated(reading, context.table))
    if context.method != _POT:
        return {"next": END, "answer": concluded(reading, found, state["reader"], trace, context.table)}
    if reading.request.query or found.status != "estimated" or found.value is None:
        why = (
            "The engine answers a query in the notation" if reading.request.query else "There is no effect to estimate"
        )
        trace = [*trace, Step(step="route", summary=f"{why}, so no program was asked for.")]
        return {"next": END, "answer": concluded(reading, found, state["reader"], trace, context.table)}
    try:
        prompt = await in_thread(lambda: programs.writing(state["question"], reading.request, found, context.table))
    except Unplaced as why_not:
        return {"next": END, "answer": Answer(method=_POT, status="unreadable", explanation=str(why_not), trace=trace)}
    return {"next": "ask", "estimate": found, "messages": [Message("user", prompt)]}


async def run(state: Progress, runtime: Runtime[TableContext]) -> Update:
    context, trace, ours = runtime.context, list(state["trace"]), state["estimate"]
    assert context.chat
    try:
        program = program_in(state["reply"])
        async with context.chat.in_time():
            ran = await (context.sandbox or default_sandbox()).run(program, {programs.FILE: context.csv})
        trace.append(run_step(program, ran))
        announce(trace[-1])
        result = programs.result_of(program, ran, ours)
    except Unclear as fault:
        trace.append(Step(step="check", summary=f"Not used, because {fault}."))
        failure = f"The model wrote no program that could be used, so there is no answer. In its last attempt, {fault}."
        answer = Answer(method=_POT, status="unreadable", explanation=failure, trace=trace)
        return _again(state, context, prompts.MEND_PROGRAM.fill(fault=fault), answer)
    reading = replace(state["reading"], no_verdict=state["reading"].no_verdict or programs.doubt_about(result, ours))
    return {"next": END, "answer": concluded(reading, result, _POT, trace, context.table)}


def _attempts(state: Progress) -> int:
    return sum(message.role == "assistant" for message in state["messages"])


def _again(state: Progress, context: TableContext, prompt: str, otherwise: Answer) -> Update:
    announce(otherwise.trace[-1])
    if _attempts(state) > (context.options or Options.read()).repairs:
        return {"next": END, "answer": otherwise}
    return {"next": "ask", "messages": [*state["messages"], Message("user", prompt)], "trace": otherwise.trace}


async def _next(state: Progress) -> Next:
    return state["next"]


graph = (
    StateGraph(Progress, TableContext, input_schema=Input, output_schema=Output)
    .add_node(read)
    .add_node(ask)
    .add_node(check)
    .add_node(estimate)
    .add_node(run)
    .add_edge(START, "read")
    .add_conditional_edges("read", _next, ["ask", "estimate", END])
    .add_conditional_edges("ask", _next, ["check", "run"])
    .add_conditional_edges("check", _next, ["ask", "estimate", END])
    .add_conditional_edges("estimate", _next, ["ask", END])
    .add_conditional_edges("run", _next, ["ask", END])
    .compile(name="with-table", checkpointer=False)
)
