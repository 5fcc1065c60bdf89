"""The folder that a run's files go in, kept so that the run can be killed at any moment and continued."""

import os
import time
from array import array
from collections.abc import Iterable, Iterator, Mapping
from contextlib import ExitStack, contextmanager, suppress
from datetime import datetime
from itertools import count, pairwise
from pathlib import Path
from typing import BinaryIO, Literal

from filelock import FileLock, Timeout
from pydantic import BaseModel

from whyso.evaluation.plan import Plan
from whyso.evaluation.scoring import Result
from whyso.evaluation.settings import Cell, Price
from whyso.evaluation.stored import PLAN, REPORTS, RESULTS, SUMMARY, is_final, read_document, read_lines
from whyso.evaluation.summary import Summary
from whyso.evaluation.totals import Totals
from whyso.llm.journal import PaidCall
from whyso.problem.errors import InvalidInput, WhysoError

CALLS = "calls.jsonl"
SAMPLE = "sample.jsonl"
_LOCK = ".lock"
_RUNS = Path("runs")
_ABSENT = -1


class CannotWrite(WhysoError):
    """The folder cannot be written to, so nothing more should be paid for."""


class Call(BaseModel):
    """One line of calls.jsonl."""

    format_version: Literal[1] = 1
    cell: Cell
    position: int
    call: PaidCall


def unused_folder(wanted: Path | None, benchmark_name: str) -> Path:
    """`wanted`, unless it holds a run already; without one, a new name under runs/."""
    if wanted is None:
        stem = f"{benchmark_name}-{datetime.now():%Y%m%d-%H%M%S}"
        folders = (_RUNS / (stem if number == 1 else f"{stem}-{number}") for number in count(1))
        with writing_to(_RUNS):
            return next(folder for folder in folders if not folder.exists())
    with writing_to(wanted):
        if any((wanted / name).exists() for name in (RESULTS, SUMMARY, PLAN, CALLS, *REPORTS)):
            raise InvalidInput(f"{wanted} already holds results. Choose another --out, or delete them first.")
    return wanted


def default_folder(plan: Plan, prices: Mapping[str, Price]) -> Path:
    """The latest folder under runs/ in which the same run has work left, or else a new one."""
    for path in sorted(_RUNS.glob(f"{plan.benchmark}-*/{PLAN}"), reverse=True):
        with suppress(InvalidInput):  # Another run's damaged folder is no reason to refuse this one.
            earlier, summary = read_document(path, Plan), read_document(path.with_name(SUMMARY), Summary)
            if earlier and not plan.differences(earlier) and _has_work_left(path.parent, summary, prices):
                return path.parent
    return unused_folder(None, plan.benchmark)


def _has_work_left(folder: Path, summary: Summary | None, prices: Mapping[str, Price]) -> bool:
    """Writing the report and adding a cost count, or the whole run would be paid for again to get them."""
    if summary is None or not is_final(summary):
        return True
    return not all((folder / name).exists() for name in REPORTS) or not prices.items() <= summary.prices.items()


def earlier_plan(folder: Path, plan: Plan) -> Plan | None:
    """That of the run which `plan` would continue. Raises InvalidInput where the folder holds some other run."""
    earlier = read_document(folder / PLAN, Plan)
    if earlier is None:
        unused_folder(folder, plan.benchmark)
        if plan.settings.preset and (folder / SAMPLE).exists():
            raise InvalidInput(f"The run would overwrite {folder / SAMPLE}. Choose another --out.")
        return None
    # A run that was killed before it had anything to lose holds no claim on its folder.
    if (differences := plan.differences(earlier)) and _holds_work(folder):
        raise InvalidInput(
            f"{folder} already holds results of a run with different settings: {'; '.join(differences)}. "
            "Repeat that run's settings to continue it, or choose another --out."
        )
    return None if differences else earlier


def stored_prices(folder: Path, plan: Plan) -> dict[str, Price]:
    """Those given so far to the run which `plan` would continue."""
    earlier = earlier_plan(folder, plan)
    if earlier and not earlier.prices:  # An older folder has them only in its summary.
        with suppress(InvalidInput):  # A damaged summary is about to be written again.
            if summary := read_document(folder / SUMMARY, Summary):
                return summary.prices
    return earlier.prices if earlier else {}


@contextmanager
def opened(folder: Path, plan: Plan) -> Iterator["RunFolder"]:
    """The folder, for this process alone. If the run ends with nothing to keep, it leaves nothing."""
    with writing_to(folder):
        is_new = not folder.exists()
        folder.mkdir(parents=True, exist_ok=True)
        lock = FileLock(folder / _LOCK)
        try:
            lock.acquire(blocking=False)
        except Timeout:
            raise InvalidInput(f"Another whyso is running in {folder}. Wait for it, or choose another --out.") from None
    with ExitStack() as stack:
        stack.callback(lock.release)
        if earlier := earlier_plan(folder, plan):
            kept = {"whyso_version": earlier.whyso_version, "seconds": earlier.seconds}
            plan = plan.model_copy(update={**kept, "prices": stored_prices(folder, plan) | plan.prices})
        stack.callback(_remove_if_unused, folder, is_new)
        run = RunFolder(folder, plan)
        stack.callback(run.close)
        yield run


