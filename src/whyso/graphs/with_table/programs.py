"""causal-pot on a table: what the program is given, and the little that the model hears of how it ran."""

import builtins
import csv
import io
import json
import re
from contextlib import suppress
from math import isfinite

import numpy as np

from whyso.graphs.prompting.exchange import Unclear
from whyso.graphs.prompting.templates import fenced
from whyso.graphs.with_table import prompts
from whyso.graphs.with_table.summaries import FEWEST_ROWS, summary_of
from whyso.graphs.with_table.verdicts import verdict_on
from whyso.problem.answer import Answer, Step
from whyso.problem.errors import InvalidInput, LimitExceeded
from whyso.problem.estimates import EstimateRequest
from whyso.reader.tables.reading import Claim, Unplaced
from whyso.sandbox.run import Run
from whyso.sandbox.settings import SandboxSettings
from whyso.tables.column import Column
from whyso.tables.table import Table
from whyso.tools.estimation.coding import sample_of
from whyso.tools.estimation.rows import complete_rows

FILE = "table.csv"
# A program has at most 30,000 characters, of up to four bytes.
_ROOM_FOR_PROGRAM = 120_000
_CELLS_AT_A_TIME = 200_000
_NUMBER = r"[-+]?(?:\d{1,30}\.?\d{0,30}|\.\d{1,30})(?:e[-+]?\d{1,3})?"
_VALUE = re.compile(rf"^ *Value: *({_NUMBER})\s*$", re.IGNORECASE | re.MULTILINE)
_INTERVAL = re.compile(
    rf"^ *Interval: *[\[(]?({_NUMBER})(?:, *| to | +)({_NUMBER})[\])]?\s*$", re.IGNORECASE | re.MULTILINE
)
_FRAME = re.compile(r'^  File "(?:[^"]*/)?program\.py", line (\d{1,5})\b', re.MULTILINE)
_RAISED = re.compile(r"^(?:\w+\.)*(\w+)(?::|$)", re.MULTILINE)
_ERRORS = {name for name in dir(builtins) if name.endswith("Error")} | {"LinAlgError", "PatsyError"}
_CAVEAT = "A model wrote the program, so the arithmetic is a computer's and the choice of estimator is the model's."
_SHARED_STEPS = ("coding", "identify", "warning")


