"""The client itself."""

import asyncio
import json
import os
import re
from collections.abc import AsyncGenerator, AsyncIterator, Mapping, Sequence
from contextlib import asynccontextmanager
from typing import Any, Self, TypedDict, TypeVar, Unpack

import httpx2
from pydantic import BaseModel, ValidationError

from whyso.client.errors import ServiceError, error_in, not_whyso
from whyso.client.uploads import upload_of
from whyso.problem.answer import Answer, Step
from whyso.problem.errors import InvalidInput
from whyso.problem.estimates import Effect, EstimateRequest
from whyso.problem.methods import Form, Method
from whyso.problem.problem import Problem
from whyso.problem.runs import Run, RunList, Upload

DEFAULT_URL = "http://127.0.0.1:8000"
# Longer than a question's default budget, so that the service is the one to say that time ran out.
DEFAULT_TIMEOUT = 660.0
_CONNECT_SECONDS = 10.0
_FIRST_PAUSE_SECONDS = 0.05
_LONGEST_PAUSE_SECONDS = 2.0
_PAGE = 100

Body = TypeVar("Body", bound=BaseModel)


class AskOptions(TypedDict, total=False):
    """As in `whyso.ask`, except that `model` is one of the names that the service lists."""

    method: Method | None
    model: str | None
    strict: bool
    samples: int | None


class StoryOptions(TypedDict, total=False):
    """As in `whyso.explain`, except that `model` is one of the names that the service lists."""

    prompt: Form
    shots: int
    completion: bool | None
    model: str | None


class EstimateOptions(TypedDict, total=False):
    """As in `whyso.estimate`."""

    graph: str | Sequence[str]
    unobserved: str | Sequence[str]
    adjust: str | Sequence[str]
    instrument: str | None
    randomized: bool
    effect: Effect | None
    treated: str | float | None
    control: str | float | None
    event: str | float | None
    categorical: str | Sequence[str]
    outcome_range: tuple[float, float] | None
    query: str | None
    assume: str | Sequence[str]
    seed: int


