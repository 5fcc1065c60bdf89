"""The Answer for a question: the engine's, with the reading and the assumptions that it rests on."""

from collections import Counter
from dataclasses import replace

from whyso.graphs.builtin.framing import as_stated
from whyso.graphs.builtin.settling import Attempt, hull, whichever_is_more
from whyso.problem.answer import Answer, Step, opening
from whyso.reader.reading import Reading

_ADVICE = "Use the same words for a variable each time."


def answered(stated: Attempt, final: Attempt, strict: bool) -> Answer:
    reading, answer = final.frame.reading, final.answer
    if answer.status == "inconsistent" and reading.guesses:
        return unreadable(f"The facts clash, perhaps because this was wrongly assumed: {reading.guesses[0]} {_ADVICE}")
    if answer.status == "inconsistent" and reading.is_free and not _says_a_thing_twice(reading):
        return unreadable(f"As they were read, the facts clash, so some may have been misread. {_ADVICE}")
    if answer.status == "undetermined" and answer.problem:
        answer = final.frame.solve(find_missing=True)
    if strict and reading.asked.unranked:
        answer = _however_ranked(stated, answer)
    assumptions = [*reading.guesses, *final.frame.assumptions]
    asked = Step(step="question", summary="Read the question.", details=[final.frame.query.line], text=reading.question)
    assumed = [Step(step="guess", summary=f"Assumed: {sentence}") for sentence in reading.guesses]
    assumed += [Step(step="assume", summary=f"Assumed: {sentence}") for sentence in final.frame.assumptions]
    trace = [*reading.steps, asked, *assumed, *_left_open(final), *answer.trace]
    answer = answer.model_copy(update={"method": "builtin", "trace": trace})
    if assumptions:
        answer.assumptions = assumptions
        answer.strict_bounds = _strict_bounds(stated)
        answer.explanation = opening(assumptions) + answer.explanation
    return answer


def _says_a_thing_twice(reading: Reading) -> bool:
    """Whether the text states something that its other facts bear on, as a real clash needs."""
    uses = Counter(state.variable for chance in reading.chances for state in chance.event)
    overall = [state.variable for chance in reading.chances if not chance.given for state in chance.event]
    restricts = any(line.startswith("monotonic") for line in reading.assume)
    shapes = {(own.event[0].variable, frozenset(dict(own.given))) for own in reading.chances}
    restricts |= reading.no_other_way and len(shapes) > len(dict(shapes))
    return bool(reading.rules or reading.absent or reading.closed or restricts or any(uses[own] > 1 for own in overall))


def _left_open(final: Attempt) -> list[Step]:
    """Accounts for the edges of the graph that are neither stated nor assumed."""
    frame = final.frame
    edges = [f"{a} -> {b}" for a, b in frame.edges if (a, b) not in frame.reading.edges]
    edges += [f"{a} <-> {b}" for a, b in frame.confounded if (a, b) not in frame.reading.confounded]
    if not edges or frame.assumptions or not final.answer.problem:
        return []
    return [Step(step="graph", summary="Allowed for effects that the text does not rule out.", details=edges)]


def ambiguous(reading: Reading, rival: Reading) -> Answer:
    def only_in(one: Reading, other: Reading) -> str:
        return "; ".join(line for line in one.steps[0].details if line not in other.steps[0].details)

    return unreadable(
        f"The text can be read in two ways that may give different answers. In one, {only_in(reading, rival)}. "
        f"In the other, {only_in(rival, reading)}. {_ADVICE}"
    )


def unreadable(explanation: str) -> Answer:
    step = Step(step="read", summary="Stopped, because the text could not be read with confidence.")
    return Answer(method="builtin", status="unreadable", explanation=explanation, trace=[step])


def _strict_bounds(stated: Attempt) -> list[float | None] | None:
    reading = stated.frame.reading
    if reading.guesses and stated.answer.bounds:
        # Without the guess about its words, no fact is known to bear on the question.
        return as_stated(replace(reading, chances=[], rules=[]), reading.asked).solve().bounds
    return hull(whichever_is_more(stated))


def _however_ranked(stated: Attempt, answer: Answer) -> Answer:
    """The answer if it is the same whichever state counts as more, and otherwise an open one."""
    answers = whichever_is_more(stated)
    agreed = answer.status == "solved" and len({(other.answer, other.value) for other in answers}) == 1
    if agreed or answer.status == "inconsistent":
        return answer
    reading = stated.frame.reading
    needed = f"which state of {reading.title(*reading.asked.unranked)} counts as more"
    return Answer(
        method="builtin",
        status="undetermined",
        bounds=hull(answers),
        sharp=False,
        missing=[f"Say {needed}.", *answer.missing],
        explanation=f"These facts don't settle it. The text does not say {needed}.",
    )
