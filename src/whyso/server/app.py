"""The routes."""

from collections.abc import Callable
from importlib.metadata import version
from typing import Any

from fastapi import APIRouter, FastAPI, Request, Response
from pydantic import BaseModel, ConfigDict, Field, ValidationError
from starlette.concurrency import run_in_threadpool
from starlette.requests import ClientDisconnect

from whyso.decoding import decode, parse_json
from whyso.graphs import entry
from whyso.problem import limits
from whyso.problem.answer import Answer
from whyso.problem.errors import InvalidInput, LimitExceeded
from whyso.problem.methods import Method
from whyso.problem.problem import Problem
from whyso.server.errors import ErrorBody, handle_errors

_BODY = "The request body"
_ERRORS = {413: "Past a size limit", 422: "A malformed request or notation", 503: "Something needed is not set up"}

_router = APIRouter()


class AskRequest(BaseModel):
    """A question in English."""

    model_config = ConfigDict(extra="forbid", strict=True)

    question: str
    method: Method = "auto"
    strict: bool = Field(default=False, description="Add no conventional assumption.")


def create_app() -> FastAPI:
    """The ASGI application."""
    app = FastAPI(title="whyso", version=version("whyso"), redoc_url=None)
    app.include_router(_router)
    handle_errors(app)
    return app


def _described(body: type[BaseModel]) -> dict[str, Any]:
    # The routes read their own bodies, to bound them and to parse them as the command line does.
    content = {"application/json": {"schema": body.model_json_schema()}}
    return {
        "response_model": Answer,
        "responses": {status: {"model": ErrorBody, "description": text} for status, text in _ERRORS.items()},
        "openapi_extra": {"requestBody": {"required": True, "content": content}},
    }


@_router.post("/v1/ask", **_described(AskRequest))
async def ask(request: Request) -> Response:
    """Answer a question written in English."""
    return await _respond(request, _ask)


@_router.post("/v1/solve", **_described(Problem))
async def solve(request: Request) -> Response:
    """Solve a problem written in the notation."""
    return await _respond(request, lambda document: entry.solve(Problem.of(document)))


@_router.get("/healthz")
async def healthz() -> dict[str, str]:
    """Show that the server is up. It never waits for a worker thread."""
    return {"status": "ok"}


def _ask(document: Any) -> Answer:
    try:
        asked = AskRequest.model_validate(document)
    except ValidationError as error:
        fault = error.errors()[0]
        if not fault["loc"]:
            raise InvalidInput(f'{_BODY} must be a JSON object, such as {{"question": "..."}}.') from None
        raise InvalidInput(f"This is not a valid request. {fault['loc'][0]}: {fault['msg']}.") from None
    return entry.ask(asked.question, method=asked.method, strict=asked.strict)


async def _respond(request: Request, answer: Callable[[Any], Answer]) -> Response:
    body = await _read_body(request)

    def work() -> str:
        return answer(parse_json(decode(body, _BODY), _BODY)).model_dump_json()

    return Response(await run_in_threadpool(work), media_type="application/json")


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
