"""Puts stories to a model, several at a time. Nothing here sees a reference."""

import asyncio
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from whyso.evaluation.consulting import MOST_FAILURES_IN_A_ROW
from whyso.evaluation.stories.folder import StoryResult
from whyso.graphs.story_entry import tell
from whyso.problem.answer import Answer, Usage
from whyso.problem.errors import ModelFailed, ModelUnusable
from whyso.problem.stories import StoryRequest

_GO_ON = "The finished stories are kept, and the same command goes on from them."


@dataclass(frozen=True)
class Job:
    id: str
    request: StoryRequest


async def ask_all(jobs: Sequence[Job], model: str, concurrency: int, keep: Callable[[StoryResult], None]) -> None:
    """Calls `keep` as each job ends. Raises an error that the remaining jobs would all meet."""
    waiting, failures_in_a_row = iter(jobs), 0
    stops: list[ModelFailed] = []

    async def work() -> None:
        nonlocal failures_in_a_row
        # The calls that are under way when one stops the run are paid for, so they are seen through.
        while not stops and (job := next(waiting, None)):
            try:
                answer = await tell(job.request, model)
            except ModelUnusable as error:
                stops.append(ModelUnusable(f"{error}\nThe run was stopped, because every story would meet this."))
            except ModelFailed as error:
                keep(_failed(job, str(error), error.usage or Usage()))
                if (failures_in_a_row := failures_in_a_row + 1) >= MOST_FAILURES_IN_A_ROW:
                    stop = f"The run was stopped after {MOST_FAILURES_IN_A_ROW} failures of the model in a row."
                    stops.append(ModelFailed(f"{error}\n{stop} {_GO_ON}"))
            else:
                failures_in_a_row = 0
                # With no step, the question's time ran out before any reply, which says nothing of the prompt.
                keep(_result(job, answer) if answer.trace else _failed(job, answer.explanation, answer.usage))

    workers = [asyncio.create_task(work()) for _ in range(min(concurrency, len(jobs)))]
    try:
        await asyncio.gather(*workers)
    finally:
        for worker in workers:
            worker.cancel()
    if stops:
        raise stops[0]


def _failed(job: Job, error: str, usage: Usage) -> StoryResult:
    return _result(job, Answer(method=job.request.task, status="unreadable", explanation=error, usage=usage), error)


def _result(job: Job, answer: Answer, error: str | None = None) -> StoryResult:
    return StoryResult(id=job.id, system=job.request.prompt, story=job.request.parts, error=error, result=answer)
