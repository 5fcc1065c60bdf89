"""What a sandbox offers, and what it says of one program."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Literal, Protocol

Failure = Literal["crash", "time", "memory", "output", "silent"]


@dataclass(frozen=True)
class Run:
    """How one program ended. `output` and `errors` are capped, and are the program's own text: trust neither."""

    output: str
    errors: str
    failure: Failure | None
    reason: str
    """A sentence about the failure, or empty."""
    seconds: float


class Sandbox(Protocol):
    """Usable from any thread and event loop."""

    async def ready(self) -> None:
        """Build the image if need be, and warm a container. Raises NoSandbox where there is no Docker."""

    async def run(self, program: str, files: Mapping[str, bytes] | None = None) -> Run:
        """Run a script with `files` in its working folder. Raises SandboxFailed for an outage."""
