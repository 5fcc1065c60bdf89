"""The notation of a problem whose graph is `unknown(A, B, C)`: its facts and its query are all about the graph."""

import re
from collections.abc import Iterable

from whyso.problem import limits, printing
from whyso.problem.errors import InvalidInput, LimitExceeded
from whyso.problem.grammar import Parser
from whyso.problem.graph import Graph
from whyso.problem.problem import Problem
from whyso.problem.scanner import Scanner
from whyso.problem.syntax import LINKS, SYMMETRIC, Claim, GraphFact, GraphQuestion, ParsedProblem, UnknownGraph
from whyso.problem.vocabulary import TWO_STATES, Vocabulary

COMPLETE = "no other independence"

_UNKNOWN = re.compile(r"\s*unknown\s*\(")
_FOLLOWS = re.compile(r"follows\s*\(")
_KINDS = ("independent", "causes", *LINKS)
_TEST = re.compile(rf"({'|'.join(_KINDS)})\s*\(")


def has_unknown_graph(problem: Problem) -> bool:
    return any(map(_UNKNOWN.match, problem.graph))


def written(kind: str, first: str, second: str, given: Iterable[str] = ()) -> str:
    """A question about the graph, in the notation."""
    condition = ", ".join(map(printing.name, sorted(given)))
    ends = (", " if kind in SYMMETRIC else " -> ").join(map(printing.name, (first, second)))
    return f"{kind}({ends}{' | ' if condition else ''}{condition})"


def parse_unknown_graph(problem: Problem) -> ParsedProblem:
    if len(problem.graph) > 1:
        raise InvalidInput(
            "The graph has other lines beside unknown(...). Give an edge that is known as a fact, such as "
            "causes_directly(A -> B)."
        )
    for field in ("variables", "unobserved", "assume"):
        if getattr(problem, field):
            raise InvalidInput(f"`{field}` does not go with unknown(...), which lists all the variables there are.")
    names = _names(Scanner(problem.graph[0], "Edge 1"))
    graph = Graph[str](dict.fromkeys(names, ()), dict.fromkeys(names, frozenset()))
    vocabulary = Vocabulary(dict.fromkeys(names, TWO_STATES))
    vocabulary.admits_new = False
    facts = [
        _GraphParser(Scanner(text, f"Fact {number}"), vocabulary, graph).graph_fact()
        for number, text in enumerate(problem.facts, 1)
        if text.split() != COMPLETE.split()
    ]
    claim, follows = _GraphParser(Scanner(problem.query, "The query"), vocabulary, graph).asked()
    unknown = UnknownGraph(tuple(facts), len(facts) < len(problem.facts), claim, follows)
    return ParsedProblem(vocabulary.states, graph, frozenset(), frozenset(), (), claim, unknown)


def _names(line: Scanner) -> list[str]:
    line.match(_UNKNOWN)
    names = [line.name()]
    while line.take(","):
        start = line.position
        if (name := line.name()) in names:
            line.fail(f"{name} is listed twice", start)
        names.append(name)
    line.expect(")", "',' or ')'")
    line.finish()
    if len(names) > limits.UNKNOWN_GRAPH_VARIABLES:
        raise LimitExceeded(
            f"The unknown graph has {len(names):,} variables; the limit is {limits.UNKNOWN_GRAPH_VARIABLES}."
        )
    return names


class _GraphParser(Parser):
    """Takes yes/no questions about the graph, and no numbers."""

    def graph_fact(self) -> GraphFact:
        negated = self.line.keyword("not")
        question = self._test(f"'{COMPLETE}', or a fact about the unknown graph")
        self.line.finish()
        return GraphFact(question, not negated, self.line.text.strip())

    def asked(self) -> tuple[Claim, bool]:
        follows = bool(self.line.match(_FOLLOWS))
        claim = self._either()
        if follows:
            self.line.expect(")", "'and', 'or' or ')'")
        self.line.finish()
        return claim, follows

    def _either(self) -> Claim:
        start = self.line.position
        return self._claim(self._joined("or", lambda: self._joined("and", self._negation)), start)

    def _sum(self) -> Claim:
        if not self.line.take("("):
            return self._test("a question about the unknown graph")
        with self.line.nested():
            inner = self._either()
        self.line.expect(")")
        return inner

    def _test(self, wanted: str) -> GraphQuestion:
        start = self.line.position
        call = self.line.match(_TEST) or self.line.expected(f"{wanted} ({', '.join(_KINDS)})")
        question = self._graph_question(call[1], start)
        self.line.expect(")")
        return question
