"""`whyso estimate`. It imports what it needs when it runs."""

import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from whyso.cli.options import AnswerAsJson
from whyso.cli.printable import printable
from whyso.decoding import parse_json, read_file
from whyso.problem import limits
from whyso.problem.errors import InvalidInput

if TYPE_CHECKING:
    from whyso.problem.answer import Answer, Step

_ARROWS = ("->", "<-", "→", "←", "↔")
_SLOW_BYTES, _SLOW_ROWS = 2_000_000, 50_000


def _option(metavar: str, text: str) -> typer.models.OptionInfo:
    option: typer.models.OptionInfo = typer.Option(metavar=metavar, help=text, show_default=False)
    return option


def estimate(
    file: Annotated[Path, typer.Argument(metavar="FILE", help="A CSV, TSV, Parquet or Excel file.")],
    treatment: Annotated[str | None, _option("COLUMN", "The column whose effect is wanted.")] = None,
    outcome: Annotated[str | None, _option("COLUMN", "The column that it may affect.")] = None,
    graph: Annotated[list[str] | None, _option("EDGES", "Such as 'a -> t, a -> y, t -> y', or a file of them.")] = None,
    adjust: Annotated[list[str] | None, _option("A,B", "The columns that hold every common cause.")] = None,
    instrument: Annotated[str | None, _option("COLUMN", "It moves the outcome only through the treatment.")] = None,
    randomized: Annotated[bool, typer.Option("--randomized", help="The treatment was assigned by chance.")] = False,
    effect: Annotated[str | None, _option("ate|att", "The average effect, or the effect on the treated.")] = None,
    treated: Annotated[str | None, _option("VALUE", "The treatment's value that counts as treated.")] = None,
    control: Annotated[str | None, _option("VALUE", "The value to compare it with, if there are several.")] = None,
    event: Annotated[str | None, _option("VALUE", "The outcome's value whose chance is measured.")] = None,
    categorical: Annotated[list[str] | None, _option("A,B", "Covariates whose numbers are only labels.")] = None,
    unobserved: Annotated[list[str] | None, _option("A,B", "Variables of the graph that were not measured.")] = None,
    outcome_range: Annotated[str | None, _option("LOW,HIGH", "What the outcome can be, for bounds.")] = None,
    query: Annotated[str | None, _option("TEXT", "A query in the notation, for discrete columns.")] = None,
    assume: Annotated[list[str] | None, _option("TEXT", "monotonic(X -> Y) or constant_effect(X -> Y).")] = None,
    seed: Annotated[int, typer.Option(metavar="N", help="For the refutations and the bootstrap.")] = 0,
    plot: Annotated[Path | None, _option("FILE", "Draw overlap and balance in a .png, .svg or .pdf file.")] = None,
    script: Annotated[Path | None, _option("FILE", "Save a .py script that reproduces the number.")] = None,
    as_json: AnswerAsJson = False,
) -> None:
    """Estimate an effect from a table, given a graph, covariates, an instrument or randomization."""
    from whyso.graphs.estimate_entry import estimate_from, table_of
    from whyso.graphs.progress import watched_by
    from whyso.problem.estimates import EstimateRequest, items

    def names(given: list[str] | None) -> list[str]:
        return [name for text in given or () for name in items(text)]

    edges, hidden = _graph(graph or [])
    fields = {"treatment": treatment, "outcome": outcome, "instrument": instrument, "randomized": randomized}
    fields |= {"effect": effect, "treated": treated, "control": control, "event": event, "query": query}
    lists = {"adjust": names(adjust), "categorical": names(categorical), "unobserved": [*names(unobserved), *hidden]}
    others = {"graph": edges, "outcome_range": outcome_range, "assume": assume or [], "seed": seed}
    request = EstimateRequest.of({**fields, **lists, **others})
    _check_target(plot, (".png", ".svg", ".pdf"))
    _check_target(script, (".py",))
    if file.is_file() and file.stat().st_size > _SLOW_BYTES:
        _tell(f"Reading {file}.")
    table = table_of(file)

    def show(step: "Step") -> None:
        if table.rows > _SLOW_ROWS:
            _tell(step.summary)

    with watched_by(show):
        answer = estimate_from(table, request)
    _print(answer, as_json, saved=bool(script))
    _save(answer, plot, script)
    if answer.status in ("unreadable", "inconsistent"):
        raise typer.Exit(1)


def _graph(given: list[str]) -> tuple[list[str], list[str]]:
    """The edges, and the unobserved variables. A file has an edge to a line, or a Problem as JSON."""
    from whyso.problem.problem import Problem

    edges, hidden = [], []
    for text in given:
        source = "The graph"
        if not any(arrow in text for arrow in _ARROWS):
            source, text = text, read_file(Path(text), limits.PROBLEM_BYTES)
        if text.lstrip().startswith(("{", "[")):
            document = parse_json(text, source)
            problem = Problem.of({"query": "", **(document if isinstance(document, dict) else {"graph": document})})
            edges += problem.graph
            hidden += problem.unobserved
        else:
            edges += [line for line in text.splitlines() if line.strip() and not line.lstrip().startswith("#")]
        if not edges:
            raise InvalidInput(f"{source} has no edges.")
    return edges, hidden


def _check_target(path: Path | None, endings: tuple[str, ...]) -> None:
    # The ending also keeps a slip from writing over the table.
    if path and path.suffix.lower() not in endings:
        raise InvalidInput(f"{path} should end in {' or '.join(endings)}.")
    if path and not path.parent.is_dir():
        raise InvalidInput(f"Cannot write {path}: there is no folder {path.parent}.")


def _print(answer: "Answer", as_json: bool, *, saved: bool) -> None:
    if as_json:
        typer.echo(answer.model_dump_json(indent=2, ensure_ascii=True))
    else:
        from whyso.cli.answer_view import show_answer

        has_script = any(step.step == "script" for step in answer.trace)
        show_answer(answer, "--script FILE.py saves the script." if has_script and not saved else "")


def _save(answer: "Answer", plot: Path | None, script: Path | None) -> None:
    found = {step.step: step.model_extra or {} for step in answer.trace}
    try:
        if script and "script" in found:
            script.write_text(found["script"]["program"], encoding="utf-8")
        elif script:
            _tell(f"{script} was not written, since DoWhy made no estimate.")
        if plot and "overlap" in found:
            from whyso.cli.estimate_plots import draw

            draw(found["overlap"], found.get("balance"), plot)
        elif plot:
            _tell(f"{plot} was not written, since there are no covariates to plot.")
    except OSError as error:
        raise InvalidInput(f"Cannot write {error.filename}: {error.strerror}.") from None


def _tell(line: str) -> None:
    print(printable(line), file=sys.stderr, flush=True)
