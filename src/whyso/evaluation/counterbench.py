"""CounterBench (Chen et al. 2025): what-if questions about rules."""

from pathlib import Path

from whyso.decoding import parse_json, read_file
from whyso.evaluation.benchmark import FILE_BYTES, Benchmark, Question
from whyso.evaluation.labels import id_of, text_of, verdict_of
from whyso.evaluation.rows import Row, read_rows
from whyso.problem.errors import InvalidInput


def read_counterbench(path: Path) -> Benchmark:
    """Read `given_info`, `question`, `answer` and `type` from each row."""
    questions = [
        Question(
            id=id_of(row.cells.get("question_id"), position),
            place=row.place,
            text=f"{row.text('given_info')}\n{row.text('question')}",
            answer=verdict_of(row.cells.get("answer"), row.place),
            value=None,
            groups={"task": text_of(row.cells.get("type"))},
        )
        for position, row in enumerate(_rows(path), 1)
    ]
    return Benchmark("counterbench", str(path), questions)


def _rows(path: Path) -> list[Row]:
    text = read_file(path, FILE_BYTES)
    if not text.lstrip().startswith("["):
        return read_rows(path, "given_info", ("question", "answer", "type"))
    rows = [Row(f"{path}, item {number}", item) for number, item in enumerate(parse_json(text, str(path)), 1)]
    if stray := next((row for row in rows if not isinstance(row.cells, dict)), None):
        raise InvalidInput(f"{stray.place}: this is not an object.")
    return rows
