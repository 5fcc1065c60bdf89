"""Corr2Cause (Jin et al. 2024): whether a causal hypothesis follows from correlations and independences."""

from pathlib import Path

from whyso.evaluation.benchmark import Benchmark
from whyso.evaluation.labelled_rows import groups_in, labelled_question
from whyso.evaluation.rows import read_rows
from whyso.evaluation.spool import Spool

_GROUPS = ("num_variables", "template")


def read_corr2cause(path: Path) -> Benchmark:
    """Read `input`, the premise with its hypothesis, and `label`, which is 1 where the hypothesis follows."""
    rows = enumerate(read_rows(path, "input", ("id", "label", *_GROUPS)), 1)
    questions = Spool(
        labelled_question(row, position, "input", groups_in(row.cells, _GROUPS)) for position, row in rows
    )
    return Benchmark("corr2cause", str(path), questions, reports_f1=True)
