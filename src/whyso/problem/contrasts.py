"""Risk differences, risk ratios and odds ratios as arithmetic, and that arithmetic recognised again."""

from fractions import Fraction

from whyso.problem.syntax import Contrast, Number, Probability, Product, Quantity, Shorthand, Sum


def as_quantity(contrast: Contrast) -> Quantity:
    scale, first, second = contrast
    if scale == "difference":
        return Sum(((1, first), (-1, second)))
    if scale == "ratio":
        return Product(((1, first), (-1, second)))
    not_first, not_second = (Sum(((1, Number(Fraction(1))), (-1, risk))) for risk in (first, second))
    return Product(((1, first), (1, not_second), (-1, second), (-1, not_first)))


def as_contrast(quantity: Quantity) -> Contrast | None:
    match quantity:
        case Shorthand():
            return as_contrast(quantity.meaning)
        case Sum(((1, Probability() as first), (-1, Probability() as second))):
            return Contrast("difference", first, second)
        case Product(((1, Probability() as first), (-1, Probability() as second))):
            return Contrast("ratio", first, second)
        case Product(((1, Probability() as first), _, (-1, Probability() as second), _)):
            odds = Contrast("odds", first, second)
            return odds if as_quantity(odds) == quantity else None
    return None
