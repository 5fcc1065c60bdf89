"""One answer from several drafts, by a vote on what each came to."""

from collections import Counter
from collections.abc import Sequence

from whyso.graphs.formalize.judging import Judgement, unreadable
from whyso.graphs.formalize.settling import result_of
from whyso.problem.answer import Answer, Step

BEYOND_NOTATION = "beyond_notation"


def elect(drafts: Sequence[Judgement]) -> Answer:
    """The answer, with the drafts' own steps leading its trace. A draft that could not be used has no vote."""
    camps: dict[object, list[Judgement]] = {}
    for draft in drafts:
        if draft.kind != "failed":
            camps.setdefault(draft.answer.answer or (draft.kind, result_of(draft.answer)), []).append(draft)
    ranked = sorted(camps.values(), key=len, reverse=True)
    leading = [camp for camp in ranked if len(camp) == len(ranked[0])]
    steps = [step for draft in drafts for step in draft.steps]
    if len(leading) > 1:
        tied = " against ".join(_label(camp[0]) for camp in leading)
        summary = f"The vote is a tie: {tied}, with {len(leading[0])} of {len(drafts)} drafts each."
        answer = unreadable(f"{summary} The text can be read in more than one way; the trace shows each reading.")
    else:
        winner = _spokesman(leading[0]) if leading else drafts[0]
        answer = winner.answer.model_copy()
        summary = f"{len(leading[0]) if leading else 0} of {len(drafts)} drafts came to {_label(winner)}."
        if len(ranked) > 1:
            answer.explanation += f" The model's readings differed: {summary}"
    if len(drafts) > 1:
        tally = Counter[str]()
        for camp in [*ranked, *([draft] for draft in drafts if draft.kind == "failed")]:
            tally[_label(camp[0])] += len(camp)
        details = [f"{label}: {votes}" for label, votes in tally.items()]
        summary = summary if leading else "No draft could be used."
        vote = {"step": "vote", "summary": summary, "details": details, "tally": dict(tally), "tie": len(leading) > 1}
        steps.append(Step.model_validate(vote))
    # Once the engine has spoken on any draft, the question is not one to hand to a guess.
    if len(leading) == 1 and leading[0][0].kind == BEYOND_NOTATION and all(d.kind != "result" for d in drafts):
        steps.append(Step(step=BEYOND_NOTATION, summary="The question is causal, but the notation cannot hold it."))
    answer.trace = [*steps, *answer.trace]
    return answer


def _spokesman(camp: list[Judgement]) -> Judgement:
    """The draft with the commonest number, and of those the one that owns up to most."""
    counts = Counter(result_of(draft.answer) for draft in camp)
    return max(camp, key=lambda draft: (counts[result_of(draft.answer)], len(draft.answer.assumptions)))


def _label(draft: Judgement) -> str:
    answer = draft.answer
    if draft.kind != "result":
        return {"failed": "unusable", "not_causal": "not causal"}.get(draft.kind, "beyond the notation")
    if answer.status == "solved":
        return answer.answer or (str(answer.sets) if answer.value is None else f"{answer.value:.6g}")
    return f"{answer.status} {answer.bounds}" if answer.bounds else answer.status
