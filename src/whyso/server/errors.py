"""The one shape that every HTTP error has."""

from collections.abc import Mapping
from http import HTTPStatus

from fastapi import FastAPI, Request
from fastapi.responses import JSONResponse
from pydantic import BaseModel, Field
from starlette.exceptions import HTTPException

from whyso.problem.errors import InvalidInput, LimitExceeded, ModelFailed, NotSetUp, SandboxFailed

# Starlette picks the handler of the most specific class, so LimitExceeded wins over its base, InvalidInput.
_REFUSALS: dict[type[Exception], tuple[int, str]] = {
    InvalidInput: (422, "invalid_input"),
    LimitExceeded: (413, "limit_exceeded"),
    ModelFailed: (502, "model_failed"),
    NotSetUp: (503, "not_set_up"),
    SandboxFailed: (503, "sandbox_failed"),
}


class Error(BaseModel):
    """Why there is no answer."""

    code: str = Field(description="A stable name, such as `invalid_input`.")
    message: str = Field(description="For a person. It may have several lines, with a caret under a column.")


class ErrorBody(BaseModel):
    """The body of every response that is not a 200."""

    error: Error


def handle_errors(app: FastAPI) -> None:
    """Make every failure in `app` an ErrorBody."""
    for kind, (status, code) in _REFUSALS.items():

        @app.exception_handler(kind)
        async def refuse(_: Request, error: Exception, status: int = status, code: str = code) -> JSONResponse:
            return _response(status, code, str(error))

    @app.exception_handler(HTTPException)
    async def reject_route(_: Request, error: HTTPException) -> JSONResponse:
        code = HTTPStatus(error.status_code).name.lower()
        return _response(error.status_code, code, f"{error.detail}.", error.headers)

    @app.exception_handler(Exception)
    async def hide_fault(_: Request, __: Exception) -> JSONResponse:
        return _response(500, "internal_error", "whyso failed on this request. The server's log has the cause.")


def _response(status: int, code: str, message: str, headers: Mapping[str, str] | None = None) -> JSONResponse:
    return JSONResponse(ErrorBody(error=Error(code=code, message=message)).model_dump(), status, headers)
