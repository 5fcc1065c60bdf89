"""The errors that whyso raises. Each message is complete and meant for the user."""

import re
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from whyso.problem.answer import Usage

_WHAT_THE_MODEL_DID = re.compile(
    r" (answered \d{3}|could not be reached|did not reply in [\d.]+ seconds|sent an error|failed)\b"
)


class WhysoError(Exception):
    """The base of every error that whyso raises on purpose."""


class InvalidInput(WhysoError, ValueError):
    """A question, problem, file or setting is malformed."""


class LimitExceeded(InvalidInput):
    """The input is past a stated size limit."""


class NotSetUp(WhysoError):
    """Something that the method needs, such as the reader's weights or a language model, is not available."""


class NoSandbox(NotSetUp):
    """Docker, or the sandbox's image, is not available."""


class ModelFailed(WhysoError):
    """The language model could not be reached, refused the call, or sent something that is no reply."""

    usage: "Usage | None" = None
    """What the question had cost by then."""


class ModelUnusable(ModelFailed):
    """A failure that every other question would meet too, such as a wrong key."""


class SandboxFailed(WhysoError):
    """The sandbox itself broke down, which says nothing about the program that it was running."""

    usage: "Usage | None" = None
    """What the question had cost by then."""


class BudgetSpent(WhysoError):
    """A question has used up its time, calls or tokens. `ask` turns this into an `unreadable` answer."""


def without_internals(error: WhysoError) -> str:
    """What an Answer may say of an error. A server's clients read it, so it names no host or folder and quotes none."""
    if isinstance(error, ModelFailed):
        return f"The language model {found[1] if (found := _WHAT_THE_MODEL_DID.search(str(error))) else 'failed'}."
    if isinstance(error, NotSetUp):
        return "Something that it needs is not set up. `whyso doctor` says what."
    return str(error)
