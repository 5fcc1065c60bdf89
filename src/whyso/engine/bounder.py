"""Bounds a weighted sum of probabilities, by ever more costly steps, until it is a point or proved tight."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from fractions import Fraction
from math import isclose
from typing import Literal, TypeAlias

from whyso.engine.cases import Case, worked_cases
from whyso.engine.derivation import Deriver
from whyso.engine.estimand import ONE, Atom, Either, Identifier, Polynomial, Quotient, Unidentified
from whyso.engine.formula import Formula, Operation, Term, is_closed, operation, weighted_sum
from whyso.engine.intervals import Interval, is_point, meet, plus, times, unconstrained
from whyso.engine.knowledge import Knowledge, Ratio, combined
from whyso.engine.model import Model
from whyso.engine.network import Network
from whyso.engine.polynomial import Evaluator, family
from whyso.engine.stops import Conflict, OutOfTime, TooLarge, Undefined
from whyso.engine.witness import Population, population_at
from whyso.problem.lazy import lazy
from whyso.problem.syntax import Contrast, Event, Fact, Potential, Probability

Weights: TypeAlias = Mapping[Probability, Fraction]
Way: TypeAlias = Literal["cancels", "table", "estimand", "worlds", "elimination", "trivial"]
Limit: TypeAlias = Literal["size", "time"]
# rough: the cheap steps alone. points: all that could pin a value. quick: bounds, but not the costliest.
# explained: bounds, and the arithmetic behind them.
Effort: TypeAlias = Literal["rough", "points", "quick", "bounds", "explained"]
Goal: TypeAlias = Callable[[Interval], bool]  # whether bounds are good enough to answer the question
_Estimands: TypeAlias = dict[Probability, tuple[Polynomial, Polynomial]]

_TIGHTENING_ROUNDS = 3
_CHEAP_TO_TIGHTEN = 48  # cells


@dataclass
class Bound:
    interval: Interval
    suffices: Goal = is_point
    way: Way = "trivial"
    formula: Formula | None = None
    tight: bool = False
    populations: list[Population] = field(default_factory=list)  # that reach the low and the high end
    cases: dict[Probability, list[Case]] = field(default_factory=dict)

    def narrow(self, interval: Interval, way: Way) -> bool:
        """Take in other bounds on the same quantity, and say whether they were any better."""
        old, self.interval = self.interval, meet(self.interval, interval)
        if interval[0] == interval[1]:
            self.interval = interval
        better = self.way == "trivial" or self.interval[1] - self.interval[0] < (old[1] - old[0]) * (1 - 1e-9)
        self.way = way if better else self.way
        return better


class Bounder:
    """Raises Conflict where the facts fit no model, and Undefined where the query's condition fits none."""

    def __init__(self, model: Model, facts: Sequence[Fact], effort: Effort = "bounds") -> None:
        self.model = model
        self.limits: set[Limit] = set()
        self._facts = facts
        self._effort = effort
        self._explain = effort == "explained"
        self._network: Network | None = None
        if not model.is_small:
            with self._within_limits():
                self._network = Network(model.worlds, facts, model.deadline)
        if self._network is None or self._network.unused or model.assumptions:
            _ = self.evaluator

    @property
    def unchecked(self) -> bool:
        """Whether a limit kept some statements from being checked against the others."""
        checked_as_network = self._network is not None and not (self._network.unused or self.model.assumptions)
        return not checked_as_network and self.evaluator is None

    @property
    def options_disagree(self) -> bool:
        evaluator = self.__dict__.get("evaluator")
        return bool(evaluator and evaluator.options_disagree)

    @property
    def table_knowledge(self) -> Knowledge | None:
        """The joint table's, if one was needed. A large problem may have done without."""
        evaluator = self.__dict__.get("evaluator")
        return evaluator.knowledge if evaluator else None

    @property
    def relaxed(self) -> list[str]:
        """The facts that no table could hold in full."""
        each = [known.contrasts.relaxed() for known in (self.table_knowledge, self.__dict__.get("_worlds")) if known]
        return list({f.text: None for f in self._facts if f.contrast and all(f in relaxed for relaxed in each)})

    @lazy
    def evaluator(self) -> Evaluator | None:
        with self._within_limits():
            return Evaluator(self._knowledge(self._facts, with_query=False), self.model.deadline)
        return None

    def _within_limits(self) -> "_Limited":
        return _Limited(self.limits)

    def _knowledge(self, facts: Sequence[Fact], with_query: bool) -> Knowledge:
        knowledge = self.model.knowledge(facts, with_query, check=not with_query)
        conditions = [Probability(term.given) for term in self.model.asked if term.given]
        try:
            knowledge.suppose_possible(c.event for c in conditions if knowledge.table.holds(c))
        except Conflict:
            raise Undefined from None
        return knowledge

    def bound(self, weights: Weights, suffices: Goal = is_point) -> Bound:
        terms: dict[Probability, Fraction] = {}
        for probability, weight in weights.items():
            simplest = self.model.simplest(probability)
            terms[simplest] = terms[simplest] + weight if simplest in terms else weight
        self._check_conditions([term for term, weight in terms.items() if not weight])
        terms = {term: weight for term, weight in terms.items() if weight}
        if not terms:
            return Bound((Fraction(0), Fraction(0)), way="cancels", formula=Fraction(0), tight=True)
        bound = Bound(_trivial(terms), suffices)
        if not all(map(self.model.has_states, terms)):
            return bound
        steps = [self._by_elimination, self._by_table, self._by_estimand, self._by_worlds]
        if self._effort == "rough":
            steps = steps[:1] if self._network else steps[:-1]
        for step in steps:
            with self._within_limits():
                step(terms, bound)
            if is_point(bound.interval):
                bound.tight = True
            # An estimand may explain a value for which the table found no formula.
            unexplained = step == self._by_table and bound.formula is not None and not is_closed(bound.formula)
            if (bound.tight and not unexplained) or (not self._explain and suffices(bound.interval)):
                break
        if self._explain and self.model.worlds.equations:
            with suppress(TooLarge, OutOfTime):
                bound.cases = {term: cases for term in terms if (cases := worked_cases(self.model, term))}
        return bound

    def ratio(self, top: Weights, bottom: Weights) -> Interval | None:
        """The bounds of one sum over another, taken together where all their terms share a condition."""
        terms = [{self.model.simplest(p): w for p, w in side.items()} for side in (top, bottom)]
        givens = {term.given for side in terms for term in side}
        comparable = len(givens) == 1 and list(map(len, terms)) == [len(top), len(bottom)]
        if comparable and min(bottom.values()) > 0 and all(self.model.has_states(p) for side in terms for p in side):
            with self._within_limits():
                given = givens.pop()
                upper, lower = (self._worlds.row([(w, p.event) for p, w in side.items()], given) for side in terms)
                return self._worlds.cone.range(upper, lower)
        return None

    def stated(self, contrast: Contrast) -> Interval | None:
        """What the facts say of the same contrast, which its two risks' separate bounds would lose."""
        risks = [self.model.simplest(risk) for risk in (contrast.first, contrast.second)]
        if any(fact.contrast for fact in self._facts) and all(map(self.model.has_states, risks)):
            with self._within_limits():
                return self._worlds.contrasts.stated(Contrast(contrast.scale, *risks))
        return None

    def _check_conditions(self, cancelled: Sequence[Probability]) -> None:
        """A term that cancels still needs a possible condition."""
        for given in {term.given for term in cancelled if term.given}:
            if self.bound({Probability(given): Fraction(1)}).interval[1] <= 0:
                raise Undefined

    def _by_elimination(self, terms: Weights, bound: Bound) -> None:
        if self._network is not None:
            parts = [(w, Term(p, self._network.probability(p), "summed")) for p, w in terms.items()]
            total: Interval = Fraction(0), Fraction(0)
            for weight, part in parts:
                total = plus(total, times((weight, weight), part.bounds))
            bound.narrow(total, "elimination")
            bound.formula = weighted_sum(parts)

    def _by_table(self, terms: Weights, bound: Bound) -> None:
        if self.evaluator is None or not all(map(self.evaluator.knowledge.table.holds, terms)):
            return
        knowledge = self.evaluator.knowledge
        if bound.narrow(combined(knowledge.ratios(terms)), "table") and self._explain:
            bound.formula = None
            bound.formula = self._derived(terms, knowledge, self._deriver)

    def _by_estimand(self, terms: Weights, bound: Bound) -> None:
        evaluator = self.evaluator
        if evaluator is None:
            return
        open_estimands = []
        for identifier, estimands in self._estimands(terms):
            value = self._value(terms, estimands, evaluator)
            if value is None:
                open_estimands.append((identifier, estimands))
                continue
            # The value comes first, so that running out of time loses only its explanation.
            if better := bound.narrow((value, value), "estimand"):
                bound.formula = None
            formula = self._formula(terms, estimands, evaluator) if self._explain else None
            closed = formula is None or is_closed(formula)
            if better or closed:
                bound.way, bound.formula = "estimand", formula
            if closed:
                return
        for identifier, estimands in reversed(open_estimands):
            if not is_point(bound.interval):
                better = bound.narrow(self._range(terms, estimands, identifier, evaluator), "estimand")
                if better and self._explain:
                    bound.formula = None
                    bound.formula = self._formula(terms, estimands, evaluator)
                if better and self._explain and all(bottom == ONE for _, bottom in estimands.values()):
                    # Models at both ends make the much larger table of all worlds needless.
                    form = evaluator.as_ratios([(terms[t], top) for t, (top, _) in estimands.items()], identifier)
                    reached = form and _same(plus((form[0], form[0]), combined(form[1])), bound.interval)
                    if form and reached and self._reach_both_ends(evaluator.knowledge, form[1], bound):
                        return

    def _by_worlds(self, terms: Weights, bound: Bound) -> None:
        if self.evaluator is None:
            return
        knowledge = self._worlds
        for _ in range(_TIGHTENING_ROUNDS + 1):
            ratios = knowledge.ratios(terms)
            if bound.narrow(combined(ratios), "worlds"):
                bound.formula = None
            if is_point(bound.interval) or self._effort == "points":
                break
            if _same(combined(ratios), bound.interval) and self._reach_both_ends(knowledge, ratios, bound):
                bound.way = "worlds"
                break
            patient = self._effort != "quick" and not bound.suffices(bound.interval)
            if not (patient or len(knowledge.table.rows) <= _CHEAP_TO_TIGHTEN) or not knowledge.tighten():
                break
        if self._explain and bound.way == "worlds":
            deriver = Deriver(knowledge, self.model.irrelevant, self.model.deadline)
            bound.formula = self._derived(terms, knowledge, deriver, final=True)
            if is_point(bound.interval) and not is_closed(bound.formula):
                self._reach_both_ends(knowledge, ratios, bound)

    def _reach_both_ends(self, knowledge: Knowledge, ratios: list[Ratio], bound: Bound) -> bool:
        if not self.model.is_faithful:
            return False
        found = []
        for high in [False] if is_point(bound.interval) else [False, True]:
            population = population_at(knowledge, ratios, high, self.model.deadline)
            if population is None:
                return False
            found.append(population)
        bound.tight, bound.populations = True, found
        return True

    @lazy
    def _worlds(self) -> Knowledge:
        """The table with the query's counterfactuals as columns, told what is identified about each of them."""
        if self.evaluator is not None and self.model.table(with_query=True) is self.evaluator.knowledge.table:
            return self.evaluator.knowledge
        identified = [fact for event in self._single_world_events() for fact in self._identified(event)]
        return self._knowledge([*self._facts, *identified], with_query=True)

    def _single_world_events(self) -> Iterator[Event]:
        sizes = self.model.worlds.sizes
        if not any(self.model.worlds.graph.siblings.values()):
            return  # spreading along the independences finds them all
        for potential in dict.fromkeys(p for term in self.model.asked for p in term.potentials() if p.setting):
            causes = [Potential(name) for name, value in potential.setting if isinstance(value, int)]
            for state in range(sizes[potential.variable]):
                alone = frozenset({(potential, state)})
                yield alone
                yield from (alone | {(cause, own)} for cause in causes for own in range(sizes[cause.variable]))

    def _identified(self, event: Event) -> Iterator[Fact]:
        terms = {Probability(event): Fraction(1)}
        for _, estimands in self._estimands(terms) if self.evaluator else ():
            value = self._value(terms, estimands, self.evaluator) if self.evaluator else None
            if value is not None and not self.options_disagree:
                yield Fact.that(Probability(event), value)
                return

    def _estimands(self, terms: Weights) -> Iterator[tuple[Identifier, _Estimands]]:
        for identifier in self.model.identifiers(terms):
            with suppress(TooLarge):
                yield identifier, {term: identifier.conditional(term) for term in terms}

    def _value(self, terms: Weights, estimands: _Estimands, evaluator: Evaluator) -> Fraction | None:
        total = Fraction(0)
        for term, (top, bottom) in estimands.items():
            upper, lower = evaluator.total(top), evaluator.total(bottom)
            if lower == 0:
                raise Undefined
            if upper is None or lower is None:
                return None
            total += terms[term] * upper / lower
        return total

    def _range(self, terms: Weights, estimands: _Estimands, identifier: Identifier, evaluator: Evaluator) -> Interval:
        by_denominator: dict[Polynomial, dict[Probability, Fraction]] = {}
        for term, (_, bottom) in estimands.items():
            by_denominator.setdefault(bottom, {})[term] = terms[term]
        total: Interval = Fraction(0), Fraction(0)
        for bottom, own in by_denominator.items():
            tops = [(weight, estimands[term][0]) for term, weight in own.items()]
            found = evaluator.bounds(tops, identifier) if bottom == ONE else evaluator.quotient_bounds(tops, bottom)
            total = plus(total, meet(_trivial(own), found))
        return total

    @lazy
    def _deriver(self) -> Deriver:
        assert self.evaluator is not None
        return Deriver(self.evaluator.knowledge, self.model.irrelevant, self.model.deadline)

    def _derived(self, terms: Weights, knowledge: Knowledge, deriver: Deriver, final: bool = False) -> Formula:
        for assumption in self.model.assumptions:
            if assumption.kind == "constant_effect" and (formula := deriver.constant_effect(assumption, terms)):
                return formula
        values = {term: knowledge.pinned(term) for term in terms}
        parts = []
        for term, value in values.items():
            if value is not None:
                parts.append(deriver.term(term, value))
            else:
                bounds = combined(knowledge.ratios({term: Fraction(1)}))
                parts.append(deriver.open_term(term, bounds) if final else Term(term, bounds, "open"))
        return weighted_sum(list(zip(terms.values(), parts, strict=True)))

    def _formula(self, terms: Weights, estimands: _Estimands, evaluator: Evaluator) -> Formula:
        known: dict[Atom, Formula] = {}

        def of_atom(atom: Atom) -> Formula:
            value = evaluator.value(atom)
            match atom:
                case Quotient(top, bottom):
                    return Operation("/", (of_polynomial(top), of_polynomial(bottom)))
                case Either(options):
                    return of_polynomial(next((o for o in options if evaluator.total(o) is not None), options[0]))
                case Unidentified(event):
                    return Term(Probability(event), evaluator.range(atom), "open")
            return Term(atom, evaluator.range(atom), "open") if value is None else self._deriver.term(atom, value)

        def of_polynomial(polynomial: Polynomial) -> Formula:
            for atom in (atom for monomial in polynomial for atom in monomial if atom not in known):
                known[atom] = of_atom(atom)
            products = []
            for monomial in polynomial:
                # Beside a zero, the other factors need not be known.
                zeros = [atom for atom in monomial if evaluator.value(atom) == 0]
                unknown = any(evaluator.value(atom) is None for atom in monomial)
                products.append(
                    operation("*", [known[atom] for atom in (zeros[:1] if zeros and unknown else monomial)])
                )
            return operation("+", products)

        parts = []
        for term, (top, bottom) in estimands.items():
            one, alone = {term: Fraction(1)}, {term: (top, bottom)}
            value = self._value(one, alone, evaluator)
            how = of_polynomial(top) if bottom == ONE else Operation("/", (of_polynomial(top), of_polynomial(bottom)))
            if value is None:
                found = evaluator.quotient_bounds([(Fraction(1), top)], bottom)
                parts.append((terms[term], Term(term, meet(_trivial(one), found), how)))
            else:
                parts.append((terms[term], Term(term, (value, value), how)))
        return weighted_sum(parts)


class _Limited:
    """Ends a step that passes a limit, and notes which."""

    def __init__(self, limits: set[Limit]) -> None:
        self._limits = limits

    def __enter__(self) -> None:
        pass

    def __exit__(self, kind: object, error: object, traceback: object) -> bool:
        if isinstance(error, TooLarge | OutOfTime):
            self._limits.add("size" if isinstance(error, TooLarge) else "time")
        return isinstance(error, TooLarge | OutOfTime)


def _trivial(terms: Weights) -> Interval:
    """Different states of the same variables under one condition exclude each other, so they share a total of 1."""
    families: dict[object, list[Fraction]] = {}
    for term, weight in terms.items():
        families.setdefault(family(term), []).append(weight)
    least, most = (unconstrained([end(weights) for weights in families.values()]) for end in (min, max))
    return least[0], most[1]


def _same(first: Interval, second: Interval) -> bool:
    return all(isclose(a, b, rel_tol=1e-8, abs_tol=1e-13) for a, b in zip(first, second, strict=True))
