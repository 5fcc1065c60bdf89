"""Lets a caller watch a method's steps while it works."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar

from whyso.problem.answer import Step

_watcher: ContextVar[Callable[[Step], None] | None] = ContextVar("watcher", default=None)


def announce(*steps: Step) -> None:
    """Show finished steps to whoever watches. A node need announce only what a wait may follow."""
    if watcher := _watcher.get():
        for step in steps:
            watcher(step)


@contextmanager
def watched_by(watcher: Callable[[Step], None]) -> Iterator[None]:
    """Tasks started inside call `watcher`, from any thread, and perhaps more than once with the same step."""
    token = _watcher.set(watcher)
    try:
        yield
    finally:
        _watcher.reset(token)
