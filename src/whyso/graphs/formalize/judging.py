"""What becomes of one reply: an answer, and what to tell the model if it gets another try."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Literal

from whyso.graphs.formalize import prompts
from whyso.graphs.formalize.checking import Checked, check
from whyso.graphs.formalize.contradiction import Contradiction, Hidden, Reading, rereadings
from whyso.graphs.formalize.draft import Added, Declined, Draft, read_reply
from whyso.graphs.formalize.passage import Passage
from whyso.graphs.formalize.settling import settle
from whyso.graphs.formalize.unstated import assumptions
from whyso.llm.chat import Reply
from whyso.problem.answer import Answer, Step
from whyso.problem.errors import InvalidInput

_MOST_FAULTS = 8
_HELPS = "It would help to say what affects what, to give the chances, and to ask about one outcome."


@dataclass(frozen=True)
class Judgement:
    """`answer` stands if no other reply follows. `feedback` is empty where none is wanted."""

    kind: Literal["result", "not_causal", "beyond_notation", "failed"]
    answer: Answer
    feedback: str = ""
    steps: tuple[Step, ...] = ()
    contradiction: Contradiction | None = None


def judge(passage: Passage, reply: Reply, strict: bool, earlier: Contradiction | None) -> Judgement:
    """`earlier` is a contradiction in an earlier reply, which stands until one soundly mends it."""
    try:
        draft = read_reply(reply.text)
        if isinstance(draft, Declined):
            return _hidden(earlier, "setting the question aside") if earlier else _declined(draft)
        checked = check(passage, draft)
        if checked.faults:
            return _failed([fault for _, fault in checked.faults], earlier or _among_sound_lines(passage, checked))
        return _solved(passage, checked, strict, earlier)
    except InvalidInput as error:
        cut = ["It was cut off by the token limit, so it must be shorter."] if reply.cut_off else []
        return _failed([*cut, str(error)], earlier)


def unreadable(explanation: str) -> Answer:
    return Answer(method="formalize", status="unreadable", explanation=explanation)


def _declined(declined: Declined) -> Judgement:
    if declined.causal:
        opening = "The model found a causal question that the notation cannot hold."
    else:
        opening = "The model found no causal question in the text."
    answer = unreadable(" ".join(filter(None, [opening, declined.why, _HELPS])))
    step = Step(step="decline", summary=opening, details=[declined.why] if declined.why else [])
    return Judgement("beyond_notation" if declined.causal else "not_causal", answer, steps=(step,))


def _failed(faults: list[str], contradiction: Contradiction | None) -> Judgement:
    faults = list(dict.fromkeys(faults))[:_MOST_FAULTS]
    step = Step(step="check", summary="The reply could not be used.", details=faults)
    feedback = prompts.REPAIR.fill(faults="\n".join(f"- {fault}" for fault in faults))
    if contradiction:
        return Judgement("result", contradiction.answer, feedback, (step,), contradiction)
    answer = unreadable(
        f"The model's reading of the text could not be used. {faults[0]}\nIt would help to give each probability in a "
        "sentence of its own, or to write the problem in the notation."
    )
    return Judgement("failed", answer, feedback, (step,))


def _hidden(contradiction: Contradiction, change: str) -> Judgement:
    said = f"The model offered to end the contradiction by {change}, which the text does not support."
    answer = contradiction.answer.model_copy(update={"explanation": f"{contradiction.answer.explanation} {said}"})
    return Judgement("result", answer, steps=(Step(step="check", summary=said),), contradiction=contradiction)


def _among_sound_lines(passage: Passage, checked: Checked) -> Contradiction | None:
    """A contradiction that the faults have no part in, which mending them must not make vanish."""
    faulty, problem = {line.strip() for line, _ in checked.faults}, checked.draft.problem
    sound = {key: [line for line in getattr(problem, key) if line.strip() not in faulty] for key in ("facts", "assume")}
    try:
        rest = check(passage, replace(checked.draft, problem=problem.model_copy(update=sound), added=()))
        answer = settle(rest.draft, assumptions(passage, rest.draft, rest.parsed), strict=False)
    except InvalidInput:  # The query names a variable that only a faulty line brought in.
        return None
    return _contradiction(passage, rest, answer) if answer.status == "inconsistent" else None


def _contradiction(passage: Passage, checked: Checked, answer: Answer) -> Contradiction:
    return Contradiction(_reading(checked), _with_sources(passage, checked, answer))


def _reading(checked: Checked) -> Reading:
    return Reading(checked.parsed, {line.strip(): numbers for line, numbers in checked.numbers.sources.items()})


def _solved(passage: Passage, checked: Checked, strict: bool, earlier: Contradiction | None) -> Judgement:
    notes: list[str] = []
    if earlier:
        try:
            notes = rereadings(passage, earlier.reading, _reading(checked))
        except Hidden as change:
            return _hidden(earlier, str(change))
        if notes and strict:
            return _hidden(earlier, f"assuming, against `strict`, this: {notes[0]} That is a change")
    added = [*assumptions(passage, checked.draft, checked.parsed), *map(Added, notes)]
    answer = settle(checked.draft, added, strict)
    if answer.status != "inconsistent":
        return Judgement("result", _with_sources(passage, checked, answer))
    clash = next((step.details for step in answer.trace if step.step == "clash"), [])
    step = Step(step="check", summary="The facts contradict each other.", details=clash)
    found = _contradiction(passage, checked, answer)
    # A model that was told of the contradiction and stands by its facts has nothing left to mend.
    confirmed = earlier and set(earlier.reading.parsed.statements) == set(checked.parsed.statements)
    feedback = "" if confirmed else prompts.CONTRADICTION.fill(clash=answer.explanation)
    return Judgement("result", found.answer, feedback, (step,), earlier or found)


def _with_sources(passage: Passage, checked: Checked, answer: Answer) -> Answer:
    aside = [(passage.words(number), passage.sentence(number), why) for number, why in checked.numbers.set_aside]
    steps = [
        *_read_steps(passage, checked.draft, checked),
        *(Step(step="set_aside", summary=f"Left out {words}: {why}", text=text) for words, text, why in aside),
        Step(step="question", summary="Read the question.", details=[checked.draft.problem.query]),
    ]
    left_out = "".join(f" Left out of the problem: {words}. {why}" for words, _, why in aside)
    return answer.model_copy(update={"trace": [*steps, *answer.trace], "explanation": answer.explanation + left_out})


def _read_steps(passage: Passage, draft: Draft, checked: Checked) -> Iterator[Step]:
    """Each line with its words. A quotation is shown only if the text has it."""
    by_words: dict[str | None, list[str]] = {}
    for line in (*draft.problem.graph, *draft.problem.facts, *draft.problem.assume):
        span, numbers = passage.find(draft.quotes.get(line, "")), checked.numbers.sources.get(line, [])
        sentences = " ".join(dict.fromkeys(map(passage.sentence, numbers)))
        by_words.setdefault(passage.text[span[0] : span[1]] if span else sentences or None, []).append(line)
    for words, lines in by_words.items():
        summary = "Read from the text." if words else "Written with no words of the text to show for it."
        yield Step(step="read", summary=summary, details=lines, text=words)
