"""CLadder questions a second over HTTP on loopback, from several clients, each answer stored and no question twice."""

import json
import sys
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from itertools import takewhile
from statistics import median

import psutil
from harness import arguments, check, connect, request, server, shuffled_questions, timed_request

LEAST_A_SECOND = 80
WARM_UP_SECONDS = 10


def ask_for(seconds: float, port: int, clients: int, questions: Iterator[str]) -> list[float]:
    deadline = time.perf_counter() + seconds

    def client(_: int) -> list[float]:
        connection, in_time = connect(port), takewhile(lambda _: time.perf_counter() < deadline, questions)
        return [timed_request(connection, "/v1/ask", {"question": question}) for question in in_time]

    with ThreadPoolExecutor(clients) as pool:
        return [milliseconds for times in pool.map(client, range(clients)) for milliseconds in times]


def stored(port: int) -> int:
    connection, count, query = connect(port), 0, ""
    while True:
        page = json.loads(request(connection, f"/v1/runs?limit=200{query}")[1])
        count, query = count + len(page["runs"]), f"&after={page['next']}"
        if page["next"] is None:
            return count


def main() -> bool:
    parser = arguments(__doc__)
    parser.add_argument("--seconds", type=float, default=30)
    parser.add_argument("--clients", type=int, default=8)
    options = parser.parse_args()
    questions = iter(list(dict.fromkeys(shuffled_questions(options.data))))
    with server() as (port, process_id):
        early = ask_for(WARM_UP_SECONDS, port, options.clients, questions)
        processes = [parent := psutil.Process(process_id), *parent.children()]

        def busy_seconds() -> float:
            return sum(sum(process.cpu_times()[:2]) for process in processes)

        started, busy = time.perf_counter(), busy_seconds()
        times = ask_for(options.seconds, port, options.clients, questions)
        rate, busy = len(times) / (time.perf_counter() - started), busy_seconds() - busy
        megabytes = sum(process.memory_info().rss for process in processes) / 1e6
        missing = len(early) + len(times) - stored(port)
    figure = (
        f"{rate:.0f} a second over {len(times):,}, median {median(times):.0f} ms, {missing} not stored; "
        f"{1000 * busy / len(times):.1f} ms of CPU each, {megabytes:.0f} MB in all processes"
    )
    met = rate >= LEAST_A_SECOND and not missing
    return check(f"POST /v1/ask from {options.clients} clients", figure, f"{LEAST_A_SECOND} a second", met)


if __name__ == "__main__":
    sys.exit(not main())
