"""The tables of the error analysis."""

import re

from whyso.evaluation.analysis.steps import STEPS
from whyso.evaluation.report import published
from whyso.evaluation.report.findings import CellFindings, Findings
from whyso.evaluation.report.tables import NONE, Row, Section, Table, counted, percent

_STEPS_NOTE = (
    "Wrong answers whose trace was compared, by rules, with the benchmark's true graph, query type and data. "
    '"Later step" means that those were right, so the fault is in the estimand, the arithmetic or the label. '
    '"Unclear" means that a step could not be read.'
)


def error_analysis(findings: Findings) -> Section:
    tables = [_first_wrong_steps(findings)]
    tables += [_votes(findings, own) for own in findings.cells] + [_programs(findings, own) for own in findings.cells]
    return Section("Error analysis", [table for table in tables if table.rows])


def _first_wrong_steps(findings: Findings) -> Table:
    cells = [own for own in findings.cells if own.steps]
    rows = [
        Row(
            [
                str(own.cell),
                counted(own.score.wrong, own, {"outcome": "wrong"}),
                f"{own.steps.total():,}",
                *(counted(own.steps[step], own, {"step": step}) for step in STEPS),
            ]
        )
        for own in cells
    ]
    theirs = [
        Row(
            [
                f"{method} with {published.BASE_MODEL}",
                NONE,
                str(sum(steps.values())),
                *(str(steps.get(step, NONE)) for step in STEPS),
            ],
            published=True,
        )
        for method, steps in published.FIRST_WRONG_STEPS.items()
        if findings.is_like_the_papers and any(own.cell.method == method for own in cells)
    ]
    note = _STEPS_NOTE + f" The published rows are tables 6 and 9 of {published.SOURCE}." * bool(theirs)
    return Table(
        "The first wrong step", ["Method", "Wrong", "Compared", *map(str.capitalize, STEPS)], rows + theirs, note
    )


def _votes(findings: Findings, own: CellFindings) -> Table:
    theirs = published.VOTE_SPLITS.get(findings.chains, {}) if findings.is_like_the_papers and own.splits else {}
    voted = sum(score.questions for score in own.splits.values())
    rows = []
    for split in sorted(own.splits, key=lambda split: [-int(size) for size in re.findall(r"\d+", split)]):
        score = own.splits[split]
        shares = percent(100 * score.questions / voted), percent(score.accuracy)
        rows.append(Row([split, counted(score.questions, own, {"split": split}), *shares]))
    rows += [
        Row([split, f"{count:,}", percent(100 * count / sum(theirs.values())), NONE], published=True)
        for split, count in theirs.items()
    ]
    note = f"The published rows are for {published.BASE_MODEL}, from tables 7 and 8 of {published.SOURCE}."
    return Table(f"Votes of {own.cell}", ["Split", "Questions", "Share, %", "Accuracy, %"], rows, note * bool(theirs))


def _programs(findings: Findings, own: CellFindings) -> Table:
    rows = [
        Row([kind, f"{own.sent_back[kind]:,}", counted(own.lost_to[kind], own, {"lost": kind})])
        for kind, _ in (own.lost_to + own.sent_back).most_common()
    ]
    note = "A program that is refused may be mended, so it need not lose its question."
    if rows and findings.is_like_the_papers:
        rows += [Row([kind, NONE, str(count)], published=True) for kind, count in published.PROGRAM_ERRORS.items()]
        note += (
            f" The published rows are a sample of {published.BASE_MODEL}'s errors, from table 10 of {published.SOURCE}."
        )
    return Table(f"Failures of {own.cell}", ["Kind", "Programs refused", "Questions lost"], rows, note)
