"""Whether one method beats another on the same questions."""

from itertools import combinations

from whyso.evaluation.report.findings import CellFindings, Findings
from whyso.evaluation.report.inference import holm, mcnemar, paired_interval
from whyso.evaluation.report.tables import Entry, Row, Section, Table

_SIGNIFICANT = 0.05
_MOST_SHOWN_OPEN = 30
_MOST_VARIANTS = 6
_COLUMNS = ["A", "B", "Pairs", "Only A right", "Only B right", "A less B", "95% interval", "p", "Adjusted p"]
_NOTE = (
    "McNemar's exact test on the questions that both were scored on, so failed ones are left out. Differences are in "
    "percentage points, with an approximate interval. "
    "Holm's adjustment allows for the number of rows in a table, and bold rows are below 0.05."
)
_NOT_INDEPENDENT = (
    " Variants of one question are not independent, so where they are pooled the p-values and intervals are too "
    "small. Those of a single variant are not."
)


def paired_tests(findings: Findings) -> Section:
    """Between cells that differ in method or in model, and not in both. A cell with no model meets every other."""
    pairs = [
        (a, b)
        for a, b in combinations(findings.cells, 2)
        if a.cell.method == b.cell.method or a.cell.model in (b.cell.model, None) or b.cell.model is None
    ]
    variants = findings.values_of("variant")
    variants = variants if 1 < len(variants) <= _MOST_VARIANTS else []
    tables = [_table(findings, pairs, variant) for variant in ["", *variants]]
    note = _NOTE + _NOT_INDEPENDENT * bool(variants)
    return Section("Paired tests", [table for table in tables if table.rows], note)


def _table(findings: Findings, pairs: list[tuple[CellFindings, CellFindings]], variant: str) -> Table:
    among = int(findings.variants[variant]) if variant else -1
    tests = []
    for a, b in pairs:
        if both := int(a.scored) & int(b.scored) & among:
            first, second = int(a.right) & both, int(b.right) & both
            tests.append((a, b, both.bit_count(), (first & ~second).bit_count(), (second & ~first).bit_count()))
    p_values = [mcnemar(only_a, only_b) for *_, only_a, only_b in tests]
    rows = []
    for (a, b, size, only_a, only_b), p_value, adjusted in zip(tests, p_values, holm(p_values), strict=True):
        counts = f"{size:,}", _only(only_a, a, b, variant), _only(only_b, b, a, variant)
        interval = " to ".join(f"{100 * end:+.1f}" for end in paired_interval(only_a, only_b, size))
        figures = f"{100 * (only_a - only_b) / size:+.1f}", interval, _p(p_value), _p(adjusted)
        rows.append(Row([str(a.cell), str(b.cell), *counts, *figures], strong=adjusted < _SIGNIFICANT))
    title = f"Only {variant}" if variant else "All questions"
    return Table(title, _COLUMNS, rows, labels=2, folded=bool(variant) or len(rows) > _MOST_SHOWN_OPEN)


def _only(count: int, winner: CellFindings, loser: CellFindings, variant: str) -> Entry:
    shows = {"cell": str(loser.number), "beaten": str(winner.number), **({"by:variant": variant} if variant else {})}
    return Entry(f"{count:,}", shows if count else None)


def _p(value: float) -> str:
    return "below 0.0001" if value < 0.0001 else f"{value:.4f}" if value < 0.1 else f"{value:.2f}"
