"""The one entry point for questions about stories, behind the Python API, the CLI, HTTP and the evaluator."""

import asyncio
from importlib import import_module

from whyso.llm.choice import Choice, chosen_model
from whyso.llm.loop import wait_for
from whyso.problem.answer import Answer
from whyso.problem.errors import NotSetUp
from whyso.problem.methods import Form
from whyso.problem.stories import ExplainRequest, RewriteRequest, StoryRequest

_NO_MODEL = "Stories need a language model, and none is set. Name one with WHYSO_MODEL or --model."


async def aexplain(
    premise: str,
    ending: str,
    *,
    prompt: Form = "code",
    shots: int = 0,
    completion: bool | None = None,
    model: "Choice | None" = None,
) -> Answer:
    """`explain`, without blocking the event loop. Cancelling it stops its call to the model."""
    parts = {"premise": premise, "ending": ending}
    return await tell(ExplainRequest.of({**parts, "prompt": prompt, "shots": shots, "completion": completion}), model)


async def arewrite(
    premise: str,
    initial: str,
    ending: str,
    counterfactual: str,
    *,
    prompt: Form = "code",
    shots: int = 0,
    completion: bool | None = None,
    model: "Choice | None" = None,
) -> Answer:
    """`rewrite`, without blocking the event loop. Cancelling it stops its call to the model."""
    parts = {"premise": premise, "initial": initial, "ending": ending, "counterfactual": counterfactual}
    return await tell(RewriteRequest.of({**parts, "prompt": prompt, "shots": shots, "completion": completion}), model)


def explain(
    premise: str,
    ending: str,
    *,
    prompt: Form = "code",
    shots: int = 0,
    completion: bool | None = None,
    model: "Choice | None" = None,
) -> Answer:
    """What happened between the premise and the ending, as the answer's `text`.

    `prompt` is the form in which the story is put, and `shots=1` shows a worked example first. `model` is as in `ask`,
    or a LangChain LLM. `completion` says that a named model is a plain completion model; by default WHYSO_COMPLETION.
    """
    return wait_for(aexplain(premise, ending, prompt=prompt, shots=shots, completion=completion, model=model))


def rewrite(
    premise: str,
    initial: str,
    ending: str,
    counterfactual: str,
    *,
    prompt: Form = "code",
    shots: int = 0,
    completion: bool | None = None,
    model: "Choice | None" = None,
) -> Answer:
    """The ending, changed as little as it must be if `counterfactual` happens in place of `initial`.

    It is the answer's `text`, and the last step of the trace is the word diff. The options are those of `explain`.
    """
    story = premise, initial, ending, counterfactual
    return wait_for(arewrite(*story, prompt=prompt, shots=shots, completion=completion, model=model))


async def tell(request: StoryRequest, model: "Choice | None" = None) -> Answer:
    """The answer to a request that `of` has checked."""
    chosen = story_model(model)
    await asyncio.to_thread(import_module, "whyso.graphs.with_model")  # The first time, it would stall the loop.

    from whyso.graphs.with_model import tell_model

    return await tell_model(request, chosen)


def story_model(model: "Choice | None") -> Choice:
    """The caller's model, or else the one that WHYSO_MODEL names. Raises NotSetUp where there is neither."""
    if (chosen := chosen_model(model)) is None:
        raise NotSetUp(_NO_MODEL)
    return chosen
