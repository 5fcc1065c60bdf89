"""`whyso eval` as a user runs it: its rate with no model and with a mock one, and its memory at ten times the size."""

import json
import os
import resource
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from itertools import cycle, islice
from pathlib import Path

import psutil
from harness import WHYSO, arguments, check, shuffled_questions
from mock_model import mock_model

QUESTIONS, MOST_SECONDS = 10_000, 60
MOST_GROWTH = 1.5
MODEL_SECONDS, CONCURRENCY, ROUNDS, LEAST_SHARE = 0.5, 32, 150, 90


@dataclass
class Measured:
    """Memory is the peak resident size in MB: of the command's own process, and with its workers."""

    seconds: float
    processor_seconds: float
    own_memory: float
    memory: float
    report_mb: float


def measure(texts: Iterable[str], folder: Path, *options: str, **env: str) -> Measured:
    folder.mkdir()
    with (folder / "questions.jsonl").open("w") as file:
        file.writelines(json.dumps({"question": text, "answer": "yes"}) + "\n" for text in texts)
    command = [WHYSO, "eval", "questions", folder / "questions.jsonl", "--out", folder / "out", *options]
    before, started, own, whole = _processor_seconds(), time.monotonic(), 0, 0
    with psutil.Popen(command, env=os.environ | env, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as process:
        while process.poll() is None:
            with suppress(psutil.Error):
                sizes = [member.memory_info().rss for member in (process, *process.children())]
                own, whole = max(own, sizes[0]), max(whole, sum(sizes))
            time.sleep(0.2)
    if process.returncode:
        sys.exit(f"{' '.join(map(str, command))} exited with {process.returncode}")
    report = (folder / "out/report.html").stat().st_size
    return Measured(time.monotonic() - started, _processor_seconds() - before, own / 1e6, whole / 1e6, report / 1e6)


def _processor_seconds() -> float:
    return sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])


def short_questions(count: int) -> Iterator[str]:
    """All different, and among the quickest to answer."""
    for number in range(count):
        first, second = divmod(number, 997)
        yield (
            f"The probability of traffic given rain is {first / 10 + 40:.1f}%. The probability of traffic given no "
            f"rain is {second / 10 + 0.1:.1f}%. Is the chance of traffic larger when observing rain?"
        )


def rate(scratch: Path, data: Path, count: int) -> bool:
    run = measure(
        islice(cycle(shuffled_questions(data)), count), scratch / "rate", "--method=builtin", "--concurrency=2"
    )
    figure = f"{run.seconds:.0f} s, {run.processor_seconds:.0f} s of processor time"
    most = MOST_SECONDS * count / QUESTIONS
    return check(f"{count:,} CLadder questions", figure, f"{most:g} s", run.seconds <= most)


def model(scratch: Path) -> bool:
    count = CONCURRENCY * ROUNDS
    with mock_model() as url:
        options = "--method=io", f"--model={MODEL_SECONDS}", f"--concurrency={CONCURRENCY}"
        run = measure(short_questions(count), scratch / "model", *options, OPENAI_BASE_URL=url, WHYSO_CACHE="0")
    share = 100 * ROUNDS * MODEL_SECONDS / run.seconds
    figure = f"{share:.0f}% of the ideal rate, from start to exit; {run.processor_seconds:.0f} s of processor time"
    return check(f"{count:,} questions for a mock model", figure, f"{LEAST_SHARE}%", share >= LEAST_SHARE)


def memory(scratch: Path, count: int) -> bool:
    runs = []
    for size in (count, 10 * count):
        runs.append(measure(short_questions(size), scratch / str(size), "--method=builtin", "--concurrency=2"))
        print(f"     {size:,} short questions: {runs[-1]}", flush=True)
    growth = max(runs[1].memory / runs[0].memory, runs[1].own_memory / runs[0].own_memory)
    return check("memory at ten times the size", f"{growth:.2f} times", f"{MOST_GROWTH} times", growth <= MOST_GROWTH)


def main() -> bool:
    parser = arguments(__doc__)
    parser.add_argument("--only", choices=["rate", "model", "memory"], help="memory is long, and runs only if named")
    parser.add_argument("--count", type=int, default=QUESTIONS, help="questions of rate, and of memory's smaller run")
    parser.add_argument("--keep", type=Path, help="an empty folder in which to leave the runs")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as temporary:
        scratch = options.keep or Path(temporary)
        parts = {
            "rate": lambda: rate(scratch, options.data, options.count),
            "model": lambda: model(scratch),
            "memory": lambda: memory(scratch, options.count),
        }
        met = [parts[name]() for name in ([options.only] if options.only else ["rate", "model"])]
    return all(met)


if __name__ == "__main__":
    sys.exit(not main())
