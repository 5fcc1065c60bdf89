"""The Answer for what a model concluded."""

from whyso.graphs.prompting.conclusion import Conclusion
from whyso.graphs.prompting.markup import clipped
from whyso.problem.answer import Answer, Step

_UNCHECKED = "This is the model's word alone: nothing has checked it."


def concluded(method: str, conclusion: Conclusion, trace: list[Step], *, basis: str = "") -> Answer:
    if conclusion.text:
        said = f'The model\'s answer is: "{conclusion.text}"'
    elif conclusion.verdict or conclusion.figure:
        said = f"The model's answer is {conclusion}."
    else:
        said = "The model says that the facts given don't settle the question."
    return Answer(
        method=method,
        status="unverified",
        answer=conclusion.verdict,
        value=conclusion.figure.value if conclusion.figure else None,
        text=conclusion.text,
        explanation=" ".join(filter(None, (said, basis, _UNCHECKED))),
        trace=[*trace, Step(step="conclude", summary=f"Concluded: {clipped(str(conclusion), 200)}")],
    )


def tied(method: str, how: str, trace: list[Step]) -> Answer:
    return Answer(method=method, status="unverified", explanation=f"A tie, so there is no answer. {how}", trace=trace)


def unreadable(method: str, failure: str, trace: list[Step]) -> Answer:
    return Answer(method=method, status="unreadable", explanation=failure, trace=trace)
