"""An evaluation over HTTP: what is sent, what comes back, and the files that the server and its runner share."""

from datetime import datetime
from pathlib import Path
from typing import Annotated, Literal
from uuid import uuid4

from pydantic import BaseModel, ConfigDict, Field

from whyso.problem import limits
from whyso.problem.methods import METHODS, Method
from whyso.problem.runs import Error

ORDER = "order.json"
QUESTIONS = "questions.jsonl"
PROGRESS = "progress.json"
OUT = "out"

MOST_MODELS = 8
MOST_AT_A_TIME = 16

Amount = Annotated[float, Field(ge=0, le=1e12)]
Count = Annotated[int, Field(ge=1, le=10**12)]


class _Sent(BaseModel):
    model_config = ConfigDict(extra="forbid", strict=True, allow_inf_nan=False)


class EvaluationQuestion(_Sent):
    """A row of `whyso eval questions`. Any other field is a group."""

    model_config = ConfigDict(extra="allow")

    question: str = Field(min_length=1)
    id: str | int | None = None
    answer: Literal["yes", "no"] | None = None
    value: float | None = None


class TokenPrice(_Sent):
    """Of a million tokens."""

    input: Amount
    output: Amount


class EvaluationSettings(_Sent):
    """As the options of `whyso eval`. No field names a file, a folder or an address."""

    methods: list[Method] = Field(default=[], max_length=len(METHODS), description="By default the server's.")
    models: list[str] = Field(default=[], max_length=MOST_MODELS, description="Of those that `GET /v1/methods` lists.")
    strict: bool = False
    samples: int | None = Field(default=None, ge=1, le=limits.SAMPLES)
    tolerance: Amount | None = None
    concurrency: int = Field(default=1, ge=1, le=MOST_AT_A_TIME)
    prices: dict[str, TokenPrice] = Field(default={}, description="By model.")
    max_calls: Count | None = None
    max_tokens: Count | None = None
    max_cost: float | None = Field(default=None, gt=0, le=1e12)


class EvaluationRequest(EvaluationSettings):
    """The questions, and how to ask them."""

    questions: list[EvaluationQuestion] = Field(min_length=1)


class Order(BaseModel):
    """order.json."""

    format_version: Literal[1] = 1
    created: datetime
    settings: EvaluationSettings
    total: int


Ending = Literal["done", "stopped", "failed"]


class Progress(BaseModel):
    """progress.json."""

    format_version: Literal[1] = 1
    answered: int = 0
    ending: Ending | None = None
    error: Error | None = None


class Evaluation(BaseModel):
    """An evaluation, and how far it has come."""

    id: str
    state: Literal["queued", "running", "done", "stopped", "failed", "cancelled"] = Field(
        description="`stopped` is by its budget. One that is `done` may hold failed results: see its summary."
    )
    created: datetime
    settings: EvaluationSettings
    answered: int
    total: int = Field(description="The questions times the cells of the grid.")
    error: Error | None


class EvaluationList(BaseModel):
    """Newest first."""

    evaluations: list[Evaluation]


def save(path: Path, record: BaseModel) -> None:
    """Whole or not at all, because another process reads it."""
    draft = path.with_name(f".{uuid4().hex}.part")
    draft.write_text(record.model_dump_json(), encoding="utf-8")
    draft.replace(path)
