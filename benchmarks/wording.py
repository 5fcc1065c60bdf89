"""The built-in reader on model-written questions in everyday words, and on such questions with one fact removed."""

import json
import sys
from collections import Counter
from pathlib import Path
from typing import Any

from harness import check

import whyso

FOLDER = Path(__file__).with_name("questions")
LEAST_RIGHT, MOST_WRONG = 50, 2
TOLERANCE = 0.002


def rows(name: str) -> list[dict[str, Any]]:
    return [json.loads(line) for line in (FOLDER / name).read_text(encoding="utf-8").splitlines()]


def outcome(answer: whyso.Answer, problem: dict[str, Any] | None) -> str:
    """The label is the engine's result for the problem that the question's writer gave. With none, it has no answer."""
    if answer.status == "unreadable":
        return "declined" if problem else "right"
    expected = whyso.solve(problem) if problem else None
    if expected is None or answer.status != expected.status:
        return "left open" if answer.status == "undetermined" else "wrong"
    if expected.status != "solved":
        return "right"
    if expected.sets is not None:
        agrees = answer.sets is not None and sorted(map(len, answer.sets)) == sorted(map(len, expected.sets))
    elif expected.answer:
        agrees = answer.answer == expected.answer
    else:
        agrees = None not in (answer.value, expected.value) and abs(answer.value - expected.value) < TOLERANCE
    return "right" if agrees else "wrong"


def everyday() -> bool:
    questions = rows("everyday.jsonl")
    counts = Counter(outcome(whyso.ask(row["question"], method="builtin"), row["problem"]) for row in questions)
    shares = {name: 100 * counts[name] / len(questions) for name in ("right", "wrong", "left open", "declined")}
    figure = ", ".join(f"{share:.1f}% {name}" for name, share in shares.items())
    met = shares["right"] >= LEAST_RIGHT and shares["wrong"] <= MOST_WRONG
    return check(f"{len(questions)} everyday questions", figure, f"{LEAST_RIGHT}% right, {MOST_WRONG}% wrong", met)


def one_fact_removed() -> bool:
    answers = [whyso.ask(row["question"], method="builtin") for row in rows("one-fact-removed.jsonl")]
    named = sum(answer.status == "undetermined" and bool(answer.missing) for answer in answers)
    declined = sum(answer.status == "unreadable" for answer in answers)
    figure = f"{named} undetermined with what is missing, {declined} declined"
    return check(f"{len(answers)} with one fact removed", figure, "no other answer", named + declined == len(answers))


if __name__ == "__main__":
    sys.exit(not all([everyday(), one_fact_removed()]))
