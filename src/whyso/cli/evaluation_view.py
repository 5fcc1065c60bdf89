"""An evaluation as a person sees it: progress on standard error, then the table."""

import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from rich import box
from rich.console import Console
from rich.progress import BarColumn, MofNCompleteColumn, Progress, TimeRemainingColumn
from rich.table import Table
from rich.text import Text

from whyso.cli.printable import printable
from whyso.evaluation.runner import OnResult
from whyso.evaluation.scoring import Result
from whyso.evaluation.summary import Counts, Summary

_SECONDS_BETWEEN_LOG_LINES = 5
_MOST_ERRORS_SHOWN = 10
_MOST_ROWS_IN_A_GROUP = 15
_ALWAYS_SHOWN = ("rung", "query_type", "family", "task")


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
    """Print right, wrong and declined for the whole run and for each group."""
    counts = summary.counts
    columns = ["questions", "right", "wrong", "declined"]
    columns += [rare for rare in ("failed", "unlabelled") if getattr(counts, rare)]
    table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, collapse_padding=True)
    table.add_column(overflow="fold")
    for column in [*columns, "accuracy"]:
        table.add_column(column.capitalize(), justify="right", no_wrap=True)

    def add_row(label: str, row: Counts, style: str = "") -> None:
        accuracy = "-" if row.accuracy is None else f"{row.accuracy:.1f}%"
        table.add_row(_plain(label), *(f"{getattr(row, column):,}" for column in columns), accuracy, style=style)

    add_row("All", counts, style="bold")
    too_long = []
    for name, group in sorted(summary.groups.items(), key=lambda item: item[0] not in _ALWAYS_SHOWN):
        if len(group) > _MOST_ROWS_IN_A_GROUP and name not in _ALWAYS_SHOWN:
            too_long.append(name)
            continue
        table.add_row(_plain(f"By {name}"), style="bold")
        for value, row in group.items():
            add_row(f"  {value}", row)

    console = Console()
    console.print(table)
    notes = [""]
    if (f1 := summary.metrics.get("f1")) is not None:
        parts = [f"{name} {share:.1f}" for name in ("precision", "recall") if (share := summary.metrics[name])]
        notes.append(", ".join([f'For the answer "yes": F1 {f1:.1f}', *parts]) + ".")
    if counts.unlabelled:
        notes.append("Accuracy leaves out the questions that have no label.")
    if summary.model:
        usage = summary.usage
        tokens = f"{usage.input_tokens:,} tokens in and {usage.output_tokens:,} out"
        notes.append(f"Calls to {summary.model}: {usage.model_calls:,}, with {tokens}.")
    if too_long:
        notes.append(f"summary.json also groups by {', '.join(too_long)}.")
    notes.append(f"Results are in {folder}")
    console.print(_plain("\n".join(notes)), soft_wrap=True)


def _plain(text: str) -> Text:
    return Text(printable(text))
