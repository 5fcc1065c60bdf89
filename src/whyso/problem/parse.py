"""Checks a Problem and turns its lines into trees."""

from graphlib import CycleError, TopologicalSorter

from whyso.problem import limits
from whyso.problem.errors import InvalidInput, LimitExceeded
from whyso.problem.grammar import Parser
from whyso.problem.graph import Graph
from whyso.problem.problem import Problem
from whyso.problem.scanner import Scanner
from whyso.problem.syntax import Equation, ParsedProblem, Statement
from whyso.problem.table_entries import TableEntries
from whyso.problem.unknown_graph import has_unknown_graph, parse_unknown_graph
from whyso.problem.vocabulary import TWO_STATES, Vocabulary


def parse(problem: Problem) -> ParsedProblem:
    """Raise InvalidInput, naming the line and column, where the problem is malformed."""
    _check_size(problem)
    if has_unknown_graph(problem):
        return parse_unknown_graph(problem)
    graph = parse_graph(problem)
    vocabulary = Vocabulary({name: _states(name, problem.variables.get(name)) for name in graph.nodes})

    def parser(text: str, where: str) -> Parser:
        return Parser(Scanner(text, where), vocabulary, graph)

    entries = TableEntries(vocabulary)
    statements: list[Statement] = [
        entries.read(text) or parser(text, f"Fact {n}").fact() for n, text in enumerate(problem.facts, 1)
    ]
    vocabulary.admits_new = False
    statements += [parser(text, f"Assumption {n}").assumption() for n, text in enumerate(problem.assume, 1)]
    query = parser(problem.query, "The query").query()

    _check_variable_count(len(vocabulary.states))
    _check_one_equation_each(statements)
    for name in problem.unobserved:
        if name not in vocabulary.states:
            raise InvalidInput(f"`unobserved` names {name!r}, which is not in the graph.")
    loose = [name for name in vocabulary.states if name not in graph.parents]
    if loose:
        graph = Graph({**graph.parents, **dict.fromkeys(loose, ())}, {**graph.sources, **dict.fromkeys(loose, _NONE)})
    unobserved = frozenset(problem.unobserved)
    open_ended = unobserved - vocabulary.used - problem.variables.keys()
    return ParsedProblem(vocabulary.states, graph, unobserved, open_ended, tuple(statements), query)


_NONE: frozenset[str] = frozenset()


def _check_size(problem: Problem) -> None:
    lines = [*problem.graph, *problem.facts, *problem.assume, *problem.unobserved, problem.query]
    if len(lines) > limits.LINES:
        raise LimitExceeded(f"The problem has {len(lines):,} edges and facts; the limit is {limits.LINES:,}.")
    if sum(map(len, lines)) > limits.PROBLEM_BYTES:
        raise LimitExceeded(f"The problem is longer than {limits.PROBLEM_BYTES:,} characters, which is the limit.")
    if sum(line.count("(") + line.count("[") for line in lines) > limits.BRACKETS:
        raise LimitExceeded(f"The problem opens more than {limits.BRACKETS:,} brackets, which is the limit.")
    _check_variable_count(len(problem.variables))


def _check_variable_count(count: int) -> None:
    if count > limits.VARIABLES:
        raise LimitExceeded(f"The problem has more than {limits.VARIABLES:,} variables, which is the limit.")


def _check_one_equation_each(statements: list[Statement]) -> None:
    first: dict[str, Equation] = {}
    for equation in statements:
        if isinstance(equation, Equation) and first.setdefault(equation.variable, equation).rule != equation.rule:
            raise InvalidInput(
                f"{equation.variable} has two equations, `{first[equation.variable].text}` and `{equation.text}`. "
                "An equation is a variable's whole mechanism; what was observed goes in the query's condition."
            )


def _states(name: str, declared: list[str] | None) -> tuple[str, ...]:
    if declared is None:
        return TWO_STATES
    if len(declared) > limits.STATES:
        raise LimitExceeded(f"{name!r} has {len(declared):,} states; the limit is {limits.STATES}.")
    if len(set(declared)) < max(2, len(declared)) or not all(state.strip() for state in [name, *declared]):
        raise InvalidInput(f"The variable {name!r} needs a name, and two or more different states that are not blank.")
    return tuple(declared)


def parse_graph(problem: Problem) -> Graph[str]:
    """Raise InvalidInput for a malformed edge or a cycle."""
    parents: dict[str, dict[str, None]] = {}
    sources: dict[str, set[str]] = {}
    for number, text in enumerate(problem.graph, 1):
        line = Scanner(text, f"Edge {number}")
        left = line.name()
        parents.setdefault(left, {})
        while arrow := line.take("<->", "↔", "->", "→", "<-", "←"):
            start = line.position
            right = line.name()
            parents.setdefault(right, {})
            if left == right:
                line.fail(f"the graph has a cycle: {left} is joined to itself", start)
            if arrow in ("<->", "↔"):
                for end in left, right:
                    sources.setdefault(end, set()).add(" <-> ".join(sorted((left, right))))
            else:
                cause, effect = (left, right) if arrow in ("->", "→") else (right, left)
                parents[effect][cause] = None
            left = right
        if line.position < len(line.text):
            line.expected("'->' or '<->'")
        _check_variable_count(len(parents))
    parents |= {name: {} for name in problem.variables if name not in parents}
    try:
        order = list(TopologicalSorter(parents).static_order())
    except CycleError as error:
        raise InvalidInput(f"The graph has a cycle: {' -> '.join(error.args[1])}. Remove one of its edges.") from None
    return Graph({n: tuple(parents[n]) for n in order}, {n: frozenset(sources.get(n, ())) for n in order})
