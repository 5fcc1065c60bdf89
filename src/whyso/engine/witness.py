"""Proves bounds tight, by finding a causal model at each end.

The linear programs relax the problem, so a table that they give counts only if mechanisms can produce it.
"""

from collections.abc import Sequence
from itertools import product
from math import inf, prod
from typing import TypeAlias

from whyso.engine.knowledge import Knowledge, Ratio
from whyso.engine.program import Constraint, Program
from whyso.engine.stops import Deadline
from whyso.engine.table import Table
from whyso.engine.worlds import InputReader
from whyso.problem.syntax import Event

Population: TypeAlias = list[tuple[Event, float]]

_MOST_MECHANISMS = 4096
# An end that is only approached, as a stated condition grows rare, is tight too.
_MARGINS = (1e-10, 1e-6)


def population_at(knowledge: Knowledge, ratios: Sequence[Ratio], high: bool, deadline: Deadline) -> Population | None:
    """The distribution of a model that reaches one end of the ratios' bounds, if one is found."""
    table = knowledge.table
    ends = [(ratio.top, ratio.bottom, float(ratio.high if high else ratio.low)) for ratio in ratios]
    for margin in _MARGINS:
        wanted = [(top, bottom, end - margin, end + margin) for top, bottom, end in ends]
        shares = knowledge.cone.table_where(wanted, knowledge.asserted)
        if shares and knowledge.contrasts.hold(shares) and _producible(table, shares, deadline):
            rows = zip(table.rows, shares, strict=True)
            return [(frozenset(zip(table.columns, row, strict=True)), share) for row, share in rows if share]
    return None


def _producible(table: Table, shares: list[float], deadline: Deadline) -> bool:
    """Whether each district has a distribution over mechanisms that gives its part of the table."""
    prefixes: dict[tuple[int, ...], float] = {}
    rows = [row for row, share in zip(table.rows, shares, strict=True) if share]
    for row, share in zip(table.rows, shares, strict=True):
        for length in range(len(row) + 1) if share else ():
            prefixes[row[:length]] = prefixes.get(row[:length], 0.0) + share
    worlds, inputs = table.worlds, InputReader(table.worlds, table.columns)
    for district in worlds.graph.districts():
        one_source = len(district) == 1 or frozenset.intersection(*(worlds.graph.sources[v] for v in district))
        if not one_source:
            return False
        if district <= worlds.equations.keys():
            continue
        own = [index for index, column in enumerate(table.columns) if column.variable in district]
        chances: dict[frozenset[tuple[tuple[str, tuple[int, ...]], int]], float] = {}
        for row in rows:
            responses = frozenset(((table.columns[i].variable, inputs(i, row)), row[i]) for i in own)
            chance = prod(prefixes[row[: i + 1]] / prefixes[row[:i]] for i in own)
            if abs(chances.setdefault(responses, chance) - chance) > 1e-7:
                return False
        situations = sorted({situation for responses in chances for situation, _ in responses})
        if len(own) == 1:
            # Each state may have one chance wherever it occurs, and still be absent where it should occur.
            totals = dict.fromkeys(situations, 0.0)
            for ((situation, _),), chance in chances.items():
                totals[situation] += chance
            if max(totals.values()) > 1 + 1e-7:
                return False
            continue
        if prod(worlds.sizes[variable] for variable, _ in situations) > _MOST_MECHANISMS:
            return False
        each = [[(s, state) for state in range(worlds.sizes[s[0]])] for s in situations]
        mechanisms = [frozenset(mechanism) for mechanism in product(*each)]
        constraints: list[Constraint] = [(1.0, dict.fromkeys(range(len(mechanisms)), 1.0), 1.0)]
        for responses, chance in chances.items():
            deadline.left()
            fitting = {index: 1.0 for index, mechanism in enumerate(mechanisms) if responses <= mechanism}
            constraints.append((chance - 1e-8, fitting, chance + 1e-8))
        if Program([inf] * len(mechanisms), constraints, deadline).minimise({}) is None:
            return False
    return True
