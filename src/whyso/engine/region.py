"""The non-negative parameters at which some forms are non-negative too.

HiGHS works to absolute tolerances, which a rare event falls below. So it only proposes: a bound counts once its dual
solution checks out term by term, and a forced zero once exact arithmetic has proved it.
"""

from collections.abc import Iterable, Mapping, Sequence
from fractions import Fraction
from math import inf

import numpy as np

from whyso.engine import simplex
from whyso.engine.program import Array, Program, at_least, dense
from whyso.engine.simplex import Form, Real
from whyso.engine.stops import Deadline
from whyso.problem.lazy import lazy

# Sizes in rows times columns. Below the first, exact arithmetic is quicker than a call to HiGHS.
_SMALL = 120
_MOST_EXACT = 4000
_NOISE = 1e-13
_ROUNDING = 1e-15


class Region:
    def __init__(self, parameters: Mapping[int, Form], constraints: Sequence[Form], deadline: Deadline) -> None:
        """`parameters` gives the weight that each has in each cell, and so the scale on which it is about 1."""
        self.constraints = constraints
        self._parameters = parameters
        self._deadline = deadline
        self._size = len(constraints) * len(parameters)

    def range(self, top: Form, bottom: Form) -> tuple[Real, Real]:
        if self._size <= _SMALL:
            return simplex.ratio_range(top, bottom, self.constraints, self._deadline)
        return self._least(top, bottom), -self._least({p: -weight for p, weight in top.items()}, bottom)

    def forced_zeros(self) -> tuple[list[int], list[int]]:
        """Some parameters, and positions of constraints, that are zero throughout."""
        suspects = list(range(len(self.constraints))) if self._size <= _SMALL else self._seemingly_zero()
        forms = [self.constraints[index] for index in suspects]
        if not forms or _entries(forms) > _MOST_EXACT:
            return [], []
        parameters, positions = simplex.forced_zeros(forms, self._deadline)
        return parameters, [suspects[position] for position in positions]

    def point(
        self, ratios: Iterable[tuple[Form, int, Form, float, float]], positive: Iterable[Form]
    ) -> dict[int, float] | None:
        """Parameters, each in its `unit`, at which each top / scale / bottom lies in its range. Not checked exactly."""
        also = [at_least(self._vector(form)[0], 1.0) for form in positive]
        for top, scale, bottom, low, high in ratios:
            (upper, upper_shift), (lower, lower_shift) = self._vector(top), self._vector(bottom)
            exact_unit = Fraction(2) ** (upper_shift - lower_shift) / scale
            unit = float(min(exact_unit, Fraction(10**100)))
            for sign, end in (1, low), (-1, high):
                gap = {i: sign * (upper.get(i, 0) * unit - end * lower.get(i, 0)) for i in upper.keys() | lower.keys()}
                also.append(at_least(gap, 0.0))
        found = self._program.minimise(dict.fromkeys(self._index.values(), 1.0), also)
        return None if found is None else dict(zip(self._index, found.point.tolist(), strict=True))

    @lazy
    def unit(self) -> dict[int, int]:
        return {parameter: max(map(abs, cells.values())) for parameter, cells in self._parameters.items()}

    def _least(self, top: Form, bottom: Form) -> Real:
        (upper, upper_shift), (lower, lower_shift) = self._vector(top), self._vector(bottom)
        found = self._program.minimise(upper, [(1.0, lower, 1.0)])
        forms = self.constraints
        if found is not None and abs(upper_shift - lower_shift) < 500:
            weights = np.where(found.duals[:-1] > _NOISE, found.duals[:-1], 0.0)
            least = float(found.duals[-1]) if abs(found.duals[-1]) > _NOISE else 0.0
            # The bound holds if top - least * bottom - weights . constraints has no negative term.
            cost, shares = dense(upper, len(self._index)), least * dense(lower, len(self._index))
            rows = np.flatnonzero(weights)
            sizes = np.abs(cost) + np.abs(shares) + weights[rows] @ np.abs(self._matrix[rows])
            holds = (cost - shares - weights[rows] @ self._matrix[rows] >= -10 * _NOISE * sizes).all()
            error = _ROUNDING * float(sizes @ np.abs(found.point))
            if holds and error <= 1e-12 * (min(1.0, 100 * abs(least)) or 1.0):
                return (least and least - error) * 2.0 ** (upper_shift - lower_shift)
            if self._size > _MOST_EXACT:
                # Leaving constraints out can only widen the bound.
                forms = [self.constraints[row] for row in np.flatnonzero(found.duals[:-1]).tolist()]
        if _entries(forms) > _MOST_EXACT:
            return -inf
        return simplex.ratio_range(top, bottom, forms, self._deadline)[0]

    def _seemingly_zero(self) -> list[int]:
        size, count = len(self._index), len(self.constraints)
        rows = [at_least({**vector, size + i: -1.0}, 0.0) for i, vector in enumerate(self._vectors)]
        program = Program([inf] * size + [1.0] * count, rows, self._deadline)
        found = program.minimise({size + i: -1.0 for i in range(count)})
        return [i for i in range(count) if found is None or found.point[size + i] < 0.5]

    def _vector(self, form: Form) -> tuple[dict[int, float], int]:
        """The form, divided by 2 to the returned power so that its largest term is about 1."""
        unit, index = self.unit, self._index
        shift = max([w.bit_length() - unit[p].bit_length() for p, w in form.items()], default=0)
        up, down = max(-shift, 0), max(shift, 0)
        return {index[p]: (w << up) / (unit[p] << down) for p, w in form.items()}, shift

    @lazy
    def _index(self) -> dict[int, int]:
        return {parameter: index for index, parameter in enumerate(self._parameters)}

    @lazy
    def _vectors(self) -> list[dict[int, float]]:
        return [self._vector(form)[0] for form in self.constraints]

    @lazy
    def _matrix(self) -> Array:
        matrix = np.zeros((len(self.constraints), len(self._index)))
        for row, vector in enumerate(self._vectors):
            matrix[row, list(vector)] = list(vector.values())
        return matrix

    @lazy
    def _program(self) -> Program:
        return Program([inf] * len(self._index), [at_least(vector, 0.0) for vector in self._vectors], self._deadline)


def _entries(forms: Sequence[Form]) -> int:
    return len(forms) * len(set[int]().union(*forms))
