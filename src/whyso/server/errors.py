"""The one shape that every HTTP error has, and how little it tells."""

import logging
from collections.abc import Mapping
from http import HTTPStatus

from fastapi import FastAPI, Request
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse
from starlette.exceptions import HTTPException
from starlette.types import Scope

from whyso.graphs.estimate_entry import NO_EXTRA
from whyso.llm.choice import NO_MODEL
from whyso.problem.errors import (
    InvalidInput,
    LimitExceeded,
    ModelFailed,
    NoSandbox,
    NotSetUp,
    SandboxFailed,
    without_internals,
)
from whyso.problem.runs import Error, ErrorBody

_log = logging.getLogger(__name__)

_SEE_THE_LOG = "The server's log has the cause."


class Refusal(Exception):
    """An error as a client sees it. A route may raise one."""

    def __init__(self, status: int, code: str, message: str, headers: Mapping[str, str] | None = None) -> None:
        super().__init__(message)
        self.status, self.code, self.message, self.headers = status, code, message, headers

    def body(self) -> ErrorBody:
        return ErrorBody(error=Error(code=self.code, message=self.message))

    def response(self) -> JSONResponse:
        return JSONResponse(self.body().model_dump(), self.status, self.headers)


def refusal_of(error: BaseException) -> Refusal:
    """What a client may be told of any failure, in a response, a stream, a stored run or a tool's result.

    It logs what the operator needs and the client is not told, so call it once for each failure.
    """
    match error:
        case Refusal():
            return error
        case LimitExceeded():
            return Refusal(413, "limit_exceeded", str(error))
        case InvalidInput():
            return Refusal(422, "invalid_input", str(error))
        case RequestValidationError():
            fault = error.errors()[0]
            return Refusal(422, "invalid_input", f"This is not a valid request. {fault['loc'][-1]}: {fault['msg']}.")
        case HTTPException():
            code = HTTPStatus(error.status_code).name.lower()
            return Refusal(error.status_code, code, f"{error.detail.removesuffix('.')}.", error.headers)
        case ModelFailed():
            _log.warning("%s", message := without_internals(error))  # The provider may have quoted the question.
            return Refusal(502, "model_failed", message)
        case NotSetUp() if str(error) in (NO_MODEL, NO_EXTRA):
            return Refusal(503, "not_set_up", str(error))
        case NotSetUp():  # Its message names the server's folders and addresses, and nothing of the request.
            _log.warning("%s", str(error))
            lack = "the Docker sandbox" if isinstance(error, NoSandbox) else "something"
            return Refusal(503, "not_set_up", f"The server lacks {lack} that this method needs. {_SEE_THE_LOG}")
        case SandboxFailed():  # So does this one.
            _log.warning("%s", str(error))
            return Refusal(503, "sandbox_failed", f"The sandbox could not run the program. {_SEE_THE_LOG}")
    _log.error("whyso failed on a request.", exc_info=error)
    return Refusal(500, "internal_error", f"whyso failed on this request. {_SEE_THE_LOG}")


def route_of(scope: Scope) -> str:
    """The pattern of the route that took the request, such as /v1/runs/{id}. A static file has none."""
    return getattr(scope.get("route"), "path", "none")


def handle_errors(app: FastAPI) -> None:
    """Make the failures that FastAPI would answer in its own words an ErrorBody. The guards catch all others."""

    async def refuse(request: Request, error: Exception) -> JSONResponse:
        response = refusal_of(error).response()
        # Starlette lists the methods of only the first route that has the path.
        if response.status_code == 405 and (methods := app.openapi()["paths"].get(route_of(request.scope))):
            response.headers["Allow"] = ", ".join(methods).upper()
        return response

    for kind in (RequestValidationError, HTTPException):
        app.add_exception_handler(kind, refuse)
