"""Runs the application on a port."""

import ipaddress
import os
import socket
import sys
import threading

import uvicorn

from whyso.graphs import entry
from whyso.problem.errors import InvalidInput, NotSetUp, SandboxFailed, WhysoError
from whyso.problem.methods import Method
from whyso.server.app import create_app

# A light request gives up the interpreter lock at every system call, and each time waits this long for
# every busy solver thread. At Python's default of 5 ms those waits add up to most of its time.
_THREAD_SWITCH_SECONDS = 0.0002


def listen(host: str, port: int, method: Method = "auto", model: str | None = None) -> None:
    """Serve until interrupted."""
    # Whatever the default method, a request may name one that uses the model. A bad setting should stop the start.
    entry.model_for(method, model)
    if entry.model_for("auto", model) is not None:
        from whyso.graphs.with_model import read_settings

        read_settings()
    with _bind(host, port) as listener:
        address, port = listener.getsockname()[:2]
        _say(f"whyso is listening on http://{f'[{address}]' if ':' in address else address}:{port}")
        if not ipaddress.ip_address(address).is_loopback:
            _say("There is no authentication: anyone who can reach this address can use it.")
        sys.setswitchinterval(_THREAD_SWITCH_SECONDS)
        # Beside the server, so that a slow or failed download holds up nothing but /v1/ask.
        threading.Thread(target=_warm_up, args=[method, model], daemon=True).start()
        uvicorn.Server(uvicorn.Config(create_app(method, model), log_level="warning")).run([listener])


def _bind(host: str, port: int) -> socket.socket:
    try:
        family, _, _, _, address = socket.getaddrinfo(host, port, type=socket.SOCK_STREAM)[0]
    except (socket.gaierror, UnicodeError):
        raise InvalidInput(f"--host {host!r} is not an address or a known name.") from None
    try:
        listener = socket.create_server(address, family=family)
    except OSError as error:
        reason = os.strerror(error.errno) if error.errno else error
        raise WhysoError(f"Cannot listen on {host} port {port}: {reason}. Choose another --port or --host.") from None
    # asyncio sets this only on sockets that it made. Without it a reply on a kept connection waits 40 ms.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


def _warm_up(method: Method, model: str | None) -> None:
    try:
        entry.warm_up(method, model)
    except (NotSetUp, SandboxFailed) as error:
        _say(f"{error}\nUntil then /v1/ask answers 503 to a question that needs it. /v1/solve works.")


def _say(message: str) -> None:
    print(message, file=sys.stderr, flush=True)
