"""Every phrase of a text, and what the sentences around them say about how they relate."""

from collections import defaultdict
from collections.abc import Iterable
from itertools import combinations

from whyso.problem import limits
from whyso.problem.errors import LimitExceeded
from whyso.reader import statements as said
from whyso.reader.parsing import Parsed, quoted
from whyso.reader.phrases import Phrase, analyse, words_of
from whyso.reader.polarity import Firmness, polarity
from whyso.reader.statements import Unreadable

Pair = tuple[Phrase, Phrase]


class Mentions:
    def __init__(self, parsed: Parsed) -> None:
        self._vocabulary = parsed.vocabulary
        self.phrases: dict[str, Phrase] = {}
        self.states: dict[Phrase, None] = {}
        self.declared: dict[Phrase, None] = {}  # the variables of a stated graph
        self.described: set[Phrase] = set()  # mentioned outside the question and the observations
        self.apart: list[Pair] = []  # different variables
        self.opposed: list[Pair] = []  # the two states of one variable
        self.compared: list[Pair] = []  # probably the two states of one variable
        self.supposed: list[Pair] = []  # what holds, and what is supposed in its place if they are one variable
        self.unlike: list[Pair] = []  # probably different variables
        self.mediators: list[Phrase] = []
        self.hidden: list[Phrase] = []
        self.events: set[Phrase] = set()  # those whose probability is stated
        self.edges: list[Pair] = []
        self.rules: list[Pair] = []  # a cause and its effect
        self.conditions: list[Pair] = []  # a condition and its event
        self.recurring: set[Phrase] = set()  # must be about a variable that something else describes
        self.ruled: list[Phrase] = []  # the effects of rules
        self.heard = {word for statement in parsed.statements for word in words_of(statement.text)}
        self.closed = any(isinstance(statement, said.NothingElse) for statement in parsed.statements)
        reports = [statement for statement in parsed.statements if isinstance(statement, said.Observed)]
        for statement in parsed.statements:
            if not isinstance(statement, said.Observed):
                self._add(statement)
        self.described = set(self.phrases.values())
        for report in reports:
            self._add(report)
        self._add_question(parsed.question)
        self.siblings = self._siblings([s for s in parsed.statements if isinstance(s, said.Chance)])
        # Words that two different variables share say little about which one a phrase means.
        self.background = frozenset().union(*(first.topic & second.topic for first, second in self.apart))

    def __getitem__(self, text: str) -> Phrase:
        if text not in self.phrases:
            if len(self.phrases) >= limits.QUESTION_PHRASES:
                raise LimitExceeded(
                    f"The question has more than {limits.QUESTION_PHRASES} phrases, which is the limit."
                )
            self.phrases[text] = analyse(text, self._vocabulary)
            if not self.phrases[text].words or text.lower() in ("others", "the others", "the rest"):
                raise Unreadable(f"It is not clear what {quoted(text)} refers to. Name the thing itself.")
        return self.phrases[text]

    def _names(self, texts: Iterable[str]) -> list[Phrase]:
        return [self[text] for text in texts]

    def _states(self, texts: Iterable[str]) -> list[Phrase]:
        phrases = self._names(texts)
        self.states |= dict.fromkeys(phrases)
        return phrases

    def _distinct(self, phrases: list[Phrase]) -> None:
        self.apart += combinations(phrases, 2)

    def _add(self, statement: said.Statement) -> None:
        match statement:
            case said.Effects(_, causes, effects, present):
                self._distinct(names := self._names(causes + effects))
                self.declared |= dict.fromkeys(names)
                self.edges += [(self[cause], self[effect]) for cause in causes for effect in effects if present]
            case said.SharedCause(_, names):
                self._distinct(self._names(names))
            case said.Hidden(_, names):
                self.hidden += self._names(names)
                self._distinct(self._names(names))
            case said.Chance(_, event, given):
                self._distinct(self._states(event + given))
                self.events.update(self._names(event))
                self.conditions += [(self[condition], self[outcome]) for condition in given for outcome in event]
            case said.Correlation(_, names, given):
                self._distinct(self._names(names) + self._states(given))
            case said.Mechanism(_, causes, _, effects):
                self._distinct(self._states(causes + effects))
                self.rules += [(self[cause], self[effect]) for cause in causes for effect in effects]
                self.ruled += self._names(effects)
            case said.Observed(_, states):
                self.recurring.update(self._names(states))
                self._distinct(self._states(states))
            case said.Analysis(_, _, pair, adjusted):
                self._distinct(self._names(pair + adjusted))

    def _add_question(self, question: said.Question) -> None:
        read = self._names if question.by_name else self._states
        effect, cause, given = read(question.effect), read(question.cause), self._states(question.given)
        observed = list(self.recurring)
        self.recurring.update(effect + cause + given)
        self._distinct(effect + cause + self._names(question.through))
        # What is supposed, and what it leads to, may both be among the things that were observed.
        self._distinct(given if question.kind in ("supposition", "effect") else given + cause + effect)
        self.unlike += [(seen, asked) for seen in observed + given for asked in effect]
        if question.kind == "supposition" and not question.instead:
            self.supposed += [(held, cause[0]) for held in given]
        if question.kind in ("direct", "indirect"):
            self.mediators += self._names(question.through)
        for other in self._states(question.instead):
            if cause:
                self.opposed.append((self._states(question.cause)[0], other))
            else:
                self.compared.append((effect[0], other))

    def _siblings(self, chances: list[said.Chance]) -> list[Pair]:
        """Phrases that fill the same gap in otherwise equal statements, so that each has its own number."""
        gaps: dict[object, dict[Phrase, None]] = defaultdict(dict)
        for chance in chances:
            event, given = self._names(chance.event), self._names(chance.given)
            for phrase in given:
                gaps["given", _key(event), _key(p for p in given if p != phrase)][phrase] = None
            for phrase in event if len(event) > 1 else ():
                gaps["event", _key(given), _key(p for p in event if p != phrase)][phrase] = None
        pairs: dict[Pair, None] = {}
        for filling in gaps.values():
            # Phrases whose own words pair them off need no other partner.
            paired = {p for pair in combinations(filling, 2) if _plainly_opposed(*pair) for p in pair}
            for first, second in combinations(filling, 2):
                rewording = (first.topic, first.negated) == (second.topic, second.negated)
                if not rewording and (len(filling) <= 3 or not {first, second} <= paired):
                    pairs[first, second] = None
        return list(pairs)


def _key(phrases: Iterable[Phrase]) -> frozenset[tuple[frozenset[str], bool]]:
    return frozenset((phrase.topic, phrase.negated) for phrase in phrases)


def _plainly_opposed(first: Phrase, second: Phrase) -> bool:
    if first.topic == second.topic:
        return first.negated != second.negated
    return first.subject == second.subject and polarity(first, second) == (False, Firmness.PLAIN)