def clean_csv(table: Table) -> bytes:
    """Raises LimitExceeded, as soon as it is known, for a table that the sandbox cannot take."""
    most = max(SandboxSettings.read().input_bytes - _ROOM_FOR_PROGRAM, 0)
    too_large = LimitExceeded(
        f"causal-pot can give a program a table of at most {most:,} bytes as CSV, and this one is larger. "
        "WHYSO_SANDBOX_SCRATCH_MB sets the limit. The other methods need no sandbox."
    )
    if table.rows * len(table.names) > most:
        raise too_large
    columns = []
    for name in table.names:
        with suppress(InvalidInput):  # The summary says that it cannot be used.
            columns.append(table.column(name))
    content = bytearray(_lines([[column.name for column in columns]]))
    step = max(_CELLS_AT_A_TIME // max(len(columns), 1), 1)
    for start in range(0, table.rows, step):
        content += _lines(list(zip(*(_cells(column, start, start + step) for column in columns), strict=True)))
        if len(content) > most:
            raise too_large
    return bytes(content)


def writing(question: str, request: EstimateRequest, ours: Answer, table: Table) -> str:
    """The prompt. Raises Unplaced where it would give away a rare value."""
    assert request.treatment and request.outcome
    sample = sample_of(complete_rows(table, [request.outcome, request.treatment]), request)
    for coded in sample.treatment, sample.outcome:
        for value in {coded.event, coded.baseline} - {None}:
            if np.sum(coded.column.values == value) < FEWEST_ROWS:
                raise Unplaced(
                    f"A value of {coded.name} that the program needs is in fewer than {FEWEST_ROWS} rows, so it is "
                    "not sent to a model. The method builtin needs none."
                )
    whose = "effect on the treated" if request.effect == "att" else "effect"
    design = request.model_dump(
        exclude_defaults=True, include={"graph", "unobserved", "adjust", "instrument", "randomized"}
    )
    plan = [
        f"The {whose} of {sample.change} on {sample.measured}.",
        f"Stated: {json.dumps(design, ensure_ascii=False)}",
    ]
    plan += [step.summary for step in ours.trace if step.step == "identify"]
    return prompts.WRITE.fill(
        file=FILE,
        question=prompts.presented(question, summary_of(table)),
        plan=fenced("\n".join(plan)),
        seconds=f"{SandboxSettings.read().seconds:g}",
    )


def result_of(program: str, ran: Run, ours: Answer) -> Answer:
    """The program's estimate, beside `ours`. Raises Unclear, in words that hold nothing that the program printed."""
    if ran.failure:
        raise Unclear(
            _crash(program, ran.errors) if ran.failure == "crash" else ran.reason[0].lower() + ran.reason[1:-1]
        )
    if FILE not in program:
        raise Unclear(f"the program does not read {FILE}")
    values, intervals = set(_VALUE.findall(ran.output)), set(_INTERVAL.findall(ran.output))
    if len(values) != 1 or len(intervals) > 1 or not isfinite(value := float(values.pop())):
        raise Unclear("the program must print one line `Value: <number>`, with a finite number, and one interval")
    interval: list[float | None] | None = None
    for low, high in (map(float, ends) for ends in intervals):
        if not (isfinite(high - low) and low <= value <= high and low < high):
            raise Unclear("the program's interval does not lie around its value")
        interval = [low, high]
    least, most = ours.interval or (None, None)
    agrees = (least is None or least <= value) and (most is None or value <= most)
    plain = next(
        (extra["unadjusted"] for step in ours.trace if "unadjusted" in (extra := step.model_extra or {})), None
    )
    if not agrees and plain is not None and abs(value - plain) <= 0.005 * abs(plain):
        raise Unclear("the program's value is the unadjusted difference, which is no effect")
    ends = f"95% interval {interval[0]:.4g} to {interval[1]:.4g}" if interval else "with no interval"
    check = "That lies within" if agrees else "Do not rely on it: it lies outside"
    theirs = ours.explanation.rpartition("On that basis: ")[2]
    comparison = f"{check} the interval of whyso's own estimate, which follows. {theirs}"
    step = Step.model_validate({"step": "compare", "summary": comparison, "agrees": agrees, "value": ours.value})
    return Answer(
        method="causal-pot",
        status="estimated",
        value=value,
        interval=interval,
        assumptions=ours.assumptions,
        explanation=f"The program's estimate is {value:.4g} ({ends}). {_CAVEAT} {comparison}",
        trace=[*(each for each in ours.trace if each.step in _SHARED_STEPS), step],
    )


def doubt_about(result: Answer, ours: Answer) -> str:
    """Why the program's interval may not decide a yes/no question."""
    if not result.interval:
        return "The program printed no interval."
    same_side = verdict_on(Claim("raises"), result) == verdict_on(Claim("raises"), ours)
    agrees = (result.trace[-1].model_extra or {})["agrees"]
    return "" if same_side and agrees else "The program and whyso's own estimate disagree."


def _crash(program: str, errors: str) -> str:
    """A message can quote rows. A known type and a line of the program cannot."""
    kind = next((name for name in reversed(_RAISED.findall(errors)) if name in _ERRORS), "an error")
    line = next((int(n) for n in reversed(_FRAME.findall(errors)) if 0 < int(n) <= program.count("\n") + 1), None)
    return f"the program stopped with {kind}" + (f" at line {line}" if line else "")


def _cells(column: Column, start: int, end: int) -> list[str]:
    return ["" if value != value else column.label(value) for value in column.values[start:end].tolist()]


def _lines(rows: list[list[str]] | list[tuple[str, ...]]) -> bytes:
    text = io.StringIO()
    csv.writer(text).writerows(rows)
    return text.getvalue().encode(errors="replace")
