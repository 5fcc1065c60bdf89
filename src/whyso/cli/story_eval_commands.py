"""`whyso eval art` and `whyso eval timetravel`. They import what they need when they run."""

from collections.abc import Callable
from pathlib import Path
from typing import Annotated

import typer

from whyso.cli.options import SummaryAsJson
from whyso.cli.story_options import Completion, Shots, picked
from whyso.evaluation.stories.settings import METRICS, USUAL_METRICS, Name, StorySettings
from whyso.problem.errors import InvalidInput
from whyso.problem.methods import FORMS

Forms = Annotated[
    list[str] | None,
    typer.Option(metavar="FORMS", help=f"One or several of {', '.join(FORMS)}, or all. Default: code."),
]
# A list, so that a second one is refused and not silently taken for the first.
Models = Annotated[
    list[str] | None, typer.Option(metavar="NAME", help="A language model at OPENAI_BASE_URL. Default: WHYSO_MODEL.")
]
Predictions = Annotated[
    list[Path] | None, typer.Option(metavar="FILE", help="Score these outputs. With no --prompt, no model is asked.")
]
Metrics = Annotated[
    list[str] | None,
    typer.Option(metavar="NAMES", help=f"Some of {', '.join(METRICS)}, or all. Default: the paper's but bertscore."),
]
Out = Annotated[
    Path | None, typer.Option(metavar="DIR", help="Folder for the results. Default: one in runs/ for these settings.")
]


def add_story_benchmarks(eval_app: typer.Typer) -> None:
    eval_app.command("art", help="Score explanations on the ART benchmark.")(_command("art"))
    eval_app.command("timetravel", help="Score rewritten endings on the TimeTravel benchmark.")(_command("timetravel"))


def _command(name: Name) -> Callable[..., None]:
    def command(
        path: Annotated[Path, typer.Argument(metavar="PATH", help="The published file, or a folder that holds it.")],
        out: Out = None,
        prompt: Forms = None,
        shots: Shots = 0,
        completion: Completion = None,
        model: Models = None,
        predictions: Predictions = None,
        references: Annotated[
            Path | None,
            typer.Option(metavar="FILE", hidden=name != "art", help="Default: art-references.json beside the stories."),
        ] = None,
        metrics: Metrics = None,
        sample: Annotated[int | None, typer.Option(min=1, metavar="N", help="Draw N stories at random.")] = None,
        seed: Annotated[int, typer.Option(min=0, metavar="N", help="For the sample and the intervals.")] = 0,
        limit: Annotated[int | None, typer.Option(min=1, metavar="N", help="Take only the first N stories.")] = None,
        concurrency: Annotated[int, typer.Option(min=1, metavar="N", help="Make up to N calls at a time.")] = 1,
        as_json: SummaryAsJson = False,
    ) -> None:
        if references and name != "art":
            raise InvalidInput("--references is for ART. TimeTravel's are in its own file.")
        named = model[0] if model else None
        if len(model or ()) > 1 or "," in (named or ""):
            raise InvalidInput("Stories are scored with one --model at a time. Run the command once for each.")
        forms = picked(prompt, FORMS, "--prompt") or (() if predictions else ("code",))
        chosen = picked(metrics, METRICS, "--metrics") or USUAL_METRICS[name]
        settings = StorySettings(forms, chosen, shots, completion, named, limit, sample, seed, concurrency)

        from whyso.cli.story_eval_view import show_progress, show_summary
        from whyso.evaluation.stories.runner import evaluate
        from whyso.evaluation.stories.sets import read_stories

        stories = read_stories(name, path, references)
        summary, folder = evaluate(stories, settings, predictions or [], out, show_progress(stories.source))
        if as_json:
            typer.echo(summary.model_dump_json(indent=2, ensure_ascii=True))
        else:
            show_summary(summary, folder)
        if summary.failed:
            raise typer.Exit(1)

    return command
