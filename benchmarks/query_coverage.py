"""How often the 95% interval of a query on a table holds the true value, over tables drawn from known models."""

import sys
from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from harness import arguments, check

import whyso

LEAST, MOST = 0.92, 0.98
POPULATION = 2_000_000
SEEDS_PER_RUN = 1_000_000
Chances = dict[str, Callable[..., Any]]


class Units:
    """Each variable is 1 where its own noise is below its chance, so every unit can be run in any world."""

    def __init__(self, chances: Chances, size: int, random: np.random.Generator) -> None:
        self._chances = chances
        self._noise = {name: random.random(size) for name in chances}

    def __call__(self, **held: Any) -> dict[str, Any]:
        world: dict[str, Any] = {}
        for name, chance in self._chances.items():
            world[name] = held[name] if name in held else (self._noise[name] < chance(**world)) * 1
        return world


class Design(NamedTuple):
    """Variables named with a U are left out of the table."""

    chances: Chances
    graph: str
    query: str
    truth: Callable[[Units], float]
    rows: int
    assume: str = ""
    most: float = MOST


def effect(units: Units, among: Any = True) -> float:
    return float(np.mean(units(X=1)["Y"] - units(X=0)["Y"], where=among))


def direct(units: Units) -> float:
    natural = {name: value for name, value in units(X=0).items() if name in "MN"}
    return float(np.mean(units(X=1, **natural)["Y"] - units(X=0)["Y"]))


def indirect(units: Units) -> float:
    return float(np.mean(units(X=0, M=units(X=1)["M"])["Y"] - units(X=0)["Y"]))


def coin(**_: Any) -> float:
    return 0.5


CONFOUNDED: Chances = {
    "C": coin,
    "X": lambda C, **_: 0.2 + 0.6 * C,
    "Y": lambda C, X, **_: 0.1 + 0.5 * X + 0.5 * C - 0.35 * X * C,
}
STRATA: Chances = {
    **dict.fromkeys("ABCD", coin),
    "X": lambda A, B, C, D, **_: 0.3 + 0.1 * (A + B + C + D),
    "Y": lambda A, B, C, D, X, **_: 0.15 + 0.1 * (A + B + C + D) + 0.2 * X,
}
MEDIATED: Chances = {
    "X": coin,
    "M": lambda X, **_: 0.2 + 0.5 * X,
    "N": lambda X, **_: 0.3 + 0.4 * X,
    "Y": lambda X, M, N, **_: 0.3 - 0.2 * M + 0.2 * N - 0.1 * X + 0.6 * X * M,
}
FRONT_DOOR: Chances = {
    "U": coin,
    "X": lambda U, **_: 0.2 + 0.6 * U,
    "M": lambda X, **_: 0.15 + 0.7 * X,
    "Y": lambda M, U, **_: 0.1 + 0.2 * M + 0.2 * U + 0.36 * M * U,
}
NAPKIN: Chances = {
    "U1": coin,
    "U2": coin,
    "W": lambda U1, U2, **_: 0.1 + 0.4 * U1 + 0.4 * U2,
    "Z": lambda W, **_: 0.2 + 0.5 * W,
    "X": lambda Z, U1, **_: 0.1 + 0.4 * Z + 0.4 * U1,
    "Y": lambda X, U2, **_: 0.2 + 0.1 * X + 0.5 * U2,
}
INSTRUMENT: Chances = {
    "U": coin,
    "Z": coin,
    "X": lambda Z, U, **_: 0.1 + 0.5 * Z + 0.3 * U,
    "Y": lambda X, U, **_: 0.1 + 0.3 * X + 0.4 * U,
}
RARE: Chances = {"X": coin, "Y": lambda X, **_: 0.01 + 0.03 * X}
BACK, MEDIATORS = "X <- C -> Y, X -> Y", "X -> M -> Y, X -> N -> Y, X -> Y"
LEVER = "Z -> X -> Y, X <-> Y"

DESIGNS = {
    "average effect, one confounder": Design(CONFOUNDED, BACK, "ATE(X -> Y)", effect, 500),
    "average effect, 16 strata": Design(
        STRATA, "X -> Y" + "".join(f", X <- {name} -> Y" for name in "ABCD"), "ATE(X -> Y)", effect, 1000
    ),
    "effect on the treated": Design(CONFOUNDED, BACK, "ETT(X -> Y)", lambda u: effect(u, u()["X"] == 1), 500),
    "risk ratio": Design(CONFOUNDED, BACK, "causal_RR(X -> Y)", lambda u: u(X=1)["Y"].mean() / u(X=0)["Y"].mean(), 500),
    "direct effect, two mediators": Design(MEDIATED, MEDIATORS, "NDE(X -> Y)", direct, 1000),
    "indirect effect, with interaction": Design(MEDIATED, MEDIATORS, "NIE(X -> Y via M)", indirect, 1000),
    "front door": Design(FRONT_DOOR, "X -> M -> Y, X <-> Y", "ATE(X -> Y)", effect, 1000),
    "napkin graph": Design(NAPKIN, "W -> Z -> X -> Y, X <-> W <-> Y", "ATE(X -> Y)", effect, 1000),
    "probability of necessity, monotonic": Design(
        CONFOUNDED, BACK, "PN(X -> Y)", lambda u: effect(u, u()["X"] * u()["Y"] == 1), 1000, "monotonic(X -> Y)"
    ),
    "effect among compliers": Design(
        INSTRUMENT,
        LEVER,
        "LATE(X -> Y by Z)",
        lambda u: effect(u, u(Z=1)["X"] > u(Z=0)["X"]),
        1000,
        "monotonic(Z -> X)",
    ),
    # With counts this small, no interval can keep close to 95%, so these need only be wide enough.
    "20 rows": Design(CONFOUNDED, BACK, "ATE(X -> Y)", effect, 20, most=1),
    "a rare outcome, often with a count of 0": Design(RARE, "X -> Y", "ATE(X -> Y)", effect, 150, most=1),
}


def covers(design: Design, truth: float, seed: int) -> bool:
    """An answer with no interval counts as a miss."""
    world = Units(design.chances, design.rows, np.random.default_rng(seed))()
    data = pd.DataFrame({name: values for name, values in world.items() if "U" not in name})
    ends = whyso.estimate(data, graph=design.graph, query=design.query, assume=design.assume, seed=seed).interval
    return bool(ends) and (ends[0] is None or ends[0] <= truth) and (ends[1] is None or truth <= ends[1])


def main() -> bool:
    parser = arguments(__doc__, data=False)
    parser.add_argument("--samples", type=int, default=500, help="how many tables to draw for each design")
    parser.add_argument("--seed", type=int, default=1, help="runs with different seeds share no table")
    parser.add_argument("--only", default="", help="run only the designs whose names hold this text")
    options, passed = parser.parse_args(), []
    samples, first = options.samples, options.seed * SEEDS_PER_RUN
    for name, design in DESIGNS.items():
        if options.only not in name:
            continue
        truth = design.truth(Units(design.chances, POPULATION, np.random.default_rng(0)))
        share = sum(covers(design, truth, first + index) for index in range(samples)) / samples
        target = f"{LEAST:.0%} to {design.most:.0%}"
        passed.append(check(name, f"{share:.1%} of {samples}", target, LEAST <= share <= design.most))
    return all(passed)


if __name__ == "__main__":
    sys.exit(not main())
