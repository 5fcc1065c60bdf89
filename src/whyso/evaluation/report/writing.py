"""Writes a folder's reports from its results, which are read once and never held."""

from collections.abc import Iterator
from functools import partial
from itertools import chain
from pathlib import Path
from tempfile import TemporaryFile

from whyso.evaluation.analysis.diagnosis import diagnose
from whyso.evaluation.folder import write_whole, writing_to
from whyso.evaluation.plan import Plan
from whyso.evaluation.report.contents import contents
from whyso.evaluation.report.findings import Findings
from whyso.evaluation.report.markdown import markdown
from whyso.evaluation.report.packing import Packer
from whyso.evaluation.report.page import page_around_data
from whyso.evaluation.report.spreadsheet import Values, encoded, result_header, result_row, score_rows
from whyso.evaluation.stored import MARKDOWN, PAGE, PLAN, RESULT_ROWS, SCORES, Stored, open_folder, read_document

_BYTES_AT_A_TIME = 1_000_000


def write_report(folder: Path) -> Path:
    """Of any run, finished or not. Each file is replaced whole. Returns the page."""
    stored = open_folder(folder)
    findings = Findings(stored.cells, stored.summary or read_document(folder / PLAN, Plan))
    # The tables come first on the page and are known last. In the folder, because /tmp may be memory.
    with writing_to(folder), TemporaryFile(dir=folder) as packed:
        packer = Packer(packed, len(stored.cells))
        write_whole(folder / RESULT_ROWS, encoded(_one_pass(stored, findings, packer)))
        packer.close()
        packed.seek(0)
        report = contents(findings)
        before, after = page_around_data(report, findings, packer.traces_left_out)
        data = iter(partial(packed.read, _BYTES_AT_A_TIME), b"")
        write_whole(folder / PAGE, chain([before.encode()], data, [after.encode()]))
    write_whole(folder / MARKDOWN, [markdown(report).encode()])
    write_whole(folder / SCORES, encoded(score_rows(findings)))
    return folder / PAGE


def _one_pass(stored: Stored, findings: Findings, packer: Packer) -> Iterator[Values]:
    """The rows of report-results.csv. On the way, each result is counted and packed."""
    groups = list(
        stored.summary.groups if stored.summary else {name: None for own in stored.results() for name in own.groups}
    )
    yield result_header(groups)
    for result in stored.results():
        diagnosis = diagnose(result)
        packer.add(result, diagnosis, findings.add(result, diagnosis).number)
        yield result_row(result, diagnosis, findings, groups)
