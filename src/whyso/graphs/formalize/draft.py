"""What a model's reply holds: a Problem with its notes, or a reason why there is none."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any

from whyso.graphs.prompting.cleaning import json_values, without_thinking
from whyso.problem.errors import InvalidInput
from whyso.problem.problem import Problem

_LISTS = ("graph", "facts", "assume")
_ADDED = ("added", "assumed", "assumptions")
_NOTES = ("asks", "unused", *_ADDED)
# Keys that hold no part of a problem. Any other unknown key may be a misspelt one, so it is an error.
_CHATTER = ("answer", "comment", "decline", "explanation", "note", "notes", "reasoning", "why")
_PLACEHOLDER = "words copied from the text"


@dataclass(frozen=True)
class Added:
    """An assumption. Without it, `lines` leave the problem and the edges in `otherwise` enter it."""

    says: str
    lines: tuple[str, ...] = ()
    otherwise: tuple[str, ...] = ()


@dataclass(frozen=True)
class Draft:
    problem: Problem
    asks: str = ""
    quotes: Mapping[str, str] = field(default_factory=dict)  # by line
    added: tuple[Added, ...] = ()
    unused: Mapping[str, str] = field(default_factory=dict)  # the reason, by number


@dataclass(frozen=True)
class Declined:
    causal: bool
    why: str


def read_reply(reply: str) -> Draft | Declined:
    """Raises InvalidInput, worded for the model, where the reply holds neither."""
    found = [each for each in _objects(json_values(without_thinking(reply))) if _PLACEHOLDER not in str(each)]
    if not found:
        raise InvalidInput('It holds no complete, valid JSON object with a "query" or a "decline".')
    # A model that corrects itself puts its last word last.
    given = {key: value for key, value in found[-1].items() if value not in (None, "", [], {}, False)}
    if isinstance(inner := given.pop("problem", None), dict):
        given |= {key: value for key, value in inner.items() if value is not None}
    if "query" not in given and "decline" in given:
        causal = re.sub(r"\W", "_", str(given["decline"]).lower()) == "beyond_notation"
        return Declined(causal, _sentence(given.get("why", "")))
    return _draft(given)


def same_line(first: str, second: str) -> bool:
    return "".join(first.split()) == "".join(second.split())


def _objects(values: list[object]) -> Iterator[dict[str, Any]]:
    for value in values:
        if isinstance(value, list):
            yield from _objects(value if len(value) == 1 else [])
        elif isinstance(value, dict) and value.keys() & {"query", "decline", "problem", "facts", "graph"}:
            yield value


def _draft(given: dict[str, Any]) -> Draft:
    fields = {key: value for key, value in given.items() if key not in _NOTES + _CHATTER}
    quotes: dict[str, str] = {}

    def line_of(entry: Any) -> Any:
        if not isinstance(entry, dict) or not isinstance(entry.get("line"), str):
            return entry
        if isinstance(entry.get("text"), str):
            quotes[entry["line"]] = entry["text"]
        return entry["line"]

    for key in fields.keys() & {*_LISTS, "unobserved"}:
        fields[key] = [line_of(entry) for entry in _listed(fields[key])]
    if "query" in fields:
        fields["query"] = line_of(fields["query"])
    added = tuple(_added(entry) for key in _ADDED for entry in _listed(given.get(key)))
    asks = given.get("asks")
    subject = re.sub(r"^The\b", "the", " ".join(asks.split()).rstrip(".?")) if isinstance(asks, str) else ""
    return Draft(Problem.of(fields), subject, quotes, added, _unused(given.get("unused")))


def _added(entry: Any) -> Added:
    if isinstance(entry, str):
        entry = {"says": entry}
    if not isinstance(entry, dict) or not (says := _sentence(entry.get("says", ""))):
        raise InvalidInput('Each entry of "added" needs "says", a sentence for the user.')
    lines, otherwise = (tuple(map(str, _listed(entry.get(key)))) for key in ("lines", "otherwise"))
    return Added(says, lines, otherwise)


def _unused(given: Any) -> dict[str, str]:
    if isinstance(given, dict) and "number" not in given:
        return {str(number): _sentence(why) for number, why in given.items()}
    entries = (entry for entry in _listed(given) if isinstance(entry, dict))
    return {str(entry.get("number")): _sentence(entry.get("why") or entry.get("reason")) for entry in entries}


def _listed(value: Any) -> list[Any]:
    return value if isinstance(value, list) else [value] if value else []


def _sentence(value: Any) -> str:
    words = " ".join(str(value or "").split())
    return words if not words or words[-1] in ".!?" else f"{words}."
