"""The one entry point behind the Python API, the CLI, HTTP and the evaluator."""

from collections.abc import Mapping, Sequence
from importlib import import_module
from time import perf_counter
from typing import Any

from whyso.graphs.estimate_entry import table_of
from whyso.llm.choice import NO_MODEL, Choice, chosen_model
from whyso.problem import limits
from whyso.problem.answer import Answer
from whyso.problem.errors import InvalidInput, LimitExceeded, NotSetUp
from whyso.problem.methods import METHODS, Method
from whyso.problem.problem import Problem
from whyso.tools.solve import solve as solve_exactly

_TABLE_METHODS = ("auto", "builtin", "formalize", "causal-pot")

# The functions import what they need when they run: LangGraph takes a second to load, and `solve` does not use it.


def ask(
    question: str,
    *,
    data: Any = None,
    method: Method = "auto",
    model: "Choice | None" = None,
    strict: bool = False,
    samples: int | None = None,
    widths: Sequence[int] | None = None,
    repairs: int | None = None,
) -> Answer:
    """Answer a question written in English.

    `model` is a name on an OpenAI-compatible server, or any LangChain chat model; by default WHYSO_MODEL. With
    `strict`, add no conventional assumption. `samples` is the number of chains of self-consistency or drafts of
    formalize, `widths` the candidates at each of causal-tot's six steps, and `repairs` the second chances of
    formalize and causal-pot. With `data`, a DataFrame or the path of a file, the question is about that table.
    """
    options = {"samples": samples, "widths": widths, "repairs": repairs}
    model = _route(question, method, model, options, data is not None)
    if model is None and data is None:
        return _ask_builtin(question, strict)

    from whyso.graphs.with_model import ask_model, ask_table
    from whyso.llm.loop import wait_for

    if model is None or data is not None:
        return wait_for(ask_table(question, table_of(data), method, model, strict, options))
    return wait_for(ask_model(question, method, model, strict, options))


async def aask(
    question: str,
    *,
    data: Any = None,
    method: Method = "auto",
    model: "Choice | None" = None,
    strict: bool = False,
    samples: int | None = None,
    widths: Sequence[int] | None = None,
    repairs: int | None = None,
) -> Answer:
    """`ask`, without blocking the event loop. Cancelling it stops its calls to the model."""
    import asyncio

    options = {"samples": samples, "widths": widths, "repairs": repairs}
    model = _route(question, method, model, options, data is not None)
    if model is None and data is None:
        return await asyncio.to_thread(_ask_builtin, question, strict)
    await asyncio.to_thread(import_module, "whyso.graphs.with_model")  # The first time, it would stall the loop.

    from whyso.graphs.with_model import ask_model, ask_table

    if model is None or data is not None:
        table = await asyncio.to_thread(table_of, data)
        await asyncio.to_thread(import_module, "whyso.graphs.with_table.graph")
        return await ask_table(question, table, method, model, strict, options)
    return await ask_model(question, method, model, strict, options)


def solve(problem: Problem | Mapping[str, Any]) -> Answer:
    """Solve a problem written in the notation. Adds no assumption."""
    start = perf_counter()
    answer = solve_exactly(Problem.of(problem))
    answer.usage.seconds = perf_counter() - start
    return answer


def model_for(method: Method, model: "Choice | None" = None) -> "Choice | None":
    """The model that the method may use, or None. Raises NotSetUp where it cannot do without one."""
    if method == "builtin":
        return None
    if (model := chosen_model(model)) is None and method != "auto":
        raise NotSetUp(NO_MODEL)
    return model


def admit(question: str, method: Method, model: "Choice | None", *, with_data: bool = False) -> "Choice | None":
    """The model that `ask` may use for this question, or None. Raises whatever `ask` would before it starts."""
    return _route(question, method, model, {}, with_data)


def warm_up(method: Method = "auto", model: str | None = None) -> None:
    """Load what the first question would. Raises NotSetUp where the encoder, model or sandbox cannot be had."""
    if (chosen := model_for(method, model)) is not None:
        from whyso.graphs.with_model import prepare

        prepare(method, chosen)
    if method in ("auto", "builtin"):
        from whyso.graphs.builtin import graph  # noqa: F401
        from whyso.reader.embedding import encoder

        encoder()


def _route(
    question: str, method: Method, model: "Choice | None", options: Mapping[str, Any], with_data: bool
) -> "Choice | None":
    _check(question, method)
    if with_data and method not in _TABLE_METHODS:
        raise InvalidInput(
            f"The method {method} cannot use a table. With data, the methods are {', '.join(_TABLE_METHODS)}."
        )
    if any(value is not None for value in options.values()):
        from whyso.graphs.context import Options

        Options.read(**options)
    return model_for(method, model)


def _ask_builtin(question: str, strict: bool) -> Answer:
    from langsmith import tracing_context

    from whyso.graphs.builtin.graph import graph

    start = perf_counter()
    # With LANGSMITH_TRACING set for some other program, LangGraph would upload the question.
    with tracing_context(enabled=False):
        answer: Answer = graph.invoke({"question": question, "strict": strict})["answer"]
    answer.usage.seconds = perf_counter() - start
    return answer


def _check(question: str, method: str) -> None:
    if method not in METHODS:
        raise InvalidInput(f"There is no method {method!r}. The methods are {', '.join(METHODS)}.")
    if not isinstance(question, str):
        raise InvalidInput(f"The question must be text, not {type(question).__name__}.")
    if len(question) > limits.QUESTION_CHARACTERS:
        raise LimitExceeded(
            f"The question has {len(question):,} characters; the limit is {limits.QUESTION_CHARACTERS:,}."
        )
    if not question.strip():
        raise InvalidInput("The question is empty.")
    if any("\ud800" <= character <= "\udfff" for character in question):
        raise InvalidInput("The question holds bytes that are not text. Check its encoding.")
