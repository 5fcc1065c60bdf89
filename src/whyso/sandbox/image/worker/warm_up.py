"""DoWhy and its libraries load much of themselves on first use, so importing them is not enough."""

import warnings

import networkx
import pandas
from dowhy import CausalModel


def estimate_once() -> None:
    rows = [(z, x, y) for z in (0, 1) for x in (0, 1) for y in (0, 1) for _ in range(5 + 3 * z * x + 4 * x * y)]
    table = pandas.DataFrame(rows, columns=["Z", "X", "Y"])
    graph = networkx.DiGraph([("Z", "X"), ("Z", "Y"), ("X", "Y")])
    with warnings.catch_warnings(action="ignore"):
        model = CausalModel(table, treatment="X", outcome="Y", graph=graph)
        estimand = model.identify_effect(proceed_when_unidentifiable=True)
        for method in ("backdoor.linear_regression", "backdoor.propensity_score_weighting"):
            str(model.estimate_effect(estimand, method_name=method))
