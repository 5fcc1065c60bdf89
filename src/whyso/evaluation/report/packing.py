"""Every result, compressed into blocks that the page unpacks only when they are looked at."""

import json
import zlib
from base64 import b64encode
from collections import Counter
from typing import IO

from whyso.evaluation.analysis.diagnosis import Diagnosis
from whyso.evaluation.report.findings import Positions
from whyso.evaluation.scoring import Result
from whyso.evaluation.summary import BLANK

# What a browser still opens. Right answers have a share of their own, so that they cannot crowd out the rest.
RIGHT_TRACE_BYTES, OTHER_TRACE_BYTES = 100_000_000, 50_000_000
_BLOCK_BYTES = 500_000
_IN_A_TRACE = {"result", "truth", "error"}


class Packer:
    """report.js reads what this writes."""

    def __init__(self, stream: IO[bytes], cells: int) -> None:
        self._rows, self._texts, self._traces = (_Blocks(stream, kind) for kind in ("rows", "texts", "traces"))
        self._seen = Positions()
        self._shares = {True: RIGHT_TRACE_BYTES / cells, False: OTHER_TRACE_BYTES / cells}
        self._spent = Counter[tuple[int, bool]]()
        self.traces_left_out = 0

    def add(self, result: Result, diagnosis: Diagnosis, cell: int) -> None:
        # A question's text comes once, in the order in which the rows first name its position.
        if result.position not in self._seen:
            self._seen.add(result.position)
            self._texts.add(json.dumps(result.question))
        answer, expected = result.result, result.expected
        facets = {"status": answer.status, "step": diagnosis.step, "split": diagnosis.split, "lost": diagnosis.lost_to}
        facets = {name: value for name, value in facets.items() if value}
        facets |= {f"by:{name}": value or BLANK for name, value in result.groups.items()}
        said = _shown(expected.answer, expected.value), _shown(answer.answer, answer.value)
        row = [cell, result.position, str(result.id), result.outcome, *said, facets, self._trace(result, cell)]
        self._rows.add(json.dumps(row, separators=(",", ":")))

    def close(self) -> None:
        for blocks in self._rows, self._texts, self._traces:
            blocks.flush()

    def _trace(self, result: Result, cell: int) -> int | None:
        is_right = result.outcome in ("right", "unlabelled")
        if self._spent[cell, is_right] >= self._shares[is_right]:
            self.traces_left_out += 1
            return None
        trace = result.model_dump_json(include=_IN_A_TRACE, exclude_none=True)
        self._spent[cell, is_right] += round(len(trace) * self._traces.ratio)
        return self._traces.add(trace)


class _Blocks:
    """A list of JSON values, written as it grows."""

    def __init__(self, stream: IO[bytes], kind: str) -> None:
        self._stream, self._kind = stream, kind
        self._waiting: list[str] = []
        self._size = self._count = 0
        self.ratio = 0.25  # of packed to plain, in the last block

    def add(self, value: str) -> int:
        """Its place in the list."""
        self._waiting.append(value)
        self._size += len(value)
        self._count += 1
        if self._size >= _BLOCK_BYTES:
            self.flush()
        return self._count - 1

    def flush(self) -> None:
        if not self._waiting:
            return
        # Base64 has no "<", so nothing in a result can end the element.
        packed = b64encode(zlib.compress(f"[{','.join(self._waiting)}]".encode()))
        opening = f'<script type="text/plain" data-kind="{self._kind}" data-first="{self._count - len(self._waiting)}">'
        self._stream.write(opening.encode() + packed + b"</script>\n")
        self.ratio, self._waiting, self._size = len(packed) / self._size, [], 0


def _shown(verdict: str | None, value: float | None) -> str:
    number = "" if value is None else f"{value + 0.0:.6g}"
    return f"{verdict} ({number})" if verdict and number else verdict or number
