"""Tables as the page and the Markdown file both show them. Everything here is plain text, for those to escape."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from whyso.evaluation.report.findings import CellFindings, Score

NONE = "-"


@dataclass(frozen=True)
class Entry:
    """`shows` filters the page's list down to the questions that the entry counts."""

    text: str
    shows: Mapping[str, str] | None = None
    hint: str = ""
    score: Score | None = None  # drawn as a bar


@dataclass(frozen=True)
class Row:
    entries: Sequence[Entry | str]
    published: bool = False
    strong: bool = False


@dataclass(frozen=True)
class Table:
    """`bands` head runs of columns. The first `labels` columns are words, and the rest are figures."""

    title: str
    columns: Sequence[str]
    rows: Sequence[Row]
    note: str = ""
    bands: Sequence[tuple[str, int]] = ()
    labels: int = 1
    folded: bool = False


@dataclass(frozen=True)
class Section:
    title: str
    tables: Sequence[Table] = field(default_factory=list)
    note: str = ""


def counted(count: int, own: CellFindings, shows: Mapping[str, str] | None = None) -> Entry:
    return Entry(f"{count:,}", {"cell": str(own.number), **(shows or {})} if count else None)


def percent(share: float | None) -> str:
    return NONE if share is None else f"{share:.1f}"


def span(score: Score) -> str:
    return " to ".join(map(percent, score.interval)) if score.labelled else NONE


def amount(figure: float | None) -> str:
    """Money or time, with enough digits to tell small ones apart."""
    if figure is None:
        return NONE
    digits = next((places for places in range(2, 8) if figure >= 10 ** (1 - places)), 0) if figure < 100 else 0
    return f"{figure:,.{digits}f}"
