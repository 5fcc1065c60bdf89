"""CounterBench (Chen et al. 2025): what-if questions about rules."""

from pathlib import Path

from whyso.evaluation.benchmark import Benchmark, Question
from whyso.evaluation.labels import id_of, text_of, verdict_of
from whyso.evaluation.rows import read_rows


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
        for position, row in enumerate(read_rows(path, "given_info", ("question", "answer", "type")), 1)
    ]
    return Benchmark("counterbench", str(path), questions)
