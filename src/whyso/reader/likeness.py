"""What two phrases' words say about whether they are about one variable."""

from collections.abc import Collection, Sequence
from functools import lru_cache

from whyso.reader.meaning import closeness, closest_pair, has_opposite, meaningful, one_word, same_side
from whyso.reader.phrases import Phrase, akin, is_light, level, stem

_LIGHT_WEIGHT = 0.25
_BACKGROUND_WEIGHT = 0.4
_HEAD_BONUS = 0.1
_OPPOSITES_BONUS = 0.2
_MOST_FROM_ONE_WORD = 0.6  # one close pair of words makes two phrases related, never evidently the same


@lru_cache(maxsize=8192)
def affinity(first: Phrase, second: Phrase, background: frozenset[str]) -> float:
    """From 0 to about 1: how much the phrases look like mentions of one variable.

    `background` holds the stems that the text uses for more than one variable.
    """
    one, other = _unscaled(first), _unscaled(second)
    overlap = max(_overlap(one, other, background), _overlap(first.words, second.words, background))
    if overlap == 1:
        return 1.0
    meaning = closeness(one, other)
    if all(own := (_foreground(first, background), _foreground(second, background))):
        meaning = (meaning + max(closeness(*own), closest_pair(*own))) / 2
    # A one-word name is about the phrase that ends in it, and opposite words are about one scale.
    headed = akin(one[-1], other[-1]) and min(len(one), len(other)) == 1
    opposed = any(same_side(mine, theirs) is False for mine in one for theirs in other)
    return (overlap + meaning) / 2 + _HEAD_BONUS * headed + _OPPOSITES_BONUS * opposed * (overlap > 0.5)


def shares_a_word(first: Phrase, second: Phrase) -> bool:
    one, other = ([word for word in p.words if word in p.subject or has_opposite(word)] for p in (first, second))
    if any(akin(mine, theirs) or same_side(mine, theirs) is not None for mine in one for theirs in other):
        return True
    return level(first.subject) is not None and level(second.subject) is not None


def relatedness(first: Phrase, second: Phrase) -> float:
    """1 where the phrases share a word, and otherwise how close the encoder finds them."""
    if shares_a_word(first, second):
        return 1.0
    said = ([word for word in phrase.subject if word not in phrase.bearer] for phrase in (first, second))
    by_word = min(closest_pair(first.subject, second.subject), _MOST_FROM_ONE_WORD)
    return max(closeness(_unscaled(first), _unscaled(second)), closeness(*said), by_word)


@lru_cache(maxsize=8192)
def beyond(phrase: Phrase, other: Phrase) -> tuple[str, ...]:
    """The words of a phrase that the other lacks."""
    return tuple(word for word in phrase.words if not any(one_word(word, theirs) for theirs in other.words))


def invented(phrase: Phrase) -> bool:
    """Whether the encoder knows none of the words, so that only the sentences say what the phrase is."""
    return all(len(word) > 2 for word in phrase.subject) and not meaningful(phrase.subject)


def _overlap(first: Sequence[str], second: Sequence[str], background: Collection[str]) -> float:
    def weight(word: str) -> float:
        light = is_light(word) or level([word]) is not None
        return _LIGHT_WEIGHT if light else _BACKGROUND_WEIGHT if stem(word) in background else 1.0

    def match(word: str, others: Sequence[str]) -> float:
        if any(akin(word, other) for other in others):
            return 1.0
        return 0.8 * any(same_side(word, other) is not None for other in others)

    def covered(words: Sequence[str], others: Sequence[str]) -> float:
        return sum(weight(word) * match(word, others) for word in words) / sum(map(weight, words))

    return (covered(first, second) + covered(second, first)) / 2


def _unscaled(phrase: Phrase) -> tuple[str, ...]:
    return tuple(word for word in phrase.words if level([word]) is None) or phrase.words


def _foreground(phrase: Phrase, background: Collection[str]) -> list[str]:
    """The words that tell this phrase's variable from the text's other variables."""
    own = [word for word in phrase.words if stem(word) not in background and not is_light(word)]
    return [word for word in own if level([word]) is None] or own
