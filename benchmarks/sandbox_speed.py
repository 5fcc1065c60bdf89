"""A DoWhy estimate in a warm container against a new one, and the warm one's rate and memory over many programs."""

import asyncio
import statistics
import sys
import time

from harness import arguments, check

from whyso import WhysoError
from whyso.sandbox.engine import connect
from whyso.sandbox.pool import Pool
from whyso.sandbox.settings import SandboxSettings

LEAST_SPEEDUP = 30
LEAST_PROGRAMS_A_SECOND = 10
MOST_GROWTH_PERCENT = 2
NEW_CONTAINERS = 5
# Z confounds X and Y, and X adds `lift` hundredths to the chance of Y at either value of Z.
PROGRAM = """
import socket

import networkx as nx
import pandas as pd
from dowhy import CausalModel

rows = []
for z, x, hundreds in [(0, 0, 4), (0, 1, 1), (1, 0, 2), (1, 1, 3)]:
    events = 10 + 30 * z + {lift} * x
    rows += ([(z, x, 1)] * events + [(z, x, 0)] * (100 - events)) * hundreds
table = pd.DataFrame(rows, columns=["Z", "X", "Y"])
model = CausalModel(table, "X", "Y", graph=nx.DiGraph([("Z", "X"), ("Z", "Y"), ("X", "Y")]))
estimate = model.estimate_effect(model.identify_effect(), method_name="backdoor.linear_regression")
print(socket.gethostname(), estimate.value)
"""


async def timed(pool: Pool, number: int) -> tuple[float, str]:
    """The seconds that the caller waits, and the container's id. A wrong result ends the benchmark."""
    lift = 1 + number % 50
    started = time.perf_counter()
    run = await pool.run(PROGRAM.format(lift=lift))
    seconds = time.perf_counter() - started
    if run.failure or abs(float(run.output.split()[1]) - lift / 100) > 1e-9:
        sys.exit(f"Expected {lift / 100}, and got {run}")
    return seconds, run.output.split()[0]


def megabytes(container: str) -> float:
    """All that the kernel charges to the container, less the image's files that it happens to have cached."""
    memory = connect().stats(container, stream=False, one_shot=True)["memory_stats"]
    return (memory["usage"] - memory["stats"]["active_file"] - memory["stats"]["inactive_file"]) / 1e6


async def main() -> bool:
    parser = arguments(__doc__, data=False)
    parser.add_argument("--programs", type=int, default=1000)
    count = parser.parse_args().programs
    warm, new = Pool(SandboxSettings.read(containers=1, reuse=True)), Pool(SandboxSettings.read(reuse=False))
    await warm.ready()

    cold = statistics.median([(await timed(new, number))[0] for number in range(NEW_CONTAINERS)])
    runs, memory = [], []
    for number in range(count):
        runs.append(await timed(warm, number))
        if (number + 1) % max(count // 10, 1) == 0:
            memory.append(megabytes(runs[-1][1]))
    seconds, containers = zip(*runs, strict=True)
    typical, rate, used = statistics.median(seconds), count / sum(seconds), len(set(containers))

    return all(
        [
            check(
                "warm against new",
                f"{typical:.3f} s against {cold:.2f} s, {cold / typical:.0f} times faster",
                f"{LEAST_SPEEDUP} times",
                cold / typical >= LEAST_SPEEDUP,
            ),
            check(
                "sandbox rate",
                f"{rate:.1f} programs a second over {count:,}; containers used: {used}",
                f"{LEAST_PROGRAMS_A_SECOND}, in one container",
                rate >= LEAST_PROGRAMS_A_SECOND and used == 1,
            ),
            check(
                "sandbox memory",
                f"{memory[0]:.1f} MB after a tenth, {memory[-1]:.1f} MB at the end, {max(memory):.1f} MB at most",
                f"at most {MOST_GROWTH_PERCENT}% more",
                max(memory) <= memory[0] * (1 + MOST_GROWTH_PERCENT / 100),
            ),
        ]
    )


if __name__ == "__main__":
    try:
        sys.exit(not asyncio.run(main()))
    except WhysoError as error:
        sys.exit(str(error))
