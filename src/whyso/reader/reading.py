"""What a text was read to say, with each phrase replaced by its variable and state."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from whyso.problem.answer import Step
from whyso.reader.statements import Kind

Edge = tuple[str, str]
Purpose = Literal["adjustment", "backdoor", "frontdoor", "instrument"]


class State(NamedTuple):
    variable: str
    value: int

    @property
    def other(self) -> "State":
        return State(self.variable, 1 - self.value)


class Wording(NamedTuple):
    """A variable's title and states in the text's words, and its states in the notation."""

    title: str
    phrases: tuple[str, ...]
    labels: tuple[str, ...]


class StatedChance(NamedTuple):
    event: tuple[State, ...]
    given: tuple[State, ...]
    line: str


class StatedRule(NamedTuple):
    variable: str
    inputs: frozenset[str]
    line: str
    whole: bool


class Option(NamedTuple):
    label: str  # empty for the one set of a yes/no question
    members: tuple[str, ...]


@dataclass(frozen=True)
class SetsAsked:
    purpose: Purpose
    size: str  # "minimal", "maximal" or empty
    options: tuple[Option, ...]  # with none, the sets are to be listed


@dataclass(frozen=True)
class Asked:
    kind: Kind
    effect: tuple[State, ...]
    cause: State | None
    instead: State | None
    given: tuple[State, ...]
    through: tuple[str, ...]
    direction: int
    wants_number: bool
    other_adjustment: tuple[str, ...] = ()  # what `through` is compared with, in a question about two analyses
    unranked: tuple[str, ...] = ()  # variables of which the text does not say which state is more
    compares_methods: bool = False
    held: tuple[State, ...] = ()  # what is set along with the cause
    wants_change: bool = False  # a supposition is compared with what really happens
    end: str = ""  # "lower" or "upper", where one bound is wanted
    sets: SetsAsked | None = None
    threshold: str = ""  # the number that a probability is compared with
    or_equal: bool = False  # reaching that number is enough
    scale: str = ""  # "RR" or "OR", where a contrast is a ratio
    by: str = ""  # the instrument, where the effect among compliers is wanted


@dataclass
class Reading:
    variables: dict[str, Wording]
    question: str
    asked: Asked
    closed: bool = False  # the text says that it lists every cause
    unconfounded: bool = False  # it says that no common cause is hidden
    no_other_way: bool = False  # it rules out some effects without naming them, as "only through" does
    graphed: set[str] = field(default_factory=set)  # variables whose causes and effects the text states
    edges: list[Edge] = field(default_factory=list)
    absent: set[Edge] = field(default_factory=set)
    confounded: list[Edge] = field(default_factory=list)
    unobserved: list[str] = field(default_factory=list)
    chances: list[StatedChance] = field(default_factory=list)
    rules: list[StatedRule] = field(default_factory=list)
    correlated: list[frozenset[str]] = field(default_factory=list)  # only within a selected group
    assume: list[str] = field(default_factory=list)  # what the text itself assumes, in the notation
    effect_varies: bool = False  # the text rules out a constant effect
    is_free: bool = False  # read from free wording, which is the least sure way
    guesses: list[str] = field(default_factory=list)  # what the reading takes for granted about the words
    steps: list[Step] = field(default_factory=list)

    def notation(self, *states: State) -> str:
        return ", ".join(f"{state.variable}={self.variables[state.variable].labels[state.value]}" for state in states)

    def probability(self, event: str, given: tuple[State, ...]) -> str:
        return f"P({event}{' | ' if given else ''}{self.notation(*given)})"

    def words(self, *states: State) -> str:
        return " and ".join(f'"{self.variables[state.variable].phrases[state.value]}"' for state in states)

    def title(self, *names: str) -> str:
        return " and ".join(f'"{self.variables[name].title}"' for name in names)


def descendants(edges: Iterable[Edge], variable: str) -> set[str]:
    effects: dict[str, list[str]] = {}
    for cause, effect in edges:
        effects.setdefault(cause, []).append(effect)
    found = [variable]
    for reached in found:
        found += effects.pop(reached, [])
    return set(found)
