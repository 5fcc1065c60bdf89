"""What whyso adds to a model call, and ten chains against one, with a mock model in another process on loopback."""

import json
import os
import sys
import time
from collections.abc import Callable
from statistics import median
from urllib.parse import urlsplit

from harness import ROOT, arguments, check, connect, timed_request
from mock_model import mock_model

import whyso

MOST_MILLISECONDS_A_CALL = 10
MOST_FOR_TEN_CHAINS = 1.5
QUESTION = (ROOT / "examples/question.txt").read_text()


def milliseconds_a_call(method: str, latency: float = 0, samples: int | None = None) -> float:
    started = time.perf_counter()
    answer = whyso.ask(QUESTION, method=method, model=str(latency), samples=samples)
    elapsed = 1000 * (time.perf_counter() - started)
    if answer.answer != "yes":
        sys.exit(f"{method} did not take the mock's replies: {json.dumps(answer.explanation)}")
    return elapsed / answer.usage.model_calls


def medians(runs: int, *measures: Callable[[], float]) -> list[float]:
    # They take turns, so that a busy moment falls on all. The first round loads and connects.
    rounds = [[measure() for measure in measures] for _ in range(runs + 1)][1:]
    return [median(times) for times in zip(*rounds, strict=True)]


def overhead(url: str, runs: int) -> list[bool]:
    """All of `ask`, LangGraph and the OpenAI client included, less a bare HTTP request to the same mock."""
    parts = urlsplit(url)
    connection = connect(parts.port)
    body = {"model": "0", "messages": [{"role": "user", "content": QUESTION}]}
    methods = ["io", "cot", "causal-cot", "causal-tot"]
    bare, *times = medians(
        runs,
        lambda: timed_request(connection, f"{parts.path}/chat/completions", body),
        *(lambda method=method: milliseconds_a_call(method) for method in methods),
    )
    target = MOST_MILLISECONDS_A_CALL
    return [
        check(f"overhead of {method}", f"{taken - bare:.1f} ms a call", f"{target} ms", taken - bare <= target)
        for method, taken in zip(methods, times, strict=True)
    ]


def chains(latency: float, runs: int) -> bool:
    one, ten = medians(runs, *(lambda n=n: n * milliseconds_a_call("self-consistency", latency, n) for n in (1, 10)))
    figure = f"{ten / one:.2f} times: {ten:.0f} ms against {one:.0f} ms"
    measure = f"10 chains against 1, at {1000 * latency:.0f} ms a reply"
    return check(measure, figure, f"{MOST_FOR_TEN_CHAINS} times", ten / one <= MOST_FOR_TEN_CHAINS)


def main() -> bool:
    parser = arguments(__doc__, data=False)
    parser.add_argument("--runs", type=int, default=200)
    parser.add_argument("--latency", type=float, default=0.2, help="seconds that the mock takes over a chain")
    options = parser.parse_args()
    for name in [name for name in os.environ if name.startswith(("WHYSO_", "OPENAI_", "LANGSMITH_", "LANGCHAIN_"))]:
        del os.environ[name]
    with mock_model() as url:
        os.environ["OPENAI_BASE_URL"] = url
        return all([*overhead(url, options.runs), chains(options.latency, max(options.runs // 10, 1))])


if __name__ == "__main__":
    sys.exit(not main())
