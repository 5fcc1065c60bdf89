"""The calls that one question has paid for, kept so that it can go on after a crash."""

import hashlib
import json
from collections.abc import Awaitable, Callable, Sequence

from pydantic import BaseModel


class PaidCall(BaseModel):
    """A reply and its cost. The run store holds these as JSON, so a change here is a change of its format."""

    digest: str
    text: str
    cut_off: bool
    input_tokens: int
    output_tokens: int
    budget_tokens: int
    seconds: float
    """How long the question had been worked on when the reply came."""


class Journal:
    """`earlier` holds the calls made before the crash. `record` returns once a new one is safe."""

    def __init__(self, earlier: Sequence[PaidCall], record: Callable[[PaidCall], Awaitable[None]]) -> None:
        self.earlier, self.record = earlier, record
        self._unused = {call.digest: call for call in earlier}

    def replay(self, digest: str) -> PaidCall | None:
        """The earlier call with this prompt, once."""
        return self._unused.pop(digest, None)


def digest_of(prompt: object) -> str:
    """Names a call by anything that JSON can hold."""
    return hashlib.sha256(json.dumps(prompt).encode()).hexdigest()
