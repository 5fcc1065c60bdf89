"""A story evaluation's folder. Each result is written as it comes, so the same command can go on from there."""

import hashlib
import json
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any, Literal

from filelock import FileLock, Timeout
from pydantic import BaseModel, ValidationError

from whyso.evaluation.stored import RESULTS, STORY_PLAN, SUMMARY
from whyso.evaluation.stories.settings import Name
from whyso.problem.answer import Answer
from whyso.problem.errors import InvalidInput, WhysoError


class Plan(BaseModel):
    """story-run.json: all that shapes the outputs. A folder holds the results of one plan."""

    format_version: Literal[1] = 1
    benchmark: Name
    stories: str
    prompts: list[str]
    predictions: dict[str, str]
    model: str | None
    model_settings: dict[str, Any]


class StoryResult(BaseModel):
    """One line of results.jsonl. `system` is the prompt form, or the name of the file of predictions."""

    format_version: Literal[1] = 1
    id: str
    system: str
    story: dict[str, str]
    error: str | None = None
    result: Answer


def digest(content: object) -> str:
    """Names anything that JSON can hold."""
    return hashlib.sha256(json.dumps(content, sort_keys=True).encode()).hexdigest()


def read_plan(folder: Path) -> Plan:
    """Raises InvalidInput where the folder is not one of these."""
    try:
        return Plan.model_validate_json((folder / STORY_PLAN).read_bytes())
    except OSError:
        raise InvalidInput(f"{folder} is not the folder of a `whyso eval art` or `timetravel`.") from None
    except ValidationError:
        raise InvalidInput(f"{folder / STORY_PLAN} is damaged, or was written by a later whyso.") from None


def read_results(folder: Path) -> dict[tuple[str, str], StoryResult]:
    """The finished results, by system and id. A failed call or a line torn by a crash is not among them."""
    results = {}
    with suppress(FileNotFoundError), (folder / RESULTS).open("rb") as lines:
        for line in lines:
            with suppress(ValidationError):
                result = StoryResult.model_validate_json(line)
                if result.error is None:
                    results[result.system, result.id] = result
    return results


class Folder:
    """A folder that this process alone writes to."""

    def __init__(self, path: Path, plan: Plan) -> None:
        self._path, self._plan = path, plan
        self.results = read_results(path)
        if self.results:
            self.write_results(self.results.values())

    def add(self, result: StoryResult) -> None:
        if not self.results:
            # Only now, so that a run stopped by a wrong model's name leaves the folder free for the right one.
            self.write_results([])
        self.results[result.system, result.id] = result
        with _writing_to(self._path), (self._path / RESULTS).open("ab") as stream:
            stream.write(_line(result))

    def write_results(self, results: Iterable[StoryResult]) -> None:
        self._write(STORY_PLAN, _document(self._plan))
        self._write(RESULTS, b"".join(map(_line, results)))

    def write_summary(self, summary: BaseModel) -> None:
        self._write(SUMMARY, _document(summary))

    def _write(self, name: str, content: bytes) -> None:
        with _writing_to(self._path):
            draft = self._path / f".{name}.part"
            draft.write_bytes(content)
            draft.replace(self._path / name)


@contextmanager
def opened(path: Path, plan: Plan) -> Iterator[Folder]:
    """Raises InvalidInput where the folder holds some other run."""
    lock = FileLock(path / ".lock", blocking=False)
    with _writing_to(path):
        path.mkdir(parents=True, exist_ok=True)
        try:
            lock.acquire()
        except Timeout:
            raise InvalidInput(f"Another run is writing to {path}. Wait for it, or choose another --out.") from None
    try:
        _check(path, plan)
        yield Folder(path, plan)
    finally:
        lock.release()


def _check(path: Path, plan: Plan) -> None:
    if not (path / STORY_PLAN).exists():
        if (path / RESULTS).exists() or (path / SUMMARY).exists():
            raise InvalidInput(f"{path} already holds results. Choose another --out, or delete them first.")
        return
    earlier = read_plan(path)
    changed = [name.replace("_", " ") for name, value in plan if value != getattr(earlier, name)]
    if changed and read_results(path):
        raise InvalidInput(f"{path} holds a run that differs in its {' and '.join(changed)}. Choose another --out.")


def _line(result: StoryResult) -> bytes:
    # ASCII, so that no reader takes a separator such as U+2028 for the end of a line.
    return result.model_dump_json(ensure_ascii=True).encode() + b"\n"


def _document(content: BaseModel) -> bytes:
    return content.model_dump_json(indent=2).encode() + b"\n"


@contextmanager
def _writing_to(folder: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise WhysoError(f"Cannot write results to {folder}: {error.strerror}. Choose another --out.") from None
