"""The log: a line of JSON for each event on standard output, with nothing that a client or a model wrote."""

import json
import logging
import os
import re
import sys
import threading
import traceback
from asyncio import CancelledError
from collections.abc import Iterator
from contextlib import suppress
from contextvars import ContextVar
from datetime import UTC, datetime
from queue import Full, Queue
from typing import Any

from whyso.server import metrics

request_id: ContextVar[str | None] = ContextVar("request_id", default=None)

_STANDARD_OUTPUT = 1
_MOST_LINES_WAITING = 10_000
_SECONDS_TO_FLUSH = 1
_PRINTED_FRAME = re.compile(r'^  File "(.+\.py)", line (\d+), in (\S+)$', re.MULTILINE)


def start_logging(level: str) -> None:
    """Take over all of this process's logging. Libraries log only their warnings and errors."""
    handler = _Unblocking()
    handler.setFormatter(JsonLines())
    handler.setLevel(level.upper())
    logging.basicConfig(handlers=[handler], level=logging.WARNING, force=True)
    logging.getLogger("whyso").setLevel(level.upper())
    # Python would print these itself, with their messages.
    logging.captureWarnings(True)
    threading.excepthook = sys.unraisablehook = _log_uncaught


class JsonLines(logging.Formatter):
    """An exception's message may quote the question, and so may a library's own. Their places in the code are kept."""

    def format(self, record: logging.LogRecord) -> str:
        line: dict[str, Any] = {
            "time": datetime.fromtimestamp(record.created, UTC).isoformat(timespec="milliseconds"),
            "level": record.levelname.lower(),
            "event": _event(record),
        }
        if current := request_id.get():
            line["request"] = current
        if record.name.partition(".")[0] == "whyso":
            line |= getattr(record, "fields", {})
        else:
            line["source"] = f"{record.pathname}:{record.lineno}"
        if record.exc_info and record.exc_info[1]:
            line["exceptions"] = [_located(error) for error in _with_causes(record.exc_info[1], set())]
        return json.dumps(line)


def _event(record: logging.LogRecord) -> str:
    package = record.name.partition(".")[0]
    if package not in ("whyso", "uvicorn") or not isinstance(record.msg, str):
        return f"A message from {record.name}, left out because it may quote a request."
    if not record.args or not isinstance(record.args, tuple):
        return record.msg.strip()
    return record.msg % tuple(type(part).__name__ if isinstance(part, BaseException) else part for part in record.args)


def _with_causes(error: BaseException | None, seen: set[int]) -> Iterator[BaseException]:
    if error is not None and id(error) not in seen:
        seen.add(id(error))
        yield error
        members = error.exceptions if isinstance(error, BaseExceptionGroup) else ()
        for cause in (*members, error.__cause__ or error.__context__):
            yield from _with_causes(cause, seen)


def _located(error: BaseException) -> dict[str, Any]:
    walked = traceback.walk_tb(error.__traceback__)
    frames = [(frame.f_code.co_filename, line, frame.f_code.co_name) for frame, line in walked]
    if type(error).__name__ == "_RemoteTraceback":  # A solver process's stack arrives as text.
        frames = _PRINTED_FRAME.findall(str(error))
    return {
        "type": f"{type(error).__module__}.{type(error).__qualname__}".removeprefix("builtins."),
        "stack": [f"{file}:{line} in {function}" for file, line, function in frames],
    }


def _log_uncaught(uncaught: Any) -> None:
    logging.getLogger(__name__).error("An exception was not caught.", exc_info=uncaught.exc_value)


class _Unblocking(logging.Handler):
    """Writes on a thread, and drops lines when far behind: a pipe that nobody reads must not stop the server."""

    def __init__(self) -> None:
        super().__init__()
        self._lines: Queue[str] = Queue(_MOST_LINES_WAITING)
        threading.Thread(target=self._write, name="log", daemon=True).start()

    def emit(self, record: logging.LogRecord) -> None:
        # uvicorn reports as a crash each request that it cancelled itself, at the end of a shutdown.
        if record.exc_info and record.exc_info[0] is CancelledError:
            return
        try:
            self._lines.put_nowait(f"{self.format(record)}\n")
        except Full:
            metrics.LOG_LINES_DROPPED.inc()

    def flush(self) -> None:
        waiter = self._lines.all_tasks_done
        with waiter:
            waiter.wait_for(lambda: not self._lines.unfinished_tasks, _SECONDS_TO_FLUSH)

    def _write(self) -> None:
        while True:
            # Not through sys.stdout, whose lock Python needs in order to exit.
            unwritten = self._lines.get().encode()
            with suppress(OSError):
                while unwritten:
                    unwritten = unwritten[os.write(_STANDARD_OUTPUT, unwritten) :]
            if unwritten:
                metrics.LOG_LINES_DROPPED.inc()
            self._lines.task_done()
