"""Identification: a counterfactual probability as a polynomial in observable ones.

The event is split into counterfactual factors (Correa, Lee and Bareinboim 2021), and each of those is found from
its district's conditionals (Tian and Pearl 2002).
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import product
from math import prod
from typing import TypeAlias

from whyso.engine.stops import Deadline, TooLarge
from whyso.engine.worlds import InputReader, Worlds
from whyso.problem.syntax import Event, Potential, Probability

_MOST_PRODUCTS = 1024
_ANY = -1  # the state of a variable in a formula that has not been given states yet


@dataclass(frozen=True)
class Quotient:
    top: "Polynomial"
    bottom: "Polynomial"


@dataclass(frozen=True)
class Either:
    """Formulas that are equal in every model in which they are defined."""

    options: "tuple[Polynomial, ...]"


@dataclass(frozen=True)
class Unidentified:
    """A factor that no formula gives. It is the chance that all of `members` happen together."""

    event: Event
    members: "tuple[Polynomial, ...]"


Atom: TypeAlias = Probability | Quotient | Either | Unidentified
Monomial: TypeAlias = tuple[Atom, ...]
Polynomial: TypeAlias = tuple[Monomial, ...]
ONE: Polynomial = ((),)


@dataclass(frozen=True)
class _Marginal:
    factors: "tuple[_Factor, ...]"
    summed: str


@dataclass(frozen=True)
class _Conditional:
    variable: str
    top: "tuple[_Factor, ...]"
    bottom: "tuple[_Factor, ...]"


_Factor: TypeAlias = Probability | _Marginal | _Conditional
_Response: TypeAlias = tuple[str, tuple[int, ...], int]  # a variable, its parents' states, and its own


class Identifier:
    """Identifies probabilities in terms of the joint distribution of one graph's variables."""

    def __init__(self, worlds: Worlds, deadline: Deadline) -> None:
        self.worlds = worlds
        self.graph = worlds.graph
        self._deadline = deadline
        self._formulas: dict[frozenset[str], list[_Factor] | None] = {}
        self._factors: dict[frozenset[_Response], Polynomial] = {}
        self._separations: dict[tuple[frozenset[str], frozenset[str]], set[str]] = {}

    def conditional(self, probability: Probability) -> tuple[Polynomial, Polynomial]:
        """The probability's numerator and denominator."""
        event, given = probability
        top = self.joint(event | given)
        if not given:
            return top, ONE
        fixed = self.worlds.fixed(given)
        if fixed is not None and not any(column.setting for column in fixed):
            absorbed = [self._absorbed(monomial, frozenset(fixed.items())) for monomial in top]
            if None not in absorbed:
                return tuple(monomial for monomial in absorbed if monomial is not None), ONE
        bottom = self.joint(given)
        common = set(bottom[0]).intersection(*top, *bottom) if bottom else set()
        return _cancelled(top, common), _cancelled(bottom, common)

    def joint(self, event: Event) -> Polynomial:
        fixed = self.worlds.fixed(event)
        if fixed is None:
            return ()
        columns = self.worlds.closure(fixed)
        random = {column.variable for column in columns} - self.worlds.equations.keys()
        districts = self.graph.within(random).districts()
        inputs = InputReader(self.worlds, columns)
        total: list[Monomial] = []
        for case in self.worlds.cases(columns, fixed, _MOST_PRODUCTS, self._deadline):
            self._deadline.left()
            responses = [(column.variable, inputs(i, case), case[i]) for i, column in enumerate(columns)]
            total += _times([self._factor(frozenset(r for r in responses if r[0] in d)) for d in districts])
            if len(total) > _MOST_PRODUCTS:
                raise TooLarge
        return tuple(total)

    def merged(self, atoms: Sequence[Probability]) -> Probability | None:
        """The product of the atoms as one probability, where the chain rule makes it one."""
        for start, (event, given) in enumerate(atoms):
            rest = [*atoms[:start], *atoms[start + 1 :]]
            while following := next((atom for atom in rest if self._follows(atom, event | given)), None):
                rest.remove(following)
                event |= following.event
            if not rest:
                return Probability(event, given)
        return None

    def _follows(self, atom: Probability, known: Event) -> bool:
        """Whether the atom is unchanged by conditioning on all that is known."""
        if not atom.given <= known:
            return False
        key = _variables(atom.event), _variables(atom.given)
        if key not in self._separations:
            self._separations[key] = self.graph.connected(*key) - key[1]
        return self._separations[key].isdisjoint(_variables(known))

    def _absorbed(self, monomial: Monomial, condition: Event) -> Monomial | None:
        """The monomial divided by the condition's probability, where that cancels."""
        needed, chain, rest = set(condition), [], []
        for atom in reversed(monomial):
            if isinstance(atom, Probability) and atom.event & needed:
                chain.append(atom)
                needed |= atom.given
            else:
                rest.append(atom)
        joint = self.merged(chain[::-1])
        if joint is None or joint.given or not condition <= joint.event:
            return None
        left = joint.event - condition
        return (*([Probability(left, condition)] if left else []), *reversed(rest))

    def _factor(self, responses: frozenset[_Response]) -> Polynomial:
        if responses not in self._factors:
            self._factors[responses] = self._identified(responses) or self._unidentified(responses)
        return self._factors[responses]

    def _identified(self, responses: frozenset[_Response]) -> Polynomial | None:
        states: dict[str, int] = {}
        for variable, inputs, own in responses:
            for name, state in [(variable, own), *zip(self.graph.parents[variable], inputs, strict=True)]:
                if states.setdefault(name, state) != state:
                    return None
        formula = self._formula(frozenset(variable for variable, _, _ in responses))
        if formula is None:
            return None
        free = self.graph.ordered(set().union(*map(_mentions, formula)) - states.keys())
        if not free:
            return self._with_states(formula, states)
        choices = product(*(range(self.worlds.sizes[variable]) for variable in free))
        options = [
            self._with_states(formula, states | dict(zip(free, choice, strict=True)))
            for _, choice in zip(range(16), choices, strict=False)
        ]
        return ((Either(tuple(options)),),)

    def _unidentified(self, responses: frozenset[_Response]) -> Polynomial:
        event = frozenset(
            (Potential(variable, frozenset(zip(self.graph.parents[variable], inputs, strict=True))), state)
            for variable, inputs, state in responses
        )
        members = [self._factor(frozenset({response})) for response in sorted(responses) if len(responses) > 1]
        return ((Unidentified(event, tuple(members)),),)

    def _formula(self, wanted: frozenset[str]) -> list[_Factor] | None:
        if wanted not in self._formulas:
            district = self.graph.district(min(wanted))
            conditionals: list[_Factor] = [self.pillow(variable) for variable in self.graph.ordered(district)]
            self._formulas[wanted] = self._identify(set(wanted), district, conditionals)
        return self._formulas[wanted]

    def pillow(self, variable: str) -> Probability:
        """The variable given those earlier ones that matter to it, without states."""
        earlier = set(self.graph.nodes[: self.graph.nodes.index(variable)])
        given = self.graph.connected([variable], earlier) & earlier
        return Probability(frozenset({(Potential(variable), _ANY)}), frozenset((Potential(v), _ANY) for v in given))

    def _identify(self, wanted: set[str], district: set[str], factors: list[_Factor]) -> list[_Factor] | None:
        while True:
            self._deadline.left()
            above = self.graph.within(district).ancestors(wanted)
            if above == district != wanted:
                return None
            for variable in reversed(self.graph.ordered(district - above)):
                factors = self._summed(factors, variable)
            if above == wanted:
                return factors
            district = self.graph.within(above).district(min(wanted))
            conditionals: list[_Factor] = []
            for variable in reversed(self.graph.ordered(above)):
                smaller = self._summed(factors, variable)
                top, bottom = [f for f in factors if f not in smaller], [f for f in smaller if f not in factors]
                if variable in district:
                    conditionals[:0] = [_Conditional(variable, tuple(top), tuple(bottom))] if bottom else top
                factors = smaller
            factors = conditionals

    def _summed(self, factors: list[_Factor], variable: str) -> list[_Factor]:
        involved = [factor for factor in factors if variable in _mentions(factor)]
        rest = [factor for factor in factors if factor not in involved]
        match involved:
            case [_Conditional(own)] if own == variable:
                return rest
            case [_Marginal(inner, summed)]:
                simpler = self._summed(list(inner), variable)
                if not any(isinstance(f, _Marginal) and f.summed == variable for f in simpler):
                    return [*rest, *self._summed(simpler, summed)]
        plain = [factor for factor in involved if isinstance(factor, Probability)]
        joint = self.merged(plain) if len(plain) == len(involved) else None
        if joint is None or variable not in _variables(joint.event):
            return [*rest, _Marginal(tuple(involved), variable)]
        event = joint.event - {(Potential(variable), _ANY)}
        return [*rest, Probability(event, joint.given)] if event else rest

    def _with_states(self, factors: Sequence[_Factor], states: Mapping[str, int]) -> Polynomial:
        self._deadline.left()
        parts: list[Polynomial] = []
        for factor in factors:
            match factor:
                case _Marginal(inner, summed):
                    each = (self._with_states(inner, {**states, summed: s}) for s in range(self.worlds.sizes[summed]))
                    parts.append(sum(each, ()))
                    if len(parts[-1]) > _MOST_PRODUCTS:
                        raise TooLarge
                case _Conditional(_, top, bottom):
                    parts.append(((Quotient(self._with_states(top, states), self._with_states(bottom, states)),),))
                case Probability():
                    parts.append(((with_states(factor, states),),))
        return _times(parts)


def with_states(probability: Probability, states: Mapping[str, int]) -> Probability:
    return Probability(*[frozenset([(p, states[p.variable]) for p, _ in part]) for part in probability])


def _times(polynomials: Sequence[Polynomial]) -> Polynomial:
    if len(polynomials) == 1:
        return polynomials[0]
    if prod(map(len, polynomials)) > _MOST_PRODUCTS:
        raise TooLarge
    return tuple(sum(monomials, ()) for monomials in product(*polynomials))


def _cancelled(polynomial: Polynomial, common: set[Atom]) -> Polynomial:
    """The polynomial with one copy of each common atom taken out of every monomial."""
    return tuple(tuple(a for i, a in enumerate(m) if a not in common or a in m[:i]) for m in polynomial)


def _variables(event: Event) -> frozenset[str]:
    return frozenset(potential.variable for potential, _ in event)


def _mentions(factor: _Factor) -> frozenset[str]:
    match factor:
        case _Marginal(inner, summed):
            return frozenset().union(*map(_mentions, inner)) - {summed}
        case _Conditional(_, top, bottom):
            return frozenset().union(*map(_mentions, top + bottom))
    return _variables(factor.event | factor.given)
