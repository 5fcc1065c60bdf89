"""What two mentions' words say about whether they are the same state of a variable."""

import re
from enum import IntEnum
from functools import lru_cache
from typing import NamedTuple

from whyso.reader.likeness import beyond, shares_a_word
from whyso.reader.meaning import closeness, closest_pair, has_opposite, is_adjective, meaningful, same_side
from whyso.reader.phrases import Phrase, akin, is_light, level, undoes

# Cosines of the encoder.
_SYNONYMS = 0.78
_NEAR_SYNONYMS = 0.68
_PARAPHRASE = 0.5
_OF_A_SORT = 0.33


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


@lru_cache(maxsize=8192)
def polarity(first: Phrase, second: Phrase) -> Evidence | None:
    """The verdict of negation, of known opposites and of words of degree, where they have one."""
    flipped = first.negated != second.negated
    extra = beyond(first, second), beyond(second, first)
    sides = {same_side(one, other) for one in extra[0] for other in extra[1]}
    levels = level(extra[0]), level(extra[1])
    if False in sides:
        return Evidence(flipped, Firmness.PLAIN)
    if None not in levels:
        return Evidence((levels[0] == levels[1]) != flipped, Firmness.PLAIN)
    if True in sides:
        return Evidence(not flipped, Firmness.PLAIN)
    mine, theirs = telling(first, second), telling(second, first)
    if -1 in levels and not (mine and theirs):
        # "Low" is the opposite of the bare word. Whether it is the same as "no" is less sure.
        return Evidence(flipped, Firmness.GUESSED if flipped else Firmness.LIKELY)
    if not mine and not theirs:
        plain = any(levels) or all(map(is_light, extra[0] + extra[1]))
        return Evidence(not flipped, Firmness.PLAIN if plain else Firmness.LIKELY)
    if mine and theirs and level(first.words) is not None and level(first.words) == level(second.words):
        return Evidence(not flipped, Firmness.GUESSED)
    if (mine and theirs) or specifies(first, second):
        return None
    return Evidence(flipped == any(map(undoes, mine + theirs)), Firmness.LIKELY)


def telling(phrase: Phrase, other: Phrase) -> list[str]:
    """The words of a phrase that could make it another state than the other."""
    extra = [word for word in beyond(phrase, other) if not is_light(word) and word not in phrase.bearer]
    return [word for word in extra if not any(same_side(word, theirs) for theirs in other.words)]


def resemblance(phrase: Phrase, state: Phrase, opposite: Phrase | None = None) -> float:
    """From 0 to 1: how much a phrase says what a state does, negation aside, and as against the state's opposite."""
    whole = closeness(phrase.words, state.words)
    own = [word for word in beyond(state, opposite) if not is_light(word)] if opposite else []
    if not own or not opposite:
        return whole
    news = [word for word in phrase.words if word in beyond(phrase, state) or word in beyond(phrase, opposite)]
    repeated = any(akin(word, other) or same_side(word, other) for word in news for other in own)
    return (whole + (1.0 if repeated else max(closeness(news, own), closest_pair(news, own)))) / 2


def specifies(first: Phrase, second: Phrase) -> bool:
    """Whether one phrase is a bare noun and the other picks one of its states, as with "road" and "wet road"."""
    bare, longer = sorted((first, second), key=lambda phrase: len(phrase.words))
    extra = [word for word in telling(longer, bare) if word in longer.words[-2:] and not undoes(word)]
    return (
        len(bare.words) == 1
        and not beyond(bare, longer)
        and any(has_opposite(w) or w == longer.predicate for w in extra)
    )


def alternatives(first: Phrase, second: Phrase) -> bool:
    """Whether the phrases describe one thing in two ways that presumably exclude each other."""
    words = _lone_difference(first, second)
    if not words or first.negated or second.negated:
        return False
    placed = _in_one_place(first, second, words) or first.predicate == words[0] or second.predicate == words[1]
    return placed and (_describes(words[0], first) or _describes(words[1], second))


def other_modifier(first: Phrase, second: Phrase) -> tuple[str, str] | None:
    """The two modifiers, where the phrases are one noun with a different word before it."""
    words = _lone_difference(first, second)
    if not words or not _in_one_place(first, second, words) or first.words[-1] == words[0]:
        return None
    return words if closeness(words[:1], words[1:]) < _NEAR_SYNONYMS else None


def different_kinds(first: Phrase, second: Phrase) -> bool:
    """Whether the phrases name two kinds of one thing, as "bus fare" and "train fare" do."""
    words = other_modifier(first, second)
    return words is not None and not (_describes(words[0], first) or _describes(words[1], second))


def parallel(first: Phrase, second: Phrase) -> bool:
    """Whether the phrases name two things of a sort, such as "flu" and "asthma", which may well occur together."""
    if different_kinds(first, second):
        return bool(meaningful(beyond(first, second)))
    if first.negated or second.negated or polarity(first, second) or shares_a_word(first, second):
        return False
    described = any(_describes(word, phrase) for phrase in (first, second) for word in phrase.words)
    return not described and closeness(first.words, second.words) >= _OF_A_SORT


def paraphrases(first: Phrase, second: Phrase) -> bool:
    """Whether the words in which the phrases differ mean much the same, or matter little."""
    mine, theirs = telling(first, second), telling(second, first)
    if specifies(first, second) or level(mine + theirs) is not None:
        return False
    # Sharing the word that describes, and differing in what it is said of, is rewording too.
    pairs = (first, second), (second, first)
    shared = [(word, own) for own, other in pairs for word in own.subject if word not in beyond(own, other)]
    if shared and all(_describes(*word) for word in shared) and not any(map(is_adjective, mine + theirs)):
        return True
    return max(closeness(mine, theirs), closest_pair(mine, theirs)) >= _PARAPHRASE


def _lone_difference(first: Phrase, second: Phrase) -> tuple[str, str] | None:
    """The one word of each phrase that the other lacks, where they share the rest and the two are no synonyms."""
    mine, theirs = telling(first, second), telling(second, first)
    if len(mine) != 1 or len(theirs) != 1 or first.topic.isdisjoint(second.topic):
        return None
    return (mine[0], theirs[0]) if closeness(mine, theirs) < _SYNONYMS else None


def _in_one_place(first: Phrase, second: Phrase, words: tuple[str, str]) -> bool:
    def place(own: str, phrase: Phrase, other: Phrase) -> int:
        return sum(word not in beyond(phrase, other) for word in phrase.words[: phrase.words.index(own)])

    return place(words[0], first, second) == place(words[1], second, first)


def _describes(word: str, phrase: Phrase) -> bool:
    """Whether a word looks like an adjective or a verb, as the words for a thing's states are."""
    marked = word == phrase.predicate or re.search(rf"\bto {re.escape(word)}\b", phrase.text.lower())
    return bool(marked or has_opposite(word) or level([word]) is not None or is_adjective(word))
