"""The user's text as the checks see it: its sentences, its numbers, and where it names a variable."""

import re
from collections.abc import Iterable

from whyso.graphs.formalize.numbers import Mention, mentions

_SENTENCE = re.compile(r"\S.*?(?:(?<!\bvs)(?<!\be\.g)(?<!\bi\.e)[.!?]+(?=\s|$)|$)", re.MULTILINE)
_ASKING = re.compile(
    r"\W*(?:(?:so|and|but|now|please|question)\W+)*(?:what|whats|how|why|which|does|do(?! not)|did|is|are|was|would"
    r"|will|can|could|should|compute|calculate|estimate|find|determine|tell)\b",
    re.IGNORECASE,
)
_PREMISE = re.compile(r"(?:given|if|assum\w+|suppos\w+|since|making|with)\b.*,", re.IGNORECASE)
_WORD = re.compile(r"[^\W_]+")
_EMPTY = frozenset({"yes", "no", "not", "non", "true", "false", "has", "is", "the", "of", "on", "in", "to", "0", "1"})
_TYPOGRAPHY = str.maketrans("’‘“”–—", "''\"\"--")


class Passage:
    def __init__(self, text: str) -> None:
        self.text = text.translate(_TYPOGRAPHY)
        self.numbers = mentions(text)
        self._spans = [found.span() for found in _SENTENCE.finditer(self.text)]
        sentences = (self.text[start:end] for start, end in self._spans)
        self.statements = [stated for sentence in sentences if (stated := _stated_part(sentence))]

    def words(self, number: Mention) -> str:
        return self.text[number.start : number.end]

    def around(self, number: Mention) -> tuple[str, str]:
        """The number's sentence, before it and after it."""
        start, end = next((span for span in self._spans if number.start < span[1]), (0, len(self.text)))
        return self.text[start : number.start], self.text[number.end : end]

    def sentence(self, number: Mention) -> str:
        return self.words(number).join(self.around(number))

    def find(self, quote: str) -> tuple[int, int] | None:
        """Where a quotation stands, whatever its case, spacing and punctuation."""
        words = _WORD.findall(quote)[:200]
        found = re.search(r"[\W_]+".join(words) + "%?", self.text, re.IGNORECASE) if words else None
        return found.span() if found else None

    def statements_quoted(self, quote: str) -> list[str]:
        """What the text states in the sentences that a quotation comes from."""
        start, end = self.find(quote) or (0, 0)
        touched = (self.text[first:last] for first, last in self._spans if first < end and start < last)
        return [stated for sentence in touched if (stated := _stated_part(sentence))]


def name_words(variable: str, states: Iterable[str] = ()) -> set[str]:
    """The words by which a text may refer to a variable."""
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", " ".join([variable, *states]))
    return {word for word in _WORD.findall(spaced) if word.lower() not in _EMPTY}


def names(phrase: str, words: Iterable[str]) -> bool:
    """Whether the phrase has one of the words, in any of its forms."""
    return any(_alike(word, other) for word in words for other in set(_WORD.findall(phrase)))


def _alike(name: str, word: str) -> bool:
    if name.lower() in ("a", "i"):
        return word == name.upper()
    shorter, longer = sorted((name.lower(), word.lower()), key=len)
    if len(shorter) < 4:
        return longer in (shorter, f"{shorter}s")
    stem = shorter[: min(6, max(4, len(shorter) - 3))]
    return longer.startswith(stem) or (len(shorter) > 4 and shorter in longer)


def _stated_part(sentence: str) -> str:
    """A question states nothing, apart from a premise that opens it."""
    if not sentence.endswith("?") and not _ASKING.match(sentence):
        return sentence
    premise = _PREMISE.match(sentence)
    return premise[0] if premise else ""
