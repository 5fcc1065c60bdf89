"""finetune.json: what a folder was told to do, and how far it has got."""

from typing import Literal

from pydantic import BaseModel

from whyso.finetuning.settings import Draw, Recipe


class Selection(BaseModel):
    """Numbers of examples. `read` is the sum of the next four."""

    read: int
    conditional: int
    unconditional: int
    unjudged: int
    empty: int
    drawn: int
    drawn_conditional: int
    sha256: str


class Training(BaseModel):
    """`loss_before` and `loss_after` are on the same examples; each of `losses` is on its own step's."""

    examples: int
    truncated: int
    too_long: int
    steps: int
    overflowed_steps: int = 0
    resumed_from_step: int
    device: str
    precision: str
    loss_before: float
    loss_after: float
    losses: list[float]


class Record(BaseModel):
    format_version: Literal[1] = 1
    data_sha256: str
    draw: Draw
    selection: Selection | None = None
    recipe: Recipe | None = None
    training: Training | None = None
