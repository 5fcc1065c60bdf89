"""A table's columns as variables with a few states."""

from collections.abc import Sequence
from dataclasses import dataclass
from math import prod

import numpy as np
from numpy.typing import NDArray

from whyso.problem import limits
from whyso.problem.answer import Step
from whyso.problem.errors import InvalidInput
from whyso.problem.estimates import EstimateRequest
from whyso.problem.scanner import Scanner
from whyso.tables.column import Column, Floats
from whyso.tables.table import Table
from whyso.tools.wording import listed

Integers = NDArray[np.int64]
MOST_CELLS = 4096
_MOST_NUMBERS = 20  # a column with more different numbers is a measurement
_NO_AND_YES = (("0", "1"), ("false", "true"), ("no", "yes"), ("n", "y"))


@dataclass(frozen=True)
class Variable:
    """A column's states, baseline first, and the value behind each. That of a state which no row has is NaN."""

    column: Column
    states: tuple[str, ...]
    values: tuple[float, ...]

    def codes(self, values: Floats) -> Integers:
        """The position of each value's state, or -1 where it is missing."""
        order = np.argsort(self.values)
        found = np.searchsorted(np.array(self.values)[order], values).clip(max=len(order) - 1)
        return np.where(np.isnan(values), -1, order[found])

    def state(self, word: str) -> int | None:
        """The state that a user means, who may write 1 for yes."""
        if word in self.states:
            return self.states.index(word)
        return self.values.index(value) if (value := self.column.value(word)) in self.values else None


class Variables:
    """Reads each column once, with its states in the order that the request asks for."""

    def __init__(self, table: Table, request: EstimateRequest) -> None:
        self.table = table
        self._request = request
        self._read: dict[str, Variable] = {}

    def __getitem__(self, name: str) -> Variable:
        """Raises InvalidInput where the column is not discrete."""
        if name not in self._read:
            self._read[name] = self._ordered(_variable(self.table.column(name)))
        return self._read[name]

    def size(self, name: str) -> int | None:
        """The number of states, or None where the column is not discrete."""
        try:
            return len(self[name].states)
        except InvalidInput:
            return None

    def check(self, names: Sequence[str]) -> None:
        """Raises InvalidInput, naming the column at fault, unless these can be counted together."""
        for name in names:
            if '"' in name or name.lower() == "not" or Scanner(name, "A column's name").text != name:
                raise InvalidInput(f"The notation cannot name the column {name!r}. Give it a plainer name.")
        sizes = {name: len(self[name].states) for name in names}
        if (cells := prod(sizes.values())) > MOST_CELLS:
            largest = max(sizes, key=sizes.__getitem__)
            raise InvalidInput(
                f"The query needs {listed(names)}, whose values make {cells:,} combinations; the limit is "
                f"{MOST_CELLS:,}. {largest} has the most, {sizes[largest]}. Merge some values, or use fewer columns."
            )

    def step(self, names: Sequence[str]) -> Step:
        states = {name: self[name].states for name in names}
        pairs = [f"{name}={own[1]}" for name, own in states.items() if len(own) == 2]
        events = f" Where a query names no value, it means {listed(pairs)}." if pairs else ""
        return Step(
            step="coding",
            summary=f"Each column's first value is its baseline.{events}",
            details=[f"{name}: {', '.join(own)}" for name, own in states.items()],
        )

    def _ordered(self, variable: Variable) -> Variable:
        request, name = self._request, variable.column.name
        order = list(range(len(variable.states)))
        choices = [(request.treatment, request.treated, len(order)), (request.treatment, request.control, 0)]
        for column, word, place in [*choices, (request.outcome, request.event, len(order))]:
            if word is not None and column == name:
                if (state := variable.state(word)) is None:
                    raise InvalidInput(f"{name} has no value {word!r}. Its values are {listed(variable.states)}.")
                order.remove(state)
                order.insert(place, state)
        return Variable(
            variable.column, tuple(variable.states[i] for i in order), tuple(variable.values[i] for i in order)
        )


def is_discrete(table: Table, names: Sequence[str]) -> bool:
    """Whether these columns have few enough values, alone and together, to be counted."""
    try:
        Variables(table, EstimateRequest()).check(names)
    except InvalidInput:
        return False
    return True


def _variable(column: Column) -> Variable:
    values = np.unique(column.values[~np.isnan(column.values)]).tolist()
    most = limits.STATES if column.labels else _MOST_NUMBERS
    if len(values) > most:
        raise InvalidInput(
            f"A query needs discrete columns, and {column.name} has {len(values):,} different values; the limit is "
            f"{most}. Group them into a few, or ask for the effect of a treatment on an outcome without a query."
        )
    if not values:
        raise InvalidInput(f"The column {column.name} is empty.")
    # As the notation reads them, which straightens dashes and quotes.
    states = [Scanner(column.label(value), f"A value of {column.name}").text.strip() for value in values]
    if len(set(states)) < len(states):
        raise InvalidInput(f"{column.name} has values that differ only in a dash or a quote. Write each one way.")
    if len(values) > 1:
        return Variable(column, tuple(states), tuple(values))
    # That every row has one value does not make another impossible.
    for no, yes in _NO_AND_YES:
        if states[0].lower() == no:
            return Variable(column, (states[0], yes), (values[0], np.nan))
        if states[0].lower() == yes:
            return Variable(column, (no, states[0]), (np.nan, values[0]))
    return Variable(column, (f"not {states[0]}", states[0]), (np.nan, values[0]))
