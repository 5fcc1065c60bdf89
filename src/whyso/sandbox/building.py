"""Builds the sandbox's image from the files in the package."""

import hashlib
import io
import re
import sys
import tarfile
from collections import deque
from functools import cache
from pathlib import Path

from docker import APIClient

from whyso.problem.errors import NoSandbox, SandboxFailed
from whyso.sandbox.engine import DOCKER_ERRORS, cause
from whyso.sandbox.settings import SandboxSettings

_FOLDER = Path(__file__).with_name("image")
_COLOURS_AND_CONTROLS = re.compile(r"\x1b\[[0-9;]*m|[\x00-\x09\x0b-\x1f\x7f-\x9f]")


def image_name(settings: SandboxSettings) -> str:
    """Named after what goes into it, so that a new version of whyso never talks to an old worker."""
    digest = hashlib.sha256(repr((settings.base_image, _files())).encode())
    return f"whyso-sandbox:{digest.hexdigest()[:12]}"


def is_built(client: APIClient, settings: SandboxSettings) -> bool:
    try:
        return bool(client.images(image_name(settings), quiet=True))
    except DOCKER_ERRORS as error:
        raise SandboxFailed(f"Docker stopped answering ({cause(error)}).") from None


def build(client: APIClient, settings: SandboxSettings) -> None:
    """Build the image, with progress on standard error. Raises NoSandbox."""
    _say("Building the sandbox's image, about 1.3 GB. This takes a few minutes, once.")
    lately: deque[str] = deque(maxlen=5)
    try:
        for event in client.build(
            fileobj=_archive(),
            custom_context=True,
            tag=image_name(settings),
            buildargs={"BASE": settings.base_image} if settings.base_image else {},
            network_mode=settings.build_network,
            rm=True,
            forcerm=True,
            decode=True,
        ):
            if "error" in event:
                raise _failed("\n".join([*lately, _plain(event["error"])]))
            # A download reports every few kilobytes.
            if not event.get("progressDetail") and (text := _plain(event.get("stream") or event.get("status", ""))):
                lately.extend(text.splitlines())
                _say(text)
    except DOCKER_ERRORS as error:
        raise _failed(cause(error)) from None


@cache
def _files() -> list[tuple[str, bytes]]:
    paths = [_FOLDER / "Dockerfile", _FOLDER / "requirements.txt", *sorted(_FOLDER.glob("worker/*.py"))]
    return [(path.relative_to(_FOLDER).as_posix(), path.read_bytes()) for path in paths]


def _archive() -> io.BytesIO:
    """Made by hand, because files installed under a strict umask would be unreadable to the container's user."""
    archive = io.BytesIO()
    with tarfile.open(fileobj=archive, mode="w") as tar:
        for name, content in _files():
            entry = tarfile.TarInfo(name)
            entry.size = len(content)
            tar.addfile(entry, io.BytesIO(content))
    archive.seek(0)
    return archive


def _failed(detail: str) -> NoSandbox:
    return NoSandbox(
        f"The sandbox's image could not be built:\n{detail}\nThe build downloads a base image and DoWhy. "
        "Check Docker's network and disk space, then run `whyso sandbox build`."
    )


def _plain(text: str) -> str:
    return _COLOURS_AND_CONTROLS.sub("", text).strip()


def _say(message: str) -> None:
    print(message, file=sys.stderr, flush=True)
