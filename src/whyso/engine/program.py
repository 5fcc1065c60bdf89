"""Linear programs over non-negative variables, in floating point: the one place that talks to HiGHS."""

from collections.abc import Mapping, Sequence
from math import inf
from typing import NamedTuple, TypeAlias

import numpy as np
from highspy import Highs, HighsModelStatus
from numpy.typing import NDArray

from whyso.engine.stops import Deadline

Vector: TypeAlias = Mapping[int, float]
Constraint: TypeAlias = tuple[float, Vector, float]  # low <= vector . x <= high
Array: TypeAlias = NDArray[np.float64]

_OPTIONS: dict[str, bool | int | float | str] = {
    "output_flag": False,
    "threads": 1,
    "presolve": "off",
    "primal_feasibility_tolerance": 1e-9,
    "dual_feasibility_tolerance": 1e-10,
    "small_matrix_value": 1e-12,
}


class Optimum(NamedTuple):
    point: Array
    duals: Array  # one for each constraint, in order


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

    def minimise(self, cost: Vector, also: Sequence[Constraint] = ()) -> Optimum | None:
        """None where the solver found no optimum."""
        highs = self._highs
        highs.setOptionValue("time_limit", highs.getRunTime() + self._deadline.left())
        highs.changeColsCost(self._size, np.arange(self._size, dtype=np.int32), dense(cost, self._size))
        first = highs.getNumRow()
        self._add(also)
        highs.run()
        found = None
        if highs.getModelStatus() == HighsModelStatus.kOptimal:
            solution = highs.getSolution()
            found = Optimum(np.array(solution.col_value), np.array(solution.row_dual))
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


def dense(vector: Vector, size: int) -> Array:
    array = np.zeros(size)
    array[list(vector)] = list(vector.values())
    return array
