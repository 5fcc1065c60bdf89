"""The process that a server starts for one evaluation, in that evaluation's folder."""

import os
import sys
import threading
import time
from pathlib import Path

from whyso.evaluation.answering import public_words
from whyso.evaluation.preparing import prepare
from whyso.evaluation.questions import read_questions
from whyso.evaluation.runner import run
from whyso.evaluation.scoring import Result
from whyso.evaluation.settings import DEFAULT_TOLERANCE, Price, Settings
from whyso.evaluation.spending import Budget
from whyso.problem.errors import InvalidInput, ModelFailed, NotSetUp, SandboxFailed, WhysoError
from whyso.problem.evaluations import ORDER, OUT, PROGRESS, QUESTIONS, Order, Progress, save
from whyso.problem.runs import Error

_SECONDS_BETWEEN_NOTES = 0.25
_CODES = {
    InvalidInput: "invalid_input",
    ModelFailed: "model_failed",
    NotSetUp: "not_set_up",
    SandboxFailed: "sandbox_failed",
}


def work() -> None:
    """Every path is relative, so that no message or file that a client can fetch names a folder of the server."""
    asked = Order.model_validate_json(Path(ORDER).read_bytes()).settings
    progress, noted_at = Progress.model_validate_json(Path(PROGRESS).read_bytes()), 0.0

    def note(_: Result, done: int, total: int) -> None:
        nonlocal noted_at
        progress.answered = done
        if time.monotonic() - noted_at >= _SECONDS_BETWEEN_NOTES:
            save(Path(PROGRESS), progress)
            noted_at = time.monotonic()

    settings = Settings(
        method=tuple(asked.methods),
        model=tuple(asked.models) or None,
        strict=asked.strict,
        samples=asked.samples,
        tolerance=DEFAULT_TOLERANCE if asked.tolerance is None else asked.tolerance,
        concurrency=asked.concurrency,
    )
    prices = {model: Price(price.input, price.output) for model, price in asked.prices.items()}
    budget = Budget(asked.max_calls, asked.max_tokens, asked.max_cost, prices)
    try:
        prepared = prepare(read_questions(Path(QUESTIONS)), settings)
        summary = run(prepared, Path(OUT), budget, on_result=note, for_clients=True)
        progress.answered, progress.ending = summary.counts.questions, "stopped" if summary.unanswered else "done"
    except WhysoError as error:
        print(error, file=sys.stderr)
        code = next((code for kind, code in _CODES.items() if isinstance(error, kind)), "internal_error")
        progress.ending, progress.error = "failed", Error(code=code, message=public_words(error))
    save(Path(PROGRESS), progress)


def _end_with_the_server() -> None:
    """The server holds the other end of standard input. A run loses nothing by ending at any moment."""
    os.read(sys.stdin.fileno(), 1)
    os._exit(1)


if __name__ == "__main__":
    threading.Thread(target=_end_with_the_server, daemon=True).start()
    work()
