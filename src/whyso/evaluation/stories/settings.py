"""What an evaluation of stories is asked to do."""

from dataclasses import dataclass
from typing import Literal, get_args

from whyso.problem.methods import Form

Name = Literal["art", "timetravel"]
Metric = Literal["bleu4", "rouge_l", "cider", "bertscore"]
METRICS: tuple[Metric, ...] = get_args(Metric)
# Those of the paper, less the one that needs an extra.
USUAL_METRICS: dict[Name, tuple[Metric, ...]] = {
    "art": ("bleu4", "rouge_l", "cider"),
    "timetravel": ("bleu4", "rouge_l"),
}


@dataclass(frozen=True)
class StorySettings:
    """The options of a run, which summary.json records."""

    prompts: tuple[Form, ...]
    metrics: tuple[Metric, ...]
    shots: int = 0
    completion: bool | None = None
    model: str | None = None
    limit: int | None = None
    sample: int | None = None
    seed: int = 0
    concurrency: int = 1
