"""A benchmark once it is read, whatever file it came from."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from whyso.evaluation.truth import Truth
from whyso.problem.answer import Verdict
from whyso.problem.errors import InvalidInput

FILE_BYTES = 500_000_000


@dataclass(frozen=True, slots=True)
class Question:
    """One question. Only `text` is ever shown to a method."""

    id: str | int
    place: str
    text: str
    answer: Verdict | None
    value: float | None
    groups: Mapping[str, str]
    multiple_choice: bool = False  # `value` is then the number of the right option
    truth: Truth | None = None


@dataclass(frozen=True)
class Benchmark:
    """Questions, in the order of their file."""

    name: str
    source: str
    questions: Sequence[Question]
    reports_f1: bool = False  # for a set in which "yes" is rare, so that accuracy says little

    def __post_init__(self) -> None:
        if not any(question.text for question in self.questions):
            raise InvalidInput(f"{self.source} holds no questions.")
