"""Finds a short calculation, by the rules of probability, for a value that the engine has already pinned.

It only explains: no result depends on it.
"""

from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from fractions import Fraction
from typing import TypeAlias

from whyso.engine.cone import Cells
from whyso.engine.formula import Formula, Operation, Reason, Term, operation, reproduces
from whyso.engine.intervals import Interval
from whyso.engine.knowledge import Knowledge, combined
from whyso.engine.stops import Deadline
from whyso.engine.worlds import spelling
from whyso.problem.syntax import Assumption, Event, Fact, Outcome, Potential, Probability

_Rule: TypeAlias = tuple[Sequence[Probability], Callable[[Sequence[Formula]], Formula]]
_Setting: TypeAlias = frozenset[tuple[str, int | Potential]]
_FIRST_EXPANSIONS = 12
_MOST_EXPANSIONS = 120  # for one term
_BUDGET = 300  # for all
_MOST_CELLS_FOR_RANGES = 16
_MOST_RANGES = 80
_MOST_DEPTH = 3


class Deriver:
    def __init__(self, knowledge: Knowledge, irrelevant: Collection[Fact], deadline: Deadline) -> None:
        self._knowledge = knowledge
        self._table = knowledge.table
        self._deadline = deadline
        self._found: dict[Probability, Term] = {}
        self._values: dict[Probability, Fraction | None] = {}
        self._stated: dict[tuple[Cells, Cells], Term] = {}
        self._budget = _BUDGET
        self._bounds: dict[Probability, Interval] = {}
        self._unknown: set[Probability] = set()
        self._tried: set[Probability] = set()  # by way of the joint table
        self._irrelevant = {fact.probability for fact in irrelevant}
        for fact in knowledge.facts:
            if fact.text and fact.operator == "=" and (plain := fact.probability):
                term = self._found[plain] = Term(plain, (fact.value, fact.value), fact)
                self._stated[self._key(plain)] = term
                self._stated.setdefault(self._key(self._table.reduced(plain)), term)

    def term(self, probability: Probability, value: Fraction) -> Term:
        """The probability with its calculation, or marked as having none."""
        self._values[probability] = value
        pending, rules = [probability], dict[Probability, list[_Rule]]()
        for goal in pending:
            self._deadline.left()
            if self._known(probability):
                break
            if goal in rules or self._known(goal):
                continue
            # The search finds the shortest calculations. A long one is quicker found by way of the joint table.
            if len(rules) == min(_FIRST_EXPANSIONS, self._budget) and self._through_joint(probability):
                break
            if len(rules) >= min(_MOST_EXPANSIONS, self._budget):
                break
            rules[goal] = []
            for rule in self._rules(goal):
                if all(self._value(part) is not None for part in rule[0]):
                    rules[goal].append(rule)
                    pending += rule[0]
                    if all(map(self._known, rule[0])):
                        break
            self._apply(rules)
        self._budget -= len(rules)
        reason: Reason = "irrelevant" if probability in self._irrelevant else "solved"
        return self._found.get(probability) or Term(probability, (value, value), reason)

    def open_term(self, probability: Probability, bounds: Interval) -> Term:
        """A probability that is not pinned, with a calculation of its bounds where a short one is found."""
        self._bounds[probability] = bounds
        for depth in range(_MOST_DEPTH + 1) if len(self._table.rows) <= _MOST_CELLS_FOR_RANGES else ():
            if found := self._ranged(probability, depth):
                return found
        return Term(probability, bounds, "open")

    def _ranged(self, goal: Probability, depth: int) -> Term | None:
        """The goal from pinned terms and wholly unknown ones."""
        bounds = self._bounds[goal]
        if bounds[0] == bounds[1]:
            return None if (value := self._value(goal)) is None else self.term(goal, value)
        if bounds == (0, 1):
            return Term(goal, bounds, "open")
        for parts, how in self._rules(goal) if depth else ():
            self._deadline.left()
            ranges = [Term(part, own, "open") for part in parts if (own := self._range(part))]
            if len(ranges) == len(parts) and reproduces(how(ranges), bounds):
                found = [term for part in parts if (term := self._ranged(part, depth - 1))]
                if len(found) == len(parts):
                    return Term(goal, bounds, how(found))
        return None

    def _range(self, probability: Probability) -> Interval | None:
        if probability not in self._bounds and len(self._bounds) < _MOST_RANGES:
            if not self._knowledge.cone.form(self._table.cells(probability.given)):
                return None
            self._bounds[probability] = combined(self._knowledge.ratios({probability: Fraction(1)}))
        return self._bounds.get(probability)

    def _through_joint(self, goal: Probability) -> bool:
        """Find the goal from joint probabilities, each stated, or a chain of stated conditionals, or a sum of those."""
        if self._value(goal) is not None and self._known(goal):
            return True
        if goal in self._tried or self._value(goal) is None:
            return False
        self._tried.add(goal)
        self._deadline.left()
        for parts, how in self._joint_rules(goal):
            if all(map(self._through_joint, parts)):
                self._note(goal, how([self._found[part] for part in parts]))
                return True
        return False

    def _joint_rules(self, goal: Probability) -> Iterator[_Rule]:
        event, given = goal
        if given:
            yield [Probability(event | given), Probability(given)], lambda parts: operation("/", parts)
            return
        for outcome in _ordered(event) if len(event) > 1 else []:
            step = Probability(frozenset({outcome}), event - {outcome})
            if self._value(step) is not None and self._known(step):
                yield [Probability(step.given), step], lambda parts: operation("*", parts)
        named = {self._table.worlds.column(potential) for potential, _ in event}
        if column := next((c for c in self._table.columns if c not in named and not c.setting), None):
            states = range(self._table.worlds.sizes[column.variable])
            yield [Probability(event | {(column, state)}) for state in states], lambda parts: operation("+", parts)

    def constant_effect(self, assumption: Assumption, weights: Mapping[Probability, Fraction]) -> Formula | None:
        """A constant effect as the change in the outcome over the change in the cause, across a third variable."""
        sizes, outcomes = self._table.worlds.sizes, (assumption.treated, assumption.untreated)
        variable, compared = assumption.treated[0].variable, {potential for potential, _ in outcomes}
        added = [term for term, weight in weights.items() if weight == 1 and len(term.event) == 1 and not term.given]
        if len(added) != 1 or sizes[assumption.cause] > 2 or len(compared) < 2:
            return None
        # The query may swap the cause's two states, or the effect's, and the effect is still constant.
        ((first, state),) = added[0].event
        others = {Probability(frozenset({(second, state)})): -1 for second in compared - {first}}
        if weights != {added[0]: 1, **others} or (state != assumption.treated[1] and sizes[variable] > 2):
            return None
        setting = dict(first.setting).get(assumption.cause)
        if not isinstance(setting, int):
            return None
        cause, effect = (Potential(assumption.cause), setting), (Potential(variable), state)
        low, high = combined(self._knowledge.ratios(weights))
        for lever in self._table.independence([assumption.treated[0], assumption.untreated[0]], [])[1]:
            parts = [Probability(frozenset({o}), frozenset({(lever, s)})) for o in (effect, cause) for s in (1, 0)]
            values = [value for value in map(self._value, parts) if value is not None]
            if len(values) < 4 or values[2] == values[3] or lever.setting:
                continue
            if low == high == (values[0] - values[1]) / (values[2] - values[3]):
                known = tuple(map(self.term, parts, values))
                return Operation("/", (Operation("-", known[:2]), Operation("-", known[2:])))
        return None

    def _apply(self, rules: Mapping[Probability, list[_Rule]]) -> None:
        progress = True
        while progress:
            progress = False
            for goal, own in rules.items():
                ready = (rule for rule in own if goal not in self._found and all(p in self._found for p in rule[0]))
                if rule := next(ready, None):
                    self._note(goal, rule[1]([self._found[part] for part in rule[0]]))
                    progress = True

    def _note(self, probability: Probability, how: Formula | None) -> None:
        value = self._value(probability)
        assert value is not None
        if isinstance(how, Term) and isinstance(how.how, Term):
            how = how.how  # one rewording reads better than a chain of them
        self._found[probability] = Term(probability, (value, value), "structure" if how is None else how)

    def _value(self, probability: Probability) -> Fraction | None:
        if probability not in self._values:
            self._values[probability] = self._knowledge.pinned(probability)
        return self._values[probability]

    def _key(self, probability: Probability) -> tuple[Cells, Cells]:
        given = self._table.cells(probability.given)
        return self._table.cells(probability.event) & given, given

    def _known(self, probability: Probability) -> bool:
        """Whether it is found already, or is stated, certain, impossible or the complement of something stated."""
        if probability in self._found:
            return True
        if probability in self._unknown:
            return False
        for top, bottom in self._key(probability), self._key(self._table.reduced(probability)):
            if (top, bottom) in self._stated:
                self._note(probability, self._stated[top, bottom])
            elif (bottom - top, bottom) in self._stated:
                self._note(probability, Operation("-", (Fraction(1), self._stated[bottom - top, bottom])))
            elif not top or top == bottom:
                self._note(probability, None)
            else:
                continue
            return True
        self._unknown.add(probability)
        return False

    def _rules(self, goal: Probability) -> Iterator[_Rule]:
        event, given = goal
        for same in self._rewordings(goal):
            if same != goal:
                yield [same], lambda parts: parts[0]
        for outcome in _ordered(event) if len(event) > 1 else []:
            one, rest = frozenset({outcome}), event - {outcome}
            for first, second in (one, rest), (rest, one):
                alone = [Probability(first, given)]
                yield [*alone, Probability(second, given | first)], lambda parts: operation("*", parts)
                if self._value(alone[0]) == 0:
                    yield alone, lambda parts: parts[0]
        for outcome in _ordered(given):
            one, rest = frozenset({outcome}), given - {outcome}
            yield [Probability(event | one, rest), Probability(one, rest)], lambda parts: operation("/", parts)
        named = {self._table.worlds.column(potential) for potential in goal.potentials()}
        for column in (column for column in self._table.columns if column not in named):
            cases = [frozenset({(column, state)}) for state in range(self._table.worlds.sizes[column.variable])]
            pairs = [p for case in cases for p in (Probability(case, given), Probability(event, given | case))]
            yield pairs, _average
            yield [Probability(event | case, given) for case in cases], lambda parts: operation("+", parts)
        for potential, state in _ordered(event):
            rest = event - {(potential, state)}
            states = [other for other in range(self._table.worlds.sizes[potential.variable]) if other != state]
            others = [Probability(rest | {(potential, other)}, given) for other in states]
            if rest:
                yield [Probability(rest, given), *others], lambda parts: operation("-", parts)
            else:
                yield others, lambda parts: operation("-", [Fraction(1), *parts])

    def _rewordings(self, goal: Probability) -> Iterator[Probability]:
        """The same probability by independence, by consistency, or without an outcome that the rest imply."""
        event, given = goal
        table = self._table
        yield table.reduced(goal)
        for outcome in _ordered(event) if len(event) > 1 else []:
            shorter = Probability(event - {outcome}, given)
            if self._key(shorter) == self._key(goal):
                yield shorter
        for world in dict.fromkeys(column.setting for column in table.columns):
            held = frozenset((Potential(name), value) for name, value in world if isinstance(value, int))
            if not held or len(held) < len(world):
                continue
            observed = Probability(_moved(event, world, frozenset()), _moved(given, world, frozenset()) | held)
            if self._same(Probability(event, given | held), observed) and self._independent(goal, held):
                yield observed
            forced = Probability(_moved(event, frozenset(), world), _moved(given - held, frozenset(), world))
            if held <= given and self._same(goal, Probability(forced.event, forced.given | held)):
                yield from [forced] * self._independent(forced, held)

    def _same(self, first: Probability, second: Probability) -> bool:
        return self._table.holds(second) and self._key(first) == self._key(second)

    def _independent(self, probability: Probability, extra: Event) -> bool:
        longer = Probability(probability.event, probability.given | extra)
        return self._table.reduced(longer) == self._table.reduced(probability)


def _average(parts: Sequence[Formula]) -> Formula:
    """The sum of each case's chance times the event's chance in it, less what is plainly times 0 or times 1."""
    products = []
    for case, chance in zip(parts[::2], parts[1::2], strict=True):
        if not (isinstance(chance, Term) and chance.how == "structure"):
            products.append(operation("*", [case, chance]))
        elif chance.bounds[0]:
            products.append(case)
    return operation("+", products)


def _ordered(event: Event) -> list[Outcome]:
    return sorted(event, key=lambda outcome: spelling(outcome[0]))


def _moved(event: Event, old: _Setting, new: _Setting) -> Event:
    return frozenset((Potential(p.variable, new) if p.setting == old else p, state) for p, state in event)
