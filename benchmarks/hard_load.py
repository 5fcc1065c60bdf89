"""How long a hard problem takes over HTTP, and how an easy request fares beside several of them."""

import sys
from concurrent.futures import ThreadPoolExecutor
from statistics import median
from typing import Any

from harness import arguments, check, connect, server, shuffled_questions, timed_request

from whyso.problem.limits import SOLVE_SECONDS

HARD_AT_ONCE = 4
MOST_SECONDS_FOR_A_HARD_PROBLEM = 2 * SOLVE_SECONDS
MOST_MILLISECONDS_BESIDE_THEM = 1000


def hard_problem(size: int = 9) -> dict[str, Any]:
    """A dense, confounded graph with facts that tie it together and pin nothing."""
    pairs = [(first, second) for second in range(size) for first in range(max(second - 3, 0), second)]
    return {
        "graph": [f"V{a} -> V{b}" for a, b in pairs] + [f"V{n} <-> V{n + 2}" for n in range(size - 2)],
        "facts": [f"P(V{b}=1 | V{a}=1) = 0.{45 + (a + b) % 10}" for a, b in pairs],
        "query": f"PNS(V1 -> V{size - 1})",
    }


def main() -> bool:
    questions = iter(shuffled_questions(arguments(__doc__).parse_args().data))
    with server() as (port, _), ThreadPoolExecutor(HARD_AT_ONCE) as pool:
        connection = connect(port)
        timed_request(connection, "/v1/ask", {"question": next(questions)})  # Waits for the weights.
        hard = [pool.submit(timed_request, connect(port), "/v1/solve", hard_problem()) for _ in range(HARD_AT_ONCE)]
        easy = []
        while not easy or not all(request.done() for request in hard):
            easy.append(timed_request(connection, "/v1/ask", {"question": next(questions)}))
        slowest = max(request.result() for request in hard) / 1000
    met = [
        check(
            f"{HARD_AT_ONCE} hard problems at once",
            f"{slowest:.1f} s at most",
            f"{MOST_SECONDS_FOR_A_HARD_PROBLEM:g} s",
            slowest <= MOST_SECONDS_FOR_A_HARD_PROBLEM,
        ),
        check(
            "POST /v1/ask beside them",
            f"median {median(easy):.0f} ms of {len(easy)}",
            f"{MOST_MILLISECONDS_BESIDE_THEM} ms",
            median(easy) <= MOST_MILLISECONDS_BESIDE_THEM,
        ),
    ]
    return all(met)


if __name__ == "__main__":
    sys.exit(not main())
