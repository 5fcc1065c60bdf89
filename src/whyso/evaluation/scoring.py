"""Compares an answer with its labels."""

import re
from typing import Literal

from pydantic import BaseModel, Field

from whyso.evaluation.answering import Attempt
from whyso.evaluation.benchmark import Question
from whyso.evaluation.settings import Cell
from whyso.evaluation.truth import Truth
from whyso.problem.answer import Answer, Verdict
from whyso.problem.methods import Method

Outcome = Literal["right", "wrong", "declined", "failed", "unlabelled"]

# So that a difference of exactly the tolerance does not turn on binary rounding.
_FLOAT_NOISE = 1e-9
_NO_GRID = Cell("auto")


class Expected(BaseModel):
    """A question's labels."""

    answer: Verdict | None
    value: float | None


class Result(BaseModel):
    """One line of results.jsonl."""

    format_version: Literal[1] = 1
    id: str | int
    # The first folders lack these three, and `stored.open_folder` fills them in.
    position: int = 0
    """From 1, among the questions asked. Unlike `id`, it is never shared by two questions."""
    method: Method = "auto"
    model: str | None = None
    outcome: Outcome
    expected: Expected
    groups: dict[str, str]
    question: str
    error: str | None
    result: Answer
    truth: Truth | None = Field(default=None, exclude_if=lambda truth: truth is None)
    """Kept with a wrong answer, for error analysis."""

    @property
    def cell(self) -> Cell:
        return Cell(self.method, self.model)


def score(question: Question, attempt: Attempt, tolerance: float, cell: Cell = _NO_GRID, position: int = 1) -> Result:
    """Right means that every label is met, and wrong that one is contradicted."""
    outcome = _outcome(question, attempt, tolerance)
    return Result(
        id=question.id,
        position=position,
        method=cell.method,
        model=cell.model,
        outcome=outcome,
        expected=Expected(answer=question.answer, value=question.value),
        groups=dict(question.groups),
        question=question.text,
        error=attempt.error and f"{question.place}: {attempt.error}",
        result=attempt.answer,
        truth=question.truth if outcome == "wrong" else None,
    )


def _outcome(question: Question, attempt: Attempt, tolerance: float) -> Outcome:
    given = attempt.answer
    matches: list[bool | None] = []
    if question.answer is not None:
        matches.append(None if given.answer is None else given.answer == question.answer)
    if question.value is not None and question.multiple_choice:
        matches.append(_chose(given, question.value))
    elif question.value is not None:
        matches.append(None if given.value is None else abs(given.value - question.value) <= tolerance + _FLOAT_NOISE)
    if attempt.failed:
        return "failed"
    if not matches:
        return "unlabelled"
    if False in matches:
        return "wrong"
    return "declined" if None in matches else "right"


def _chose(given: Answer, right: float) -> bool | None:
    """None where no option is named, or the right one along with others."""
    named = {float(number) for number in re.findall(r"\boption (\d+)", given.text or "", re.I)}
    named = named or ({given.value} if given.value is not None else set())
    return None if not named or named > {right} else right in named
