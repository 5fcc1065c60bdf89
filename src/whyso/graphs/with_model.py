"""Runs a method that may use a model."""

from collections.abc import Awaitable, Callable, Mapping
from importlib import import_module
from time import perf_counter
from typing import TYPE_CHECKING, Any

from langgraph.graph.state import CompiledStateGraph
from langsmith import tracing_context

from whyso.graphs.context import Context, Options, default_sandbox
from whyso.graphs.recovery import Recovery
from whyso.graphs.state import Input, Output
from whyso.graphs.stories.graph import explain, rewrite
from whyso.llm.chat import Chat
from whyso.llm.choice import Choice
from whyso.llm.endpoint import endpoint
from whyso.llm.loop import wait_for
from whyso.llm.settings import ModelSettings
from whyso.problem.answer import Answer, Step
from whyso.problem.errors import BudgetSpent, SandboxFailed
from whyso.problem.methods import Method
from whyso.problem.stories import StoryRequest
from whyso.sandbox.settings import SandboxSettings
from whyso.threads import in_thread

if TYPE_CHECKING:
    from whyso.tables.table import Table

_SHAPE_ANSWERS = {"temperature", "reply_tokens", "question_seconds", "question_calls", "question_tokens", "cache"}


async def ask_model(
    question: str,
    method: Method,
    model: Choice,
    strict: bool,
    options: Mapping[str, Any] | Options,
    recovery: Recovery | None = None,
    open_chat: Callable[[], Chat] | None = None,
) -> Answer:
    """The method's answer and its cost. However this ends, no call to the model outlives it.

    `open_chat` is for a caller that has checked the model, and sets its own limits on the calls.
    """
    graph, chosen = graph_of(method), options if isinstance(options, Options) else Options.read(**options)
    if method == "causal-pot":
        # Before the chat starts the question's clock, because the first use builds the sandbox's image.
        if not open_chat:
            _check_model(model)
        await default_sandbox().ready()
    chat = open_chat() if open_chat else Chat(model, journal=recovery.journal if recovery else None)
    return await _run(graph, method, Input(question=question, strict=strict), chat, chosen, recovery)


async def ask_table(
    question: str, table: "Table", method: Method, model: "Choice | None", strict: bool, options: Mapping[str, Any]
) -> Answer:
    """The answer to a question about a table, and its cost. With no model, only the built-in reader is tried."""
    from whyso.graphs.with_table.graph import TableContext, graph
    from whyso.graphs.with_table.programs import clean_csv

    start, csv = perf_counter(), b""
    if method == "causal-pot" and model is not None:
        _check_model(model)
        csv = await in_thread(lambda: clean_csv(table))
        await default_sandbox().ready()
    chat = None if model is None else Chat(model)
    context = TableContext(table, method, chat, Options.read(**options) if chat else None, csv)
    # With LANGSMITH_TRACING set for some other program, LangGraph would upload the answer, which can quote cells.
    with tracing_context(enabled=False):
        running = graph.ainvoke(Input(question=question, strict=strict), context=context)
        answer: Answer = await _paid_for(running, method, chat) if chat else (await running)["answer"]
    answer.usage.seconds = perf_counter() - start
    return answer


async def tell_model(request: StoryRequest, model: Choice, recovery: Recovery | None = None) -> Answer:
    """The answer to a question about a story, and its cost."""
    given = request.parts | request.model_dump(include={"prompt", "shots", "completion"})
    chat = Chat(model, journal=recovery.journal if recovery else None)
    return await _run(explain if request.task == "explain" else rewrite, request.task, given, chat, None, recovery)


async def _run(
    graph: CompiledStateGraph[Any, Context, Any, Output],
    method: str,
    request: Any,
    chat: Chat,
    options: Options | None,
    recovery: Recovery | None,
) -> Answer:
    context = Context(chat, options)
    running = recovery.invoke(graph, request, context) if recovery else graph.ainvoke(request, context=context)
    return await _paid_for(running, method, chat)


async def _paid_for(running: Awaitable[Any], method: str, chat: Chat) -> Answer:
    start = perf_counter()
    try:
        answer: Answer = (await running)["answer"]
    except BudgetSpent as spent:
        answer = _unfinished(method, chat, spent)
    except SandboxFailed as outage:
        outage.usage = chat.usage
        raise
    finally:
        chat.close()
        chat.usage.seconds += perf_counter() - start
    answer.usage = chat.usage
    return answer


def graph_of(method: Method) -> CompiledStateGraph[Any, Context, Input, Output]:
    """Each method's package is named after it, and is loaded on first use."""
    module = import_module(f"whyso.graphs.{method.replace('-', '_')}.graph")
    graph: CompiledStateGraph[Any, Context, Input, Output] = module.graph
    return graph


def prepare(method: Method, model: Choice) -> None:
    """Load the method. Raises InvalidInput for a bad setting, and NotSetUp for a missing model key or Docker."""
    read_settings()
    _check_model(model)
    graph_of(method)
    if method == "causal-pot":
        wait_for(default_sandbox().ready())


def read_settings(samples: int | None = None) -> dict[str, Any]:
    """The settings that shape an answer, for a record of the run. Raises InvalidInput for any bad setting."""
    SandboxSettings.read()
    return Options.read(samples=samples).model_dump() | ModelSettings.read().model_dump(include=_SHAPE_ANSWERS)


def _check_model(model: Choice) -> None:
    if isinstance(model, str):
        endpoint(model, ModelSettings.read()).check()


def _unfinished(method: str, chat: Chat, spent: BudgetSpent) -> Answer:
    trace = [
        Step.model_validate(
            {"step": "ask", "summary": "Asked the model.", "prompt": messages[-1].content, "reply": reply.text}
        )
        for messages, reply in chat.exchanges
    ]
    kept = " The replies so far are in the trace." if trace else ""
    return Answer(method=method, status="unreadable", explanation=f"{spent}{kept}", trace=trace)
