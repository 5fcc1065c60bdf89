"""What two phrases' words say about whether they name one variable, and one state of it."""

import re
from collections.abc import Collection, Sequence
from enum import IntEnum
from functools import cache, lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from whyso.reader import lexicon
from whyso.reader.embedding import cosine, embed, is_word
from whyso.reader.phrases import Phrase, akin, is_light, level, stem

_LIGHT_WEIGHT = 0.25
_BACKGROUND_WEIGHT = 0.4
_SYNONYMS = 0.78  # cosines of the encoder, here and below
_NEAR_SYNONYMS = 0.68
_PARAPHRASE = 0.5
_OF_A_SORT = 0.33
_ADJECTIVE = re.compile(r"\w{3}(?:ed|ing|ous|ive|ful|less|able|ible|ish|ent|ant)$")
_UNDOING = frozenset(map(stem, lexicon.UNDOING))


class Firmness(IntEnum):
    GUESSED = 0
    LIKELY = 1  # one phrase says what the other does, and more
    IMPLIED = 2  # one is what holds, and the other what is supposed
    SET_APART = 3  # the text gives each its own number
    PLAIN = 4  # by negation or by words of known meaning
    STATED = 5  # "instead of"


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


def _best_pair(first: Sequence[str], second: Sequence[str]) -> float:
    return max((_closeness([one], [other]) for one in first for other in second), default=0.0)


def _overlap(first: Sequence[str], second: Sequence[str], background: Collection[str]) -> float:
    def weight(word: str) -> float:
        light = is_light(word) or level([word]) is not None
        return _LIGHT_WEIGHT if light else _BACKGROUND_WEIGHT if stem(word) in background else 1.0

    def match(word: str, others: Sequence[str]) -> float:
        if any(akin(word, other) for other in others):
            return 1.0
        return 0.8 * any(_same_side(word, other) is not None for other in others)

    def covered(words: Sequence[str], others: Sequence[str]) -> float:
        return sum(weight(word) * match(word, others) for word in words) / sum(map(weight, words))

    return (covered(first, second) + covered(second, first)) / 2


def _unscaled(phrase: Phrase) -> tuple[str, ...]:
    return tuple(word for word in phrase.words if level([word]) is None) or phrase.words


def _foreground(phrase: Phrase, background: Collection[str]) -> list[str]:
    """The words that tell this phrase's variable from the text's other variables."""
    own = [word for word in phrase.words if stem(word) not in background and not is_light(word)]
    return [word for word in own if level([word]) is None] or own


@lru_cache(maxsize=8192)
def affinity(first: Phrase, second: Phrase, background: frozenset[str]) -> float:
    """From 0 to 1: how much the phrases look like mentions of one variable.

    `background` holds the stems that the text uses for more than one variable.
    """
    one, other = _unscaled(first), _unscaled(second)
    if _overlap(one, other, background) == 1:
        return 1.0
    overlap = max(_overlap(one, other, background), _overlap(first.words, second.words, background))
    meaning = _closeness(one, other)
    if all(own := (_foreground(first, background), _foreground(second, background))):
        meaning = (meaning + max(_closeness(*own), _best_pair(*own))) / 2
    return 0.5 * overlap + 0.5 * meaning


def resemblance(phrase: Phrase, state: Phrase, opposite: Phrase | None = None) -> float:
    """From 0 to 1: how much a phrase says what a state does, negation aside, and as against the state's opposite."""
    whole = _closeness(phrase.words, state.words)
    own = [word for word in beyond(state, opposite) if not is_light(word)] if opposite else []
    if not own or not opposite:
        return whole
    telling = [word for word in phrase.words if not all(any(akin(word, w) for w in p.words) for p in (state, opposite))]
    repeated = any(akin(word, other) or _same_side(word, other) for word in telling for other in own)
    return (whole + (1.0 if repeated else _closeness(telling, own))) / 2


def shares_a_word(first: Phrase, second: Phrase) -> bool:
    one, other = ([w for w in p.words if w in p.subject or stem(w) in _senses()] for p in (first, second))
    if any(akin(mine, theirs) or _same_side(mine, theirs) is not None for mine in one for theirs in other):
        return True
    return level(first.subject) is not None and level(second.subject) is not None


def relatedness(first: Phrase, second: Phrase) -> float:
    if shares_a_word(first, second):
        return 1.0
    return max(_closeness(_unscaled(first), _unscaled(second)), _best_pair(first.subject, second.subject))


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
    equal = all(map(is_light, mine + theirs))
    mine, theirs = _telling(first, second), _telling(second, first)
    if -1 in levels:
        # "Low" is the opposite of the bare word. Whether it is the same as "no" is less sure.
        return Evidence(flipped, Firmness.GUESSED if flipped or (mine and theirs) else Firmness.LIKELY)
    if not mine and not theirs:
        return Evidence(not flipped, Firmness.PLAIN if equal or any(levels) else Firmness.LIKELY)
    if (mine and theirs) or specifies(first, second):
        return None
    undone = any(stem(word) in _UNDOING for word in mine + theirs)
    return Evidence(flipped == undone, Firmness.LIKELY)


