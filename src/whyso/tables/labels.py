"""Texts as categories: which spellings are one label, and which label comes first."""

import re
from collections import defaultdict
from collections.abc import Sequence

import numpy as np

from whyso.tables.numerals import Reading
from whyso.tables.source import BadCell
from whyso.tables.spelling import plain, quoted, some, tidy, truth

_BASELINE = re.compile(r"(control|ctrl|placebo|sham)( group| arm)?|none|usual care|standard care")
_DENIAL = re.compile(r"(?:un|non|not|no|never|without)[ _-]?(.+)")
_USUAL_ROWS = 20  # for each label, past which a label with one row stands out
_SCALES = [
    scale.split()
    for scale in (
        "off on", "absent present", "negative positive", "neg pos", "- +", "fail pass", "failed passed",
        "failure success", "before after", "pre post", "inactive active", "alive dead", "low medium high",
        "small medium large", "mild moderate severe", "comparison treatment", "comparison treated",
    )
]  # fmt: skip


def read_labels(name: str, texts: list[str], counts: Sequence[int], *, in_order: bool) -> Reading:
    """`texts` are distinct, and `counts` says how many rows have each. Raises BadCell."""
    keys = list(map(plain, texts))
    answers = are_answers(set(keys))
    if answers:
        keys = ["yes" if truth(key) else "no" for key in keys]
    spellings: dict[str, dict[str, int]] = defaultdict(dict)
    for key, text, count in zip(keys, map(tidy, texts), counts, strict=True):
        spellings[key][text] = spellings[key].get(text, 0) + count
    joined = {key: sorted(own) for key, own in sorted(spellings.items()) if len(own) > 1 and not answers}
    for key, (first, second, *_) in joined.items():
        # In a short code, such as the genotypes AA, Aa and aa, the case may be the whole point.
        if len(key) < 3 and truth(key) is None and not set(spellings) <= {"f", "m"}:
            text = next(text for text in texts if tidy(text) == second)
            raise BadCell(text, f"but also {quoted(first)}. Spell them alike if they are the same, or else rename one")
    known = list(spellings) if in_order else _known_order(list(spellings))
    codes = {key: code for code, key in enumerate(known or sorted(spellings, key=_natural))}
    mapping = dict(sorted(zip(texts, map(codes.__getitem__, keys), strict=True), key=lambda pair: pair[::-1]))
    labels = tuple(max(sorted(spellings[key]), key=spellings[key].__getitem__) for key in codes)
    notes = [f"Took {some(own)} in {name} as one value." for own in list(joined.values())[:5]]
    lone = [label for key, label in zip(codes, labels, strict=True) if sum(spellings[key].values()) == 1]
    if lone and sum(counts) > _USUAL_ROWS * len(labels):
        notes.append(f"Only one row has {some(lone)} in {name}. If that is a slip, correct it.")
    return Reading(
        np.array([codes[key] for key in keys], dtype=float), f".map({mapping!r})", notes, labels, bool(known)
    )


def are_answers(keys: set[str]) -> bool:
    """Whether these say yes and no, and nothing else. Beside other words, a lone t or f may stand for anything."""
    meanings = set(map(truth, keys))
    return meanings == {False, True} and (keys <= {"t", "f", "true", "false"} or not keys & {"t", "f"})


def _known_order(keys: list[str]) -> list[str] | None:
    for scale in ["no", "yes"], *_SCALES:
        if len(keys) > 1 and set(keys) <= set(scale):
            return sorted(keys, key=scale.index)
    if len(keys) == 2:
        for first, second in keys, keys[::-1]:
            denied = _DENIAL.fullmatch(first)
            is_denial = denied and len(second) > 2 and denied[1] == second.removeprefix("with ")
            if is_denial or (_BASELINE.fullmatch(first) and not _BASELINE.fullmatch(second)):
                return [first, second]
    return None


def _natural(key: str) -> tuple[list[str | float], str]:
    """So that dose 5 sorts before dose 10."""
    parts = re.split(r"((?:^-)?[0-9]+(?:\.[0-9]+)?)", key)
    return [float(part) if position % 2 else part for position, part in enumerate(parts)], key
