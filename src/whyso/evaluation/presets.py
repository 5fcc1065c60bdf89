"""Which of a benchmark's questions a run asks: the first ones, a random draw, or the paper's sample."""

import hashlib
import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import replace

from whyso.evaluation.benchmark import Benchmark, Question
from whyso.evaluation.settings import Settings
from whyso.evaluation.spool import Spool
from whyso.problem.errors import InvalidInput

PAPER_QUESTIONS = 1000
PAPER_TEMPERATURE = 1.0
PAPER_SEED = 0

_BACKDOOR = "backadj"
_GRAPH_TEXT = re.compile(
    r"(Imagine a self-contained[^:]*:\s*)?([^.?]+ has a direct effect on [^.?]+\.\s*)*([^.?]+ is unobserved\.\s*)*"
)


def chosen_questions(benchmark: Benchmark, settings: Settings) -> Sequence[Question]:
    questions = benchmark.questions
    if settings.preset:
        return _paper_sample(benchmark, settings.limit or PAPER_QUESTIONS, settings.seed or PAPER_SEED)
    if settings.limit is None or settings.limit >= len(questions):
        return questions
    if settings.seed is None:
        return questions[: settings.limit]
    drawn = _shuffled(range(len(questions)), settings.seed)[: settings.limit]
    return Spool(questions[index] for index in sorted(drawn))


def _paper_sample(benchmark: Benchmark, size: int, seed: int) -> Sequence[Question]:
    """Shrestha, Malberg and Groh (2025), section 3.1. Each query type and answer keeps its share of the whole."""
    strata: dict[tuple[str, str], list[int]] = defaultdict(list)
    for index, question in enumerate(benchmark.questions):
        query_type = question.groups.get("query_type")
        if question.groups.get("variant") == "commonsensical" and query_type and query_type != _BACKDOOR:
            strata[query_type, question.answer or ""].append(index)
    whole = sum(map(len, strata.values()))
    if not whole:
        raise InvalidInput(
            f'--preset paper draws questions that have a "query_type" and whose "variant" is commonsensical, as '
            f"CLadder's do, and {benchmark.source} has none."
        )
    size = min(size, whole)
    quotas = {stratum: size * len(members) // whole for stratum, members in strata.items()}
    by_remainder = sorted(strata, key=lambda stratum: (-(size * len(strata[stratum]) % whole), stratum))
    for stratum in by_remainder[: size - sum(quotas.values())]:
        quotas[stratum] += 1
    drawn = [index for stratum, members in strata.items() for index in _shuffled(members, seed)[: quotas[stratum]]]
    # In a random order, so that what a budget lets through is a fair sample too.
    return Spool(_without_graph(benchmark.questions[index]) for index in _shuffled(drawn, f"order {seed}"))


def _shuffled(indices: Iterable[int], seed: int | str) -> list[int]:
    """By a hash, because `random` does not promise the same shuffle in every version of Python."""
    return sorted(indices, key=lambda index: hashlib.sha256(f"{seed} {index}".encode()).digest())


def _without_graph(question: Question) -> Question:
    return replace(question, text=_GRAPH_TEXT.sub("", question.text, count=1))
