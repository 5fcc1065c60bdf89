"""`whyso estimate` on three published tables, against the results that their textbooks and papers give."""

import json
import subprocess
import sys
from pathlib import Path

from harness import WHYSO, arguments, check

SMOKERS = "sex,race,age,education,smokeintensity,smokeyrs,exercise,active,wt71"
WORKERS = "black,smsa,south,exper"
# The table, the options, the range that the estimate must fall in, and the rows that have no outcome.
CASES = [
    ("nhefs.csv", f"--treatment qsmk --outcome wt82_71 --adjust {SMOKERS}", 3.2, 3.6, 63),
    ("card.csv", f"--treatment educ --outcome lwage --instrument nearc4 --adjust {WORKERS}", 0.1315, 0.1325, 0),
    ("lalonde.csv", "--treatment treat --outcome re78 --randomized", 1793.5, 1794.5, 0),
]


def agrees(path: Path, options: str, least: float, most: float, incomplete: int) -> bool:
    answer = json.loads(subprocess.check_output([WHYSO, "estimate", path, *options.split(), "--json"]))
    steps = {step["step"]: step for step in answer["trace"]}
    (low, high), dropped = answer["interval"], sum(steps["rows"]["dropped"].values())
    figure = f"{answer['value']:.5g} ({low:.4g} to {high:.4g}), {steps['estimate']['unadjusted']:.4g} unadjusted"
    met = least <= answer["value"] <= most and dropped == incomplete
    return check(path.name, f"{figure}, {dropped} rows dropped", f"{least} to {most}, {incomplete} dropped", met)


if __name__ == "__main__":
    folder = arguments(__doc__).parse_args().data.parent / "tables"
    met = [agrees(folder / name, *rest) for name, *rest in CASES]
    sys.exit(not all(met))
