"""What `generate`, `perturb` and `memorization` print."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from textwrap import shorten
from typing import TYPE_CHECKING

import typer
from rich.console import Console
from rich.progress import BarColumn, MofNCompleteColumn, Progress, TimeRemainingColumn

from whyso.cli.printable import printable

if TYPE_CHECKING:
    from whyso.evaluation.making.perturbing import Outcome
    from whyso.evaluation.memorization.testing import Findings

_FINDINGS = {
    "memorized": "Signs of memorization: the model recalls more of the hidden numbers than luck explains",
    "no evidence": "No evidence of memorization: the model recalls no more of the hidden numbers than luck explains",
    "too few numbers": "Too few numbers were hidden for a test. Judge by the exact completions",
}


@contextmanager
def progress() -> Iterator[Callable[[int, int], None]]:
    """A bar on standard error, in a terminal. Call it with how many are done, and of how many."""
    console = Console(stderr=True)
    columns = BarColumn(), MofNCompleteColumn(), TimeRemainingColumn()
    bar = Progress(*columns, console=console, transient=True)
    task = bar.add_task("")

    def advance(done: int, total: int) -> None:
        if console.is_terminal:
            bar.update(task, completed=done, total=total)
            bar.start()  # Not before now: the weights' download draws a bar of its own.

    try:
        yield advance
    finally:
        if bar.live.is_started:
            bar.stop()


def show_perturbed(outcome: "Outcome", out: Path) -> None:
    skipped = outcome.reasons.total()
    lines = [f"Converted {outcome.converted:,} of {outcome.converted + skipped:,} questions."]
    lines.append(f"They and their variants are in {out}" if outcome.converted else f"{out} was not written.")
    if outcome.converted:
        lines.append("Only what whyso answers rightly is kept, so the file is no test of builtin, auto or formalize.")
    if skipped:
        lines.append(f"\nNot converted, and listed in {outcome.skipped_file}:")
    for reason, count in outcome.reasons.most_common():
        lines += [f"{count:>7,}  {reason}", f"{'':9}First at {outcome.examples[reason]}"]
    typer.echo(printable("\n".join(lines)))


def show_findings(findings: "Findings") -> None:
    errors = [own.error for own in findings.completions if own.error]
    hidden = sum(own.numbers_hidden for own in findings.completions)
    shares = {name: "-" if share is None else f"{share:.1f}%" for name, share in findings.metrics.items()}
    chance = "" if findings.finding == "too few numbers" else f" (p = {findings.p_value:.2g})"
    usage = findings.usage
    lines = [
        f"{_FINDINGS[findings.finding]}{chance}.\n",
        f"Questions completed  {len(findings.completions) - len(errors):,}",
        f"Word for word        {shares['exact']}",
        f"Word overlap         {shares['word_overlap']}, which a template alone can make high",
        f"Numbers recalled     {shares['numbers_recalled']} of {hidden:,}; by luck, {shares['numbers_by_luck']}",
        f'\nAsked about the data set, it said: "{shorten(findings.familiarity, 600)}"',
        *([f"\n{len(errors):,} failed, and are not scored. The first: {errors[0]}"] if errors else []),
        f"\nCalls to {findings.model}: {usage.model_calls:,}, with {usage.input_tokens:,} tokens in and "
        f"{usage.output_tokens:,} out. --json prints every completion.",
    ]
    typer.echo(printable("\n".join(lines)))
