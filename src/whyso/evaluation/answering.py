"""Puts questions to a method that uses no model, in this process or in several. Nothing here sees a label."""

import multiprocessing
import os
import signal
import threading
from collections import deque
from collections.abc import Generator, Iterator, Sequence
from concurrent.futures import BrokenExecutor, ProcessPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass, replace
from itertools import islice

from whyso.graphs import entry
from whyso.problem.answer import Answer, Usage
from whyso.problem.errors import InvalidInput, ModelFailed, NotSetUp, SandboxFailed, WhysoError, without_internals
from whyso.problem.methods import Method

# Starting a process costs about as much as answering this many questions.
_QUESTIONS_WORTH_A_PROCESS = 300
_BATCH = 8
_BATCHES_AHEAD_PER_PROCESS = 8


@dataclass(frozen=True)
class Attempt:
    """An answer or, where the method raised an error, an `unreadable` one that gives the error."""

    answer: Answer
    error: str | None = None
    failed: bool = False
    public_error: str | None = None

    @classmethod
    def ending_in(cls, error: Exception, method: Method) -> "Attempt":
        """A question that is refused as input is declined. Any other error is a failure."""
        expected = isinstance(error, InvalidInput | ModelFailed | SandboxFailed)
        message = str(error) if expected else f"whyso failed: {type(error).__name__}: {error}"
        usage = (error.usage if isinstance(error, ModelFailed | SandboxFailed) else None) or Usage()
        answer = Answer(method=method, status="unreadable", explanation=message, usage=usage)
        return cls(answer, message, not isinstance(error, InvalidInput), public_words(error))

    def for_clients(self) -> "Attempt":
        if not self.public_error:
            return self
        return replace(
            self, error=self.public_error, answer=self.answer.model_copy(update={"explanation": self.public_error})
        )


def public_words(error: Exception) -> str:
    """What a server's client may read: no address or folder of the server, and none of a provider's words."""
    if isinstance(error, InvalidInput | ModelFailed | NotSetUp):
        return without_internals(error)
    return (
        "The sandbox could not run the program." if isinstance(error, SandboxFailed) else "whyso failed on the server."
    )


def attempts(texts: Sequence[str], method: Method, strict: bool, concurrency: int) -> Generator[Attempt]:
    """One attempt for each text, in order, each as soon as it is ready."""
    # The work is pure Python, so threads would only take turns.
    processes = min(concurrency, _usable_cores(), len(texts) // _QUESTIONS_WORTH_A_PROCESS)
    if processes > 1:
        yield from _attempts_in_processes(texts, method, strict, processes)
    else:
        yield from (_attempt(text, method, strict) for text in texts)


def _attempt(text: str, method: Method, strict: bool) -> Attempt:
    try:
        return Attempt(entry.ask(text, method=method, strict=strict))
    except NotSetUp:
        raise
    except Exception as error:  # One question must not cost the rest of the run.
        return Attempt.ending_in(error, method)


def _attempt_batch(texts: Sequence[str], method: Method, strict: bool) -> list[Attempt]:
    return [_attempt(text, method, strict) for text in texts]


def _attempts_in_processes(texts: Sequence[str], method: Method, strict: bool, processes: int) -> Iterator[Attempt]:
    # Spawned, because forking is unsafe once the reader's runtime has started threads.
    pool = ProcessPoolExecutor(processes, multiprocessing.get_context("spawn"), initializer=_end_with_parent)
    starts = range(0, len(texts), _BATCH)
    batches = (pool.submit(_attempt_batch, list(texts[start : start + _BATCH]), method, strict) for start in starts)
    try:
        with _children_ignoring_interrupts():
            ahead = deque(islice(batches, processes * _BATCHES_AHEAD_PER_PROCESS))
        while ahead:
            yield from ahead.popleft().result()
            ahead.extend(islice(batches, 1))
    except BrokenExecutor:
        raise WhysoError("A worker process died, perhaps for lack of memory. Try a lower --concurrency.") from None
    finally:
        pool.shutdown(cancel_futures=True)


@contextmanager
def _children_ignoring_interrupts() -> Iterator[None]:
    """Ctrl-C reaches every process. Those started in this block leave it to their parent, from their first line."""
    if threading.current_thread() is not threading.main_thread():
        yield
        return
    handler = signal.signal(signal.SIGINT, signal.SIG_IGN)
    try:
        yield
    finally:
        signal.signal(signal.SIGINT, handler)


def _end_with_parent() -> None:
    """Keep a worker from waiting for ever after its parent is killed."""

    def watch() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
            os._exit(1)

    threading.Thread(target=watch, daemon=True).start()


def _usable_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
