"""Runs a benchmark."""

import time
from collections.abc import Callable
from contextlib import closing
from dataclasses import replace
from pathlib import Path

from whyso.evaluation.answering import attempts
from whyso.evaluation.benchmark import Benchmark
from whyso.evaluation.consulting import attempts_with_model
from whyso.evaluation.folder import results_file, write_summary
from whyso.evaluation.plan import plan_of
from whyso.evaluation.scoring import Result, score
from whyso.evaluation.settings import Cell, Settings
from whyso.evaluation.summary import Summary
from whyso.evaluation.totals import Totals
from whyso.graphs import entry

# Called with each result, how many are done, and how many there will be.
OnResult = Callable[[Result, int, int], None]


def evaluate(benchmark: Benchmark, settings: Settings, folder: Path, on_result: OnResult | None = None) -> Summary:
    """Ask each question, write results.jsonl as the answers come, and then write summary.json."""
    # First, so that missing weights leave no empty run behind and several workers never download them at once.
    entry.warm_up(settings.methods[0], settings.models[0])
    model = entry.model_for(settings.methods[0], settings.models[0])
    settings = replace(settings, model=model if isinstance(model, str) else None)
    started = time.monotonic()
    questions = benchmark.questions[: settings.limit]
    texts = [question.text for question in questions]
    cell = Cell(settings.methods[0], settings.models[0])
    totals = Totals([cell])
    if settings.model:
        from whyso.graphs.with_model import read_settings

        answered, model_settings = attempts_with_model(texts, settings), read_settings(settings.samples)
    else:
        answered, model_settings = attempts(texts, settings.methods[0], settings.strict, settings.concurrency), {}
    with results_file(folder) as results, closing(answered):
        for done, (question, attempt) in enumerate(zip(questions, answered, strict=True), 1):
            result = score(question, attempt, settings.tolerance, cell, done)
            # ASCII, so that no reader takes a separator such as U+2028 for the end of a line.
            results.write(result.model_dump_json(ensure_ascii=True).encode() + b"\n")
            results.flush()
            totals.add(result)
            if on_result:
                on_result(result, done, len(questions))
    summary = totals.summary(plan_of(benchmark, questions, settings, model_settings), {}, time.monotonic() - started)
    write_summary(folder, summary)
    return summary
