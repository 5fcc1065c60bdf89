"""report.csv, with the scores, and report-results.csv, with a row for each result."""

import codecs
import csv
import io
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import asdict

from whyso.evaluation.analysis.diagnosis import Diagnosis
from whyso.evaluation.report.findings import CellFindings, Findings, Score
from whyso.evaluation.report.published import published_rows
from whyso.evaluation.scoring import Result
from whyso.evaluation.settings import cost_of
from whyso.problem.answer import Usage

Values = Sequence[str | float | None]

# Also after a semicolon or tab, where a spreadsheet set for another country would split the cell.
_FORMULA = re.compile(r"[;\t\r\n](?=(?:[^\S\t\r\n]|\")*+[=+\-@＝＋－＠])")
_LONGEST_CELL = 30_000  # Excel takes 32,767 characters.
_SCORE_COLUMNS = (
    *("source", "method", "model", "group", "value", "accuracy", "low", "high"),
    *asdict(Score()),
    *Usage.model_fields,
    "cost",
)
_RESULT_COLUMNS = (
    *("id", "position", "method", "model", "outcome", "expected_answer", "expected_value", "status", "answer", "value"),
    *Usage.model_fields,
    *("cost", "first_wrong_step", "vote_split", "program_failure", "error", "question"),
)


def encoded(rows: Iterable[Values]) -> Iterator[bytes]:
    """With a byte-order mark, without which Excel takes UTF-8 for something else."""
    yield codecs.BOM_UTF8
    line = io.StringIO()
    writer = csv.writer(line)
    for row in rows:
        writer.writerow(_as_text(cell) if isinstance(cell, str) else cell for cell in row)
        yield line.getvalue().encode()
        line.seek(0)
        line.truncate()


def _as_text(cell: str) -> str:
    # The tab stands for the start of the cell.
    return _FORMULA.sub(lambda found: f"{found[0]}'", f"\t{cell[:_LONGEST_CELL]}")[1:]


def result_header(groups: Sequence[str]) -> Values:
    return [*_RESULT_COLUMNS, *(f"group_{name}" if name in _RESULT_COLUMNS else name for name in groups)]


def result_row(result: Result, diagnosis: Diagnosis, findings: Findings, groups: Sequence[str]) -> Values:
    answer, expected = result.result, result.expected
    return [
        *(result.id, result.position, result.method, result.model, result.outcome, expected.answer, expected.value),
        *(answer.status, answer.answer, answer.value, *_spent(answer.usage, result.model, findings)),
        *(diagnosis.step, diagnosis.split, diagnosis.lost_to, result.error, result.question),
        *map(result.groups.get, groups),
    ]


def score_rows(findings: Findings) -> Iterator[Values]:
    yield _SCORE_COLUMNS
    for own in findings.cells:
        yield _padded([*_score(own, "", "", own.score), *_spent(own.usage, own.cell.model, findings)])
        for name in findings.groups:
            scores = own.groups[name]
            yield from (
                _padded(_score(own, name, value, scores[value]))
                for value in findings.values_of(name)
                if value in scores
            )
        if {"variant", "rung"} <= set(findings.groups):
            yield from (_padded(_score(own, *_group(key), own.ladder[key])) for key in sorted(own.ladder) if all(key))
    for row in published_rows() if findings.is_like_the_papers else ():
        method = f"{row.method} ({row.samples} chains)" if row.samples else row.method
        for key, accuracy in row.accuracy.items():
            yield _padded([f"published, table {row.table}", method, row.model, *_group(key), accuracy])


def _group(key: tuple[str, str]) -> tuple[str, str]:
    variant, rung = key
    return ("variant and rung", f"{variant}, {rung}") if rung else ("variant" if variant else "", variant)


def _score(own: CellFindings, group: str, value: str, score: Score) -> Values:
    shares = [None] * 3 if score.accuracy is None else [round(share, 4) for share in (score.accuracy, *score.interval)]
    return ["measured", own.cell.method, own.cell.model, group, value, *shares, *asdict(score).values()]


def _spent(usage: Usage, model: str | None, findings: Findings) -> Values:
    cost = cost_of(usage, model, findings.prices)
    return [*(round(figure, 4) for _, figure in usage), cost and round(cost, 10)]


def _padded(values: Values) -> Values:
    return [*values, *[None] * (len(_SCORE_COLUMNS) - len(values))]
