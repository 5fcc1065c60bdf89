"""Runs in DoWhy's environment for engine_speed.py: tasks on standard input, milliseconds on standard output.

Each task gets 1,000 rows drawn from its CLadder model, as CausalPoT's programs do, and DoWhy's regression or
instrument estimator. Drawing the rows and building the CausalModel are not timed. A task that gets no estimate is null.
"""

import json
import logging
import re
import sys
import time
import warnings
from typing import Any

import networkx as nx
import numpy as np
import pandas as pd
from dowhy import CausalModel

ROWS = 1000
ESTIMAND_TYPES = {"nde": "nonparametric-nde", "nie": "nonparametric-nie"}
METHODS = {
    "mediation": "mediation.two_stage_regression",
    "backdoor": "backdoor.linear_regression",
    "frontdoor": "frontdoor.two_stage_regression",
    "iv": "iv.instrumental_variable",
}


def draw_rows(model: dict[str, Any], graph: nx.DiGraph) -> pd.DataFrame:
    tables = {}
    for heading, table in model["params"].items():
        name, *parents = re.findall(r"[A-Z]\w*", heading)
        tables[name] = parents, np.array(table)
    generator = np.random.default_rng(0)
    columns = {}
    for name in nx.topological_sort(graph):
        parents, table = tables[name]
        columns[name] = (generator.random(ROWS) < table[tuple(columns[parent] for parent in parents)]).astype(int)
    hidden = re.findall(r"([^.]+) is unobserved", model["background"])
    hidden = {name.strip().lower() for name in hidden}
    names = model["variable_mapping"]
    return pd.DataFrame({name: cells for name, cells in columns.items() if names[f"{name}name"].lower() not in hidden})


def time_task(task: dict[str, Any]) -> float | None:
    graph = nx.DiGraph(edge.split("->") for edge in task["model"]["structure"].split(","))
    model = CausalModel(draw_rows(task["model"], graph), "X", "Y", graph="\n".join(nx.generate_gml(graph)))
    started = time.perf_counter()
    try:
        estimand_type = ESTIMAND_TYPES.get(task["effect"], "nonparametric-ate")
        estimand = model.identify_effect(estimand_type=estimand_type, proceed_when_unidentifiable=True)
        method = next(method for kind, method in METHODS.items() if estimand.estimands.get(kind))
        units = "att" if task["effect"] == "ett" else "ate"
        value = model.estimate_effect(estimand, method_name=method, target_units=units).value
    except Exception:  # DoWhy has no one error for an effect that it cannot estimate.
        return None
    return None if value is None else 1000 * (time.perf_counter() - started)


if __name__ == "__main__":
    warnings.simplefilter("ignore")
    logging.disable(logging.CRITICAL)
    tasks = json.load(sys.stdin)
    time_task(tasks[0])  # Pays for DoWhy's late imports.
    print(json.dumps([time_task(task) for task in tasks]))
