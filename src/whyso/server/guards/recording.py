"""One line in the log, and one count in the metrics, for each request."""

import logging
import re
from http import HTTPMethod
from time import perf_counter
from uuid import uuid4

from starlette.types import Message, Receive, Scope, Send

from whyso.server import logs, metrics
from whyso.server.errors import route_of
from whyso.server.guards.base import Guard, is_address

_log = logging.getLogger(__name__)

# As nginx has it.
_CLIENT_LEFT = 499
_ERROR_CODE = re.compile(rb'\{"error":\{"code":"([a-z_]+)"')
_POLLED = ("/healthz", metrics.PATH)
_FOR_BROWSERS = [(b"x-content-type-options", b"nosniff"), (b"x-frame-options", b"DENY")]


class Recording(Guard):
    """Records nothing in the client's own words: the route's pattern stands for the path and query."""

    async def handle(self, scope: Scope, receive: Receive, send: Send) -> None:
        request_id, started = uuid4().hex[:16], perf_counter()
        status, code, left = _CLIENT_LEFT, None, False

        async def receive_noted() -> Message:
            nonlocal left
            message = await receive()
            left = message["type"] == "http.disconnect"
            return message

        async def send_noted(message: Message) -> None:
            nonlocal status, code
            if message["type"] == "http.response.start":
                status = _CLIENT_LEFT if left else message["status"]
                headers = [*message.get("headers", []), *_FOR_BROWSERS, (b"x-request-id", request_id.encode())]
                message = {**message, "headers": headers}
            elif not left and (error := _ERROR_CODE.match(message.get("body", b""))):
                code = error[1].decode()
            await send(message)

        outer_id = logs.request_id.set(request_id)
        try:
            await self.app(scope, receive_noted, send_noted)
        finally:
            _record(scope, status, code, perf_counter() - started)
            logs.request_id.reset(outer_id)


def _record(scope: Scope, status: int, code: str | None, seconds: float) -> None:
    method = scope["method"] if scope["method"] in HTTPMethod.__members__ else "other"
    route = route_of(scope)
    metrics.REQUESTS.labels(method, route, status).inc()
    metrics.REQUEST_SECONDS.labels(route).observe(seconds)
    fields = {"method": method, "route": route, "status": status, "seconds": round(seconds, 4)}
    if code:
        fields["code"] = code
    # A proxy on this machine may have passed on any text as the client's address.
    if (client := scope.get("client")) and is_address(client[0]):
        fields["client"] = client[0]
    level = logging.DEBUG if route in _POLLED and status == 200 else logging.INFO
    _log.log(level, "request", extra={"fields": fields})
