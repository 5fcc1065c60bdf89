"""What the guards share."""

import ipaddress
from abc import ABC, abstractmethod

from starlette.types import ASGIApp, Receive, Scope, Send

from whyso.server import metrics

ESTIMATE_PATH, COLUMNS_PATH = "/v1/estimate", "/v1/columns"
_OPEN_PATHS = ("/", "/healthz", "/openapi.json", "/docs")
_OPEN_FOLDERS = ("/static/", "/docs/")


class Guard(ABC):
    """Middleware for HTTP requests. It refuses one by raising a Refusal."""

    def __init__(self, app: ASGIApp) -> None:
        self.app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        await (self.handle if scope["type"] == "http" else self.app)(scope, receive, send)

    @abstractmethod
    async def handle(self, scope: Scope, receive: Receive, send: Send) -> None: ...


def is_open(path: str) -> bool:
    """Whether the path holds nothing private, reads no body and starts no work. A new route is closed."""
    return path in _OPEN_PATHS or path.startswith(_OPEN_FOLDERS)


def is_limited(path: str) -> bool:
    """Whether a request takes a place. A full server must still show that it is up, and that it is full."""
    return not is_open(path) and path != metrics.PATH


def is_upload(path: str) -> bool:
    """Whether the body is a table, which has limits of its own."""
    return path in (ESTIMATE_PATH, COLUMNS_PATH)


def is_address(name: str) -> bool:
    try:
        ipaddress.ip_address(name.strip("[]"))
    except ValueError:
        return False
    return "%" not in name  # What follows it in an IPv6 address may be any text.
