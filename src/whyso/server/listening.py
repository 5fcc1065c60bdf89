"""Runs the application on a port, until it is told to stop."""

import gc
import ipaddress
import logging
import os
import signal
import socket
import sys
import threading
from collections.abc import Callable
from typing import Any

import uvicorn

from whyso.graphs import entry
from whyso.problem.errors import InvalidInput, NotSetUp, SandboxFailed, WhysoError
from whyso.problem.methods import Method
from whyso.server.app import create_app
from whyso.server.connections import impatient_protocol
from whyso.server.logs import start_logging
from whyso.server.settings import ServerSettings

_log = logging.getLogger(__name__)

# A light request gives up the interpreter lock at every system call, and each time waits this long for
# every busy solver thread. At Python's default of 5 ms those waits add up to most of its time.
_THREAD_SWITCH_SECONDS = 0.0002
_SECONDS_TO_TIDY_UP = 4
_SHORTEST_GOOD_KEY = 16


def listen(
    host: str, port: int, method: Method = "auto", model: str | None = None, *, allow_no_key: bool = False
) -> None:
    """Serve until SIGTERM or Ctrl-C."""
    settings = _checked_settings(method, model)
    family, address = _resolve(host, port)
    warning = check_exposure(address[0], settings, allow_no_key)
    start_logging(settings.log_level)
    settings = settings.model_copy(update={"allowed_hosts": (host.lower(), *settings.allowed_hosts)})
    app = create_app(method, model, settings)
    config = uvicorn.Config(
        app,
        http=impatient_protocol(settings.client_seconds),
        ws="none",
        log_config=None,
        access_log=False,
        server_header=False,
        timeout_graceful_shutdown=settings.shutdown_seconds,
    )
    server = _Server(config, app.state.service.worker.wind_down)
    # uvicorn raises the signal again once it has stopped, and by default that would end the process as killed.
    signal.signal(signal.SIGTERM, server.handle_exit)
    with _bind(host, family, address) as listener:
        bound, port = listener.getsockname()[:2]
        url = f"http://{f'[{bound}]' if ':' in bound else bound}:{port}"
        print(f"whyso is listening on {url}", file=sys.stderr, flush=True)
        _log.info("listening", extra={"fields": {"url": url, "key": settings.api_key is not None}})
        if warning:
            _log.warning(warning)
        sys.setswitchinterval(_THREAD_SWITCH_SECONDS)
        # Beside the server, so that a slow or failed download holds up nothing but /v1/ask.
        threading.Thread(target=_warm_up, args=[method, model], daemon=True).start()
        server.run([listener])


def check_exposure(address: str, settings: ServerSettings, allow_no_key: bool) -> str | None:
    """Raises InvalidInput where other machines could call with no key, unless that is allowed. Returns any warning."""
    if settings.api_key is not None:
        is_short = len(settings.api_key) < _SHORTEST_GOOD_KEY
        return "WHYSO_API_KEY is short enough to guess. `openssl rand -hex 32` makes a good one." if is_short else None
    if ipaddress.ip_address(address).is_loopback:
        return None
    risk = f"anyone who can reach {address} can read every stored question and use the model at your cost"
    if not allow_no_key:
        raise InvalidInput(
            f"With no API key, {risk}. Do one of these:\n"
            "  Set a key:          export WHYSO_API_KEY=$(openssl rand -hex 32)\n"
            "                      Clients then send the header `Authorization: Bearer KEY`.\n"
            "  Stay on loopback:   leave out --host.\n"
            "  Go without a key:   add --allow-no-key, if something else controls who can connect."
        )
    return f"There is no API key: {risk}."


class _Server(uvicorn.Server):
    def __init__(self, config: uvicorn.Config, wind_down: Callable[[], None]) -> None:
        super().__init__(config)
        self._wind_down = wind_down

    async def shutdown(self, sockets: list[socket.socket] | None = None) -> None:
        _log.info("stopping")
        self._wind_down()
        # Python waits for its threads before it exits, and one that is solving or downloading cannot be cancelled.
        deadline = threading.Timer((self.config.timeout_graceful_shutdown or 0) + _SECONDS_TO_TIDY_UP, _exit_now)
        deadline.daemon = True
        deadline.start()
        await super().shutdown(sockets)


def _exit_now() -> None:
    _log.warning("Exiting without the work that did not stop in time.")
    logging.shutdown()
    os._exit(0)


def _checked_settings(method: Method, model: str | None) -> ServerSettings:
    # Whatever the default method, a request may name one that uses the model. A bad setting should stop the start.
    entry.model_for(method, model)
    if entry.model_for("auto", model) is not None:
        from whyso.graphs.with_model import read_settings

        read_settings()
    settings = ServerSettings.read(model=model)
    if settings.models and settings.model is None:
        raise InvalidInput("WHYSO_MODELS lists further models. Name the default one with WHYSO_MODEL or --model.")
    return settings


def _resolve(host: str, port: int) -> tuple[socket.AddressFamily, tuple[Any, ...]]:
    try:
        family, _, _, _, address = socket.getaddrinfo(host, port, type=socket.SOCK_STREAM)[0]
    except (socket.gaierror, UnicodeError):
        raise InvalidInput(f"--host {host!r} is not an address or a known name.") from None
    return family, address


def _bind(host: str, family: socket.AddressFamily, address: tuple[Any, ...]) -> socket.socket:
    try:
        listener = socket.create_server(address, family=family)
    except OSError as error:
        reason = os.strerror(error.errno) if error.errno else error
        place = f"{host} port {address[1]}"
        raise WhysoError(f"Cannot listen on {place}: {reason}. Choose another --port or --host.") from None
    # asyncio sets this only on sockets that it made. Without it a reply on a kept connection waits 40 ms.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


def _warm_up(method: Method, model: str | None) -> None:
    try:
        entry.warm_up(method, model)
    except (NotSetUp, SandboxFailed) as error:
        _log.warning("%s Until then /v1/ask answers 503 to a question that needs it. /v1/solve works.", str(error))
    # A full collection would walk all that was imported, and stall every request for a tenth of a second or more.
    gc.freeze()
