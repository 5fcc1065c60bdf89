"""The part of a problem that does not depend on its numbers: the variables that matter, and the tables over them."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from fractions import Fraction
from itertools import chain, combinations, islice
from math import prod

from whyso.engine.estimand import Identifier
from whyso.engine.instruments import check_instruments
from whyso.engine.knowledge import Knowledge
from whyso.engine.stops import Deadline
from whyso.engine.table import Table
from whyso.engine.worlds import Worlds
from whyso.problem.graph import Graph
from whyso.problem.syntax import (
    Assumption,
    Contrast,
    Equation,
    Event,
    Fact,
    Outcome,
    ParsedProblem,
    Potential,
    Probability,
    Statement,
)

_MOST_PROJECTIONS = 16


class Model:
    def __init__(
        self, problem: ParsedProblem, statements: Sequence[Statement], asked: Iterable[Probability], deadline: Deadline
    ) -> None:
        self.problem = problem
        self.deadline = deadline
        equations = {s.variable: s.rule for s in statements if isinstance(s, Equation)}
        sizes = {variable: len(states) for variable, states in problem.states.items()}
        self.full = Worlds(_mechanisms(problem.graph, statements), sizes, equations)
        self.asked = [p for p in map(self.simplest, asked) if self.has_states(p)]
        self.assumptions = [
            replace(s, treated=self._outcome(s.treated), untreated=self._outcome(s.untreated))
            for s in statements
            if isinstance(s, Assumption)
        ]
        facts = (self._simplest_fact(s) for s in statements if isinstance(s, Fact))
        self.facts = [fact for fact in facts if all(map(self.has_states, fact.terms()))]
        self._stated_terms = [term for fact in self.facts for term in fact.terms()]
        self._stated = {p for term in self._stated_terms for p in term.potentials()}
        self._assumed = {p for a in self.assumptions for p, _ in (a.treated, a.untreated)}
        self._queried = {p for term in self.asked for p in term.potentials()}
        named = set().union(*(p.names() for p in self._stated | self._assumed | self._queried))
        named |= {assumption.cause for assumption in self.assumptions}
        for variable in self.full.graph.ancestors(named) & equations.keys():
            named |= {variable, *equations[variable].inputs()}
        self.worlds = self.full.projected(named)
        self.irrelevant = list(self._irrelevant_roots())
        self._tables: dict[bool, Table] = {}
        self._identifiers: dict[frozenset[str], Identifier] = {}

    def simplest(self, probability: Probability) -> Probability:
        if not any(potential.setting for potential, _ in chain(*probability)):
            return probability
        return Probability(*(frozenset(map(self._outcome, part)) for part in probability))

    def _outcome(self, outcome: Outcome) -> Outcome:
        return self.full.simplest(outcome[0]), outcome[1]

    def _simplest_fact(self, fact: Fact) -> Fact:
        terms = fact.terms()
        simpler = list(map(self.simplest, terms))
        if simpler == terms:
            return fact
        if fact.contrast:
            contrast = Contrast(fact.contrast.scale, *simpler)
            return replace(fact, weights=((Fraction(1), simpler[0].event),), given=simpler[0].given, contrast=contrast)
        weights = tuple((weight, term.event) for (weight, _), term in zip(fact.weights, simpler, strict=True))
        return replace(fact, weights=weights, given=simpler[0].given)

    def has_states(self, probability: Probability) -> bool:
        """False where the probability passes through a hidden mediator that may have any number of states."""
        open_ended = self.problem.open_ended
        return not open_ended or all(open_ended.isdisjoint(p.names()) for p in probability.potentials())

    @property
    def is_small(self) -> bool:
        """Whether the joint table is the quickest way."""
        worlds = self.worlds
        random = [variable for variable in worlds.graph.nodes if variable not in worlds.equations]
        return len(worlds.graph.nodes) <= 12 and prod(worlds.sizes[variable] for variable in random) <= 128

    @property
    def is_faithful(self) -> bool:
        """Whether every model over the kept variables is a model of the problem too."""
        kept = set(self.worlds.graph.nodes)
        graph = self.full.graph
        hidden = graph.ancestors(kept) - kept

        def is_free(variable: str) -> bool:
            """With any number of states it can confound in any way, and with one child it is only noise."""
            if graph.parents[variable] or variable in self.full.equations:
                return False
            lone = len(graph.children[variable]) == 1 and not graph.siblings[variable]
            return lone or variable in self.problem.open_ended

        free = all(map(is_free, hidden))
        return free and all(assumption.kind == "monotonic" for assumption in self.assumptions)

    def table(self, with_query: bool) -> Table:
        """The table over the kept variables and the counterfactual ones of the statements, and of the query."""
        known = {*map(Potential, self.worlds.graph.nodes), *self._stated, *self._assumed}
        with_query = with_query and not self._queried <= known
        if with_query not in self._tables:
            potentials = known | self._queried if with_query else known
            contexts = dict.fromkeys(term.given for term in self._stated_terms)
            self._tables[with_query] = Table(self.worlds, potentials, self.assumptions, contexts, self.deadline)
        return self._tables[with_query]

    def knowledge(self, facts: Sequence[Fact], with_query: bool, check: bool = True) -> Knowledge:
        """Without `check`, the facts are taken to have passed the tests that only look for conflicts."""
        table = self.table(with_query)
        constant = [assumption for assumption in self.assumptions if assumption.kind == "constant_effect"]
        effects = [table.effect_tie(assumption, self._causes(assumption)) for assumption in constant]
        knowledge = Knowledge(table, [*facts, *self.irrelevant], effects, self.deadline)
        if check:
            check_instruments(knowledge, self.deadline)
        return knowledge

    def identifiers(self, asked: Iterable[Probability]) -> Iterator[Identifier]:
        """The graph seen through ever more of the kept variables, so that the simplest estimand comes first."""
        named = set().union(*(p.names() for term in asked for p in term.potentials()))
        others = self.worlds.graph.ordered(self.worlds.graph.ancestors(named) - named)
        for extra in subsets(others, whole_first=bool(self.worlds.equations)):
            kept = frozenset({*named, *extra})
            if kept not in self._identifiers:
                self._identifiers[kept] = Identifier(self.worlds.projected(set(kept)), self.deadline)
            yield self._identifiers[kept]

    def _causes(self, assumption: Assumption) -> set[str]:
        """The cause, its parents, and whatever else tells nothing more about the size of its effect."""
        graph, cause = self.problem.graph, assumption.cause
        parents = set(graph.parents[cause])
        # With the cause's hidden sources known too, they confound nothing.
        sources = {node: own - graph.sources[cause] for node, own in graph.sources.items()}
        cut = Graph(graph.without({(cause, child) for child in graph.children[cause]}).parents, sources)
        telling = cut.connected([assumption.treated[0].variable], parents) | graph.descendants([cause])
        return {cause, *parents, *(node for node in graph.nodes if node not in telling)}

    def _irrelevant_roots(self) -> Iterator[Fact]:
        """A root whose distribution touches neither the facts nor the query may as well be uniform."""
        worlds, graph = self.worlds, self.worlds.graph
        roots = {v for v in graph.nodes if not (graph.parents[v] or graph.siblings[v] or v in worlds.equations)}
        for term in [*self._stated_terms, *self.asked]:
            if roots:
                roots -= self._roots_of(term.potentials()) - _observed(term.given)
        conditions = {outcome for term in self._stated_terms for outcome in term.given}
        # An assumption holds only for units that exist, so it must not be stretched over new ones.
        assumed = self._roots_of(self._assumed)
        for assumption in self.assumptions:
            assumed |= self._causes(assumption) if assumption.kind == "constant_effect" else set()
        for root in graph.ordered(roots):
            outcomes = [(Potential(root), state) for state in range(worlds.sizes[root])]
            if root not in assumed or conditions.issuperset(outcomes):
                yield from (Fact.that(Probability(frozenset({o})), Fraction(1, len(outcomes))) for o in outcomes)

    def _roots_of(self, potentials: set[Potential]) -> set[str]:
        self.deadline.left()
        if not any(potential.setting for potential in potentials):
            return self.worlds.graph.ancestors(potential.variable for potential in potentials)
        return {column.variable for column in self.worlds.closure(potentials)}


def subsets(items: Sequence[str], whole_first: bool = False) -> list[tuple[str, ...]]:
    """The smallest few subsets, and the whole."""
    smallest = islice(chain.from_iterable(combinations(items, n) for n in range(len(items))), _MOST_PROJECTIONS)
    return [tuple(items), *smallest] if whole_first else [*smallest, tuple(items)]


def _observed(event: Event) -> set[str]:
    return {potential.variable for potential, _ in event if not potential.setting}


def _mechanisms(graph: Graph[str], statements: Sequence[Statement]) -> Graph[str]:
    """The graph in which a variable with an equation depends on nothing that the equation leaves out."""
    inputs = {s.variable: s.rule.inputs() for s in statements if isinstance(s, Equation)}
    if not inputs:
        return graph
    parents = {v: tuple(p for p in own if v not in inputs or p in inputs[v]) for v, own in graph.parents.items()}
    return Graph(parents, {v: frozenset() if v in inputs else own for v, own in graph.sources.items()})
