"""The state machines of `explain` and `rewrite`: render the prompt, ask, clean the reply, and conclude."""

from typing import Any, NotRequired, TypedDict

from langgraph.graph import END, START, StateGraph
from langgraph.graph.state import CompiledStateGraph
from langgraph.runtime import Runtime

from whyso.graphs.context import Context, chat_of
from whyso.graphs.progress import announce
from whyso.graphs.prompting.cleaning import without_thinking
from whyso.graphs.prompting.markup import clipped
from whyso.graphs.state import Output
from whyso.graphs.stories.changes import word_diff
from whyso.graphs.stories.prompts import Prompt, prompt_for
from whyso.graphs.stories.replies import Cleaned, cleaned
from whyso.graphs.stories.sentences import gist
from whyso.graphs.stories.story import Story, story_of
from whyso.llm.chat import Reply
from whyso.problem.answer import Answer, Step
from whyso.problem.methods import Form
from whyso.problem.stories import REQUESTS, Task

TEMPERATURE = 0.0
REPLY_TOKENS = 256
_LONGEST_QUOTE = 300
_UNCHECKED = "This is the model's word alone: nothing has checked it."
_MORE_TOKENS = "WHYSO_REPLY_TOKENS raises the limit."


class ExplainInput(TypedDict):
    premise: str
    ending: str
    prompt: NotRequired[Form]
    shots: NotRequired[int]
    completion: NotRequired[bool | None]


class RewriteInput(ExplainInput):
    initial: str
    counterfactual: str


class Progress(RewriteInput):
    story: Story
    rendered: Prompt
    asked: Step
    reply: Reply
    event: Cleaned


def _graph(task: Task, given: type[ExplainInput]) -> CompiledStateGraph[Progress, Context, Any, Output]:
    async def render(state: Progress, runtime: Runtime[Context]) -> dict[str, object]:
        request = REQUESTS[task].of({name: value for name, value in state.items() if name in given.__annotations__})
        story = story_of(task, request.parts)
        completion = chat_of(runtime).completes if request.completion is None else request.completion
        prompt = prompt_for(story, request.prompt, shots=request.shots, completion=completion)
        return {"story": story, "rendered": prompt}

    return (
        StateGraph(Progress, Context, input_schema=given, output_schema=Output)
        .add_node(render)
        .add_node(ask)
        .add_node(clean)
        .add_node(conclude)
        .add_edge(START, "render")
        .add_edge("render", "ask")
        .add_edge("ask", "clean")
        .add_edge("clean", "conclude")
        .add_edge("conclude", END)
        .compile(name=task)
    )


async def ask(state: Progress, runtime: Runtime[Context]) -> dict[str, object]:
    prompt = state["rendered"]
    chat = chat_of(runtime)
    reply = await chat.short_reply(prompt.messages, temperature=TEMPERATURE, tokens=REPLY_TOKENS, stop=prompt.stop)
    form = f"{'one' if state.get('shots') else 'zero'}-shot {state.get('prompt', 'code')}"
    summary = f"Asked for the {state['story'].wanted.label.lower()}, with the {form} prompt."
    step = Step.model_validate({"step": "ask", "summary": summary, "prompt": prompt.text, "reply": reply.text})
    announce(step)
    return {"asked": step, "reply": reply}


async def clean(state: Progress) -> dict[str, object]:
    return {"event": cleaned(state["reply"], state["story"], state["rendered"])}


async def conclude(state: Progress) -> Output:
    story, event, trace = state["story"], state["event"], [state["asked"]]
    if not event.text:
        why = _why_unreadable(state["reply"], story.wanted.label.lower())
        return {"answer": Answer(method=story.task, status="unreadable", explanation=why, trace=trace)}
    said = [f'The model\'s {story.wanted.label.lower()} is: "{event.text}"']
    if story.task == "rewrite":
        trace.append(word_diff(state["ending"], event.text))
        if gist(event.text) == gist(state["ending"]):
            said.append("That is the original ending unchanged, so check that it fits the new event.")
    if event.cut_short:
        said.append(f"The token limit cut it short, and its unfinished sentence is left out. {_MORE_TOKENS}")
    explanation = " ".join([*said, _UNCHECKED])
    answer = Answer(method=story.task, status="unverified", text=event.text, explanation=explanation, trace=trace)
    return {"answer": answer}


def _why_unreadable(reply: Reply, wanted: str) -> str:
    advice = "Another prompt form, a worked example (one shot) or a stronger model may help."
    if reply.cut_off:
        advice = f"It was cut off by the token limit. {_MORE_TOKENS}"
    if not (said := without_thinking(reply.text)):
        return f"The model's reply {'has nothing but thinking' if reply.text.strip() else 'is empty'}. {advice}"
    return f'The model\'s reply holds no {wanted}: "{clipped(said, _LONGEST_QUOTE)}" {advice}'


explain = _graph("explain", ExplainInput)
rewrite = _graph("rewrite", RewriteInput)
