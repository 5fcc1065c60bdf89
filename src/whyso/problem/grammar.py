"""The grammar of queries, facts, equations and assumptions."""

import re
from collections.abc import Callable
from fractions import Fraction
from typing import Literal

from whyso.problem import facts, syntax
from whyso.problem.errors import InvalidInput
from whyso.problem.graph import Graph
from whyso.problem.linear import linear
from whyso.problem.scanner import BARE_NAME, Scanner
from whyso.problem.shorthand import SCALES, SHORTHANDS, compliers, expand, under
from whyso.problem.syntax import Claim, Event, Outcome, Potential, Probability, Quantity, Query, Rule
from whyso.problem.vocabulary import Vocabulary

_CALL = re.compile(rf"({BARE_NAME})\s*\(")
_DO = re.compile(r"do\s*\(")
_EQUATION = re.compile(rf'(?:{BARE_NAME}|"[^"]+")\s*:?=')
_TRUTH = re.compile(r"(0|false)\b|(1|true)\b", re.IGNORECASE)
_OPERATORS = {"<=": "<=", "≤": "<=", ">=": ">=", "≥": ">=", "!=": "!=", "≠": "!=", "==": "=", **{o: o for o in "=<>"}}
_FUNCTIONS = ("P", *SHORTHANDS, "lower", "upper", *syntax.GRAPH_TESTS, *syntax.GRAPH_SETS)
_ASSUMPTIONS = ("monotonic", "constant_effect")


