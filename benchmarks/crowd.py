"""Many requests at the same moment, for a mock model that takes a second, and /healthz meanwhile."""

import sys
import threading
import time
from collections import Counter
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from statistics import median

from harness import arguments, check, connect, request, server, timed_request
from mock_model import mock_model

MOST_MILLISECONDS_FOR_HEALTHZ = 100


def crowd(port: int, count: int) -> Counter[int]:
    together = threading.Barrier(count)

    def ask(number: int) -> int:
        together.wait()
        return request(connect(port), "/v1/ask", {"question": f"Does lever {number} move it?", "method": "io"})[0]

    with ThreadPoolExecutor(count) as pool:
        return Counter(pool.map(ask, range(count)))


def main() -> bool:
    parser = arguments(__doc__, data=False)
    parser.add_argument("--requests", type=int, default=200)
    count = parser.parse_args().requests
    with mock_model() as url, server(OPENAI_BASE_URL=url, WHYSO_MODEL="1") as (port, _):
        for method in ("builtin", "io"):  # Waits for what the server loads at its start.
            timed_request(connect(port), "/v1/ask", {"question": "Does the lever move it?", "method": method})
        # In another process, or the probe would be timing its own wait behind the crowd's threads.
        with ProcessPoolExecutor(1) as pool:
            asked, health, probe = pool.submit(crowd, port, count), [], connect(port)
            started = time.perf_counter()
            while not asked.done():
                health.append(timed_request(probe, "/healthz"))
                time.sleep(0.02)
            seconds = time.perf_counter() - started
    statuses = asked.result()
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
