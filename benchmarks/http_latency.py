"""CLadder questions over HTTP on loopback, one at a time, none of them twice."""

import sys
from statistics import median, quantiles

from harness import arguments, check, connect, server, shuffled_questions, timed_request

MOST_MILLISECONDS = 25


def main() -> bool:
    parser = arguments(__doc__)
    parser.add_argument("--questions", type=int, default=500)
    options = parser.parse_args()
    first, *questions = list(dict.fromkeys(shuffled_questions(options.data)))[: options.questions + 1]
    with server() as (port, _):
        connection = connect(port)
        timed_request(connection, "/v1/ask", {"question": first})  # Waits for the weights.
        times = [timed_request(connection, "/v1/ask", {"question": question}) for question in questions]
    figure = f"median {median(times):.1f} ms, 95th percentile {quantiles(times, n=20)[-1]:.1f} ms of {len(times):,}"
    return check("POST /v1/ask", figure, f"{MOST_MILLISECONDS} ms", median(times) <= MOST_MILLISECONDS)


if __name__ == "__main__":
    sys.exit(not main())
