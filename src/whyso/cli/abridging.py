"""Cuts an answer that came from a model down to a screen or two. A model can write without end."""

from whyso.problem.answer import Answer, Step

_LONGEST_EXPLANATION = 2_000
_LONGEST_LINE = 300
_MOST_STEPS = 40
_MOST_DETAILS = 12
_MOST_REPLY_LINES = 20


def abridged(answer: Answer) -> Answer:
    """A copy to print. Prompts are left out, and a reply is shown only where it is the whole of the reasoning."""
    replies = [step for step in answer.trace if _reply(step) is not None]
    if not replies:
        return answer
    steps = [_shortened(step, with_reply=len(replies) == 1 and not answer.problem) for step in answer.trace]
    if (extra := len(steps) - _MOST_STEPS) > 1:
        half = _MOST_STEPS // 2
        steps[half:-half] = [Step(step="gap", summary=f"({extra:,} steps are left out here.)")]
    return answer.model_copy(update={"trace": steps, "explanation": _clipped(answer.explanation, _LONGEST_EXPLANATION)})


def cost(answer: Answer) -> str:
    """A line on the model's part in the answer, if it had one."""
    if all(_reply(step) is None for step in answer.trace):
        return ""
    usage = answer.usage
    calls = f"{usage.model_calls:,} model call{'' if usage.model_calls == 1 else 's'}"
    tokens = f"{usage.input_tokens:,} tokens in and {usage.output_tokens:,} out"
    return f"{calls}, {tokens}, {usage.seconds:.1f} s. --json prints every prompt and reply."


def _reply(step: Step) -> str | None:
    return (step.model_extra or {}).get("reply")


def _shortened(step: Step, *, with_reply: bool) -> Step:
    details = step.details[:_MOST_DETAILS]
    if (more := len(step.details) - _MOST_DETAILS) > 0:
        details.append(f"and {more:,} more")
    if with_reply and not details and (reply := _reply(step)):
        lines = [line for line in reply.rpartition("</think>")[2].splitlines() if line.strip()]
        # The end, because that is where a model concludes.
        details = ["…", *lines[-_MOST_REPLY_LINES:]] if len(lines) > _MOST_REPLY_LINES else lines
    return Step(
        step=step.step,
        summary=_clipped(step.summary),
        details=[_clipped(line) for line in details],
        text=step.text and _clipped(step.text),
    )


def _clipped(text: str, most: int = _LONGEST_LINE) -> str:
    line = " ".join(text.split())
    return line if len(line) <= most else f"{line[:most]}…"
