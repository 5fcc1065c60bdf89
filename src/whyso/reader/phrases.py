"""A phrase reduced to its content words and whether it is negated."""

import re
from collections.abc import Collection
from dataclasses import dataclass
from functools import cached_property, lru_cache
from itertools import takewhile

from snowballstemmer.english_stemmer import EnglishStemmer

from whyso.reader import lexicon

_WORD = re.compile(r"[^\W_]+(?:[._][^\W_]+)*(?:-(?:in|up|out|off|on)s?\b(?!-))?")
# Fixed expressions, and single words that mean the same.
_IDIOMS = {
    re.compile(rf"\b(?:{pattern})\b", re.I): word
    for pattern, word in (
        (r"on[ -](?:time|schedule)", "punctual"),
        (r"(?:go(?:es|ing)?|went|gone|turn(?:s|ed|ing)?) up$", "rising"),
        (r"^under (?:our|my|the|this) \w+(?= (?:the|an?) \w)", ""),
        (r"every (?:day|week)|all the time", "regularly"),
        (r"now and then|from time to time|once in a while", "occasionally"),
        (r"on (?:their|his|her|its) own|by (?:themselves|himself|herself|itself)", "alone"),
        (r"(?:stay|keep|kept)(?:s|ed|ing)? away from", "avoiding"),
        (r"(?:go(?:es|ing)?|went|gone) away|(?:runs?|running|ran) out$", "ending"),
        (r"(?:is|are|was|were|been) gone$", "absent"),
        (r"(?:giv(?:es?|ing|en)|gave) up", "quitting"),
        # Here "off" and "false" negate nothing.
        (r"(go(?:es|ing|ne)?|went|set(?:s|ting)?|pa(?:ys?|ying|id)|tak(?:es?|ing|en)|took|laid|days?) off", r"\1-off"),
        (r"false(?= \w)", "spurious"),
    )
}
_NEGATING_PHRASE = re.compile(rf"\b(?:{lexicon.NEGATING_PHRASES})\b|(?<=\w)-free\b|[~¬]|= ?0$", re.I)
_CONTRACTION = re.compile(r"\b(?:wo|ca)n't\b|n't\b", re.I)
_CLITIC = re.compile(r"'s\b|= ?1$")
_BEARER = re.compile(
    r"((?:[\w'-]+ ){1,3}?)(?:who|that|whose|where|with|without|"
    r"is|are|was|were|be|ha[sd]|have|gets?|got|do(?:es)?|did)(?:n't)? ",
    re.I,
)
_COPULA = re.compile(r"\b(?:is|are|was|were|be|been|being|gets?|stays?|remains?|becomes?) (?:not )?[\w-]+$", re.I)
_SAID_OF_A_NAME = re.compile(r"is|was|were|be|ha[sd]|d(?:id|oes)|happen(?:s|ed)?|occur(?:s|red)?")
_SHORTEST_ROOT = 4
_DERIVED = re.compile(r"..(.)(?:\1?er|ment)")  # from a root shorter than that: runner, payment


@lru_cache(maxsize=8192)
def stem(word: str) -> str:
    root: str = EnglishStemmer().stemWord(lexicon.IRREGULAR.get(word, word))
    return root


_LIGHT = frozenset(map(stem, lexicon.LIGHT | lexicon.CATEGORIES))
_UNDOING = frozenset(map(stem, lexicon.UNDOING))
_LEVELS = {word: level for level, words in enumerate((lexicon.LOW, lexicon.MIDDLE, lexicon.HIGH), -1) for word in words}


@dataclass(frozen=True)
class Phrase:
    text: str
    words: tuple[str, ...]
    negated: bool
    denied: str  # the word that the negation falls on
    bearer: frozenset[str]  # who or what is in the state, as "the driver" in "the driver is late"

    @cached_property
    def topic(self) -> frozenset[str]:
        """Phrases with one topic differ at most in negation and grammar."""
        return frozenset(map(stem, self.words))

    @cached_property
    def predicate(self) -> str:
        """The last word, where the phrase says that something is so: "late" in "the driver is late"."""
        return self.words[-1] if _COPULA.search(self.text) else ""

    @cached_property
    def subject(self) -> tuple[str, ...]:
        """The words that say what the phrase is about, without those for how much."""
        nouns = tuple(word for word in self.words if word not in _LEVELS) or self.words
        return tuple(word for word in nouns if not is_light(word)) or nouns


def is_light(word: str) -> bool:
    return stem(word) in _LIGHT


def undoes(word: str) -> bool:
    return stem(word) in _UNDOING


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
    shared = sum(takewhile(bool, map(str.__eq__, one, other)))
    shorter, longer = sorted((len(one), len(other)))
    if shared == shorter:
        derived = shared == _SHORTEST_ROOT - 1 and _DERIVED.fullmatch(max(one, other, key=len))
        return bool(derived) or (shared >= _SHORTEST_ROOT and longer - shared <= _SHORTEST_ROOT)
    return shared >= _SHORTEST_ROOT and shared == shorter - 1 and min(len(first), len(second)) > _SHORTEST_ROOT + 1


def words_of(text: str) -> list[str]:
    return _WORD.findall(text.lower())


def analyse(text: str, vocabulary: Collection[str]) -> Phrase:
    """`vocabulary` holds every word of the question: a prefix negates only a word that is used there too."""
    plain = _CLITIC.sub("", _CONTRACTION.sub(" not", text))
    for idiom, word in _IDIOMS.items():
        plain = idiom.sub(word, plain)
    tokens = _WORD.findall(_NEGATING_PHRASE.sub(" not ", plain))
    content, negations, denied = [], 0, ""
    for position, token in enumerate(tokens):
        word = token.lower()
        if word in lexicon.EMPTY and not _is_a_letter(tokens, position):
            continue
        if word in lexicon.NEGATORS:
            negations += 1
            continue
        if root := negated_root(word, vocabulary):
            negations, word = negations + 1, root
        content.append(word)
        denied = denied or (word if negations else "")
    denied = denied or (content[-1] if content and negations else "")
    bearer = frozenset(words_of(opening[1]) if (opening := _BEARER.match(text)) else ())
    return Phrase(text, tuple(content), negations % 2 == 1, denied, bearer if set(content) - bearer else frozenset())


def _is_a_letter(tokens: list[str], position: int) -> bool:
    """Whether "a" is a name, as in "vitamin A" and "A is true", and not the article."""
    following = tokens[position + 1].lower() if position + 1 < len(tokens) else "is"
    capital = tokens[position] == "A" and position > 0
    return capital or (tokens[position].lower() == "a" and bool(_SAID_OF_A_NAME.fullmatch(following)))


def negated_root(word: str, vocabulary: Collection[str]) -> str | None:
    if word in _LEVELS or word in lexicon.NOT_NEGATED or stem(word) in _NOT_NEGATED:
        return None
    roots = [word.removeprefix(prefix) for prefix in lexicon.NEGATING_PREFIXES] + [word.removesuffix("less")]
    for root in roots:
        if root != word and len(root) >= 3 and any(akin(root, other) for other in vocabulary if other != word):
            return root
    if word in lexicon.NEGATED:
        return word.removeprefix("dis") if word.startswith("dis") else word[2:]
    if word.startswith("non") and len(word) > 6:
        return word[3:]
    return word[2:] if re.fullmatch(r"un(?!der|i[fotv])\w{3,}(?:ed|able|ful|ive|ant|ent|y)", word) else None


_NOT_NEGATED = frozenset(map(stem, lexicon.NOT_NEGATED))
