"""An evaluation as a person sees it: progress on standard error, then the table."""

import sys
import time
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

from rich import box
from rich.console import Console
from rich.progress import BarColumn, MofNCompleteColumn, Progress, TimeRemainingColumn
from rich.table import Table
from rich.text import Text

from whyso.cli.printable import printable
from whyso.evaluation.runner import OnResult
from whyso.evaluation.scoring import Result
from whyso.evaluation.settings import Cell
from whyso.evaluation.stored import PAGE
from whyso.evaluation.summary import Counts, Summary

if TYPE_CHECKING:
    from whyso.evaluation.estimating import Estimate

_SECONDS_BETWEEN_LOG_LINES = 5
_MOST_ERRORS_SHOWN = 10
_MOST_ROWS_IN_A_GROUP = 15
_MOST_COLUMNS = 5
_ALWAYS_SHOWN = ("rung", "query_type", "family", "task")
_PAPERS_GROUPS = ("variant", "rung")


@contextmanager
def show_progress(source: str) -> Iterator[OnResult]:
    """A bar in a terminal, a line every few seconds elsewhere, and the first questions that raised an error."""
    console = Console(stderr=True, soft_wrap=True)
    columns = BarColumn(), MofNCompleteColumn(), TimeRemainingColumn()
    bar = Progress(*columns, console=console, transient=True, disable=not console.is_terminal)
    task = bar.add_task("")
    logged_at = time.monotonic()
    errors = 0

    def on_result(result: Result, done: int, total: int) -> None:
        nonlocal logged_at, errors
        if result.error:
            errors += 1
            if errors <= _MOST_ERRORS_SHOWN:
                console.print(_plain(result.error))
        if console.is_terminal:
            bar.update(task, completed=done, total=total)
            bar.start()  # Not before the first result: the weights' download draws a bar of its own.
        elif done == total or time.monotonic() - logged_at >= _SECONDS_BETWEEN_LOG_LINES:
            print(f"{done:,} of {total:,} questions", file=sys.stderr)
            logged_at = time.monotonic()

    console.print(_plain(f"Scoring {source}"))
    try:
        yield on_result
    finally:
        if bar.live.is_started:
            bar.stop()


def show_summary(summary: Summary, folder: Path) -> None:
    """Print right, wrong and declined: for each group of a single run, or for each cell of a grid."""
    counts = summary.counts
    columns = ["questions", "right", "wrong", "declined"]
    columns += [rare for rare in ("failed", "unlabelled") if getattr(counts, rare)]
    table = _table([*map(str.capitalize, columns), "Accuracy"])

    def add_row(label: str, row: Counts, style: str = "") -> None:
        table.add_row(_plain(label), *(f"{getattr(row, column):,}" for column in columns), _accuracy(row), style=style)

    console, notes = Console(), [""]
    if len(summary.cells) > 1:
        for cell in summary.cells:
            add_row(str(cell.cell), cell.counts)
        console.print(table)
        for name in _PAPERS_GROUPS:
            if 1 < len(summary.groups.get(name, ())) <= _MOST_COLUMNS:
                console.print("", _accuracy_by(name, summary))
    else:
        add_row("All", counts, style="bold")
        too_long = []
        for name, group in sorted(summary.groups.items(), key=lambda item: item[0] not in _ALWAYS_SHOWN):
            if len(group) > _MOST_ROWS_IN_A_GROUP and name not in _ALWAYS_SHOWN:
                too_long.append(name)
                continue
            table.add_row(_plain(f"By {name}"), style="bold")
            for value, row in group.items():
                add_row(f"  {value}", row)
        console.print(table)
        notes += [f"summary.json also groups by {', '.join(too_long)}."] if too_long else []
    notes += [*_notes(summary), f"The report is {folder / PAGE}", f"Results are in {folder}"]
    console.print(_plain("\n".join(notes)), soft_wrap=True)


def show_estimate(estimate: "Estimate") -> None:
    """Print what each cell is expected to spend."""
    table = _table(["Questions", "Calls", "Tokens in", "Tokens out", "Cost"])
    rows = [(str(Cell(cell.method, cell.model)), cell.model_dump()) for cell in estimate.cells]
    for label, row in rows + [("All", estimate.model_dump())] * (len(rows) > 1):
        amounts = (f"{row[name]:,}" for name in ("questions", "model_calls", "input_tokens", "output_tokens"))
        table.add_row(_plain(label), *amounts, "-" if row["cost"] is None else _money(row["cost"]))
    notes = ["", "This estimates what is left to do. No model was called and nothing was written."]
    if any(cell.model_calls and cell.basis == "prompts" for cell in estimate.cells):
        notes.append("The lengths of replies are assumed. A model that thinks first may write several times as much.")
    if estimate.cost is None:
        notes.append("For a cost, add --price MODEL=IN/OUT.")
    console = Console()
    console.print(table)
    console.print(_plain("\n".join(notes)), soft_wrap=True)


def _accuracy_by(name: str, summary: Summary) -> Table:
    values = list(summary.groups[name])
    table = _table(values, f"By {name}")
    for cell in summary.cells:
        table.add_row(_plain(str(cell.cell)), *(_accuracy(cell.groups.get(name, {}).get(value)) for value in values))
    return table


def _notes(summary: Summary) -> Iterator[str]:
    for cell in summary.cells:
        whose = f" ({cell.cell})" if len(summary.cells) > 1 else ""
        if (f1 := cell.metrics.get("f1")) is not None:
            parts = [f"{name} {share:.1f}" for name in ("precision", "recall") if (share := cell.metrics[name])]
            yield ", ".join([f'For the answer "yes"{whose}: F1 {f1:.1f}', *parts]) + "."
    if summary.counts.unlabelled:
        yield "Accuracy leaves out the questions that have no label."
    for cell in summary.cells:
        if cell.model:
            usage, method = cell.usage, f" by {cell.method}" if len(summary.cells) > 1 else ""
            tokens = f"{usage.input_tokens:,} tokens in and {usage.output_tokens:,} out"
            cost = "" if cell.cost is None else f", costing {_money(cell.cost)}"
            yield f"Calls to {cell.model}{method}: {usage.model_calls:,}, with {tokens}{cost}."


def _table(columns: Iterable[str], corner: str = "") -> Table:
    table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, collapse_padding=True)
    table.add_column(_plain(corner), overflow="fold")
    for column in columns:
        table.add_column(_plain(column), justify="right", no_wrap=True)
    return table


def _accuracy(counts: Counts | None) -> str:
    return "-" if counts is None or counts.accuracy is None else f"{counts.accuracy:.1f}%"


def _money(amount: float) -> str:
    return f"{amount:.4f}" if 0 < amount < 0.1 else f"{amount:,.2f}"


def _plain(text: str) -> Text:
    return Text(printable(text))
