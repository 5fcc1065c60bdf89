"""The tools, apart from any protocol that carries them."""

import tomllib
from collections.abc import Awaitable, Callable, Mapping
from dataclasses import dataclass
from functools import partial
from importlib.resources import files
from pathlib import Path
from typing import Any, Protocol

from anyio import to_thread

from whyso.agents import arguments, pitfalls, tables
from whyso.agents.results import estimate_result_of, result_of, story_result_of
from whyso.graphs import entry, story_entry
from whyso.graphs.estimate_entry import estimate_from, table_of, table_sent
from whyso.llm.choice import Choice
from whyso.problem.answer import Answer
from whyso.problem.errors import InvalidInput, NotSetUp
from whyso.problem.estimates import EstimateRequest
from whyso.problem.methods import Method
from whyso.problem.problem import Problem
from whyso.problem.runs import AskRequest, Upload
from whyso.problem.stories import ExplainRequest, RewriteRequest, StoryRequest

_DESCRIPTIONS = tomllib.loads((files("whyso.agents") / "descriptions.toml").read_text(encoding="utf-8"))


class Service(Protocol):
    """What answers the tools' calls."""

    async def ask(self, request: AskRequest | StoryRequest, /) -> Answer: ...

    async def solve(self, problem: Problem, /) -> Answer: ...

    async def estimate(self, data: Path | Upload, request: EstimateRequest, /) -> Answer: ...


Call = Callable[[Service, Mapping[str, Any]], Awaitable[dict[str, Any]]]


@dataclass(frozen=True)
class InProcess:
    """Answers here, and stores nothing. `method` is for calls that name none."""

    method: Method = "auto"
    model: "Choice | None" = None

    async def ask(self, request: AskRequest | StoryRequest, /) -> Answer:
        if isinstance(request, StoryRequest):
            return await story_entry.tell(request, self.model)
        method = request.method or self.method
        return await entry.aask(request.question, method=method, model=self.model, strict=request.strict)

    async def solve(self, problem: Problem, /) -> Answer:
        return await to_thread.run_sync(entry.solve, problem, abandon_on_cancel=True)

    async def estimate(self, data: Path | Upload, request: EstimateRequest, /) -> Answer:
        def work() -> Answer:
            return estimate_from(
                table_of(data) if isinstance(data, Path) else table_sent(data.content, data.name), request
            )

        return await to_thread.run_sync(work, abandon_on_cancel=True)


@dataclass(frozen=True)
class Tool:
    """`call` raises a WhysoError whose message is for the model that made the call."""

    name: str
    title: str
    description: str
    schema: dict[str, Any]
    call: Call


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


async def _tell(kind: type[StoryRequest], service: Service, sent: Mapping[str, Any]) -> dict[str, Any]:
    fields = arguments.read(arguments.of_story(kind), sent)
    with_trace = fields.pop("trace", False)
    try:
        answer = await service.ask(kind.of(fields))
    except NotSetUp as error:
        raise NotSetUp(f"{error}\nOnly the user can set that up.") from None
    return story_result_of(answer, with_trace=with_trace)


async def _estimate(
    accepted: Mapping[str, arguments.Argument], service: Service, sent: Mapping[str, Any]
) -> dict[str, Any]:
    fields = arguments.read(accepted, sent)
    with_trace, data = fields.pop("trace", False), tables.table_in(fields)
    try:
        if isinstance(data, Path) and not fields:
            columns = await to_thread.run_sync(tables.columns_of, data, abandon_on_cancel=True)
            raise InvalidInput(f"{columns} Call again with the treatment, the outcome and a design.")
        answer = await service.estimate(data, EstimateRequest.of(fields))
    except NotSetUp as error:
        raise NotSetUp(f"{error}\nOnly the user can set that up.") from None
    return estimate_result_of(answer, with_trace=with_trace)


def _tool(name: str, accepted: Mapping[str, arguments.Argument], call: Call) -> Tool:
    text = _DESCRIPTIONS[name]
    return Tool(name, text["title"], text["description"], arguments.schema(accepted, text["arguments"]), call)


def _estimate_tool(accepted: Mapping[str, arguments.Argument]) -> Tool:
    return _tool("estimate", accepted, partial(_estimate, accepted))


TOOLS = {
    "solve": _tool("solve", arguments.SOLVE, _solve),
    "ask": _tool("ask", arguments.ASK, _ask),
    "estimate": _estimate_tool(arguments.ESTIMATE_FROM_A_FILE),
}
# For callers who may not read this machine's files.
TOOLS_WITHOUT_PATHS = TOOLS | {"estimate": _estimate_tool(arguments.ESTIMATE)}
# Only MCP has these.
STORY_TOOLS: dict[str, Tool] = {
    kind.task: _tool(kind.task, arguments.of_story(kind), partial(_tell, kind))
    for kind in (ExplainRequest, RewriteRequest)
}
