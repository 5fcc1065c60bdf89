"""A user's own benchmark: CSV, JSON Lines or a JSON list."""

from collections.abc import Sequence
from pathlib import Path

from whyso.evaluation.benchmark import Benchmark, Question
from whyso.evaluation.labels import id_of, number_of, text_of, verdict_of
from whyso.evaluation.rows import Row, read_rows
from whyso.evaluation.spool import Spool
from whyso.evaluation.truth import truth_of

_OPTIONAL = ("id", "answer", "value")
_NEARLY_EVERY_ROW = 0.9


def read_questions(path: Path) -> Benchmark:
    """Read `question`, and optionally `id`, `answer` and `value`. Other columns become groups."""
    rows = read_rows(path, "question", _OPTIONAL)
    groups = _grouping_columns(rows)
    questions = Spool(
        Question(
            id=id_of(row.cells.get("id"), position),
            place=row.place,
            text=text_of(row.cells.get("question")),
            answer=verdict_of(row.cells.get("answer"), row.place),
            value=number_of(row.cells.get("value"), row.place),
            groups={name: text_of(row.cells.get(name)) for name in groups},
            truth=truth_of(row.cells.get("truth"), row.place),
        )
        for position, row in enumerate(rows, 1)
    )
    return Benchmark("questions", str(path), questions)


def _grouping_columns(rows: Sequence[Row]) -> list[str]:
    values: dict[str, set[int]] = {}
    left_out = {"question", *_OPTIONAL}
    for row in rows:
        for name, cell in row.cells.items():
            if isinstance(cell, dict | list) or (name == "truth" and truth_of(cell, row.place)):
                left_out.add(name)
            elif name not in left_out and (value := text_of(cell)):
                values.setdefault(name, set()).add(hash(value))  # Not the text, which may be long.
    # A column of notes or serial numbers would make a group of each row.
    most_values = max(1, _NEARLY_EVERY_ROW * len(rows))
    return [name for name, distinct in values.items() if name not in left_out and len(distinct) <= most_values]
