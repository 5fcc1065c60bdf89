"""A new process for `whyso ask` against one that only imports DoWhy, and for `whyso --help`."""

import subprocess
import sys
import time
from pathlib import Path
from statistics import median

from harness import ROOT, WHYSO, arguments, check

MOST_SECONDS_FOR_HELP = 0.4


def seconds(command: list[str | Path]) -> float:
    started = time.perf_counter()
    subprocess.run(command, stdout=subprocess.DEVNULL, check=True)
    return time.perf_counter() - started


def main() -> bool:
    parser = arguments(__doc__, data=False, dowhy=True)
    parser.add_argument("--runs", type=int, default=7)
    options = parser.parse_args()
    question = (ROOT / "examples/question.txt").read_text()
    commands = [[WHYSO, "ask", question], [options.dowhy, "-c", "import dowhy"], [WHYSO, "--help"]]
    # The commands take turns, so that a busy moment falls on all. The first round downloads and compiles.
    rounds = [[seconds(command) for command in commands] for _ in range(options.runs + 1)][1:]
    asking, importing, helping = (median(times) for times in zip(*rounds, strict=True))
    met = [
        check("whyso ask, cold", f"{asking:.2f} s", f"below `import dowhy`, {importing:.2f} s", asking < importing),
        check("whyso --help", f"{helping:.2f} s", f"{MOST_SECONDS_FOR_HELP} s", helping <= MOST_SECONDS_FOR_HELP),
    ]
    return all(met)


if __name__ == "__main__":
    sys.exit(not main())
