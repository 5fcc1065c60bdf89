"""The options that every benchmark of questions takes."""

import inspect
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from whyso.cli.options import Limit, Samples, Strict, SummaryAsJson
from whyso.evaluation.settings import DEFAULT_TOLERANCE, Preset, Price, Settings
from whyso.problem.errors import InvalidInput
from whyso.problem.methods import METHODS, Method

if TYPE_CHECKING:
    from whyso.evaluation.benchmark import Benchmark

_MOST_AT_A_TIME = 1000


def _option(metavar: str, text: str, **limits: Any) -> Any:
    return typer.Option(metavar=metavar, help=text, **limits)


@dataclass(frozen=True)
class RunOptions:
    """Each field is an option."""

    out: Annotated[Path | None, _option("DIR", "Folder for the results, new or to continue. Default: in runs/.")] = None
    method: Annotated[
        list[str] | None, _option("NAME", f"How to answer: {', '.join(METHODS)}. Several make a grid. Default: auto.")
    ] = None
    model: Annotated[
        list[str] | None, _option("NAME", "A model at OPENAI_BASE_URL. Several make a grid. Default: WHYSO_MODEL.")
    ] = None
    samples: Samples = None
    strict: Strict = False
    limit: Limit = None
    seed: Annotated[int | None, _option("N", "Draw the questions of --limit or --preset with this seed.", min=0)] = None
    concurrency: Annotated[
        int | None, _option("N", "Answer up to N questions at a time. Default with a model: 1.", min=1)
    ] = None
    ray: Annotated[str | None, _option("ADDRESS", "Spread the questions over this Ray cluster.")] = None
    price: Annotated[
        list[str] | None, _option("MODEL=IN/OUT", "A model's price for a million tokens in and out, as gpt-4o=2.5/10.")
    ] = None
    max_calls: Annotated[int | None, _option("N", "Stop when the run has made N calls.", min=1)] = None
    max_tokens: Annotated[int | None, _option("N", "Stop when the run has used N tokens.", min=1)] = None
    max_cost: Annotated[float | None, _option("X", "Stop when the run has cost X. Needs --price.")] = None
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Estimate calls, tokens and cost; ask nothing.")] = False
    as_json: SummaryAsJson = False

    def run(self, benchmark: "Benchmark", tolerance: float = DEFAULT_TOLERANCE, preset: Preset | None = None) -> None:
        from whyso.cli.evaluating import evaluate_and_show, show_dry_run
        from whyso.evaluation.folder import default_folder, stored_prices
        from whyso.evaluation.preparing import prepare
        from whyso.evaluation.presets import PAPER_QUESTIONS
        from whyso.evaluation.spending import Budget

        settings = Settings(
            method=tuple(map(_method, _listed(self.method))) or "auto",
            model=_listed(self.model) or None,
            strict=self.strict,
            limit=self.limit,
            concurrency=self.concurrency and min(self.concurrency, _MOST_AT_A_TIME),
            tolerance=tolerance,
            samples=self.samples,
            preset=preset,
            seed=self.seed,
        )
        prepared = prepare(benchmark, settings)
        prices = dict(_price(text, prepared.plan.settings) for text in self.price or ())
        folder = self.out or default_folder(prepared.plan, prices)
        budget = Budget(self.max_calls, self.max_tokens, self.max_cost, stored_prices(folder, prepared.plan) | prices)
        budget.check(prepared.plan.settings.cells)
        if preset and prepared.plan.questions < (wanted := self.limit or PAPER_QUESTIONS):
            typer.echo(f"Only {prepared.plan.questions:,} questions fit the preset, not {wanted:,}.", err=True)
        if self.dry_run:
            show_dry_run(prepared, folder, budget, self.as_json)
        else:
            evaluate_and_show(prepared, folder, budget, self.ray, self.as_json)


def with_run_options(command: Callable[..., None]) -> Callable[..., None]:
    """Show Typer the fields of RunOptions in place of the command's `options`."""
    shared = inspect.signature(RunOptions).parameters
    own = [parameter for parameter in inspect.signature(command).parameters.values() if parameter.name != "options"]
    parameters = [*own, *shared.values()]

    def gathering(**given: Any) -> None:
        options = RunOptions(**{name: given.pop(name) for name in shared})
        command(**given, options=options)

    gathering.__doc__ = command.__doc__
    gathering.__annotations__ = {parameter.name: parameter.annotation for parameter in parameters}
    vars(gathering)["__signature__"] = inspect.Signature(parameters)
    return gathering


def _listed(values: list[str] | None) -> tuple[str, ...]:
    """The option may be repeated, or hold several values between commas."""
    return tuple(name.strip() for value in values or () for name in value.split(","))


def _method(name: str) -> Method:
    for method in METHODS:
        if method == name:
            return method
    raise InvalidInput(f"There is no method {name!r}. The methods are {', '.join(METHODS)}.")


def _price(text: str, settings: Settings) -> tuple[str, Price]:
    """With one model, its name may be left out."""
    model, _, amounts = text.rpartition("=")
    model = model.strip() or (settings.model if isinstance(settings.model, str) else "")
    try:
        sent, received = (float(amount.strip().removeprefix("$")) for amount in amounts.split("/"))
    except ValueError:
        model = ""
    if not model:
        raise InvalidInput(f"--price {text} is not MODEL=IN/OUT, such as gpt-4o=2.5/10, for a million tokens.")
    return model, Price(sent, received)
