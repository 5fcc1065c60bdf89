"""What went wrong with a call, whichever of the libraries' many exceptions said so."""

import math
import re
import time
from collections.abc import Mapping
from dataclasses import dataclass
from email.utils import parsedate_to_datetime

from langchain_core.exceptions import ModelAuthenticationError, ModelConnectionError, ModelNotFoundError

_OUT_OF_CREDIT = re.compile(r"insufficient_quota")
# Some services answer 403 to one prompt, and not to the key.
_MODERATED = re.compile(r"moderat|flagged|content.?(policy|filter)", re.IGNORECASE)
_PASSING_KIND = re.compile(r"server_error|overloaded|rate_limit|unavailable", re.IGNORECASE)
_HINTS = {
    401: "Check the key: OPENAI_API_KEY, for a model given by name.",
    404: "Check the model's name, and that OPENAI_BASE_URL ends as the server expects, usually in /v1.",
}


@dataclass(eq=False)
class Fault(Exception):
    """`what` follows the model's name in a sentence. `said` is the other side's own words, and may hold a key."""

    what: str
    said: str = ""
    hint: str = ""
    status: int | None = None
    passing: bool = False
    lasting: bool = False
    retry_after: float | None = None


def fault_of(error: Exception) -> Fault:
    """Sort an exception from a LangChain chat model."""
    if isinstance(status := getattr(error, "status_code", None), int):
        fault = _of_status(status, getattr(error, "body", None) or str(error))
        fault.retry_after = _retry_after(getattr(getattr(error, "response", None), "headers", {}))
        return fault
    if isinstance(error, ModelConnectionError):
        hint = "Check that the server is running, and its URL."
        return Fault("could not be reached", _first_cause(error), hint, passing=True)
    # langchain-openai raises the `error` field of a 200 as a ValueError.
    if isinstance(error, ValueError) and error.args and isinstance(body := error.args[0], Mapping):
        if re.fullmatch("[45][0-9][0-9]", code := str(body.get("code"))):
            return _of_status(int(code), body)
        return Fault("sent an error", _words(body), passing=bool(_PASSING_KIND.search(f"{code} {body.get('type')}")))
    if isinstance(error, ValueError) and str(error).startswith("Unexpected response type"):
        return Fault("sent a page that is no reply", str(error).partition("got str: ")[2], _HINTS[404])
    if isinstance(error, RuntimeError) and "event loop" in str(error).lower():
        return Fault("was used from two event loops", hint="Keep it to one, or call `ask` in place of `aask`.")
    lasting = isinstance(error, ModelAuthenticationError | ModelNotFoundError)
    return Fault("failed", f"{type(error).__name__}: {error}", lasting=lasting)


def _of_status(status: int, body: object) -> Fault:
    said = _words(body)
    lasting = (
        status in (401, 402, 404)
        or (status == 403 and not _MODERATED.search(str(body)))
        or bool(_OUT_OF_CREDIT.search(str(body)))
    )
    passing = not lasting and (status in (408, 429) or status >= 500)
    return Fault(f"answered {status}", said, _HINTS.get(status, ""), status, passing, lasting)


def _first_cause(error: BaseException) -> str:
    """Such as a refused connection or a bad certificate, which the outer errors call "Connection error"."""
    return (_first_cause(error.__cause__) if error.__cause__ else "") or str(error)


def _words(body: object) -> str:
    if isinstance(body, Mapping):
        for field in ("message", "error", "detail"):
            if body.get(field):
                return _words(body[field]) + (f" ({body['param']})" if body.get("param") else "")
    return str(body)


def _retry_after(headers: Mapping[str, str]) -> float | None:
    """Seconds, from a number or a date."""
    text = headers.get("retry-after", "")
    try:
        seconds = float(text)
    except ValueError:
        try:
            seconds = parsedate_to_datetime(text).timestamp() - time.time()
        except (ValueError, OverflowError):
            return None
    return max(seconds, 0) if math.isfinite(seconds) else None
