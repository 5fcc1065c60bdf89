"""How often the 95% interval from counts holds the true value, over samples drawn from known populations."""

import json
import sys
from collections.abc import Callable
from functools import cache
from typing import Any, NamedTuple

import numpy as np
from harness import arguments, check

import whyso

LEAST_COVERAGE = 0.95
random = np.random.default_rng(0)


class Design(NamedTuple):
    graph: list[str]
    draw: Callable[[], list[str]]
    query: str
    truth: float
    assume: tuple[str, ...] = ()


def count(event: str, share: float, size: int) -> list[str]:
    return [f"P({event}) = {random.binomial(size, share)} of {size}"] if size else []


def arms(treated: float, untreated: float, size: int) -> Callable[[], list[str]]:
    return lambda: count("Y | X", treated, size) + count("Y | not X", untreated, size)


def cells(shares: list[float], size: int, given: str = "") -> list[str]:
    events = ["X, Y", "X, not Y", "not X, Y", "not X, not Y"]
    return [f"P({e}{given}) = {n} of {size}" for e, n in zip(events, random.multinomial(size, shares), strict=True)]


def strata(size: int, uptake: tuple[float, float]) -> list[str]:
    """The average effect is 0.4 * 0.3 + 0.6 * 0.05."""
    within = random.binomial(size, 0.4)
    facts = [f"P(Z) = {within} of {size}"]
    for group, n, share, risks in (
        ("Z", within, uptake[0], (0.8, 0.5)),
        ("not Z", size - within, uptake[1], (0.1, 0.05)),
    ):
        treated = random.binomial(n, share)
        facts += [f"P(X | {group}) = {treated} of {n}"] if n else []
        facts += count(f"Y | X, {group}", risks[0], treated) + count(f"Y | not X, {group}", risks[1], n - treated)
    return facts


def encouraged(size: int, compliers: float) -> list[str]:
    """Uptake and outcome are counted on the same units. Always-takers are 0.1, and the effect on compliers is 0.4."""
    never, facts = 0.9 - compliers, []
    urged = [0.09 + 0.6 * compliers, 0.01 + 0.4 * compliers, 0.3 * never, 0.7 * never]
    left = [0.09, 0.01, 0.3 * never + 0.2 * compliers, 0.7 * never + 0.8 * compliers]
    for group, shares in ("Z", urged), ("not Z", left):
        both, took, had, _ = random.multinomial(size, shares)
        facts += [f"P(X | {group}) = {both + took} of {size}", f"P(Y | {group}) = {both + had} of {size}"]
    return facts


PLAIN, HIDDEN, LEVER = ["X -> Y"], ["X -> Y", "X <-> Y"], ["Z -> X -> Y", "X <-> Y"]
ATE, LATE, NO_DEFIERS = "ATE(X -> Y)", "LATE(X -> Y by Z)", ("monotonic(Z -> X)",)
DESIGNS = {
    "difference, 3 a side": Design(PLAIN, arms(0.6, 0.4, 3), ATE, 0.2),
    "difference, 20 a side, mostly 0 of 20": Design(PLAIN, arms(0.03, 0.01, 20), ATE, 0.02),
    "difference, 1,000 a side": Design(PLAIN, arms(0.5, 0.45, 1000), ATE, 0.05),
    "risk ratio, 30 a side": Design(PLAIN, arms(0.3, 0.05, 30), "causal_RR(X -> Y)", 6),
    "odds ratio from four cells, 60": Design(HIDDEN, lambda: cells([0.3, 0.2, 0.1, 0.4], 60), "observed_OR(X -> Y)", 6),
    "adjusted effect, 40": Design(["X <- Z -> Y", *PLAIN], lambda: strata(40, (0.7, 0.3)), ATE, 0.15),
    "adjusted effect, 1,000": Design(["X <- Z -> Y", *PLAIN], lambda: strata(1000, (0.7, 0.3)), ATE, 0.15),
    "counts that break an independence, 200": Design(["Z -> Y", *PLAIN], lambda: strata(200, (0.5, 0.5)), ATE, 0.15),
    "truth at the lower bound of PN, 50 a side": Design(PLAIN, arms(0.5, 0.2, 50), "PN(X -> Y)", 0.6),
    "PN, monotonic, 50 a side": Design(PLAIN, arms(0.25, 0.2, 50), "PN(X -> Y)", 0.2, ("monotonic(X -> Y)",)),
    "truth at a confounded bound, 40": Design(HIDDEN, lambda: cells([0.3, 0.2, 0.1, 0.4], 40), ATE, 0.7),
    "compliers, 200 a side": Design(LEVER, lambda: encouraged(200, 0.5), LATE, 0.4, NO_DEFIERS),
    "compliers, weak instrument, 100 a side": Design(LEVER, lambda: encouraged(100, 0.1), LATE, 0.4, NO_DEFIERS),
}


@cache
def interval(problem: str) -> Any:
    return whyso.solve(json.loads(problem)).interval


def covers(design: Design) -> bool:
    """An answer with no interval counts as a miss."""
    problem = {"graph": design.graph, "facts": design.draw(), "assume": design.assume, "query": design.query}
    ends = interval(json.dumps(problem))
    return bool(ends) and (ends[0] is None or ends[0] <= design.truth) and (ends[1] is None or design.truth <= ends[1])


def main() -> bool:
    parser = arguments(__doc__, data=False)
    parser.add_argument("--samples", type=int, default=400, help="how many to draw for each design")
    samples = parser.parse_args().samples
    # A design fails only if it falls short by more than the simulation's own error.
    least = LEAST_COVERAGE - 2 * (LEAST_COVERAGE * (1 - LEAST_COVERAGE) / samples) ** 0.5
    passed = []
    for name, design in DESIGNS.items():
        share = sum(covers(design) for _ in range(samples)) / samples
        passed.append(check(name, f"{share:.1%} of {samples}", f"{LEAST_COVERAGE:.0%}", share >= least))
    return all(passed)


if __name__ == "__main__":
    sys.exit(not main())
