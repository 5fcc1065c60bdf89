"""A column's cells as numbers or labels, or the cell that prevents it."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from datetime import timedelta
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from whyso.problem.errors import InvalidInput
from whyso.tables.column import Floats
from whyso.tables.labels import are_answers, read_labels
from whyso.tables.numerals import Numerals, Reading, decimal_marks, matching
from whyso.tables.source import BadCell, Source
from whyso.tables.spelling import MISSING, plain, quoted, some

# Beside numbers, or yes and no, these are missing marks. Among other labels they are labels.
_MISSING_WORDS = frozenset({"none", "missing"})
_SURELY_MISSING = {"", "na", "n/a", "nan", "null", "#n/a"}
_ERROR = r"^\s*(#(DIV/0!|VALUE!|REF!|NAME\?|NUM!|NULL!|SPILL!|CALC!|WERT!|BEZUG!|####+)|Err:\d+)\s*$"
_MONTH = "(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*"
_DATE = (
    r"(?i)^\s*(\d{1,4}[-/.]\d\d?[-/.]\d{1,4}([T ]|$)|\d\d?:\d\d[:\d. apm]*$|"
    rf"\d\d?[- ]{_MONTH}[- ]\d|{_MONTH} \d\d?,)"
)
_BAND = r"^\s*(\d+ ?(\+|or more|(-|–|to) ?\d+)|[<>≤≥]=? ?\d+)\s*$"
_INFINITY = r"(?i)^\s*[-+]?(inf|infinity|∞)\s*$"
_FEW = 12
_SAMPLE = 100
_NOT_FINITE = "which is not a finite number. Correct the cell, or empty it"


def read_cells(source: Source, position: int, name: str) -> Reading:
    """With a value for each row. Raises InvalidInput."""
    cells = source.cells(position)

    def refusal(row: Any, text: str, problem: str) -> InvalidInput:
        return InvalidInput(f"{source.name}, {source.place(int(row))}: {quoted(name)} has {quoted(text)}, {problem}.")

    is_typed = isinstance(cells, pd.Series)
    if not is_typed:
        reading = _clean_numbers(cells, source)
    elif _are_single_values(cells):
        reading = (
            Reading(cells.to_numpy(dtype=float, na_value=np.nan, copy=True)) if cells.dtype.kind in "iuf" else None
        )
    else:
        raise InvalidInput(f"{source.name}: {quoted(name)} holds durations, lists or the like, not numbers or labels.")
    if reading is None:
        try:
            texts, codes = _distinct(cells)
        except UnicodeError:
            raise InvalidInput(f"{source.name}: {quoted(name)} holds something that is not UTF-8 text.") from None
        declared = cells.dtype if is_typed and cells.dtype == "category" and not cells.attrs.get("plain_text") else None
        try:
            reading = _read_texts(name, texts, np.bincount(codes, minlength=len(texts)), declared, source.decimal_mark)
        except BadCell as bad:
            raise refusal((codes == pc.index(texts, bad.text).as_py()).argmax(), bad.text, bad.problem) from None
        as_text = ".astype(object)" * (declared is not None) + ".astype('string').fillna('')"
        reading = replace(reading, values=reading.values[codes], calls=as_text * is_typed + reading.calls)
    values = reading.values
    for row in np.flatnonzero(np.isinf(values)):
        raise refusal(row, str(cells.iloc[row] if is_typed else cells[row]), _NOT_FINITE)
    if not reading.labels and _ends_in_total(values):
        raise refusal(len(values) - 1, f"{values[-1]:.15g}", "which is the sum of the rows above. Delete the total")
    return reading


def _are_single_values(cells: Any) -> bool:
    if cells.dtype == object and pd.api.types.infer_dtype(cells) != "string":
        kinds = set(map(type, cells))
        return not any(issubclass(kind, list | tuple | set | dict | np.ndarray | timedelta | complex) for kind in kinds)
    return cells.dtype.kind not in "cm" and cells.dtype.type not in (list, dict)


def _clean_numbers(cells: Any, source: Source) -> Reading | None:
    """The quick way, for a column of nothing but plain numbers and gaps."""
    missing = pc.is_in(cells, pa.array(["", "NA"]))
    found = sorted(pc.unique(cells.filter(missing)).to_pylist())
    calls = f".replace({found!r}, 'nan')" if found else ""
    cells = pc.if_else(missing, None, cells) if found else cells
    proven = decimal_marks(cells[:_SAMPLE].drop_null())
    has_points = pc.any(pc.match_substring(cells, ".")).as_py()
    if proven == {","} and not has_points:
        cells, calls = pc.replace_substring(cells, ",", "."), calls + ".str.replace(',', '.')"
    with suppress(pa.ArrowInvalid):
        pc.cast(cells[:_SAMPLE], pa.float64())  # Failing on the whole column is slow.
        values = np.asarray(pc.cast(cells, pa.float64()))
        if proven or not has_points or source.decimal_mark("."):
            return Reading(values, calls)
    return None


def _distinct(cells: Any) -> tuple[Any, np.ndarray]:
    """The texts, and each row's position among them. A missing value is an empty text."""
    if isinstance(cells, pd.Series):
        if cells.dtype == "category":
            texts = [*cells.cat.categories.astype(object).astype("string"), ""]
            return pa.array(texts, pa.large_string()), cells.cat.codes.to_numpy(dtype=int) % len(texts)
        cells = pa.array(cells.astype("string").fillna(""), pa.large_string())
    encoded = pc.dictionary_encode(cells.combine_chunks() if isinstance(cells, pa.ChunkedArray) else cells)
    return encoded.dictionary, np.asarray(encoded.indices)


