"""The counts and percentages of a run."""

from collections import Counter, defaultdict
from typing import Any, Literal

from pydantic import BaseModel, Field

from whyso.evaluation.scoring import Outcome, Result
from whyso.evaluation.settings import Cell, Price, Settings
from whyso.problem.answer import Usage
from whyso.problem.methods import Method

BLANK = "(none)"

# Each outcome, with whether the question has a label: one that has none can still fail.
Outcomes = Counter[tuple[Outcome, bool]]


class Counts(BaseModel):
    """How a set of questions came out."""

    questions: int
    right: int = 0
    wrong: int = 0
    declined: int = 0
    failed: int = 0
    unlabelled: int = 0
    accuracy: float | None = Field(description="Right, in percent of all that have a label.")


class Scores(BaseModel):
    """How a run, or one cell of its grid, came out."""

    model: str | None = None
    usage: Usage = Field(default_factory=Usage, description="The sum over the questions.")
    cost: float | None = Field(default=None, description="Null where a model has no price.")
    metrics: dict[str, float | None] = Field(description="In percent of the questions that have a label.")
    counts: Counts
    statuses: dict[str, int]
    groups: dict[str, dict[str, Counts]]


class CellScores(Scores):
    """One method with one model."""

    method: Method

    @property
    def cell(self) -> Cell:
        return Cell(self.method, self.model)


class Summary(Scores):
    """summary.json. Its own scores are over all cells together."""

    format_version: Literal[1] = 1
    whyso_version: str
    benchmark: str
    source: str
    data_sha256: str | None = Field(default=None, description="Of the questions asked, with their labels and groups.")
    seed: int | None = None
    settings: Settings
    model_settings: dict[str, Any] = Field(default={}, description="Those that shape the model's answers.")
    prices: dict[str, Price] = Field(default={}, description="By model.")
    seconds: float
    unanswered: int = Field(default=0, description="Results that are still to come, after a budget stopped the run.")
    cells: list[CellScores] = []


class Tally:
    """Counts results as they come, and keeps none of them."""

    def __init__(self) -> None:
        self._outcomes: Outcomes = Counter()
        self._usage: Counter[str] = Counter()
        self._statuses: Counter[str] = Counter()
        self._yeses: Counter[str] = Counter()
        self._groups: dict[str, dict[str, Outcomes]] = defaultdict(lambda: defaultdict(Counter))

    def add(self, result: Result) -> None:
        outcome = result.outcome, result.expected.answer is not None or result.expected.value is not None
        self._outcomes[outcome] += 1
        self._usage.update(result.result.usage.model_dump())
        self._statuses[result.result.status] += 1
        if result.expected.answer is not None:
            labelled, given = result.expected.answer == "yes", result.result.answer == "yes"
            self._yeses.update(labelled=int(labelled), given=int(given), both=int(labelled and given))
        for name, value in result.groups.items():
            self._groups[name][value or BLANK][outcome] += 1

    def scores(self, reports_f1: bool) -> Scores:
        return Scores(
            usage=Usage.model_validate(self._usage),
            metrics={
                "accuracy": _percent(self._outcomes, "right"),
                "wrong": _percent(self._outcomes, "wrong"),
                "declined": _percent(self._outcomes, "declined"),
                "failed": _percent(self._outcomes, "failed"),
                **(_f1(self._yeses) if reports_f1 else {}),
            },
            counts=_counts(self._outcomes),
            statuses=dict(self._statuses.most_common()),
            groups={
                name: {value: _counts(group[value]) for value in sorted(group, key=_numbers_first)}
                for name, group in self._groups.items()
            },
        )


def _counts(outcomes: Outcomes) -> Counts:
    totals = Counter(outcome for outcome, _ in outcomes.elements())
    return Counts.model_validate({**totals, "questions": outcomes.total(), "accuracy": _percent(outcomes, "right")})


def _percent(outcomes: Outcomes, outcome: Outcome) -> float | None:
    labelled = sum(count for (_, has_label), count in outcomes.items() if has_label)
    return round(100 * outcomes[outcome, True] / labelled, 4) if labelled else None


def _f1(yeses: Counter[str]) -> dict[str, float | None]:
    """Of the answer "yes". A question that was declined is not a "yes"."""
    labelled, given = yeses["labelled"], yeses["given"]
    wholes = {"f1": (labelled + given) / 2, "precision": given, "recall": labelled}
    return {name: round(100 * yeses["both"] / whole, 4) if whole else None for name, whole in wholes.items()}


def _numbers_first(value: str) -> tuple[bool, int, str]:
    return (False, len(value), value) if value.isdecimal() else (True, 0, value)
