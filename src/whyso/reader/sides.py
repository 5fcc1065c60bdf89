"""Sorts the mentions of one variable into its two states."""

from dataclasses import dataclass, field
from itertools import combinations

from whyso.reader.mentions import Mentions, Pair
from whyso.reader.parsing import quoted
from whyso.reader.phrases import Phrase
from whyso.reader.polarity import Evidence, Firmness, alternatives, paraphrases, polarity, resemblance, specifies
from whyso.reader.statements import Unreadable

_CLEAR_LEAD = 0.06


@dataclass
class Sides:
    """Each phrase's state, as 0 or 1 in no particular order."""

    of: dict[Phrase, int]
    presumed: list[tuple[Phrase, Phrase, bool]] = field(default_factory=list)  # the same or not, though no word says

    def phrases(self, side: int) -> list[Phrase]:
        return [phrase for phrase, own in self.of.items() if own == side]


def sides(states: list[Phrase], mentions: Mentions) -> Sides:
    """Raises Unreadable where the mentions do not fall into two states."""
    sorter = _Sorter(states)
    links = _links(states, mentions)
    for firmness in Firmness.STATED, Firmness.PLAIN, Firmness.SET_APART, Firmness.IMPLIED:
        for pair, same in links[firmness]:
            if not sorter.joined(*pair):
                sorter.join(*pair, same)
                if firmness is not Firmness.PLAIN and pair not in mentions.opposed:
                    sorter.presume(*pair, same)
            elif sorter.same(*pair) != same and firmness is not Firmness.IMPLIED:
                raise _not_two_states(states)
    for pair, same in links[Firmness.LIKELY]:
        # A condition with its own number that only adds words to another is a part of it, not its opposite.
        set_apart = pair in mentions.siblings or pair[::-1] in mentions.siblings
        stated = any({p.topic for p in opposed} == {p.topic for p in pair} for opposed in mentions.opposed)
        if same and set_apart and not stated:
            raise _not_two_states(states)
    sorter.join_where_agreed(links[Firmness.LIKELY])
    while sorter.join_the_closest():
        pass
    return sorter.result


def _links(states: list[Phrase], mentions: Mentions) -> dict[Firmness, list[tuple[Pair, bool]]]:
    links: dict[Firmness, list[tuple[Pair, bool]]] = {firmness: [] for firmness in Firmness}
    for pair in combinations(states, 2):
        if evidence := polarity(*pair):
            links[evidence.firmness].append((pair, evidence.same))
    contrasts = {
        Firmness.STATED: mentions.opposed + mentions.compared,
        Firmness.SET_APART: mentions.siblings,
        Firmness.IMPLIED: mentions.supposed,
    }
    for firmness, pairs in contrasts.items():
        links[firmness] += [(pair, False) for pair in pairs if pair[0] in states and pair[1] in states]
    return links


def _not_two_states(states: list[Phrase]) -> Unreadable:
    shown = ", ".join(quoted(text) for text in dict.fromkeys(phrase.text for phrase in states))
    return Unreadable(
        f"The mentions of one variable do not fall clearly into two states: {shown}. The built-in reader takes two "
        'states a variable, best worded as "X" and "no X". For more, write the problem in the notation.'
    )


class _Sorter:
    """Sets of phrases whose states are known relative to each other, merged until one is left."""

    def __init__(self, states: list[Phrase]) -> None:
        self._states = states
        self._set = {phrase: index for index, phrase in enumerate(states)}
        self.result = Sides(dict.fromkeys(states, 0))

    def joined(self, first: Phrase, second: Phrase) -> bool:
        return self._set[first] == self._set[second]

    def same(self, first: Phrase, second: Phrase) -> bool:
        return self.result.of[first] == self.result.of[second]

    def join(self, first: Phrase, second: Phrase, same: bool) -> None:
        flip, moved = self.same(first, second) != same, self._set[second]
        for phrase in self._states:
            if self._set[phrase] == moved:
                self._set[phrase] = self._set[first]
                self.result.of[phrase] ^= flip

    def presume(self, first: Phrase, second: Phrase, same: bool) -> None:
        """Note a link for the user to see, unless the words bear it out."""
        evidence = polarity(first, second)
        if (evidence.same if evidence else first.negated == second.negated) != same or (same and not evidence):
            self.result.presumed.append((first, second, same))

    def join_where_agreed(self, links: list[tuple[Pair, bool]]) -> None:
        """Follow the links between two sets only where all of them agree."""
        for pair, same in links:
            if not self.joined(*pair):
                turns = {self.same(*other) != own for other, own in links if self._bridges(other, pair)}
                if len(turns) == 1:
                    self.join(*pair, same)

    def join_the_closest(self) -> bool:
        """Attach by meaning what no word or sentence has placed."""
        loose = [pair for pair in combinations(self._states, 2) if not self.joined(*pair)]
        if not loose:
            return False
        first, second = max(loose, key=lambda pair: resemblance(*pair))
        for phrase, known in (first, second), (second, first):
            if opposite := self._worded_opposite(known):
                self._join_the_nearer(phrase, known, opposite)
                return True
        evidence = polarity(first, second)
        # Where the text already marks the other state with a negation, new words are likelier a rewording.
        marked = any(self.joined(p, q) and not self.same(p, q) for p in (first, second) for q in self._states)
        if evidence is None and not marked and alternatives(first, second):
            evidence = Evidence(False, Firmness.GUESSED)
        elif evidence is None and (paraphrases(first, second) or (marked and not specifies(first, second))):
            evidence = Evidence(first.negated == second.negated, Firmness.GUESSED)
        if evidence is None:
            raise _not_two_states(self._states)
        self.join(first, second, evidence.same)
        self.presume(first, second, evidence.same)
        return True

    def _bridges(self, pair: Pair, like: Pair) -> bool:
        return {self._set[phrase] for phrase in pair} == {self._set[phrase] for phrase in like}

    def _meaning(self, phrase: Phrase) -> int:
        """The state that the phrase's words describe once its negation is taken away."""
        return self.result.of[phrase] ^ phrase.negated

    def _worded_opposite(self, known: Phrase) -> Phrase | None:
        others = (p for p in self._states if self.joined(p, known) and self._meaning(p) != self._meaning(known))
        return next(others, None)

    def _join_the_nearer(self, phrase: Phrase, known: Phrase, opposite: Phrase) -> None:
        def nearness(side: Phrase, against: Phrase) -> float:
            alike = (p for p in self._states if self.joined(p, side) and self._meaning(p) == self._meaning(side))
            return max(resemblance(phrase, state, against) for state in alike)

        lead = nearness(known, opposite) - nearness(opposite, known)
        if abs(lead) < _CLEAR_LEAD:
            raise _not_two_states(self._states)
        nearer = known if lead > 0 else opposite
        self.join(nearer, phrase, nearer.negated == phrase.negated)
        if abs(lead) < 3 * _CLEAR_LEAD:
            self.presume(nearer, phrase, nearer.negated == phrase.negated)
