"""The one entry point behind the Python API, the CLI, HTTP and the evaluator."""

from collections.abc import Mapping
from time import perf_counter
from typing import Any

from whyso.problem.answer import Answer
from whyso.problem.problem import Problem
from whyso.tools.solve import solve as solve_exactly


def solve(problem: Problem | Mapping[str, Any]) -> Answer:
    """Solve a problem written in the notation. Adds no assumption."""
    start = perf_counter()
    answer = solve_exactly(Problem.of(problem))
    answer.usage.seconds = perf_counter() - start
    return answer
