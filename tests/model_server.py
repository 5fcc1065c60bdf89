"""An OpenAI-compatible server on loopback that answers, fails or hangs as a test tells it to."""

import json
import select
import threading
from collections.abc import Callable
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from itertools import count
from typing import Any

YES = "The effect is positive.\nAnswer: yes"
PATIENCE = 60
_servers = count()


@dataclass
class Request:
    path: str
    headers: dict[str, str]
    body: Any

    @property
    def prompt(self) -> str:
        if "prompt" in self.body:
            return self.body["prompt"]
        return "\n".join(message["content"] for message in self.body["messages"])


@dataclass
class Response:
    """A body of bytes is sent as it is, and any other as JSON."""

    status: int
    body: Any
    headers: dict[str, str] = field(default_factory=dict)


HANG = Response(0, "Say nothing until the client leaves.")
DROP = Response(0, "Close the connection.")


def completion(text: str | None, finish: str = "stop", **fields) -> Response:
    choice = {"index": 0, "message": {"role": "assistant", "content": text}, "finish_reason": finish}
    usage = {"prompt_tokens": 100, "completion_tokens": 10, "total_tokens": 110}
    return Response(200, {"id": "1", "object": "chat.completion", "choices": [choice], "usage": usage, **fields})


def continuation(text: str, finish: str = "stop") -> Response:
    """What a plain completion model sends."""
    choice = {"index": 0, "text": text, "finish_reason": finish}
    return completion(None, object="text_completion", choices=[choice])


def error(status: int, message: str = "Something went wrong", headers: dict | None = None, **fields) -> Response:
    return Response(status, {"error": {"message": message, **fields}}, headers or {})


def obliging(request: Request) -> str | Response:
    """A well-formed yes for each of the prompting methods, and a sentence for a completion model."""
    if "prompt" in request.body:
        return continuation(" Something went wrong.")
    asked = request.body["messages"][-1]["content"]
    if '{"scores"' in asked:
        return json.dumps({"scores": [6, 9, 7]})
    if '{"candidates"' in asked:
        return json.dumps({"candidates": [f"Attempt {number} at this step." for number in (1, 2, 3)]})
    return YES


class ModelServer(ThreadingHTTPServer):
    """`requests` holds all that came. `hanging` and `abandoned` count up as a HANG starts and as its client leaves."""

    request_queue_size = 256

    def __init__(self) -> None:
        super().__init__(("127.0.0.1", 0), _Handler)
        # A path of its own, so that what whyso learned of an earlier server on this port does not apply.
        self.url = f"http://127.0.0.1:{self.server_port}/{next(_servers)}/v1"
        self.requests: list[Request] = []
        self.hanging, self.abandoned = threading.Semaphore(0), threading.Semaphore(0)
        self._lock = threading.Lock()
        self.say(YES)

    def say(self, *script: str | Response | Callable[[Request], str | Response]) -> None:
        """Answer with each of these in turn, and then with the last for ever."""
        self._script = list(script)

    def respond(self, request: Request) -> Response:
        with self._lock:
            self.requests.append(request)
            line = self._script.pop(0) if len(self._script) > 1 else self._script[0]
        line = line(request) if callable(line) else line
        if not isinstance(line, str):
            return line
        return continuation(line) if request.path.endswith("/v1/completions") else completion(line)

    def __enter__(self):
        threading.Thread(target=self.serve_forever, args=[0.01], daemon=True).start()
        return self

    def __exit__(self, *_) -> None:
        self.shutdown()
        self.server_close()


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True
    server: ModelServer

    def handle(self) -> None:
        try:
            super().handle()
        except ConnectionError:  # whyso cancelled the call.
            self.close_connection = True

    def do_POST(self) -> None:
        content = self.rfile.read(length := int(self.headers.get("content-length", 0)))
        if len(content) < length:  # Its client was killed.
            return
        headers = {name.lower(): value for name, value in self.headers.items()}
        try:
            body = json.loads(content)
        except ValueError:
            body = content
        response = self.server.respond(Request(self.path, headers, body))
        if response is HANG:
            self.server.hanging.release()
            if select.select([self.connection], [], [], PATIENCE)[0]:
                self.server.abandoned.release()
        if not response.status:
            self.close_connection = True
            return
        raw = isinstance(response.body, bytes)
        content = response.body if raw else json.dumps(response.body).encode()
        self.send_response(response.status)
        kind = "text/html" if raw else "application/json"
        for name, value in {"Content-Type": kind, "Content-Length": str(len(content)), **response.headers}.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(content)

    do_GET = do_PATCH = do_POST

    def log_message(self, *_) -> None:
        pass
