"""Who may call: the Host and Origin headers, and the key."""

import hmac
import re
from hashlib import sha256

from pydantic import SecretStr
from starlette.datastructures import Headers
from starlette.types import ASGIApp, Receive, Scope, Send

from whyso.server.errors import Refusal
from whyso.server.guards.base import Guard, is_address, is_open
from whyso.server.settings import HOST_NAME, ServerSettings


class SiteCheck(Guard):
    """Keeps other sites' pages from using the server through a visitor's browser.

    Starlette's TrustedHostMiddleware cannot take every IP address, which is how health checks call a container.
    """

    def __init__(self, app: ASGIApp, settings: ServerSettings) -> None:
        super().__init__(app)
        self._hosts = ("localhost", *settings.allowed_hosts)
        self._origins = settings.allowed_origins

    async def handle(self, scope: Scope, receive: Receive, send: Send) -> None:
        headers = Headers(scope=scope)
        # A browser always sends a Host. A load balancer's HTTP/1.0 check may not.
        hosts = [host.lower() for host in headers.getlist("host")]
        if not all(self._is_ours(host, scope) for host in hosts):
            message = "The server does not answer to this Host. Its operator can add the name to WHYSO_ALLOWED_HOSTS."
            raise Refusal(403, "host_not_allowed", message)
        # Either scheme, because a proxy in front may have ended TLS.
        origins = [*self._origins, *(f"{scheme}://{host}" for scheme in ("http", "https") for host in hosts)]
        if not all(origin.lower() in origins for origin in headers.getlist("origin")):
            message = "Pages of this Origin may not call the server. Its operator can add it to WHYSO_ALLOWED_ORIGINS."
            raise Refusal(403, "origin_not_allowed", message)
        await self.app(scope, receive, send)

    def _is_ours(self, host: str, scope: Scope) -> bool:
        if not (parts := re.fullmatch(rf"({HOST_NAME})\.?(?::[0-9]*)?", host)):
            return False
        name = parts[1]
        if any(name.endswith(ours[1:]) if ours.startswith("*") else name == ours for ours in self._hosts):
            return True
        # DNS rebinding needs a name, so any address is safe. So is what the ASGI server calls itself.
        return is_address(name) or name == (scope.get("server") or [None])[0]


class KeyCheck(Guard):
    """Asks for the key on every path that is not open."""

    def __init__(self, app: ASGIApp, key: SecretStr) -> None:
        super().__init__(app)
        self._digest = _digest(key.get_secret_value())

    async def handle(self, scope: Scope, receive: Receive, send: Send) -> None:
        scheme, _, sent = Headers(scope=scope).get("authorization", "").partition(" ")
        has_key = scheme.lower() == "bearer" and hmac.compare_digest(_digest(sent.strip(" ")), self._digest)
        if not has_key and not is_open(scope["path"]):
            message = "The API key is missing or wrong. Send it in the header `Authorization: Bearer KEY`."
            raise Refusal(401, "unauthorized", message, {"WWW-Authenticate": "Bearer"})
        await self.app(scope, receive, send)


def _digest(key: str) -> bytes:
    """Of one length, so that the time of a comparison does not tell the key's."""
    return sha256(key.encode()).digest()
