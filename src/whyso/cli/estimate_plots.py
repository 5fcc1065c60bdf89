"""Overlap and balance as a picture."""

from collections.abc import Mapping
from pathlib import Path
from textwrap import fill
from typing import Any

import matplotlib
from matplotlib.figure import Figure

from whyso.tools.estimation.overlap import IMBALANCE

_MOST_COVARIATES = 40


def draw(overlap: Mapping[str, Any], balance: Mapping[str, Any] | None, path: Path) -> None:
    """From the fields of the two steps."""
    rows = balance["covariates"][:_MOST_COVARIATES][::-1] if balance else []
    # A dollar sign in a column's name is not the start of a formula.
    with matplotlib.rc_context({"text.parse_math": False}):
        figure = Figure(figsize=(11 if rows else 6, max(4, 1 + len(rows) / 4)), layout="constrained")
        axes = figure.subplots(1, 1 + bool(rows), squeeze=False)[0]
        groups = overlap["groups"]
        bars = [axes[0].stairs(group["counts"], overlap["edges"], fill=True, alpha=0.55) for group in groups]
        axes[0].set(title="Overlap", xlabel=fill(overlap["label"], 60), ylabel="rows")
        axes[0].legend(bars, [group["name"] for group in groups])
        if balance and rows:
            places = range(len(rows))
            axes[1].axvspan(-IMBALANCE, IMBALANCE, color="0.92")
            axes[1].scatter([row["before"] for row in rows], places, facecolors="none", edgecolors="C3", label="before")
            axes[1].scatter([row["after"] for row in rows], places, color="C0", label="after")
            axes[1].set_yticks(places, [row["name"][:40] for row in rows])
            axes[1].set(title="Balance", xlabel=balance["label"])
            axes[1].legend()
        figure.savefig(path)