class RunFolder:
    """Has at most one result for each question of each cell. Failed results are dropped, to be tried again."""

    def __init__(self, path: Path, plan: Plan) -> None:
        self.path, self.plan = path, plan
        self.totals = Totals(plan.settings.cells)
        self.done = 0
        # Where each result starts in the file, so that they can be put in order without being held.
        self._offsets = {cell: array("q", [_ABSENT]) * plan.questions for cell in plan.settings.cells}
        self._size = 0
        self._counted_until = time.monotonic()
        write_whole(path / PLAN, [_document(plan)])
        write_whole(path / RESULTS, self._results_to_keep())
        write_whole(path / CALLS, (_ended(line) for line, _ in read_lines(path / CALLS, Call)))
        self.done_before = self.done
        with writing_to(path):
            if self.done < plan.results:
                for name in (SUMMARY, *REPORTS):
                    (path / name).unlink(missing_ok=True)
            self._results, self._calls = (path / RESULTS).open("ab"), (path / CALLS).open("ab")

    def lacks(self, cell: Cell, position: int) -> bool:
        return self._offsets[cell][position - 1] == _ABSENT

    def paid_calls(self) -> Iterator[Call]:
        """Every call of the run so far."""
        return (call for _, call in read_lines(self.path / CALLS, Call))

    def add_call(self, call: Call) -> None:
        self._append(self._calls, call)

    def add(self, result: Result) -> None:
        self._note(result, len(self._append(self._results, result)))

    def finish(self) -> Summary:
        """Put the results in order and write the summary. The replies are kept for as long as they may be needed."""
        self.close()
        if any(first > second for first, second in pairwise(self._offsets_in_order())):
            write_whole(self.path / RESULTS, self._results_in_order())
        summary = self.totals.summary(self.plan)
        write_whole(self.path / SUMMARY, [_document(summary)])
        if is_final(summary):
            with writing_to(self.path):
                (self.path / CALLS).unlink()
        return summary

    def close(self) -> None:
        if self._results.closed:
            return
        with writing_to(self.path), self._results, self._calls:
            os.fsync(self._results.fileno())
            os.fsync(self._calls.fileno())
        if self.done > self.done_before:
            self.plan.seconds += time.monotonic() - self._counted_until
            write_whole(self.path / PLAN, [_document(self.plan)])

    def _append(self, stream: BinaryIO, record: BaseModel) -> bytes:
        # ASCII, so that no reader takes a separator such as U+2028 for the end of a line.
        line = record.model_dump_json(ensure_ascii=True).encode() + b"\n"
        with writing_to(self.path):
            stream.write(line)
            stream.flush()
        return line

    def _note(self, result: Result, length: int) -> None:
        self._offsets[result.cell][result.position - 1] = self._size
        self._size += length
        self.done += 1
        self.totals.add(result)

    def _results_to_keep(self) -> Iterator[bytes]:
        for line, result in read_lines(self.path / RESULTS, Result):
            if result.cell not in self._offsets or not 1 <= result.position <= self.plan.questions:
                raise InvalidInput(f"{self.path / RESULTS} holds a result of some other run, with the id {result.id}.")
            if result.outcome != "failed" and self.lacks(result.cell, result.position):
                self._note(result, len(_ended(line)))
                yield _ended(line)

    def _offsets_in_order(self) -> Iterator[int]:
        return (offset for offsets in self._offsets.values() for offset in offsets if offset != _ABSENT)

    def _results_in_order(self) -> Iterator[bytes]:
        with (self.path / RESULTS).open("rb") as results:
            for offset in self._offsets_in_order():
                results.seek(offset)
                yield results.readline()


def write_whole(path: Path, parts: Iterable[bytes]) -> None:
    """Replace the file with all of `parts`, or leave it as it was."""
    draft = path.with_name(f".{path.name}.part")
    with writing_to(path.parent):
        try:
            with draft.open("wb") as stream:
                stream.writelines(parts)
                stream.flush()
                os.fsync(stream.fileno())
            draft.replace(path)
        finally:
            draft.unlink(missing_ok=True)


@contextmanager
def writing_to(folder: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise CannotWrite(f"Cannot write results to {folder}: {error.strerror}.") from None


def _document(record: BaseModel) -> bytes:
    return record.model_dump_json(indent=2).encode() + b"\n"


def _ended(line: bytes) -> bytes:
    return line.rstrip() + b"\n"


def _holds_work(folder: Path) -> bool:
    return any((folder / name).exists() and (folder / name).stat().st_size for name in (RESULTS, CALLS))


def _remove_if_unused(folder: Path, is_new: bool) -> None:
    with suppress(OSError):  # It must not hide the error that ended the run.
        if not _holds_work(folder):
            for name in (RESULTS, CALLS, SUMMARY, PLAN, *REPORTS, _LOCK):
                (folder / name).unlink(missing_ok=True)
            if is_new:
                folder.rmdir()
