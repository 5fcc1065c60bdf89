"""The notation as immutable trees. A state is its position in the variable's list of states."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from fractions import Fraction
from typing import Literal, NamedTuple, TypeAlias

from whyso.problem.graph import Graph
from whyso.problem.lazy import lazy


class Potential(NamedTuple):
    """A variable in the world where others are set: `Y[X=1, M[X=0]]`. With no setting, the variable itself."""

    variable: str
    setting: "frozenset[tuple[str, int | Potential]]" = frozenset()

    def names(self) -> set[str]:
        named = {self.variable}
        for variable, value in self.setting:
            named |= value.names() if isinstance(value, Potential) else {variable}
        return named


Outcome: TypeAlias = tuple[Potential, int]
Event: TypeAlias = frozenset[Outcome]
CERTAIN: Event = frozenset()


class Probability(NamedTuple):
    event: Event
    given: Event = CERTAIN

    def potentials(self) -> set[Potential]:
        return {potential for potential, _ in self.event | self.given}

    def world(self) -> "frozenset[tuple[str, int | Potential]] | None":
        """What one experiment would set in order to measure it. None where it spans several worlds."""
        setting, *others = {potential.setting for potential in self.potentials()}
        return setting if not others and all(isinstance(value, int) for _, value in setting) else None


Scale: TypeAlias = Literal["difference", "ratio", "odds"]


class Contrast(NamedTuple):
    """Two risks compared: their difference, their ratio, or the ratio of their odds."""

    scale: Scale
    first: Probability
    second: Probability


@dataclass(frozen=True)
class Number:
    value: Fraction
    slack: Fraction = Fraction(0)


@dataclass(frozen=True)
class Sum:
    terms: "tuple[tuple[int, Quantity], ...]"  # each with its sign


@dataclass(frozen=True)
class Product:
    factors: "tuple[tuple[int, Quantity], ...]"  # each with its power, 1 or -1


@dataclass(frozen=True)
class End:
    side: Literal["lower", "upper"]
    of: "Quantity"


@dataclass(frozen=True)
class Shorthand:
    kind: str
    text: str
    cause: Outcome
    baseline: Outcome
    effect: Outcome
    mediators: tuple[str, ...]
    meaning: "Quantity"
    group: Event = CERTAIN  # those among whom it is taken


Quantity: TypeAlias = Probability | Number | Sum | Product | End | Shorthand


@dataclass(frozen=True)
class Comparison:
    left: Quantity
    operator: str
    right: Quantity
    text: str


@dataclass(frozen=True)
class GraphQuestion:
    """`independent(first, second | given)`, `adjusts(first -> second by given)` and their kin."""

    kind: str
    first: str
    second: str
    given: frozenset[str]
    text: str
    candidates: frozenset[str] = frozenset()  # what is proposed as an instrument or a front-door set


@dataclass(frozen=True)
class Logic:
    operator: Literal["and", "or", "not"]
    parts: "tuple[Claim, ...]"


Claim: TypeAlias = Comparison | GraphQuestion | Logic
Query: TypeAlias = Quantity | Claim
LINKS = ("causes_directly", "causes_indirectly", "common_cause", "common_effect")
SYMMETRIC = ("independent", "common_cause", "common_effect")
GRAPH_TESTS = ("identifiable", "independent", "adjusts", "causes", "instrument", "frontdoor", *LINKS)
GRAPH_SETS = ("adjustment_sets", "instruments", "frontdoor_sets")


@dataclass(frozen=True)
class Rule:
    """The right side of an equation. `is` tests a variable for a state, `copy` repeats it, `always` is a constant."""

    operator: Literal["and", "or", "xor", "not", "is", "copy", "always"]
    parts: "tuple[Rule, ...]" = ()
    variable: str = ""
    state: int = 0

    def inputs(self) -> set[str]:
        return {self.variable} if self.variable else set().union(*(part.inputs() for part in self.parts))

    def __call__(self, values: Mapping[str, int]) -> int:
        match self.operator:
            case "always":
                return self.state
            case "copy":
                return values[self.variable]
            case "is":
                return int(values[self.variable] == self.state)
            case "not":
                return 1 - self.parts[0](values)
            case "and":
                return int(all(part(values) for part in self.parts))
            case "or":
                return int(any(part(values) for part in self.parts))
            case "xor":
                return sum(part(values) for part in self.parts) % 2


@dataclass(frozen=True)
class Equation:
    variable: str
    rule: Rule
    text: str


@dataclass(frozen=True)
class Fact:
    """A weighted sum of probabilities under one condition, compared with a number that may be rounded.

    With a `contrast`, that is what is compared, and the sum is only its first risk.
    """

    weights: tuple[tuple[Fraction, Event], ...]
    given: Event
    operator: str  # =, <= or >=
    value: Fraction
    slack: Fraction = Fraction(0)
    text: str = ""
    contrast: Contrast | None = None
    sample: int = 0  # how many units were counted, or 0 for a fact about the population

    @classmethod
    def that(cls, probability: Probability, value: Fraction) -> "Fact":
        return cls(((Fraction(1), probability.event),), probability.given, "=", value)

    @lazy
    def probability(self) -> Probability | None:
        """The probability that the fact is about, where it is about just one."""
        plain = len(self.weights) == 1 and self.weights[0][0] == 1 and self.contrast is None
        return Probability(self.weights[0][1], self.given) if plain else None

    def terms(self) -> list[Probability]:
        if self.contrast:
            return [self.contrast.first, self.contrast.second]
        return [Probability(event, self.given) for _, event in self.weights]


@dataclass(frozen=True)
class Assumption:
    """`monotonic` or `constant_effect`, about an outcome with and without its cause."""

    kind: str
    cause: str
    treated: Outcome
    untreated: Outcome
    text: str


Statement: TypeAlias = Fact | Equation | Assumption


class GraphFact(NamedTuple):
    """The stated answer to a question about the graph."""

    question: GraphQuestion
    holds: bool
    text: str


@dataclass(frozen=True)
class UnknownGraph:
    """What is known of a graph that is not given, and what is asked of it."""

    facts: tuple[GraphFact, ...]
    complete: bool  # every independence that is not listed fails
    claim: Claim
    follows: bool  # the question is whether the claim follows from the facts, not whether it is true


@dataclass(frozen=True)
class ParsedProblem:
    states: Mapping[str, tuple[str, ...]]
    graph: Graph[str]
    unobserved: frozenset[str]
    open_ended: frozenset[str]  # unobserved variables that may have any number of states
    statements: tuple[Statement, ...]
    query: Query
    unknown: UnknownGraph | None = None  # with it, `graph` has the variables and says nothing of the edges


def probabilities(query: Query) -> Iterator[Probability]:
    """Every probability in the query."""
    if isinstance(query, Probability):
        yield query
    for part in _parts(query):
        yield from probabilities(part)


def shorthands(query: Query) -> Iterator[Shorthand]:
    if isinstance(query, Shorthand):
        yield query
    for part in _parts(query):
        yield from shorthands(part)


def divisors(query: Query) -> Iterator[Quantity]:
    if isinstance(query, Product):
        yield from (factor for power, factor in query.factors if power < 0)
    for part in _parts(query):
        yield from divisors(part)


def _parts(query: Query) -> tuple[Query, ...]:
    match query:
        case Sum(parts) | Product(parts):
            return tuple(part for _, part in parts)
        case End(of=part) | Shorthand(meaning=part):
            return (part,)
        case Comparison(left, _, right):
            return left, right
        case Logic(_, claims):
            return claims
    return ()
