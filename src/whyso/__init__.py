"""whyso answers causal questions and shows its work."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from whyso.agents.langchain import langchain_tools
    from whyso.agents.subgraph import graph
    from whyso.client.asynchronous import AsyncClient
    from whyso.client.blocking import Client
    from whyso.client.errors import ServiceError
    from whyso.graphs.entry import aask, ask, solve
    from whyso.graphs.estimate_entry import estimate
    from whyso.graphs.story_entry import aexplain, arewrite, explain, rewrite
    from whyso.problem.answer import Answer, Step
    from whyso.problem.errors import InvalidInput, LimitExceeded, ModelFailed, NotSetUp, SandboxFailed, WhysoError
    from whyso.problem.problem import Problem
    from whyso.problem.runs import Run

__all__ = [
    "Answer",
    "AsyncClient",
    "Client",
    "InvalidInput",
    "LimitExceeded",
    "ModelFailed",
    "NotSetUp",
    "Problem",
    "Run",
    "SandboxFailed",
    "ServiceError",
    "Step",
    "WhysoError",
    "aask",
    "aexplain",
    "arewrite",
    "ask",
    "estimate",
    "explain",
    "graph",
    "langchain_tools",
    "rewrite",
    "solve",
]

# Loaded on first use, so that `whyso --help` does not pay for the engine or LangGraph.
_HOMES = {
    "AsyncClient": "client.asynchronous",
    "Client": "client.blocking",
    "Problem": "problem.problem",
    "Run": "problem.runs",
    "ServiceError": "client.errors",
    "estimate": "graphs.estimate_entry",
    "graph": "agents.subgraph",
    "langchain_tools": "agents.langchain",
    **dict.fromkeys(["Answer", "Step"], "problem.answer"),
    **dict.fromkeys(
        ["InvalidInput", "LimitExceeded", "ModelFailed", "NotSetUp", "SandboxFailed", "WhysoError"], "problem.errors"
    ),
    **dict.fromkeys(["aask", "ask", "solve"], "graphs.entry"),
    **dict.fromkeys(["aexplain", "arewrite", "explain", "rewrite"], "graphs.story_entry"),
}

if not TYPE_CHECKING:

    def __getattr__(name: str) -> Any:
        if name not in _HOMES:
            raise AttributeError(f"module 'whyso' has no attribute {name!r}")
        return getattr(import_module(f"whyso.{_HOMES[name]}"), name)
