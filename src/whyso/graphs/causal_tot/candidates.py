"""The attempts at a step, read from a reply."""

import json
import re

from whyso.graphs.prompting.cleaning import json_values
from whyso.graphs.prompting.exchange import Unclear
from whyso.graphs.prompting.markup import plain_lines

_MOST = 20
_NOUN = "(?:candidate|option|attempt|alternative)"
_LIST_KEY = re.compile(rf"{_NOUN}s", re.IGNORECASE)
NUMBERED = re.compile(rf"(?:{_NOUN}[ _]?)?#?(\d{{1,2}})", re.IGNORECASE)
_HEADING = re.compile(rf"^[#*\- ]{{0,8}}{_NOUN} (\d{{1,2}})\**(?:[:.)]\**|\r?$)", re.IGNORECASE | re.MULTILINE)
_OPENS_WITH_A_LIST = re.compile(r"(?:[^\[{]*: ?)?[\[{]")
_PLACEHOLDER = re.compile(rf"\W*+(?:x|string|{_NOUN}[ _]?\d*+)?\W*+|<[\w ]*+>", re.IGNORECASE)


def read_candidates(reply: str) -> list[str]:
    """However many the model wrote: one too many can still be scored, and one alone needs no score."""
    values = json_values(reply)
    named = [items for value in values if isinstance(value, dict) for items in _named_lists(value)]
    bare = [
        value for value in values if isinstance(value, list) and all(isinstance(item, str | dict) for item in value)
    ]
    # A bare list may be a set of variables in the chatter, so it counts only where it opens or closes the reply.
    text = " ".join(plain_lines(reply))
    at_an_end = _OPENS_WITH_A_LIST.match(text) or text.rstrip(". ").endswith(("]", "}"))
    for lists in (named, [_under_headings(reply)], bare if at_an_end else []):
        found = {texts for items in lists if (texts := _real(items))}
        if len(found) > 1:
            raise Unclear("it has more than one list of candidates")
        if found:
            if len(texts := found.pop()) > _MOST:
                raise Unclear(f"it has {len(texts)} candidates")
            return list(texts)
    raise Unclear("it has no list of candidates")


def read_single(reply: str) -> str:
    """The reply to a step that does not branch, which is free text."""
    if _PLACEHOLDER.fullmatch(" ".join(plain_lines(reply))):
        raise Unclear("it says nothing about this step")
    return reply


def _named_lists(fields: dict[str, object]) -> list[list[object]]:
    if fields and all(map(NUMBERED.fullmatch, fields)):
        return [list(fields.values())]
    named = [value for key, value in fields.items() if _LIST_KEY.fullmatch(key)]
    return [
        list(value.values()) if isinstance(value, dict) else value for value in named if isinstance(value, list | dict)
    ]


def _under_headings(reply: str) -> list[object]:
    parts = _HEADING.split(reply)
    numbers = [int(number) for number in parts[1::2]]
    return [*parts[2::2]] if numbers == list(range(1, len(numbers) + 1)) else []


def _real(items: list[object]) -> tuple[str, ...]:
    return tuple(text for text in map(_text, items) if not _PLACEHOLDER.fullmatch(text))


def _text(item: object) -> str:
    if isinstance(item, str):
        return item.strip()
    if isinstance(item, list) and all(isinstance(part, str) for part in item):
        return ", ".join(item)
    return json.dumps(item, ensure_ascii=False) if isinstance(item, list | dict) else ""
