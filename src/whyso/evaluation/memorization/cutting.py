"""Chooses the questions to test with, and where to cut each."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from random import Random

from whyso.evaluation.benchmark import Question
from whyso.evaluation.making.checking import figures_in, numbers_in
from whyso.problem import limits
from whyso.problem.errors import InvalidInput

EXAMPLES = 2
_FEWEST_WORDS = 8
_EXAMPLES_TO_CHOOSE_FROM = 20


@dataclass(frozen=True)
class Cut:
    id: str | int
    opening: str
    ending: str

    @property
    def text(self) -> str:
        return f"{self.opening} {self.ending}"


def chosen(questions: Sequence[Question], count: int, seed: int) -> list[tuple[Cut, list[Cut]]]:
    """Each question to be finished, with the whole ones that are shown before it."""
    wanted = count + _EXAMPLES_TO_CHOOSE_FROM
    cuts: dict[object, Cut] = {}
    for index in Random(seed).sample(range(len(questions)), len(questions)):
        if cut := _cut(questions[index]):
            # Variants of one question share its numbers, and would count one memory twice.
            figures = tuple(figures_in(cut.text))
            cuts.setdefault(figures if len(figures) > 1 else cut.text, cut)
        if len(cuts) == wanted:
            break
    if len(cuts) <= EXAMPLES:
        raise InvalidInput(
            f"The test needs more than {EXAMPLES} different questions of at least {_FEWEST_WORDS} words, and there "
            f"are {len(cuts)}."
        )
    pool = list(cuts.values())
    tested = pool[: min(count, len(pool) - EXAMPLES)]
    return [(cut, _examples(cut, pool[len(tested) :])) for cut in tested]


def _cut(question: Question) -> Cut | None:
    """After half of the numbers, which are what tells a question from others of its template."""
    text = question.text
    gaps = [gap.start() for gap in re.finditer(r"\s+", text)]
    if len(gaps) + 1 < _FEWEST_WORDS or len(text) > limits.QUESTION_CHARACTERS:
        return None
    numbers, middle = numbers_in(text), gaps[len(gaps) // 2]
    if len(numbers) > 1:
        middle = next((gap for gap in gaps if gap >= numbers[len(numbers) // 2 - 1].end()), middle)
    return Cut(question.id, text[:middle], text[middle:].strip())


def _examples(cut: Cut, others: list[Cut]) -> list[Cut]:
    """Those that give away the fewest of its hidden numbers."""
    hidden = set(figures_in(cut.ending))
    return sorted(others, key=lambda other: len(hidden.intersection(figures_in(other.text))))[:EXAMPLES]
