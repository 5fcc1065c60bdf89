"""The options that every benchmark of questions takes, and the run that they describe."""

import inspect
from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import typer

from whyso.cli.options import Concurrency, Limit, MethodOption, ModelOption, Out, Samples, Strict, SummaryAsJson
from whyso.evaluation.settings import DEFAULT_TOLERANCE, Settings

if TYPE_CHECKING:
    from whyso.evaluation.benchmark import Benchmark


@dataclass(frozen=True)
class RunOptions:
    """Each field is an option."""

    out: Out = None
    method: MethodOption = "auto"
    model: ModelOption = None
    samples: Samples = None
    strict: Strict = False
    limit: Limit = None
    concurrency: Concurrency = 1
    as_json: SummaryAsJson = False

    def run(self, benchmark: "Benchmark", tolerance: float = DEFAULT_TOLERANCE) -> None:
        from whyso.cli.evaluation_view import show_progress, show_summary
        from whyso.evaluation.folder import unused_folder
        from whyso.evaluation.runner import evaluate

        settings = Settings(self.method, self.strict, self.limit, self.concurrency, tolerance, self.model, self.samples)
        folder = unused_folder(self.out, benchmark.name)
        with show_progress(benchmark.source) as on_result:
            summary = evaluate(benchmark, settings, folder, on_result)
        if self.as_json:
            typer.echo(summary.model_dump_json(indent=2, ensure_ascii=True))
        else:
            show_summary(summary, folder)
        if summary.counts.failed:
            raise typer.Exit(1)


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
