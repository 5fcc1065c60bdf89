"""What the guards cannot see, because it happens before a request has its headers or after its response."""

import asyncio
from typing import Any

from uvicorn.protocols.http.h11_impl import H11Protocol

from whyso.server.errors import Refusal


def impatient_protocol(seconds: float) -> type[asyncio.Protocol]:
    """uvicorn's HTTP/1.1, which would wait for ever for a client to send its headers or to read a response."""

    class Impatient(H11Protocol):
        _deadline: asyncio.TimerHandle | None = None

        def connection_made(self, transport: Any) -> None:
            super().connection_made(transport)
            self._restart_clock()

        def on_response_complete(self) -> None:
            super().on_response_complete()
            self._restart_clock()

        def pause_writing(self) -> None:
            super().pause_writing()
            self._restart_clock()

        def connection_lost(self, exc: Exception | None) -> None:
            super().connection_lost(exc)
            self._stop_clock()

        def send_400_response(self, msg: str) -> None:
            if self.cycle is None or self.cycle.response_complete or not self.cycle.response_started:
                body = Refusal(400, "bad_request", "This is not a valid HTTP request.").body().model_dump_json()
                head = f"content-type: application/json\r\ncontent-length: {len(body)}\r\nconnection: close"
                self.transport.write(f"HTTP/1.1 400 Bad Request\r\n{head}\r\n\r\n{body}".encode())
            self.transport.close()

        def _restart_clock(self) -> None:
            self._stop_clock()
            self._deadline = self.loop.call_later(seconds, self._drop_if_waiting_for_client)

        def _stop_clock(self) -> None:
            if self._deadline:
                self._deadline.cancel()

        def _drop_if_waiting_for_client(self) -> None:
            if self.cycle is None or self.cycle.response_complete or self.flow.write_paused:
                self.transport.abort()

    return Impatient
