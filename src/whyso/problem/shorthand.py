"""What ATE, NDE, PN and the other shorthands stand for."""

from collections.abc import Mapping, Sequence

from whyso.problem.syntax import CERTAIN, Event, Outcome, Potential, Probability, Product, Quantity, Sum

SHORTHANDS = ("ATE", "ETT", "CDE", "NDE", "NIE", "PN", "PS", "PNS")


def under(outcome: Outcome, cause: Outcome, held: Mapping[str, int | Potential] | None = None) -> Outcome:
    """The outcome in the world where the cause is set, and others are held."""
    setting = {cause[0].variable: cause[1], **(held or {})}
    return Potential(outcome[0].variable, frozenset(setting.items())), outcome[1]


def expand(
    kind: str,
    cause: Outcome,
    baseline: Outcome,
    effect: Outcome,
    mediators: Sequence[str],
    held: Mapping[str, int | Potential],
    effect_states: int,
) -> Quantity:
    treated, untreated = under(effect, cause), under(effect, baseline)

    def difference(first: Outcome, second: Outcome, given: Event = CERTAIN) -> Sum:
        return Sum(((1, Probability(frozenset({first}), given)), (-1, Probability(frozenset({second}), given))))

    def natural(state: Outcome) -> dict[str, int | Potential]:
        return {mediator: under((Potential(mediator), 0), state)[0] for mediator in mediators}

    def absent(outcome: Outcome, also: Event, given: Event) -> Quantity:
        others = [(outcome[0], state) for state in range(effect_states) if state != outcome[1]]
        terms = tuple((1, Probability(also | {other}, given)) for other in others)
        return Sum(terms) if len(terms) > 1 else terms[0][1]

    match kind:
        case "ATE" | "CDE":
            return difference(under(effect, cause, held), under(effect, baseline, held))
        case "ETT":
            return difference(treated, untreated, frozenset({cause}))
        case "NDE":
            return difference(under(effect, cause, natural(baseline)), untreated)
        case "NIE":
            return difference(under(effect, baseline, natural(cause)), untreated)
        case "PN":
            return absent(untreated, CERTAIN, frozenset({cause, effect}))
        case "PNS":
            return absent(untreated, frozenset({treated}), CERTAIN)
    if effect_states == 2:
        return Probability(frozenset({treated}), frozenset({baseline, (effect[0], 1 - effect[1])}))
    # With more states, "the effect was absent" is no single condition, so PS is written out as a ratio.
    within = frozenset({baseline})
    return Product(((1, absent(effect, frozenset({treated}), within)), (-1, absent(effect, CERTAIN, within))))
