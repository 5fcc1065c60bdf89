"""All the tables of probabilities that fit some homogeneous linear constraints.

Equalities are eliminated exactly, in integers, so that whether the facts pin a ratio never depends on a tolerance.
What is left is a set of free parameters, each proportional to one cell, of which every other cell is a combination.
"""

from collections.abc import Iterable, Sequence
from fractions import Fraction
from math import gcd, inf, lcm, ldexp
from typing import TypeAlias

from whyso.engine.program import Constraint, Program, at_least
from whyso.engine.stops import Deadline

Cells: TypeAlias = frozenset[int]
Row: TypeAlias = Sequence[tuple[Fraction | int, Cells]]  # a weighted sum of events
Form: TypeAlias = dict[int, int]  # the same in terms of the parameters
Real: TypeAlias = Fraction | float

_NEGLIGIBLE = 10**9


class Cone:
    def __init__(self, size: int, deadline: Deadline) -> None:
        self.version = 0
        self._deadline = deadline
        self._cells: list[Form] = [{cell: 1} for cell in range(size)]
        self._parameters: dict[int, dict[int, int]] = {cell: {cell: 1} for cell in range(size)}
        self._inequalities: list[Row] = []
        self._forms: dict[Cells, Form] = {}
        self._relaxed: _Relaxed | None = None
        self._settled = 0

    def copy(self) -> "Cone":
        twin = Cone(0, self._deadline)
        twin._cells = [dict(form) for form in self._cells]
        twin._parameters = {parameter: dict(cells) for parameter, cells in self._parameters.items()}
        twin._inequalities = list(self._inequalities)
        return twin

    def form(self, cells: Cells) -> Form:
        """The probability of the cells, up to a common scale. Empty where it is zero."""
        if cells not in self._forms:
            total: Form = {}
            for cell in cells:
                for parameter, weight in self._cells[cell].items():
                    total[parameter] = total.get(parameter, 0) + weight
            self._forms[cells] = {parameter: weight for parameter, weight in total.items() if weight}
        return self._forms[cells]

    def _combined(self, row: Row) -> tuple[Form, int]:
        """The row's form, times the returned whole number."""
        if len(row) == 1 and row[0][0] == 1:
            return self.form(row[0][1]), 1
        scale = lcm(*(weight.denominator for weight, _ in row))
        total: Form = {}
        for weight, cells in row:
            whole = weight.numerator * (scale // weight.denominator)
            for parameter, own in self.form(cells).items():
                total[parameter] = total.get(parameter, 0) + whole * own
        return {parameter: weight for parameter, weight in total.items() if weight}, scale

    def ratio(self, top: Row, bottom: Cells) -> Fraction | None:
        """The one value that the ratio has wherever it is defined, if the equalities pin it."""
        (upper, scale), lower = self._combined(top), self.form(bottom)
        if not lower or (upper and upper.keys() != lower.keys()):
            return None
        if not upper:
            return Fraction(0)
        first = next(iter(lower))
        a, b = upper[first], lower[first]
        parallel = all(weight * b == lower[parameter] * a for parameter, weight in upper.items())
        return Fraction(a, b * scale) if parallel else None

    def pin(self, top: Row, bottom: Cells, value: Fraction) -> None:
        """Require top = value * bottom."""
        self.require_zero([*top, (-value, bottom)], beside=bottom if value else None)

    def require_zero(self, row: Row, beside: Cells | None = None) -> None:
        """Require that the row is zero, unless it is already negligible beside the given event.

        Redundant facts written with many digits disagree in the last ones, and must not cost a dimension.
        """
        form, scale = self._combined(row)
        if not form:
            return
        if beside is not None:
            sizes, weight = self.form(beside), min(abs(row[-1][0]), 1)
            bar, unit = weight.numerator * scale, weight.denominator * _NEGLIGIBLE
            if all(abs(own) * unit <= abs(sizes.get(parameter, 0)) * bar for parameter, own in form.items()):
                return
        self._eliminate(form)

    def require_non_negative(self, row: Row) -> None:
        if any(weight < 0 for weight in self._combined(row)[0].values()):
            self._inequalities.append(row)
            self.version += 1
            self._relaxed = None

    def _eliminate(self, form: Form) -> None:
        self._deadline.left()
        positive = [parameter for parameter, weight in form.items() if weight > 0]
        negative = [parameter for parameter, weight in form.items() if weight < 0]
        if not (positive and negative):
            for parameter in [*positive, *negative]:
                self._drop(parameter)
        else:
            # A pivot from the smaller side leaves the fewest negative weights, and so the fewest linear programs.
            pivot = min(min(positive, negative, key=len), key=lambda p: (len(self._parameters[p]), p))
            pivot_cells, sign = self._drop(pivot), 1 if form[pivot] > 0 else -1
            for parameter, weight in form.items():
                if parameter != pivot:
                    self._mix(parameter, form[pivot] * sign, pivot_cells, -weight * sign)
        self.version += 1
        self._forms = {}
        self._relaxed = None

    def _drop(self, parameter: int) -> dict[int, int]:
        cells = self._parameters.pop(parameter)
        for cell in cells:
            del self._cells[cell][parameter]
        return cells

    def _mix(self, parameter: int, own_weight: int, other: dict[int, int], other_weight: int) -> None:
        mixed = {cell: weight * own_weight for cell, weight in self._drop(parameter).items()}
        for cell, weight in other.items():
            mixed[cell] = mixed.get(cell, 0) + weight * other_weight
        divisor = gcd(*mixed.values())
        self._parameters[parameter] = {cell: weight // divisor for cell, weight in mixed.items() if weight}
        for cell, weight in self._parameters[parameter].items():
            self._cells[cell][parameter] = weight

    def _constraints(self) -> list[Form]:
        """What must be non-negative, beyond the parameters themselves."""
        forms = [*self._cells, *(self._combined(row)[0] for row in self._inequalities)]
        return [form for form in forms if form and min(form.values()) < 0]

    def settle(self) -> None:
        """Turn into equalities the zeros that only the inequalities force."""
        while self._settled != self.version:
            self._settled = self.version
            constraints = self._constraints()
            if not constraints:
                return
            hopeless = next((form for form in constraints if max(form.values()) < 0), None)
            if hopeless:
                self._eliminate(dict(hopeless))
            elif not all(sum(form.values()) > 0 for form in constraints):
                for cell in self._floats().forced_zeros():
                    self.require_zero([(1, frozenset({cell}))])
                self._settled = self.version

    def range(self, top: Row, bottom: Row) -> tuple[Real, Real]:
        """The least and greatest value of a ratio whose denominator is positive."""
        (upper, upper_scale), (lower, lower_scale) = self._combined(top), self._combined(bottom)
        scale = Fraction(lower_scale, upper_scale)
        if not lower:
            return -inf, inf
        if self._floats().constraints:
            low, high = self._floats().range(upper, lower)
            return low * float(scale), high * float(scale)
        # With no constraint left, each parameter alone is an extreme table.
        ends: list[Real] = [Fraction(upper.get(p, 0), weight) * scale for p, weight in lower.items()]
        ends += [inf if weight > 0 else -inf for p, weight in upper.items() if p not in lower]
        return min(ends), max(ends)

    def table_where(self, ratios: Iterable[tuple[Row, Cells, float, float]], possible: Iterable[Cells]) -> list[float]:
        """A table in which each ratio lies in its range and each event is possible. Empty where none is found."""
        relaxed = self._floats()
        also = [at_least(relaxed.vector(self.form(cells))[0], 1.0) for cells in possible]
        for top, bottom, low, high in ratios:
            form, scale = self._combined(top)
            (upper, upper_shift), (lower, lower_shift) = relaxed.vector(form), relaxed.vector(self.form(bottom))
            unit = float(Fraction(2) ** (upper_shift - lower_shift) / scale)
            for sign, end in (1, low), (-1, high):
                gap = {i: sign * (upper.get(i, 0) * unit - end * lower.get(i, 0)) for i in upper.keys() | lower.keys()}
                also.append(at_least(gap, 0.0))
        return relaxed.table(also)

    def _floats(self) -> "_Relaxed":
        if self._relaxed is None:
            self._relaxed = _Relaxed(self._cells, self._parameters, self._constraints(), self._deadline)
        return self._relaxed


class _Relaxed:
    """A cone in floating point, with each parameter and each row scaled to about 1."""

    def __init__(
        self, cells: list[Form], parameters: dict[int, dict[int, int]], constraints: list[Form], deadline: Deadline
    ) -> None:
        self.constraints = constraints
        self._cells = cells
        self._deadline = deadline
        self._index = {parameter: index for index, parameter in enumerate(parameters)}
        self._unit = {parameter: max(map(abs, own.values())) for parameter, own in parameters.items()}
        self._program: Program | None = None

    def vector(self, form: Form) -> tuple[dict[int, float], int]:
        """The form, divided by 2 to the returned power."""
        shift = max((w.bit_length() - self._unit[p].bit_length() for p, w in form.items()), default=0)
        up, down = max(-shift, 0), max(shift, 0)
        return {self._index[p]: (w << up) / (self._unit[p] << down) for p, w in form.items()}, shift

    def _shared(self) -> Program:
        if self._program is None:
            rows = [at_least(self.vector(form)[0], 0.0) for form in self.constraints]
            self._program = Program([inf] * len(self._index), rows, self._deadline)
        return self._program

    def range(self, top: Form, bottom: Form) -> tuple[float, float]:
        (upper, upper_shift), (lower, lower_shift) = self.vector(top), self.vector(bottom)
        ends = []
        for sign in 1, -1:
            # Charnes and Cooper: the scale is free, so fixing the denominator makes the ratio linear.
            found = self._shared().minimise({i: sign * w for i, w in upper.items()}, [(1.0, lower, 1.0)])
            ends.append(sign * (ldexp(found[0], upper_shift - lower_shift) if found else -inf))
        return ends[0], ends[1]

    def forced_zeros(self) -> list[int]:
        """The cells that are zero in every table."""
        size = len(self._index)
        watched = [c for c, form in enumerate(self._cells) if c in self._index or min(form.values(), default=0) < 0]
        rows = [at_least(self.vector(form)[0], 0.0) for form in self.constraints]
        rows += [at_least({**self.vector(self._cells[c])[0], size + i: -1.0}, 0.0) for i, c in enumerate(watched)]
        program = Program([inf] * size + [1.0] * len(watched), rows, self._deadline)
        found = program.minimise({size + i: -1.0 for i in range(len(watched))})
        return [cell for i, cell in enumerate(watched) if found and found[1][size + i] < 0.5]

    def table(self, also: list[Constraint]) -> list[float]:
        found = self._shared().minimise(dict.fromkeys(self._index.values(), 1.0), also)
        if found is None:
            return []
        weights = [sum(w / self._unit[p] * found[1][self._index[p]] for p, w in form.items()) for form in self._cells]
        total = sum(weights)
        return [weight / total if weight > total * 1e-13 else 0.0 for weight in weights]
