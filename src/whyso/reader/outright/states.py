"""Sorts the words that a text uses for a variable's states into its two states."""

import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass

from whyso.reader import lexicon
from whyso.reader.meaning import has_opposite, same_side
from whyso.reader.outright.parts import Event
from whyso.reader.parsing import quoted
from whyso.reader.phrases import Phrase, analyse, level
from whyso.reader.reading import Wording
from whyso.reader.statements import Unreadable
from whyso.reader.variables import denial

_PLAIN = {"": True, "yes": True, "1": True, "on": True, "no": False, "0": False, "off": False}
_USUAL_OPPOSITE = {"high": "low", "low": "high", "1": "0", "0": "1", "yes": "no", "no": "yes"}


@dataclass(frozen=True)
class States:
    wording: Wording
    value_of: dict[str, int]
    more: int | None  # the state that is more of the variable, where its words say
    guess: str = ""

    def value(self, event: Event) -> int:
        if event.state not in self.value_of:
            raise Unreadable(
                f"It is not clear which state of {quoted(self.wording.title)} is meant where none is named. Say "
                f"{' or '.join(map(quoted, self.wording.phrases))}."
            )
        return self.value_of[event.state] ^ event.negated


def states_of(title: str, events: Sequence[Event], contrasts: Collection[frozenset[str]]) -> States:
    """`contrasts` holds the sets of states that the text sets against each other."""
    said = list(dict.fromkeys(event.state for event in events if event.state))
    if all(state in _PLAIN for state in said):
        digits = bool(said) and all(map(str.isdigit, said))
        wording = Wording(title, (denial(title), title), ("0", "1") if digits else ("no", "yes"))
        return States(wording, {state: int(value) for state, value in _PLAIN.items()}, 1)
    phrases = {state: analyse(state, said) for state in said}
    for state in set(said) - {event.state for event in events if not event.loose}:
        if (
            level([state]) is None
            and state not in _PLAIN
            and not any(_opposed(phrases[state], other) for other in phrases.values())
        ):
            raise Unreadable(f"It is not clear whether {quoted(state)} is a state of {quoted(title)}.")
    sides: list[list[str]] = []
    for state in said:
        side = next((side for side in sides if _meaning(phrases[side[0]]) == _meaning(phrases[state])), None)
        side.append(state) if side else sides.append([state])
    sides.sort(key=lambda side: (_height(phrases[side[0]]), side[0]))
    low, high = phrases[sides[0][0]], phrases[sides[-1][0]]
    guess = ""
    denied = [side for side in sides if all(event.negated for event in events if event.state in side)]
    if len(sides) == 2 and len(denied) == 1 and not _opposed(low, high):
        # As with "not enough" and "adequate".
        other = next(side for side in sides if side not in denied)
        guess = f'"not {denied[0][0]}" and {quoted(other[0])} are the two states of {quoted(title)}.'
        sides, low, high = [other + denied[0]], phrases[other[0]], phrases[other[0]]
    if len(sides) > 2 or (len(sides) == 2 and _overlap(low, high)):
        raise Unreadable(
            f"{quoted(title)} is said to be {' and '.join(quoted(side[0]) for side in sides)}, which may not be two "
            "opposite states. Use the same two words each time or, for more states, the notation."
        )
    if len(sides) == 1:
        sides.insert(int(_height(low) < 0), [])
    elif not _opposed(low, high) and not any({low.text, high.text} <= contrast for contrast in contrasts):
        guess = f"{quoted(low.text)} and {quoted(high.text)} are the two states of {quoted(title)}."
    first, second = (side[0] if side else _opposite(high.text) for side in sides)
    wording = Wording(title, (f"{title} being {first}", f"{title} being {second}"), (_label(first), _label(second)))
    value_of = {state: value for value, side in enumerate(sides) for state in side}
    ranked = _height(low) != _height(high) or (low is high and _height(low))
    return States(wording, value_of, 1 if ranked else None, guess)


def _meaning(phrase: Phrase) -> object:
    return (phrase.topic or phrase.text, phrase.negated)


def _height(phrase: Phrase) -> int:
    """Above 0 for "high", and below it for "low" or "unemployed"."""
    height = level(phrase.words) or 0
    return -(height or 1) if phrase.negated else height


def _opposed(one: Phrase, other: Phrase) -> bool:
    if one.topic == other.topic:
        return one.negated != other.negated
    own, theirs = ([word for word in a.words if word not in b.words] for a, b in ((one, other), (other, one)))
    if len(own) != 1 or len(theirs) != 1 or one.negated != other.negated:
        return False
    return {level(own), level(theirs)} == {-1, 1} or (has_opposite(own[0]) and same_side(own[0], theirs[0]) is False)


def _overlap(one: Phrase, other: Phrase) -> bool:
    """Whether two states may mean the same, or one be a part of the other."""
    if _opposed(one, other):
        return False
    narrowed = not lexicon.NARROWING.isdisjoint(set(one.words[1:]) ^ set(other.words[1:]))
    nested = bool(one.topic and other.topic) and (one.topic < other.topic or other.topic < one.topic)
    alike = one.negated == other.negated and any(same_side(a, b) for a in one.words for b in other.words if a != b)
    return narrowed or nested or alike or (_height(one) == _height(other) != 0)


def _opposite(state: str) -> str:
    return _USUAL_OPPOSITE.get(state) or f"not {state}"


def _label(state: str) -> str:
    return re.sub(r"\W", "_", state)
