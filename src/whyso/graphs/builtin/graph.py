"""The state machine: read, solve, add a conventional assumption if one is needed, explain."""

from dataclasses import replace
from typing import Literal, NotRequired, TypedDict

from langgraph.graph import END, START, StateGraph

from whyso.graphs.builtin.framing import as_stated
from whyso.graphs.builtin.settling import Attempt, hull, solve_as_stated, solve_by_convention, whichever_is_more
from whyso.problem.answer import Answer, Step
from whyso.reader.read import read as read_text
from whyso.reader.reading import Reading
from whyso.reader.statements import Unreadable


class Request(TypedDict):
    question: str
    strict: NotRequired[bool]


class Reply(TypedDict):
    answer: Answer


class Progress(Request, total=False):
    readings: list[Reading]
    stated: Attempt
    final: Attempt
    answer: Answer


Update = dict[str, object]


def read(state: Progress) -> Update:
    try:
        readings = read_text(state["question"])
    except Unreadable as error:
        return {"answer": _unreadable(str(error))}
    if state.get("strict") and (guesses := readings[0].guesses):
        return {
            "answer": _unreadable(f"Reading this takes an assumption, which `strict` forbids: {guesses[0]} Reword it.")
        }
    return {"readings": readings}


def solve(state: Progress) -> Update:
    stated = solve_as_stated(state["readings"][0])
    return {"stated": stated, "final": stated}


def assume(state: Progress) -> Update:
    return {"final": solve_by_convention(state["stated"])}


def explain(state: Progress) -> Update:
    stated, final = state["stated"], state["final"]
    reading, *rivals = state["readings"]
    if final.answer.status == "solved":
        for rival in rivals:
            other = solve_as_stated(rival)
            other = other if state.get("strict") else solve_by_convention(other)
            if other.answer.status == "solved" and _result(other.answer) != _result(final.answer):
                return {"answer": _ambiguous(reading, rival)}
    answer = final.answer
    if answer.status == "undetermined" and answer.problem:
        answer = final.frame.solve(find_missing=True)
    if state.get("strict") and reading.asked.unranked:
        answer = _whichever_is_more(stated, answer)
    assumptions = [*reading.guesses, *final.frame.assumptions]
    asked = Step(step="question", summary="Read the question.", details=[final.frame.query.line], text=reading.question)
    assumed = [Step(step="assume", summary=f"Assumed: {sentence}") for sentence in assumptions]
    changes = {
        "method": "builtin",
        "assumptions": assumptions,
        "strict_bounds": _strict_bounds(stated) if assumptions else None,
        "explanation": " ".join(["This assumes the following.", *assumptions, f"If so: {answer.explanation}"])
        if assumptions
        else answer.explanation,
        "trace": [*reading.steps, asked, *assumed, *answer.trace],
    }
    return {"answer": answer.model_copy(update=changes)}


def _result(answer: Answer) -> object:
    return answer.answer or answer.value


def _strict_bounds(stated: Attempt) -> list[float | None] | None:
    reading = stated.frame.reading
    if reading.guesses and stated.answer.bounds:
        # Without the guess about its words, no fact is known to bear on the question.
        return as_stated(replace(reading, chances=[], rules=[]), reading.asked).solve().bounds
    return hull(whichever_is_more(stated))


def _whichever_is_more(stated: Attempt, answer: Answer) -> Answer:
    answers = whichever_is_more(stated)
    if answer.status == "inconsistent" or (
        answer.status == "solved" and len({(a.answer, a.value) for a in answers}) == 1
    ):
        return answer
    reading = stated.frame.reading
    needed = [f"Which state of {reading.title(name)} counts as more." for name in reading.asked.unranked]
    return Answer(
        method="builtin",
        status="undetermined",
        bounds=hull(answers),
        sharp=False,
        missing=[*needed, *answer.missing],
        explanation=f"These facts don't settle it. The text does not say which state of {reading.title(*reading.asked.unranked)} counts as more.",
    )


def _ambiguous(reading: Reading, rival: Reading) -> Answer:
    ours, theirs = (candidate.steps[0].details for candidate in (reading, rival))
    first, second = (
        "; ".join(line for line in one if line not in other) for one, other in ((ours, theirs), (theirs, ours))
    )
    return _unreadable(
        f"The text can be read in two ways that give different answers. In one, {first}. In the other, {second}. "
        "Use the same words for a variable each time."
    )


def _unreadable(explanation: str) -> Answer:
    step = Step(step="read", summary="Stopped, because the text could not be read with confidence.")
    return Answer(method="builtin", status="unreadable", explanation=explanation, trace=[step])


def _after_reading(state: Progress) -> Literal["solve", "__end__"]:
    return "__end__" if "answer" in state else "solve"


def _after_solving(state: Progress) -> Literal["assume", "explain"]:
    return "explain" if state.get("strict") else "assume"


graph = (
    StateGraph(Progress, input_schema=Request, output_schema=Reply)
    .add_node(read)
    .add_node(solve)
    .add_node(assume)
    .add_node(explain)
    .add_edge(START, "read")
    .add_conditional_edges("read", _after_reading)
    .add_conditional_edges("solve", _after_solving)
    .add_edge("assume", "explain")
    .add_edge("explain", END)
    .compile(name="builtin")
)
