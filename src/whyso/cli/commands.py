"""The commands and their options. Each imports what it needs when it runs, so that `--help` stays fast."""

import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from whyso.cli.estimate_command import estimate
from whyso.cli.eval_commands import eval_app
from whyso.cli.finetuning import finetune
from whyso.cli.making_commands import generate, memorization, perturb, report
from whyso.cli.options import AnswerAsJson, MethodOption, ModelOption, Samples, Strict
from whyso.cli.rating_commands import ratings_app
from whyso.cli.setting_up import doctor, sandbox_app
from whyso.cli.story_commands import explain, rewrite
from whyso.cli.story_eval_commands import add_story_benchmarks
from whyso.decoding import parse_json, read_file, read_stream
from whyso.problem import limits
from whyso.problem.errors import InvalidInput
from whyso.problem.methods import Method

if TYPE_CHECKING:
    from whyso.problem.answer import Answer

# Plain help, because loading Rich to draw it takes longer than everything else together.
app = typer.Typer(
    add_completion=False,
    no_args_is_help=True,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
    context_settings={"help_option_names": ["-h", "--help"]},
)
app.add_typer(eval_app, name="eval")
app.add_typer(ratings_app, name="ratings")
app.add_typer(sandbox_app, name="sandbox")
add_story_benchmarks(eval_app)

_STANDARD_INPUT = "Standard input"
_MOST_BYTES_IN_A_CHARACTER = 4
_TRY_A_MODEL = "A language model can read freer wording. Name one with WHYSO_MODEL or --model."


def _print_version(wanted: bool) -> None:
    if wanted:
        from importlib.metadata import version

        typer.echo(f"whyso {version('whyso')}")
        raise typer.Exit


@app.callback()
def whyso(
    version: Annotated[
        bool, typer.Option("--version", callback=_print_version, is_eager=True, help="Print the version and exit.")
    ] = False,
) -> None:
    """Answers causal questions exactly and shows its work."""


@app.command()
def ask(
    text: Annotated[str, typer.Argument(metavar="TEXT", help="The question, or - to read it from standard input.")],
    data: Annotated[
        str | None, typer.Option(metavar="FILE", help="A table that the question is about: CSV, TSV, Parquet or Excel.")
    ] = None,
    method: MethodOption = "auto",
    model: ModelOption = None,
    samples: Samples = None,
    strict: Strict = False,
    as_json: AnswerAsJson = False,
) -> None:
    """Answer a question written in English."""
    if text == "-":
        text = _read_standard_input(limits.QUESTION_CHARACTERS * _MOST_BYTES_IN_A_CHARACTER)
    # Python hands over bytes that it could not decode as surrogates.
    if any("\ud800" <= character <= "\udfff" for character in text):
        raise InvalidInput("The question holds bytes that are not text in this terminal's encoding.")

    from whyso.graphs import entry

    answer = entry.ask(text, data=data, method=method, model=model, strict=strict, samples=samples)
    a_model_may_help = answer.status == "unreadable" and method == "auto" and not entry.model_for(method, model)
    _print_answer(answer, as_json, _TRY_A_MODEL if a_model_may_help else "")


@app.command()
def solve(
    file: Annotated[str, typer.Argument(metavar="FILE", help="A Problem as JSON, or - to read standard input.")],
    as_json: AnswerAsJson = False,
) -> None:
    """Solve a problem written in the notation."""
    from whyso.problem.problem import Problem

    if file == "-":
        document = parse_json(_read_standard_input(limits.PROBLEM_BYTES), _STANDARD_INPUT)
    else:
        document = parse_json(read_file(Path(file), limits.PROBLEM_BYTES), file)
    problem = Problem.of(document)

    from whyso.graphs import entry

    _print_answer(entry.solve(problem), as_json)


@app.command()
def serve(
    port: Annotated[int, typer.Option(min=0, max=65535, metavar="N", help="The port; 0 takes any free one.")] = 8000,
    host: Annotated[str, typer.Option(metavar="ADDRESS", help="The address to listen on.")] = "127.0.0.1",
    method: Annotated[
        Method, typer.Option(metavar="NAME", help="How to answer a request that names no method.")
    ] = "auto",
    model: ModelOption = None,
    allow_no_key: Annotated[
        bool, typer.Option("--allow-no-key", help="Listen beyond loopback even if WHYSO_API_KEY is not set.")
    ] = False,
) -> None:
    """Serve ask, solve, estimate, explain and rewrite over HTTP."""
    from whyso.server.listening import listen

    listen(host, port, method, model, allow_no_key=allow_no_key)


@app.command()
def mcp(
    method: Annotated[Method, typer.Option(metavar="NAME", help="How to answer a call that names no method.")] = "auto",
    model: ModelOption = None,
) -> None:
    """Offer ask, solve, estimate, explain and rewrite to an MCP client, over standard input and output."""
    from whyso.agents.mcp_server import serve_stdio

    serve_stdio(method, model)


app.command()(estimate)
app.command()(explain)
app.command()(rewrite)
app.command()(generate)
app.command()(perturb)
app.command()(memorization)
app.command()(report)
app.command()(finetune)
app.command()(doctor)


def _read_standard_input(most_bytes: int) -> str:
    if sys.stdin is None:
        raise InvalidInput("Standard input is closed.")
    return read_stream(sys.stdin.buffer, _STANDARD_INPUT, most_bytes)


def _print_answer(answer: "Answer", as_json: bool, advice: str = "") -> None:
    if as_json:
        typer.echo(answer.model_dump_json(indent=2, ensure_ascii=True))
    else:
        from whyso.cli.answer_view import show_answer

        show_answer(answer, advice)
    if answer.status in ("unreadable", "inconsistent"):
        raise typer.Exit(1)