def _read_texts(
    name: str, texts: Any, counts: np.ndarray, declared: Any, decimal_mark: Callable[[str], str | None]
) -> Reading:
    """With a value for each of the distinct texts. `declared` is the dtype of a categorical. Raises BadCell."""
    bare = pc.utf8_lower(pc.utf8_trim_whitespace(texts))

    def among(words: frozenset[str] | set[str]) -> np.ndarray:
        return np.asarray(pc.is_in(bare, pa.array(list(words))), dtype=bool)

    kept = ~among(MISSING - {"-"} if among({"+"}).any() else MISSING) & (counts > 0)
    sure = kept & ~among(_MISSING_WORDS)
    own, rows = texts.filter(sure), counts[sure]
    numerals = Numerals(own)
    if declared is None and numerals.are_numbers.all() and (sure.any() or not kept.any()):
        kept, reading = sure, numerals.read(name, decimal_mark)
    else:
        if len(own) <= _FEW and are_answers(set(map(plain, own.to_pylist()))):
            kept, notes = sure, []
        else:
            notes = _check_labels(name, own, rows, numerals.are_numbers) if declared is None else []
        in_order = declared is not None and bool(declared.ordered)
        reading = read_labels(name, texts.filter(kept).to_pylist(), counts[kept].tolist(), in_order=in_order)
        reading.notes += notes
    marks = sorted(set(texts.filter(~kept & (counts > 0)).to_pylist()))
    if marks and not reading.labels:
        reading.calls = f".replace({marks!r}, 'nan'){reading.calls}"
    if doubtful := [m for m in marks if m.strip() and (reading.labels or plain(m) not in _SURELY_MISSING)]:
        reading.notes.append(f"Took {some(doubtful)} in {name} as missing.")
    values = np.full(len(texts), np.nan)
    values[kept] = reading.values
    return replace(reading, values=values, labels=reading.labels or None)


def _check_labels(name: str, texts: Any, counts: np.ndarray, are_numbers: np.ndarray) -> list[str]:
    """Raises BadCell where these texts were not meant as labels."""

    def refuse(where: np.ndarray, problem: str) -> None:
        if where.any():
            raise BadCell(texts[int(where.argmax())].as_py(), problem)

    refuse(matching(texts, _ERROR), "which is a spreadsheet error. Correct the cell, or empty it")
    dates = matching(texts, _DATE)
    if 2 * counts[dates].sum() > counts.sum():
        refuse(dates, "which is a date or a time. Turn the column into numbers, such as days since the start")
    if not are_numbers.any():
        return []
    are_bands = len(texts) <= _FEW and (are_numbers | (matching(texts, _BAND) & (counts > 1))).all()
    if not are_bands and (2 * counts[are_numbers].sum() >= counts.sum() or are_numbers.sum() > _FEW):
        refuse(matching(texts, _INFINITY), _NOT_FINITE)
        refuse(~are_numbers, "which is not a number, as other cells of the column are. Correct the cell, or empty it")
    return [f"Took the values of {name} as labels, since only some are numbers."]


def _ends_in_total(values: Floats) -> bool:
    above = values[:-1][~np.isnan(values[:-1])]
    with np.errstate(over="ignore", invalid="ignore"):
        return bool(
            len(above) and abs(values[-1]) / 4 > abs(above).max() and np.isclose(above.sum(), values[-1], 1e-4, 0)
        )
