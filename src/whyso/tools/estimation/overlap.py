"""Whether the rows of each arm have counterparts in the other, and how alike the arms are."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from whyso.problem.answer import Step
from whyso.tables.column import Column, Floats
from whyso.tools.estimation.terms import Factor, Terms, strata
from whyso.tools.wording import listed

IMBALANCE = 0.1
_FEW_VALUES = 20
_BINS = 20
_BARS = " ▁▂▃▄▅▆▇█"
_HALF_WIDTH = 15
# So many rows of the other arm would be expected by chance, where there are none.
_BEYOND_CHANCE = 7


@dataclass(frozen=True)
class Gap:
    """The share of the rows asked about that are unlike any in the other arm, and where they lie."""

    share: float = 0.0
    in_categories: float = 0.0
    places: tuple[str, ...] = ()


def gap_of(arms: Floats, chance: Floats, columns: Sequence[Column], asked: Sequence[int]) -> Gap:
    """`asked` are the arms whose rows need a counterpart."""
    few = [c for c in columns if c.labels or len(np.unique(c.values)) <= _FEW_VALUES]
    groupings = [[column] for column in few] + [few] * (len(few) > 1)
    numbered = [(group, strata([column.values for column in group])) for group in groupings]
    alone, outside = np.zeros(len(arms), bool), np.zeros(len(arms), bool)
    places = []
    for arm in asked:
        own, other = arms == arm, arms != arm
        # Where nearly a whole arm stands apart, the table is too small for chance to be an excuse.
        many = min(_BEYOND_CHANCE / other.mean(), 0.8 * own.sum())
        for group, stratum in numbered:
            lonely = (np.bincount(stratum, other) == 0) & (np.bincount(stratum) >= many)
            rows = lonely[stratum] & ~alone
            firsts = np.flatnonzero(rows)[np.unique(stratum[rows], return_index=True)[1]]
            places += [", ".join(f"{c.name} = {c.label(c.values[row])}" for c in group) for row in firsts]
            alone |= rows
        for column in [c for c in columns if not c.labels] + [Column("", chance)]:
            least, most = column.values[other].min(), column.values[other].max()
            for rows, side in (column.values < least, f"< {least:g}"), (column.values > most, f"> {most:g}"):
                if (rows & ~alone & ~outside).sum() >= many:
                    places.append(f"{column.name} {side}" if column.name else "an extreme mix of these columns")
                    outside |= rows
    target = np.isin(arms, asked).sum()
    return Gap((alone | outside).sum() / target, alone.sum() / target, tuple(dict.fromkeys(places)))


def overlap_step(label: str, scores: Floats, arms: Floats, names: Sequence[str], *, chances: bool) -> Step:
    """`names` are those of arm 0 and arm 1."""
    edges = np.linspace(0, 1, _BINS + 1) if chances else np.histogram_bin_edges(scores, _BINS)
    counts = [np.histogram(scores[arms == arm], edges)[0] for arm in (0, 1)]
    bars = ["".join(_BARS[int(n)] * 2 for n in np.ceil(8 * row / max(row.max(), 1))) for row in counts]
    return Step.model_validate(
        {
            "step": "overlap",
            "summary": f"Overlap: {label}, from {edges[0]:.3g} to {edges[-1]:.3g}.",
            "details": [f"|{bar}| {name}" for bar, name in zip(bars, names, strict=True)],
            "label": label,
            "edges": edges.tolist(),
            "groups": [{"name": name, "counts": row.tolist()} for name, row in zip(names, counts, strict=True)],
        }
    )


def weighted_balance(terms: Terms, shown: Sequence[Factor], arms: Floats, weights: Floats) -> Step:
    rows = []
    for factor in shown:
        values = terms.values((factor,))
        first, second = values[arms == 0], values[arms == 1]
        spread = np.sqrt((first.var() + second.var()) / 2) or values.std()
        after = (weights * (2 * arms - 1)) @ values
        rows.append((terms.label((factor,)), (second.mean() - first.mean()) / spread, after / spread))
    return _balance_step("standardized differences between the arms", "weighting", rows)


def linear_balance(terms: Terms, shown: Sequence[Factor], cause: Floats, left: Floats) -> Step:
    """`left` is what the covariates do not explain of the cause."""
    rows = []
    for factor in shown:
        before, after = (np.corrcoef(terms.values((factor,)), other)[0, 1] for other in (cause, left))
        rows.append((terms.label((factor,)), before, after))
    return _balance_step("correlations with each covariate", "regression", rows)


def _balance_step(label: str, means: str, rows: list[tuple[str, float, float]]) -> Step:
    rows = sorted(
        ((n, round(float(b), 6) + 0.0, round(float(a), 6) + 0.0) for n, b, a in rows), key=lambda r: -abs(r[1])
    )
    scale = _HALF_WIDTH / max(0.5, *(abs(mark) for row in rows for mark in row[1:]))
    lines = []
    for name, before, after in rows:
        marks = {0: "|", round(before * scale): "○", round(after * scale): "●"}
        axis = "".join(marks.get(place, "·") for place in range(-_HALF_WIDTH, _HALF_WIDTH + 1))
        lines.append(f"{axis} {before:+.2f} to {after:+.2f} {name}")
    uneven = [name for name, _, after in rows if abs(after) > IMBALANCE]
    verdict = f"Still beyond {IMBALANCE}: {listed(uneven)}." if uneven else f"All end within {IMBALANCE}."
    return Step.model_validate(
        {
            "step": "balance",
            "summary": f"Balance: {label}, before (○) and after (●) {means}. {verdict}",
            "details": lines,
            "label": label,
            "covariates": [{"name": name, "before": before, "after": after} for name, before, after in rows],
        }
    )
