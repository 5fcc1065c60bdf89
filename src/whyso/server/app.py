"""The routes."""

from functools import partial
from typing import Any

from fastapi import APIRouter, FastAPI, Request, Response
from pydantic import BaseModel, ConfigDict, Field, ValidationError
from starlette.concurrency import run_in_threadpool
from starlette.requests import ClientDisconnect

from whyso.decoding import decode, parse_json
from whyso.graphs import entry
from whyso.llm.choice import Choice
from whyso.problem import limits
from whyso.problem.answer import Answer
from whyso.problem.errors import InvalidInput, LimitExceeded
from whyso.problem.methods import Method
from whyso.problem.problem import Problem
from whyso.problem.runs import ErrorBody
from whyso.server import metrics
from whyso.server.guards import guard
from whyso.server.openapi import documented_app
from whyso.server.settings import ServerSettings
from whyso.server.waiting import WaitingRoom

_BODY = "The request body"
_ERRORS = {413: "Past a size limit", 422: "A malformed request or notation"}
_ERRORS_OF_ASK = {429: "Too many questions at once", 502: "The model failed", 503: "Something needed is not set up"}

_router = APIRouter()


class AskRequest(BaseModel):
    """A question in English. The model and its address are the server's own, and no field names them."""

    model_config = ConfigDict(extra="forbid", strict=True)

    question: str
    method: Method | None = Field(default=None, description="By default the server's, which is `auto` unless set.")
    strict: bool = Field(default=False, description="Add no conventional assumption.")
    samples: int | None = Field(
        default=None, ge=1, le=limits.SAMPLES, description="Chains of `self-consistency`, or drafts of `formalize`."
    )


def create_app(
    method: Method = "auto", model: "Choice | None" = None, settings: ServerSettings | None = None
) -> FastAPI:
    """The ASGI application. `method` is for requests that name none."""
    settings = settings or ServerSettings.read(model=model if isinstance(model, str) else None)
    app = documented_app()
    app.state.method, app.state.model, app.state.waiting = method, model, WaitingRoom()
    app.include_router(_router)
    app.include_router(metrics.router)
    guard(app, settings)
    return app


def _described(body: type[BaseModel], errors: dict[int, str]) -> dict[str, Any]:
    # The routes read their own bodies, to bound them and to parse them as the command line does.
    content = {"application/json": {"schema": body.model_json_schema()}}
    return {
        "response_model": Answer,
        "responses": {status: {"model": ErrorBody, "description": text} for status, text in errors.items()},
        "openapi_extra": {"requestBody": {"required": True, "content": content}},
    }


@_router.post("/v1/ask", **_described(AskRequest, _ERRORS | _ERRORS_OF_ASK))
async def ask(request: Request) -> Response:
    """Answer a question written in English."""
    asked, state = await run_in_threadpool(_asked, await _read_body(request)), request.app.state
    method = asked.method or state.method
    model = entry.model_for(method, state.model)
    if model is None:
        return await run_in_threadpool(lambda: _sent(entry.ask(asked.question, method="builtin", strict=asked.strict)))
    # On the event loop: a question may wait minutes for the model, and must not hold a thread that `solve` needs.
    work = partial(entry.aask, asked.question, method=method, model=model, strict=asked.strict, samples=asked.samples)
    return _sent(await state.waiting.attend(request, work))


@_router.post("/v1/solve", **_described(Problem, _ERRORS))
async def solve(request: Request) -> Response:
    """Solve a problem written in the notation."""
    body = await _read_body(request)
    return await run_in_threadpool(lambda: _sent(entry.solve(Problem.of(_document(body)))))


@_router.get("/healthz")
async def healthz() -> dict[str, str]:
    """Show that the server is up. It never waits for a worker thread."""
    return {"status": "ok"}


def _asked(body: bytes) -> AskRequest:
    try:
        return AskRequest.model_validate(_document(body))
    except ValidationError as error:
        fault = error.errors()[0]
        if not fault["loc"]:
            raise InvalidInput(f'{_BODY} must be a JSON object, such as {{"question": "..."}}.') from None
        raise InvalidInput(f"This is not a valid request. {fault['loc'][0]}: {fault['msg']}.") from None


def _document(body: bytes) -> Any:
    return parse_json(decode(body, _BODY), _BODY)


def _sent(answer: Answer) -> Response:
    return Response(answer.model_dump_json(), media_type="application/json")


async def _read_body(request: Request) -> bytes:
    too_large = LimitExceeded(f"{_BODY} is larger than the limit of {limits.PROBLEM_BYTES:,} bytes.")
    if int(request.headers.get("content-length", 0)) > limits.PROBLEM_BYTES:
        raise too_large
    body = bytearray()
    try:
        async for chunk in request.stream():
            body += chunk
            if len(body) > limits.PROBLEM_BYTES:
                raise too_large
    except ClientDisconnect:
        raise InvalidInput(f"{_BODY} was cut short.") from None
    return bytes(body)
