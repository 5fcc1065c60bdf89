"""Reads a run's folder, finished or not, in whichever form whyso wrote it. Nothing here writes."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import TypeVar

from pydantic import BaseModel, ValidationError

from whyso.evaluation.plan import Plan
from whyso.evaluation.scoring import Result
from whyso.evaluation.settings import Cell
from whyso.evaluation.summary import CellScores, Scores, Summary
from whyso.problem.errors import InvalidInput

RESULTS = "results.jsonl"
SUMMARY = "summary.json"
PLAN = "run.json"
STORY_PLAN = "story-run.json"
REPORTS = PAGE, MARKDOWN, SCORES, RESULT_ROWS = "report.html", "report.md", "report.csv", "report-results.csv"

Record = TypeVar("Record", bound=BaseModel)


@dataclass(frozen=True)
class Stored:
    """A folder. `summary` is None until the run has ended; where there is one, its `cells` are never empty."""

    folder: Path
    cells: list[Cell]
    summary: Summary | None

    def results(self) -> Iterator[Result]:
        """One at a time, from disk, at each call. A run that has ended has them by cell, and then by position."""
        for number, (_, result) in enumerate(read_lines(self.folder / RESULTS, Result), 1):
            if not result.position:
                result.position, result.method, result.model = number, self.cells[0].method, self.cells[0].model
            yield result


def open_folder(folder: Path) -> Stored:
    """Raises InvalidInput where it holds no run."""
    if not (folder / RESULTS).is_file():
        raise InvalidInput(f"{folder} holds no {RESULTS}, so it is not the folder of an evaluation.")
    if (folder / STORY_PLAN).exists():
        raise InvalidInput(f"{folder} holds an evaluation of stories, which has no report. See its {SUMMARY}.")
    summary = read_document(folder / SUMMARY, Summary)
    described = summary or read_document(folder / PLAN, Plan)
    cells = described.settings.cells if described else [Cell("auto")]
    if summary and not summary.cells:
        summary.cost = None if summary.model else 0.0
        scores = {name: getattr(summary, name) for name in Scores.model_fields}
        summary.cells = [CellScores(method=cells[0].method, **scores)]
    return Stored(folder, cells, summary)


def is_final(summary: Summary) -> bool:
    """Whether running it again would ask nothing."""
    return not (summary.unanswered or summary.counts.failed)


def read_document(path: Path, kind: type[Record]) -> Record | None:
    """None where there is no such file."""
    try:
        return _parsed(path.read_bytes(), kind, str(path))
    except (FileNotFoundError, NotADirectoryError):
        return None
    except OSError as error:
        raise InvalidInput(f"Cannot read {path}: {error.strerror}.") from None


def read_lines(path: Path, kind: type[Record]) -> Iterator[tuple[bytes, Record]]:
    """Each line with its record. A last line that was torn, or is still being written, is passed over."""
    try:
        with path.open("rb") as lines:
            for number, line in enumerate(lines, 1):
                try:
                    record = _parsed(line, kind, f"{path}, line {number}") if line.strip() else None
                except InvalidInput:
                    if line.endswith(b"\n") and lines.peek(1):
                        raise
                    return
                if record:
                    yield line, record
    except FileNotFoundError:
        return
    except OSError as error:
        raise InvalidInput(f"Cannot read {path}: {error.strerror}.") from None


def _parsed(data: bytes, kind: type[Record], place: str) -> Record:
    try:
        return kind.model_validate_json(data)
    except ValidationError as error:
        if any(fault["loc"] == ("format_version",) for fault in error.errors()):
            raise InvalidInput(f"{place} was written by a later version of whyso. Upgrade to read it.") from None
        raise InvalidInput(f"{place} is damaged, or was not written by this kind of evaluation.") from None
