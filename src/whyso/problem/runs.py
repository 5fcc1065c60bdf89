"""What the HTTP service and its clients send each other, besides a Problem and an Answer."""

from dataclasses import dataclass, field
from datetime import datetime
from typing import Any, Literal

from pydantic import BaseModel, ConfigDict, Field

from whyso.problem import limits
from whyso.problem.answer import Status, Verdict
from whyso.problem.methods import Method

Kind = Literal["ask", "solve", "explain", "rewrite", "estimate"]
State = Literal["queued", "running", "done", "failed", "cancelled"]


class AskRequest(BaseModel):
    """A question in English. The model's address is the server's own, and no field names it."""

    model_config = ConfigDict(extra="forbid", strict=True)

    question: str
    method: Method | None = Field(default=None, description="By default the server's, which is `auto` unless set.")
    strict: bool = Field(default=False, description="Add no conventional assumption.")
    samples: int | None = Field(
        default=None, ge=1, le=limits.SAMPLES, description="Chains of `self-consistency`, or drafts of `formalize`."
    )
    model: str | None = Field(default=None, description="One of the names that `GET /v1/methods` lists.")
    stream: bool = Field(default=False, description="Send each step as it happens, as a server-sent event.")
    background: bool = Field(default=False, description="Return at once with a run to poll.")


@dataclass(frozen=True)
class Upload:
    """A table's file. `name` is the sender's word for it, and no path."""

    name: str
    content: bytes = field(repr=False)


class ColumnList(BaseModel):
    """What a table holds."""

    columns: list[str]
    rows: int
    notes: list[str] = Field(description="What was done to read it, such as skipping a title.")


class Run(BaseModel):
    """A stored request, and how far it has come."""

    id: str
    state: State
    created: datetime
    kind: Kind
    method: str = Field(description="The method asked for or, once the run is done, the one that answered.")
    status: Status | None = Field(default=None, description="The answer's, once the run is done.")
    answer: Verdict | None = None
    title: str = Field(description="The start of the question, query or premise, or an estimate's two columns.")


class RunList(BaseModel):
    """One page of runs, newest first."""

    runs: list[Run]
    next: str | None = Field(description="Send this as `after` for the next page. Null on the last.")


class RunRequest(BaseModel):
    """What was sent to start a run."""

    kind: Kind
    body: dict[str, Any]


class MethodOffered(BaseModel):
    """A method, and whether the server has the model that it needs."""

    name: str
    available: bool


class MethodList(BaseModel):
    """What a request may choose."""

    default: str
    methods: list[MethodOffered]
    models: list[str]
    upload_bytes: int | None = Field(description="The limit on an upload. Null where the server cannot read tables.")


class Error(BaseModel):
    """Why there is no answer."""

    code: str = Field(description="A stable name, such as `invalid_input`.")
    message: str = Field(description="For a person. It may have several lines, with a caret under a column.")


class ErrorBody(BaseModel):
    """The body of every response with a status of 400 or more."""

    error: Error
