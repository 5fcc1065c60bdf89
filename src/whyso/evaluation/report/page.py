"""report.html, but for the packed results. It asks for nothing from any other file or host."""

import json
from base64 import b64encode
from hashlib import sha256
from html import escape
from importlib.resources import files
from urllib.parse import urlencode

from whyso.evaluation.report.contents import Contents
from whyso.evaluation.report.findings import OUTCOMES, Findings, Score
from whyso.evaluation.report.plot import plot
from whyso.evaluation.report.tables import Entry, Row, Section, Table
from whyso.graphs.prompting.templates import load_template

_DATA = "<!-- the packed results -->"


def page_around_data(contents: Contents, findings: Findings, traces_left_out: int) -> tuple[str, str]:
    """What goes before the packed results, and what goes after."""
    style, script = (files(__package__).joinpath(f"report.{kind}").read_text("utf-8") for kind in ("css", "js"))
    left_out = (
        f"So that this page still opens, it leaves out {traces_left_out:,} traces. results.jsonl has them all."
        if traces_left_out
        else ""
    )
    page = load_template(__package__, "report.html").fill(
        title=escape(contents.title),
        # Only this style and this script may run, whatever a question or a reply holds.
        policy=f"default-src 'none'; style-src '{_digest(style)}'; script-src '{_digest(script)}'; img-src data:",
        style=style,
        script=script,
        links="".join(f'<a href="#{_anchor(section)}">{section.title}</a>' for section in contents.sections),
        warnings="".join(f'<p class="warning">{escape(warning)}</p>' for warning in contents.warnings),
        sections="\n".join(_section(own, plot(findings) if own.title == "Cost" else "") for own in contents.sections),
        cells=escape(json.dumps([str(own.cell) for own in findings.cells])),
        left_out=left_out,
    )
    before, _, after = page.partition(_DATA)
    return before, after


def _digest(source: str) -> str:
    return f"sha256-{b64encode(sha256(source.encode()).digest()).decode()}"


def _anchor(section: Section) -> str:
    return section.title.lower().replace(" ", "-")


def _section(section: Section, figure: str) -> str:
    name, tables = _anchor(section), "\n".join(map(_table, section.tables))
    heading = f'<h2 id="{name}">{section.title}</h2>{_note(section.note)}'
    return f'<section aria-labelledby="{name}">{heading}{tables}{figure}</section>'


def _note(text: str) -> str:
    return f'<p class="note">{escape(text)}</p>' if text else ""


def _table(table: Table) -> str:
    bands = "".join(f'<th colspan="{width}" class="band">{escape(band)}</th>' for band, width in table.bands)
    starts = {sum(width for _, width in table.bands[:place]) for place in range(1, len(table.bands))}
    classes = [
        "words" if place < table.labels else "figure first" if place in starts else "figure"
        for place in range(len(table.columns))
    ]
    head = "".join(
        f'<th scope="col" class="{kind}">{escape(name)}</th>' for name, kind in zip(table.columns, classes, strict=True)
    )
    body = "\n".join(_row(row, classes) for row in table.rows)
    grid = f"<table><thead>{bands and f'<tr>{bands}</tr>'}<tr>{head}</tr></thead><tbody>{body}</tbody></table>"
    whole, title = f'<div class="scroll">{grid}</div>{_note(table.note)}', escape(table.title)
    if table.folded:
        return f"<details><summary>{title}</summary>{whole}</details>"
    return f"<h3>{title}</h3>{whole}" if title else whole


def _row(row: Row, classes: list[str]) -> str:
    inner = [escape(entry) if isinstance(entry, str) else _entry(entry) for entry in row.entries]
    inner[0] += ' <span class="tag">published</span>' * row.published
    cells = "".join(f'<td class="{kind}">{html}</td>' for html, kind in zip(inner, classes, strict=True))
    return f'<tr class="{"published" if row.published else "strong" if row.strong else "measured"}">{cells}</tr>'


def _entry(entry: Entry) -> str:
    html = escape(entry.text)
    if entry.shows is not None:
        hint = escape(entry.hint or "Show these questions")
        html = f'<a href="#questions?{escape(urlencode(entry.shows))}" title="{hint}">{html}</a>'
    return f"{_bar(entry.score)}<b>{html}</b>" if entry.score and entry.score.labelled else html


def _bar(score: Score) -> str:
    counts = [getattr(score, outcome) for outcome in OUTCOMES]
    parts = (
        f'<rect class="{outcome}" x="{sum(counts[:place])}" width="{counts[place]}" height="1">'
        f"<title>{counts[place]:,} {outcome}</title></rect>"
        for place, outcome in enumerate(OUTCOMES)
        if counts[place]
    )
    box = f'viewBox="0 0 {sum(counts)} 1" preserveAspectRatio="none"'
    return f'<svg class="bar" {box} aria-hidden="true">{"".join(parts)}</svg>'
