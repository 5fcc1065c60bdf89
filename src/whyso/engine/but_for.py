"""Recognises a but-for question, and causes that stood ready beside the one asked about. It only explains."""

from collections.abc import Mapping
from itertools import combinations, islice, product
from math import prod
from typing import Literal, NamedTuple

from whyso.problem.syntax import Equation, Outcome, ParsedProblem, Potential, probabilities

_MOST_COMPLETIONS = 64
_MOST_VARIABLES = 24
_MOST_OTHER_CAUSES = 4
_MOST_TRIED = 400


class ButFor(NamedTuple):
    """The cause and the effect as they really were. `others` bring the effect about when the cause is taken away."""

    cause: Outcome
    effect: Outcome
    others: tuple[Outcome, ...] = ()
    pattern: Literal["overdetermination", "pre-emption", ""] = ""


def but_for(problem: ParsedProblem) -> ButFor | None:
    """Where the query undoes one thing that is known to have happened, and asks after another."""
    terms = list(probabilities(problem.query))
    asked = {potential for term in terms for potential, _ in term.event if potential.setting}
    if len(asked) != 1 or len({term.given for term in terms}) != 1:
        return None
    ((effect, setting),), given = asked, terms[0].given
    if len(setting) != 1 or any(potential.setting for potential, _ in given):
        return None
    ((cause, instead),) = setting
    case = _Case(problem, {potential.variable: state for potential, state in given})
    actual = case.actual
    if not isinstance(instead, int) or cause == effect or effect not in actual or actual.get(cause, instead) == instead:
        return None
    found = ButFor((Potential(cause), actual[cause]), (Potential(effect), actual[effect]))
    without = case.under({cause: instead})
    above = problem.graph.ancestors([effect], stop={cause})
    if without.get(effect) != actual[effect] or cause not in above or len(above) > _MOST_VARIABLES:
        return found
    # What happens only once the cause is gone comes first, then what is nearest the start.
    others = [v for v in problem.graph.ordered(above - {cause, effect}) if v in without and len(problem.states[v]) == 2]
    others.sort(key=lambda variable: actual.get(variable, without[variable]) == without[variable])
    groups = (group for size in range(_MOST_OTHER_CAUSES) for group in combinations(others, size + 1))
    for group in islice(groups, _MOST_TRIED):
        off = {variable: 1 - without[variable] for variable in group}
        alone, neither = (case.under({**off, cause: state}) for state in (actual[cause], instead))
        if alone.get(effect) == actual[effect] != neither.get(effect, actual[effect]):
            found = found._replace(others=tuple((Potential(variable), without[variable]) for variable in group))
            if any(actual.get(variable) == state for variable, state in off.items()):
                return found._replace(pattern="pre-emption")
            # If the cause's own route runs only once the others are gone, it is the one that was pre-empted.
            route = above & problem.graph.descendants([cause])
            ran = all(variable in actual and actual[variable] == alone.get(variable) for variable in route)
            return found._replace(pattern="overdetermination" if ran else "")
    return found


class _Case:
    """What the equations say about one unit. A variable that they leave open is left out."""

    def __init__(self, problem: ParsedProblem, seen: Mapping[str, int]) -> None:
        self._problem = problem
        self._rules = {s.variable: s.rule for s in problem.statements if isinstance(s, Equation)}
        self.actual = self._completed(dict(seen))

    def under(self, setting: Mapping[str, int]) -> dict[str, int]:
        changed = [variable for variable, state in setting.items() if self.actual.get(variable) != state]
        affected = self._problem.graph.descendants(changed)
        return self._completed({**{v: state for v, state in self.actual.items() if v not in affected}, **setting})

    def _completed(self, known: dict[str, int]) -> dict[str, int]:
        for variable in self._problem.graph.nodes if self._rules else ():
            if variable in self._rules and variable not in known:
                rule, states = self._rules[variable], self._problem.states
                inputs = {v: [known[v]] if v in known else range(len(states[v])) for v in rule.inputs()}
                if prod(map(len, inputs.values())) <= _MOST_COMPLETIONS:
                    results = {rule(dict(zip(inputs, row, strict=True))) for row in product(*inputs.values())}
                    known |= {variable: min(results)} if len(results) == 1 else {}
        return known
