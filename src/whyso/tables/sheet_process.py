"""A program that turns a workbook's largest sheet into a line of JSON about it, and then CSV.

It runs apart, with limited memory, because calamine ends the process when a sheet does not fit: one stray cell in a
far corner of a small file asks for gigabytes. It imports nothing of whyso, so it starts at once.
"""

import csv
import io
import json
import re
import sys
from contextlib import suppress
from datetime import date, datetime
from itertools import islice
from typing import Any
from xml.etree import ElementTree
from zipfile import ZipFile

TOO_LARGE, LOCKED = 3, 4
_OPENING_ROWS = 30
_ERROR = re.compile(rb'<c r="([A-Z]+)(\d+)"[^<>]* t="e"[^<>]*>(?:<f[^<>]*>(?:[^<>]*</f>)?)?<v>(#[^<>]{1,20})</v>')
_NEVER_CALCULATED = re.compile(rb'<c r="([A-Z]+)(\d+)"(?: s="\d+")?><f[^<>]*>[^<>]*</f>(?:<v ?/>|<v></v>)?</c>()')


def _convert(content: bytes, room: int) -> int:
    from python_calamine import SheetTypeEnum, SheetVisibleEnum, load_workbook

    book = load_workbook(io.BytesIO(content))
    sheets = [
        book.get_sheet_by_name(about.name)
        for about in book.sheets_metadata
        if about.typ == SheetTypeEnum.WorkSheet and about.visible == SheetVisibleEnum.Visible
    ]
    sheet = max(sheets, key=lambda sheet: sheet.height * sheet.width)
    others = {
        other.name: [list(map(_text, row)) for row in islice(other.iter_rows(), _OPENING_ROWS)]
        for other in sheets
        if other is not sheet and other.height
    }
    faults = _faults(content, sheet.name) if content.startswith(b"PK") else []
    for (top, left), (bottom, _) in sheet.merged_cell_ranges or ():
        if bottom > top:
            faults.append((top + 2, left, "is merged with the cell above. Unmerge it, and give each row its value"))
    print(json.dumps({"sheet": sheet.name, "others": others, "faults": faults}))
    writer, margin = csv.writer(sys.stdout), [""] * (sheet.start or (0, 0))[1]
    for row in sheet.iter_rows() if sheet.height else ():
        room -= writer.writerow(margin + list(map(_text, row)))
        if room < 0:
            return TOO_LARGE
    return 0


def _text(cell: Any) -> str:
    """As pandas writes it."""
    if isinstance(cell, float) and cell.is_integer():
        return str(int(cell))
    return str(datetime(cell.year, cell.month, cell.day) if type(cell) is date else cell)


def _faults(content: bytes, sheet: str) -> list[tuple[int, int, str]]:
    """The row, column and trouble of cells that calamine reads as empty, although they are not."""
    with ZipFile(io.BytesIO(content)) as archive:
        try:
            listed = ElementTree.fromstring(archive.read("xl/workbook.xml")).iterfind(".//{*}sheet")
            [key] = [v for own in listed if own.get("name") == sheet for k, v in own.items() if k.endswith("}id")]
            links = ElementTree.fromstring(archive.read("xl/_rels/workbook.xml.rels"))
            [target] = [link.attrib["Target"] for link in links if link.get("Id") == key]
            cells = archive.read(target[1:] if target.startswith("/") else f"xl/{target}")
        except KeyError:  # Another of calamine's formats.
            return []
    faults = []
    for letters, row, error in _ERROR.findall(cells) + _NEVER_CALCULATED.findall(cells):
        column = sum((letter - ord("A") + 1) * 26**power for power, letter in enumerate(reversed(letters))) - 1
        trouble = f"has the spreadsheet error {error.decode()!r}. Correct the cell, or empty it"
        unsaved = "has a formula with no result. Open the workbook in a spreadsheet program, and save it"
        if error != b"#N/A":
            faults.append((int(row), column, trouble if error else unsaved))
    return faults


def _main(room: int) -> int:
    from python_calamine import PasswordError

    with suppress(ImportError, ValueError):  # Not every system has this limit.
        import resource

        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
        resource.setrlimit(resource.RLIMIT_DATA, (8 * room, 8 * room))
    try:
        with open(sys.stdout.fileno(), "w", encoding="utf-8", newline="", closefd=False) as sys.stdout:
            return _convert(sys.stdin.buffer.read(), room)
    except MemoryError:
        return TOO_LARGE
    except PasswordError:
        return LOCKED


if __name__ == "__main__":
    sys.exit(_main(int(sys.argv[1])))
