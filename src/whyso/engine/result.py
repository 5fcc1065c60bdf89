"""What the engine found, with structured reasons."""

from dataclasses import dataclass, field
from typing import Literal

from whyso.engine.bounder import Limit
from whyso.engine.intervals import Interval
from whyso.engine.measure import Measure
from whyso.engine.reversal import Reversal
from whyso.problem.syntax import Comparison, Fact, GraphQuestion, Probability, Quantity, Statement


@dataclass
class Result:
    status: Literal["solved", "undetermined", "inconsistent"] = "undetermined"
    holds: bool | None = None
    value: float | None = None
    bounds: Interval | None = None
    sharp: bool | None = None
    fragile: bool = False
    sets: list[list[str]] | None = None
    all_sets: bool = True  # false where a limit cut the list short
    measures: dict[Quantity, Measure] = field(default_factory=dict)
    findings: dict[Comparison | GraphQuestion, bool | None] = field(default_factory=dict)
    kept: tuple[str, ...] = ()  # the variables that the calculation is over
    undefined: bool = False
    missing: list[Probability] = field(default_factory=list)
    searched: bool = False  # whether the search for missing facts ran to its end
    clash: list[Statement] = field(default_factory=list)
    moved: list[tuple[Fact, Fact]] = field(default_factory=list)  # as written, and as used
    as_ranges: bool = False  # the facts fit only within rounding, and were used as ranges
    agrees_within_rounding: bool = False  # equivalent estimands gave slightly different values
    relaxed: list[str] = field(default_factory=list)  # facts of which only linear consequences were used
    reversal: Reversal | None = None
    interval: Interval | None = None  # at 95%, of the quantity that `bounds` is for
    intervals: dict[Quantity, Interval] = field(default_factory=dict)
    by_ranges: bool = False  # some interval is of the cautious kind
    within_chance: list[Comparison] = field(default_factory=list)  # settled as counted, but not by the interval
    counts_used: list[Fact] | None = None  # where the counts did not fit together as they stand
    limits: set[Limit] = field(default_factory=set)
    unchecked: bool = False  # a limit kept the statements from being checked against each other
