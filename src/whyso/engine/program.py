"""Linear programs over non-negative variables: the one place that talks to HiGHS."""

from collections.abc import Mapping, Sequence
from math import inf
from typing import TypeAlias

import numpy as np
from highspy import Highs, HighsModelStatus

from whyso.engine.stops import Deadline

Vector: TypeAlias = Mapping[int, float]
Constraint: TypeAlias = tuple[float, Vector, float]  # low <= vector . x <= high

_OPTIONS: dict[str, bool | int | float | str] = {
    "output_flag": False,
    "threads": 1,
    "presolve": "off",
    "primal_feasibility_tolerance": 1e-9,
    "dual_feasibility_tolerance": 1e-10,
    "small_matrix_value": 1e-12,
}


class Program:
    """Fixed constraints, to which each call may add its own."""

    def __init__(self, upper: Sequence[float], constraints: Sequence[Constraint], deadline: Deadline) -> None:
        self._highs = Highs()  # type: ignore[no-untyped-call]
        for option, value in _OPTIONS.items():
            self._highs.setOptionValue(option, value)
        self._size = len(upper)
        self._deadline = deadline
        self._highs.addVars(self._size, np.zeros(self._size), np.array(upper, dtype=float))
        self._add(constraints)

    def minimise(self, cost: Vector, also: Sequence[Constraint] = ()) -> tuple[float, list[float]] | None:
        """The least cost and where it is reached, or None where the solver found no optimum."""
        highs = self._highs
        highs.setOptionValue("time_limit", highs.getRunTime() + self._deadline.left())
        dense = np.zeros(self._size)
        dense[list(cost)] = list(cost.values())
        highs.changeColsCost(self._size, np.arange(self._size, dtype=np.int32), dense)
        first = highs.getNumRow()
        self._add(also)
        highs.run()
        solved = highs.getModelStatus() == HighsModelStatus.kOptimal
        found = (highs.getObjectiveValue(), list(highs.getSolution().col_value)) if solved else None
        highs.deleteRows(len(also), np.arange(first, first + len(also), dtype=np.int32))
        self._deadline.left()
        return found

    def _add(self, constraints: Sequence[Constraint]) -> None:
        if not constraints:
            return
        lows, vectors, highs = zip(*constraints, strict=True)
        starts = np.cumsum([0, *map(len, vectors)], dtype=np.int32)
        indices = np.array([index for vector in vectors for index in vector], dtype=np.int32)
        values = np.array([value for vector in vectors for value in vector.values()], dtype=float)
        self._highs.addRows(len(vectors), np.array(lows), np.array(highs), len(values), starts[:-1], indices, values)


def at_least(vector: Vector, low: float) -> Constraint:
    return low, vector, inf
