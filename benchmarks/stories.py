"""Scores the Codex outputs that Liu et al. released, against the figures that they published for them."""

import json
import subprocess
import sys
import tempfile
from pathlib import Path

from harness import ROOT, arguments, check

TOLERANCE = 1.5
PUBLISHED = {
    "art": {"bleu4": 13.7, "rouge_l": 39.6, "cider": 81.8, "bertscore": 64.9},
    "timetravel": {"bleu4": 66.8, "rouge_l": 70.0, "bertscore": 82.5},
}


def main() -> bool:
    parser = arguments(__doc__, data=False)
    parser.add_argument("folder", type=Path, nargs="?", default=ROOT.parent / "shared/data/stories")
    parser.add_argument("--bertscore", action="store_true", help="This too, which needs the extra and is slow.")
    options, met = parser.parse_args(), []
    for name, published in PUBLISHED.items():
        metrics = [metric for metric in published if options.bertscore or metric != "bertscore"]
        command = [sys.executable, "-m", "whyso", "eval", name, options.folder, "--metrics", ",".join(metrics)]
        command += ["--predictions", options.folder / f"{name}-codex-outputs.json", "--json"]
        with tempfile.TemporaryDirectory() as out:
            summary = json.loads(subprocess.run([*command, "--out", out], stdout=subprocess.PIPE, check=True).stdout)
        for metric, value in summary["metrics"].items():
            figure = f"{value:.1f}; copying the ending gives {summary['baseline']['metrics'][metric]:.1f}"
            target = f"within {TOLERANCE} of {published[metric]}"
            met.append(check(f"{name}, {metric}", figure, target, abs(value - published[metric]) <= TOLERANCE))
    return all(met)


if __name__ == "__main__":
    sys.exit(not main())
