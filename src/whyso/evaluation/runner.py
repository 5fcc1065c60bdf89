"""Runs a benchmark, or what an earlier run in the same folder has left of it."""

import json
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, closing
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from whyso.evaluation.answering import Attempt, attempts
from whyso.evaluation.benchmark import Benchmark, Question
from whyso.evaluation.folder import SAMPLE, Call, RunFolder, earlier_plan, opened, write_whole
from whyso.evaluation.preparing import Prepared, model_settings, prepare
from whyso.evaluation.report.writing import write_report
from whyso.evaluation.scoring import Result, score
from whyso.evaluation.settings import Cell, Settings
from whyso.evaluation.spending import Budget, Meter
from whyso.evaluation.spool import Spool
from whyso.evaluation.summary import Summary
from whyso.graphs import entry
from whyso.llm.journal import PaidCall

if TYPE_CHECKING:
    from whyso.evaluation.asking import Ask
    from whyso.evaluation.consulting import Job

# Called with each new result, how many are done, and how many there will be.
OnResult = Callable[[Result, int, int], None]

_MOST_PROCESSES_BY_DEFAULT = 4


def evaluate(benchmark: Benchmark, settings: Settings, folder: Path, on_result: OnResult | None = None) -> Summary:
    """`run`, on this machine and with no budget."""
    return run(prepare(benchmark, settings), folder, Budget(), on_result=on_result)


def run(
    prepared: Prepared,
    folder: Path,
    budget: Budget,
    *,
    ray: str | None = None,
    on_result: OnResult | None = None,
    for_clients: bool = False,
) -> Summary:
    """Ask each question that has no result yet, write the results as they come, and then write summary.json.

    `for_clients` keeps the server's addresses and the provider's words out of the results.
    """
    plan, settings = prepared.plan.model_copy(update={"prices": dict(budget.prices)}), prepared.plan.settings
    earlier_plan(folder, plan)  # So that not even a lock is left in a folder that is refused.
    with ExitStack() as stack:
        sitting = _Sitting(prepared, stack.enter_context(opened(folder, plan)), budget, on_result, for_clients)
        unfinished = [cell for cell in settings.cells if sitting.positions_left(cell)]
        # Models first, so that a wrong key stops the run at once.
        paid, free = [cell for cell in unfinished if cell.model], [cell for cell in unfinished if not cell.model]
        if ray is not None and unfinished:
            from whyso.evaluation.cluster import connected

            cluster = stack.enter_context(connected(ray, unfinished, settings.concurrency))
            sitting.consult(paid, cluster.ask, settings.concurrency or cluster.size)
            # Two each, so that no worker waits for its next question.
            sitting.consult(free, cluster.ask, settings.concurrency or 2 * cluster.size)
        else:
            # Before any worker starts, so that several never download the reader's weights at once.
            for cell in unfinished:
                entry.warm_up(cell.method, cell.model)
            if paid:
                from whyso.evaluation.asking import ask_here

                sitting.consult(paid, ask_here, settings.concurrency or 1)
            for cell in free:
                sitting.answer(cell, settings.concurrency or _MOST_PROCESSES_BY_DEFAULT)
        return sitting.finish()


class _Sitting:
    """One process's share of a run."""

    def __init__(
        self, prepared: Prepared, folder: RunFolder, budget: Budget, on_result: OnResult | None, for_clients: bool
    ) -> None:
        self._questions, self._options, self._settings = prepared.questions, prepared.options, prepared.plan.settings
        self._folder, self._budget, self._on_result = folder, budget, on_result
        self._for_clients = for_clients

    def positions_left(self, cell: Cell) -> Sequence[int]:
        return Spool(position for position in range(1, len(self._questions) + 1) if self._folder.lacks(cell, position))

    def answer(self, cell: Cell, processes: int) -> None:
        positions = self.positions_left(cell)
        texts = Spool(self._questions[position - 1].text for position in positions)
        with closing(attempts(texts, cell.method, self._settings.strict, processes)) as answered:
            for position, attempt in zip(positions, answered, strict=True):
                self._store(cell, position, self._questions[position - 1], attempt)

    def consult(self, cells: Sequence[Cell], ask: "Ask", concurrency: int) -> None:
        from whyso.evaluation.consulting import consult

        settings = model_settings(self._settings)
        meter = Meter(replace(self._budget, prices=self._folder.plan.prices), settings.concurrent_calls)
        paid: dict[tuple[Cell, int], list[PaidCall]] = defaultdict(list)
        for line in self._folder.paid_calls():
            meter.count(line.cell.model or "", line.call)
            if line.cell in cells and self._folder.lacks(line.cell, line.position):
                paid[line.cell, line.position].append(line.call)
        consult(self._jobs(cells, paid), ask, concurrency, settings, meter)

    def finish(self) -> Summary:
        summary = self._folder.finish()
        if self._settings.preset:
            write_whole(self._folder.path / SAMPLE, map(_line_of, self._questions))
        write_report(self._folder.path)
        return summary

    def _jobs(self, cells: Sequence[Cell], paid: dict[tuple[Cell, int], list[PaidCall]]) -> Iterator["Job"]:
        """Question by question, so that a run which stops early has the same questions in every cell."""
        from whyso.evaluation.asking import Asked
        from whyso.evaluation.consulting import Job

        for position, question in enumerate(self._questions, 1):
            for cell in cells:
                if self._folder.lacks(cell, position):
                    yield Job(
                        Asked(question.text, cell, self._settings.strict, self._options),
                        paid.pop((cell, position), []),
                        partial(self._keep_call, cell, position),
                        partial(self._store, cell, position, question),
                    )

    def _keep_call(self, cell: Cell, position: int, call: PaidCall) -> None:
        self._folder.add_call(Call(cell=cell, position=position, call=call))

    def _store(self, cell: Cell, position: int, question: Question, attempt: Attempt) -> None:
        attempt = attempt.for_clients() if self._for_clients else attempt
        result = score(question, attempt, self._settings.tolerance, cell, position)
        self._folder.add(result)
        if self._on_result:
            self._on_result(result, self._folder.done, self._folder.plan.results)


def _line_of(question: Question) -> bytes:
    """In the format of `whyso eval questions`."""
    row: dict[str, object] = {
        "id": question.id,
        "question": question.text,
        "answer": question.answer,
        **question.groups,
    }
    if question.truth:
        row["truth"] = question.truth.model_dump(exclude_defaults=True)
    return json.dumps(row).encode() + b"\n"
