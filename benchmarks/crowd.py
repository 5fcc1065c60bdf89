"""Many requests at the same moment, for a mock model that takes a second, and /healthz meanwhile."""

import sys
import threading
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from statistics import median

from harness import arguments, check, connect, request, server, timed_request
from mock_model import mock_model

MOST_MILLISECONDS_FOR_HEALTHZ = 100


def main() -> bool:
    parser = arguments(__doc__, data=False)
    parser.add_argument("--requests", type=int, default=200)
    count = parser.parse_args().requests
    together = threading.Barrier(count + 1)
    with mock_model() as url, server(OPENAI_BASE_URL=url, WHYSO_MODEL="1") as (port, _):

        def ask(number: int) -> int:
            together.wait()
            return request(connect(port), "/v1/ask", {"question": f"Does lever {number} move it?", "method": "io"})[0]

        for method in ("builtin", "io"):  # Waits for what the server loads at its start.
            timed_request(connect(port), "/v1/ask", {"question": "Does the lever move it?", "method": method})
        with ThreadPoolExecutor(count) as pool:
            asked, health, probe = [pool.submit(ask, number) for number in range(count)], [], connect(port)
            together.wait()
            started = time.perf_counter()
            while not all(future.done() for future in asked):
                health.append(timed_request(probe, "/healthz"))
                time.sleep(0.02)
            seconds = time.perf_counter() - started
    statuses = Counter(future.result() for future in asked)
    met = [
        check(
            f"{count} requests at once",
            f"{statuses[200]} answered and {statuses[429]} refused with 429, in {seconds:.1f} s",
            "nothing else",
            statuses[200] > 0 and statuses[200] + statuses[429] == count,
        ),
        check(
            "GET /healthz meanwhile",
            f"median {median(health):.1f} ms, {max(health):.0f} ms at most, of {len(health)}",
            f"{MOST_MILLISECONDS_FOR_HEALTHZ} ms at most",
            max(health) < MOST_MILLISECONDS_FOR_HEALTHZ,
        ),
    ]
    return all(met)


if __name__ == "__main__":
    sys.exit(not main())
