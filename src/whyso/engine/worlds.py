"""Counterfactual variables as trees. A variable with the same inputs in two worlds is one column."""

from collections.abc import Iterable, Mapping
from typing import TypeAlias

from whyso.engine.stops import Deadline, TooLarge
from whyso.problem.graph import Graph
from whyso.problem.syntax import Event, Potential, Rule

# A column, named by the first potential that led to it, or the state that an intervention fixed.
Input: TypeAlias = Potential | int


def spelling(potential: Potential) -> str:
    """A key that orders potentials the same way in every process."""
    parts = sorted(f"{name}={value if isinstance(value, int) else spelling(value)}" for name, value in potential[1])
    return f"{potential.variable}[{','.join(parts)}]" if parts else potential.variable


class Worlds:
    def __init__(self, graph: Graph[str], sizes: Mapping[str, int], equations: Mapping[str, Rule]) -> None:
        self.graph = graph
        self.sizes = sizes
        self.equations = equations
        self.inputs: dict[Potential, tuple[Input, ...]] = {
            Potential(variable): tuple(map(Potential, parents)) for variable, parents in graph.parents.items()
        }
        self._by_inputs = {(column.variable, inputs): column for column, inputs in self.inputs.items()}
        self._columns: dict[Potential, Input] = {column: column for column in self.inputs}
        self._events: dict[Event, dict[Potential, int] | None] = {}

    def projected(self, kept: set[str]) -> "Worlds":
        if kept.issuperset(self.graph.nodes):
            return self
        equations = {v: rule for v, rule in self.equations.items() if v in kept and rule.inputs() <= kept}
        return Worlds(self.graph.projected(kept), self.sizes, equations)

    def column(self, potential: Potential) -> Input:
        if potential not in self._columns:
            self._columns[potential] = self._grow(potential)
        return self._columns[potential]

    def _grow(self, potential: Potential) -> Input:
        setting = dict(potential.setting)
        columns: dict[str, Input] = {}
        used: dict[str, frozenset[tuple[str, Input]]] = {}
        for variable in self.graph.ordered(self.graph.ancestors([potential.variable], stop=setting)):
            if variable in setting:
                value = setting[variable]
                columns[variable] = value if isinstance(value, int) else self.column(value)
                used[variable] = frozenset({(variable, value)})
                continue
            parents = self.graph.parents[variable]
            inputs = tuple(columns[parent] for parent in parents)
            used[variable] = frozenset().union(*(used[parent] for parent in parents))
            column = self._by_inputs.setdefault((variable, inputs), Potential(variable, used[variable]))
            self.inputs[column] = inputs
            columns[variable] = self._columns[column] = column
        return columns[potential.variable]

    def simplest(self, potential: Potential) -> Potential:
        """The potential with as few subscripts as give the same tree."""
        if not potential.setting:
            return potential
        nested = sorted((v for _, v in potential.setting if isinstance(v, Potential)), key=spelling)
        fixed = frozenset(item for item in potential.setting if isinstance(item[1], int))
        # Flat worlds are grown first, so that a nested one with the same tree takes their name.
        for setting in [fixed, *(inner.setting for inner in nested)] if nested else []:
            self.column(Potential(potential.variable, setting))
        column = self.column(potential)
        return column if isinstance(column, Potential) else potential

    def fixed(self, event: Event) -> Mapping[Potential, int] | None:
        """The state that the event gives each column, or None where it contradicts itself."""
        if event not in self._events:
            self._events[event] = self._fixed(event)
        return self._events[event]

    def _fixed(self, event: Event) -> dict[Potential, int] | None:
        states: dict[Potential, int] = {}
        for potential, state in event:
            column = self.column(potential)
            if (column if isinstance(column, int) else states.setdefault(column, state)) != state:
                return None
        return states

    def closure(self, potentials: Iterable[Potential]) -> list[Potential]:
        """The columns of the potentials and all that feed them, causes first."""
        pending = [self.column(potential) for potential in sorted(potentials, key=spelling)]
        found: dict[str, dict[Potential, None]] = {}
        while pending:
            column = pending.pop()
            if isinstance(column, Potential) and column not in found.setdefault(column.variable, {}):
                found[column.variable][column] = None
                pending.extend(self.inputs[column])
        return [column for variable in self.graph.ordered(found) for column in sorted(found[variable], key=spelling)]

    def twin_graph(self, columns: list[Potential]) -> Graph[Potential]:
        """The graph of all worlds, in which copies of a variable share its noise."""
        parents = {c: tuple(i for i in self.inputs[c] if isinstance(i, Potential)) for c in columns}
        noise = {c: set() if c.variable in self.equations else {c.variable} for c in columns}
        return Graph(parents, {c: self.graph.sources[c.variable] | noise[c] for c in columns})

    def cases(
        self, columns: list[Potential], fixed: Mapping[Potential, int], limit: int, deadline: Deadline
    ) -> list[tuple[int, ...]]:
        """Every way to fill the columns that keeps to the equations and gives equal inputs equal outputs."""
        rows: list[tuple[int, ...]] = [()]
        reader = InputReader(self, columns)
        for index, column in enumerate(columns):
            deadline.left()
            rule = self.equations.get(column.variable)
            copies = [i for i in range(index) if columns[i].variable == column.variable]
            allowed = [fixed[column]] if column in fixed else range(self.sizes[column.variable])
            grown: list[tuple[int, ...]] = []
            for row in rows:
                forced = None
                if rule:
                    forced = rule(dict(zip(self.graph.parents[column.variable], reader(index, row), strict=True)))
                elif copies:
                    inputs = reader(index, row)
                    forced = next((row[i] for i in copies if reader(i, row) == inputs), None)
                grown.extend((*row, state) for state in allowed if forced is None or forced == state)
            if len(grown) > limit:
                raise TooLarge
            rows = grown
        return rows


class InputReader:
    """Reads the states of a column's inputs from a row."""

    def __init__(self, worlds: Worlds, columns: list[Potential]) -> None:
        position = {column: index for index, column in enumerate(columns)}
        self._inputs = [
            [(False, i) if isinstance(i, int) else (True, position[i]) for i in worlds.inputs[column]]
            for column in columns
        ]

    def __call__(self, index: int, row: tuple[int, ...]) -> tuple[int, ...]:
        return tuple([row[where] if varies else where for varies, where in self._inputs[index]])
