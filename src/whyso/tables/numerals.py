"""Numbers written as text."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from whyso.tables.column import Floats
from whyso.tables.source import BadCell
from whyso.tables.spelling import quoted

_SIGNS = "%$€£¥₹"
_SPACERS = " '’\u00a0\u202f"


def _grammar(decimal: str, group: str) -> str:
    groups = f"[{group}{_SPACERS}]"
    whole = rf"(\d+|[1-9]\d{{0,2}}({groups}\d{{2,3}})*{groups}\d{{3}})"
    return rf"^[-+]?({whole}([{decimal}]\d*)?|[{decimal}]\d+)([eE][-+]?\d+)?$"


_GRAMMARS = {".": _grammar(".", ","), ",": _grammar(",", ".")}
_EDGE = rf"[\s\x{{a0}}\x{{202f}}{_SIGNS}]+"


@dataclass
class Reading:
    """The value of each distinct text, the pandas calls that lead to the same, and what a user should be told."""

    values: Floats
    calls: str = ""
    notes: list[str] = field(default_factory=list)
    labels: tuple[str, ...] | None = None
    ordered: bool = False


def matching(texts: Any, pattern: str) -> np.ndarray:
    return np.asarray(pc.match_substring_regex(texts, pattern), dtype=bool)


def decimal_marks(texts: Any) -> set[str]:
    """The marks that these cells use in a way that cannot be a grouping of thousands."""
    pattern = r"^\s*-?(0[{0}]\d+|\d+[{0}](\d\d?|\d{{4,}})|\d{{4,}}[{0}]\d+)\s*$"
    return {mark for mark in ".," if matching(texts, pattern.format(mark)).any()}


class Numerals:
    """Distinct texts, none of them a missing mark. `are_numbers` tells which are numbers in some notation."""

    def __init__(self, texts: Any) -> None:
        self._texts, self._calls = texts, ""
        self._bare = texts
        self._is_decorated = matching(texts, r"[^0-9.,eE+-]").any()
        if self._is_decorated:
            if matching(texts, "[０-９]").any():
                self._bare, self._calls = pc.utf8_normalize(texts, "NFKC"), ".str.normalize('NFKC')"
            self._replace("−", "-")
            self._decorated = self._bare
            if matching(self._bare, rf"-[{_SIGNS}]*[\s\x{{a0}}\x{{202f}}]").any():
                self._calls += r".str.replace('[ \t\xa0\u202f]', '', regex=True)"
            self._bare = pc.replace_substring_regex(self._bare, rf"^{_EDGE}|{_EDGE}$", "")
            self._bare = pc.replace_substring_regex(self._bare, rf"^-{_EDGE}", "-")
        self._fits = {mark: matching(self._bare, grammar) for mark, grammar in _GRAMMARS.items()}
        self.are_numbers = self._fits["."] | self._fits[","]

    def read(self, name: str, decimal_mark: Callable[[str], str | None]) -> Reading:
        """Where all are numbers. Raises BadCell."""
        notes = self._signs(name) if self._is_decorated else []
        marks = [mark for mark, fits in self._fits.items() if fits.all()]
        if not marks:
            rare, usual = sorted(self._fits.values(), key=np.sum)
            other = quoted(self._first(~rare))
            raise BadCell(self._first(~usual), f"but also {other}. Use one decimal mark throughout")
        mark = marks[0]
        if len(marks) == 2 and (doubtful := matching(self._bare, "[.,]")).any():
            text = self._first(doubtful)
            used = "," if "," in text else "."
            has_both = all(_holding(self._bare, own).any() for own in marks)
            if has_both or not (settled := decimal_mark(used)):
                raise BadCell(
                    text,
                    f"where {used!r} may mark decimals or thousands. Save the table with commas between cells, "
                    "decimal points and no thousands separators",
                )
            mark = settled
            if used == ",":
                notes.append(f"Took the commas in {name} to mark {'decimals' if mark == ',' else 'thousands'}.")
        for needless in ("," if mark == "." else ".") + (_SPACERS if self._is_decorated else ""):
            self._replace(needless, "")
        if mark == ",":
            self._replace(",", ".")
        return Reading(np.asarray(pc.cast(self._bare, pa.float64())), self._calls, notes)

    def _signs(self, name: str) -> list[str]:
        signed = {sign: has for sign in _SIGNS if (has := _holding(self._decorated, sign)).any()}
        if not signed:
            return []
        sign, *others = signed
        unlike = signed[others[0]] if others else ~signed[sign] & matching(self._bare, "[1-9]") & (sign == "%")
        if unlike.any():
            raise BadCell(self._first(unlike), f"but also {quoted(self._first(signed[sign]))}. Use one unit throughout")
        self._calls += f".str.replace({sign!r}, '')"
        return [f"Read {name} without its {sign} signs" + (", so 12% is 12." if sign == "%" else ".")]

    def _replace(self, old: str, new: str) -> None:
        if _holding(self._bare, old).any():
            self._bare = pc.replace_substring(self._bare, old, new)
            self._calls += f".str.replace({old!r}, {new!r})"

    def _first(self, where: np.ndarray) -> str:
        return str(self._texts[int(where.argmax())].as_py())


def _holding(texts: Any, part: str) -> np.ndarray:
    return np.asarray(pc.match_substring(texts, part), dtype=bool)
