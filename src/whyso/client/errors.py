"""Turns the service's errors back into whyso's exceptions."""

import httpx2
from pydantic import ValidationError

from whyso.problem.errors import InvalidInput, LimitExceeded, ModelFailed, NotSetUp, SandboxFailed, WhysoError
from whyso.problem.runs import ErrorBody

_AS_IN_PROCESS: dict[str, type[WhysoError]] = {
    "invalid_input": InvalidInput,
    "limit_exceeded": LimitExceeded,
    "model_failed": ModelFailed,
    "not_set_up": NotSetUp,
    "sandbox_failed": SandboxFailed,
}


class ServiceError(WhysoError):
    """A failure that only a client can meet.

    `code` is the service's own, such as `not_found`, or else `unreachable`, `timeout` or `bad_response`. `retry_after`
    is the seconds that a busy service asked for.
    """

    def __init__(self, message: str, code: str = "bad_response", retry_after: float | None = None) -> None:
        super().__init__(message)
        self.code = code
        self.retry_after = retry_after


def error_in(body: bytes | str, response: httpx2.Response) -> WhysoError:
    """The exception for an error body, which a proxy may have written."""
    pause = response.headers.get("retry-after", "")
    retry_after = float(pause) if pause.isdecimal() else None
    try:
        error = ErrorBody.model_validate_json(body).error
    except ValidationError:
        return not_whyso(response, retry_after)
    if error.code in _AS_IN_PROCESS:
        return _AS_IN_PROCESS[error.code](error.message)
    return ServiceError(error.message, error.code, retry_after)


def not_whyso(response: httpx2.Response, retry_after: float | None = None) -> ServiceError:
    message = f"The response, with status {response.status_code}, is not one of whyso's. Check the URL and any proxy."
    return ServiceError(message, "bad_response", retry_after)
