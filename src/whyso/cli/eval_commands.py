"""`whyso eval`: a command for each benchmark. They import what they need when they run."""

from pathlib import Path
from typing import Annotated

import typer

from whyso.cli.eval_options import RunOptions, with_run_options
from whyso.evaluation.settings import DEFAULT_TOLERANCE, Preset

eval_app = typer.Typer(no_args_is_help=True, rich_markup_mode=None, help="Score a file of questions.")


@eval_app.command("calm")
@with_run_options
def eval_calm(
    path: Annotated[Path, typer.Argument(metavar="PATH", help="One of CaLM's files, or a folder of them.")],
    *,
    options: RunOptions,
) -> None:
    """Score the CaLM benchmark."""
    from whyso.evaluation.calm import TOLERANCE, read_calm

    options.run(read_calm(path), tolerance=TOLERANCE)


@eval_app.command("counterbench")
@with_run_options
def eval_counterbench(
    path: Annotated[Path, typer.Argument(metavar="PATH", help="CounterBench as JSON Lines or a JSON list.")],
    *,
    options: RunOptions,
) -> None:
    """Score the CounterBench benchmark."""
    from whyso.evaluation.counterbench import read_counterbench

    options.run(read_counterbench(path))


@eval_app.command("cladder")
@with_run_options
def eval_cladder(
    path: Annotated[
        Path | None,
        typer.Argument(metavar="PATH", help="v1 as JSON, a folder or a zip, or v1.5 as CSV. Default: download v1.5."),
    ] = None,
    question_set: Annotated[
        str | None, typer.Option("--set", metavar="NAME", help="Which question file of a v1 folder or zip.")
    ] = None,
    preset: Annotated[
        Preset | None,
        typer.Option(
            metavar="paper", help="The paper's protocol: 1,000 commonsensical questions, no backdoor ones, no graph."
        ),
    ] = None,
    *,
    options: RunOptions,
) -> None:
    """Score the CLadder benchmark."""
    from whyso.evaluation.cladder import read_cladder

    options.run(read_cladder(path, question_set, "commonsense" if preset else "balanced"), preset=preset)


@eval_app.command("questions")
@with_run_options
def eval_questions(
    file: Annotated[Path, typer.Argument(metavar="FILE", help="CSV, JSON Lines or JSON with a `question` column.")],
    tolerance: Annotated[
        float, typer.Option(metavar="X", help="How far a number may be from its `value` label.")
    ] = DEFAULT_TOLERANCE,
    *,
    options: RunOptions,
) -> None:
    """Score your own questions."""
    from whyso.evaluation.questions import read_questions

    options.run(read_questions(file), tolerance=tolerance)


@eval_app.command("corr2cause")
@with_run_options
def eval_corr2cause(
    path: Annotated[Path, typer.Argument(metavar="PATH", help="CSV with the columns `input` and `label`.")],
    *,
    options: RunOptions,
) -> None:
    """Score the Corr2Cause benchmark."""
    from whyso.evaluation.corr2cause import read_corr2cause

    options.run(read_corr2cause(path))
