"""Bounds by variable elimination, for problems too large for a joint table.

Every factor is a pair of arrays, its least and greatest entries, so unknown and confounded mechanisms only widen
the result.
"""

from collections.abc import Iterable, Iterator, Sequence
from fractions import Fraction
from heapq import heapify, heappop, heappush
from itertools import combinations, product
from math import prod
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from whyso.engine.intervals import NOISE, TOLERANCE, Interval, is_point, meet, plus, times
from whyso.engine.stops import Conflict, Deadline, TooLarge, Undefined
from whyso.engine.worlds import Input, Worlds
from whyso.problem.syntax import Fact, Potential, Probability

# Long doubles, where the platform has them, keep the chance of a thousand observations from underflowing.
_Array: TypeAlias = NDArray[np.longdouble]
_Factor: TypeAlias = tuple[tuple[Potential, ...], _Array]  # the array's first axis is least, greatest
_Row: TypeAlias = list[list[Fraction]]  # the least and the greatest chance of each state, at one state of the parents

_MOST_ENTRIES = 2**20
_MOST_LISTED = 2**14


class Network:
    def __init__(self, worlds: Worlds, facts: Sequence[Fact], deadline: Deadline) -> None:
        self._worlds = worlds
        self._deadline = deadline
        self._tables: dict[str, _Array] = {}
        self._rows: dict[tuple[str, tuple[int, ...]], _Row] = {}
        self.unused = [fact for fact in facts if not self._enter(fact)]
        for (variable, where), (lows, highs) in self._rows.items():
            deadline.left()
            # In fractions, because 1 minus the likely states must give a rare one to full precision.
            spare, excess = 1 - sum(lows), sum(highs) - 1
            ends = [(max(low, high - excess), min(high, low + spare)) for low, high in zip(lows, highs, strict=True)]
            if any(low > high for low, high in ends):
                raise Conflict
            if variable not in self._tables:
                self._tables[variable] = self._unknown([*worlds.graph.parents[variable], variable])
            for side in 0, 1:
                self._tables[variable][side][where] = [float(pair[side]) for pair in ends]
        has_zeros = worlds.equations or any((table[1] <= 0).any() for table in self._tables.values())
        try:
            for fact in self.unused:
                self._check(fact)
            for given in dict.fromkeys(fact.given for fact in facts if fact.given) if has_zeros else ():
                self.probability(Probability(frozenset(), given))
        except Undefined:
            raise Conflict from None

    def _enter(self, fact: Fact) -> bool:
        """Write the fact into its variable's mechanism, if it is an entry of that."""
        plain, graph = fact.probability, self._worlds.graph
        if plain is None or len(plain.event) > 1:
            return False
        (((variable, setting), state),) = plain.event
        held = dict(setting) | {p.variable: -1 if p.setting else s for p, s in plain.given}
        if graph.siblings[variable] or variable in self._worlds.equations or (setting and plain.given):
            return False
        where = [s for parent in graph.parents[variable] if isinstance(s := held.get(parent), int) and s >= 0]
        if not len(where) == len(graph.parents[variable]) == len(setting) + len(plain.given):
            return False
        size = self._worlds.sizes[variable]
        lows, highs = self._rows.setdefault((variable, tuple(where)), [[Fraction(0)] * size, [Fraction(1)] * size])
        lows[state] = lows[state] if fact.operator == "<=" else max(lows[state], fact.value)
        highs[state] = highs[state] if fact.operator == ">=" else min(highs[state], fact.value)
        return True

    def unknown_entries(self, asked: Iterable[Probability], most: int) -> list[Probability]:
        """Entries of mechanisms that would pin the probabilities. Raises TooLarge unless a few would."""
        worlds, graph, variables = self._worlds, self._worlds.graph, set[str]()
        for probability in asked:
            columns = worlds.closure(probability.potentials())
            random = [column.variable for column in columns if column.variable not in worlds.equations]
            if len(set(random)) < len(random) or any(graph.siblings[variable] for variable in random):
                raise TooLarge
            variables.update(random)
        entries = []
        for variable in graph.ordered(variables):
            parents = graph.parents[variable]
            table = self._tables[variable] if variable in self._tables else self._unknown([*parents, variable])
            for where in np.argwhere((table[0] != table[1]).any(-1))[: most + 1].tolist():
                given = frozenset(zip(map(Potential, parents), where, strict=True))
                states = np.flatnonzero(table[0][*where] != table[1][*where]).tolist()
                entries += [Probability(frozenset({(Potential(variable), state)}), given) for state in states[1:]]
            if len(entries) > most:
                raise TooLarge
        return entries

    def _unknown(self, variables: list[str]) -> _Array:
        shape = [self._worlds.sizes[variable] for variable in variables]
        if prod(shape) > _MOST_ENTRIES:
            raise TooLarge
        return np.stack([np.zeros(shape, np.longdouble), np.ones(shape, np.longdouble)])

    def _check(self, fact: Fact) -> None:
        total: Interval = 0.0, 0.0
        for (weight, _), term in zip(fact.weights, fact.terms(), strict=True):
            total = plus(total, times((weight, weight), self.probability(term)))
        too_high = fact.operator != ">=" and total[0] > fact.value + TOLERANCE
        if too_high or (fact.operator != "<=" and total[1] < fact.value - TOLERANCE):
            raise Conflict

    def probability(self, probability: Probability) -> Interval:
        try:
            with np.errstate(under="raise"):
                return self._probability(probability)
        except FloatingPointError:
            raise TooLarge from None

    def _probability(self, probability: Probability) -> Interval:
        event, given = map(self._worlds.fixed, probability)
        if given is None:
            raise Undefined
        columns = self._worlds.closure([*given, *(event or ())])
        known = self._propagated(columns, given)
        wanted = tuple(column for column in event or () if column not in known)
        least, greatest = self._eliminate(list(self._factors(columns, known)), wanted)
        if not greatest.any():
            raise Undefined
        if event is None or any(known.get(column, state) != state for column, state in event.items()):
            return 0.0, 0.0
        inside = np.zeros(least.shape, dtype=bool)
        inside[tuple(event[column] for column in wanted)] = True
        low, high = least[inside].sum(), greatest[inside].sum()
        rest_low, rest_high = least[~inside].sum(), greatest[~inside].sum()
        share = float(low / (low + rest_high)) if rest_high else 1.0, float(high / (high + rest_low)) if high else 0.0
        if given or is_point(share):
            return share
        return meet(share, (float(max(low, 1 - rest_high - NOISE)), float(min(high, 1 - rest_low + NOISE))))

    def _propagated(self, columns: list[Potential], given: dict[Potential, int]) -> dict[Potential, int]:
        """The given states, and those that equations then force."""
        known = dict(given)
        for column in columns:
            rule = self._worlds.equations.get(column.variable)
            states = [i if isinstance(i, int) else known.get(i, -1) for i in self._worlds.inputs[column]]
            if rule and -1 not in states:
                state = rule(dict(zip(self._worlds.graph.parents[column.variable], states, strict=True)))
                if known.setdefault(column, state) != state:
                    raise Undefined
        return known

    def _factors(self, columns: list[Potential], known: dict[Potential, int]) -> Iterator[_Factor]:
        groups: dict[object, list[Potential]] = {}
        for column in columns:
            # Copies of a random variable share its noise, so they make one factor.
            groups.setdefault(column if column.variable in self._worlds.equations else column.variable, []).append(
                column
            )
        for copies in groups.values():
            self._deadline.left()
            families = [[*self._worlds.inputs[column], column] for column in copies]
            slots: list[list[Input]] = [
                [known.get(i, i) if isinstance(i, Potential) else i for i in f] for f in families
            ]
            axes = tuple(dict.fromkeys(i for family in slots for i in family if isinstance(i, Potential)))
            variable = copies[0].variable
            if len(copies) == 1 and variable in self._tables:
                index = tuple(i if isinstance(i, int) else slice(None) for i in [None, *slots[0]])
                yield axes, self._tables[variable][index]
                continue
            array = self._unknown([axis.variable for axis in axes])
            if array[0].size > _MOST_LISTED:
                raise TooLarge
            for states in product(*map(range, array.shape[1:])):
                self._deadline.left()
                state_of = dict(zip(axes, states, strict=True))
                entries = {tuple(i if isinstance(i, int) else state_of[i] for i in family) for family in slots}
                array[:, *states] = self._chance(variable, entries)
            yield axes, array

    def _chance(self, variable: str, entries: set[tuple[int, ...]]) -> tuple[float, float]:
        """The chance that a mechanism gives each entry's last state for the states before it."""
        if rule := self._worlds.equations.get(variable):
            *inputs, state = next(iter(entries))
            holds = float(rule(dict(zip(self._worlds.graph.parents[variable], inputs, strict=True))) == state)
            return holds, holds
        if any(first[:-1] == second[:-1] for first, second in combinations(entries, 2)):
            return 0.0, 0.0
        if variable not in self._tables:
            return 0.0, 1.0
        lows, highs = zip(*([side[entry] for side in self._tables[variable]] for entry in entries), strict=True)
        return max(0.0, sum(lows) - len(entries) + 1), min(highs)

    def _eliminate(self, factors: list[_Factor], wanted: tuple[Potential, ...]) -> _Array:
        """The joint bounds of the wanted columns, up to constant factors, which a ratio cancels."""
        live = dict(enumerate(factors))
        touching: dict[Potential, set[int]] = {}
        for number, (axes, _) in live.items():
            for axis in axes:
                touching.setdefault(axis, set()).add(number)
        rank = {column: index for index, column in enumerate(touching)}

        def width(column: Potential) -> tuple[int, int, Potential]:
            return len({axis for number in touching[column] for axis in live[number][0]}), rank[column], column

        queue = [width(column) for column in touching if column not in wanted]
        heapify(queue)
        while queue:
            self._deadline.left()
            entry = heappop(queue)
            column = entry[2]
            if column not in touching or entry != width(column):
                continue
            numbers = sorted(touching.pop(column))
            involved = [live.pop(number) for number in numbers]
            axes = tuple(dict.fromkeys(axis for own, _ in involved for axis in own if axis != column))
            live[numbers[0]] = axes, self._contracted(involved, axes)
            for axis in axes:
                touching[axis] = touching[axis].difference(numbers) | {numbers[0]}
            for axis in set(axes).difference(wanted):
                heappush(queue, width(axis))
        if any(not axes and array[1] <= 0 for axes, array in live.values()):
            raise Undefined
        return self._contracted([factor for factor in live.values() if factor[0]], wanted)

    def _contracted(self, factors: list[_Factor], kept: tuple[Potential, ...]) -> _Array:
        axes = list(dict.fromkeys([*kept, *(axis for own, _ in factors for axis in own)]))
        if prod(self._worlds.sizes[axis.variable] for axis in axes) > _MOST_ENTRIES:
            raise TooLarge
        total = np.ones([2] + [1] * len(axes), np.longdouble)
        for own, array in factors:
            order = sorted(range(len(own)), key=lambda index: axes.index(own[index]))
            shape = [2, *(self._worlds.sizes[axis.variable] if axis in own else 1 for axis in axes)]
            total = total * array.transpose([0, *(index + 1 for index in order)]).reshape(shape)
        summed: _Array = np.minimum(total.sum(axis=tuple(range(len(kept) + 1, len(axes) + 1))), 1.0)
        return summed
