"""The state machine: read, solve, add a conventional assumption if one is needed, explain."""

from time import monotonic
from typing import Literal, NotRequired, TypedDict

from langgraph.graph import END, START, StateGraph

from whyso.graphs.builtin.answers import ambiguous, answered, unreadable
from whyso.graphs.builtin.discovery import discovered
from whyso.graphs.builtin.settling import Attempt, solve_as_stated, solve_by_convention
from whyso.problem import limits
from whyso.problem.answer import Answer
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
    deadline: float
    stated: Attempt
    final: Attempt
    answer: Answer


Update = dict[str, object]


def read(state: Progress) -> Update:
    found = discovered(state["question"], state.get("strict", False))
    if found and found.status != "unreadable":
        return {"answer": found}
    try:
        readings = read_text(state["question"])
    except Unreadable as error:
        return {"answer": found or unreadable(str(error))}
    if state.get("strict") and (guesses := readings[0].guesses):
        return {"answer": unreadable(f"Reading this takes an assumption, which `strict` forbids: {guesses[0]}")}
    return {"readings": readings}


def solve(state: Progress) -> Update:
    deadline = monotonic() + limits.CONVENTION_SECONDS
    stated = solve_as_stated(state["readings"][0])
    return {"deadline": deadline, "stated": stated, "final": stated}


def assume(state: Progress) -> Update:
    return {"final": solve_by_convention(state["stated"], state["deadline"])}


def explain(state: Progress) -> Update:
    final, strict = state["final"], state.get("strict", False)
    reading, *rivals = state["readings"]
    for rival in rivals if final.answer.status == "solved" else ():
        stated = solve_as_stated(rival)
        other = (stated if strict else solve_by_convention(stated, state["deadline"])).answer
        differs = (other.answer or other.value) != (final.answer.answer or final.answer.value)
        if (other.status == "solved" and differs) or monotonic() > state["deadline"]:
            return {"answer": ambiguous(reading, rival)}
    return {"answer": answered(state["stated"], final, strict)}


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
    .compile(name="builtin", checkpointer=False)
)
