"""Runs the queued evaluations, one at a time among all the replicas that share a WHYSO_HOME."""

import asyncio
import logging
import os
import subprocess
import sys
import time
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from pathlib import Path

from filelock import FileLock, Timeout

from whyso.problem.evaluations import PROGRESS, save
from whyso.problem.runs import Error
from whyso.server.evaluations.shelf import STARTED, WANTED, Shelf, progress_in

_log = logging.getLogger(__name__)

_SECONDS_BETWEEN_LOOKS = 0.5
_SECONDS_BETWEEN_SWEEPS = 600
# For the operator. No route serves it.
_LOG = "errors.log"
_PATHS = ("WHYSO_HOME", "WHYSO_READER_DIR", "HF_HOME", "HF_HUB_CACHE")
# -P keeps the evaluation's folder off the import path.
_RUNNER = (sys.executable, "-P", "-m", "whyso.evaluation.served")


@asynccontextmanager
async def working_on_evaluations(shelf: Shelf) -> AsyncIterator[None]:
    """One that is under way when this ends stays wanted, and the next server continues it."""
    task = asyncio.create_task(_work(shelf))
    try:
        yield
    finally:
        task.cancel()
        await asyncio.wait([task])


async def _work(shelf: Shelf) -> None:
    sweep_at = 0.0
    while shelf.settings.background_runs:
        try:
            if time.monotonic() >= sweep_at:
                sweep_at = time.monotonic() + _SECONDS_BETWEEN_SWEEPS
                await asyncio.to_thread(shelf.sweep)
            if folder := await asyncio.to_thread(shelf.next_wanted):
                # Another replica has the lock, or the evaluation was deleted.
                with suppress(Timeout, FileNotFoundError), FileLock(shelf.root / ".lock", blocking=False):
                    await _see_through(folder)
        except (OSError, ValueError) as error:
            _log.error("The evaluations' folder cannot be used.", exc_info=error)
            await asyncio.sleep(60)
        await asyncio.sleep(_SECONDS_BETWEEN_LOOKS)


async def _see_through(folder: Path) -> None:
    def wanted() -> bool:
        # Cancelling and resuming between two looks leaves the first mark and not the second.
        return (folder / WANTED).exists() and (folder / STARTED).exists()

    (folder / STARTED).touch()
    if not wanted():
        return
    save(folder / PROGRESS, progress_in(folder).model_copy(update={"ending": None, "error": None}))
    # The order names its models. The process starts in another folder, so a relative path would change its meaning.
    paths = {name: os.path.abspath(os.path.expanduser(os.environ[name])) for name in _PATHS if os.environ.get(name)}
    with (
        (folder / _LOG).open("ab") as log,
        subprocess.Popen(
            _RUNNER,
            cwd=folder,
            env=os.environ | paths | {"WHYSO_MODEL": ""},
            stdin=subprocess.PIPE,
            stdout=subprocess.DEVNULL,
            stderr=log,
            start_new_session=True,  # Ctrl-C is for the server to act on.
        ) as process,
    ):
        try:
            while process.poll() is None and wanted():
                await asyncio.sleep(_SECONDS_BETWEEN_LOOKS / 2)
        finally:
            process.kill()
    if not wanted():
        return
    progress = progress_in(folder)
    if not progress.ending:
        _log.error("An evaluation's process ended with the status %s.", process.returncode)
        progress.ending = "failed"
        progress.error = Error(code="internal_error", message="The evaluation's process died. Resuming loses nothing.")
        save(folder / PROGRESS, progress)
    (folder / WANTED).unlink(missing_ok=True)
