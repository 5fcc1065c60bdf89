"""The routes."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from typing import Any

from fastapi import APIRouter, FastAPI, Request, Response
from pydantic import BaseModel

from whyso.problem.answer import Answer
from whyso.problem.methods import Method
from whyso.problem.problem import Problem
from whyso.problem.runs import AskRequest, MethodList, Run
from whyso.problem.stories import ExplainRequest, RewriteRequest, StoryRequest
from whyso.server import mcp_route, metrics, run_routes
from whyso.server.bodies import body_schema, parsed, validated
from whyso.server.evaluations import routes as evaluation_routes
from whyso.server.evaluations.shelf import Shelf
from whyso.server.evaluations.working import working_on_evaluations
from whyso.server.guards import guard
from whyso.server.openapi import documented_app
from whyso.server.page.routes import add_page
from whyso.server.run_routes import TheService, accepted, described, sent
from whyso.server.service import Service
from whyso.server.settings import ServerSettings
from whyso.server.streaming import EVENTS, stream
from whyso.server.tables import routes as table_routes
from whyso.server.waiting import while_connected

_ERRORS = {413: "Past a size limit", 422: "A malformed request or notation"}
_ERRORS_OF_ASK = {409: "The run was cancelled", 502: "The model failed"}
_OTHER_FORMS: dict[int | str, Any] = {200: EVENTS, 202: {"model": Run, "description": "With `background`"}}
_RESPONSES_OF_ASK = described(_ERRORS | _ERRORS_OF_ASK) | _OTHER_FORMS

_router = APIRouter()


def create_app(method: Method = "auto", model: str | None = None, settings: ServerSettings | None = None) -> FastAPI:
    """The ASGI application. `method` is for requests that name none."""
    settings = settings or ServerSettings.read(model=model)
    app = documented_app(lifespan=_lifespan)
    app.state.service = Service(method, settings)
    app.state.shelf = Shelf(settings)
    app.include_router(_router)
    app.include_router(table_routes.router)
    app.include_router(run_routes.router)
    app.include_router(evaluation_routes.router)
    app.include_router(metrics.router)
    app.include_router(mcp_route.router)
    add_page(app)
    guard(app, settings)
    return app


@asynccontextmanager
async def _lifespan(app: FastAPI) -> AsyncIterator[None]:
    async with app.state.service.running(), working_on_evaluations(app.state.shelf):
        yield


def _described(body: type[BaseModel], responses: dict[int | str, Any]) -> dict[str, Any]:
    return {"response_model": Answer, "responses": responses, "openapi_extra": body_schema(body)}


@_router.post("/v1/ask", **_described(AskRequest, _RESPONSES_OF_ASK))
async def ask(request: Request, service: TheService) -> Response:
    """Answer a question written in English."""
    return await _answered(await parsed(validated(AskRequest, '{"question": "..."}'), request), request, service)


@_router.post("/v1/solve", **_described(Problem, described(_ERRORS)))
async def solve(request: Request, service: TheService) -> Response:
    """Solve a problem written in the notation."""
    return sent(await service.solve(await parsed(Problem.of, request)))


@_router.post("/v1/explain", **_described(ExplainRequest, _RESPONSES_OF_ASK))
async def explain(request: Request, service: TheService) -> Response:
    """Say what happened between a story's beginning and its end."""
    return await _answered(await parsed(ExplainRequest.of, request), request, service)


@_router.post("/v1/rewrite", **_described(RewriteRequest, _RESPONSES_OF_ASK))
async def rewrite(request: Request, service: TheService) -> Response:
    """Change a story's ending as little as a different event allows."""
    return await _answered(await parsed(RewriteRequest.of, request), request, service)


@_router.get("/v1/methods")
async def list_methods(service: TheService) -> MethodList:
    """List the methods and models that a request may name."""
    return service.methods()


@_router.get("/healthz")
@_router.head("/healthz", include_in_schema=False)
async def healthz() -> dict[str, str]:
    """Show that the server is up. It never waits for a worker thread."""
    return {"status": "ok"}


async def _answered(asked: AskRequest | StoryRequest, request: Request, service: Service) -> Response:
    if asked.background:
        return accepted(await service.submit(service.order(asked)))
    if asked.stream:
        return await stream(service, service.order(asked))
    return sent(await while_connected(request, service.ask(asked)))
