"""One call to a model, seen through to a reply or a clear error. This is the only layer that retries."""

import asyncio
import random
import re
import time
from dataclasses import dataclass

from langchain_core.messages import BaseMessage

from whyso.llm.faults import Fault
from whyso.llm.model import Model, Parameters, Prompt
from whyso.llm.settings import ModelSettings
from whyso.problem.errors import ModelFailed, ModelUnusable

FIRST_PAUSE_SECONDS = 0.5
_LONGEST_BACKOFF = 16
_LONGEST_RETRY_AFTER = 120
# Far past any token limit, for servers that honour none.
_MOST_CHARACTERS_IN_A_REPLY = 200_000
_MOST_CHARACTERS_QUOTED = 300
_ABOUT_THIS_PROMPT = re.compile(r"too (large|long)|exceed|context|at most", re.IGNORECASE)
_TOKEN_LIMITS = ("max_tokens", "max_completion_tokens")
_FINISH_FIELDS = ("normalized_finish_reason", "finish_reason", "stop_reason", "done_reason")


@dataclass(frozen=True)
class Completion:
    text: str
    cut_off: bool
    input_tokens: int
    output_tokens: int


async def call(
    model: Model, prompt: Prompt, parameters: Parameters, settings: ModelSettings, deadline: float
) -> Completion:
    """Raises ModelFailed. No pause runs past `deadline`, a time on the monotonic clock."""
    # A temperature that the user set is never dropped: the run would not be the one they asked for.
    insisted = {"temperature"} if settings.temperature is not None else set()
    dropped = model.refused - insisted
    unsupported: set[str] = set()
    retries = 0
    while True:
        sent = {name: value for name, value in parameters.items() if name not in dropped}
        try:
            completion = _completion(await model.invoke(prompt, sent, settings.call_seconds), model)
        except Fault as caught:
            fault = caught
        else:
            model.refused |= unsupported
            return completion
        # Outside the handler, so that the error raised below holds no link to one that may quote a key.
        if name := _refused_parameter(fault, [name for name in sent if name not in insisted]):
            dropped.add(name)
            if not _ABOUT_THIS_PROMPT.search(fault.said):
                unsupported.add(name)
            continue
        backoff = min(FIRST_PAUSE_SECONDS * 2**retries, _LONGEST_BACKOFF) * random.uniform(0.75, 1.25)
        pause = backoff if fault.retry_after is None else fault.retry_after
        affordable = pause <= min(_LONGEST_RETRY_AFTER, deadline - time.monotonic())
        if not fault.passing or model.retries_itself or retries == settings.retries or not affordable:
            raise _failure(model, fault, retries)
        retries += 1
        await asyncio.sleep(pause)


def _refused_parameter(fault: Fault, sent: list[str]) -> str | None:
    """The first parameter that the server's complaint names: in "X is not supported, use Y", X."""
    if fault.status not in (400, 422):
        return None
    for word in re.finditer(r"\w+", fault.said.lower()):
        if word[0] in sent:
            return word[0]
    # Complaints about the size of the limit use either of its names, or neither.
    if re.search(r"max\w*.tokens|in the completion", fault.said) and _ABOUT_THIS_PROMPT.search(fault.said):
        return next((name for name in _TOKEN_LIMITS if name in sent), None)
    return None


def _completion(message: BaseMessage, model: Model) -> Completion:
    finish = {str(message.response_metadata.get(field)).lower() for field in _FINISH_FIELDS}
    if "error" in finish:
        raise Fault("failed partway through its reply", passing=True)
    text = str(message.text or message.additional_kwargs.get("refusal") or "")
    # JSON can carry half a surrogate pair, which no file or terminal can.
    text = re.sub("[\ud800-\udfff]", "\ufffd", model.redactor.reply(text))
    usage = getattr(message, "usage_metadata", None) or {}
    return Completion(
        text[:_MOST_CHARACTERS_IN_A_REPLY],
        bool(finish & {"length", "max_tokens"}) or len(text) > _MOST_CHARACTERS_IN_A_REPLY,
        max(usage.get("input_tokens", 0), 0),
        max(usage.get("output_tokens", 0), 0),
    )


def _failure(model: Model, fault: Fault, retries: int) -> ModelFailed:
    said = " ".join(model.redactor.error(fault.said).encode(errors="replace").decode().split())
    if len(said) > _MOST_CHARACTERS_QUOTED:
        said = f"{said[:_MOST_CHARACTERS_QUOTED]}…"
    sentences = [
        f"{model.label} {fault.what}: {said}".rstrip(":. ") + ".",
        f"It was tried {retries + 1} times." if retries else "",
        f"It asks for a wait of {fault.retry_after:,.0f} seconds." if (fault.retry_after or 0) >= 2 else "",
        fault.hint,
    ]
    return (ModelUnusable if fault.lasting else ModelFailed)(" ".join(filter(None, sentences)))
