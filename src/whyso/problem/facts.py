"""Which comparisons of two quantities can be facts."""

from fractions import Fraction

from whyso.problem import limits
from whyso.problem.contrasts import as_contrast
from whyso.problem.errors import LimitExceeded
from whyso.problem.linear import linear
from whyso.problem.scanner import Scanner
from whyso.problem.syntax import Fact, Number, Probability, Quantity

_ONE = Fraction(1)
_FORMS = (
    "a fact gives a probability, a sum or difference of probabilities with one condition, "
    "or a number for the difference, ratio or odds ratio of two"
)


def stated(line: Scanner, left: Quantity, operator: str, right: Quantity, start: int) -> Fact:
    """`start` is where the right side begins."""
    # A strict inequality is kept as its closure, which can only widen the bounds.
    operator, text = {"<": "<=", ">": ">="}.get(operator, operator), line.text.strip()
    if isinstance(left, Probability) and isinstance(right, Number):
        fact = Fact(((_ONE, left.event),), left.given, operator, right.value, right.slack, text)
    else:
        form = linear(left).add(linear(right), -1)
        terms = [(weight, part) for part, weight in form.parts.items() if isinstance(part, Probability)]
        if len(terms) < len(form.parts) or len({part.given for _, part in terms}) != 1:
            return _contrasted(line, left, operator, right, start)
        weights = tuple((weight, part.event) for weight, part in terms)
        fact = Fact(weights, terms[0][1].given, operator, -form.constant, form.slack, text)
    if fact.probability and not 0 <= fact.value <= 1:
        line.fail(f"a probability lies between 0 and 1 (or 0% and 100%), not {line.since(start)}", start)
    return fact


def counted(line: Scanner, left: Quantity, operator: str, part: Quantity, whole: Quantity, start: int) -> Fact:
    """`P(...) = part of whole`."""
    if not isinstance(left, Probability) or operator != "=":
        line.fail("counts are given for one probability, as in P(Y=1 | X=1) = 81 of 87", 0)
    forms = linear(part), linear(whole)
    if not {"%", "."}.isdisjoint(line.since(start)) or any(f.parts or f.constant.denominator > 1 for f in forms):
        line.fail("counts are whole numbers, as in 81 of 87", start)
    hits, size = (int(form.constant) for form in forms)
    if not size or not 0 <= hits <= size:
        line.fail("a sample needs at least one unit, and a count lies between 0 and its size", start)
    if size > limits.SAMPLE_SIZE:
        raise LimitExceeded(f"{line.where} counts more than {limits.SAMPLE_SIZE:,} units, which is the limit.")
    return Fact(((_ONE, left.event),), left.given, "=", Fraction(hits, size), text=line.text.strip(), sample=size)


def _contrasted(line: Scanner, left: Quantity, operator: str, right: Quantity, start: int) -> Fact:
    contrast, number = as_contrast(left), linear(right)
    if contrast is None or number.parts:
        line.fail(_FORMS, 0)
    if contrast.scale != "difference" and number.constant < 0:
        line.fail("a ratio of risks or odds cannot be negative", start)
    event, given = contrast.first
    return Fact(((_ONE, event),), given, operator, number.constant, number.slack, line.text.strip(), contrast)
