"""What a tool returns: an Answer without the parts that would only fill an agent's context."""

from typing import Any

from pydantic import Field

from whyso.problem.answer import Answer, Status

# An agent should see that these are empty. Any other field is left out unless it says something.
_ALWAYS = {"status", "answer", "value", "bounds", "assumptions", "missing", "fragile"}
_WORKING = {"trace", "usage"}
_CAUTIONS: dict[Status, str] = {
    "undetermined": "Report the bounds and what is missing. Do not fill the gap with a number of your own.",
    "inconsistent": "Check the graph and the facts named against the source. If they match it, report the clash.",
    "unreadable": "If this is a causal question with enough stated, write it as a problem and call `solve`.",
    "unverified": "This is a language model's word, and nothing has checked it. Say so, or call `solve`.",
    "estimated": "This is an estimate, and the engine has not proved it. Pass on what the explanation says of it.",
}
_CAUTIONS_OF_AN_ESTIMATE: dict[Status, str] = {
    "estimated": "This is an effect only if the design holds, which the rows cannot show. Say so, with the interval.",
    "undetermined": "Report what is missing, and any bounds. Do not offer a plain difference as the effect.",
}
_IN_BRIEF = ("rows", "coding", "identify", "overlap", "balance", "estimate", "refute", "sensitivity")
_NOT_IN_BRIEF = {"details", "text", "label", "edges", "groups", "covariates"}


class Result(Answer):
    """A result, and what it rests on."""

    cautions: list[str] = Field(default=[], description="What to check or pass on before relying on the result.")


def result_of(answer: Answer, cautions: list[str], *, with_problem: bool, with_trace: bool) -> dict[str, Any]:
    """JSON that is a valid `Result`, and so a valid `Answer`."""
    fields = answer.model_dump(mode="json", exclude={"problem"} if with_trace else {"problem", *_WORKING})
    if with_problem and answer.problem:
        fields["problem"] = answer.problem.model_dump(exclude_defaults=True)
    fields["cautions"] = [*cautions, *filter(None, [_CAUTIONS.get(answer.status)])]
    # An empty `sets` is an answer: no set works.
    return {name: value for name, value in fields.items() if name in _ALWAYS or value is not None}


def estimate_result_of(answer: Answer, *, with_trace: bool) -> dict[str, Any]:
    """The same for a table. Even without the trace, each step keeps its summary and its figures, but no plot."""
    fields = result_of(answer, [], with_problem=False, with_trace=with_trace)
    warnings = [step.summary for step in answer.trace if step.step == "warning"]
    fields["cautions"] = [*warnings, *filter(None, [_CAUTIONS_OF_AN_ESTIMATE.get(answer.status)])]
    if not with_trace:
        kept = [step for step in answer.trace if step.step in _IN_BRIEF]
        fields["trace"] = [step.model_dump(mode="json", exclude=_NOT_IN_BRIEF) for step in kept]
    return fields


def story_result_of(answer: Answer, *, with_trace: bool) -> dict[str, Any]:
    """The same for a story. `solve` is no help there, and the word diff is kept even without the rest of the trace."""
    fields = result_of(answer, [], with_problem=False, with_trace=with_trace)
    fields["cautions"] = ["This is a language model's word, and nothing has checked it. Say so."] if answer.text else []
    if not with_trace and (diff := [step.model_dump() for step in answer.trace if step.step == "diff"]):
        fields["trace"] = diff
    return fields
