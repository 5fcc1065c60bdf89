"""whyso answers causal questions and shows its work."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from whyso.graphs.entry import aask, ask, solve
    from whyso.problem.answer import Answer
    from whyso.problem.errors import InvalidInput, LimitExceeded, ModelFailed, NotSetUp, SandboxFailed, WhysoError
    from whyso.problem.problem import Problem

__all__ = [
    "Answer",
    "InvalidInput",
    "LimitExceeded",
    "ModelFailed",
    "NotSetUp",
    "Problem",
    "SandboxFailed",
    "WhysoError",
    "aask",
    "ask",
    "solve",
]

# Loaded on first use, so that `whyso --help` does not pay for the engine or LangGraph.
_HOMES = {
    "Answer": "problem.answer",
    "Problem": "problem.problem",
    **dict.fromkeys(
        ["InvalidInput", "LimitExceeded", "ModelFailed", "NotSetUp", "SandboxFailed", "WhysoError"], "problem.errors"
    ),
    **dict.fromkeys(["aask", "ask", "solve"], "graphs.entry"),
}

if not TYPE_CHECKING:

    def __getattr__(name: str) -> Any:
        if name not in _HOMES:
            raise AttributeError(f"module 'whyso' has no attribute {name!r}")
        return getattr(import_module(f"whyso.{_HOMES[name]}"), name)
