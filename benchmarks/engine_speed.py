"""The whole of whyso.solve on CLadder's problems, against DoWhy's identify and estimate on the same questions."""

import json
import random
import subprocess
import sys
import time
from pathlib import Path
from statistics import median, quantiles
from typing import Any

from harness import arguments, check, evaluate

import whyso

MOST_MILLISECONDS = 3
LEAST_SPEED_UP = 10
# DoWhy has no estimator for CLadder's other kinds of question.
EFFECTS = ("ate", "ett", "nde", "nie")


def time_engine(problem: dict[str, Any]) -> float:
    started = time.perf_counter()
    whyso.solve(problem)
    return 1000 * (time.perf_counter() - started)


def time_dowhy(python: Path, tasks: list[dict[str, Any]]) -> list[float | None]:
    script = Path(__file__).with_name("time_dowhy.py")
    run = subprocess.run([python, script], input=json.dumps(tasks), stdout=subprocess.PIPE, text=True, check=True)
    return json.loads(run.stdout.splitlines()[-1])


def main() -> bool:
    parser = arguments(__doc__, dowhy=True)
    parser.add_argument("--limit", help="only the first questions of CLadder v1")
    parser.add_argument("--compared", type=int, default=200, help="how many of them DoWhy gets too")
    options = parser.parse_args()
    folder = options.data / "v1"
    records = json.loads((folder / "cladder-v1-questions.json").read_text())
    models = {model["model_id"]: model for model in json.loads((folder / "cladder-v1-meta-models.json").read_text())}

    # Another process reads the questions and each problem is solved once, so no cache here has met it before.
    results, _ = evaluate("cladder", folder, *(["--limit", options.limit] if options.limit else []))
    problems = {row: result["result"]["problem"] for row, result in enumerate(results) if result["result"]["problem"]}
    whyso.solve({"graph": ["A -> B"], "query": "ATE(A -> B)"})
    ours = {row: time_engine(problem) for row, problem in problems.items()}
    typical, slow = median(ours.values()), quantiles(ours.values(), n=100)[94]
    figure = f"median {typical:.2f} ms, 95th percentile {slow:.1f} ms on {len(ours):,} problems"
    fast = check("whyso.solve", figure, f"{MOST_MILLISECONDS} ms", typical <= MOST_MILLISECONDS)

    rows = [row for row in ours if records[row]["meta"]["query_type"] in EFFECTS]
    rows = random.Random(0).sample(rows, min(options.compared, len(rows)))
    metas = [records[row]["meta"] for row in rows]
    tasks = [{"effect": meta["query_type"], "model": models[meta["model_id"]]} for meta in metas]
    theirs = {row: spent for row, spent in zip(rows, time_dowhy(options.dowhy, tasks), strict=True) if spent}
    engine, dowhy = median(ours[row] for row in theirs), median(theirs.values())
    figure = (
        f"{dowhy / engine:.1f} times faster, {engine:.2f} ms against {dowhy:.1f} ms, "
        f"on the {len(theirs)} of {len(rows)} effects that DoWhy estimated"
    )
    return check("against DoWhy", figure, f"{LEAST_SPEED_UP} times", dowhy / engine >= LEAST_SPEED_UP) and fast


if __name__ == "__main__":
    sys.exit(not main())
