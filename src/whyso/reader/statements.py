"""What sentences say, with every variable and state still in the words of the text."""

from dataclasses import dataclass, field
from typing import Literal, TypeAlias


class Unreadable(Exception):
    """The text cannot be read with confidence. The message quotes the part and says what would help."""


@dataclass(frozen=True)
class Said:
    text: str
    guess: str = field(default="", kw_only=True)  # what this way of reading the sentence takes for granted


@dataclass(frozen=True)
class NothingElse(Said):
    """The text lists every cause."""


@dataclass(frozen=True)
class NoConfounding(Said):
    """No common cause is hidden, though the text may leave other causes out."""


@dataclass(frozen=True)
class Effects(Said):
    causes: tuple[str, ...]
    effects: tuple[str, ...]
    present: bool = True


@dataclass(frozen=True)
class SharedCause(Said):
    """Something unnamed and unmeasured affects both."""

    names: tuple[str, ...]


@dataclass(frozen=True)
class Hidden(Said):
    names: tuple[str, ...]


@dataclass(frozen=True)
class Chance(Said):
    event: tuple[str, ...]
    given: tuple[str, ...]
    operator: str
    number: str
    population: str = ""  # who the share is of, where that may be everyone or a condition
    lead: str = ""  # a condition that opens the clause, and so may cover those after it
    tail: str = ""  # one that closes it, and so may cover those before it


@dataclass(frozen=True)
class Correlation(Said):
    names: tuple[str, ...]
    given: tuple[str, ...]


@dataclass(frozen=True)
class Mechanism(Said):
    causes: tuple[str, ...]
    joiner: str
    effects: tuple[str, ...]
    whole: bool  # said to be the only way that the effects come about


@dataclass(frozen=True)
class Observed(Said):
    states: tuple[str, ...]
    bare: bool = False  # a plain sentence, with nothing to mark it as an observation


@dataclass(frozen=True)
class Analysis(Said):
    """A numbered way to study a correlation."""

    label: str
    pair: tuple[str, ...]
    adjusted: tuple[str, ...]


Kind: TypeAlias = Literal[
    "probability", "association", "effect", "supposition", "direct", "indirect", "causes", "adjustment", "analysis",
    "necessity", "sufficiency", "necessity and sufficiency", "identifiable", "sets", "independent",
]  # fmt: skip


@dataclass(frozen=True)
class Question(Said):
    """`direction` is 1 for "more?", -1 for "less?" and 0 where a number, or a plain yes or no, is wanted."""

    kind: Kind
    effect: tuple[str, ...] = ()
    cause: tuple[str, ...] = ()
    instead: tuple[str, ...] = ()  # what the cause, or in a probability the effect, is compared with
    given: tuple[str, ...] = ()
    through: tuple[str, ...] = ()  # mediators, or what is adjusted for
    direction: int = 0
    by_name: bool = False  # cause and effect are variables, not states
    wants_number: bool = False
    analyses: tuple[str, ...] = ()


Statement: TypeAlias = (
    NothingElse
    | NoConfounding
    | Effects
    | SharedCause
    | Hidden
    | Chance
    | Correlation
    | Mechanism
    | Observed
    | Analysis
)
