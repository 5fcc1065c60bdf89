"""`whyso perturb`: a question file with its variants, and a list of what could not be converted."""

from collections import Counter
from collections.abc import Callable, Generator, Iterable, Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from whyso.evaluation.analysis.matching import symbol_for
from whyso.evaluation.benchmark import Question
from whyso.evaluation.in_order import in_order
from whyso.evaluation.labels import text_of
from whyso.evaluation.making.checking import NotConverted
from whyso.evaluation.making.files import check_unused, json_lines
from whyso.evaluation.making.variants import ANTI, NONSENSE, ORIGINAL, Variant, by_renaming
from whyso.evaluation.rows import Row, read_rows
from whyso.evaluation.spool import Spool
from whyso.evaluation.truth import Truth
from whyso.graphs import entry
from whyso.problem.errors import ModelFailed, ModelUnusable

MODEL_FAILED = "the model failed"
_LABEL_COLUMNS = ("id", "answer", "value")
_ALREADY = "it is already a variant"
_MOST_FAILURES_IN_A_ROW = 10

Converted = tuple[Question, dict[str, Variant] | NotConverted]


@dataclass(frozen=True)
class Perturbing:
    """With a `model`, it rewrites the questions. Without, the built-in reader's mentions are renamed."""

    kinds: Sequence[str] = (ANTI, NONSENSE)
    seed: int = 0
    model: str | None = None
    concurrency: int = 1


@dataclass
class Outcome:
    skipped_file: Path
    converted: int = 0
    reasons: Counter[str] = field(default_factory=Counter)
    examples: dict[str, str] = field(default_factory=dict)  # the first for each reason


def with_every_column(questions: Sequence[Question], path: Path) -> Sequence[Question]:
    """Those of a user's file. A column that makes no group, such as notes, is carried over too."""

    def whole(question: Question, row: Row) -> Question:
        taken = {*_LABEL_COLUMNS, "question", *(["truth"] if question.truth else [])}
        cells = ((name, cell) for name, cell in row.cells.items() if name not in taken)
        return replace(question, groups={n: text_of(cell) for n, cell in cells if not isinstance(cell, dict | list)})

    return Spool(map(whole, questions, read_rows(path, "question", _LABEL_COLUMNS)))


def perturb(
    questions: Iterable[Question], out: Path, how: Perturbing, on_question: Callable[[int], None] = lambda _: None
) -> Outcome:
    """A question goes in with all of its variants or not at all, so that the variants are scored on the same ones."""
    check_unused(out, ".jsonl", ".ndjson")
    outcome = Outcome(out.with_name(f"{out.stem}.skipped.jsonl"))
    entry.warm_up("auto" if how.model else "builtin", how.model)
    made = _rewritten(questions, how, how.model) if how.model else _renamed(questions, how)
    with (
        json_lines(out, keep_unfinished=bool(how.model)) as write,
        json_lines(outcome.skipped_file) as skip,
        closing(made),
    ):
        outcome.skipped_file.unlink(missing_ok=True)  # It would be about a file that is gone.
        for done, (question, variants) in enumerate(made, 1):
            if isinstance(variants, NotConverted):
                outcome.reasons[variants.reason] += 1
                outcome.examples.setdefault(variants.reason, f"{question.place}. {variants.detail}".strip())
                why = {"place": question.place, "reason": variants.reason, "detail": variants.detail}
                skip(_row(question) | {"not_converted": why})
            else:
                outcome.converted += 1
                for row in _rows(question, variants):
                    write(row)
            on_question(done)
    return outcome


def _check_is_original(question: Question) -> None:
    if question.groups.get("variant", "").lower().replace("-", "") in (ANTI, NONSENSE):
        raise NotConverted(_ALREADY)
    if question.multiple_choice:
        raise NotConverted("its label is the number of an option")


def _renamed(questions: Iterable[Question], how: Perturbing) -> Generator[Converted]:
    for question in questions:
        try:
            _check_is_original(question)
            yield question, by_renaming(question, how.kinds, how.seed)
        except NotConverted as fault:
            yield question, fault


def _rewritten(questions: Iterable[Question], how: Perturbing, model: str) -> Generator[Converted]:
    from whyso.evaluation.making.rewriting import by_rewriting

    failures = 0

    async def convert(question: Question) -> Converted:
        nonlocal failures
        try:
            _check_is_original(question)
            variants = await by_rewriting(question, how.kinds, how.seed, model)
        except NotConverted as fault:
            return question, fault
        except ModelFailed as error:
            failures += 1
            if isinstance(error, ModelUnusable) or failures >= _MOST_FAILURES_IN_A_ROW:
                raise
            return question, NotConverted(MODEL_FAILED, str(error))
        failures = 0
        return question, variants

    return in_order(convert, questions, how.concurrency)


def _rows(question: Question, variants: dict[str, Variant]) -> Iterator[dict[str, Any]]:
    original = _row(question)
    yield original | {"variant": question.groups.get("variant") or ORIGINAL}
    for kind, variant in variants.items():
        row = original | {"id": f"{question.id}-{kind}", "question": variant.text, "variant": kind}
        if question.truth:
            row["truth"] = _under_new_names(question.truth, variant).model_dump(exclude_defaults=True)
        yield row


def _row(question: Question) -> dict[str, Any]:
    labels = {"answer": question.answer, "value": question.value}
    truth = {"truth": question.truth.model_dump(exclude_defaults=True)} if question.truth else {}
    row = {"id": question.id, "question": question.text, **labels, **question.groups, **truth}
    return {name: cell for name, cell in row.items() if cell is not None}


def _under_new_names(truth: Truth, variant: Variant) -> Truth:
    variables = dict(truth.variables)
    for name, old_words in variant.new_names.items():
        if symbol := symbol_for(old_words, truth):
            variables[symbol] = [name]
    return truth.model_copy(update={"variables": variables})
