"""Time and peak memory of `whyso estimate` on a CSV of 10 columns, from start to exit, and how they grow."""

import json
import os
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

from harness import WHYSO, arguments, check

SECONDS, MEGABYTES = 60, 2000
COVARIATES = "a,b,c,d,e"
# The true effect is 2 in each.
DESIGNS = {
    "adjustment": f"--treatment t --adjust {COVARIATES},z,dose",
    "dose": f"--treatment dose --adjust {COVARIATES},z,t",
    "instrument": f"--treatment t --instrument z --adjust {COVARIATES},dose",
    "front door": "--treatment t --graph t->m,m->y,t<->y",
}


def write(path: Path, rows: int) -> None:
    import numpy as np
    import pandas as pd

    random = np.random.default_rng(0)
    a, b, c, d = random.normal(size=(4, rows))
    e, z = random.integers(0, 5, rows), random.integers(0, 2, rows)
    t = 1 * (random.logistic(size=rows) < 0.5 * a - 0.3 * b + 0.2 * c * d + 2 * z - 1)
    dose, m = c + random.normal(size=rows), t + random.normal(size=rows)
    y = 2 * m + 2 * dose + a + b**2 + c * d + 0.3 * e + random.normal(size=rows)
    columns = {"a": a, "b": b, "c": c, "d": d, "e": e, "z": z, "t": t, "dose": dose, "m": m, "y": y}
    pd.DataFrame(columns).to_csv(path, index=False)


def measured(path: Path, options: str) -> tuple[float, float, float, int]:
    """The estimate, the seconds, the peak megabytes and the lines of progress."""
    command = [WHYSO, "estimate", path, "--outcome", "y", *options.split(), "--json"]
    with tempfile.TemporaryFile() as out, tempfile.TemporaryFile() as progress:
        started = time.perf_counter()
        _, status, usage = os.wait4(subprocess.Popen(command, stdout=out, stderr=progress).pid, 0)
        seconds = time.perf_counter() - started
        out.seek(0), progress.seek(0)
        if status:
            sys.exit(progress.read().decode())
        return json.load(out)["value"], seconds, usage.ru_maxrss / 1000, len(progress.readlines())


def meets(name: str, quarter: Path, whole: Path, rows: int) -> bool:
    _, less_time, less_memory, _ = measured(quarter, DESIGNS[name])
    value, seconds, memory, lines = measured(whole, DESIGNS[name])
    figure = (
        f"{value:.3f} in {seconds:.1f} s and {memory:,.0f} MB, with {lines} lines of progress; "
        f"a quarter of the rows takes {less_time:.1f} s and {less_memory:,.0f} MB"
    )
    linear = seconds <= 4 * less_time and memory <= 4 * less_memory
    met = abs(value - 2) < 0.1 and seconds <= SECONDS and memory <= MEGABYTES and linear and lines > 1
    return check(f"{name}, {rows:,} rows", figure, f"{SECONDS} s and {MEGABYTES:,} MB, growing linearly", met)


if __name__ == "__main__":
    parser = arguments(__doc__, data=False)
    parser.add_argument("--rows", type=int, default=1_000_000)
    rows = parser.parse_args().rows
    with tempfile.TemporaryDirectory() as folder:
        files = Path(folder, "quarter.csv"), Path(folder, "whole.csv")
        # Elsewhere, since a child's peak memory starts at its parent's.
        with ProcessPoolExecutor(1) as pool:
            list(pool.map(write, files, (rows // 4, rows)))
        met = [meets(name, *files, rows) for name in DESIGNS]
    sys.exit(not all(met))
