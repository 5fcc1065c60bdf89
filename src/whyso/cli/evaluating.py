"""Carries out `whyso eval`, and says how to go on where the run is not finished."""

from pathlib import Path

import typer

from whyso.cli.evaluation_view import show_estimate, show_progress, show_summary
from whyso.cli.printable import printable
from whyso.evaluation.folder import earlier_plan
from whyso.evaluation.preparing import Prepared
from whyso.evaluation.runner import run
from whyso.evaluation.spending import Budget
from whyso.evaluation.stored import PLAN, is_final
from whyso.problem.errors import InvalidInput, WhysoError


def evaluate_and_show(prepared: Prepared, folder: Path, budget: Budget, ray: str | None, as_json: bool) -> None:
    continuing = f", continuing the run in {folder}" if earlier_plan(folder, prepared.plan) else ""
    try:
        with show_progress(f"{prepared.plan.source}{continuing}") as on_result:
            summary = run(prepared, folder, budget, ray=ray, on_result=on_result)
    except (KeyboardInterrupt, WhysoError) as stop:
        if (folder / PLAN).exists() and not isinstance(stop, InvalidInput):
            _tell(f"The work so far is kept in {folder}. The same command continues it.")
        raise
    if as_json:
        typer.echo(summary.model_dump_json(indent=2, ensure_ascii=True))
    else:
        show_summary(summary, folder)
    if summary.counts.failed:
        _tell(f"{summary.counts.failed:,} failed. The same command tries them again, and keeps the rest.")
    if summary.unanswered:
        _tell(f"The budget stopped the run with {summary.unanswered:,} unanswered. Raise it to continue.")
    if not is_final(summary):
        raise typer.Exit(1)


def show_dry_run(prepared: Prepared, folder: Path, budget: Budget, as_json: bool) -> None:
    from whyso.evaluation.estimating import estimate

    estimated = estimate(prepared, folder, budget.prices)
    if as_json:
        typer.echo(estimated.model_dump_json(indent=2, ensure_ascii=True))
    else:
        show_estimate(estimated)


def _tell(message: str) -> None:
    typer.echo(printable(message), err=True)
