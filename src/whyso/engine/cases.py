"""A few equations worked through case by case. It only explains: no result depends on it."""

from typing import NamedTuple

from whyso.engine.model import Model
from whyso.problem.syntax import Outcome, Probability

_MOST_CASES = 8
_MOST_COLUMNS = 24


class Case(NamedTuple):
    outcomes: list[Outcome]  # causes first
    happens: bool


def worked_cases(model: Model, probability: Probability) -> list[Case]:
    """Each way in which the condition can come about, where equations decide everything but the roots."""
    worlds = model.worlds
    event, given = map(worlds.fixed, probability)
    if event is None or given is None:
        return []
    columns = worlds.closure([*event, *given])
    caused = [column.variable for column in columns if worlds.inputs[column]]
    if not caused or len(columns) > _MOST_COLUMNS or not worlds.equations.keys() >= set(caused):
        return []
    rows = [
        dict(zip(columns, row, strict=True)) for row in worlds.cases(columns, given, 8 * _MOST_CASES, model.deadline)
    ]
    return [Case(list(row.items()), event.items() <= row.items()) for row in rows] if len(rows) <= _MOST_CASES else []
