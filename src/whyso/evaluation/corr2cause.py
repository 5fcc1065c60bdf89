"""Corr2Cause (Jin et al. 2024): whether a causal hypothesis follows from correlations and independences."""

from pathlib import Path

from whyso.evaluation.benchmark import Benchmark, Question
from whyso.evaluation.labels import id_of, text_of, verdict_of
from whyso.evaluation.rows import read_rows

_GROUPS = ("num_variables", "template")


def read_corr2cause(path: Path) -> Benchmark:
    """Read `input`, the premise with its hypothesis, and `label`, which is 1 where the hypothesis follows."""
    questions = [
        Question(
            id=id_of(row.cells.get("id"), position),
            place=row.place,
            text=text_of(row.cells.get("input")),
            answer=verdict_of(row.cells.get("label"), row.place),
            value=None,
            groups={name: text_of(row.cells[name]) for name in _GROUPS if name in row.cells},
        )
        for position, row in enumerate(read_rows(path, "input", ("id", "label", *_GROUPS)), 1)
    ]
    return Benchmark("corr2cause", str(path), questions, reports_f1=True)
