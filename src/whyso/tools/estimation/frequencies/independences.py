"""Tests the independences that a graph claims against the table's discrete columns."""

from collections.abc import Collection, Iterator, Sequence
from itertools import islice
from math import prod

import numpy as np
from scipy.special import chdtrc, xlogy

from whyso.problem.graph import Graph
from whyso.tools.estimation.diagram import Diagram
from whyso.tools.estimation.frequencies.conditionals import blanket
from whyso.tools.estimation.frequencies.states import Integers, Variables
from whyso.tools.wording import listed

LEVEL = 0.01  # the chance of a false alarm, over all the tests together
_MOST_COLUMNS = 16
_MOST_TESTS = 60
_MOST_CELLS = 100_000


def broken_independences(diagram: Diagram, variables: Variables, first: Collection[str]) -> list[str]:
    """A sentence on those that fail, if any do. The columns in `first` and their causes are tested before others."""
    causes = diagram.graph.ancestors(first)
    observed = [name for name in diagram.graph.nodes if name not in diagram.unobserved]
    observed.sort(key=lambda name: (name not in first, name not in causes, name))
    names = list(islice(filter(variables.size, observed), _MOST_COLUMNS))
    sizes = {name: len(variables[name].states) for name in names}
    claims = (c for c in _claims(diagram.graph.projected(names)) if prod(sizes[name] for name in c) <= _MOST_CELLS)
    tested = list(islice(claims, _MOST_TESTS))
    codes = {name: variables[name].codes(variables[name].column.values) for name in set().union(*tested)}
    chances = {c: len(tested) * _p_value([codes[n] for n in c], [sizes[n] for n in c]) for c in tested}
    failed = sorted((claim for claim in tested if chances[claim] < LEVEL), key=chances.__getitem__)
    if not failed:
        return []
    *given, one, other = failed[0]
    known = f" once {listed(given)} {'is' if len(given) == 1 else 'are'} known" if given else ""
    more = f" {len(failed) - 1} more of its independences {'fail' if failed[2:] else 'fails'} too." * (len(failed) > 1)
    return [
        f"The data reject the graph, so the result may be wrong: it makes {one} and {other} independent{known}, "
        f"and in the table they are not ({p_text(chances[failed[0]])}).{more}"
    ]


def p_text(chance: float) -> str:
    return "p < 0.0001" if chance < 1e-4 else f"p = {chance:.1g}"


def _claims(graph: Graph[str]) -> Iterator[tuple[str, ...]]:
    """Conditions, followed by two variables that they make independent."""
    for position, variable in enumerate(graph.nodes):
        given = blanket(graph, variable)
        yield from ((*given, other, variable) for other in graph.nodes[:position] if other not in given)


def _p_value(codes: Sequence[Integers], sizes: Sequence[int]) -> float:
    complete = np.logical_and.reduce([own >= 0 for own in codes])
    cells = np.ravel_multi_index([own[complete] for own in codes], sizes)
    counts = np.bincount(cells, minlength=prod(sizes)).reshape(-1, *sizes[-2:])
    counts = counts[counts.any(axis=(1, 2))]
    across, down, totals = counts.sum(2, keepdims=True), counts.sum(1, keepdims=True), counts.sum((1, 2))
    expected = across * down / totals[:, None, None]
    divisor = np.where(expected > 0, expected, 1)
    freedom = (((across > 0).sum((1, 2)) - 1) * ((down > 0).sum((1, 2)) - 1)).sum()
    # In thin tables each statistic raises false alarms, but not in the same ones.
    pearson = ((counts - expected) ** 2 / divisor).sum((1, 2)) @ (1 - 1 / totals)
    return float(chdtrc(freedom, min(pearson, 2 * xlogy(counts, counts / divisor).sum()))) if freedom else 1.0
