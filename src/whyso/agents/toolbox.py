"""The two tools, apart from any protocol that carries them."""

import tomllib
from collections.abc import Awaitable, Callable, Mapping
from dataclasses import dataclass
from importlib.resources import files
from typing import Any, Protocol

from anyio import to_thread

from whyso.agents import arguments, pitfalls
from whyso.agents.results import result_of
from whyso.graphs import entry
from whyso.llm.choice import Choice
from whyso.problem.answer import Answer
from whyso.problem.errors import NotSetUp
from whyso.problem.methods import Method
from whyso.problem.problem import Problem
from whyso.problem.runs import AskRequest

_DESCRIPTIONS = tomllib.loads((files("whyso.agents") / "descriptions.toml").read_text(encoding="utf-8"))


class Service(Protocol):
    """What answers the tools' calls."""

    async def ask(self, request: AskRequest, /) -> Answer: ...

    async def solve(self, problem: Problem, /) -> Answer: ...


@dataclass(frozen=True)
class InProcess:
    """Answers here, and stores nothing. `method` is for calls that name none."""

    method: Method = "auto"
    model: "Choice | None" = None

    async def ask(self, request: AskRequest, /) -> Answer:
        method = request.method or self.method
        return await entry.aask(request.question, method=method, model=self.model, strict=request.strict)

    async def solve(self, problem: Problem, /) -> Answer:
        return await to_thread.run_sync(entry.solve, problem, abandon_on_cancel=True)


@dataclass(frozen=True)
class Tool:
    """`call` raises a WhysoError whose message is for the model that made the call."""

    name: str
    title: str
    description: str
    schema: dict[str, Any]
    call: Callable[[Service, Mapping[str, Any]], Awaitable[dict[str, Any]]]


async def _solve(service: Service, sent: Mapping[str, Any]) -> dict[str, Any]:
    fields = arguments.read(arguments.SOLVE, sent)
    with_trace = fields.pop("trace", False)
    problem = Problem.of(fields)
    cautions = await to_thread.run_sync(pitfalls.check, problem, abandon_on_cancel=True)
    return result_of(await service.solve(problem), cautions, with_problem=False, with_trace=with_trace)


async def _ask(service: Service, sent: Mapping[str, Any]) -> dict[str, Any]:
    fields = arguments.read(arguments.ASK, sent)
    with_trace = fields.pop("trace", False)
    try:
        answer = await service.ask(AskRequest(**fields))
    except NotSetUp as error:
        raise NotSetUp(f"{error}\nOnly the user can set that up. The `solve` tool needs nothing.") from None
    return result_of(answer, [], with_problem=True, with_trace=with_trace)


TOOLS = {
    name: Tool(name, text["title"], text["description"], arguments.schema(accepted, text["arguments"]), call)
    for name, text, accepted, call in [
        ("solve", _DESCRIPTIONS["solve"], arguments.SOLVE, _solve),
        ("ask", _DESCRIPTIONS["ask"], arguments.ASK, _ask),
    ]
}
