"""Runs an evaluation of stories."""

from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from dataclasses import asdict, replace
from importlib.metadata import version
from pathlib import Path
from typing import Any, Literal

from pydantic import BaseModel, Field

from whyso.evaluation.stories.asking import Job, ask_all
from whyso.evaluation.stories.folder import Folder, Plan, StoryResult, digest, opened
from whyso.evaluation.stories.metrics import check_installed
from whyso.evaluation.stories.predictions import read_predictions
from whyso.evaluation.stories.scoring import Scores, scores_of
from whyso.evaluation.stories.sets import TASKS, Item, StorySet
from whyso.evaluation.stories.settings import Metric, Name, StorySettings
from whyso.graphs.story_entry import story_model
from whyso.llm.loop import wait_for
from whyso.problem.answer import Answer, Usage
from whyso.problem.errors import InvalidInput, ModelFailed
from whyso.problem.stories import REQUESTS

# Called with each new result, how many of the model's are done, and how many there will be.
OnResult = Callable[[StoryResult, int, int], None]


class StorySummary(BaseModel):
    """summary.json."""

    format_version: Literal[1] = 1
    whyso_version: str
    benchmark: Name
    source: str
    data_sha256: str = Field(description="Of the chosen stories and their references.")
    settings: StorySettings
    model: str | None
    model_settings: dict[str, Any]
    usage: Usage = Field(description="The sum over the results, whichever run paid for them.")
    reused: int = Field(description="Results that an earlier run had left in the folder.")
    stories: int = Field(description="Those scored: the ones that every system finished.")
    failed: int = Field(description="Stories left out because a call failed.")
    metrics: dict[Metric, float] = Field(description="The first system's.")
    copies: float = Field(description="The first system's.")
    systems: dict[str, Scores] = Field(description="Each prompt form, and then each file of predictions.")
    baseline: Scores = Field(description="Of returning the story's ending unchanged.")


def evaluate(
    whole: StorySet, settings: StorySettings, predictions: Sequence[Path], out: Path | None, on_result: OnResult
) -> tuple[StorySummary, Path]:
    """Ask for what the folder lacks, score every system, and write the summary. Without `out`, the plan names it."""
    check_installed(settings.metrics)
    stories = whole.chosen(settings)
    names = _names(predictions, settings)
    given = {name: read_predictions(path, whole, stories) for name, path in zip(names, predictions, strict=True)}
    settings = replace(settings, model=str(story_model(settings.model)) if settings.prompts else None)
    server, model_settings = _model_settings(settings) if settings.model else (None, {})
    plan = Plan(
        benchmark=stories.name,
        stories=digest([asdict(item) for item in stories.items]),
        prompts=list(settings.prompts),
        predictions={name: digest(outputs) for name, outputs in given.items()},
        model=settings.model,
        model_settings=model_settings,
    )
    path = out or Path("runs", f"{stories.name}-{digest([plan.model_dump(), server])[:10]}")
    with opened(path, plan) as folder:
        reused = _ask(stories, settings, folder, on_result)
        results: dict[str, list[StoryResult]]
        results = {form: [folder.results[form, item.id] for item in stories.items] for form in settings.prompts}
        results |= {
            name: [_given(name, item, texts[item.id]) for item in stories.items] for name, texts in given.items()
        }
        folder.write_results(result for own in results.values() for result in own)
        summary = _summary(stories, settings, plan, results, reused)
        folder.write_summary(summary)
    return summary, path


def _names(predictions: Sequence[Path], settings: StorySettings) -> list[str]:
    stems = [path.stem for path in predictions]
    names = stems if len({*stems, *settings.prompts}) == len(stems) + len(settings.prompts) else map(str, predictions)
    if len(distinct := list(dict.fromkeys(names))) < len(predictions) or set(distinct) & set(settings.prompts):
        raise InvalidInput("Each file of predictions needs a name of its own.")
    return distinct


def _model_settings(settings: StorySettings) -> tuple[str | None, dict[str, Any]]:
    """What tells the model's server from others, and what shapes its replies."""
    from whyso.graphs.stories.graph import REPLY_TOKENS, TEMPERATURE
    from whyso.llm.endpoint import endpoint
    from whyso.llm.settings import ModelSettings

    read = ModelSettings.read(completion=settings.completion)
    server = endpoint(str(settings.model), read)
    server.check()
    temperature, tokens = read.in_force(TEMPERATURE, REPLY_TOKENS)
    shape = {"temperature": temperature, "reply_tokens": tokens, "completion": read.completion, "shots": settings.shots}
    return server.identity, shape


def _ask(stories: StorySet, settings: StorySettings, folder: Folder, on_result: OnResult) -> int:
    """Returns the number of results that the folder already held."""
    request, options = REQUESTS[TASKS[stories.name]], {"shots": settings.shots, "completion": settings.completion}
    jobs = [
        Job(item.id, request.of({**item.parts, **options, "prompt": form}))
        for form in settings.prompts
        for item in stories.items
        if (form, item.id) not in folder.results
    ]
    total = len(settings.prompts) * len(stories.items)
    counter = iter(range(total - len(jobs) + 1, total + 1))

    def keep(result: StoryResult) -> None:
        folder.add(result)
        on_result(result, next(counter), total)

    if jobs:
        wait_for(ask_all(jobs, str(settings.model), settings.concurrency, keep))
    return total - len(jobs)


def _given(system: str, item: Item, text: str) -> StoryResult:
    answer = Answer(
        method="predictions",
        status="unverified" if text else "unreadable",
        text=text or None,
        explanation="This output was read from a file." if text else "The file's output is empty.",
    )
    return StoryResult(id=item.id, system=system, story=item.parts, result=answer)


def _summary(
    stories: StorySet, settings: StorySettings, plan: Plan, results: Mapping[str, Sequence[StoryResult]], reused: int
) -> StorySummary:
    every = [result for own in results.values() for result in own]
    failed = {result.id: result.error for result in every if result.error}
    if not (finished := [item for item in stories.items if item.id not in failed]):
        raise ModelFailed(f"{next(iter(failed.values()))}\nNo story was finished, so there is nothing to score.")
    outputs = {name: [one.result.text or "" for one in own if one.id not in failed] for name, own in results.items()}
    systems, baseline = scores_of(replace(stories, items=finished), outputs, settings.metrics, settings.seed)
    usage: Counter[str] = Counter()
    for result in every:
        usage.update(result.result.usage.model_dump())
    first = next(iter(systems.values()))
    return StorySummary(
        whyso_version=version("whyso"),
        benchmark=stories.name,
        source=stories.source,
        data_sha256=plan.stories,
        settings=settings,
        model=settings.model,
        model_settings=plan.model_settings,
        usage=Usage.model_validate(usage),
        reused=reused,
        stories=len(finished),
        failed=len(failed),
        metrics=first.metrics,
        copies=first.copies,
        systems=systems,
        baseline=baseline,
    )
