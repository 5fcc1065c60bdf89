"""What a program printed: its value, its verdict, its assumptions and its working."""

import re
from dataclasses import dataclass
from typing import Generic, NamedTuple, TypeVar

from whyso.graphs.prompting.conclusion import UNSETTLED, Conclusion, stated_by
from whyso.graphs.prompting.exchange import Unclear
from whyso.graphs.prompting.figures import Figure, read_figure
from whyso.graphs.prompting.markup import clipped
from whyso.problem.answer import Verdict

_LONGEST_LINE = 400
_MOST_ASSUMPTIONS = 12
_LABELLED = re.compile(r"(?P<label>value|verdict|(?:final )?answer|assumed) ?: ?(?P<rest>.*)", re.IGNORECASE)
_WRAPPED = re.compile(r"(?:np\.float\d+|Decimal)\('?([^()']*)'?\)")
_NUMBER = re.compile(r"(?<![\w.])-?\d{1,20}(?:\.\d{1,20})?(?:e[-+]?\d{1,2}|/\d{1,20})?%?(?!\w|\.\d)")
_NOT_A_NUMBER = re.compile(r"\b(?:nan|NaN|inf)\b")
_TRUTHS = {"true": "yes", "false": "no"}

Content = TypeVar("Content")


@dataclass(frozen=True)
class Line(Generic[Content]):
    """A result, and the label that it was printed with."""

    label: str
    content: Content


class Printout(NamedTuple):
    working: str
    """The output less its verdict, so that the model reaches one of its own."""
    value: Line[Figure] | None
    verdict: Line[Verdict] | None
    unsettled: bool
    assumptions: list[str]

    def figures(self) -> list[Figure]:
        """The numbers that an answer may be."""
        if self.value:
            return [self.value.content]
        return [figure for number in dict.fromkeys(_NUMBER.findall(self.working)) if (figure := read_figure(number))]


def read_printout(output: str, question: str) -> Printout:
    """The labelled lines are asked for, and a program may do without them. Raises Unclear."""
    if broken := set(_NOT_A_NUMBER.findall(output)) - set(_NOT_A_NUMBER.findall(question)):
        raise Unclear(f"the program printed {min(broken)}, so some step of its calculation has no result")
    working: list[str] = []
    assumptions: list[str] = []
    results: dict[Conclusion, str] = {}
    for line in filter(None, map(str.strip, output.splitlines())):
        labelled = _LABELLED.fullmatch(f"Verdict: {line}" if line.lower() in ("yes", "no") else line)
        if labelled and labelled["label"].lower() == "assumed":
            if labelled["rest"].lower().strip(" .") not in ("", "none", "nothing"):
                assumptions.append(clipped(labelled["rest"], _LONGEST_LINE).rstrip(".") + ".")
        elif labelled:
            results[result := _result(line, labelled["rest"])] = labelled["label"]
            if result.verdict:
                continue
        working.append(line)
    values = [Line(label, result.figure) for result, label in results.items() if result.figure]
    verdicts = [Line(label, result.verdict) for result, label in results.items() if result.verdict]
    unsettled = UNSETTLED in results
    if len(values) > 1 or len(verdicts) + unsettled > 1:
        raise Unclear("the program printed results that conflict")
    if len(assumptions := list(dict.fromkeys(assumptions))) > _MOST_ASSUMPTIONS:
        raise Unclear(f"the program makes more than {_MOST_ASSUMPTIONS} assumptions")
    value, verdict = next(iter(values), None), next(iter(verdicts), None)
    return Printout("\n".join(working) or output, value, verdict, unsettled, assumptions)


def _result(line: str, words: str) -> Conclusion:
    if len(words) <= _LONGEST_LINE:
        words = _WRAPPED.sub(r"\1", words).strip()
        if result := stated_by(_TRUTHS.get(words.lower(), words)):
            return result
    raise Unclear(f'the program printed "{clipped(line, 100)}", which is not one number, yes, no or undetermined')
