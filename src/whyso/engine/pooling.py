"""Counts that say more than the graph has room for, cut down to ones that can vary freely."""

from collections.abc import Sequence
from dataclasses import replace
from fractions import Fraction
from itertools import combinations

from whyso.engine.model import Model
from whyso.engine.samples import exclusive
from whyso.problem.syntax import Fact, Probability


def reconciled(model: Model, facts: Sequence[Fact]) -> list[Fact]:
    """The facts with counts of one probability pooled, and without any count that more detailed ones fix."""
    kept = [fact for fact in facts if not fact.sample]
    knowledge = model.knowledge(kept, with_query=False)
    alike: dict[Probability, list[Fact]] = {}
    for fact in sorted((fact for fact in facts if fact.sample), key=_precedence):
        alike.setdefault(knowledge.table.reduced(fact.terms()[0]), []).append(fact)
    for fact in (fact for probability, counts in alike.items() for fact in _pooled(probability, counts)):
        model.deadline.left()
        if knowledge.pinned(fact.terms()[0]) is None:
            knowledge.add(fact)
            kept.append(fact)
    return kept


def _precedence(fact: Fact) -> tuple[int, int, str]:
    return -len(fact.terms()[0].potentials()), -fact.sample, fact.text


def _pooled(probability: Probability, counts: list[Fact]) -> list[Fact]:
    """Counts are added only where no unit can be in two of them."""
    if len(counts) == 1 or not all(exclusive(first.given, second.given) for first, second in combinations(counts, 2)):
        return counts
    size = sum(fact.sample for fact in counts)
    share = sum((fact.value * fact.sample for fact in counts), Fraction(0)) / size
    return [replace(Fact.that(probability, share), text=" with ".join(fact.text for fact in counts), sample=size)]
