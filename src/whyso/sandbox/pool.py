"""The warm containers that a process shares."""

from whyso.problem.errors import NotSetUp
from whyso.sandbox.run import Sandbox


def shared_sandbox() -> Sandbox:
    """The process's pool, set from the environment."""
    raise NotSetUp("The sandbox is not available.")
