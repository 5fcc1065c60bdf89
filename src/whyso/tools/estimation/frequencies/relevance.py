"""Which columns a query needs. Each one that is left out saves rows from being dropped, and cells from being empty."""

from collections.abc import Collection, Sequence
from contextlib import suppress
from math import inf, prod

from whyso.engine.estimand import Identifier, Unidentified
from whyso.engine.stops import Deadline, OutOfTime, TooLarge
from whyso.engine.worlds import Worlds
from whyso.problem.errors import LimitExceeded
from whyso.problem.graph import Graph
from whyso.problem.syntax import Probability
from whyso.tools.estimation.diagram import Diagram
from whyso.tools.estimation.frequencies.states import Variables

_FEW_CELLS = 64  # past these, bounds take long and seldom gain from a further column
_SECONDS = 10


def names_in(terms: Collection[Probability]) -> set[str]:
    return {name for term in terms for potential in term.potentials() for name in potential.names()}


def single_worlds(terms: Collection[Probability]) -> set[Probability]:
    """The chance of each counterfactual outcome on its own."""
    return {Probability(frozenset({o})) for term in terms for o in term.event | term.given if o[0].setting}


def identified(terms: Collection[Probability], graph: Graph[str], deadline: Deadline) -> set[Probability]:
    """The terms that the distribution of the graph's variables gives, if no combination of values is missing."""
    # A variable that is only summed over cannot spoil a formula by having more states.
    sizes = dict.fromkeys(graph.nodes, 1) | dict.fromkeys(names_in(terms), 2)
    identifier, found = Identifier(Worlds(graph, sizes, {}), deadline), set()
    for term in terms:
        with suppress(TooLarge):
            if names_in([term]) <= set(graph.nodes):
                atoms = (atom for part in identifier.conditional(term) for monomial in part for atom in monomial)
                found |= set() if any(isinstance(atom, Unidentified) for atom in atoms) else {term}
    return found


def needed(terms: Sequence[Probability], also: set[str], diagram: Diagram, variables: Variables) -> list[str]:
    """Those that the terms name, `also`, and as few others as identify all that every column together would."""
    graph, deadline = diagram.graph, Deadline(_SECONDS)
    named = names_in(terms) | also
    links = {(cause, p.variable) for term in terms for p in term.potentials() for cause, _ in p.setting}
    proxies = {other for cause, _ in links for other in graph.siblings[cause] - graph.descendants([cause])}
    kept = graph.ancestors(named | proxies) - diagram.unobserved
    sizes = {name: variables.size(name) or inf for name in kept}
    parts = {*terms, *single_worlds(terms)}

    def powers(columns: set[str]) -> set[object]:
        seen = graph.projected(columns)
        found = identified(parts, seen, deadline)
        if found.issuperset(terms):
            return {*parts, *links}
        return {*found, *(link for link in links if columns.issuperset(link) and _has_instrument(seen, *link))}

    direct = {parent for _, effect in links for parent in graph.parents[effect]}
    try:
        wanted = powers(kept)
        for name in sorted(kept - named, key=lambda name: (sizes[name] < inf, name in direct, -sizes[name], name)):
            may_narrow = not wanted.issuperset(terms) and prod(map(sizes.__getitem__, kept)) <= _FEW_CELLS
            if not may_narrow and powers(kept - {name}) >= wanted:
                kept.remove(name)
    except OutOfTime:
        raise LimitExceeded(f"The graph is too large: {_SECONDS} seconds did not show which columns matter.") from None
    return graph.ordered(kept)


def _has_instrument(graph: Graph[str], cause: str, effect: str) -> bool:
    earlier = set(graph.nodes) - graph.descendants([cause]) - {effect}
    cut = graph.without({(cause, child) for child in graph.children[cause]})
    levers = earlier & {*graph.parents[cause], *graph.siblings[cause]}
    return any(cut.separated([lever], [effect], earlier - {lever}) for lever in levers)
