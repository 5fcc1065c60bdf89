"""Settles everything that the options and the environment leave open, before a run writes or pays for anything."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any

from whyso.evaluation.benchmark import Benchmark, Question
from whyso.evaluation.plan import Plan, plan_of
from whyso.evaluation.presets import PAPER_SEED, PAPER_TEMPERATURE, chosen_questions
from whyso.evaluation.settings import Settings
from whyso.graphs import entry
from whyso.problem.errors import InvalidInput

if TYPE_CHECKING:
    from whyso.graphs.context import Options
    from whyso.llm.settings import ModelSettings


@dataclass(frozen=True)
class Prepared:
    """The questions to ask, and how. `options` are those of the methods."""

    plan: Plan
    questions: Sequence[Question]
    options: "Options | None"


def prepare(benchmark: Benchmark, settings: Settings) -> Prepared:
    """Raises InvalidInput for a bad setting, and NotSetUp where a method needs a model and none is named."""
    if settings.preset and settings.seed is None:
        settings = replace(settings, seed=PAPER_SEED)
    if settings.seed is not None and not (settings.preset or settings.limit):
        raise InvalidInput("--seed draws the questions of --limit or --preset at random. Give one of them too.")
    named = [entry.model_for(method, model) for method in settings.methods for model in settings.models]
    models = tuple(dict.fromkeys(model for model in named if isinstance(model, str)))
    methods = tuple(dict.fromkeys(settings.methods))
    settings = replace(
        settings,
        method=methods if len(methods) > 1 else methods[0],
        model=models if len(models) > 1 else next(iter(models), None),
    )
    options = None
    recorded: dict[str, Any] = {}
    if models:
        from whyso.graphs.context import Options
        from whyso.graphs.with_model import read_settings

        options = Options.read(samples=settings.samples)
        recorded = read_settings(settings.samples) | {"temperature": model_settings(settings).temperature}
    questions = chosen_questions(benchmark, settings)
    return Prepared(plan_of(benchmark, questions, settings, recorded), questions, options)


def model_settings(settings: Settings) -> "ModelSettings":
    """The environment's. Where it is silent, a preset sets the temperature, and --concurrency gets its calls."""
    from whyso.llm.settings import ModelSettings

    read = ModelSettings.read()
    defaults = {"concurrent_calls": max(read.concurrent_calls, settings.concurrency or 1)}
    given = defaults | ({"temperature": PAPER_TEMPERATURE} if settings.preset else {})
    return read.model_copy(update={name: value for name, value in given.items() if name not in read.model_fields_set})
