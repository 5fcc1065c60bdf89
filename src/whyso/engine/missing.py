"""Which further facts would settle a query."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from fractions import Fraction
from itertools import product
from math import prod

from whyso.engine.bounder import Bounder
from whyso.engine.estimand import Identifier, with_states
from whyso.engine.intervals import is_point
from whyso.engine.measure import measure
from whyso.engine.model import Model, subsets
from whyso.engine.network import Network
from whyso.engine.stops import Conflict, Deadline, OutOfTime, TooLarge, Undefined
from whyso.engine.worlds import spelling
from whyso.problem.syntax import Fact, ParsedProblem, Probability, Quantity, Statement, probabilities

_MOST_CANDIDATES = 64


class Search:
    """Tries lists of candidates, from observations to experiments, by giving them values that favour nothing."""

    def __init__(
        self,
        problem: ParsedProblem,
        statements: Sequence[Statement],
        quantities: Sequence[Quantity],
        deadline: Deadline,
    ) -> None:
        self._problem = problem
        self._statements = statements
        self._quantities = quantities
        self._deadline = deadline
        self._asked = [term for quantity in quantities for term in probabilities(quantity)]
        self._best: list[Probability] = []
        self.finished = False  # whether every list of candidates was tried

    def run(self) -> list[Probability]:
        """Probabilities that together pin the query. Empty where none were found."""
        with suppress(OutOfTime):
            self._search(Model(self._problem, self._statements, self._asked, self._deadline))
        return self._best

    def _search(self, model: Model) -> None:
        # These two are enough by construction, so they stand even if time runs out.
        self._best = [] if model.is_small else self._mechanism_entries(model)
        if self._best:
            return
        self._best = self._estimand_terms(model)
        self.finished, skipped = False, False
        for candidates in self._candidates(model):
            try:
                if candidates is None or len(candidates) > _MOST_CANDIDATES:
                    raise TooLarge
                supposed = self._supposed(candidates) if candidates else []
                if supposed and self._settles(supposed):
                    self._keep_fewest(supposed, model)
                    if not self._is_the_question(self._best, model):
                        return
            except TooLarge:
                skipped = True
            except (Conflict, Undefined):
                continue
        self.finished = not skipped

    def _candidates(self, model: Model) -> Iterator[list[Probability] | None]:
        """Lists to try in turn, with None for one that would be too long."""
        kept = set(model.worlds.graph.nodes)
        for assumption in model.assumptions:
            kept |= set(self._problem.graph.parents[assumption.cause])
        # For a plain probability the estimand is the question itself, so the graph's own terms come first.
        observational = not any(p.setting for term in model.asked for p in term.potentials())
        tables, estimand = self._table_entries(model, kept), self._best
        yield from [tables, estimand] if observational else [estimand, tables]
        above = kept | {parent for variable in kept for parent in model.full.graph.parents[variable]}
        if above != kept:
            yield self._table_entries(model, above)
        if not self._best and (experiments := self._experiments(model)):
            yield experiments
            yield tables and [*tables, *experiments]

    def _keep_fewest(self, supposed: list[Fact], model: Model) -> None:
        fallback = self._best
        self._best = _about(supposed)
        for fact in reversed(list(supposed)):
            fewer = [other for other in supposed if other is not fact]
            if fewer and self._settles(fewer):
                supposed, self._best = fewer, _about(fewer)
        if fallback and self._is_the_question(self._best, model):
            self._best = fallback

    def _is_the_question(self, terms: list[Probability], model: Model) -> bool:
        """Whether the advice would be to go and find the answer."""
        return len(model.asked) == 1 and self._as_event(model.asked[0]) in map(self._as_event, terms)

    def _settles(self, supposed: list[Fact]) -> bool:
        model = Model(self._problem, [*self._statements, *supposed], self._asked, self._deadline)
        bounder = Bounder(model, model.facts, effort="points")
        settled = all(is_point(measure(quantity, bounder).interval) for quantity in self._quantities)
        self._deadline.left()
        return settled

    def _supposed(self, candidates: list[Probability]) -> list[Fact]:
        model = Model(self._problem, self._statements, candidates, self._deadline)
        knowledge = model.knowledge(model.facts, with_query=True)
        supposed = []
        for number, candidate in enumerate(candidates):
            simplest = model.simplest(candidate)
            if not knowledge.cone.form(knowledge.table.cells(simplest.given)) or knowledge.pinned(simplest) is not None:
                continue
            (ratio,) = knowledge.ratios({simplest: Fraction(1)})
            # Steps of the golden ratio never repeat, so no two values agree by accident.
            share = Fraction(0.35 + 0.3 * ((number + 1) * 0.6180339887 % 1))
            low, high = Fraction(ratio.low), Fraction(ratio.high)
            value = low if low == high else (low + (high - low) * share).limit_denominator(int(10**4 / (high - low)))
            knowledge.add(Fact.that(simplest, value))
            supposed.append(Fact.that(candidate, value))
        return supposed

    def _mechanism_entries(self, model: Model) -> list[Probability]:
        """The unknown entries of the mechanisms behind the query, which takes no joint table."""
        with suppress(TooLarge, Conflict):
            network = Network(model.worlds, model.facts, self._deadline)
            entries = network.unknown_entries(model.asked, _MOST_CANDIDATES)
            if all(map(self._measurable, entries)):
                return entries
        return []

    def _estimand_terms(self, model: Model) -> list[Probability]:
        """The unknown terms of the measurable estimand that has fewest."""
        graph, unobserved = model.full.graph, self._problem.unobserved
        named = set().union(*(p.names() for term in model.asked for p in term.potentials()))
        stated = set(model.worlds.graph.nodes)
        others = graph.ordered(graph.ancestors(named) - named - (unobserved - stated))
        options = []
        known = Bounder(model, model.facts).evaluator
        if known is None:
            return []
        for extra in dict.fromkeys([tuple(v for v in others if v in stated), *subsets(others)]):
            with suppress(TooLarge, Conflict, Undefined):
                identifier = Identifier(model.full.projected({*named, *extra}), self._deadline)
                parts = [part for term in model.asked for part in identifier.conditional(term)]
                unknown = list(dict.fromkeys(atom for part in parts for atom in known.unknowns(part)))
                plain = [atom for atom in unknown if isinstance(atom, Probability) and self._measurable(atom)]
                if unknown and len(plain) == len(unknown):
                    options.append(list(dict.fromkeys(self._as_event(atom) for atom in plain)))
        return min(options, key=len, default=[])

    def _table_entries(self, model: Model, variables: set[str]) -> list[Probability] | None:
        """Every conditional needed to fill the joint table of those of the variables that can be measured."""
        kept = variables - self._problem.unobserved
        worlds = model.full.projected(kept)
        if prod(worlds.sizes[variable] for variable in kept) > _MOST_CANDIDATES:
            return None
        identifier, entries = Identifier(worlds, self._deadline), []
        for variable in worlds.graph.nodes:
            pillow = identifier.pillow(variable)
            given = sorted(potential.variable for potential, _ in pillow.given)
            for *states, own in product(*(range(worlds.sizes[v]) for v in given), range(1, worlds.sizes[variable])):
                entries.append(with_states(pillow, {**dict(zip(given, states, strict=True)), variable: own}))
        return entries

    def _experiments(self, model: Model) -> list[Probability]:
        return list(dict.fromkeys(self._as_event(p) for p in self._single_worlds(model) if self._measurable(p)))

    def _single_worlds(self, model: Model) -> Iterator[Probability]:
        for term in model.asked:
            outcomes = sorted(term.event | term.given, key=lambda outcome: spelling(outcome[0]))
            parts = [term] if term.world() is not None else [Probability(frozenset({o})) for o in outcomes]
            yield from (part for part in parts if part.world())

    def _measurable(self, probability: Probability) -> bool:
        return all(self._problem.unobserved.isdisjoint(p.names()) for p in probability.potentials())

    def _as_event(self, probability: Probability) -> Probability:
        """Of two states, people state the second."""
        (potential, _), *more = probability.event
        if more or len(self._problem.states[potential.variable]) > 2:
            return probability
        return Probability(frozenset({(potential, 1)}), probability.given)


def _about(facts: Sequence[Fact]) -> list[Probability]:
    return [term for fact in facts for term in fact.terms()]
