"""Cuts the open parts of a sentence into phrases that each name one thing."""

import re
from collections.abc import Iterator
from functools import cached_property

from whyso.reader import lexicon
from whyso.reader.phrases import stem, words_of

PROBABILITY = r"(?:probability|chances?|likelihood|risk)"
_MOST_WORDS = 14
# A phrase with one of these holds a clause of its own, which would be lost if the phrase were read as one state.
_CLAUSE = re.compile(
    r"[,;:()%?|<>]|\d\.\d|\b(?:but|unless|although|though|except|if|whether|because|since|while|whereas|however|only|"
    r"(?<!more )(?<!less )(?<!fewer )(?<!other )than|instead|rather|either|neither|nor|both|given|when|whenever|among|"
    r"probability|chances?|likelihood|likely|unlikely|percent|causes?|caused|affects?|effect|correlat\w+|prevents?|"
    r"might|may|maybe|perhaps|possibly|probably|sometimes|usually|often|rarely|seldom|always|almost|hardly|barely|"
    r"supposedly|allegedly|reportedly|claims?|believes?|thinks?|says?|said|suppose|assuming|versus|vs|compared|"
    r"regardless|respectively|otherwise|longer(?<=no longer)|forced?|forcing|randomly|intervene|intervening)\b",
    re.I,
)
_OPEN_ENDED = re.compile(r"(?:higher|lower|more|less|above|below|over|under|older|younger|better|worse|fewer)\b", re.I)


class NotAPhrase(Exception):
    """This way of reading the sentence does not work."""


class Slots:
    """Knows the whole text, because that is what tells "rain and wind" from "salt and pepper"."""

    def __init__(self, text: str) -> None:
        self._text = text

    def one(self, text: str) -> str:
        phrases = self.all_of(text)
        if len(phrases) != 1:
            raise NotAPhrase
        return phrases[0]

    def all_of(self, text: str | None) -> tuple[str, ...]:
        """The phrases of a list joined by "and"."""
        phrases, joiner = self.joined(text) if text else ((), "and")
        if joiner != "and":
            raise NotAPhrase
        return phrases

    def joined(self, text: str) -> tuple[tuple[str, ...], str]:
        """The phrases of a list, and whether "and" or "or" joins them."""
        if neither := re.fullmatch(r"(.*?)\bneither (.+) nor (.+)", text, re.I):
            return (_checked(f"{neither[1]}not {neither[2]}"), _checked(f"{neither[1]}not {neither[3]}")), "and"
        text = re.sub(r"\b(?:both|either) ", "", text, flags=re.I)
        cuts = [cut for cut in re.finditer(r",? (and|or|but) |, ", text, re.I) if self._parts_a_list(text, cut)]
        joiners = {cut[1].lower().replace("but", "and") for cut in cuts if cut[1]}
        if len(joiners) > 1:
            raise NotAPhrase
        edges = [0, *(edge for cut in cuts for edge in cut.span()), len(text)]
        phrases = tuple(_checked(text[start:end]) for start, end in zip(edges[::2], edges[1::2], strict=True))
        return phrases, joiners.pop() if joiners else "and"

    def conditioned(self, text: str, *, weakly: bool) -> tuple[str, str | None]:
        """An event, and the condition that follows it. `weakly` lets a preposition begin the condition."""
        if cut := re.search(r",? (?:given(?: that)?|if|when|among|conditional on|assuming(?: that)?) | ?\| ?", text, re.I):
            return text[: cut.start()], text[cut.end() :]
        for cut in self._prepositions(text) if weakly else ():
            return text[: cut.start()], text[cut.start() + 1 :] if "with" in cut[1].lower() else text[cut.end() :]
        return text, None

    def _prepositions(self, text: str) -> Iterator[re.Match[str]]:
        for cut in re.finditer(r" (for|in|on|with|without|under|after|during) ", text, re.I):
            before, after = _stems(text[: cut.start()]), _stems(text[cut.end() :])
            if not before or not after or re.search(r" and ", text[: cut.start()], re.I):
                continue
            # The event must also be spoken of without this ending, and not just as the start of a longer phrase.
            follows = [self._after(place) for place, root in enumerate(self._roots) if root == before[-1]]
            if any(words[:1] != [stem(cut[1].lower())] for words in follows):
                yield cut

    def _parts_a_list(self, text: str, cut: re.Match[str]) -> bool:
        if not cut[1] or cut[0].startswith(","):
            return True
        if cut[1].lower() == "or" and _OPEN_ENDED.match(text, cut.end()):
            return bool(re.match(r"\w+ (?!and\b|or\b)\w", text[cut.end() :]))
        before, after = words_of(text[: cut.start()]), words_of(text[cut.end() :])
        if not before or not after:
            return True
        run = [stem(before[-1]), cut[1].lower(), stem(after[0])]
        together = sum(self._roots[place : place + 3] == run for place in range(len(self._roots)))
        apart = min(self._roots.count(run[0]), self._roots.count(run[2])) > together
        inseparable = together > 1 and not apart and lexicon.EMPTY.isdisjoint([before[-1], after[0]])
        return not (inseparable and together == max(self._roots.count(run[0]), self._roots.count(run[2])))

    def _after(self, place: int) -> list[str]:
        return self._roots[place + 1 : place + 2]

    @cached_property
    def _roots(self) -> list[str]:
        return [stem(word) for word in words_of(self._text)]


def _stems(text: str) -> list[str]:
    return [stem(word) for word in words_of(text) if word not in lexicon.EMPTY or len(word) == 1]


def _checked(text: str) -> str:
    phrase = text.strip()
    if not 0 < len(words_of(phrase)) <= _MOST_WORDS or _CLAUSE.search(phrase):
        raise NotAPhrase
    return phrase
