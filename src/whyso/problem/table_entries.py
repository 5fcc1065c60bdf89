"""A short cut through the grammar for `P(Y=1 | A=0, B=1) = 0.3`, of which a large problem has thousands."""

import re
from fractions import Fraction

from whyso.problem import limits
from whyso.problem.scanner import Scanner
from whyso.problem.syntax import Fact, Number, Outcome, Potential
from whyso.problem.vocabulary import Vocabulary

_OUTCOMES = r"\w+=\w+(?:, \w+=\w+)*"
_ENTRY = re.compile(rf"P\(({_OUTCOMES})(?: \| ({_OUTCOMES}))?\) = ([0-9]{{1,20}}(?:\.[0-9]{{1,20}})?%?)")
_PLAIN_NAME = re.compile(r"(?!not$)[a-z_]\w*", re.IGNORECASE | re.ASCII)
_ONE = Fraction(1)


class TableEntries:
    """Reads a fact as the grammar would, or leaves it to the grammar, which also words every error."""

    def __init__(self, vocabulary: Vocabulary) -> None:
        self._vocabulary = vocabulary
        self._outcomes: dict[str, Outcome | None] = {}
        self._numbers: dict[str, Number | None] = {}

    def read(self, text: str) -> Fact | None:
        if len(text) > limits.LINE_CHARACTERS or not (match := _ENTRY.fullmatch(text)):
            return None
        if match[3] not in self._numbers:
            number = Scanner(match[3], "A number").number()
            self._numbers[match[3]] = number if number and number.value <= 1 else None
        number, event, given = self._numbers[match[3]], self._event(match[1]), self._event(match[2])
        if number is None or event is None or given is None:
            return None
        return Fact(((_ONE, event),), given, "=", number.value, number.slack, text)

    def _event(self, outcomes: str | None) -> frozenset[Outcome] | None:
        found = []
        for text in outcomes.split(", ") if outcomes else ():
            if text not in self._outcomes:
                self._outcomes[text] = self._outcome(*text.split("="))
            if (outcome := self._outcomes[text]) is None:
                return None
            found.append(outcome)
        return frozenset(found)

    def _outcome(self, name: str, state: str) -> Outcome | None:
        states = self._vocabulary.states.get(name, ())
        # A state with a comma or a space in it could reach past the end of this outcome.
        if state not in states or not _PLAIN_NAME.fullmatch(name) or not "".join(states).replace("_", "").isalnum():
            return None
        self._vocabulary.used.add(name)
        return Potential(name), states.index(state)
