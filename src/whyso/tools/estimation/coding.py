"""The treatment and the outcome as numbers, and the words for what the numbers mean."""

from dataclasses import dataclass

import numpy as np

from whyso.problem.answer import Step
from whyso.problem.errors import InvalidInput
from whyso.problem.estimates import EstimateRequest
from whyso.tables.column import Column, Floats
from whyso.tools.estimation.rows import Rows
from whyso.tools.wording import listed


@dataclass(frozen=True)
class Coded:
    """A column as it is or, where `event` is set, as 1 for that value and 0 for any other."""

    column: Column
    event: float | None = None
    baseline: float | None = None

    @property
    def name(self) -> str:
        return self.column.name

    @property
    def two_valued(self) -> bool:
        return self.event is not None

    def values(self) -> Floats:
        return (self.column.values == self.event).astype(float) if self.two_valued else self.column.values

    def state(self, value: float | None) -> str:
        return self.name if value is None else f"{self.name} = {self.column.label(value)}"

    def source(self) -> str:
        """`values`, in the script."""
        return f"1.0 * (x[{self.name!r}] == {self.event!r})" if self.two_valued else f"x[{self.name!r}]"


@dataclass(frozen=True)
class Sample:
    rows: Rows
    treatment: Coded
    outcome: Coded
    outcome_range: tuple[float, float] | None
    compared: tuple[float, ...] = ()  # the treatment's two values, where rows with others were left out
    guessed: bool = False  # whether nothing but the alphabet said which value is treated

    @property
    def change(self) -> str:
        """What is done to the treatment."""
        cause = self.treatment
        if cause.baseline is None:
            return f"each further unit of {cause.name}"
        return f"{cause.state(cause.event)} in place of {cause.column.label(cause.baseline)}"

    @property
    def measured(self) -> str:
        effect = self.outcome
        return f"the chance of {effect.state(effect.event)}" if effect.two_valued else effect.name

    def step(self) -> Step:
        cause = self.treatment
        taken = f"{cause.name} is a number, and the effect is for one unit of it."
        if cause.two_valued:
            count = int(cause.values().sum())
            taken = (
                f"Treated is {cause.state(cause.event)} ({count:,} rows), and untreated is "
                f"{cause.state(cause.baseline)} ({len(self.rows) - count:,} rows)."
            )
        units = "" if self.outcome.two_valued else ", in its own units"
        return Step(step="coding", summary=f"{taken} The outcome is {self.measured}{units}.")

    def assumptions(self) -> list[str]:
        cause, found = self.treatment, self.rows.assumptions()
        if self.compared:
            first, second = map(cause.column.label, self.compared)
            found.append(f"The question is about the rows whose {cause.name} is {first} or {second}.")
        if self.guessed:
            found.append(f"{cause.state(cause.event)} counts as treated, only because it sorts last.")
        return found


def sample_of(rows: Rows, request: EstimateRequest) -> Sample:
    """Raises InvalidInput where the request does not say which values are meant."""
    assert request.treatment and request.outcome
    column = rows.columns[request.treatment]
    event, baseline = _arms(column, request)
    arms = () if event is None or baseline is None else (event, baseline)
    within = rows.only(np.isin(column.values, arms), f"{column.name} has another value") if arms else rows
    treatment = Coded(within.columns[column.name], event, baseline)
    outcome = _outcome(within.columns[request.outcome], request)
    guessed = bool(arms and column.labels) and not column.ordered and request.treated is request.control is None
    return Sample(within, treatment, outcome, _range(outcome, request), () if within is rows else arms, guessed)


def as_instrument(column: Column, treatment: Floats) -> Coded:
    """Of two values, the event is the one that goes with more of the treatment."""
    present = np.unique(column.values).tolist()
    if len(present) == 2:
        baseline, event = sorted(present, key=lambda value: treatment[column.values == value].mean())
        return Coded(column, event, baseline)
    if column.labels and len(present) > 2:
        raise InvalidInput(f"The instrument must be a number or have two values, but {_described(column)}.")
    return Coded(column)


def _arms(column: Column, request: EstimateRequest) -> tuple[float | None, float | None]:
    present = np.unique(column.values).tolist()
    treated, control = _named(column, request.treated), _named(column, request.control)
    if treated is not None and treated == control:
        raise InvalidInput("The treated value and the control value must differ.")
    if len(present) == 2:
        if treated is None:
            treated = present[0] if control == present[1] else present[1]
        return treated, present[0] if treated == present[1] else present[1]
    if len(present) > 2 and (treated is None or control is None) and (column.labels or treated != control):
        raise InvalidInput(f"{_described(column)}. Name the two to compare, as `treated` and `control`.")
    return (treated, control) if len(present) > 2 else (None, None)


def _outcome(column: Column, request: EstimateRequest) -> Coded:
    if (event := _named(column, request.event)) is not None:
        return Coded(column, event)
    present = np.unique(column.values).tolist()
    if column.labels and len(present) > 2:
        raise InvalidInput(f"{_described(column)}. Name the one whose chance is wanted, as `event`.")
    return Coded(column, present[-1] if column.labels or present == [0, 1] else None)


def _range(outcome: Coded, request: EstimateRequest) -> tuple[float, float] | None:
    if outcome.two_valued:
        return 0.0, 1.0
    if stated := request.outcome_range:
        least, most = outcome.values().min(), outcome.values().max()
        if least < stated[0] or most > stated[1]:
            raise InvalidInput(f"{outcome.name} runs from {least:g} to {most:g}, which is outside its stated range.")
    return stated


def _named(column: Column, label: str | None) -> float | None:
    value = None if label is None else column.value(label)
    if label is not None and (value is None or value not in column.values):
        raise InvalidInput(f"No complete row has {column.name} = {label!r}: {_described(column)}.")
    return value


def _described(column: Column) -> str:
    present = np.unique(column.values).tolist()
    return f"{column.name} has the values {listed([column.label(value)[:40] for value in present])}"
