"""Sorts all phrases into variables at once, by a beam search over the ways to do it."""

from collections.abc import Iterable
from graphlib import CycleError, TopologicalSorter
from itertools import combinations

from whyso.reader.likeness import affinity, beyond
from whyso.reader.mentions import Mentions, Pair
from whyso.reader.parsing import quoted
from whyso.reader.phrases import Phrase
from whyso.reader.statements import Unreadable

Grouping = list[list[Phrase]]
_Placing = tuple[int, ...]  # for each topic so far, its variable

_BEAM = 24
_HOPELESS = 2.0  # a partial grouping this far behind the best is dropped
_CLOSE = 0.12  # a finished one this near the best is a rival
_BREAK_EVEN = 0.2  # the affinity at which two phrases are as well together as apart
_CONTRAST_BONUS = 0.45
_CYCLE_PENALTY = 1.0
_UNLIKE_PENALTY = 0.5
_SUPPOSED_BONUS = 0.2
_ODD_ROLE_PENALTY = 0.2
_UNDESCRIBED_PENALTY = 0.3
_OFF_THE_GRAPH_PENALTY = 0.15


def groupings(mentions: Mentions) -> list[Grouping]:
    """The best grouping, then any that are nearly as good."""
    return _Search(mentions).run()


class _Search:
    def __init__(self, mentions: Mentions) -> None:
        topics: dict[frozenset[str], list[Phrase]] = {}
        for phrase in dict.fromkeys([*mentions.declared, *mentions.phrases.values()]):
            topics.setdefault(phrase.topic, []).append(phrase)
        self._topics = list(topics.values())
        self._index = {topic: index for index, topic in enumerate(topics)}
        self._declared = len({phrase.topic for phrase in mentions.declared})
        self._closed = mentions.closed and self._declared > 0
        self._apart = self._indexed(mentions.apart)
        self._together = self._indexed(mentions.opposed)
        self._edges, self._rules = self._indexed(mentions.edges), self._indexed(mentions.rules)
        self._conditions = self._indexed(mentions.conditions)
        for first, second in mentions.apart:
            if first.topic == second.topic:
                raise Unreadable(
                    f"{quoted(first.text)} and {quoted(second.text)} are used as two variables, but their words are "
                    "the same. Give each its own name."
                )
        self._apart |= {pair for pair in combinations(range(self._declared), 2) if not self._one_name(*pair)}
        self._apart |= _chained(self._edges | self._rules)
        ruled = {self._index[phrase.topic] for phrase in mentions.ruled}
        unlike = set(combinations(ruled, 2)) | self._indexed(mentions.unlike)
        supposed = self._indexed(mentions.supposed)
        self._hidden = {self._index[phrase.topic] for phrase in mentions.hidden}
        self._asked = {self._index[phrase.topic] for phrase in mentions.recurring} - self._hidden
        self._mediators = {self._index[phrase.topic] for phrase in mentions.mediators}
        described = {phrase.topic for phrase in mentions.described}
        undescribed = {phrase.topic for phrase in (*mentions.recurring, *mentions.mediators)} - described
        self._cost_alone = [
            _UNDESCRIBED_PENALTY * (topic in undescribed) + _OFF_THE_GRAPH_PENALTY * (0 < self._declared <= index)
            for index, topic in enumerate(topics)
        ]
        contrasts = self._indexed(mentions.siblings + mentions.compared)
        self._gain = [
            [
                affinity(self._topics[earlier][0], topic[0], mentions.background)
                - _BREAK_EVEN
                + _CONTRAST_BONUS * _joins(contrasts, earlier, index)
                + _SUPPOSED_BONUS * _joins(supposed, earlier, index)
                - _UNLIKE_PENALTY * _joins(unlike, earlier, index)
                for earlier in range(index)
            ]
            for index, topic in enumerate(self._topics)
        ]

    def _indexed(self, pairs: Iterable[Pair]) -> set[tuple[int, int]]:
        return {(self._index[first.topic], self._index[second.topic]) for first, second in pairs}

    def _one_name(self, first: int, second: int) -> bool:
        """Whether two names in a graph could be a longer and a shorter form of one."""
        one, other = self._topics[first][0], self._topics[second][0]
        return not self._closed and not (beyond(one, other) and beyond(other, one))

    def run(self) -> list[Grouping]:
        beam: list[tuple[float, _Placing]] = [(0.0, ())]
        for index, topic in enumerate(self._topics):
            grown = [(score + gain, (*placing, at)) for score, placing in beam for at, gain in self._options(placing)]
            if not grown:
                raise Unreadable(
                    f"{quoted(topic[0].text)} does not fit any variable of the graph, given what the other sentences "
                    "say. Call each variable by the name that it has in the graph."
                )
            grown.sort(key=lambda entry: -entry[0])
            width = _BEAM if index >= self._declared else _BEAM // 4
            beam = [entry for entry in grown[:width] if entry[0] >= grown[0][0] - _HOPELESS]
        finished = sorted(((score - self._penalty(placing), placing) for score, placing in beam), key=lambda e: -e[0])
        return [self._grouping(placing) for score, placing in finished if score >= finished[0][0] - _CLOSE]

    def _options(self, placing: _Placing) -> list[tuple[int, float]]:
        index = len(placing)
        gains = dict.fromkeys(placing, 0.0)
        if index < self._declared or not self._closed:
            gains[len(gains)] = -self._cost_alone[index]
        for earlier, variable in enumerate(placing):
            if variable in gains:
                gains[variable] += self._gain[index][earlier]
            if _joins(self._apart, earlier, index):
                gains.pop(variable, None)
            if _joins(self._together, earlier, index):
                gains = {variable: gains[variable]} if variable in gains else {}
        return [(variable, gain) for variable, gain in gains.items() if self._follows_edges((*placing, variable))]

    def _follows_edges(self, placing: _Placing) -> bool:
        """In a closed world, each cause in a rule is a parent of its effect."""
        latest = len(placing) - 1
        if not (self._closed and self._rules) or latest < self._declared:
            return True
        edges = {(placing[cause], placing[effect]) for cause, effect in self._edges}
        return all((placing[rule[0]], placing[rule[1]]) in edges for rule in self._rules if max(rule) == latest)

    def _penalty(self, placing: _Placing) -> float:
        """For what a text rarely does: ask about the unobserved, or condition a cause on its effect."""
        hidden, events = {placing[topic] for topic in self._hidden}, {placing[event] for _, event in self._conditions}
        counted = events | {placing[condition] for condition, _ in self._conditions}
        odd: float = sum(placing[topic] in hidden for topic in self._asked if topic >= self._declared) if counted else 0
        odd += len(hidden & events) + sum(placing[topic] in counted - events for topic in self._mediators)
        if self._closed:
            below = _chained({(placing[cause], placing[effect]) for cause, effect in self._edges})
            odd += len({(placing[c], placing[e]) for c, e in self._conditions} - below) / 2
        order: TopologicalSorter[int] = TopologicalSorter()
        for cause, effect in self._edges | self._rules | self._conditions:
            order.add(placing[effect], placing[cause])
        try:
            order.prepare()
        except CycleError:
            return _ODD_ROLE_PENALTY * odd + (_CYCLE_PENALTY / 4 if self._closed else _CYCLE_PENALTY)
        return _ODD_ROLE_PENALTY * odd

    def _grouping(self, placing: _Placing) -> Grouping:
        groups: Grouping = [[] for _ in set(placing)]
        for topic, variable in zip(self._topics, placing, strict=True):
            groups[variable] += topic
        return groups


def _joins(pairs: set[tuple[int, int]], first: int, second: int) -> bool:
    return (first, second) in pairs or (second, first) in pairs


def _chained(edges: set[tuple[int, int]]) -> set[tuple[int, int]]:
    """The two ends of every chain of effects, which cannot be one variable."""
    chains = set(edges)
    for middle in {effect for _, effect in edges}:
        chains |= {(a, d) for a, b in chains if b == middle for c, d in chains if c == middle}
    return chains
