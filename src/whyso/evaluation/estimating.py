"""What a run would still spend, worked out with no call to a model."""

import asyncio
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, Literal, NoReturn

from pydantic import BaseModel

from whyso.evaluation.folder import CALLS, Call, earlier_plan
from whyso.evaluation.preparing import Prepared
from whyso.evaluation.settings import Cell, Price, cost_of
from whyso.evaluation.stored import RESULTS, open_folder, read_lines
from whyso.graphs import entry
from whyso.graphs.context import Context, Options
from whyso.graphs.state import Input
from whyso.graphs.with_model import graph_of
from whyso.llm.chat import Chat, Message, Reply
from whyso.llm.loop import wait_for
from whyso.problem.answer import Usage
from whyso.problem.errors import InvalidInput
from whyso.problem.methods import Method

_QUESTIONS_TRIED = 40
_RESULTS_THAT_SHOW_A_RATE = 10
_CHARACTERS_IN_A_TOKEN = 4
# The lengths of replies are assumed, in tokens. docs/long-runs.md lists them.
_REPLY = {"io": 10, "cot": 400, "causal-cot": 700, "self-consistency": 700, "formalize": 500, "auto": 500}
_CANDIDATE, _SCORES = 150, 30
_PROGRAM, _READING_PROMPT, _VERDICT = 700, 600, 50


class CellEstimate(BaseModel):
    """`basis` is `results` where the folder's own results gave the rates, and `prompts` where replies are assumed."""

    method: Method
    model: str | None
    questions: int
    model_calls: int
    input_tokens: int
    output_tokens: int
    cost: float | None
    basis: Literal["results", "prompts"]


class Estimate(BaseModel):
    """What `--dry-run --json` prints."""

    questions: int
    model_calls: int
    input_tokens: int
    output_tokens: int
    cost: float | None
    cells: list[CellEstimate]


def estimate(prepared: Prepared, folder: Path, prices: Mapping[str, Price]) -> Estimate:
    """For the questions that have no result in the folder yet. Writes nothing."""
    done: dict[Cell, set[int]] = defaultdict(set)
    spent: dict[Cell, Usage] = defaultdict(Usage)
    paid_ahead: Counter[Cell] = Counter()  # calls of the questions that were cut short
    if earlier_plan(folder, prepared.plan) and (folder / RESULTS).exists():
        for result in open_folder(folder).results():
            if result.outcome != "failed":
                done[result.cell].add(result.position)
                spent[result.cell] = _sum([spent[result.cell], result.result.usage])
        calls = (call for _, call in read_lines(folder / CALLS, Call))
        paid_ahead.update(call.cell for call in calls if call.position not in done[call.cell])
    cells = []
    for cell in prepared.plan.settings.cells:
        left = [index for index in range(len(prepared.questions)) if index + 1 not in done[cell]]
        measured = len(done[cell]) >= _RESULTS_THAT_SHOW_A_RATE
        if measured or not (cell.model and left):
            usage = _sum([spent[cell]], len(left) / max(1, len(done[cell])))
        else:
            tried = min(_QUESTIONS_TRIED, len(left))
            texts = (prepared.questions[left[step * len(left) // tried]].text for step in range(tried))
            usage = _sum([wait_for(_foreseen(text, cell, prepared)) for text in texts], len(left) / tried)
        usage = _sum([usage], max(0, 1 - paid_ahead[cell] / max(1, usage.model_calls)))
        cells.append(
            CellEstimate(
                method=cell.method,
                model=cell.model,
                questions=len(left),
                **usage.model_dump(exclude={"seconds"}),
                cost=cost_of(usage, cell.model, prices),
                basis="results" if measured else "prompts",
            )
        )
    columns = {name: [getattr(cell, name) for cell in cells] for name in Estimate.model_fields if name != "cells"}
    totals: dict[str, Any] = {name: None if None in column else sum(column) for name, column in columns.items()}
    return Estimate(**totals, cells=cells)


class _Prompted(Exception):
    """A method has reached its first calls."""


class _Listener(Chat):
    """Takes down a method's first prompts, and sends none."""

    def __init__(self, model: str) -> None:
        super().__init__(model)
        self.prompts: list[int] = []

    async def reply(self, messages: Sequence[Message], *, temperature: float, sample: int = 0) -> Reply:
        self.prompts.append(sum(len(message.content) for message in messages) // _CHARACTERS_IN_A_TOKEN)
        heard = 0
        while heard < len(self.prompts):  # Until the chains that start together have all come.
            heard = len(self.prompts)
            await asyncio.sleep(0.002)
        raise _Prompted


class _NoSandbox:
    """No program is written, so Docker is not needed."""

    async def ready(self) -> None:
        pass

    async def run(self, program: str, files: Mapping[str, bytes] | None = None) -> NoReturn:
        raise _Prompted


async def _foreseen(text: str, cell: Cell, prepared: Prepared) -> Usage:
    """The real first prompts, and the calls that follow them when every reply is understood."""
    listener, options = _Listener(cell.model or ""), prepared.options or Options.read()
    try:
        entry.admit(text, cell.method, cell.model)
        request = Input(question=text, strict=prepared.plan.settings.strict)
        await graph_of(cell.method).ainvoke(request, context=Context(listener, options, _NoSandbox()))
    except (_Prompted, InvalidInput):
        pass
    if not listener.prompts:
        return Usage()
    first = listener.prompts[0]
    if cell.method == "causal-tot":
        calls = []
        for kept, width in enumerate(options.widths):
            prompt = first + kept * _CANDIDATE
            calls += [(prompt, width * _CANDIDATE)] + [(prompt + width * _CANDIDATE, _SCORES)] * (width > 1)
    elif cell.method == "causal-pot":
        calls = [(first, _PROGRAM), (len(text) // _CHARACTERS_IN_A_TOKEN + _READING_PROMPT, _VERDICT)]
    else:
        calls = [(prompt, _REPLY[cell.method]) for prompt in listener.prompts]
    return _sum([Usage(model_calls=1, input_tokens=prompt, output_tokens=reply) for prompt, reply in calls])


def _sum(usages: Sequence[Usage], factor: float = 1) -> Usage:
    names = ("model_calls", "input_tokens", "output_tokens")
    return Usage(**{name: round(factor * sum(getattr(usage, name) for usage in usages)) for name in names})
