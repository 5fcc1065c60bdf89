"""The columns of a regression: functions of the table's columns, which can also be written as Python."""

from collections.abc import Mapping, Sequence
from functools import reduce
from typing import Literal, NamedTuple, TypeAlias

import numpy as np

from whyso.problem import limits
from whyso.problem.errors import LimitExceeded
from whyso.tables.column import Column, Floats

_MOST_CODES = 8
_LEAST_IN_A_CODE = 10
_CELLS_TO_SPARE = 30_000_000
_LARGEST = 1e60  # so that squares of squares stay numbers


class Factor(NamedTuple):
    """`is`, `above` and `log` take the column as it is. The others take it in standard deviations from its mean."""

    column: str
    kind: Literal["standard", "hinge", "is", "above", "log"] = "standard"
    at: float = 0.0

    def source(self) -> str:
        x, z = f"x[{self.column!r}]", f"z[{self.column!r}]"
        forms = {
            "standard": z,
            "hinge": f"np.maximum({z} - {self.at!r}, 0)",
            "is": f"({x} == {self.at!r})",
            "above": f"({x} > {self.at!r})",
            "log": f"np.log({x} + {self.at!r})",
        }
        return forms[self.kind]


Term: TypeAlias = tuple[Factor, ...]  # their product


class Terms:
    """Evaluates terms on the rows of some columns."""

    def __init__(self, columns: Mapping[str, Column]) -> None:
        self.columns = columns
        self.rows = len(next(iter(columns.values())).values)
        for name, column in columns.items():
            if np.abs(column.values).max() > _LARGEST or 0 < np.ptp(column.values) < 1 / _LARGEST:
                raise LimitExceeded(f"The numbers of {name} are outside 1e-60 to 1e60. Give it in other units.")
        self._scales = {name: (column.values.mean(), column.values.std()) for name, column in columns.items()}

    def matrix(self, terms: Sequence[Term], rows: np.ndarray | slice = slice(None)) -> Floats:
        """A column of ones, and then one for each term."""
        result = np.ones((self.rows if isinstance(rows, slice) else len(rows), len(terms) + 1), order="F")
        for position, term in enumerate(terms, 1):
            result[:, position] = self.values(term, rows)
        return result

    def values(self, term: Term, rows: np.ndarray | slice = slice(None)) -> Floats:
        return np.asarray(reduce(np.multiply, (self._factor(factor, rows) for factor in term)), dtype=float)

    def slope(self, term: Term, dose: Factor, rows: np.ndarray | slice = slice(None)) -> Floats:
        """For a standard deviation of the dose, which comes first in any term that holds it."""
        return self.values(term[1:] or term, rows) * term.count(dose)

    def label(self, term: Term) -> str:
        def word(factor: Factor) -> str:
            name, column = factor.column, self.columns[factor.column]
            forms = {"log": f"log of {name}", "hinge": f"a bend in {name}", "above": f"{name} > {factor.at:g}"}
            return f"{name} = {column.label(factor.at)}" if factor.kind == "is" else forms.get(factor.kind, name)

        return " × ".join(map(word, term))

    def room(self) -> int:
        """How many terms there may be before extra ones cost too much memory."""
        return min(_CELLS_TO_SPARE // self.rows, limits.COVARIATE_TERMS)

    def plain(self, names: Sequence[str], categorical: Sequence[str], arms: Floats | None) -> list[Term]:
        """A slope for each number and a step for each category or, rows allowing, one for each mix of categories."""
        levels = {name: np.unique(self.columns[name].values) for name in names}
        names = [name for name in names if len(levels[name]) > 1]
        coded = [name for name in names if name in categorical or self._is_code(name, levels[name], arms)]
        count = sum(len(levels[name]) - 1 if name in coded else 1 for name in names)
        if count > limits.COVARIATE_TERMS or count * self.rows > limits.COVARIATE_CELLS:
            widest = max(coded or names, key=lambda name: len(levels[name]))
            raise LimitExceeded(
                f"The covariates need {count:,} terms, and {widest} has {len(levels[widest]):,} values. The limit is "
                f"{limits.COVARIATE_TERMS} terms, and {limits.COVARIATE_CELLS:,} for terms times rows."
            )
        if len(names) > 1 and coded == names and (saturated := self._strata(names, arms)):
            return saturated
        return [
            (factor,)
            for name in names
            for factor in (
                [Factor(name, "is", v) for v in levels[name][1:].tolist()] if name in coded else [Factor(name)]
            )
        ]

    def _is_code(self, name: str, levels: Floats, arms: Floats | None) -> bool:
        """A few whole numbers may be labels, and with enough rows little is lost by taking them so."""
        column = self.columns[name]
        if column.labels or len(levels) == 2:
            return True
        if len(levels) > _MOST_CODES or (levels % 1).any():
            return False
        return _fewest(np.searchsorted(levels, column.values), arms) >= _LEAST_IN_A_CODE

    def _strata(self, names: Sequence[str], arms: Floats | None) -> list[Term]:
        stratum = strata([self.columns[name].values for name in names])
        firsts = np.unique(stratum, return_index=True)[1]
        if len(firsts) > self.room() or _fewest(stratum, arms) < 2:
            return []
        return [tuple(Factor(n, "is", float(self.columns[n].values[row])) for n in names) for row in firsts[1:]]

    def _factor(self, factor: Factor, rows: np.ndarray | slice) -> np.ndarray:
        values, (mean, spread) = self.columns[factor.column].values[rows], self._scales[factor.column]
        match factor.kind:
            case "is":
                return np.asarray(values == factor.at)
            case "above":
                return values > factor.at
            case "log":
                return np.log(values + factor.at)
        standard = (values - mean) / spread - factor.at
        return np.asarray(np.maximum(standard, 0) if factor.kind == "hinge" else standard)


def strata(columns: Sequence[Floats]) -> np.ndarray:
    """For each row, the number of its mix of values."""
    found = np.zeros(len(columns[0]), dtype=np.int64)
    for values in columns:
        levels, positions = np.unique(values, return_inverse=True)
        found = np.unique(found * len(levels) + positions, return_inverse=True)[1]
    return found


def _fewest(groups: np.ndarray, arms: Floats | None) -> int:
    """The rows in the smallest group, or in its smaller arm."""
    if arms is None:
        return int(np.bincount(groups).min())
    return int(min(np.bincount(groups, arms).min(), np.bincount(groups, 1 - arms).min()))
