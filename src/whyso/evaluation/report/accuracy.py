"""The tables of outcomes and of cost."""

from collections.abc import Mapping

from whyso.evaluation.report.findings import OUTCOMES, CellFindings, Findings, Score
from whyso.evaluation.report.tables import Entry, Row, Section, Table, amount, counted, percent, span
from whyso.evaluation.summary import Summary

_COLUMNS = ["Accuracy, %", "95% interval", "Questions", *map(str.capitalize, OUTCOMES)]


def outcomes(findings: Findings) -> Section:
    rare = ["unlabelled"] if any(own.score.unlabelled for own in findings.cells) else []
    metrics = {own.cell: own.metrics for own in findings.about.cells} if isinstance(findings.about, Summary) else {}
    extra = [name for name in ("f1", "precision", "recall") if any(name in own for own in metrics.values())]
    rows = [
        Row(
            [
                str(own.cell),
                *_entries(own, own.score, {}, rare),
                *(percent(metrics.get(own.cell, {}).get(name)) for name in extra),
            ]
        )
        for own in findings.cells
    ]
    note = (
        "Accuracy is right over all that have a label, with Wilson's interval. Declined means that no verdict or "
        "number came. Failed means that the provider or whyso broke down."
    )
    return Section("Accuracy", [Table("", ["Method", *_COLUMNS, *map(str.capitalize, rare + extra)], rows, note)])


def by_group(findings: Findings) -> Section:
    tables = []
    in_a_grid = len(findings.cells) > 1
    for name in findings.groups:
        rows = [
            Row([value, *[str(own.cell)] * in_a_grid, *_entries(own, score, {f"by:{name}": value}, [])])
            for value in findings.values_of(name)
            for own in findings.cells
            if (score := own.groups[name].get(value))
        ]
        columns = [name, *["Method"] * in_a_grid, *_COLUMNS]
        tables.append(Table(f"By {name}", columns, rows, labels=1 + in_a_grid, folded=in_a_grid or len(rows) > 15))
    return Section("Groups", tables)


def cost(findings: Findings) -> Section:
    rows = []
    for own in findings.cells:
        usage, money, count = own.usage, findings.cost(own), max(own.score.questions, 1)
        counts = (f"{figure:,}" for figure in (usage.model_calls, usage.input_tokens, usage.output_tokens))
        spent = [amount(money), amount(money and 1000 * money / count)] if findings.prices else []
        rows.append(Row([str(own.cell), *counts, amount(usage.seconds), amount(usage.seconds / count), *spent]))
    columns = ["Method", "Calls", "Tokens in", "Tokens out", "Seconds", "Seconds a question"]
    note = "Seconds are summed over the questions, which may have overlapped. A cached reply is not counted."
    if findings.prices:
        columns += ["Cost", "Cost of 1,000 questions"]
        note += " Cost is in the currency of the prices."
    elif any(own.cell.model for own in findings.cells):
        note += " For cost in money, run the same command again with --price."
    return Section("Cost", [Table("", columns, rows, note)])


def _entries(own: CellFindings, score: Score, shows: Mapping[str, str], rare: list[str]) -> list[Entry | str]:
    counts = (counted(getattr(score, outcome), own, {**shows, "outcome": outcome}) for outcome in (*OUTCOMES, *rare))
    return [Entry(percent(score.accuracy), score=score), span(score), counted(score.questions, own, shows), *counts]
