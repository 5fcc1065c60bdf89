"""A score for each candidate, read from a reply."""

import re
from collections.abc import Iterator

from whyso.graphs.causal_tot.candidates import NUMBERED
from whyso.graphs.prompting.cleaning import json_values
from whyso.graphs.prompting.exchange import Unclear
from whyso.graphs.prompting.markup import plain_lines

_FIGURE = r"(-?\d{1,3}(?:\.\d{1,3})?)(?: ?(?:/|out of) ?10)?"
_SCORE = re.compile(_FIGURE)
_ROW = re.compile(r"(?:scores?: ?)?([\d./]++(?:, ?[\d./]++)++)", re.IGNORECASE)
_LINE = re.compile(
    rf"(?:- )?{NUMBERED.pattern}(?:[:)]|\. | -) ?(?:score:? ?)?{_FIGURE}(?:\.?$|\. | [-—–(] ?[a-z])", re.I
)
_RANKING = re.compile(r"\b(?:rank\w*|order|best|candidates)\b", re.IGNORECASE)

Scores = tuple[float, ...]


def read_scores(reply: str, candidates: list[str]) -> list[float]:
    """Scores in the candidates' order. Too few or too many are refused, since nothing says whose they are."""
    values = json_values(reply)
    named = [field for value in values if isinstance(value, dict) for field in _fields(value, "scores")]
    for lists in (named, _in_lines(reply), values):
        found = {scores for value in lists if (scores := _scores(value, candidates))}
        fitting = {scores for scores in found if len(scores) == len(candidates)}
        if len(fitting) > 1:
            raise Unclear("it has more than one list of scores")
        if fitting:
            scores = fitting.pop()
            # A 0 is off the scale, but leaves no doubt about the order.
            if not all(0 <= score <= 10 for score in scores):
                raise Unclear("it has a score that is not from 1 to 10")
            if lists is not named and _RANKING.search(reply) and sorted(scores) == [*range(1, len(scores) + 1)]:
                raise Unclear("its numbers may be a ranking and not scores")
            return list(scores)
        if found:
            raise Unclear(f"it does not have one score for each of the {len(candidates)} candidates")
    raise Unclear("it has no list of scores")


def _fields(fields: dict[str, object], *names: str) -> list[object]:
    return [value for key, value in fields.items() if key.lower() in names]


def _in_lines(reply: str) -> Iterator[object]:
    pairs: list[object] = []
    for line in plain_lines(reply):
        if row := _ROW.fullmatch(line):
            yield row[1].rstrip(".").split(",")
        elif numbered := _LINE.match(line):
            pairs.append({"candidate": numbered[1], "score": numbered[2]})
    yield pairs


def _scores(value: object, candidates: list[str]) -> Scores:
    pairs: list[tuple[object, object]]
    if isinstance(value, dict):
        pairs = list(value.items())
    elif isinstance(value, list):
        pairs = [(_owner(item, number), item) for number, item in enumerate(value, 1)]
    else:
        return ()
    by_number = {_number(owner, candidates): _score(item) for owner, item in pairs}
    scores = tuple(score for number in range(1, len(pairs) + 1) if (score := by_number.get(number)) is not None)
    return scores if len(scores) == len(pairs) else ()


def _owner(item: object, position: int) -> object:
    owners = _fields(item, "candidate", "option", "attempt", "id", "index") if isinstance(item, dict) else []
    return owners[0] if owners else position


def _number(owner: object, candidates: list[str]) -> int | None:
    if isinstance(owner, int):
        return owner
    if owner in candidates:
        return candidates.index(str(owner)) + 1
    numbered = NUMBERED.fullmatch(str(owner))
    return int(numbered[1]) if numbered else None


def _score(item: object) -> float | None:
    if isinstance(item, dict):
        item = next(iter(_fields(item, "score")), None)
    score = _SCORE.fullmatch(str(item).strip())
    return float(score[1]) if score else None
