"""What went wrong with causal-pot's programs, by kind."""

from itertools import pairwise

from whyso.evaluation.analysis.working import fields
from whyso.problem.answer import Answer, Step

WRONG_GRAPH, WRONG_FORMULA = "ran, with a wrong graph", "ran, with a wrong formula or reading"

_OF_A_RUN = {
    "crash": "crashed",
    "time": "passed a limit of the sandbox",
    "memory": "passed a limit of the sandbox",
    "output": "passed a limit of the sandbox",
    "silent": "printed no usable result",
}
# By words of the `check` step. Any other fault of a program that ran is in what it printed.
_OF_A_CHECK = {
    "because the program printed": "printed no usable result",
    "from any of the question's numbers": "used none of the question's numbers",
    "which the question does not state": "used a number that was not stated",
    "written into it": "did not calculate its result",
    "random samples": "drew random samples",
    "silently wrong": "used an unsound estimator",
    "assum": "assumed too much",
    "not plain Python": "could not be checked",
}


def faults_in(answer: Answer) -> list[str]:
    """The kind of each attempt that was not used."""
    return [_fault(before, step) for before, step in pairwise(answer.trace) if step.step == "check"]


def why_unanswered(answer: Answer) -> str:
    """Of an answer with no verdict or number."""
    last = answer.trace[-1].step if answer.trace else "stop"
    if answer.status != "unreadable":
        return "gave no verdict or number"
    if last == "stop" or all(step.step == "ask" for step in answer.trace):
        return "spent the budget"
    return faults_in(answer)[-1] if last == "check" else "the model disputed or garbled the output"


def _fault(before: Step, check: Step) -> str:
    if before.step != "run":
        return "wrote no whole program"
    if failure := fields(before).get("failure"):
        return _OF_A_RUN.get(failure, "crashed")
    return next((kind for words, kind in _OF_A_CHECK.items() if words in check.summary), "printed no usable result")
