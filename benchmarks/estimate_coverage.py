"""How often each estimator's 95% interval holds the true effect. The models are in tests/tables/simulated.py."""

import sys
import warnings

import numpy as np
from harness import ROOT, arguments, check

from whyso.problem.estimates import EstimateRequest
from whyso.tables.opening import open_table
from whyso.tools.estimation.coding import sample_of
from whyso.tools.estimation.designs import fitted
from whyso.tools.estimation.diagram import diagram_of
from whyso.tools.estimation.fit import Unanswerable
from whyso.tools.estimation.identify import plan_for
from whyso.tools.estimation.rows import complete_rows

sys.path.append(str(ROOT / "tests/tables"))
import simulated

LEAST, MOST = 92, 98


def interval(frame, fields) -> tuple[float, float] | None:
    """What `estimate` does before its refutations, which take far longer and leave the interval as it is."""
    table, request = open_table(frame), EstimateRequest.of({"treatment": "t", "outcome": "y", **fields})
    plan = plan_for(request, diagram_of(request, table))
    rows = complete_rows(table, ["y", "t", *filter(None, [plan.instrument]), *plan.columns])
    try:
        return fitted(sample_of(rows, request), plan, request).interval
    except Unanswerable:
        return None


def covers(name: str, rows: int, runs: int, seed: int) -> bool:
    true, random = simulated.truth(name), np.random.default_rng(seed)
    found = [ends for _ in range(runs) if (ends := interval(*simulated.DESIGNS[name](random, rows)[:2]))]
    share = 100 * sum(low <= true <= high for low, high in found) / max(len(found), 1)
    figure = f"{share:.1f}% of {len(found)}" + (f", and {runs - len(found)} declined" if len(found) < runs else "")
    return check(f"{name}, {rows:,} rows", figure, f"{LEAST}% to {MOST}%", LEAST <= share <= MOST)


if __name__ == "__main__":
    parser = arguments(__doc__, data=False)
    parser.add_argument("--rows", type=int, nargs="+", default=[300, 3000])
    parser.add_argument("--runs", type=int, default=1000)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--only", default="", help="part of a design's name")
    chosen = parser.parse_args()
    warnings.simplefilter("ignore")
    names = [name for name in simulated.DESIGNS if chosen.only in name]
    met = [covers(name, rows, chosen.runs, chosen.seed) for rows in chosen.rows for name in names]
    sys.exit(not all(met))
