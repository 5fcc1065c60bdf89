"""What the shorthands come to where an effect is monotonic (Imbens and Angrist 1994; Tian and Pearl 2000).

The engine finds these values without a formula, which is slow to repeat. A rewriting is only a guess, to be checked
against the engine.
"""

from dataclasses import replace

from whyso.problem.shorthand import under
from whyso.problem.syntax import Outcome, Potential, Probability, Product, Quantity, Shorthand, Sum, probabilities


def rewritten(quantity: Quantity) -> Quantity:
    match quantity:
        case Sum(terms):
            return Sum(tuple((sign, rewritten(term)) for sign, term in terms))
        case Product(factors):
            return Product(tuple((power, rewritten(factor)) for power, factor in factors))
        case Shorthand():
            return replace(quantity, meaning=_meaning(quantity))
    return quantity


def _meaning(shorthand: Shorthand) -> Quantity:
    cause, baseline, effect, group = shorthand.cause, shorthand.baseline, shorthand.effect, shorthand.group

    def chance(*outcomes: Outcome) -> Probability:
        return Probability(frozenset(outcomes), group)

    def less(first: Quantity, second: Quantity) -> Sum:
        return Sum(((1, first), (-1, second)))

    def over(top: Quantity, bottom: Quantity) -> Product:
        return Product(((1, top), (-1, bottom)))

    treated, untreated = under(effect, cause), under(effect, baseline)
    match shorthand.kind:
        case "PNS":
            return less(chance(treated), chance(untreated))
        case "PN":
            return over(less(chance(effect, cause), chance(untreated, cause)), chance(effect, cause))
        case "PS":
            spared = less(chance(baseline), chance(effect, baseline))
            return over(less(chance(treated, baseline), chance(effect, baseline)), spared)
        case "LATE" if arms := instrument_arms(shorthand):
            top, bottom = (less(*(chance(under(outcome, arm)) for arm in arms)) for outcome in (effect, cause))
            return over(top, bottom)
    return shorthand.meaning


def instrument_arms(shorthand: Shorthand) -> tuple[Outcome, Outcome] | None:
    """For an effect among compliers, the instrument's state that urges the cause and the one that does not."""
    if shorthand.kind == "LATE":
        compliers = next(probabilities(shorthand)).given - shorthand.group
        levers = {state: (Potential(name), to) for p, state in compliers for name, to in p.setting}
        match levers.get(shorthand.cause[1]), levers.get(shorthand.baseline[1]):
            case (lever, int(on)), (_, int(off)):
                return (lever, on), (lever, off)
    return None
