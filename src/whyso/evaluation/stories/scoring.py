"""Each system's scores, their intervals, and how far it is from the first system on the same stories."""

from collections.abc import Mapping, Sequence

import numpy as np
from pydantic import BaseModel, Field

from whyso.evaluation.stories.metrics import Figures, figures, score
from whyso.evaluation.stories.sets import StorySet
from whyso.evaluation.stories.settings import Metric
from whyso.graphs.stories.sentences import gist, one_line

_RESAMPLES = 2_000
_DIGITS = 4


class Difference(BaseModel):
    """A score less the first system's, with a paired 95% interval."""

    value: float
    interval: tuple[float, float]


class Scores(BaseModel):
    """How one prompt form, file of predictions or baseline came out, all in percent."""

    metrics: dict[Metric, float] = {}
    intervals: dict[Metric, tuple[float, float]] = Field(default={}, description="95%, by resampling the stories.")
    differences: dict[Metric, Difference] = Field(default={}, description="Empty for the first system.")
    copies: float = Field(description="Outputs that repeat the given ending, case and punctuation aside.")
    empty: float = Field(description="Stories with no output, which score 0.")


def scores_of(
    stories: StorySet, outputs: Mapping[str, Sequence[str]], metrics: Sequence[Metric], seed: int
) -> tuple[dict[str, Scores], Scores]:
    """The scores of each named system, and of the baseline that returns each story's ending unchanged."""
    endings = [one_line(item.parts["ending"]) for item in stories.items]
    references = [list(map(one_line, item.references)) for item in stories.items]
    systems = [*outputs.values(), endings]
    scored = [
        Scores(
            copies=_percent([bool(text) and gist(text) == gist(old) for text, old in zip(texts, endings, strict=True)]),
            empty=_percent([not text for text in texts]),
        )
        for texts in systems
    ]
    for metric in metrics:
        rows = figures(metric, systems, references)
        values, resampled = [score(metric, own) for own in rows], _resampled(metric, rows, seed)
        for place, scores in enumerate(scored):
            scores.metrics[metric] = round(values[place], _DIGITS)
            scores.intervals[metric] = _interval(resampled[place])
            if place:
                gap = round(values[place] - values[0], _DIGITS)
                scores.differences[metric] = Difference(value=gap, interval=_interval(resampled[place] - resampled[0]))
    return dict(zip(outputs, scored, strict=False)), scored[-1]


def _resampled(metric: Metric, rows: Sequence[Figures], seed: int) -> Figures:
    """A row of scores for each system. All are scored on the same draws, which is what pairs them."""
    generator, count = np.random.default_rng(seed), len(rows[0])
    draws = (generator.integers(count, size=count) for _ in range(_RESAMPLES))
    return np.array([[score(metric, own[draw]) for own in rows] for draw in draws]).T


def _interval(values: Figures) -> tuple[float, float]:
    low, high = np.percentile(values, [2.5, 97.5])
    return round(float(low), _DIGITS), round(float(high), _DIGITS)


def _percent(flags: Sequence[bool]) -> float:
    return round(100 * sum(flags) / len(flags), _DIGITS)
