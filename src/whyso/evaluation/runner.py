"""Runs a benchmark."""

import time
from collections.abc import Callable
from contextlib import closing
from pathlib import Path

from whyso.evaluation.answering import attempts
from whyso.evaluation.benchmark import Benchmark
from whyso.evaluation.folder import results_file, write_summary
from whyso.evaluation.scoring import Result, score
from whyso.evaluation.settings import Settings
from whyso.evaluation.summary import Summary, Tally
from whyso.graphs import entry

# Called with each result, how many are done, and how many there will be.
OnResult = Callable[[Result, int, int], None]


def evaluate(benchmark: Benchmark, settings: Settings, folder: Path, on_result: OnResult | None = None) -> Summary:
    """Ask each question, write results.jsonl as the answers come, and then write summary.json."""
    # First, so that missing weights leave no empty run behind and several workers never download them at once.
    entry.warm_up()
    started = time.monotonic()
    questions = benchmark.questions[: settings.limit]
    texts = [question.text for question in questions]
    tally = Tally()
    with (
        results_file(folder) as results,
        closing(attempts(texts, settings.method, settings.strict, settings.concurrency)) as answered,
    ):
        for done, (question, attempt) in enumerate(zip(questions, answered, strict=True), 1):
            result = score(question, attempt, settings.tolerance)
            # ASCII, so that no reader takes a separator such as U+2028 for the end of a line.
            results.write(result.model_dump_json(ensure_ascii=True).encode() + b"\n")
            results.flush()
            tally.add(result)
            if on_result:
                on_result(result, done, len(questions))
    summary = tally.summary(benchmark, settings, time.monotonic() - started)
    write_summary(folder, summary)
    return summary
