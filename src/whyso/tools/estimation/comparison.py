"""Compares the rows that differ in a treatment or an instrument, holding covariates fixed."""

from collections.abc import Sequence
from itertools import accumulate

import numpy as np

from whyso.problem.answer import Step
from whyso.tables.column import Floats
from whyso.tools.estimation import recipes, spread
from whyso.tools.estimation.coding import Coded, Sample
from whyso.tools.estimation.curves import Search
from whyso.tools.estimation.fit import Unanswerable
from whyso.tools.estimation.levels import jumps_about
from whyso.tools.estimation.overlap import gap_of, linear_balance, overlap_step, weighted_balance
from whyso.tools.estimation.terms import Factor, Term, Terms
from whyso.tools.wording import listed

# Past these shares of rows with no counterpart, a number would be the regression's guess.
_MOST_ALONE, _MOST_ALONE_IN_CATEGORIES = 0.10, 0.02
# A mediator is meant to differ between the arms.
_MOST_ALONE_IN_MEDIATORS = 0.5
_FEW_ROWS = 10
_LEAST_LEFT, _LITTLE_LEFT = 0.01, 0.1


class Comparison:
    """Raises Unanswerable where the rows are too few, or the arms do not overlap."""

    def __init__(self, sample: Sample, cause: Coded, covariates: Sequence[str], categorical: Sequence[str]) -> None:
        self.cause, self.values, self.terms = cause, cause.values(), Terms(sample.rows.columns)
        self._covariates = covariates
        self.steps: list[Step] = []
        self.warnings: list[str] = []
        self.assumptions: list[str] = []
        codes = self._codes([name for name in covariates if name not in categorical], sample.outcome.values())
        room = min(self.terms.room(), self.terms.rows // _FEW_ROWS) - len(covariates)
        coded = [name for name, total in zip(codes, accumulate(codes.values()), strict=True) if total <= room]
        self.plain = self.terms.plain(covariates, [*categorical, *coded], self.values if cause.two_valued else None)
        self.search = Search(self.terms, self.plain)
        self.doubts = [
            f"The {count:,} values of {name} behave as codes, but it was adjusted for as a number, which may leave "
            "confounding. Name it as `categorical`, or group its values."
            for name, count in codes.items()
            if (Factor(name),) in self.plain
        ]

    def _codes(self, names: Sequence[str], outcome: Floats) -> dict[str, int]:
        """The covariates whose numbers behave as labels, and how many each has, fewest first."""
        numbers = [column for name in names if not (column := self.terms.columns[name]).labels]
        found = [c for c in numbers if jumps_about(c.values, self.values) or jumps_about(c.values, outcome)]
        return dict(sorted(((c.name, len(np.unique(c.values))) for c in found), key=lambda pair: pair[1]))

    @property
    def used(self) -> list[Term]:
        return [*self.plain, *self.search.found]

    def require_rows(self, in_each_arm: int, in_all: int) -> None:
        counts = [int((self.values == arm).sum()) for arm in (0, 1)]
        if self.cause.two_valued and min(counts) < in_each_arm:
            scarce = self.cause.state(self.cause.baseline if counts[0] < counts[1] else self.cause.event)
            reason = f"Too few rows have {scarce}: {min(counts):,}, where the estimate needs {in_each_arm}."
            raise Unanswerable(reason, f"More rows with {scarce}{', or fewer covariates' * bool(self.plain)}.")
        if self.terms.rows < in_all:
            reason = f"There are too few rows: {self.terms.rows:,}, where the estimate needs {in_all}."
            raise Unanswerable(reason, f"More rows{', or fewer covariates' * bool(self.plain)}.")

    def weighted(self, outcomes: Sequence[Floats], units: str) -> tuple[Floats, Floats]:
        """The covariates' matrix and the propensity scores, for a cause with two values."""
        self.require_rows(len(self.plain) + 2, 0)
        for outcome in outcomes:
            self.search.for_each_arm(self.values, outcome)
        self.search.for_chance(self.values)
        X = self.terms.matrix(self.used)
        chance = recipes.propensity(self.values, X)
        self._overlap(chance, units, _MOST_ALONE)
        self.steps.append(
            weighted_balance(self.terms, self._shown(), self.values, spread.arm_weights(self.values, chance, units))
        )
        return X, chance

    def through_mediators(self, X: Floats, units: str) -> None:
        """Checks that each value of the mediators is seen with each of the cause."""
        if self.cause.two_valued:
            # The treated's outcomes are wanted at the mediators of the untreated.
            asked = "atc" if units == "att" else units
            self._overlap(recipes.propensity(self.values, X), asked, _MOST_ALONE_IN_MEDIATORS)
        elif recipes.residual(self.values, X).var() < _LEAST_LEFT * self.values.var():
            reason = f"The mediator all but fixes {self.cause.name}, so their effects cannot be told apart."
            raise Unanswerable(reason, f"Rows that are alike in the mediator and differ in {self.cause.name}.")

    def require_doses(self, target: np.ndarray) -> None:
        """A category in which every row has the same dose says nothing of its own slope."""
        coded = dict.fromkeys(factor.column for term in self.plain for factor in term if factor.kind == "is")
        enough = max(_FEW_ROWS, _MOST_ALONE_IN_CATEGORIES * target.sum())
        for column in (self.terms.columns[name] for name in coded):
            for level in np.unique(column.values).tolist():
                rows = column.values == level
                if target[rows].sum() > enough and np.ptp(self.values[rows]) == 0:
                    where, name = f"{column.name} = {column.label(level)}", self.cause.name
                    reason = f"There is no overlap: every row with {where} has the same {name}."
                    raise Unanswerable(reason, f"Rows with {where} that differ in {name}, or a table without them.")

    def linear(self, X: Floats) -> None:
        """Checks a comparison by regression on X."""
        if X.shape[1] == 1:
            return
        name, left = self.cause.name, recipes.residual(self.values, X)
        share = left.var() / self.values.var()
        high = self.values > np.median(self.values)
        high = high if high.any() else self.values == self.values.max()
        label, names = f"{name} as the covariates predict it", [f"lower {name}", f"higher {name}"]
        if self.cause.two_valued:
            names = [self.cause.state(self.cause.baseline), self.cause.state(self.cause.event)]
        self.steps.append(overlap_step(label, self.values - left, high.astype(float), names, chances=False))
        explained = f"The covariates explain {1 - share:.1%} of the variance of {name}"
        if share < _LEAST_LEFT:
            missing = f"Rows that are alike in the covariates and differ in {name}."
            raise Unanswerable(f"{explained}, so there is no overlap to compare within.", missing, *self.steps)
        if share < _LITTLE_LEFT:
            self.warnings.append(f"{explained}, so overlap is poor and the result leans on the regression's form.")
        self.steps.append(linear_balance(self.terms, self._shown(), self.values, left))

    def _overlap(self, chance: Floats, units: str, most_alone: float) -> None:
        cause, columns = self.cause, [self.terms.columns[name] for name in self._covariates]
        event, baseline = cause.state(cause.event), cause.state(cause.baseline)
        label = f"each row's estimated chance of {event}"
        self.steps.append(overlap_step(label, chance, self.values, [baseline, event], chances=True))
        asked, rows = {"att": ([1], f"rows with {event}"), "atc": ([0], f"rows with {baseline}")}.get(
            units, ([0, 1], "rows")
        )
        gap = gap_of(self.values, chance, columns, asked)
        where = listed(gap.places)
        share = f"{gap.share:.1%}" if gap.share >= 0.001 else "under 0.1%"
        found = f"{share} of the {rows} have no counterpart with the other value of {cause.name} ({where})."
        if gap.share > most_alone or gap.in_categories > _MOST_ALONE_IN_CATEGORIES:
            missing = f"Rows with both values of {cause.name} at {where}."
            if units == "ate" and most_alone == _MOST_ALONE and not gap_of(self.values, chance, columns, [1]).share:
                missing += f" Every row with {event} has a counterpart, so the effect on those can be asked for."
            raise Unanswerable(f"The arms do not overlap: {found}", missing, *self.steps)
        if gap.share:
            self.warnings.append(f"Overlap is incomplete: {found}")
            self.assumptions.append("The regression also holds for the rows that have no counterpart.")

    def _shown(self) -> list[Factor]:
        """Each number, and each category but the first of two."""
        factors = {factor for term in self.plain for factor in term}
        shown = []
        for name in self._covariates:
            if Factor(name) in factors:
                shown.append(Factor(name))
            else:
                levels = np.unique(self.terms.columns[name].values).tolist()
                shown += [Factor(name, "is", level) for level in levels[len(levels) <= 2 :]]
        return shown
