"""A quantity as a weighted sum, so that its parts can cancel and be bounded together."""

from dataclasses import dataclass, field
from fractions import Fraction

from whyso.problem.errors import InvalidInput
from whyso.problem.syntax import End, Number, Probability, Product, Quantity, Shorthand, Sum


@dataclass
class Linear:
    """`constant` plus weighted parts. A part is a probability, or something that is not linear in them."""

    parts: dict[Probability | Product | End, Fraction] = field(default_factory=dict)
    constant: Fraction = Fraction(0)
    slack: Fraction = Fraction(0)

    def add(self, other: "Linear", weight: Fraction | int) -> "Linear":
        for part, own in other.parts.items():
            own = own if weight == 1 else own * weight
            self.parts[part] = self.parts[part] + own if part in self.parts else own
        if other.constant or other.slack:
            self.constant += other.constant * weight
            self.slack += other.slack * max(weight, -weight)
        return self


def linear(quantity: Quantity) -> Linear:
    match quantity:
        case Number(value, slack):
            return Linear({}, value, slack)
        case Shorthand():
            return linear(quantity.meaning)
        case Sum(terms):
            total = Linear()
            for sign, term in terms:
                total.add(linear(term), sign)
            return total
        case Product():
            return _scaled(quantity)
    return Linear({quantity: Fraction(1)})


def _scaled(product: Product) -> Linear:
    scale = Fraction(1)
    varying = []
    for power, factor in product.factors:
        form = linear(factor)
        if form.parts:
            varying.append((power, form))
        elif power < 0 and not form.constant:
            raise InvalidInput("This divides by zero.")
        else:
            scale *= form.constant**power
    if not varying:
        return Linear({}, scale)
    if len(varying) == 1 and varying[0][0] == 1:
        return Linear().add(varying[0][1], scale)
    return Linear({product: Fraction(1)})