def _telling(phrase: Phrase, other: Phrase) -> list[str]:
    """The words of a phrase that could make it another state than the other."""
    extra = [word for word in beyond(phrase, other) if not is_light(word) and word not in phrase.bearer]
    return [word for word in extra if not any(_same_side(word, theirs) for theirs in other.words)]


def specifies(first: Phrase, second: Phrase) -> bool:
    """Whether one phrase is a bare noun and the other picks one of its states, as with "road" and "wet road"."""
    bare, longer = sorted((first, second), key=lambda phrase: len(phrase.words))
    extra = {stem(word) for word in _telling(longer, bare) if word in longer.words[-2:]} - _UNDOING
    return len(bare.words) == 1 and not beyond(bare, longer) and not extra.isdisjoint(_senses())


def _unless_negated(same: bool, first: Phrase, second: Phrase) -> Evidence:
    return Evidence(same == (first.negated == second.negated), Firmness.PLAIN)


def _lone_difference(first: Phrase, second: Phrase) -> tuple[str, str] | None:
    """The one word of each phrase that the other lacks, where they share the rest and the two are no synonyms."""
    mine, theirs = _telling(first, second), _telling(second, first)
    if len(mine) != 1 or len(theirs) != 1 or first.topic.isdisjoint(second.topic):
        return None
    return (mine[0], theirs[0]) if _closeness(mine, theirs) < _SYNONYMS else None


def _in_one_place(first: Phrase, second: Phrase, words: tuple[str, str]) -> bool:
    frames = [
        [
            "_" if word == own else stem(word)[:4]
            for word in phrase.words
            if word == own or word not in beyond(phrase, other)
        ]
        for phrase, other, own in ((first, second, words[0]), (second, first, words[1]))
    ]
    return frames[0] == frames[1]


def _describes(word: str, phrase: Phrase) -> bool:
    """Whether a word looks like an adjective or a verb, as the words for a thing's states are."""
    marked = word == phrase.predicate or re.search(rf"\bto {re.escape(word)}\b", phrase.text.lower())
    return bool(marked or stem(word) in _senses() or level([word]) is not None or _is_adjective(word))


def _is_adjective(word: str) -> bool:
    return bool(_ADJECTIVE.search(word) or (_meaningful([word]) and embed(word) @ _adjective_direction() > 0))


@cache
def _adjective_direction() -> NDArray[np.float32]:
    adjectives, nouns = (
        np.mean([embed(w) for w in words.split()], axis=0) for words in (lexicon.ADJECTIVES, lexicon.NOUNS)
    )
    direction: NDArray[np.float32] = adjectives - nouns
    return direction


def alternatives(first: Phrase, second: Phrase) -> bool:
    """Whether the phrases describe one thing in two ways that presumably exclude each other."""
    words = _lone_difference(first, second)
    if not words or first.negated or second.negated:
        return False
    placed = _in_one_place(first, second, words) or first.predicate == words[0] or second.predicate == words[1]
    return placed and (_describes(words[0], first) or _describes(words[1], second))


def different_kinds(first: Phrase, second: Phrase) -> bool:
    """Whether the phrases name two kinds of one thing, as "bus fare" and "train fare" do."""
    words = _lone_difference(first, second)
    if not words or not _in_one_place(first, second, words) or first.words[-1] == words[0]:
        return False
    unknown = not _meaningful(words[:1]) or not _meaningful(words[1:])
    return not (_describes(words[0], first) or _describes(words[1], second)) and (
        unknown or _closeness(words[:1], words[1:]) < _NEAR_SYNONYMS
    )


def parallel(first: Phrase, second: Phrase) -> bool:
    """Whether the phrases name two things of a sort, such as "flu" and "asthma", which may well occur together."""
    if different_kinds(first, second):
        return bool(_meaningful(beyond(first, second)))
    if first.negated or second.negated or polarity(first, second) or alternatives(first, second):
        return False
    described = any(_describes(word, phrase) for phrase in (first, second) for word in phrase.words)
    return not described and not shares_a_word(first, second) and _closeness(first.words, second.words) >= _OF_A_SORT


def invented(phrase: Phrase) -> bool:
    """Whether the encoder knows none of the words, so that only the sentences say what the phrase is."""
    return all(len(word) > 2 for word in phrase.subject) and not _meaningful(phrase.subject)


def paraphrases(first: Phrase, second: Phrase) -> bool:
    """Whether the words in which the phrases differ mean much the same, or matter little."""
    mine, theirs = _telling(first, second), _telling(second, first)
    if specifies(first, second):
        return False
    # Sharing the word that describes, and differing in what it is said of, is rewording too.
    shared = [
        (word, phrase)
        for phrase, other in ((first, second), (second, first))
        for word in phrase.subject
        if word not in beyond(phrase, other)
    ]
    if shared and all(_describes(*word) for word in shared) and not any(map(_is_adjective, mine + theirs)):
        return True
    return max(_closeness(mine, theirs), _best_pair(mine, theirs)) >= _PARAPHRASE
