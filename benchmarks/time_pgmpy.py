"""Runs in pgmpy's environment for scale.py: networks on standard input, values and seconds on standard output.

Each query is timed twice over: with building the network from its tables, as whyso has to, and on its own.
"""

import json
import logging
import sys
import time
import warnings
from statistics import median
from typing import Any

from pgmpy.factors.discrete import TabularCPD
from pgmpy.inference import VariableElimination
from pgmpy.models import DiscreteBayesianNetwork


def time_task(task: dict[str, Any]) -> tuple[float, float, float]:
    started = time.process_time()
    network = DiscreteBayesianNetwork()
    network.add_nodes_from(task["parents"])
    network.add_edges_from((parent, name) for name, parents in task["parents"].items() for parent in parents)
    for name, parents in task["parents"].items():
        ones = task["chances"][name]
        table = [[1 - chance for chance in ones], ones]
        network.add_cpds(TabularCPD(name, 2, table, parents or None, [2] * len(parents) or None))
    inference = VariableElimination(network)
    built = time.process_time()
    value = inference.query([task["target"]], evidence=task["evidence"], show_progress=False).values[1]
    ended = time.process_time()
    return float(value), ended - started, ended - built


def repeated(task: dict[str, Any]) -> list[float]:
    time_task(task)  # Pays for pgmpy's late imports.
    return [median(column) for column in zip(*(time_task(task) for _ in range(task["repeats"])), strict=True)]


if __name__ == "__main__":
    warnings.simplefilter("ignore")
    logging.disable(logging.CRITICAL)
    print(json.dumps(repeated(json.load(sys.stdin))))
