"""All the tables of probabilities that fit some homogeneous linear constraints.

Equalities are eliminated exactly, in integers, so that whether the facts pin a ratio never depends on a tolerance.
What is left is a set of free parameters, each proportional to one cell, of which every other cell is a combination.
"""

from collections.abc import Iterable, Sequence
from fractions import Fraction
from math import gcd, inf, lcm
from typing import TypeAlias

from whyso.engine.region import Region
from whyso.engine.simplex import Form, Real
from whyso.engine.stops import Deadline

Cells: TypeAlias = frozenset[int]
Row: TypeAlias = Sequence[tuple[Fraction | int, Cells]]  # a weighted sum of events, and as a Form, of parameters

_NEGLIGIBLE = 10**9


class Cone:
    def __init__(self, size: int, deadline: Deadline) -> None:
        self.version = 0
        self._deadline = deadline
        self._cells: list[Form] = [{cell: 1} for cell in range(size)]
        self._parameters: dict[int, dict[int, int]] = {cell: {cell: 1} for cell in range(size)}
        self._inequalities: list[tuple[Row, Form | None]] = []  # each with its form, until that goes stale
        self._forms: dict[Cells, Form] = {}
        self._region: tuple[Region, list[Row]] | None = None  # with the row behind each constraint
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

    def empty_cells(self) -> Cells:
        return frozenset(cell for cell, form in enumerate(self._cells) if not form)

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
            sizes, weight = self.form(beside), row[-1][0]
            bar, unit = min(abs(weight.numerator), weight.denominator) * scale, weight.denominator * _NEGLIGIBLE
            if all(abs(own) * unit <= abs(sizes.get(parameter, 0)) * bar for parameter, own in form.items()):
                return
        self._eliminate(form)

    def require_non_negative(self, row: Row) -> None:
        form = self._combined(row)[0]
        if min(form.values(), default=0) < 0:
            self._inequalities.append((row, form))
            self.version += 1
            self._region = None

    def _eliminate(self, form: Form) -> None:
        self._deadline.left()
        positive = [parameter for parameter, weight in form.items() if weight > 0]
        negative = [parameter for parameter, weight in form.items() if weight < 0]
        if not (positive and negative):
            for parameter in [*positive, *negative]:
                self._drop(parameter)
        else:
            # A pivot from the smaller side leaves the fewest negative weights, and so the fewest linear programs.
            side = positive if len(positive) <= len(negative) else negative
            pivot = min(side, key=lambda p: (len(self._parameters[p]), p))
            pivot_cells, sign = self._drop(pivot), 1 if form[pivot] > 0 else -1
            for parameter, weight in form.items():
                if parameter != pivot:
                    self._mix(parameter, form[pivot] * sign, pivot_cells, -weight * sign)
        self.version += 1
        self._region = None
        self._forms = {}
        changed = form.keys()
        self._inequalities = [(row, f if f and changed.isdisjoint(f) else None) for row, f in self._inequalities]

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

    @property
    def is_free(self) -> bool:
        """Whether any non-negative parameters give a table."""
        return not self._constrained()[0].constraints

    def _constrained(self) -> tuple[Region, list[Row]]:
        """What must be non-negative, beyond the parameters themselves."""
        if self._region is None:
            forms = {cell: form for cell, form in enumerate(self._cells) if form and min(form.values()) < 0}
            rows: list[Row] = [[(1, frozenset({cell}))] for cell in forms]
            constraints = list(forms.values())
            inequalities = []
            for row, known in self._inequalities:
                self._deadline.left()
                form = known or self._combined(row)[0]
                if min(form.values(), default=0) < 0:
                    inequalities.append((row, form))
            self._inequalities = list(inequalities)
            rows += [row for row, _ in inequalities]
            constraints += [form for _, form in inequalities]
            self._region = Region(self._parameters, constraints, self._deadline), rows
        return self._region

    def settle(self) -> None:
        """Turn into equalities the zeros that only the inequalities force."""
        while self._settled != self.version:
            self._settled = self.version
            region, rows = self._constrained()
            if hopeless := {p: -1 for form in region.constraints if max(form.values()) < 0 for p in form}:
                self._eliminate(hopeless)
            elif not all(sum(form.values()) > 0 for form in region.constraints):
                parameters, positions = region.forced_zeros()
                if parameters:
                    self._eliminate(dict.fromkeys(parameters, 1))
                for position in positions:
                    self.require_zero(rows[position])

    def range(self, top: Row, bottom: Row) -> tuple[Real, Real]:
        """The least and greatest value of a ratio whose denominator is positive."""
        (upper, upper_scale), (lower, lower_scale) = self._combined(top), self._combined(bottom)
        scale = Fraction(lower_scale, upper_scale)
        if not lower:
            return -inf, inf
        if not self.is_free:
            upper = {parameter: weight * lower_scale for parameter, weight in upper.items()}
            lower = {parameter: weight * upper_scale for parameter, weight in lower.items()}
            return self._constrained()[0].range(upper, lower)
        # With no constraint left, each parameter alone is an extreme table.
        ends: list[Real] = [Fraction(upper.get(p, 0), weight) * scale for p, weight in lower.items()]
        ends += [inf if weight > 0 else -inf for p, weight in upper.items() if p not in lower]
        return min(ends), max(ends)

    def table_where(self, ratios: Iterable[tuple[Row, Cells, float, float]], possible: Iterable[Cells]) -> list[float]:
        """A table in which each ratio lies in its range and each event is possible. Empty where none is found."""
        region = self._constrained()[0]
        wanted = [(*self._combined(top), self.form(bottom), low, high) for top, bottom, low, high in ratios]
        point = region.point(wanted, map(self.form, possible))
        if point is None:
            return []
        weights = [sum(w / region.unit[p] * point[p] for p, w in form.items()) for form in self._cells]
        total = sum(weights)
        return [weight / total if weight > total * 1e-13 else 0.0 for weight in weights]
