"""The one design that follows from what is known. Silence about confounding is never taken for its absence."""

from dataclasses import dataclass, field
from itertools import product
from typing import Any

from whyso.problem import printing
from whyso.problem.errors import InvalidInput
from whyso.problem.graph import Graph
from whyso.problem.parse import parse_graph
from whyso.problem.problem import Problem
from whyso.reader.tables.reading import Edge, Known, Unplaced


@dataclass
class Design:
    """`fields` are a request's. Where there are none, `lacking` may say why what was said is not enough."""

    fields: dict[str, Any] = field(default_factory=dict)
    assumptions: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    lacking: str = ""


def design_of(known: Known, cause: str, effect: str, strict: bool) -> Design:
    """Raises Unplaced where the statements clash, or do not fit one design."""
    inferred = known.experiment and not (known.randomized or known.instruments or cause in known.not_randomized)
    randomized = cause in known.randomized or inferred
    _check(known, cause, effect, randomized)
    covariates = list(dict.fromkeys([*known.adjust, *known.confounders]))
    if known.instruments:
        return _instrumented(known, cause, effect, covariates, randomized)
    if inferred and strict:
        return Design(lacking=f"The question speaks of an experiment, but does not say that {cause} was randomized.")
    if randomized:
        _check_covariates(known, cause)
        assumed = [f"What the experiment assigned at random was {cause} itself."] * inferred
        notes = [f"{cause} was randomized, so the other effects do not bear on the estimate."] * bool(known.edges)
        return Design({"adjust": covariates} if covariates else {"randomized": True}, assumed, notes)
    if known.edges or known.links or known.unobserved:
        return _from_graph(known, cause, effect, covariates)
    if covariates:
        return Design({"adjust": covariates})
    if known.unconfounded:
        return Design({"graph": lines_of([(cause, effect)], [])})
    if others := known.randomized:
        return Design(
            lacking=f"{others[0]} was randomized, but {cause} was not said to be. If {others[0]} affects {effect} only "
            f'through {cause}, add "using {others[0]} as an instrument".'
        )
    return Design()


def lines_of(edges: list[Edge], links: list[Edge]) -> list[str]:
    name = printing.name
    lines = [f"{name(a)} -> {name(b)}" for a, b in edges] + [f"{name(a)} <-> {name(b)}" for a, b in links]
    return list(dict.fromkeys(lines))


def _graph(edges: list[Edge], links: list[Edge], *nodes: str) -> Graph[str]:
    try:
        return parse_graph(Problem(graph=[*lines_of(edges, links), *map(printing.name, nodes)], query=""))
    except InvalidInput as error:
        raise Unplaced(str(error)) from None


def _check(known: Known, cause: str, effect: str, randomized: bool) -> None:
    by_chance = [*known.randomized, *[cause] * randomized]
    caused = {b for _, b in known.edges} | {end for link in known.links for end in link}
    for name in by_chance:
        if name in known.not_randomized:
            raise Unplaced(f"The question says both that {name} was randomized and that it was not.")
        if name in caused or (name == cause and known.confounders):
            raise Unplaced(f"The question says that {name} was randomized, and also that something affects it.")
    if effect in known.randomized:
        raise Unplaced(f"The question says that the outcome, {effect}, was randomized.")
    for a, b in set(known.absent) & set(known.edges):
        raise Unplaced(f"The question says both that {a} affects {b} only through something else, and directly.")
    if known.unconfounded and (
        known.confounders or _confounded(_graph(known.edges, known.links, cause, effect), cause, effect)
    ):
        raise Unplaced(f"The question says both that nothing confounds {cause} and {effect}, and that something does.")


def _check_covariates(known: Known, cause: str) -> None:
    affected = _graph(known.edges, [], cause).descendants([cause]) - {cause}
    for name in affected.intersection([*known.adjust, *known.confounders]):
        raise Unplaced(f"The question says to adjust for {name}, which {cause} affects. That gives no total effect.")


def _instrumented(known: Known, cause: str, effect: str, covariates: list[str], randomized: bool) -> Design:
    lever, *others = dict.fromkeys(known.instruments)
    if others or randomized:
        both = f"the instruments {lever} and {others[0]}" if others else f"an instrument and a randomized {cause}"
        raise Unplaced(f"The question gives both {both}. Give one.")
    implied = {(lever, cause), (cause, effect), *product(covariates, (lever, cause, effect))}
    implied |= set(product(known.unobserved, (cause, effect)))
    beyond = lines_of(
        [edge for edge in known.edges if edge not in implied],
        [link for link in known.links if set(link) != {cause, effect}],
    )
    if beyond:
        raise Unplaced(f"The question gives both an instrument and {beyond[0]}. Give the instrument or a whole graph.")
    return Design({"instrument": lever, "adjust": covariates})


def _from_graph(known: Known, cause: str, effect: str, covariates: list[str]) -> Design:
    _check_covariates(known, cause)
    stated = _graph(known.edges, known.links)
    for name in set(known.unobserved) - set(stated.nodes):
        raise Unplaced(f"The question says that {name} was not measured, but not what it affects.")
    edges = [*known.edges, *product(known.confounders, (cause, effect))]
    # A covariate that is stated to be a cause of only one of the two may still affect the other.
    loose = [name for name in known.adjust if not (known.drawn and name in stated.nodes)]
    added = [edge for edge in product(loose, (cause, effect)) if edge not in (*edges, *known.absent)]
    graph = _graph([*edges, *added], known.links, cause, effect)
    if cause in graph.descendants([effect]) and not known.drawn:
        return Design(lacking=f"The question says that {effect} affects {cause}, and the two may affect each other.")
    # A path in arrows is the whole story. In words, it rules out a direct effect only if it says so.
    joined = known.drawn and effect in graph.descendants([cause])
    if not (joined or (cause, effect) in (*edges, *known.absent) or cause in graph.descendants([effect])):
        added.append((cause, effect))
    graph = _graph([*edges, *added], known.links, cause, effect)
    whole = known.unconfounded or cause in graph.descendants([effect]) or (joined and not added)
    if not (whole or _confounded(graph, cause, effect)):
        return Design(
            lacking=f"What is said of the causes leaves open whether anything affects both {cause} and {effect}."
        )
    assumptions = [f"{a} may affect {b} directly, so that edge was added to the graph." for a, b in added]
    if not known.drawn:
        assumptions.append("There are no other effects or common causes among these variables than those stated.")
    notes = ["The graph decides what to adjust for."] * bool(known.adjust)
    fields = {"graph": lines_of([*edges, *added], known.links), "unobserved": list(dict.fromkeys(known.unobserved))}
    return Design(fields, assumptions, notes)


def _confounded(graph: Graph[str], cause: str, effect: str) -> bool:
    return not graph.without([(cause, child) for child in graph.children[cause]]).separated([cause], [effect])
