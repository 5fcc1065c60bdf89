"""The one entry point behind the Python API, the CLI, HTTP and the evaluator."""

from collections.abc import Mapping
from time import perf_counter
from typing import Any

from whyso.problem import limits
from whyso.problem.answer import Answer
from whyso.problem.errors import InvalidInput, LimitExceeded
from whyso.problem.methods import METHODS, Method
from whyso.problem.problem import Problem
from whyso.tools.solve import solve as solve_exactly


def ask(question: str, *, method: Method = "auto", strict: bool = False) -> Answer:
    """Answer a question written in English. With `strict`, add no conventional assumption."""
    _check(question, method)
    # Imported here because LangGraph takes a second to load, and `solve` does not need it.
    from whyso.graphs.builtin.graph import graph

    start = perf_counter()
    answer: Answer = graph.invoke({"question": question, "strict": strict})["answer"]
    answer.usage.seconds = perf_counter() - start
    return answer


async def aask(question: str, *, method: Method = "auto", strict: bool = False) -> Answer:
    """`ask`, without blocking the event loop."""
    import asyncio

    return await asyncio.to_thread(ask, question, method=method, strict=strict)


def solve(problem: Problem | Mapping[str, Any]) -> Answer:
    """Solve a problem written in the notation. Adds no assumption."""
    start = perf_counter()
    answer = solve_exactly(Problem.of(problem))
    answer.usage.seconds = perf_counter() - start
    return answer


def warm_up() -> None:
    """Load what the first question would. Raises NotSetUp where the reader's encoder cannot be had."""
    from whyso.graphs.builtin import graph  # noqa: F401
    from whyso.reader.embedding import encoder

    encoder()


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