class Parser:
    """Parses one line against a problem's variables and graph."""

    def __init__(self, line: Scanner, vocabulary: Vocabulary, graph: Graph[str]) -> None:
        self.line = line
        self.vocabulary = vocabulary
        self.graph = graph

    def query(self) -> Query:
        query = self._joined("or", lambda: self._joined("and", self._negation))
        self.line.finish()
        return query

    def fact(self) -> syntax.Fact | syntax.Equation:
        line = self.line
        if _EQUATION.match(line.text, line.position):
            return self._equation()
        left = self._quantity(self._sum)
        operator = _OPERATORS.get(line.take(*_OPERATORS), "!=")
        if operator == "!=":
            line.expected("'=', '<=' or '>=' and a number")
        start = line.position
        right = self._quantity(self._sum)
        whole = self._quantity(self._sum) if line.keyword("of") else None
        line.finish()
        if whole is not None:
            return facts.counted(line, left, operator, right, whole, start)
        return facts.stated(line, left, operator, right, start)

    def assumption(self) -> syntax.Assumption:
        line = self.line
        start = line.position
        call = line.match(_CALL)
        if not call or call[1] not in _ASSUMPTIONS:
            line.fail("expected monotonic(X -> Y) or constant_effect(X -> Y)", start)
        cause, baseline, effect = self._contrast()
        line.expect(")")
        line.finish()
        return syntax.Assumption(
            call[1], cause[0].variable, under(effect, cause), under(effect, baseline), line.text.strip()
        )

    def _joined(self, operator: Literal["and", "or"], part: Callable[[], Query]) -> Query:
        starts, parts = [self.line.position], [part()]
        while self.line.keyword(operator):
            starts.append(self.line.position)
            parts.append(part())
        return syntax.Logic(operator, tuple(map(self._claim, parts, starts))) if len(parts) > 1 else parts[0]

    def _negation(self) -> Query:
        line = self.line
        start = line.position
        if line.keyword("not"):
            with line.nested():
                return syntax.Logic("not", (self._claim(self._negation(), start),))
        left = self._sum()
        operator = line.take(*_OPERATORS)
        if not operator:
            return left
        right = self._quantity(self._sum)
        return syntax.Comparison(self._number(left, start), _OPERATORS[operator], right, line.since(start))

    def _claim(self, query: Query, start: int) -> Claim:
        asks_for_sets = isinstance(query, syntax.GraphQuestion) and query.kind in syntax.GRAPH_SETS
        if asks_for_sets or not isinstance(query, Claim):
            self.line.fail("and, or and not join yes/no questions, and this is not one", start)
        return query

    def _number(self, query: Query, start: int) -> Quantity:
        if isinstance(query, Claim):
            self.line.fail("this is a question, not a number, so it cannot be calculated with", start)
        return query

    def _quantity(self, part: Callable[[], Query]) -> Quantity:
        start = self.line.position
        return self._number(part(), start)

    def _sum(self) -> Query:
        start = self.line.position
        first = self._product()
        rest = []
        while sign := self.line.take("+", "-"):
            rest.append((1 if sign == "+" else -1, self._quantity(self._product)))
        return syntax.Sum(((1, self._number(first, start)), *rest)) if rest else first

    def _product(self) -> Query:
        start = self.line.position
        first = self._atom()
        rest = []
        while symbol := self.line.take("*", "/"):
            rest.append((1 if symbol == "*" else -1, self._quantity(self._atom)))
        if not rest:
            return first
        product = syntax.Product(((1, self._number(first, start)), *rest))
        try:
            constant = linear(product).constant
        except InvalidInput:
            self.line.fail("this divides by zero", start)
        if abs(constant) > Fraction(10) ** 200:
            self.line.fail("this number is too large", start)
        return product

    def _atom(self) -> Query:
        line = self.line
        start = line.position
        if number := line.number():
            return number
        with line.nested():
            if sign := line.take("-", "+"):
                return syntax.Sum(((1 if sign == "+" else -1, self._quantity(self._atom)),))
            if line.take("("):
                inner = self._joined("or", lambda: self._joined("and", self._negation))
            else:
                call = line.match(_CALL) or line.expected("a number, P(...), or a shorthand such as ATE(X -> Y)")
                inner = self._call(call[1], start)
            line.expect(")")
            return inner

    def _call(self, function: str, start: int) -> Query:
        if function in ("P", "Pr", "p"):
            return self._probability()
        if function in SHORTHANDS:
            return self._shorthand(function, start)
        if function in SCALES:
            choice = f"observed_{function}(X -> Y) for the groups as they are, or causal_{function}(X -> Y)"
            self.line.fail(f"say which {function} is meant: {choice} for the effect of setting X", start)
        if function == "lower" or function == "upper":
            return syntax.End("lower" if function == "lower" else "upper", self._quantity(self._sum))
        if function in syntax.GRAPH_TESTS + syntax.GRAPH_SETS:
            return self._graph_question(function, start)
        self.line.fail(f"unknown function '{function}'; the notation has {', '.join(_FUNCTIONS)}", start)

    def _probability(self) -> Probability:
        line = self.line
        event = self._list(self._outcome)
        given: list[Outcome] = []
        done: dict[str, int | Potential] = {}
        more = line.take("|")
        while more:
            if line.match(_DO):
                self._setting(done)
                line.expect(")", "',' or ')'")
            else:
                given.append(self._outcome())
            more = line.take(",")
        if not line.sees(")"):
            line.expected("',' or ')'" if given or done else "',', '|' or ')'")
        return Probability(_intervened(event, done), _intervened(given, done))

    def _list(self, item: Callable[[], Outcome]) -> list[Outcome]:
        items = [item()]
        while self.line.take(","):
            items.append(item())
        return items

    def _outcome(self) -> Outcome:
        line = self.line
        start = line.position
        if _DO.match(line.text, start):
            line.fail("do(...) goes after the bar, as in P(Y=1 | do(X=1))")
        negated = line.take("~", "!") or line.keyword("not")
        potential = self._potential()
        state = self.vocabulary.event_state(line, potential.variable)
        if negated and len(self.vocabulary.states[potential.variable]) > 2:
            line.fail("only a variable with two states can be negated", start)
        return potential, 1 - state if negated else state

    def _potential(self) -> Potential:
        variable = self.vocabulary.variable(self.line)
        if not self.line.take("["):
            return Potential(variable)
        setting: dict[str, int | Potential] = {}
        with self.line.nested():
            self._setting(setting)
        self.line.expect("]", "',' or ']'")
        return Potential(variable, frozenset(setting.items()))

    def _setting(self, setting: dict[str, int | Potential]) -> None:
        while True:
            start = self.line.position
            target = self._potential()
            if target.variable in setting:
                self.line.fail(f"{target.variable} is set twice", start)
            if not target.setting:
                self.line.expect("=", f"'=' and the state that {target.variable} is set to")
            setting[target.variable] = target if target.setting else self.vocabulary.state(self.line, target.variable)
            if not self.line.take(","):
                return

    def _contrast(self) -> tuple[Outcome, Outcome, Outcome]:
        """`X=high vs low -> Y=yes`: the cause, what it is compared with, and the effect."""
        cause, baseline = self._two_states()
        effect = self._second_variable(cause[0].variable, "->")
        return cause, baseline, (Potential(effect), self.vocabulary.event_state(self.line, effect))

    def _two_states(self, *taken: str) -> tuple[Outcome, Outcome]:
        line, vocabulary = self.line, self.vocabulary
        start = line.position
        cause = self._other_variable(*taken)
        state = vocabulary.event_state(line, cause)
        states = vocabulary.states[cause]
        baseline = vocabulary.state(line, cause) if line.keyword("vs") else 1 - state if len(states) == 2 else 0
        if baseline == state:
            other = states[state - 1]
            line.fail(f"say which other state to compare with, as in {cause}={states[state]} vs {other}", start)
        return (Potential(cause), state), (Potential(cause), baseline)

    def _second_variable(self, first: str, separator: str) -> str:
        if not (separator == "->" and self.line.take("→")):
            self.line.expect(separator)
        return self._other_variable(first)

    def _other_variable(self, *taken: str) -> str:
        start = self.line.position
        variable = self.vocabulary.variable(self.line)
        if variable in taken:
            self.line.fail(f"{variable} cannot play two parts here", start)
        return variable

    def _other_variables(self, *taken: str) -> list[str]:
        found = [self._other_variable(*taken)]
        while self.line.take(","):
            found.append(self._other_variable(*taken))
        return found

    def _shorthand(self, kind: str, start: int) -> syntax.Shorthand:
        line = self.line
        cause, baseline, effect = self._contrast()
        ends = cause[0].variable, effect[0].variable
        held: dict[str, int | Potential] = {}
        mediators: list[str] = []
        group = syntax.CERTAIN
        if kind == "LATE":
            if not line.keyword("by"):
                line.expected("'by' and the instrument, as in LATE(X -> Y by Z)")
            group = compliers(cause, baseline, *self._two_states(*ends))
        elif kind == "CDE":
            if not line.keyword("at"):
                line.expected("'at' and what is held fixed, as in CDE(X -> Y at M=0)")
            self._setting(held)
            if held.keys() & ends:
                line.fail("CDE holds fixed variables other than its cause and effect", start)
        elif kind in ("NDE", "NIE") and line.keyword("via"):
            mediators = self._other_variables(*ends)
        elif kind in ("NDE", "NIE") and ends[0] in self.graph.parents:
            below = self.graph.descendants([ends[0]]) - {ends[0]}
            mediators = [parent for parent in self.graph.parents.get(ends[1], ()) if parent in below]
        among = frozenset(self._list(self._outcome) if line.take("|") else ())
        if kind.startswith("observed") and any(
            potential.setting or potential.variable in ends for potential, _ in among
        ):
            line.fail(f"the group of {kind} is picked out by other variables, as they were observed", start)
        states = len(self.vocabulary.states[ends[1]])
        meaning = expand(kind, cause, baseline, effect, mediators, held, states, group | among)
        text = f"{line.since(start)})"
        return syntax.Shorthand(kind, text, cause, baseline, effect, (*mediators, *held), meaning, among)

    def _graph_question(self, kind: str, start: int) -> syntax.GraphQuestion:
        line = self.line
        first = self.vocabulary.variable(line)
        second = self._second_variable(first, "," if kind in syntax.SYMMETRIC else "->")
        tried: list[str] = []
        if kind in ("instrument", "frontdoor"):
            if not line.keyword("by"):
                line.expected(f"'by' and what to test, as in {kind}(X -> Y by Z)")
            tried = (
                self._other_variables(first, second) if kind == "frontdoor" else [self._other_variable(first, second)]
            )
        listed = (kind in ("independent", "instrument") and line.take("|")) or (
            kind == "adjusts" and line.keyword("by")
        )
        given = self._other_variables(first, second, *tried) if listed else []
        return syntax.GraphQuestion(kind, first, second, frozenset(given), f"{line.since(start)})", frozenset(tried))

    def _equation(self) -> syntax.Equation:
        line, vocabulary = self.line, self.vocabulary
        variable = vocabulary.variable(line)
        line.take(":=", "=")
        states = vocabulary.states[variable]
        rest = line.text[line.position :].strip()
        if rest in states and rest not in vocabulary.states:
            rule = Rule("always", state=vocabulary.state(line, variable))
        elif len(states) == 2:
            rule = self._rule(variable)
        else:
            start = line.position
            rule = Rule("copy", variable=self._parent(variable))
            if vocabulary.states[rule.variable] != states:
                line.fail(f"{variable} has {len(states)} states, so it can only equal a parent with the same", start)
        line.finish()
        return syntax.Equation(variable, rule, line.text.strip())

    def _rule(self, variable: str, operators: tuple[Literal["or", "xor", "and"], ...] = ("or", "xor", "and")) -> Rule:
        if not operators:
            return self._rule_atom(variable)
        parts = [self._rule(variable, operators[1:])]
        while self.line.keyword(operators[0]):
            parts.append(self._rule(variable, operators[1:]))
        return Rule(operators[0], tuple(parts)) if len(parts) > 1 else parts[0]

    def _rule_atom(self, variable: str) -> Rule:
        line = self.line
        with line.nested():
            if line.take("~", "!") or line.keyword("not"):
                return Rule("not", (self._rule_atom(variable),))
            if line.take("("):
                inner = self._rule(variable)
                line.expect(")")
                return inner
        if truth := line.match(_TRUTH):
            return Rule("always", state=int(bool(truth[2])))
        parent = self._parent(variable)
        return Rule("is", variable=parent, state=self.vocabulary.event_state(line, parent))

    def _parent(self, variable: str) -> str:
        start = self.line.position
        parent = self.vocabulary.variable(self.line)
        if parent not in self.graph.parents.get(variable, ()):
            self.line.fail(f"an equation names only parents, and the graph has no {parent} -> {variable}", start)
        return parent


def _intervened(outcomes: list[Outcome], done: dict[str, int | Potential]) -> Event:
    """The outcomes in the world of a `do`. A variable's own setting comes before the `do`."""

    def moved(potential: Potential) -> Potential:
        own = {name: moved(value) if isinstance(value, Potential) else value for name, value in potential.setting}
        return Potential(potential.variable, frozenset((done | own).items()))

    return frozenset((moved(potential), state) for potential, state in outcomes) if done else frozenset(outcomes)
