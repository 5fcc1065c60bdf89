"""What ATE, NDE, PN and the other shorthands stand for."""

from collections.abc import Mapping, Sequence

from whyso.problem.contrasts import as_quantity
from whyso.problem.syntax import (
    CERTAIN,
    Contrast,
    Event,
    Outcome,
    Potential,
    Probability,
    Product,
    Quantity,
    Scale,
    Sum,
)

SCALES: Mapping[str, Scale] = {"RD": "difference", "RR": "ratio", "OR": "odds"}
_CONTRASTS = tuple(f"{sense}_{scale}" for sense in ("causal", "observed") for scale in SCALES)
SHORTHANDS = ("ATE", "ETT", "LATE", "CDE", "NDE", "NIE", "PN", "PS", "PNS", *_CONTRASTS)


def under(outcome: Outcome, cause: Outcome, held: Mapping[str, int | Potential] | None = None) -> Outcome:
    """The outcome in the world where the cause is set, and others are held."""
    setting = {cause[0].variable: cause[1], **(held or {})}
    return Potential(outcome[0].variable, frozenset(setting.items())), outcome[1]


def compliers(cause: Outcome, baseline: Outcome, urged: Outcome, not_urged: Outcome) -> Event:
    """Those who take the cause if and only if an instrument urges them to."""
    return frozenset({under(cause, urged), under(baseline, not_urged)})


def expand(
    kind: str,
    cause: Outcome,
    baseline: Outcome,
    effect: Outcome,
    mediators: Sequence[str],
    held: Mapping[str, int | Potential],
    effect_states: int,
    group: Event,
) -> Quantity:
    treated, untreated = under(effect, cause), under(effect, baseline)

    def chance(outcome: Outcome, *given: Outcome) -> Probability:
        return Probability(frozenset({outcome}), group.union(given))

    def difference(first: Outcome, second: Outcome, *given: Outcome) -> Sum:
        return Sum(((1, chance(first, *given)), (-1, chance(second, *given))))

    def natural(state: Outcome) -> dict[str, int | Potential]:
        return {mediator: under((Potential(mediator), 0), state)[0] for mediator in mediators}

    def absent(outcome: Outcome, also: Event, given: Event) -> Quantity:
        others = [(outcome[0], state) for state in range(effect_states) if state != outcome[1]]
        terms = tuple((1, Probability(also | {other}, given | group)) for other in others)
        return Sum(terms) if len(terms) > 1 else terms[0][1]

    sense, _, scale = kind.partition("_")
    match sense:
        case "causal":
            return as_quantity(Contrast(SCALES[scale], chance(treated), chance(untreated)))
        case "observed":
            return as_quantity(Contrast(SCALES[scale], chance(effect, cause), chance(effect, baseline)))
        case "ATE" | "LATE" | "CDE":
            return difference(under(effect, cause, held), under(effect, baseline, held))
        case "ETT":
            return difference(treated, untreated, cause)
        case "NDE":
            return difference(under(effect, cause, natural(baseline)), untreated)
        case "NIE":
            return difference(under(effect, baseline, natural(cause)), untreated)
        case "PN":
            return absent(untreated, CERTAIN, frozenset({cause, effect}))
        case "PNS":
            return absent(untreated, frozenset({treated}), CERTAIN)
    if effect_states == 2:
        return chance(treated, baseline, (effect[0], 1 - effect[1]))
    # With more states, "the effect was absent" is no single condition, so PS is written out as a ratio.
    within = frozenset({baseline})
    return Product(((1, absent(effect, frozenset({treated}), within)), (-1, absent(effect, CERTAIN, within))))
