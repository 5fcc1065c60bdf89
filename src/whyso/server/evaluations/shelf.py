"""The evaluations' folders. All state is in files, so it outlasts the server, and replicas can share it."""

import shutil
import time
from collections.abc import Iterator
from contextlib import suppress
from datetime import UTC, datetime
from pathlib import Path
from uuid import uuid4

from whyso.problem.evaluations import (
    ORDER,
    PROGRESS,
    QUESTIONS,
    Evaluation,
    EvaluationQuestion,
    EvaluationSettings,
    Order,
    Progress,
    save,
)
from whyso.server.errors import Refusal
from whyso.server.settings import ServerSettings

MOST_WAITING = 20
# Present from when an evaluation is queued until it ends or is cancelled.
WANTED = "wanted"
STARTED = "started"
_REMOVED = ".removed-"


class Shelf:
    """An id is 32 hexadecimal digits of the server's own choosing. The routes let no other kind through."""

    def __init__(self, settings: ServerSettings) -> None:
        self.settings = settings
        self.root = settings.home.expanduser() / "evaluations"

    def add(self, settings: EvaluationSettings, questions: list[EvaluationQuestion], total: int) -> Evaluation:
        self._check_room()
        folder = self.root / uuid4().hex
        folder.mkdir(mode=0o700, parents=True)
        lines = (question.model_dump_json(ensure_ascii=True) + "\n" for question in questions)
        (folder / QUESTIONS).write_text("".join(lines), encoding="ascii")
        save(folder / PROGRESS, Progress())
        save(folder / ORDER, Order(created=datetime.now(UTC), settings=settings, total=total))
        (folder / WANTED).touch()
        return self.find(folder.name)

    def find(self, id: str) -> Evaluation:
        folder = self.root / id
        # In this order, because a run notes its ending before it stops being wanted.
        wanted, started = (folder / WANTED).exists(), (folder / STARTED).exists()
        try:
            order, progress = Order.model_validate_json((folder / ORDER).read_bytes()), progress_in(folder)
        except FileNotFoundError:
            raise Refusal(404, "not_found", "There is no such evaluation. It may have been deleted.") from None
        return Evaluation(
            id=id,
            state=("running" if started else "queued") if wanted else progress.ending or "cancelled",
            created=order.created,
            settings=order.settings,
            answered=progress.answered,
            total=order.total,
            error=None if wanted else progress.error,
        )

    def newest(self, limit: int) -> list[Evaluation]:
        return sorted(self._all(), key=lambda evaluation: evaluation.created, reverse=True)[:limit]

    def next_wanted(self) -> Path | None:
        """The one that has waited longest."""
        with suppress(FileNotFoundError):  # One was cancelled meanwhile. The caller asks again.
            if marks := list(self.root.glob(f"*/{WANTED}")):
                return min(marks, key=lambda mark: mark.stat().st_mtime_ns).parent
        return None

    def cancel(self, id: str) -> Evaluation:
        (self.root / id / WANTED).unlink(missing_ok=True)
        return self.find(id)

    def resume(self, found: Evaluation, settings: EvaluationSettings) -> Evaluation:
        folder = self.root / found.id
        if found.state in ("queued", "running"):
            raise Refusal(409, "not_ended", "This evaluation has not ended. To change its budget, cancel it first.")
        self._check_room()
        save(folder / ORDER, Order(created=found.created, settings=settings, total=found.total))
        (folder / STARTED).unlink(missing_ok=True)
        save(folder / PROGRESS, Progress(answered=found.answered))
        (folder / WANTED).touch()
        return self.find(found.id)

    def remove(self, id: str) -> None:
        self.cancel(id)
        # Renamed first, so that it is gone at once even while its process is still writing.
        with suppress(FileNotFoundError):
            shutil.rmtree((self.root / id).rename(self.root / f"{_REMOVED}{id}"), ignore_errors=True)

    def sweep(self) -> None:
        """Remove those that ended long enough ago, and whatever a removal left."""
        for folder in self.root.glob(f"{_REMOVED}*"):
            shutil.rmtree(folder, ignore_errors=True)
        if not self.settings.keep_days:
            return
        oldest = time.time() - 86_400 * self.settings.keep_days
        for path in list(self.root.glob(f"*/{PROGRESS}")):
            with suppress(FileNotFoundError, Refusal):
                if path.stat().st_mtime < oldest and not path.with_name(WANTED).exists():
                    self.remove(path.parent.name)

    def _all(self) -> Iterator[Evaluation]:
        for path in self.root.glob(f"[0-9a-f]*/{ORDER}"):
            with suppress(Refusal):
                yield self.find(path.parent.name)

    def _check_room(self) -> None:
        if len(list(self.root.glob(f"*/{WANTED}"))) >= MOST_WAITING:
            raise Refusal(429, "too_many_requests", "The queue of evaluations is full.", {"Retry-After": "30"})


def progress_in(folder: Path) -> Progress:
    return Progress.model_validate_json((folder / PROGRESS).read_bytes())
