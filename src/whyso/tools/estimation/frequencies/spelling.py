"""A query and its assumptions, rewritten with the table's own spelling of columns and values."""

import re
from collections.abc import Callable
from typing import TypeVar

from whyso.problem import printing
from whyso.problem.errors import InvalidInput
from whyso.problem.grammar import Parser
from whyso.problem.graph import Graph
from whyso.problem.scanner import Scanner
from whyso.problem.vocabulary import TWO_STATES, Vocabulary
from whyso.tools.estimation.diagram import Diagram
from whyso.tools.estimation.frequencies.states import Variables
from whyso.tools.wording import listed

_Tree = TypeVar("_Tree")
_WORD = re.compile(r'"([^"]+)"|(-?[\w.+]+(?:-[\w.+]+)*)')


class Speller(Vocabulary):
    """Reads a column only once a line needs its states, so a question about the graph may name any column."""

    def __init__(self, variables: Variables, diagram: Diagram | None) -> None:
        super().__init__({})
        self._variables = variables
        self._graph: Graph[str] = diagram.graph if diagram else Graph({}, {})
        self._unobserved = diagram.unobserved if diagram else frozenset()
        self._changes: list[tuple[int, int, str]] = []

    def read(self, text: str, where: str, rule: Callable[[Parser], _Tree]) -> tuple[str, _Tree]:
        """The line as `solve` would take it, and its tree. Raises InvalidInput."""
        self._changes = []
        tree = rule(Parser(Scanner(text, where), self, self._graph))
        for start, end, spelt in reversed(self._changes):
            text = text[:start] + spelt + text[end:]
        return text, tree

    def variable(self, line: Scanner) -> str:
        start, table = line.position, self._variables.table
        written = line.name()
        name = written if written in self._unobserved else table.find(written)
        if name is None:
            similar = table.resembling(written)
            advice = f"the nearest is '{similar}'" if similar else f"its columns are {listed(table.names)}"
            line.fail(f"the table has no column '{written}'; {advice}", start)
        if name != written:
            self._respell(line, start, printing.name(name))
        self.used.add(name)
        return name

    def state(self, line: Scanner, variable: str) -> int:
        self._load(variable)
        start = line.position
        try:
            return super().state(line, variable)
        except InvalidInput:
            line.position = start
            word = None if variable in self._unobserved else line.match(_WORD)
            if word is None or (state := self._variables[variable].state(word[1] or word[2])) is None:
                raise
        self._respell(line, start, self.states[variable][state])
        return state

    def event_state(self, line: Scanner, variable: str) -> int:
        self._load(variable)
        return super().event_state(line, variable)

    def _load(self, name: str) -> None:
        self.states[name] = TWO_STATES if name in self._unobserved else self._variables[name].states

    def _respell(self, line: Scanner, start: int, spelt: str) -> None:
        self._changes.append((start, start + len(line.since(start)), spelt))
