"""The simplex method in whole numbers, for small programs and for those on which floating point cannot be trusted."""

from collections.abc import Mapping, Sequence
from fractions import Fraction
from math import inf
from typing import TypeAlias

from whyso.engine.stops import Deadline

Form: TypeAlias = dict[int, int]  # a weighted sum of non-negative variables
Real: TypeAlias = Fraction | float


def ratio_range(top: Form, bottom: Form, constraints: Sequence[Form], deadline: Deadline) -> tuple[Real, Real]:
    """The least and greatest top / bottom, where bottom is positive and no constraint is negative."""
    forms = [*constraints, top, bottom]
    tableau = _Tableau(forms, [0] * (len(forms) - 1) + [-1], len(constraints), deadline)
    # Charnes and Cooper: the scale is free, so fixing the denominator at 1 makes the ratio linear.
    tableau.hold_last_at_zero()
    if tableau.hopeless_row() is not None:
        return -inf, inf
    return tableau.extreme(-1), tableau.extreme(1)


def forced_zeros(constraints: Sequence[Form], deadline: Deadline) -> tuple[list[int], list[int]]:
    """Some variables, and positions of constraints, that are 0 in every solution. Empty only where none is."""
    # If each can be positive then, by adding and scaling solutions, all can be at least 1 at once.
    tableau = _Tableau(constraints, [sum(form.values()) - 1 for form in constraints], len(constraints), deadline)
    row = tableau.hopeless_row()
    if row is None:
        return [], []
    others = (label for label, weight in zip(tableau.free, tableau.rows[row], strict=False) if weight)
    labels = [tableau.basic[row], *others]
    return [label for label in labels if label >= 0], [~label for label in labels if label < 0]


class _Tableau:
    """Row i gives basic[i] from the free variables and a constant, all times `scale` (Edmonds' integer pivoting).

    A label is a variable, or ~i for constraint i. Choosing the least label is Bland's rule, which cannot cycle.
    """

    def __init__(
        self, forms: Sequence[Mapping[int, int]], constants: Sequence[int], bounded: int, deadline: Deadline
    ) -> None:
        self.free = sorted(set[int]().union(*forms))
        self.basic = [~index for index in range(bounded)]
        self.rows = [[form.get(v, 0) for v in self.free] + [c] for form, c in zip(forms, constants, strict=True)]
        self.scale = 1
        self._deadline = deadline

    def hold_last_at_zero(self) -> None:
        """Make the last row an equality, which leaves the one before it last, as the objective."""
        column = max(range(len(self.free)), key=self.rows[-1].__getitem__)
        column = column if self.rows[-1][column] else next(j for j, weight in enumerate(self.rows[-1]) if weight)
        self.rows.insert(len(self.basic), self.rows.pop())
        self.basic.append(0)
        self._pivot(len(self.basic) - 1, column)
        for row in self.free, *self.rows:
            del row[column]

    def hopeless_row(self) -> int | None:
        """Pivot until no basic variable is negative, or return a row that proves this impossible."""
        while negative := [i for i in range(len(self.basic)) if self.rows[i][-1] < 0]:
            row = min(negative, key=self.basic.__getitem__)
            column = self._entering(self.rows[row], 1)
            if column is None:
                return row
            self._pivot(row, column)
        return None

    def extreme(self, sign: int) -> Real:
        """The objective's greatest value, or with a negative sign its least."""
        while (column := self._entering(self.rows[-1], sign)) is not None:
            rows = enumerate(zip(self.basic, self.rows, strict=False))
            limits = [(Fraction(row[-1], -row[column]), label, i) for i, (label, row) in rows if row[column] < 0]
            if not limits:
                return sign * inf
            self._pivot(min(limits)[2], column)
        return Fraction(self.rows[-1][-1], self.scale)

    def _entering(self, row: list[int], sign: int) -> int | None:
        helpful = (column for column in range(len(self.free)) if row[column] * sign > 0)
        return min(helpful, key=self.free.__getitem__, default=None)

    def _pivot(self, index: int, column: int) -> None:
        sign = 1 if self.rows[index][column] > 0 else -1
        lead = [sign * weight for weight in self.rows[index]]
        pivot, old = lead[column], self.scale
        for i, row in enumerate(self.rows):
            self._deadline.left()
            own = row[column]
            if i == index:
                self.rows[i] = [-weight for weight in lead]
            else:
                self.rows[i] = [(weight * pivot - own * other) // old for weight, other in zip(row, lead, strict=True)]
            self.rows[i][column] = sign * (old if i == index else own)
        self.scale = pivot
        self.basic[index], self.free[column] = self.free[column], self.basic[index]
