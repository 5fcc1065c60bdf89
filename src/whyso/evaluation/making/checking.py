"""Whether a variant is still the question that it was made from."""

import re
from math import isclose

from whyso.evaluation.benchmark import Question
from whyso.evaluation.settings import DEFAULT_TOLERANCE
from whyso.problem.answer import Answer

_NUMBER = re.compile(r"(?<![\w.])-?(?:\d+(?:[.,/]\d+)*|\.\d+)(?: ?%)?")
_LONGEST_DETAIL = 300


class NotConverted(Exception):
    """`reason` is one of a few, so that they can be counted. `detail` is about this question."""

    def __init__(self, reason: str, detail: str = "") -> None:
        self.reason, self.detail = reason, detail[:_LONGEST_DETAIL]


def numbers_in(text: str) -> list[re.Match[str]]:
    """Digits within a name, as in V2, are no number."""
    return list(_NUMBER.finditer(text))


def figures_in(text: str) -> list[float]:
    """35% and 0.35 are the same figure."""
    written = (number[0].replace(" ", "") for number in numbers_in(text))
    plain = (number for number in written if re.fullmatch(r"-?\d{0,15}\.?\d{1,15}%?", number))
    return [round(float(number.rstrip("%")) / (100 if "%" in number else 1), 9) for number in plain]


def check_original(question: Question, answer: Answer) -> None:
    """A variant of a question that was misread would carry the misreading, under a label that no longer fits."""
    if answer.status != "solved":
        raise NotConverted(f"the question is {answer.status}", answer.explanation)
    if question.answer and answer.answer != question.answer:
        raise NotConverted("whyso's answer is not the label", f"It answers {_result(answer)}.")
    if question.value is not None and (
        answer.value is None or abs(answer.value - question.value) > DEFAULT_TOLERANCE + 1e-9
    ):
        raise NotConverted("whyso's answer is not the label", f"Its value is {answer.value}.")


def check_numbers(original: str, variant: str) -> None:
    before, after = ([number[0].replace(" ", "") for number in numbers_in(text)] for text in (original, variant))
    if before != after:
        raise NotConverted("the numbers changed", f"{', '.join(before)} became {', '.join(after) or 'none'}.")


def check_answer(original: Answer, variant: Answer) -> None:
    """The verdict, and the quantity behind it."""
    if variant.status != "solved":
        raise NotConverted(f"the variant is {variant.status}", variant.explanation)
    figures = zip(_figures(original), _figures(variant), strict=True)
    if original.answer != variant.answer or not all(_same(*pair) for pair in figures):
        raise NotConverted("the answer changed", f"{_result(original)} became {_result(variant)}.")


def _figures(answer: Answer) -> list[float | None]:
    sets = None if answer.sets is None else len(answer.sets)
    return [answer.value, *(answer.bounds or (None, None)), sets]


def _same(first: float | None, second: float | None) -> bool:
    return first == second or (first is not None and second is not None and isclose(first, second, abs_tol=1e-6))


def _result(answer: Answer) -> str:
    value = "" if answer.value is None else f"{answer.value:.6g}"
    return f"{answer.answer} ({value})" if answer.answer and value else answer.answer or value or "no number"
