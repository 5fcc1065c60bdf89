"""What goes into every method's graph, and what comes out."""

from typing import NotRequired, TypedDict

from whyso.problem.answer import Answer


class Input(TypedDict):
    question: str
    strict: NotRequired[bool]


class Output(TypedDict):
    answer: Answer
