"""A run as server-sent events."""

import asyncio
import json
from collections.abc import AsyncIterator
from contextlib import suppress

from fastapi.responses import StreamingResponse
from starlette.requests import ClientDisconnect, Request
from starlette.types import Receive, Scope, Send

from whyso.graphs.progress import watched_by
from whyso.problem.answer import Answer, Step
from whyso.server.errors import refusal_of
from whyso.server.service import Service, answer_of
from whyso.server.store.records import Order
from whyso.server.waiting import while_connected

# Proxies close a connection that stays silent, and a model may think for minutes.
KEEP_ALIVE_SECONDS = 15.0
_UNBUFFERED = {"Cache-Control": "no-store", "X-Accel-Buffering": "no"}
_EVENT = {
    "type": "object",
    "description": "With `stream`: `run`, each `step`, then `answer` or `error`.",
    "properties": {"event": {"enum": ["run", "step", "answer", "error"]}, "data": {"type": "string"}},
}
# For the OpenAPI document.
EVENTS = {"content": {"text/event-stream": {"schema": _EVENT}}}

_Steps = asyncio.Queue[Step | None]


async def stream(service: Service, order: Order) -> StreamingResponse:
    """Start the run. What goes wrong before that is raised, and what goes wrong later is an event."""
    steps, loop = _Steps(), asyncio.get_running_loop()

    def post(step: Step | None) -> None:
        loop.call_soon_threadsafe(steps.put_nowait, step)

    with watched_by(post):
        task = await service.start(order)
    task.add_done_callback(lambda _: post(None))
    return _EventStream(order.id, task, steps)


class _EventStream(StreamingResponse):
    def __init__(self, run_id: str, task: asyncio.Task[Answer], steps: _Steps) -> None:
        super().__init__(_events(run_id, task, steps), headers=_UNBUFFERED, media_type="text/event-stream")
        self._task = task

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        try:
            with suppress(ClientDisconnect):
                await while_connected(Request(scope, receive), self.stream_response(send))
        finally:
            self._task.cancel()


async def _events(run_id: str, task: asyncio.Task[Answer], steps: _Steps) -> AsyncIterator[str]:
    yield _event("run", json.dumps({"id": run_id}))
    # By identity, because two steps can be equal. The values keep the ids from being used again.
    sent: dict[int, Step] = {}
    while True:
        try:
            async with asyncio.timeout(KEEP_ALIVE_SECONDS):
                step = await steps.get()
        except TimeoutError:
            yield ": still working\n\n"
            continue
        if step is None:
            break
        if id(step) not in sent:
            sent[id(step)] = step
            yield _event("step", step.model_dump_json(ensure_ascii=True))
    try:
        answer = await answer_of(task)
    except Exception as error:
        yield _event("error", refusal_of(error).body().model_dump_json(ensure_ascii=True))
        return
    for step in answer.trace:
        if id(step) not in sent:
            yield _event("step", step.model_dump_json(ensure_ascii=True))
    yield _event("answer", answer.model_dump_json(ensure_ascii=True))


def _event(name: str, ascii_json: str) -> str:
    """ASCII, because many clients also end a line at characters such as U+2028."""
    return f"event: {name}\ndata: {ascii_json}\n\n"
