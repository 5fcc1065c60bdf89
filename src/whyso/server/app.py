"""The routes."""

from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager
from typing import Any, TypeVar

from fastapi import APIRouter, FastAPI, Request, Response
from pydantic import BaseModel, ValidationError
from starlette.concurrency import run_in_threadpool

from whyso.decoding import decode, parse_json
from whyso.problem.answer import Answer
from whyso.problem.errors import InvalidInput
from whyso.problem.methods import Method
from whyso.problem.problem import Problem
from whyso.problem.runs import AskRequest, MethodList, Run
from whyso.server import mcp_route, metrics, run_routes
from whyso.server.guards import guard
from whyso.server.openapi import documented_app
from whyso.server.page.routes import add_page
from whyso.server.run_routes import TheService, accepted, described
from whyso.server.service import Service
from whyso.server.settings import ServerSettings
from whyso.server.streaming import stream
from whyso.server.waiting import while_connected

_BODY = "The request body"
_ERRORS = {413: "Past a size limit", 422: "A malformed request or notation"}
_ERRORS_OF_ASK = {409: "The run was cancelled", 502: "The model failed"}
_EVENT = {
    "type": "object",
    "description": "With `stream`: `run`, each `step`, then `answer` or `error`.",
    "properties": {"event": {"enum": ["run", "step", "answer", "error"]}, "data": {"type": "string"}},
}
_OTHER_FORMS = {
    200: {"content": {"text/event-stream": {"schema": _EVENT}}},
    202: {"model": Run, "description": "With `background`"},
}
_QUICK_TO_PARSE_BYTES = 20_000

Body = TypeVar("Body")

_router = APIRouter()


def create_app(method: Method = "auto", model: str | None = None, settings: ServerSettings | None = None) -> FastAPI:
    """The ASGI application. `method` is for requests that name none."""
    settings = settings or ServerSettings.read(model=model)
    app = documented_app(lifespan=_lifespan)
    app.state.service = Service(method, settings)
    app.include_router(_router)
    app.include_router(run_routes.router)
    app.include_router(metrics.router)
    app.include_router(mcp_route.router)
    add_page(app)
    guard(app, settings)
    return app


@asynccontextmanager
async def _lifespan(app: FastAPI) -> AsyncIterator[None]:
    async with app.state.service.running():
        yield


def _described(body: type[BaseModel], responses: dict[int | str, Any]) -> dict[str, Any]:
    # The routes read their own bodies, to parse them as the command line does.
    content = {"application/json": {"schema": body.model_json_schema()}}
    return {
        "response_model": Answer,
        "responses": responses,
        "openapi_extra": {"requestBody": {"required": True, "content": content}},
    }


@_router.post("/v1/ask", **_described(AskRequest, described(_ERRORS | _ERRORS_OF_ASK) | _OTHER_FORMS))
async def ask(request: Request, service: TheService) -> Response:
    """Answer a question written in English."""
    asked = await _parsed(_asked, request)
    if asked.background:
        return accepted(await service.submit(service.order(asked)))
    if asked.stream:
        return await stream(service, service.order(asked))
    return _sent(await while_connected(request, service.ask(asked)))


@_router.post("/v1/solve", **_described(Problem, described(_ERRORS)))
async def solve(request: Request, service: TheService) -> Response:
    """Solve a problem written in the notation."""
    return _sent(await service.solve(await _parsed(Problem.of, request)))


@_router.get("/v1/methods")
async def list_methods(service: TheService) -> MethodList:
    """List the methods and models that a request may name."""
    return service.methods()


@_router.get("/healthz")
@_router.head("/healthz", include_in_schema=False)
async def healthz() -> dict[str, str]:
    """Show that the server is up. It never waits for a worker thread."""
    return {"status": "ok"}


def _asked(document: Any) -> AskRequest:
    try:
        return AskRequest.model_validate(document)
    except ValidationError as error:
        fault = error.errors()[0]
        if not fault["loc"]:
            raise InvalidInput(f'{_BODY} must be a JSON object, such as {{"question": "..."}}.') from None
        raise InvalidInput(f"This is not a valid request. {fault['loc'][0]}: {fault['msg']}.") from None


async def _parsed(read: Callable[[Any], Body], request: Request) -> Body:
    body = await request.body()

    def parse() -> Body:
        return read(parse_json(decode(body, _BODY), _BODY))

    return parse() if len(body) <= _QUICK_TO_PARSE_BYTES else await run_in_threadpool(parse)


def _sent(answer: Answer) -> Response:
    return Response(answer.model_dump_json(), media_type="application/json")
