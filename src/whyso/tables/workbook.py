"""Excel workbooks."""

import io
import json
import re
import subprocess
import sys
from typing import Any
from zipfile import BadZipFile, ZipFile

import numpy as np

from whyso.problem.errors import InvalidInput
from whyso.tables import sheet_process
from whyso.tables.delimited import records
from whyso.tables.grid import Grid
from whyso.tables.source import check_size, too_large_unpacked
from whyso.tables.spelling import plain, quoted, some, tidy


class Sheet(Grid):
    """The largest visible sheet, provided that no other has the same columns."""

    unit = "row"

    def __init__(self, content: bytes, name: str, room: int) -> None:
        text = io.TextIOWrapper(io.BytesIO(_converted(content, name, room)), encoding="utf-8", newline="")
        about = json.loads(text.readline())
        sheet, others, self._faults = about["sheet"], about["others"], about["faults"]
        call = f"pd.read_excel({name!r}, {sheet!r}, engine='calamine'"
        super().__init__(name, records(text, name, ",", False), room, call, "")
        headers = set(map(plain, self.headers)) - {""}
        for other, rows in others.items():
            if any(len(headers.intersection(map(plain, row))) > max(1, len(headers) / 2) for row in rows):
                raise InvalidInput(
                    f"{name} has the same columns in the sheets {quoted(sheet)} and {quoted(other)}. "
                    "Save the rows that you want as one sheet, in a file of its own."
                )
        if others:
            self.name = f"{name} (sheet {quoted(sheet)})"
            self.notes.append(f"Read the largest sheet, {quoted(sheet)}, and not {some(list(others))}.")

    def cells(self, position: int) -> Any:
        troubles = {line: trouble for line, column, trouble in self._faults if column == position}
        for line in np.intersect1d(list(troubles), np.asarray(self._lines)[self._kept]).astype(int):
            raise InvalidInput(f"{self.name}, row {line}: {quoted(tidy(self.headers[position]))} {troubles[line]}.")
        return super().cells(position)


def _converted(content: bytes, name: str, room: int) -> bytes:
    damaged = InvalidInput(f"{name} is damaged, or is not a workbook. If it is an archive, unpack it first.")
    if content.startswith(b"PK"):
        try:
            with ZipFile(io.BytesIO(content)) as archive:
                check_size(name, room, unpacked=sum(part.file_size for part in archive.infolist()))
        except (BadZipFile, NotImplementedError, UnicodeDecodeError):
            raise damaged from None
    command = [sys.executable, "-P", sheet_process.__file__, str(room)]
    done = subprocess.run(command, input=content, capture_output=True)
    if done.returncode == sheet_process.LOCKED:
        raise InvalidInput(f"{name} needs a password. Save it without one.")
    if done.returncode == sheet_process.TOO_LARGE or re.search(b"memory allocation|limit exceeded", done.stderr):
        raise too_large_unpacked(name, room)
    if done.returncode:
        raise damaged
    return done.stdout
