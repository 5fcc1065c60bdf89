"""What single words mean, from the lexicon and from the encoder."""

import re
from collections.abc import Sequence
from functools import cache

import numpy as np
from numpy.typing import NDArray

from whyso.reader import lexicon
from whyso.reader.embedding import cosine, embed, is_word
from whyso.reader.phrases import akin, stem

_ADJECTIVE_ENDING = re.compile(r"\w{3}(?:ed|ing|ous|ive|ful|less|able|ible|ish|ent|ant|ly)$")


@cache
def _senses() -> dict[str, set[tuple[int, int]]]:
    senses: dict[str, set[tuple[int, int]]] = {}
    for scale, line in enumerate(lexicon.EXCLUSIVE.strip().splitlines()):
        for side, words in enumerate(line.split("|")):
            for word in words.split():
                senses.setdefault(stem(word), set()).add((scale, side))
    return senses


def has_opposite(word: str) -> bool:
    return stem(word) in _senses()


def same_side(first: str, second: str) -> bool | None:
    """Whether two words mean the same or exclude each other, where the lexicon knows."""
    others = _senses().get(stem(second), ())
    verdicts = {side == other for scale, side in _senses().get(stem(first), ()) for at, other in others if at == scale}
    return verdicts.pop() if len(verdicts) == 1 else None


def one_word(first: str, second: str) -> bool:
    """Whether two words are forms of one, which "employer" and "employee" or "careful" and "careless" are not."""
    return akin(first, second) and same_side(first, second) is not False


def meaningful(words: Sequence[str]) -> str:
    # The encoder finds letters and short invented words alike by their spelling alone.
    return " ".join(word for word in words if len(word) > 4 or (len(word) > 2 and is_word(word)))


def closeness(first: Sequence[str], second: Sequence[str]) -> float:
    one, other = meaningful(first), meaningful(second)
    return max(cosine(one, other), 0.0) if one and other else 0.0


def closest_pair(first: Sequence[str], second: Sequence[str]) -> float:
    return max((closeness([one], [other]) for one in first for other in second), default=0.0)


def is_adjective(word: str) -> bool:
    return bool(_ADJECTIVE_ENDING.search(word) or (meaningful([word]) and embed(word) @ _towards_adjectives() > 0))


@cache
def _towards_adjectives() -> NDArray[np.float32]:
    adjectives, nouns = ([embed(word) for word in words.split()] for words in (lexicon.ADJECTIVES, lexicon.NOUNS))
    direction: NDArray[np.float32] = np.mean(adjectives, axis=0) - np.mean(nouns, axis=0)
    return direction
