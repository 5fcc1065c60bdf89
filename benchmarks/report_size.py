"""The report at 10,000 and 100,000 results: time and memory to write it, and time for Chromium to open it.

The results are the built-in method's on 480 generated questions, repeated. That is too far apart to help compression.
"""

import json
import os
import shutil
import subprocess
import sys
import tempfile
import time
from itertools import cycle
from pathlib import Path

from harness import arguments, check, evaluate
from playwright.sync_api import sync_playwright

SIZES = (10_000, 100_000)
MOST_GROWTH = 1.5
MOST_SECONDS_TO_OPEN = 30
WHYSO = [sys.executable, "-m", "whyso"]


def written(folder: Path, results: list[dict], summary: dict, size: int) -> tuple[float, float]:
    """CPU seconds, and peak megabytes."""
    folder.mkdir()
    (folder / "summary.json").write_text(json.dumps(summary))
    with (folder / "results.jsonl").open("w") as lines:
        for position, result in zip(range(1, size + 1), cycle(results)):
            print(json.dumps(result | {"id": f"q{position}", "position": position}), file=lines)
    process = subprocess.Popen([*WHYSO, "report", folder], stdout=subprocess.DEVNULL)
    _, status, used = os.wait4(process.pid, 0)
    if status:
        sys.exit("whyso report failed.")
    return used.ru_utime + used.ru_stime, used.ru_maxrss / 1000


def opened(report: Path, size: int) -> tuple[float, float]:
    """Seconds until the list shows, and from then until the last question's trace does."""
    with sync_playwright() as driver, driver.chromium.launch(executable_path=shutil.which("chromium")) as browser:
        page = browser.new_page()
        page.set_default_timeout(300_000)
        start = time.perf_counter()
        page.goto(report.as_uri())
        page.get_by_text(f"{size:,} of {size:,} results").wait_for()
        listed = time.perf_counter()
        page.goto(f"{report.as_uri()}#questions?open=0-{size}")
        page.get_by_role("heading", name="Trace").wait_for()
        return listed - start, time.perf_counter() - listed


def main() -> bool:
    arguments(__doc__, data=False).parse_args()
    peaks, met = [], True
    with tempfile.TemporaryDirectory() as scratch:
        questions = Path(scratch, "questions.jsonl")
        subprocess.run([*WHYSO, "generate", "--count", "480", "--seed", "0", "--out", questions], check=True)
        results, summary = evaluate("questions", questions, "--method", "builtin")
        for size in SIZES:
            folder = Path(scratch, str(size))
            seconds, peak = written(folder, results, summary, size)
            peaks.append(peak)
            listed, traced = opened(folder / "report.html", size)
            figure = (
                f"{seconds:.0f} CPU s and {peak:.0f} MB to write {(folder / 'report.html').stat().st_size / 1e6:.0f} "
                f"MB; opens in {listed:.1f} s, and a trace in {traced:.1f} s more"
            )
            met &= check(
                f"{size:,} results", figure, f"opens in {MOST_SECONDS_TO_OPEN} s", listed < MOST_SECONDS_TO_OPEN
            )
    growth = peaks[1] / peaks[0]
    return check("Memory at ten times the size", f"{growth:.2f} times", f"{MOST_GROWTH}", growth <= MOST_GROWTH) and met


if __name__ == "__main__":
    sys.exit(not main())
