"""Whether the plain association points the other way from an effect. It only explains: no result depends on it."""

from fractions import Fraction
from typing import NamedTuple

from whyso.engine.bounder import Bounder
from whyso.engine.intervals import Interval, decide
from whyso.problem.contrasts import as_contrast
from whyso.problem.syntax import Contrast, Potential, Probability, Quantity


class Reversal(NamedTuple):
    """The observed risks with and without the cause."""

    risks: tuple[Probability, Probability]
    values: tuple[Fraction, Fraction]


def reversal(quantity: Quantity, bounds: Interval, bounder: Bounder) -> Reversal | None:
    """Found only where the table that is already there pins both risks, so that looking costs little."""
    contrast, knowledge = as_contrast(quantity), bounder.table_knowledge
    risks = contrast and _observed(contrast)
    if not contrast or not risks or knowledge is None or not all(map(knowledge.table.holds, risks)):
        return None
    model = bounder.model
    graph, given = model.worlds.graph, {potential.variable for potential, _ in risks[0].given}
    if not any(graph.parents[variable] or graph.sources[variable] for variable in given):
        return None  # nothing can confound it
    first = knowledge.pinned(risks[0])
    second = None if first is None else knowledge.pinned(risks[1])
    if first is None or second is None:
        return None
    neutral, gap = int(contrast.scale != "difference"), first - second
    effect = bounds[0] - neutral, bounds[1] - neutral
    opposed = any(decide(one, effect) and decide(other, (gap, gap)) for one, other in (("<", ">"), (">", "<")))
    if not opposed:
        return None
    # A distribution that was chosen freely, since the query does not depend on it, proves nothing here.
    chosen = {p.variable for fact in model.irrelevant for term in fact.terms() for p in term.potentials()}
    above = graph.ancestors(potential.variable for potential in risks[0].potentials())
    return Reversal(risks, (first, second)) if chosen.isdisjoint(above - given) else None


def _observed(contrast: Contrast) -> tuple[Probability, Probability] | None:
    """The same comparison by observation, if it is of one outcome under two settings of one cause."""
    (event, group), (other_event, other_group) = contrast.first, contrast.second
    if len(event) != 1 or len(other_event) != 1:
        return None
    ((treated, state),), ((untreated, other_state),) = event, other_event
    if (treated.variable, state) != (untreated.variable, other_state):
        return None
    if len(treated.setting) != 1 or len(untreated.setting) != 1:
        return None
    ((cause, high),), ((other_cause, low),) = treated.setting, untreated.setting
    if cause != other_cause or not isinstance(high, int) or not isinstance(low, int):
        return None
    if group != other_group or any(p.setting or p.variable == treated.variable for p, _ in group):
        return None
    outcome = frozenset({(Potential(treated.variable), state)})
    rest = frozenset(seen for seen in group if seen[0].variable != cause)
    return Probability(outcome, rest | {(Potential(cause), high)}), Probability(
        outcome, rest | {(Potential(cause), low)}
    )
