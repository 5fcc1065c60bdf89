"""What two phrases' words say about whether they name one variable, and one state of it."""

from collections.abc import Sequence
from enum import IntEnum
from functools import cache, lru_cache
from typing import NamedTuple

from whyso.reader import lexicon
from whyso.reader.embedding import cosine, is_word
from whyso.reader.phrases import Phrase, akin, is_light, level, stem

_LIGHT_WEIGHT = 0.25
_SYNONYMS = 0.78  # cosines of the encoder, here and below
_COMPARABLE = 0.25
RELATED = 0.5


class Firmness(IntEnum):
    GUESSED = 0
    LIKELY = 1  # one phrase says what the other does, and more
    SET_APART = 2  # the text gives each its own number
    PLAIN = 3  # by negation or by words of known meaning
    STATED = 4  # "instead of"


class Evidence(NamedTuple):
    same: bool
    firmness: Firmness


@cache
def _senses() -> dict[str, set[tuple[int, int]]]:
    senses: dict[str, set[tuple[int, int]]] = {}
    for scale, line in enumerate(lexicon.EXCLUSIVE.strip().splitlines()):
        for side, words in enumerate(line.split("|")):
            for word in words.split():
                senses.setdefault(stem(word), set()).add((scale, side))
    return senses


def _same_side(first: str, second: str) -> bool | None:
    """Whether two words mean the same or exclude each other, where the lexicon knows."""
    others = _senses().get(stem(second), ())
    verdicts = {side == other for scale, side in _senses().get(stem(first), ()) for at, other in others if at == scale}
    return verdicts.pop() if len(verdicts) == 1 else None


def _meaningful(words: Sequence[str]) -> str:
    # The encoder finds letters and short invented words alike by their spelling alone.
    return " ".join(word for word in words if len(word) > 4 or (len(word) > 2 and is_word(word)))


def _closeness(first: Sequence[str], second: Sequence[str]) -> float:
    one, other = _meaningful(first), _meaningful(second)
    return max(cosine(one, other), 0.0) if one and other else 0.0


def _covered(words: Sequence[str], others: Sequence[str], *, by_scale: bool) -> float:
    def match(word: str) -> float:
        if any(akin(word, other) for other in others):
            return 1.0
        sides = [_same_side(word, other) for other in others]
        return 0.8 * (True in sides or (by_scale and False in sides))

    weights = [_LIGHT_WEIGHT if is_light(word) or level([word]) is not None else 1.0 for word in words]
    return sum(weight * match(word) for weight, word in zip(weights, words, strict=True)) / sum(weights)


def _unscaled(phrase: Phrase) -> tuple[str, ...]:
    return tuple(word for word in phrase.words if level([word]) is None) or phrase.words


@lru_cache(maxsize=8192)
def affinity(first: Phrase, second: Phrase) -> float:
    """From 0 to 1: how much the phrases look like mentions of one variable."""
    one, other = _unscaled(first), _unscaled(second)
    overlap = (_covered(one, other, by_scale=True) + _covered(other, one, by_scale=True)) / 2
    return 0.55 * overlap + 0.45 * (1.0 if overlap == 1 else _closeness(one, other))


def resemblance(first: Phrase, second: Phrase) -> float:
    """From 0 to 1: how much the phrases say the same, negation aside."""
    one, other = first.words, second.words
    overlap = (_covered(one, other, by_scale=False) + _covered(other, one, by_scale=False)) / 2
    return 0.4 * overlap + 0.6 * _closeness(one, other)


def shares_a_word(first: Phrase, second: Phrase) -> bool:
    if any(akin(one, other) or _same_side(one, other) is not None for one in first.subject for other in second.subject):
        return True
    return level(first.subject) is not None and level(second.subject) is not None


def relatedness(first: Phrase, second: Phrase) -> float:
    return 1.0 if shares_a_word(first, second) else _closeness(_unscaled(first), _unscaled(second))


def beyond(phrase: Phrase, other: Phrase) -> list[str]:
    """The words of a phrase that the other lacks."""
    return [word for word in phrase.words if not any(_one_word(word, theirs) for theirs in other.words)]


def _one_word(first: str, second: str) -> bool:
    return akin(first, second) and _same_side(first, second) is not False


@lru_cache(maxsize=8192)
def polarity(first: Phrase, second: Phrase) -> Evidence | None:
    """Whether two mentions of one variable are the same state, as far as their words tell."""
    mine, theirs = beyond(first, second), beyond(second, first)
    flipped = first.negated != second.negated
    sides = [side for one in mine for other in theirs if (side := _same_side(one, other)) is not None]
    levels = level(mine), level(theirs)
    if False in sides:
        return _unless_negated(False, first, second)
    if levels[0] is not None and levels[1] is not None:
        return _unless_negated(levels[0] == levels[1], first, second)
    if sides:
        return Evidence(not flipped, Firmness.PLAIN)
    mine, theirs = ([word for word in words if not is_light(word)] for words in (mine, theirs))
    if -1 in levels:
        # "Low" is the opposite of the bare word. Whether it is the same as "no" is less sure.
        return Evidence(flipped, Firmness.GUESSED if flipped or (mine and theirs) else Firmness.LIKELY)
    if not mine and not theirs:
        return Evidence(not flipped, Firmness.PLAIN)
    if mine and theirs:
        return None
    undone = any(stem(word) in _UNDOING for word in mine + theirs)
    return Evidence(flipped == undone, Firmness.LIKELY)


_UNDOING = frozenset(map(stem, lexicon.UNDOING))


def _unless_negated(same: bool, first: Phrase, second: Phrase) -> Evidence:
    return Evidence(same == (first.negated == second.negated), Firmness.PLAIN)


def swapped(first: Phrase, second: Phrase) -> tuple[str, str] | None:
    """The two words, where one phrase has a word in the place of the other's and the two are no synonyms."""
    mine, theirs = ([w for w in beyond(a, b) if not is_light(w)] for a, b in ((first, second), (second, first)))
    if not mine or not theirs:
        return None
    closeness, one, other = max((_closeness([one], [other]), one, other) for one in mine for other in theirs)
    alone = len(mine) == len(theirs) == 1
    return (one, other) if closeness < _SYNONYMS and (alone or closeness >= _COMPARABLE) else None
