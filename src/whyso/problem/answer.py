"""The answer that every method gives."""

from typing import Literal
from uuid import uuid4

from pydantic import BaseModel, ConfigDict, Field

from whyso.problem.problem import Problem

Status = Literal["solved", "undetermined", "estimated", "unverified", "inconsistent", "unreadable"]
Verdict = Literal["yes", "no"]


class Step(BaseModel):
    """One step of the trace."""

    model_config = ConfigDict(extra="allow")

    step: str = Field(description="The kind of step, such as `read`, `estimand` or `arithmetic`.")
    summary: str
    details: list[str] = Field(default=[], description="Lines to show under the summary.")
    text: str | None = Field(default=None, description="The words of the question that the step came from.")


class Usage(BaseModel):
    """What the answer cost."""

    model_calls: int = 0
    input_tokens: int = 0
    output_tokens: int = 0
    seconds: float = 0.0


class Answer(BaseModel):
    """A result, and what it rests on."""

    id: str = Field(default_factory=lambda: uuid4().hex)
    method: str
    status: Status
    answer: Verdict | None = None
    value: float | None = Field(default=None, description="The number asked for; of a comparison, its left side.")
    bounds: list[float | None] | None = Field(default=None, description="[low, high]. An unbounded end is null.")
    sharp: bool | None = Field(default=None, description="True only where the bounds are proved tight.")
    assumptions: list[str] = Field(default=[], description="What the answer needs that was not stated.")
    strict_bounds: list[float | None] | None = Field(default=None, description="The bounds without `assumptions`.")
    fragile: bool = Field(default=False, description="True where rounding in the facts could change `answer`.")
    missing: list[str] = Field(default=[], description="Facts that would settle the question, or why none would.")
    sets: list[list[str]] | None = None
    text: str | None = None
    interval: list[float | None] | None = Field(
        default=None, description="The 95% interval of a result that rests on a sample. An unbounded end is null."
    )
    explanation: str
    problem: Problem | None = None
    trace: list[Step] = []
    usage: Usage = Field(default_factory=Usage)


def opening(assumptions: list[str]) -> str:
    """How an explanation begins where something was assumed."""
    return f"Assumed: {' '.join(assumptions)} On that basis: " if assumptions else ""