class AsyncClient:
    """Calls a running `whyso serve`.

    `api_key` is by default WHYSO_API_KEY. `timeout` is the seconds that the service may stay silent.
    """

    def __init__(
        self, url: str = DEFAULT_URL, *, api_key: str | None = None, timeout: float | None = DEFAULT_TIMEOUT
    ) -> None:
        key = (os.environ.get("WHYSO_API_KEY", "") if api_key is None else api_key).strip()
        if not (key.isascii() and key.isprintable()):
            raise InvalidInput("The API key holds a line break or a character outside ASCII.")
        self._http = httpx2.AsyncClient(
            base_url=_web_address(url),
            headers={"Authorization": f"Bearer {key}"} if key else {},
            timeout=httpx2.Timeout(timeout, connect=min(timeout or _CONNECT_SECONDS, _CONNECT_SECONDS)),
        )

    async def ask(self, question: str, *, data: Any = None, **options: Unpack[AskOptions]) -> Answer:
        """Answer a question written in English, about the table `data` if given. Giving up stops the model's calls."""
        body = {"question": question, **options}
        if data is not None:
            return await self._about_table(data, body)
        return _read(Answer, await self._send("POST", "v1/ask", body))

    async def estimate(
        self, data: Any, treatment: str | None = None, outcome: str | None = None, **options: Unpack[EstimateOptions]
    ) -> Answer:
        """The effect of one column on another. `data` is a path or a DataFrame, and all its columns are uploaded."""
        request = EstimateRequest.of({"treatment": treatment, "outcome": outcome, **options})
        return await self._about_table(data, request.model_dump(exclude_defaults=True))

    async def solve(self, problem: Problem | Mapping[str, Any]) -> Answer:
        """Solve a problem written in the notation."""
        body = Problem.of(problem).model_dump(exclude_defaults=True)
        return _read(Answer, await self._send("POST", "v1/solve", body))

    async def explain(self, premise: str, ending: str, **options: Unpack[StoryOptions]) -> Answer:
        """What happened between a story's premise and its ending."""
        return _read(Answer, await self._send("POST", "v1/explain", {"premise": premise, "ending": ending, **options}))

    async def rewrite(
        self, premise: str, initial: str, ending: str, counterfactual: str, **options: Unpack[StoryOptions]
    ) -> Answer:
        """The ending, changed as little as it must be if `counterfactual` happens in place of `initial`."""
        story = {"premise": premise, "initial": initial, "ending": ending, "counterfactual": counterfactual}
        return _read(Answer, await self._send("POST", "v1/rewrite", {**story, **options}))

    async def stream(self, question: str, **options: Unpack[AskOptions]) -> AsyncGenerator[Step | Answer]:
        """Each step as it happens, and last the Answer. Closing it early stops the run."""
        async with self._open("POST", "v1/ask", {"question": question, **options, "stream": True}) as response:
            # An answer with a long trace is one event, and can pass the default limit.
            async for event in httpx2.EventSource(response, max_event_size=None):
                if event.event == "step":
                    yield _read(Step, response, event.data)
                elif event.event == "answer":
                    yield _read(Answer, response, event.data)
                    return
                elif event.event == "error":
                    raise error_in(event.data, response)
        raise ServiceError("The service ended the stream before the answer.", "unreachable")

    async def start(self, question: str, **options: Unpack[AskOptions]) -> Run:
        """Put a question in the background. Its `id` is for `wait`, `get` and `cancel`."""
        return _read(Run, await self._send("POST", "v1/ask", {"question": question, **options, "background": True}))

    async def get(self, run_id: str) -> Answer | Run:
        """The stored Answer, or the Run while it is unfinished. Raises the error of a failed or cancelled run."""
        response = await self._send("GET", _path_of(run_id))
        return _read(Run, response) if response.status_code == httpx2.codes.ACCEPTED else _read(Answer, response)

    async def wait(self, run_id: str, *, timeout: float | None = None) -> Answer:
        """Poll until the run ends. Past `timeout` seconds this raises ServiceError, and the run goes on."""
        pause = _FIRST_PAUSE_SECONDS
        try:
            async with asyncio.timeout(timeout):
                while not isinstance(found := await self._poll(run_id), Answer):
                    await asyncio.sleep(found or pause)
                    pause = min(2 * pause, _LONGEST_PAUSE_SECONDS)
        except TimeoutError:
            raise ServiceError(f"Run {run_id} had not ended after {timeout:g} seconds.", "timeout") from None
        return found

    async def cancel(self, run_id: str) -> Run:
        """Stop a run. One that has already ended stays as it is."""
        return _read(Run, await self._send("POST", f"{_path_of(run_id)}/cancel"))

    async def delete(self, run_id: str) -> None:
        """Remove a run and its answer."""
        await self._send("DELETE", _path_of(run_id))

    async def runs(self) -> AsyncGenerator[Run]:
        """Every stored run, newest first. Pages are fetched as they are reached."""
        query = httpx2.QueryParams(limit=_PAGE)
        while True:
            page = _read(RunList, await self._send("GET", f"v1/runs?{query}"))
            for run in page.runs:
                yield run
            if page.next is None:
                return
            query = query.set("after", page.next)

    async def aclose(self) -> None:
        """Close the connections."""
        await self._http.aclose()

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        await self.aclose()

    async def _about_table(self, data: Any, body: Mapping[str, Any]) -> Answer:
        return _read(Answer, await self._send("POST", "v1/estimate", body, await asyncio.to_thread(upload_of, data)))

    async def _poll(self, run_id: str) -> Answer | float | None:
        """The answer, or else how long a busy service asked to be left alone."""
        try:
            found = await self.get(run_id)
        except ServiceError as error:
            if error.retry_after is None:
                raise
            return error.retry_after
        return found if isinstance(found, Answer) else None

    async def _send(
        self, verb: str, path: str, body: Mapping[str, Any] | None = None, upload: Upload | None = None
    ) -> httpx2.Response:
        async with self._open(verb, path, body, upload) as response:
            await response.aread()
        return response

    @asynccontextmanager
    async def _open(
        self, verb: str, path: str, body: Mapping[str, Any] | None, upload: Upload | None = None
    ) -> AsyncIterator[httpx2.Response]:
        """A successful response, not yet read."""
        # As ASCII, so that text which is not valid Unicode gets the service's refusal and no encoding error.
        content = None if body is None else json.dumps(body)
        payload: dict[str, Any] = {"content": content, "headers": {"Content-Type": "application/json"}}
        if upload:
            payload = {"data": {"json": content}, "files": {"file": (upload.name, upload.content)}}
        place = self._http.base_url.netloc.decode()
        try:
            async with self._http.stream(verb, path, **payload) as response:
                if not response.is_success:
                    raise error_in(await response.aread(), response)
                yield response
        except httpx2.SSEError:
            raise not_whyso(response) from None
        except httpx2.ReadTimeout as error:
            raise ServiceError(f"whyso at {place} did not answer in time.", "timeout") from error
        except httpx2.RequestError as error:
            reason = str(error) or type(error).__name__
            raise ServiceError(f"Cannot reach whyso at {place}: {reason}", "unreachable") from error


def _web_address(url: str) -> httpx2.URL:
    refusal = InvalidInput(f"The service's URL should be like {DEFAULT_URL}.")
    try:
        address = httpx2.URL(url)
    except httpx2.InvalidURL:
        raise refusal from None
    if address.scheme not in ("http", "https") or not address.host or address.query or (address.port or 0) > 65535:
        raise refusal
    return address


def _path_of(run_id: str) -> str:
    if not isinstance(run_id, str) or not re.fullmatch(r"[\w-]+", run_id, re.ASCII):
        raise InvalidInput(f"{run_id!r:.80} is not the id of a run.")
    return f"v1/runs/{run_id}"


def _read(kind: type[Body], response: httpx2.Response, part: str | None = None) -> Body:
    try:
        return kind.model_validate_json(response.content if part is None else part)
    except ValidationError as error:
        raise not_whyso(response) from error
