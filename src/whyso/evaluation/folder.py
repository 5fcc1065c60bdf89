"""The folder that a run's files go in."""

from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime
from itertools import count
from pathlib import Path
from typing import BinaryIO

from whyso.evaluation.stored import RESULTS, SUMMARY
from whyso.evaluation.summary import Summary
from whyso.problem.errors import InvalidInput, WhysoError


def unused_folder(wanted: Path | None, benchmark_name: str) -> Path:
    """`wanted`, unless it holds a run already; without one, a new name under runs/."""
    if wanted is None:
        stem = f"{benchmark_name}-{datetime.now():%Y%m%d-%H%M%S}"
        folders = (Path("runs", stem if number == 1 else f"{stem}-{number}") for number in count(1))
        with _writing_to(Path("runs")):
            return next(folder for folder in folders if not folder.exists())
    with _writing_to(wanted):
        if (wanted / RESULTS).exists() or (wanted / SUMMARY).exists():
            raise InvalidInput(f"{wanted} already holds results. Choose another --out, or delete them first.")
    return wanted


@contextmanager
def results_file(folder: Path) -> Iterator[BinaryIO]:
    """A new results.jsonl. Opening fails if another run got there first. One that stays empty is removed."""
    with _writing_to(folder):
        is_new = not folder.exists()
        folder.mkdir(parents=True, exist_ok=True)
        stream = (folder / RESULTS).open("xb")
        try:
            with stream:
                yield stream
        except BaseException:
            # So that the same command works once a wrong key is mended.
            if not (folder / RESULTS).stat().st_size:
                (folder / RESULTS).unlink()
                if is_new:
                    folder.rmdir()
            raise


def write_summary(folder: Path, summary: Summary) -> None:
    """Write summary.json whole or not at all, because its presence is what marks a finished run."""
    with _writing_to(folder):
        draft = folder / f".{SUMMARY}.part"
        draft.write_text(summary.model_dump_json(indent=2) + "\n", encoding="utf-8")
        draft.replace(folder / SUMMARY)


@contextmanager
def _writing_to(folder: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise WhysoError(f"Cannot write results to {folder}: {error.strerror}. Choose another --out.") from None
