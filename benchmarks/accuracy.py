"""Accuracy on the published benchmarks with no language model. Exits with 1 if a figure is below its target."""

import sys
from pathlib import Path
from typing import Any

from harness import arguments, check, evaluate

LEAST_RIGHT_BY_VARIANT = {"commonsensical": 98, "anticommonsensical": 95, "nonsensical": 91}
MOST_WRONG_IN_A_VARIANT = 1.5
LEAST_RIGHT_OVER_ALL_ROWS = 94
LEAST_F1 = 94
LEAST_RIGHT_IN_CALM, MOST_WRONG_IN_CALM = 95, 2
LEAST_RIGHT_IN_COUNTERBENCH = 92


def judge(name: str, results: list[dict[str, Any]], least_right: float, most_wrong: float | None = None) -> bool:
    right, wrong, declined = (
        100 * sum(result["outcome"] == outcome for result in results) / len(results)
        for outcome in ("right", "wrong", "declined")
    )
    figure = f"{right:.1f}% right, {wrong:.1f}% wrong, {declined:.1f}% declined of {len(results):,}"
    target = f"{least_right}% right" + (f", at most {most_wrong}% wrong" if most_wrong else "")
    return check(name, figure, target, right >= least_right and wrong <= (most_wrong or 100))


def judge_corr2cause(path: Path, flags: list[str]) -> bool:
    _, summary = evaluate("corr2cause", path, *flags)
    f1 = summary["metrics"]["f1"] or 0
    return check("Corr2Cause", f"F1 {f1:.1f} on {summary['counts']['questions']:,}", f"F1 {LEAST_F1}", f1 >= LEAST_F1)


def main() -> bool:
    parser = arguments(__doc__)
    parser.add_argument("--limit", help="only the first questions of each file")
    options = parser.parse_args()
    flags = ["--concurrency", "2", *(["--limit", options.limit] if options.limit else [])]

    sample, _ = evaluate("questions", options.data / "paper-sample.jsonl", *flags)
    sound = [result for result in sample if not result["groups"]["defect"]]
    met = []
    for variant, least_right in LEAST_RIGHT_BY_VARIANT.items():
        results = [result for result in sound if result["groups"]["variant"] == variant]
        met.append(judge(f"paper's sample, {variant}, no defect", results, least_right, MOST_WRONG_IN_A_VARIANT))
    for name in ("v1", "v1.5.csv"):
        results, _ = evaluate("cladder", options.data / name, *flags)
        met.append(judge(f"CLadder {name}, all rows", results, LEAST_RIGHT_OVER_ALL_ROWS))
    met.append(judge_corr2cause(options.data.parent / "corr2cause.csv", flags))
    calm, _ = evaluate("calm", options.data.parent / "calm", *flags)
    for families in ("effects", "bounds"), ("identification", "sets"):
        if results := [result for result in calm if result["groups"]["family"] in families]:
            met.append(judge(f"CaLM {' and '.join(families)}", results, LEAST_RIGHT_IN_CALM, MOST_WRONG_IN_CALM))
    results, _ = evaluate("counterbench", options.data.parent / "counterbench.jsonl", *flags)
    met.append(judge("CounterBench", results, LEAST_RIGHT_IN_COUNTERBENCH))
    return all(met)


if __name__ == "__main__":
    sys.exit(not main())
