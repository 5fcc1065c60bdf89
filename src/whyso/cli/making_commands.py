"""`generate`, `perturb`, `memorization` and `report`. Each imports what it needs when it runs."""

from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from whyso.cli.options import Concurrency, ModelOption
from whyso.cli.printable import printable
from whyso.problem.errors import InvalidInput, NotSetUp

if TYPE_CHECKING:
    from whyso.evaluation.benchmark import Benchmark

# A file of this many stays well within what `eval` reads.
_MOST_GENERATED = 200_000
_MOST_COMPLETIONS = 1_000
_CLADDER = "It is the causal reasoning benchmark of Jin et al. (2023), at https://github.com/causalNLP/cladder."


class Kind(StrEnum):
    anticommonsensical = "anticommonsensical"
    nonsensical = "nonsensical"


Layout = Literal["questions", "cladder", "calm", "counterbench", "corr2cause"]
Source = Annotated[Path, typer.Argument(metavar="FILE", help="The questions, as `whyso eval` takes them.")]
BenchmarkOption = Annotated[
    Layout,
    typer.Option(
        "--benchmark", metavar="NAME", help="FILE's format: questions, cladder, calm, counterbench, corr2cause."
    ),
]
NewFile = Annotated[Path, typer.Option(metavar="FILE", help="The new question file, ending in .jsonl.")]


def generate(
    out: NewFile,
    count: Annotated[int, typer.Option(min=1, max=_MOST_GENERATED, metavar="N", help="How many questions.")] = 1000,
    seed: Annotated[
        int | None, typer.Option(min=0, metavar="N", help="The same seed gives the same file. Default: a new one.")
    ] = None,
    rung: Annotated[
        list[int] | None, typer.Option(min=1, max=3, metavar="N", help="Only this rung, 1 to 3. May be repeated.")
    ] = None,
) -> None:
    """Make fresh, labelled questions from random causal models."""
    import secrets

    from whyso.cli.making_view import progress
    from whyso.evaluation.making.files import check_unused, json_lines
    from whyso.evaluation.making.generating import generated

    check_unused(out, ".jsonl", ".ndjson")
    seed = secrets.randbelow(10**9) if seed is None else seed
    with json_lines(out) as write, progress() as advance:
        for done, row in enumerate(generated(count, seed, rung or (1, 2, 3)), 1):
            write(row)
            advance(done, count)
    typer.echo(printable(f"Wrote {count:,} question{'s' * (count > 1)} to {out}, with the seed {seed}."))


def perturb(
    file: Source,
    out: NewFile,
    benchmark: BenchmarkOption = "questions",
    variant: Annotated[
        list[Kind] | None, typer.Option(metavar="NAME", help="anticommonsensical or nonsensical. Default: both.")
    ] = None,
    model: Annotated[
        str | None, typer.Option(metavar="NAME", help="Have this model rewrite them. Default: rename with no model.")
    ] = None,
    seed: Annotated[int, typer.Option(min=0, metavar="N", help="Chooses the new names.")] = 0,
    limit: Annotated[int | None, typer.Option(min=1, metavar="N", help="Convert only the first N questions.")] = None,
    concurrency: Annotated[int, typer.Option(min=1, metavar="N", help="With a model, convert N at a time.")] = 1,
) -> None:
    """Add anti-commonsensical and nonsensical variants of questions."""
    from whyso.cli.making_view import progress, show_perturbed
    from whyso.evaluation.making import perturbing
    from whyso.llm.choice import chosen_model

    questions = _read(file, benchmark).questions[:limit]
    if benchmark == "questions":
        questions = perturbing.with_every_column(questions, file)
    kinds = [kind.value for kind in Kind if kind in (variant or Kind)]
    how = perturbing.Perturbing(kinds, seed, None if model is None else str(chosen_model(model)), concurrency)
    with progress() as advance:
        outcome = perturbing.perturb(questions, out, how, lambda done: advance(done, len(questions)))
    show_perturbed(outcome, out)
    if not outcome.converted or outcome.reasons[perturbing.MODEL_FAILED]:
        raise typer.Exit(1)


def memorization(
    file: Source,
    benchmark: BenchmarkOption = "questions",
    model: ModelOption = None,
    name: Annotated[
        str | None,
        typer.Option(metavar="TEXT", help="The data set's published name. Default: the benchmark's or file's."),
    ] = None,
    about: Annotated[str, typer.Option(metavar="TEXT", help="Its address and description, to jog the model.")] = "",
    limit: Annotated[
        int, typer.Option(min=1, max=_MOST_COMPLETIONS, metavar="N", help="How many questions, chosen at random.")
    ] = 50,
    seed: Annotated[int, typer.Option(min=0, metavar="N", help="Chooses the questions.")] = 0,
    concurrency: Concurrency = 1,
    as_json: Annotated[bool, typer.Option("--json", help="Print the scores and every completion as JSON.")] = False,
) -> None:
    """Test whether a model has memorized a file of questions."""
    from whyso.cli.making_view import progress, show_findings
    from whyso.llm.choice import chosen_model

    if (chosen := chosen_model(model)) is None:
        raise NotSetUp("The test needs a language model, and none is set. Name one with WHYSO_MODEL or --model.")
    if name is not None and not name.strip():
        raise InvalidInput("--name is empty.")

    from whyso.evaluation.memorization.testing import Probe, probe

    names = {"cladder": "CLadder", "calm": "CaLM", "counterbench": "CounterBench", "corr2cause": "Corr2Cause"}
    about = about or (_CLADDER if benchmark == "cladder" else "")
    how = Probe(str(chosen), name or names.get(benchmark, file.stem), about, limit, seed, concurrency)
    questions = _read(file, benchmark)
    with progress() as advance:
        findings = probe(questions, how, advance)
    if as_json:
        typer.echo(findings.model_dump_json(indent=2, ensure_ascii=True))
    else:
        show_findings(findings)
    if any(completion.error for completion in findings.completions):
        raise typer.Exit(1)


def report(
    folder: Annotated[Path, typer.Argument(metavar="DIR", help="The folder of an evaluation, finished or not.")],
) -> None:
    """Write an evaluation's report again, from its stored results."""
    from whyso.evaluation.report.writing import write_report

    typer.echo(printable(f"The report is {write_report(folder)}"))


def _read(path: Path, layout: Layout) -> "Benchmark":
    from importlib import import_module

    benchmark: Benchmark = getattr(import_module(f"whyso.evaluation.{layout}"), f"read_{layout}")(path)
    return benchmark
