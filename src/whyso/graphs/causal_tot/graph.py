"""The state machine: for each of six steps, propose candidates, score them and keep the best; then conclude."""

from typing import Literal

from langgraph.graph import END, START, StateGraph
from langgraph.runtime import Runtime

from whyso.graphs.causal_tot.asks import Thought, proposing, scoring
from whyso.graphs.context import Context, chat_of, options_of
from whyso.graphs.progress import announce
from whyso.graphs.prompting.answers import concluded, tied, unreadable
from whyso.graphs.prompting.exchange import exchange
from whyso.graphs.prompting.markup import clipped
from whyso.graphs.prompting.six_steps import STAGES
from whyso.graphs.state import Input, Output
from whyso.problem.answer import Step

METHOD = "causal-tot"
_LONGEST_DETAIL = 200


class Progress(Input, total=False):
    kept: list[Thought]
    trace: list[Step]
    candidates: list[Thought]
    scores: list[float]
    # The latest step's candidates that share the top score.
    best: list[Thought]
    failure: str


Update = dict[str, object]


async def begin(state: Progress) -> Update:
    """With a checkpointer, the state may be that of the thread's last question."""
    return {"kept": [], "trace": []}


async def propose(state: Progress, runtime: Runtime[Context]) -> Update:
    width = options_of(runtime).widths[len(state["kept"])]
    outcome = await exchange(chat_of(runtime), proposing(state, state["kept"], width))
    trace = [*state["trace"], *outcome.steps]
    return {"candidates": outcome.result or [], "scores": [], "trace": trace, "failure": outcome.failure}


async def score(state: Progress, runtime: Runtime[Context]) -> Update:
    outcome = await exchange(chat_of(runtime), scoring(state, state["kept"], state["candidates"]))
    return {"scores": outcome.result or [], "trace": [*state["trace"], *outcome.steps], "failure": outcome.failure}


async def keep(state: Progress) -> Update:
    candidates, scores = state["candidates"], state["scores"]
    top = max(scores, default=None)
    best = [index for index, given in enumerate(scores) if given == top] or [0]
    texts = [candidate.text for candidate in candidates]
    details = [clipped(text, _LONGEST_DETAIL) for text in texts]
    choice = "kept the only candidate"
    if scores:
        details = [f"{index + 1}. ({given:g}/10) {details[index]}" for index, given in enumerate(scores)]
        choice = f"kept candidate {best[0] + 1} of {len(texts)}"
        choice += f", the first of {len(best)} with the top score" if len(best) > 1 else ""
    summary = f"{STAGES[len(state['kept'])].heading}: {choice}."
    fields = {"candidates": texts, "scores": scores, "kept": best[0]}
    step = Step.model_validate({"step": "keep", "summary": summary, "details": details, **fields})
    announce(step)
    return {
        "kept": [*state["kept"], candidates[best[0]]],
        "best": [candidates[index] for index in best],
        "trace": [*state["trace"], step],
    }


async def conclude(state: Progress) -> Output:
    trace = state["trace"]
    if failure := state["failure"]:
        return {"answer": unreadable(METHOD, failure, trace)}
    first, *others = (thought.conclusion for thought in state["best"] if thought.conclusion)
    # Two texts are seldom the same words, and their differing shows no conflict.
    if rival := next(
        (other for other in others if not (other.agrees_with(first) or (other.text and first.text))), None
    ):
        return {"answer": tied(METHOD, f'The last step\'s best candidates conclude "{first}" and "{rival}".', trace)}
    return {"answer": concluded(METHOD, first, trace)}


async def _after_proposing(state: Progress) -> Literal["score", "keep", "conclude"]:
    if state["failure"]:
        return "conclude"
    return "score" if len(state["candidates"]) > 1 else "keep"


async def _after_scoring(state: Progress) -> Literal["keep", "conclude"]:
    return "conclude" if state["failure"] else "keep"


async def _after_keeping(state: Progress) -> Literal["propose", "conclude"]:
    return "propose" if len(state["kept"]) < len(STAGES) else "conclude"


graph = (
    StateGraph(Progress, Context, input_schema=Input, output_schema=Output)
    .add_node(begin)
    .add_node(propose)
    .add_node(score)
    .add_node(keep)
    .add_node(conclude)
    .add_edge(START, "begin")
    .add_edge("begin", "propose")
    .add_conditional_edges("propose", _after_proposing)
    .add_conditional_edges("score", _after_scoring)
    .add_conditional_edges("keep", _after_keeping)
    .add_edge("conclude", END)
    .compile(name=METHOD)
)
