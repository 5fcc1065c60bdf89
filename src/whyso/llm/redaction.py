"""Keeps keys out of whatever is shown, logged or stored."""

import json
import re
from base64 import b64encode
from collections.abc import Iterable
from urllib.parse import parse_qsl, quote, unquote, urlsplit

_MASK = "[hidden]"
# OpenAI's own errors quote both ends of a wrong key.
_PARTLY_MASKED_KEY = re.compile(r"\bsk-[\w*.-]{6,}")
_SHORTEST_IN_AN_ERROR = 4
_SHORTEST_IN_A_QUERY = 8
_SHORTEST_IN_A_PATH = 16


class Redactor:
    """Hides some keys, and whatever looks like a key in some URLs."""

    def __init__(self, keys: Iterable[str], urls: Iterable[str] = ()) -> None:
        secrets = {*keys, *(secret for url in urls for secret in _secrets_in(url))}
        spellings = {form for secret in secrets for form in (secret, quote(secret, safe=""), json.dumps(secret)[1:-1])}
        self._secrets = sorted(spellings, key=len, reverse=True)

    def error(self, text: str) -> str:
        for secret in self._secrets:
            if len(secret) >= _SHORTEST_IN_AN_ERROR:
                text = text.replace(secret, _MASK)
        return _PARTLY_MASKED_KEY.sub(_MASK, text)

    def reply(self, text: str) -> str:
        """More sparing than `error`: local servers are given keys such as "none" or "anything", which are words too."""
        for secret in self._secrets:
            if len(secret) >= 12 or (len(secret) >= 6 and not secret.isalpha() and not secret.isdecimal()):
                text = text.replace(secret, _MASK)
        return text


def basic_credentials(url: str) -> tuple[str, str] | None:
    """The user name and password of a URL."""
    parts = urlsplit(url)
    return (unquote(parts.username or ""), unquote(parts.password or "")) if "@" in parts.netloc else None


def _secrets_in(url: str) -> list[str]:
    parts = urlsplit(url)
    secrets = [value for _, value in parse_qsl(parts.query) if len(value) >= _SHORTEST_IN_A_QUERY]
    secrets += [segment for segment in parts.path.split("/") if len(segment) >= _SHORTEST_IN_A_PATH]
    if credentials := basic_credentials(url):
        user, password = credentials
        secrets += [password or user, b64encode(f"{user}:{password}".encode()).decode()]
    return secrets
