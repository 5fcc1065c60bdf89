"""The variables that a text's causal statements name, and where its other sentences mention them."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import combinations

from whyso.problem import limits
from whyso.problem.errors import LimitExceeded
from whyso.reader import lexicon
from whyso.reader.parsing import quoted
from whyso.reader.phrases import akin, is_light
from whyso.reader.statements import Unreadable
from whyso.reader.variables import notation_name

Key = tuple[str, ...]

_TOKEN = re.compile(r"<->|->|<-|\d*\.\d+|'s\b|\w+(?:-\w+)*|\S")
_SPELLED_OUT = {
    re.compile(pattern, re.I): full
    for pattern, full in (
        (r"\bwon't", "will not"),
        (r"\bcan(?:'t|not)", "can not"),
        (r"n't|\bneither\b", " not"),
        (r"\bi\.e\.", ""),
        (r"\bnor\b", "and not"),
        (r"\bwithout\b|\bin the absence of\b", "with no"),
    )
}
_SKIPPED = frozenset(["a", "an", "the", "their", "his", "her", "its", "'s", "person", "one", "someone"])
_MEASURES = ("amount", "level", "levels", "number", "degree")
# Comparing every name with every other takes too long past this, and larger graphs are not written by hand.
_MOST_COMPARED = 60


def tokens_of(text: str) -> list[str]:
    for short, full in _SPELLED_OUT.items():
        text = short.sub(full, text)
    return _TOKEN.findall(text)


class Names:
    def __init__(self) -> None:
        self.titles: dict[str, str] = {}  # by the name in the notation
        self._keys: dict[str, Key] = {}
        self._forms: dict[Key, str] = {}
        self._beginnings: set[Key] = set()

    def add(self, title: str) -> str:
        """The notation's name for a variable. Articles and letter case do not make a new one."""
        key = _key(tokens_of(title))
        if key not in self._forms:
            if len(self.titles) >= limits.VARIABLES:
                raise LimitExceeded(f"The question has more than {limits.VARIABLES:,} variables, which is the limit.")
            name = notation_name(_content(key) or key, self.titles)
            self.titles[name], self._keys[name] = title, key
            self._know(key, name)
        return self._forms[key]

    def _know(self, form: Key, name: str) -> None:
        self._forms[form] = name
        self._beginnings.update(form[:length] for length in range(1, len(form) + 1))

    def allow_short_forms(self) -> None:
        """Let "income" stand for "a parent's income level", where no other name has that word."""
        uses = Counter(word for key in self._keys.values() for word in set(key))
        for name, title in self.titles.items():
            for form in _short_forms(title):
                if form not in self._forms and any(uses[word] == 1 for word in _content(form)):
                    self._know(form, name)

    def at(self, tokens: Sequence[str], start: int) -> tuple[str, int] | None:
        """The variable whose name begins at this token, and where the longest such name ends."""
        key: Key = ()
        found = None
        for place in range(start, len(tokens)):
            word = tokens[place].lower()
            longer = (*key, word)
            # The letter that names a variable is a capital, and the article is not.
            if longer in self._beginnings and (word not in ("a", "i") or tokens[place].isupper() or self._small(word)):
                key = longer
                if key in self._forms:
                    found = self._forms[key], place + 1
            elif word not in _SKIPPED or not key:
                break
        return found

    def _small(self, letter: str) -> bool:
        return letter in self.titles.values()

    def check_whole(self, uses: Counter[str], together: set[frozenset[str]]) -> None:
        """Refuse a name that is used once and only adds words to another, as "studies show rain" does to "rain"."""
        by_key = {key: name for name, key in self._keys.items()}
        for name, key in self._keys.items():
            inner = (by_key.get(part) for cut in range(1, len(key)) for part in (key[:cut], key[cut:]))
            for other in inner if uses[name] == 1 else ():
                if other and frozenset((name, other)) not in together:
                    raise self._one_or_two(other, name)

    def _one_or_two(self, first: str, second: str) -> Unreadable:
        both = f"{quoted(self.titles[first])} and {quoted(self.titles[second])}"
        return Unreadable(f"It is not clear whether {both} are one variable or two. Use one name for each.")

    def doubts(self, together: set[frozenset[str]], *, listed: bool) -> list[str]:
        """Guesses that names which look alike are different variables. `listed` says that names are used exactly."""
        guesses = []
        worded = [(name, key) for name, key in self._keys.items() if len("".join(key).rstrip("0123456789")) > 1]
        for (first, one), (second, other) in combinations(worded[:_MOST_COMPARED], 2):
            shared = [word for word in _content(one) if any(akin(word, theirs) for theirs in _content(other))]
            if not shared or frozenset((first, second)) in together:
                continue
            if one in _short_forms(self.titles[second]) or other in _short_forms(self.titles[first]):
                raise self._one_or_two(first, second)
            if not listed or len(shared) >= min(len(_content(one)), len(_content(other))):
                guesses.append(
                    f"{quoted(self.titles[first])} and {quoted(self.titles[second])} are different variables."
                )
        return guesses


def _key(tokens: Sequence[str]) -> Key:
    last = len(tokens) - 1
    kept = (t.lower() for at, t in enumerate(tokens) if t.lower() not in _SKIPPED or (t == "A" and at) or at == last)
    return tuple(kept)


def _content(key: Key) -> Key:
    return tuple(word for word in key if word not in lexicon.EMPTY and word != "whether") or key


def _short_forms(title: str) -> Iterator[Key]:
    tokens = tokens_of(title)
    owned = tokens[tokens.index("'s") + 1 :] if "'s" in tokens[:-1] else tokens
    for key in _key(tokens), _key(owned):
        measured = key[0] in _MEASURES and key[1:2] == ("of",)
        for form in key, key[2:] if measured else key[:-1] if key[-1] in _MEASURES else key:
            if not all(map(is_light, form)):
                yield form
