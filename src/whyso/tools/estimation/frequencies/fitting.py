"""The engine's result on shares that fit the graph and the assumptions, and are as near the counts as can be."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field, replace
from fractions import Fraction
from math import ceil, floor

import numpy as np
from scipy.special import betaincinv

from whyso.engine.conflicts import check_within_rounding
from whyso.engine.intervals import is_point
from whyso.engine.model import Model
from whyso.engine.result import Result
from whyso.engine.solve import solve as run_engine
from whyso.engine.stops import Conflict, Deadline, OutOfTime
from whyso.problem import limits
from whyso.problem.parse import parse
from whyso.problem.printing import Printer
from whyso.problem.problem import Problem
from whyso.problem.syntax import Assumption, ParsedProblem, Probability, probabilities
from whyso.tables.column import Floats
from whyso.tools.estimation.frequencies.calculator import Calculator
from whyso.tools.estimation.frequencies.independences import LEVEL, p_text

_DIGITS = 10**6
_NEGLIGIBLE = 1e-7


@dataclass
class Fit:
    """Without `shares`, none were found that fit, and each fact is a range that allows for sampling error."""

    problem: Problem
    parsed: ParsedProblem
    result: Result
    shares: Floats | None = None
    warnings: list[str] = field(default_factory=list)
    calculator: Calculator | None = None  # one with fewer assumptions, where some were set aside


def fitted(outline: Problem, calculator: Calculator) -> Fit:
    """`outline` has no facts. The result is inconsistent only where chance is no excuse."""
    conditionals, printer = calculator.conditionals, _printer(calculator.problem)
    equalities = calculator.equalities(conditionals.counted)
    warnings: list[str] = []

    def at(shares: Floats) -> Fit:
        facts = conditionals.facts(shares := equalities.met(shares), calculator.stated)
        lines = [f"{printer.probability(fact.terms()[0])} = {fact.value}" for fact in facts]
        return replace(_solved(outline, lines), shares=shares, warnings=warnings)

    if (chance := equalities.p_value()) < LEVEL:
        warnings.append(
            "The data reject the graph, so the result may be wrong: it gives several formulas for the same "
            f"quantity, and in the table they differ ({p_text(chance)})."
        )
    counted = at(conditionals.counted)
    if counted.result.status != "inconsistent" or _is_beyond_chance(outline, calculator, printer):
        return counted
    if (chance := calculator.mechanisms.p_value()) < LEVEL:
        warnings.append(
            f"The data reject {'the assumptions in this' if outline.assume else 'the'} graph, so the result may be "
            f"wrong: even the nearest causal model fits them badly ({p_text(chance)})."
        )
    for fit in map(at, _nearest(calculator)):
        if fit.result.status != "inconsistent":
            return fit
    if outline.assume and (fit := _with_fewer_assumptions(outline, calculator)).shares is not None:
        found = fit.result.measures.values()
        if found and all(is_point(measure.interval) for measure in found):
            return replace(fit, warnings=list(dict.fromkeys(warnings + fit.warnings)))
    fit = _solved(outline, _ranges(calculator, 0.05, printer))
    fit = _solved(outline, _ranges(calculator, LEVEL, printer)) if fit.result.status == "inconsistent" else fit
    return replace(fit, warnings=warnings)


def _with_fewer_assumptions(outline: Problem, calculator: Calculator) -> Fit:
    """Constant effects go first, since a sample all but never has them."""
    monotonic = [s for s in calculator.problem.statements if isinstance(s, Assumption) and s.kind == "monotonic"]
    kept = monotonic if len(monotonic) < len(outline.assume) else []
    problem = replace(calculator.problem, statements=tuple(kept))
    fewer = Calculator(problem, calculator.conditionals, calculator.stated, calculator.meter)
    fit = fitted(outline.model_copy(update={"assume": [assumption.text for assumption in kept]}), fewer)
    return replace(fit, calculator=fit.calculator or fewer)


def _is_beyond_chance(outline: Problem, calculator: Calculator, printer: Printer) -> bool:
    """Whether the engine proves that no shares within sampling error fit."""
    problem = parse(outline.model_copy(update={"facts": _ranges(calculator, LEVEL, printer)}))
    asked = [Probability(term.event | term.given) for term in probabilities(problem.query)]
    try:
        with suppress(OutOfTime):
            check_within_rounding(Model(problem, problem.statements, asked, Deadline(limits.SOLVE_SECONDS)))
    except Conflict:
        return True
    return False


def _printer(problem: ParsedProblem) -> Printer:
    """It quotes states that could be read as running on into the rest of a fact."""
    spelt = dict(problem.states)
    for name, states in problem.states.items():
        if (characters := set("".join(states))) & set(",|)") and '"' not in characters:
            spelt[name] = tuple(f'"{state}"' for state in states)
    return Printer(spelt)


def _solved(outline: Problem, facts: list[str]) -> Fit:
    problem = outline.model_copy(update={"facts": facts})
    parsed = parse(problem)
    return Fit(problem, parsed, run_engine(parsed, limits.SOLVE_SECONDS, find_missing=False))


def _nearest(calculator: Calculator) -> Iterator[Floats]:
    conditionals = calculator.conditionals
    low, high = _box(calculator, LEVEL)
    # Rounding may push shares that lie on the very edge over it.
    for inward in 0.0, _NEGLIGIBLE / 10:
        shares = calculator.mechanisms.shares(inward)
        if ((low - _NEGLIGIBLE <= shares) & (shares <= high + _NEGLIGIBLE)).all():
            yield conditionals.normalised(np.where((shares < _NEGLIGIBLE) & (conditionals.counts == 0), 0, shares))
            yield from [shares] * (inward > 0)


def _box(calculator: Calculator, level: float) -> tuple[Floats, Floats]:
    """Clopper and Pearson's limits, so wide that the chance of any true share lying outside is at most `level`."""
    conditionals = calculator.conditionals
    hits, misses = conditionals.counts, conditionals.totals - conditionals.counts
    tail = level / 2 / len(_free_entries(calculator))
    low, high = betaincinv(hits, misses + 1, tail), betaincinv(hits + 1, misses, 1 - tail)
    return np.where(hits > 0, low, 0), np.where(misses > 0, high, 1)


def _free_entries(calculator: Calculator) -> list[int]:
    """Of two states, the second says all."""
    conditionals = calculator.conditionals
    outcomes = enumerate(outcome for entry in conditionals.entries for outcome in entry.event)
    return [i for i, (p, state) in outcomes if conditionals.seen[i] and (state or conditionals.sizes[p.variable] > 2)]


def _ranges(calculator: Calculator, level: float, printer: Printer) -> list[str]:
    low, high = _box(calculator, level)
    return [
        f"{printer.probability(calculator.conditionals.entries[entry])} {sign} {Fraction(end, _DIGITS)}"
        for entry in _free_entries(calculator)
        for sign, end in ((">=", floor(low[entry] * _DIGITS)), ("<=", ceil(high[entry] * _DIGITS)))
    ]
