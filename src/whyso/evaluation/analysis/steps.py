"""The first step at which a trace leaves the benchmark's truth."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from whyso.evaluation.analysis.matching import is_true_graph
from whyso.evaluation.analysis.prose import KNOWN_KINDS
from whyso.evaluation.analysis.working import Working, working_of
from whyso.evaluation.making.checking import figures_in
from whyso.evaluation.truth import Truth
from whyso.problem.answer import Answer

LATER, UNCLEAR = "later step", "unclear"
STEPS = ("graph", "query type", "formal query", "data", LATER, UNCLEAR)

_FIRST_RUNG = {"marginal", "correlation", "exp_away"}
_NO_FORMULA = {"backadj", "collider_bias"}
_BEYOND_SEEING = re.compile(r"\bdo ?[({]|(?<!\bE)(?<=\w)(?:\[|_?\{[^{}]*=|_\(?[xX01])|\b(?:AT[ET]|ETT|[NC][DI]E)\b")
_BEYOND_SEEING_TOO = re.compile(r"\b(?![PE]\()[A-Z]\([^()]*\)")  # Y(1), in the other school's notation
_ENTRY = re.compile(r"\bPr? ?\((?P<inside>[^()]*)\) ?[=≈] ?(?P<number>[\d.]+ ?%?)")
_GIVEN = re.compile(r"\||\\mid|\bgiven\b")
_JOINED = re.compile(r",|∩|∧|&|\\cap|\\land|\\wedge|\band\b")


class _Entry(NamedTuple):
    """A stated probability, apart from its names."""

    events: int
    conditions: int
    number: float


def first_wrong_step(answer: Answer, truth: Truth, question: str) -> str | None:
    """One of STEPS, or None for a method that shows no steps. LATER means that all that was checked is right."""
    if (working := working_of(answer)) is None:
        return None
    checks = [(step, is_right) for step, is_right in _checks(working, truth, question) if step in working.shown]
    wrong = [step for step, is_right in checks if is_right is False]
    return wrong[0] if wrong else LATER if all(is_right for _, is_right in checks) else UNCLEAR


def _checks(working: Working, truth: Truth, question: str) -> Iterator[tuple[str, bool | None]]:
    """Those that the truth allows."""
    if truth.edges():
        yield "graph", is_true_graph(working.graph, truth, question) if working.graph else None
    if (kind := truth.query_type) in KNOWN_KINDS:
        yield "query type", None if working.kinds is None else kind in working.kinds
    if kind in KNOWN_KINDS - _NO_FORMULA:
        yield "formal query", _is_on_its_rung(working.formal_query, kind) if working.formal_query else None
    # A worked solution may round a number otherwise than the question does.
    printed = set(figures_in(question))
    if stated := [entry for entry in _entries("\n".join(truth.data)) if entry.number in printed]:
        yield "data", None if working.data is None else _has_the_data(working.data, stated)


def _is_on_its_rung(formula: str, kind: str) -> bool:
    if kind in _FIRST_RUNG:
        return not re.search(r"\bdo ?[({]", formula)
    return bool(_BEYOND_SEEING.search(formula) or _BEYOND_SEEING_TOO.search(formula))


def _has_the_data(text: str, stated: list[_Entry]) -> bool:
    """Every number is there, or its complement, and none has turned from joint to conditional or back."""
    figures, entries = set(figures_in(text)), _entries(text)
    for fact in stated:
        forms = {fact.number, round(1 - fact.number, 9)}
        written = [entry for entry in entries if entry.number in forms]
        if not forms & figures or (written and not any(_is_shaped_like(entry, fact) for entry in written)):
            return False
    return True


def _is_shaped_like(entry: _Entry, fact: _Entry) -> bool:
    return (entry.events, entry.conditions) == (fact.events, fact.conditions)


def _entries(text: str) -> list[_Entry]:
    entries = []
    for found in _ENTRY.finditer(text):
        event, *given = _GIVEN.split(found["inside"], maxsplit=1)
        conditions = len(_JOINED.split(given[0])) if given else 0
        entries += [_Entry(len(_JOINED.split(event)), conditions, number) for number in figures_in(found["number"])]
    return entries
