"""All that the error analysis finds in one result."""

from dataclasses import dataclass

from whyso.evaluation.analysis.programs import WRONG_FORMULA, WRONG_GRAPH, faults_in, why_unanswered
from whyso.evaluation.analysis.steps import first_wrong_step
from whyso.evaluation.analysis.working import fields
from whyso.evaluation.scoring import Result
from whyso.problem.answer import Answer


@dataclass(frozen=True)
class Diagnosis:
    """A part is empty where it does not apply."""

    step: str = ""  # the first that went wrong
    split: str = ""  # of self-consistency's votes, such as "3 to 2"
    sent_back: tuple[str, ...] = ()  # the fault of each of causal-pot's attempts that had one
    lost_to: str = ""  # why causal-pot did not get the question right


def diagnose(result: Result) -> Diagnosis:
    answer, is_wrong = result.result, result.outcome == "wrong"
    step = (is_wrong and result.truth and first_wrong_step(answer, result.truth, result.question)) or ""
    if answer.method == "self-consistency":
        return Diagnosis(step, split=_split(answer))
    if answer.method != "causal-pot" or result.outcome == "failed":
        return Diagnosis(step)
    lost_to = why_unanswered(answer) if result.outcome == "declined" else ""
    if is_wrong:
        lost_to = WRONG_GRAPH if step == "graph" else WRONG_FORMULA if result.truth else "ran, with a wrong result"
    return Diagnosis(step, sent_back=tuple(faults_in(answer)), lost_to=lost_to)


def _split(answer: Answer) -> str:
    for step in answer.trace:
        if step.step == "vote":
            tally = dict(fields(step)["tally"])
            silent = tally.pop("unreadable", 0)
            sizes = [*sorted(tally.values(), reverse=True), *[0] * (2 - len(tally))]
            return " to ".join(map(str, sizes)) + (f", {silent} unreadable" if silent else "")
    return ""
