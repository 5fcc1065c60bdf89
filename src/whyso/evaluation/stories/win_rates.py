"""Filled rating sheets, turned into how often each system was preferred."""

import math
from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Sequence
from itertools import combinations
from pathlib import Path
from typing import Literal

from pydantic import BaseModel, Field, ValidationError

from whyso.decoding import read_file
from whyso.evaluation.benchmark import FILE_BYTES
from whyso.evaluation.rows import read_rows
from whyso.evaluation.stories.sheets import ASPECTS, ITEM, Key, key_beside
from whyso.problem.errors import InvalidInput

Winner = Literal["first", "tie", "second"]

# The number of the better output, as raters write it and as a spreadsheet saves it.
_CHOICES = {
    **{written.format(side): side for side in (0, 1, 2) for written in ("{}", "{}.0", "{},0", "{}.00", "{},00")},
    "output 1": 1,
    "output 2": 2,
    "tie": 0,
    "neutral": 0,
}


class Rates(BaseModel):
    """One aspect. The three rates are in percent of its ratings."""

    first: float
    tie: float
    second: float
    ratings: int
    p_value: float = Field(description="Of a two-sided sign test over the stories, each won by its raters' majority.")
    agreement: float | None = Field(description="The percent of pairs of ratings of one story that are the same.")


class WinRates(BaseModel):
    """What `whyso ratings score --json` prints."""

    format_version: Literal[1] = 1
    first: str
    second: str
    aspects: dict[str, Rates]
    unrated: int = Field(description="Cells left blank, or in rows that were deleted, which count for nobody.")


def win_rates(sheets: Sequence[Path], key_file: Path | None) -> WinRates:
    """Each sheet is one rater's copy. The key is by default the one beside the first."""
    key = _read_key(key_file or key_beside(sheets[0]))
    if len({sheet.resolve() for sheet in sheets}) < len(sheets):
        raise InvalidInput("A sheet is named twice, so its ratings would count double.")
    ratings: dict[str, dict[str, list[Winner]]] = {aspect: defaultdict(list) for aspect in ASPECTS[key.benchmark]}
    for sheet in sheets:
        for aspect, item, winner in _ratings(sheet, key):
            ratings[aspect][item].append(winner)
    if not (aspects := {aspect: _rates(by_item.values()) for aspect, by_item in ratings.items() if by_item}):
        raise InvalidInput(f"Nothing is rated yet. Write 1, 2, or 0 for a tie, under {' and '.join(ratings)}.")
    unrated = len(sheets) * len(key.items) * len(ratings) - sum(rates.ratings for rates in aspects.values())
    return WinRates(first=key.first, second=key.second, aspects=aspects, unrated=unrated)


def _read_key(path: Path) -> Key:
    if not path.exists():
        raise InvalidInput(f"There is no {path}. Name the key that was written with the sheet, with --key.")
    try:
        return Key.model_validate_json(read_file(path, FILE_BYTES))
    except ValidationError:
        raise InvalidInput(f"{path} is not the key of a rating sheet, or was written by a later whyso.") from None


def _ratings(sheet: Path, key: Key) -> Iterator[tuple[str, str, Winner]]:
    aspects, seen = ASPECTS[key.benchmark], set()
    rows = read_rows(sheet, ITEM, aspects)
    for row in rows:
        if (item := row.text(ITEM).lower()) not in key.items:
            raise InvalidInput(f"{row.place}: the key has no item {item!r:.40}. It may be the key of another sheet.")
        if item in seen:
            raise InvalidInput(f"{row.place}: item {item} is on this sheet twice. Give each rater a file of their own.")
        seen.add(item)
        sides: list[Winner] = ["tie", "second", "first"] if key.items[item].swapped else ["tie", "first", "second"]
        for aspect in aspects:
            if not (written := str(row.cells.get(aspect, "")).strip().lower()):
                continue
            if written not in _CHOICES:
                raise InvalidInput(f"{row.place}: {aspect} is {written!r:.40}. Write 1, 2, or 0 for a tie.")
            yield aspect, item, sides[_CHOICES[written]]


def _rates(stories: Collection[list[Winner]]) -> Rates:
    counts = Counter(winner for winners in stories for winner in winners)
    leads = [winners.count("first") - winners.count("second") for winners in stories]
    pairs = [one == other for winners in stories for one, other in combinations(winners, 2)]
    return Rates(
        first=_percent(counts["first"], counts.total()),
        tie=_percent(counts["tie"], counts.total()),
        second=_percent(counts["second"], counts.total()),
        ratings=counts.total(),
        p_value=_sign_test(sum(lead > 0 for lead in leads), sum(lead < 0 for lead in leads)),
        agreement=_percent(sum(pairs), len(pairs)) if pairs else None,
    )


def _sign_test(wins: int, losses: int) -> float:
    tail = sum(math.comb(wins + losses, count) for count in range(min(wins, losses) + 1))
    return min(1.0, 2 * tail / (1 << (wins + losses)))


def _percent(part: int, whole: int) -> float:
    return round(100 * part / whole, 4)
