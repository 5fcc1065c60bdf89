"""A question from a row that has a text, a yes/no label and some groups."""

from collections.abc import Iterable, Mapping
from typing import Any

from whyso.evaluation.benchmark import Question
from whyso.evaluation.labels import id_of, text_of, verdict_of
from whyso.evaluation.rows import Row


def labelled_question(row: Row, position: int, text_column: str, groups: Mapping[str, str]) -> Question:
    """The label is under `label`, and the id under `id`."""
    return Question(
        id=id_of(row.cells.get("id"), position),
        place=row.place,
        text=text_of(row.cells.get(text_column)),
        answer=verdict_of(row.cells.get("label"), row.place),
        value=None,
        groups=groups,
    )


def groups_in(cells: Mapping[str, Any], names: Iterable[str]) -> dict[str, str]:
    return {name: text_of(cells[name]) for name in names if name in cells}
