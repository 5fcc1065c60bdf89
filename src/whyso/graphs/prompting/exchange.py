"""Putting one prompt to the model, asking again once if the reply is unclear, and recording both."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Generic, TypeVar

from whyso.graphs.progress import announce
from whyso.graphs.prompting.cleaning import without_thinking
from whyso.graphs.prompting.markup import clipped
from whyso.graphs.prompting.templates import load_template
from whyso.llm.chat import Chat, Message, Reply
from whyso.problem.answer import Step
from whyso.problem.errors import BudgetSpent

TEMPERATURE = 1.0
_LONGEST_QUOTE = 300
# A reply that rambled must not fill the context when it is shown again.
_LONGEST_SHOWN_AGAIN = 6_000
_AGAIN = load_template(__package__, "again.txt")
_AFRESH = load_template(__package__, "afresh.txt")

Result = TypeVar("Result")


class Unclear(Exception):
    """Why a reply cannot be used, as a clause that both the model and the user are shown."""


@dataclass(frozen=True)
class Ask(Generic[Result]):
    """A prompt, the part of it that says what form the reply takes, and how to read that form."""

    step: str
    title: str
    prompt: str
    form: str
    read: Callable[[str], Result]


@dataclass(frozen=True)
class Outcome(Generic[Result]):
    """A step for each call, and the result or else why there is none."""

    steps: list[Step]
    result: Result | None = None
    failure: str = ""


async def exchange(chat: Chat, ask: Ask[Result], *, sample: int = 0) -> Outcome[Result]:
    """Makes one call, or two. A failure of the provider is raised."""
    messages = [Message("user", ask.prompt)]
    steps: list[Step] = []
    for asked in ("Asked", "Asked again"):
        try:
            reply = await chat.reply(messages, temperature=TEMPERATURE, sample=sample)
        except BudgetSpent as spent:
            stopped = Step(step="stop", summary=f"Stopped before getting {ask.title}.", details=[str(spent)])
            return Outcome([*steps, stopped], failure=str(spent))
        said = without_thinking(reply.text)
        texts = {"prompt": messages[-1].content, "reply": reply.text}
        step = Step.model_validate({"step": ask.step, "summary": f"{asked} for {ask.title}.", **texts})
        steps.append(step)
        try:
            result = _read(ask, reply, said)
        except Unclear as unclear:
            fault, quote = str(unclear), clipped(said or reply.text, _LONGEST_QUOTE)
        else:
            announce(step)
            return Outcome(steps, result)
        step.details = [f"Not used, because {fault}.", *([f'"{quote}"'] if quote else [])]
        announce(step)
        messages = _follow_up(ask, "" if reply.cut_off else said, fault)
    advice = "A higher token limit may help." if reply.cut_off else "A stronger model or a plainer question may help."
    failure = f'The model was asked twice for {ask.title}. Its last reply was not used, because {fault}: "{quote}"'
    return Outcome(steps, failure=f"{failure} {advice}")


def _read(ask: Ask[Result], reply: Reply, said: str) -> Result:
    if reply.cut_off:
        raise Unclear("it was cut off by the token limit")
    if not said:
        raise Unclear("it has nothing but thinking" if reply.text.strip() else "it is empty")
    return ask.read(said)


def _follow_up(ask: Ask[Result], said: str, fault: str) -> list[Message]:
    if not said:
        # Shown half a derivation and asked for the result, a model guesses; so it starts over.
        return [Message("user", _AFRESH.fill(prompt=ask.prompt, fault=fault))]
    return [
        Message("user", ask.prompt),
        Message("assistant", said[-_LONGEST_SHOWN_AGAIN:]),
        Message("user", _AGAIN.fill(fault=fault, form=ask.form)),
    ]
