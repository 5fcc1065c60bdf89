"""Evaluates a query's arithmetic, comparisons and logic over the bounds of its parts."""

from dataclasses import dataclass, field, replace
from fractions import Fraction

from whyso.engine.bounder import Bound, Bounder, Goal
from whyso.engine.formula import Formula, Operation, operation, weighted_sum
from whyso.engine.intervals import Interval, inverse, is_point, meet, plus, times
from whyso.problem.contrasts import as_contrast
from whyso.problem.linear import Linear, linear
from whyso.problem.syntax import End, Probability, Product, Quantity


@dataclass
class Measure:
    interval: Interval
    tight: bool = True
    formula: Formula | None = None
    bounds: list[Bound] = field(default_factory=list)  # of the sums of probabilities that it is made of


def measure(quantity: Quantity, bounder: Bounder, suffices: Goal = is_point) -> Measure:
    form = linear(quantity)
    parts = [(w, _nonlinear(part, bounder)) for part, w in form.parts.items() if not isinstance(part, Probability)]
    if weights := _probabilities(form):
        constant = form.constant, form.constant
        bound = bounder.bound(weights, is_point if parts else lambda interval: suffices(plus(constant, interval)))
        parts.insert(0, (Fraction(1), Measure(bound.interval, bound.tight, bound.formula, [bound])))
    total: Interval = form.constant, form.constant
    for weight, part in parts:
        total = plus(total, part.interval if weight == 1 else times((weight, weight), part.interval))
    formulas = [(weight, part.formula) for weight, part in parts if part.formula is not None]
    offset = Fraction(1 if form.constant > 0 else -1), abs(form.constant)
    formula = weighted_sum([*formulas, offset]) if len(formulas) == len(parts) else None
    found = _joined(total, [part for _, part in parts], formula)
    if not found.tight and (contrast := as_contrast(quantity)):
        found.interval = meet(total, bounder.stated(contrast))
        found.tight = is_point(found.interval)
    return found


def _nonlinear(quantity: Product | End, bounder: Bounder) -> Measure:
    if isinstance(quantity, End):
        inner = measure(quantity.of, bounder)
        end = inner.interval[quantity.side == "upper"]
        # Loose bounds say only that the true end lies somewhere inside them.
        known = inner.tight and abs(end) != float("inf")
        return replace(inner, interval=(end, end) if known else inner.interval)
    parts = [(power, measure(factor, bounder)) for power, factor in quantity.factors]
    total: Interval = Fraction(1), Fraction(1)
    for power, part in parts:
        total = times(total, part.interval if power > 0 else inverse(part.interval))
    forms = [linear(factor) for _, factor in quantity.factors]
    plain = all(not form.constant and len(_probabilities(form)) == len(form.parts) > 0 for form in forms)
    if plain and [power for power, _ in parts] == [1, -1] and not is_point(total):
        total = meet(total, bounder.ratio(*map(_probabilities, forms)))
    above, below = ([p.formula for power, p in parts if power == side and p.formula is not None] for side in (1, -1))
    formula = Operation("/", (operation("*", above), operation("*", below))) if below else operation("*", above)
    return _joined(total, [part for _, part in parts], formula if len(above) + len(below) == len(parts) else None)


def _joined(interval: Interval, parts: list[Measure], formula: Formula | None) -> Measure:
    """Bounds made from several ranges are loose, since the ranges need not reach their ends together."""
    ranges = [part for part in parts if not is_point(part.interval)]
    tight = is_point(interval) or (len(ranges) == 1 and ranges[0].tight and interval[1] - interval[0] < float("inf"))
    return Measure(interval, tight, formula, [bound for part in parts for bound in part.bounds])


def _probabilities(form: Linear) -> dict[Probability, Fraction]:
    return {part: weight for part, weight in form.parts.items() if isinstance(part, Probability)}
