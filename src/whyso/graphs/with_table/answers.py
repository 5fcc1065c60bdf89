"""The Answer: an estimate, with what was assumed to reach it and the command that repeats it."""

import shlex
from pathlib import PurePath

from whyso.graphs.estimate_entry import estimate_from
from whyso.graphs.with_table.verdicts import judged
from whyso.problem.answer import Answer, Step, opening
from whyso.problem.errors import InvalidInput, LimitExceeded
from whyso.problem.estimates import EstimateRequest, items
from whyso.reader.tables.reading import Reading
from whyso.tables.table import Table

_MOST_COLUMNS_LISTED = 40
_HOW_TO_SAY = (
    'Say it in the question: "adjusting for A and B", "{cause} was randomized", "using Z as an instrument", or what '
    "affects what."
)


def estimated(reading: Reading, table: Table) -> Answer:
    """The estimator's own answer, or why it refused the request."""
    try:
        return estimate_from(table, reading.request)
    except LimitExceeded:
        raise
    except InvalidInput as error:
        explanation = f"The question was read, but the table cannot answer it so. {error}"
        return Answer(method="estimate", status="unreadable", explanation=explanation)


def concluded(reading: Reading, found: Answer, method: str, trace: list[Step], table: Table) -> Answer:
    verdict, sentence = judged(reading, found)
    sentences = [found.explanation.removeprefix(opening(found.assumptions)), sentence]
    if found.status == "undetermined" and not reading.has_design:
        sentences = [reading.no_design, *sentences, _HOW_TO_SAY.format(cause=reading.request.treatment or "X")]
    assumptions = list(dict.fromkeys([*reading.assumptions, *found.assumptions]))
    steps = [*trace, *reading.steps, *(Step(step="assume", summary=each) for each in reading.assumptions)]
    steps += [_command_step(reading.request, table), *found.trace]
    steps += [Step(step="conclude", summary=sentence)] if sentence else []
    changes = {
        "method": method,
        "status": "estimated" if verdict and found.status == "undetermined" else found.status,
        "answer": verdict,
        "missing": [] if verdict else found.missing,
        "assumptions": assumptions,
        "explanation": opening(assumptions) + " ".join(filter(None, sentences)),
        "trace": steps,
    }
    return found.model_copy(update=changes)


def unread(method: str, why: str, trace: list[Step], table: Table) -> Answer:
    names, more = table.names[:_MOST_COLUMNS_LISTED], len(table.names) - _MOST_COLUMNS_LISTED
    columns = f"The table's columns are {', '.join(names)}{f', and {more:,} more' * (more > 0)}."
    return Answer(method=method, status="unreadable", explanation=f"{why} {columns}", trace=trace)


def _command_step(request: EstimateRequest, table: Table) -> Step:
    fields = request.model_dump(exclude_defaults=True)
    # A DataFrame has no file.
    file = table.source if PurePath(table.source).suffix else "FILE"
    words = ["whyso", "estimate", f"./{file}" if file.startswith("-") else file]
    for field, value in fields.items():
        flag = f"--{field.replace('_', '-')}"
        if isinstance(value, list):
            lines = field in ("graph", "assume")
            value = ", ".join(value) if lines else ",".join(v if items(v) == [v] else f'"{v}"' for v in value)
        words += [flag] if value is True else [flag, value]
    command = shlex.join(words)
    summary = "The question comes to this command."
    return Step.model_validate(
        {"step": "command", "summary": summary, "details": [command], "command": command, "request": fields}
    )
