"""Sorts the mentions of one variable into its two states."""

from dataclasses import dataclass, field
from itertools import combinations

from whyso.reader.likeness import Evidence, Firmness, polarity, resemblance, swapped
from whyso.reader.mentions import Mentions, Pair
from whyso.reader.parsing import quoted
from whyso.reader.phrases import Phrase
from whyso.reader.statements import Unreadable

_CLEAR_LEAD = 0.06


@dataclass
class Sides:
    """Each phrase's state, as 0 or 1 in no particular order."""

    of: dict[Phrase, int]
    presumed: list[Pair] = field(default_factory=list)  # read as opposites, though no word says so

    def phrases(self, side: int) -> list[Phrase]:
        return [phrase for phrase, own in self.of.items() if own == side]


def sides(states: list[Phrase], mentions: Mentions) -> Sides:
    """Raises Unreadable where the mentions do not fall into two states."""
    sorter = _Sorter(states)
    links = _links(states, mentions)
    stated = {frozenset(pair) for pair, evidence in links if evidence.firmness is Firmness.STATED}
    for (first, second), evidence in sorted(links, key=lambda link: -link[1].firmness):
        if evidence.firmness is Firmness.GUESSED:
            break
        if not sorter.joined(first, second):
            sorter.join(first, second, evidence.same)
            if evidence.firmness is Firmness.SET_APART or (first, second) in mentions.compared:
                sorter.presume(first, second)
        elif sorter.same(first, second) != evidence.same:
            overruled = evidence.firmness is Firmness.LIKELY and sorter.opposed_in(stated, first, second)
            if not overruled:
                raise Unreadable(_not_two_states(states))
    while sorter.join_the_closest():
        pass
    return sorter.result


def _links(states: list[Phrase], mentions: Mentions) -> list[tuple[Pair, Evidence]]:
    links = [(pair, evidence) for pair in combinations(states, 2) if (evidence := polarity(*pair))]
    for pairs, firmness in (mentions.opposed + mentions.compared, Firmness.STATED), (mentions.siblings, Firmness.SET_APART):
        links += [(pair, Evidence(False, firmness)) for pair in pairs if pair[0] in states and pair[1] in states]
    return links


def _not_two_states(states: list[Phrase]) -> str:
    shown = ", ".join(quoted(phrase.text) for phrase in {(p.topic, p.negated): p for p in states}.values())
    return (
        f"{shown} seem to be about one variable, but do not fall clearly into two states. The built-in reader takes "
        'two states a variable, best worded as "X" and "no X". For more, write the problem in the notation.'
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

    def presume(self, first: Phrase, second: Phrase) -> None:
        evidence = polarity(first, second)
        if first.negated == second.negated and (evidence is None or evidence.same):
            self.result.presumed.append((first, second))

    def opposed_in(self, stated: set[frozenset[Phrase]], first: Phrase, second: Phrase) -> bool:
        return any({p.topic for p in pair} == {first.topic, second.topic} for pair in stated)

    def join_the_closest(self) -> bool:
        """Attach by meaning what no word or sentence has placed."""
        loose = [pair for pair in combinations(self._states, 2) if not self.joined(*pair)]
        if not loose:
            return False
        first, second = max(loose, key=lambda pair: resemblance(*pair))
        between = [pair for pair in loose if {self._set[p] for p in pair} == {self._set[first], self._set[second]}]
        # Each pair votes, by its resemblance, on whether one of the two sets is to be turned over.
        votes: dict[bool, float] = {}
        for one, other in between:
            evidence = polarity(one, other)
            same = evidence.same if evidence else one.negated == other.negated
            turn = self.same(one, other) != same
            votes[turn] = max(votes.get(turn, 0.0), resemblance(one, other))
        evidence = polarity(first, second)
        same = evidence.same if evidence else first.negated == second.negated
        if len(votes) == 2:
            if abs(votes[True] - votes[False]) < _CLEAR_LEAD:
                raise Unreadable(_not_two_states(self._states))
        elif not evidence and first.negated == second.negated and swapped(first, second):
            same = False
            self.result.presumed.append((first, second))
        self.join(first, second, same)
        return True
