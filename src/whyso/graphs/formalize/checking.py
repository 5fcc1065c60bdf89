"""Holds a draft to the text, with every check."""

from dataclasses import dataclass

from whyso.graphs.formalize.conditioning import misplaced_bars
from whyso.graphs.formalize.draft import Draft
from whyso.graphs.formalize.passage import Passage
from whyso.graphs.formalize.provenance import Provenance, trace_numbers
from whyso.graphs.formalize.settling import as_assumed
from whyso.graphs.formalize.unstated import ruled_out
from whyso.problem.errors import LimitExceeded
from whyso.problem.parse import parse
from whyso.problem.syntax import ParsedProblem

# The checks compare variables in pairs, and no question in words has nearly this many.
_MOST_VARIABLES = 60


@dataclass(frozen=True)
class Checked:
    parsed: ParsedProblem
    numbers: Provenance
    faults: list[tuple[str, str]]  # the line at fault, or "", and what is wrong

    @property
    def draft(self) -> Draft:
        return self.numbers.draft


def check(passage: Passage, draft: Draft) -> Checked:
    """Raises InvalidInput where the draft's notation is malformed."""
    draft = as_assumed(draft)
    parsed = parse(draft.problem)
    if len(parsed.states) > _MOST_VARIABLES:
        raise LimitExceeded(f"The problem has more than {_MOST_VARIABLES} variables, which is the limit.")
    numbers = trace_numbers(passage, draft, parsed)
    problem = numbers.draft.problem
    if problem != draft.problem:
        parsed = parse(problem)
    bars = misplaced_bars(passage, parsed, numbers.sources, problem.facts)
    return Checked(parsed, numbers, [*numbers.faults, *bars, *ruled_out(passage, parsed)])
