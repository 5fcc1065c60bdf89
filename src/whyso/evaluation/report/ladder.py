"""Accuracy by variant and rung, laid out as the paper's tables 2 and 4 are, with its figures beside ours."""

from collections.abc import Sequence

from whyso.evaluation.report.findings import CellFindings, Findings
from whyso.evaluation.report.published import BASE_MODEL, CAVEAT, EARLIER, SOURCE, Published, published_rows
from whyso.evaluation.report.tables import NONE, Entry, Row, Section, Table, percent, span

Key = tuple[str, str]  # a variant and a rung, where "" stands for all

_MOST_COLUMNS = 30
_RUNGS = "In percent. R1 is association, R2 intervention and R3 counterfactuals."


def by_variant_and_rung(findings: Findings) -> Section:
    variants, rungs = findings.values_of("variant"), findings.values_of("rung")
    keys = [(variant, rung) for variant in variants or [""] for rung in ["", *rungs]]
    keys = list(dict.fromkeys([("", ""), *keys] if len(variants) > 1 else keys))
    if not (variants or rungs) or len(keys) > _MOST_COLUMNS:
        return Section("")
    paper = published_rows() if findings.is_like_the_papers else []
    tables = []
    for title, cells, folded in _slices(findings.cells):
        rows = [Row([str(own.cell), *(_ours(own, key) for key in keys)]) for own in cells]
        rows += [_theirs(row, keys) for row in _beside(cells, paper, findings.chains)]
        tables.append(_table(title, keys, rows, folded=folded))
    for number, what in ((2, "models"), (4, "methods")) if paper else ():
        keys = list(paper[0].accuracy)
        rows = [_theirs(row, keys) for row in paper if row.table == number]
        tables.append(_table(f"Published: all the {what} of table {number} in {SOURCE}", keys, rows, folded=True))
    return Section("By variant and rung", tables, f"{_RUNGS} {CAVEAT} {EARLIER}" if paper else _RUNGS)


def _slices(cells: list[CellFindings]) -> list[tuple[str, list[CellFindings], bool]]:
    """A table of models for each method, and one of methods for each model. All but the first of each are folded."""
    models = list(dict.fromkeys(own.cell.model for own in cells if own.cell.model))
    methods = list(dict.fromkeys(own.cell.method for own in cells if own.cell.model))
    slices = []
    for place, method in enumerate(methods if len(models) > 1 else ()):
        chosen = [own for own in cells if own.cell.method == method or not own.cell.model]
        slices.append((f"Models with {method}, as in table 2", chosen, place > 0))
    for place, model in enumerate(models if len(methods) > 1 else ()):
        chosen = [own for own in cells if own.cell.model in (model, None)]
        slices.append((f"Methods with {model}, as in table 4", chosen, place > 0))
    return sorted(slices, key=lambda own: own[2]) or [("", cells, False)]


def _beside(cells: list[CellFindings], paper: list[Published], chains: int) -> list[Published]:
    """For each cell, the paper's row for its method: with its model if there is one, and else with GPT-4o."""
    chosen: dict[str, Published] = {}
    for own in cells:
        same = [row for row in paper if row.method == own.cell.method]
        same = [row for row in same if row.samples == chains] or same
        exact = [row for row in same if row.is_of(own.cell.model or "")]
        chosen |= {str(row): row for row in exact or [row for row in same if row.model == BASE_MODEL]}
    # Methods that the paper lacks are set beside its plainest and its best.
    return list(chosen.values()) or [row for row in paper if row.method in ("io", "causal-pot") and row.table == 4]


def _ours(own: CellFindings, key: Key) -> Entry:
    if not (score := own.ladder.get(key)) or not score.labelled:
        return Entry(NONE)
    shows = {f"by:{name}": value for name, value in zip(("variant", "rung"), key, strict=True) if value}
    hint = f"{score.right:,} of {score.labelled:,}; 95% interval {span(score)}"
    return Entry(percent(score.accuracy), {"cell": str(own.number), **shows}, hint)


def _theirs(row: Published, keys: Sequence[Key]) -> Row:
    return Row([str(row), *(percent(row.accuracy.get(key)) for key in keys)], published=True)


def _table(title: str, keys: Sequence[Key], rows: list[Row], *, folded: bool = False) -> Table:
    variants = [variant for variant, _ in keys]
    bands = [("", 1), *((variant, variants.count(variant)) for variant in dict.fromkeys(variants))]
    columns = ["Method", *(f"R{rung}" if rung.isdecimal() else rung or "All" for _, rung in keys)]
    return Table(title, columns, rows, bands=bands if any(variants) else (), folded=folded)
