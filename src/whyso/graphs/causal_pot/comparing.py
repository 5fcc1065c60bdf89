"""Setting a program's answer beside that of the built-in reader and the engine."""

from math import isclose

from whyso.graphs.builtin.graph import graph as builtin
from whyso.graphs.state import Input
from whyso.problem.answer import Answer, Step
from whyso.problem.errors import LimitExceeded, NotSetUp, without_internals

_OWN = "built-in method"


def compared(answer: Answer, request: Input) -> Answer:
    """The same result, with a step that records the comparison, and a warning in `explanation` if they differ."""
    try:
        own: Answer = builtin.invoke({"question": request["question"], "strict": request.get("strict", False)})[
            "answer"
        ]
    except (NotSetUp, LimitExceeded) as error:
        return _noted(answer, None, f"Not compared, because the {_OWN} could not run.", without_internals(error))
    if own.status == "unreadable":
        return _noted(answer, None, f"Not compared, because the {_OWN} could not read the text.")
    agrees = _agree(answer, own)
    if agrees is None:
        return _noted(answer, None, f"Not compared, because the {_OWN} gave another kind of result.", own.explanation)
    if not agrees:
        warning = f"The {_OWN}, which calculates exactly, disagrees: {_finding(own)}."
    # Behind one verdict, the two may take a difference opposite ways round.
    elif answer.value is not None and own.value is not None and not _close(abs(answer.value), abs(own.value)):
        warning = f"The {_OWN}, which calculates exactly, gives the same verdict from another value: {own.value:.6g}."
    else:
        return _noted(answer, True, f"The {_OWN} agrees.", own.explanation)
    noted = _noted(answer, agrees, warning, own.explanation)
    return noted.model_copy(update={"explanation": f"{answer.explanation} {warning}"})


def _agree(answer: Answer, own: Answer) -> bool | None:
    is_open = answer.answer is None and answer.value is None
    if is_open or own.status != "solved":
        return is_open and own.status == "undetermined"
    if answer.answer or own.answer:
        return answer.answer == own.answer if answer.answer and own.answer else None
    if answer.value is None or own.value is None:
        return None
    return _close(answer.value, own.value)


def _close(first: float, second: float) -> bool:
    return isclose(first, second, rel_tol=1e-3, abs_tol=5e-5)


def _finding(own: Answer) -> str:
    if own.status == "inconsistent":
        return "it finds that the facts contradict each other"
    if own.status != "solved":
        return "it finds that the facts don't settle the question"
    result = own.answer or (f"{own.value:.6g}" if own.value is not None else "in the trace")
    return f"its answer is {result}{', with assumptions' if own.assumptions else ''}"


def _noted(answer: Answer, agrees: bool | None, summary: str, *details: str) -> Answer:
    step = Step.model_validate({"step": "compare", "summary": summary, "details": details, "agrees": agrees})
    return answer.model_copy(update={"trace": [*answer.trace, step]})
