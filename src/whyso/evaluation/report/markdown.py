"""report.md."""

import re
from collections.abc import Iterator

from whyso.evaluation.report.contents import Contents
from whyso.evaluation.report.tables import Row, Table

# Also what GitHub makes a link, a mention or a formula of.
_MARKUP = re.compile(r"[\\`*\[\]<>|&~$#@]|(?<![^\W_])_|_(?![^\W_])|:(?=//)|(?<=\bwww)\.", re.I)
_UNSEEN = re.compile("[\x00-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")


def markdown(contents: Contents) -> str:
    blocks = [f"# {_text(contents.title)}", *(f"> {_text(warning)}" for warning in contents.warnings)]
    for section in contents.sections:
        blocks += [f"## {section.title}", _text(section.note)]
        for table in section.tables:
            blocks += [table.title and f"### {_text(table.title)}", "\n".join(_lines(table)), _text(table.note)]
    return "\n\n".join(filter(None, blocks)) + "\n"


def _lines(table: Table) -> Iterator[str]:
    bands = [band for band, width in table.bands for _ in range(width)] or [""] * len(table.columns)
    yield _line([_text(f"{band} {column}") for band, column in zip(bands, table.columns, strict=True)])
    yield _line(["---" if place < table.labels else "--:" for place in range(len(table.columns))])
    yield from map(_row, table.rows)


def _row(row: Row) -> str:
    texts = [_text(entry if isinstance(entry, str) else entry.text) for entry in row.entries]
    if row.published:
        return _line([f"*{texts[0]}* (published)", *(f"*{text}*" for text in texts[1:])])
    return _line([f"**{text}**" for text in texts] if row.strong else texts)


def _line(cells: list[str]) -> str:
    return f"| {' | '.join(cells)} |"


def _text(text: str) -> str:
    return _MARKUP.sub(r"\\\g<0>", " ".join(_UNSEEN.sub(" ", text).split()))
