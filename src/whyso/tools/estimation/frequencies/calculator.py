"""The engine as a function from shares to the ranges of a query's quantities."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from math import inf

import numpy as np

from whyso.engine.bounder import Bounder, Effort
from whyso.engine.formula import is_closed, recalculate
from whyso.engine.measure import measure
from whyso.engine.model import Model
from whyso.engine.stops import Conflict, Deadline, OutOfTime, Undefined
from whyso.problem.lazy import lazy
from whyso.problem.syntax import Assumption, ParsedProblem, Probability, Quantity, probabilities
from whyso.tables.column import Floats
from whyso.tools.estimation.frequencies.conditionals import Conditionals, Mask
from whyso.tools.estimation.frequencies.equalities import Equalities
from whyso.tools.estimation.frequencies.estimands import Estimands
from whyso.tools.estimation.frequencies.mechanisms import Mechanisms
from whyso.tools.estimation.frequencies.monotonic import rewritten

_PARTS_OF_THE_WAY = (1 / 8, 1 / 128, 1 / 8192)


class Meter(Deadline):
    """Counts how often the engine looks at the clock: a measure of work that is the same on every machine."""

    ticks = 0
    most = inf

    def left(self) -> float:
        self.ticks += 1
        if self.ticks > self.most:
            raise OutOfTime
        return super().left()


class Calculator:
    """`problem` has no facts. Only the `stated` shares become facts, so the others are unknown."""

    def __init__(self, problem: ParsedProblem, conditionals: Conditionals, stated: Mask, meter: Meter) -> None:
        self.problem = problem
        self.conditionals = conditionals
        self.stated = stated
        self.meter = meter
        self._at_inside: dict[object, Floats] = {}

    def _with_facts(self, shares: Floats) -> ParsedProblem:
        facts = self.conditionals.facts(shares, self.stated)
        return replace(self.problem, statements=(*facts, *self.problem.statements))

    @lazy
    def mechanisms(self) -> Mechanisms:
        return Mechanisms(self.conditionals, [s for s in self.problem.statements if isinstance(s, Assumption)])

    def equalities(self, shares: Floats) -> Equalities:
        """Those that the engine meets on its way to the query."""
        equivalents = []
        if any(self.conditionals.graph.siblings.values()):
            with suppress(Conflict, Undefined, OutOfTime):
                bounder = self._bounder(shares, "rough")
                with suppress(Conflict, Undefined):
                    for term in self._model.asked:
                        measure(term, bounder)
                equivalents = bounder.evaluator.equivalents if bounder.table_knowledge and bounder.evaluator else []
        return Equalities(self.conditionals, equivalents)

    def ranges(self, quantities: Sequence[Quantity], shares: Floats, effort: Effort) -> Floats:
        """A low and a high end for each quantity. Raises Conflict, Undefined and OutOfTime."""
        bounder = self._bounder(shares, effort)
        found = [measure(quantity, bounder).interval for quantity in quantities]
        if "time" in bounder.limits:
            raise OutOfTime
        return np.array(found, dtype=float)

    def extended(self, quantities: Sequence[Quantity], shares: Floats, effort: Effort) -> Floats:
        """The same for shares that may fit no model, by following a straight line from some that do. NaN if none do.

        To discard such shares instead would keep an effect that is assumed monotonic from ever reaching 0.
        """
        with suppress(Undefined):
            with suppress(Conflict):
                return self.ranges(quantities, shares, effort)
            for part in _PARTS_OF_THE_WAY:
                with suppress(Conflict):
                    near = self.ranges(quantities, self._inside + part * (shares - self._inside), effort)
                    if (key := (*quantities, effort)) not in self._at_inside:
                        self._at_inside[key] = self.ranges(quantities, self._inside, effort)
                    return self._at_inside[key] + (near - self._at_inside[key]) / part
        return np.full((len(quantities), 2), np.nan)

    def estimands(self, quantities: Sequence[Quantity], trials: Floats) -> Estimands | None:
        """Formulas that the graph gives, or that the engine bears out on the first of the trials to fit a model."""
        found = Estimands.of(self.conditionals, quantities, self.meter)
        if found or not self.problem.statements:
            return found
        found = Estimands.of(self.conditionals, list(map(rewritten, quantities)), self.meter)
        for index in range(len(trials) + 1) if found else ():
            with suppress(Conflict, Undefined):
                shares = trials[index] if index < len(trials) else self._inside
                exact = self.ranges(quantities, shares, "points")
                return found if found and np.allclose(found.ranges(shares, shares[None]), exact, 1e-6, 1e-7) else None
        return None

    def by_formula(self, quantities: Sequence[Quantity], draws: Floats) -> Floats | None:
        """The ranges for all draws at once, where each quantity has a closed formula that the engine bears out."""
        entry_of: dict[Probability | None, int] = {p: i for i, p in enumerate(self.conditionals.entries)}
        found, agreed = None, 0
        for index, shares in enumerate(draws[:12]):
            with suppress(Conflict, Undefined):
                if found is None:
                    bounder = self._bounder(shares, "explained")
                    formulas = [measure(quantity, bounder).formula for quantity in quantities]
                    closed = [formula for formula in formulas if formula is not None and is_closed(formula)]
                    if len(closed) < len(formulas):
                        return None
                    values = [recalculate(f, lambda fact: draws[:, entry_of[fact.probability]]) for f in closed]
                    found = np.stack([value + np.zeros((2, len(draws))) for value in values]).transpose(2, 0, 1)
                if not np.allclose(found[index], self.ranges(quantities, shares, "points"), 1e-6, 1e-9):
                    return None
                if (agreed := agreed + 1) == 3:
                    return found
        return None

    @lazy
    def _model(self) -> Model:
        problem = self._with_facts(self.conditionals.counted)
        return Model(problem, problem.statements, probabilities(problem.query), self.meter)

    @lazy
    def _inside(self) -> Floats:
        return self.mechanisms.shares(inward=min(0.05, self.conditionals.cells.sum() ** -0.5))

    def _bounder(self, shares: Floats, effort: Effort) -> Bounder:
        return Bounder(self._model, self.conditionals.facts(shares, self.stated), effort)
