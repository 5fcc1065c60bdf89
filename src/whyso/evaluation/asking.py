"""One question for one cell, in a form that can be sent to another machine. It carries no label."""

from collections.abc import Awaitable, Callable
from dataclasses import dataclass

from whyso.evaluation.settings import Cell
from whyso.graphs import entry
from whyso.graphs.context import Options
from whyso.graphs.with_model import ask_model
from whyso.llm.chat import Chat
from whyso.problem.answer import Answer


@dataclass(frozen=True)
class Asked:
    text: str
    cell: Cell
    strict: bool
    options: Options | None


OpenChat = Callable[[], Chat]
Ask = Callable[[Asked, OpenChat], Awaitable[Answer]]


async def ask_here(asked: Asked, open_chat: OpenChat) -> Answer:
    """Answer in this process."""
    method, model = asked.cell.method, asked.cell.model
    if model is None:
        # By name, because under `auto` a worker's own WHYSO_MODEL would be used.
        return await entry.aask(asked.text, method="builtin", strict=asked.strict)
    entry.admit(asked.text, method, model)
    return await ask_model(asked.text, method, model, asked.strict, asked.options or {}, open_chat=open_chat)
