"""Bounds by variable elimination, for problems too large for a joint table.

Every factor is a pair of arrays, its least and greatest entries, so unknown and confounded mechanisms only widen
the result.
"""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import combinations, count
from math import lcm, prod
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from whyso.engine.elimination import MOST_ENTRIES, Array, Factor, eliminate
from whyso.engine.intervals import NOISE, TOLERANCE, Interval, is_point, meet, plus, times
from whyso.engine.stops import Conflict, Deadline, TooLarge, Undefined
from whyso.engine.worlds import Input, Worlds
from whyso.problem.syntax import Fact, Potential, Probability, Rule

_Row: TypeAlias = list[tuple[int, Fact]]  # what is stated of the chance of each state, at one state of the parents

_WHOLE_AXIS = Potential("")  # as a slot, it keeps both the least and the greatest entries
_MOST_LISTED = 2**14
_MOST_INPUTS = 6  # of an equation that is tabulated whole
_TRUTH_TABLES = {"and": [[0, 0], [0, 1]], "or": [[0, 1], [1, 1]], "xor": [[0, 1], [1, 0]]}


class Network:
    def __init__(self, worlds: Worlds, facts: Sequence[Fact], deadline: Deadline, check: bool = True) -> None:
        self._worlds = worlds
        self._deadline = deadline
        self._wires = count()
        self._tables: dict[str, Array] = {}
        self._rows: dict[tuple[str, tuple[int, ...]], _Row] = {}
        self.unused = [fact for fact in facts if not self._enter(fact)]
        for (variable, where), row in self._rows.items():
            deadline.left()
            if variable not in self._tables:
                self._tables[variable] = self._unknown([*worlds.graph.parents[variable], variable])
            table = self._tables[variable]
            table[0][where], table[1][where] = _ends(row, worlds.sizes[variable])
        if not check:
            return
        has_zeros = worlds.equations or any((table[1] <= 0).any() for table in self._tables.values())
        try:
            self.unused = [fact for fact in self.unused if not self._implied(fact)]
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
        self._rows.setdefault((variable, tuple(where)), []).append((state, fact))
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

    def _unknown(self, variables: list[str]) -> Array:
        shape = [self._worlds.sizes[variable] for variable in variables]
        if prod(shape) > MOST_ENTRIES:
            raise TooLarge
        table = np.zeros([2, *shape], np.longdouble)
        table[1] = 1
        return table

    def _implied(self, fact: Fact) -> bool:
        """Whether the mechanisms alone make the fact true. Raises Conflict where they make it false."""
        if fact.contrast:
            return False
        total: Interval = 0.0, 0.0
        for (weight, _), term in zip(fact.weights, fact.terms(), strict=True):
            total = plus(total, times((weight, weight), self.probability(term)))
        margin = TOLERANCE * abs(float(fact.value))
        too_high = fact.operator != ">=" and total[0] > fact.value + margin
        if too_high or (fact.operator != "<=" and total[1] < fact.value - margin):
            raise Conflict
        return is_point(total) and (not fact.given or self.probability(Probability(fact.given))[0] > 0)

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
        least, greatest = eliminate(list(self._factors(columns, known)), wanted, self._deadline)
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

    def _propagated(self, columns: list[Potential], given: Mapping[Potential, int]) -> dict[Potential, int]:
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

    def _factors(self, columns: list[Potential], known: dict[Potential, int]) -> Iterator[Factor]:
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
            variable, heads = copies[0].variable, frozenset(copies) if known.keys().isdisjoint(copies) else None
            rule = self._worlds.equations.get(variable)
            if rule and len(axes) > _MOST_INPUTS:
                *inputs, output = slots[0]
                yield from self._gates(
                    rule, dict(zip(self._worlds.graph.parents[variable], inputs, strict=True)), output
                )
                continue
            if len(copies) == 1 and variable in self._tables:
                yield Factor(axes, _at(self._tables[variable], [_WHOLE_AXIS, *slots[0]]), heads)
                continue
            array = self._unknown([axis.variable for axis in axes])
            if array[0].size > _MOST_LISTED:
                raise TooLarge
            for states in np.ndindex(array.shape[1:]):
                self._deadline.left()
                state_of = dict(zip(axes, states, strict=True))
                entries = {tuple(i if isinstance(i, int) else state_of[i] for i in family) for family in slots}
                array[(0, *states)], array[(1, *states)] = self._chance(variable, entries)
            yield Factor(axes, array, heads)

    def _gates(self, rule: Rule, inputs: dict[str, Input], output: Input) -> Iterator[Factor]:
        """A wide equation as a circuit of small ones, joined by columns of their own."""
        if rule.variable or not rule.parts:
            source = inputs.get(rule.variable, 0)
            size = self._worlds.sizes.get(rule.variable, 1)
            yield _gate([source], output, np.array([rule({rule.variable: state}) for state in range(size)]))
            return
        wires: list[Input] = [Potential("", frozenset({("", next(self._wires))})) for _ in range(2 * len(rule.parts))]
        results, so_far = wires[::2], [*wires[1:-2:2], output]
        for part, result in zip(rule.parts, results, strict=True):
            yield from self._gates(part, inputs, result)
        yield _gate(results[:1], so_far[0], np.array([1, 0] if rule.operator == "not" else [0, 1]))
        for before, result, after in zip(so_far, results[1:], so_far[1:], strict=False):
            yield _gate([before, result], after, np.array(_TRUTH_TABLES[rule.operator]))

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


def _ends(row: _Row, size: int) -> tuple[list[float], list[float]]:
    """The least and the greatest chance of each state."""
    # In whole numbers, because 1 minus the likely states must give a rare one to full precision.
    whole = lcm(*[fact.value.denominator for _, fact in row])
    lows, highs = [0] * size, [whole] * size
    for state, fact in row:
        value = fact.value.numerator * (whole // fact.value.denominator)
        lows[state] = lows[state] if fact.operator == "<=" else max(lows[state], value)
        highs[state] = highs[state] if fact.operator == ">=" else min(highs[state], value)
    spare, excess = whole - sum(lows), sum(highs) - whole
    least, greatest = [], []
    for low, high in zip(lows, highs, strict=True):
        low, high = max(low, high - excess), min(high, low + spare)
        if low > high:
            raise Conflict
        least.append(low / whole)
        greatest.append(high / whole)
    return least, greatest


def _gate(inputs: list[Input], output: Input, results: NDArray[np.int64]) -> Factor:
    slots = [*inputs, output]
    truth = _at(np.eye(2, dtype=np.longdouble)[results], slots)
    heads = frozenset({output}) if isinstance(output, Potential) else None
    return Factor(tuple(i for i in slots if isinstance(i, Potential)), np.stack([truth, truth]), heads)


def _at(table: Array, slots: Sequence[Input]) -> Array:
    """The part of a table in which each slot that holds a state has it."""
    index: list[Any] = [slot if isinstance(slot, int) else slice(None) for slot in slots]
    return np.asarray(table[tuple(index)])
