"""What a question about a table says, whoever read it, and the request that comes of it."""

from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from whyso.problem.answer import Step
from whyso.problem.estimates import EstimateRequest

Direction = Literal["raises", "lowers", "changes", "causes", "improves", "worsens"]
Edge = tuple[str, str]


class Unplaced(Exception):
    """Some words bear on the question and cannot be used. The message quotes them, and never a cell of the table."""


class State(NamedTuple):
    """A column, with the value that the words pick out or, if `negated`, rule out."""

    column: str
    label: str | None = None
    negated: bool = False


class Claim(NamedTuple):
    """What a yes/no question asks of the effect."""

    direction: Direction
    negated: bool = False


@dataclass
class Asked:
    treatment: State | None = None
    outcome: State | None = None
    control: State | None = None
    on_treated: bool = False
    claim: Claim | None = None
    query: str | None = None


@dataclass
class Known:
    """What is said of how the data came about. `links` are hidden common causes, and `drawn` means with arrows."""

    edges: list[Edge] = field(default_factory=list)
    links: list[Edge] = field(default_factory=list)
    absent: list[Edge] = field(default_factory=list)
    drawn: bool = False
    unobserved: list[str] = field(default_factory=list)
    adjust: list[str] = field(default_factory=list)
    confounders: list[str] = field(default_factory=list)
    instruments: list[str] = field(default_factory=list)
    randomized: list[str] = field(default_factory=list)
    not_randomized: list[str] = field(default_factory=list)
    experiment: bool = False
    unconfounded: bool = False
    assume: list[str] = field(default_factory=list)


@dataclass
class Reading:
    """`no_design` and `no_verdict` say why, where the words seem to give one and do not."""

    request: EstimateRequest
    claim: Claim | None = None
    assumptions: list[str] = field(default_factory=list)
    steps: list[Step] = field(default_factory=list)
    no_design: str = ""
    no_verdict: str = ""

    @property
    def has_design(self) -> bool:
        request = self.request
        return bool(request.graph or request.adjust or request.instrument or request.randomized)
