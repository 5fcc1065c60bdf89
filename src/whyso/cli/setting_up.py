"""The commands that set whyso up and check it. Each imports what it needs when it runs."""

from collections.abc import Callable
from typing import Annotated

import typer

from whyso.cli.printable import printable
from whyso.problem.errors import NotSetUp, WhysoError

sandbox_app = typer.Typer(no_args_is_help=True, rich_markup_mode=None, help="Set up the sandbox of causal-pot.")

_SECONDS_FOR_THE_MODEL = 60


@sandbox_app.command("build")
def build_sandbox() -> None:
    """Build the sandbox's Docker image, and print its name."""
    from whyso.sandbox.building import build, image_name
    from whyso.sandbox.engine import connect
    from whyso.sandbox.settings import SandboxSettings

    settings = SandboxSettings.read()
    build(connect(), settings)
    typer.echo(image_name(settings))


def doctor(
    model: Annotated[str | None, typer.Option(metavar="NAME", help="The model to try. Default: WHYSO_MODEL.")] = None,
) -> None:
    """Check the reader, the model, Docker, the sandbox and what tables need."""
    reader_works = _report("Reader", _check_reader)
    model_works = _report("Model", lambda: _check_model(model))
    sandbox_works = _report("Docker", _check_docker)
    if sandbox_works:
        sandbox_works = _report("Sandbox", _check_sandbox)
    else:
        _print_line("--", "Sandbox", "Its image cannot be checked without Docker.")
    _report("Tables", _check_tables)
    if not (reader_works and model_works and sandbox_works):
        raise typer.Exit(1)


def _report(part: str, check: Callable[[], tuple[str, str]]) -> bool:
    try:
        mark, finding = check()
    except WhysoError as error:
        mark, finding = "FIX", str(error)
    _print_line(mark, part, finding)
    return mark != "FIX"


def _print_line(mark: str, part: str, finding: str) -> None:
    typer.echo(f"{mark:4}{part:8} {printable(finding)}")


def _check_reader() -> tuple[str, str]:
    from whyso.reader.embedding import embed

    embed("a cause")
    return "ok", "Its weights load."


def _check_model(named: str | None) -> tuple[str, str]:
    from whyso.llm.choice import chosen_model

    if (model := chosen_model(named)) is None:
        return "--", "None is set, so only the built-in reader answers. To use one, set WHYSO_MODEL."

    from whyso.llm.chat import Chat, Message
    from whyso.llm.loop import wait_for
    from whyso.llm.settings import ModelSettings

    settings = ModelSettings.read(cache=False, retries=0, reply_tokens=16, call_seconds=_SECONDS_FOR_THE_MODEL)
    wait_for(Chat(model, settings).reply([Message("user", "Reply with one word.")], temperature=0))
    return "ok", f"{model} replies."


def _check_tables() -> tuple[str, str]:
    from whyso.graphs.estimate_entry import NO_EXTRA, has_extra

    return ("ok", "The `estimate` extra is installed.") if has_extra() else ("--", NO_EXTRA)


def _check_docker() -> tuple[str, str]:
    from whyso.sandbox.engine import connect

    return "ok", f"The engine answers, with API version {connect().api_version}."


def _check_sandbox() -> tuple[str, str]:
    import asyncio

    from whyso.sandbox.building import image_name, is_built
    from whyso.sandbox.engine import connect
    from whyso.sandbox.pool import shared_sandbox
    from whyso.sandbox.settings import SandboxSettings

    settings = SandboxSettings.read()
    if not is_built(connect(), settings):
        raise NotSetUp("Its image is not built. Run `whyso sandbox build`, or let the first use of causal-pot do it.")
    run = asyncio.run(shared_sandbox().run("import dowhy; print(dowhy.__version__)"))
    if run.failure:
        raise NotSetUp(f"It cannot load DoWhy. {run.reason} Check the settings that start with WHYSO_SANDBOX_.")
    return "ok", f"{image_name(settings)} runs DoWhy {run.output.strip()}."
