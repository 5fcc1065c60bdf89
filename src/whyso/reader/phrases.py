"""A phrase reduced to its content words and whether it is negated."""

import re
from collections.abc import Collection
from dataclasses import dataclass
from functools import cached_property, lru_cache
from os.path import commonprefix

from snowballstemmer.english_stemmer import EnglishStemmer

from whyso.reader import lexicon

_WORD = re.compile(r"[^\W_]+(?:[._][^\W_]+)*")
_NEGATING_PHRASE = re.compile(rf"\b(?:{lexicon.NEGATING_PHRASES})\b|(?<=\w)-free\b|[~¬]|= ?0$", re.I)
_CONTRACTION = re.compile(r"\b(?:wo|ca)n't\b|n't\b", re.I)
_CLITIC = re.compile(r"'s\b|= ?1$")
_SHORTEST_ROOT = 4


@lru_cache(maxsize=8192)
def stem(word: str) -> str:
    root: str = EnglishStemmer().stemWord(lexicon.IRREGULAR.get(word, word))
    return root


_LIGHT = frozenset(map(stem, lexicon.LIGHT | lexicon.CATEGORIES))
_LEVELS = {
    word: level for level, words in enumerate((lexicon.LOW, lexicon.MIDDLE, lexicon.HIGH), -1) for word in words
}


@dataclass(frozen=True)
class Phrase:
    text: str
    words: tuple[str, ...]
    negated: bool
    denied: str  # the word that the negation falls on

    @cached_property
    def topic(self) -> frozenset[str]:
        """Phrases with one topic differ at most in negation and grammar."""
        return frozenset(map(stem, self.words))

    @cached_property
    def subject(self) -> tuple[str, ...]:
        """The words that say what the phrase is about, without those for how much."""
        nouns = tuple(word for word in self.words if word not in _LEVELS) or self.words
        return tuple(word for word in nouns if not is_light(word)) or nouns


def is_light(word: str) -> bool:
    return stem(word) in _LIGHT


def level(words: Collection[str]) -> int | None:
    """-1, 0 or 1 where the words put a quantity low, in the middle or high. The last such word decides."""
    return next((_LEVELS[word] for word in reversed(list(words)) if word in _LEVELS), None)


@lru_cache(maxsize=16384)
def akin(first: str, second: str) -> bool:
    """Whether two words are forms of one, as smoker and smoking are."""
    one, other = stem(first), stem(second)
    if one == other:
        return True
    if not (one + other).isalpha():
        return False
    shared = len(commonprefix([one, other]))
    shorter, longer = sorted((len(one), len(other)))
    if shared == shorter:
        return shared >= _SHORTEST_ROOT and longer - shared <= _SHORTEST_ROOT
    return shared >= _SHORTEST_ROOT and shared == shorter - 1 and min(len(first), len(second)) > _SHORTEST_ROOT + 1


def words_of(text: str) -> list[str]:
    return _WORD.findall(text.lower())


def analyse(text: str, vocabulary: Collection[str]) -> Phrase:
    """`vocabulary` holds every word of the question: a prefix negates only a word that is used there too."""
    tokens = _WORD.findall(_NEGATING_PHRASE.sub(" not ", _CLITIC.sub("", _CONTRACTION.sub(" not", text))))
    content, negations, denied = [], 0, ""
    for position, token in enumerate(tokens):
        word = token.lower()
        # A lone letter at the end is a name: "A", "vitamin A".
        if word in lexicon.EMPTY and not (len(word) == 1 and (position == len(tokens) - 1 or _names(token, position))):
            continue
        if word in lexicon.NEGATORS:
            negations += 1
            continue
        if root := _negated_root(word, vocabulary):
            negations, word = negations + 1, root
        content.append(word)
        denied = denied or (word if negations else "")
    return Phrase(text, tuple(content), negations % 2 == 1, denied or (content[-1] if content and negations else ""))


def _names(token: str, position: int) -> bool:
    return token == "A" and position > 0


def _negated_root(word: str, vocabulary: Collection[str]) -> str | None:
    if word in _LEVELS or word in lexicon.NOT_NEGATED or stem(word) in _NOT_NEGATED:
        return None
    roots = [word.removeprefix(prefix) for prefix in lexicon.NEGATING_PREFIXES] + [word.removesuffix("less")]
    for root in roots:
        if root != word and len(root) >= 3 and any(akin(root, other) for other in vocabulary if other != word):
            return root
    if word.startswith("non") and len(word) > 6:
        return word[3:]
    return word[2:] if re.fullmatch(r"un(?!der|i[fotv])\w{3,}(?:ed|able|ful|ive|ant|ent|y)", word) else None


_NOT_NEGATED = frozenset(map(stem, lexicon.NOT_NEGATED))
