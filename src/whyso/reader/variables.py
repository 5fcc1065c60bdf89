"""Turns a group of phrases into a variable with a name and two labelled states."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from whyso.reader.likeness import beyond, shares_a_word
from whyso.reader.mentions import Mentions
from whyso.reader.parsing import quoted
from whyso.reader.phrases import Phrase, akin, is_light, level
from whyso.reader.polarity import resemblance
from whyso.reader.rewording import check_rewording
from whyso.reader.sides import Sides, sides
from whyso.reader.trust import check_group, check_qualifiers

_CLEARLY_NEARER = 0.1
_MOST_WORDS_IN_A_NAME = 4
_RESERVED = {"and", "or", "not", "xor", "do", "vs", "by", "via", "at", "true", "false"}


@dataclass(frozen=True)
class Variable:
    name: str
    title: str  # as the text calls it
    labels: tuple[str, str]  # the baseline, then the event
    wordings: tuple[str, str]
    state_of: dict[Phrase, int]
    phrases: list[Phrase]
    guesses: list[str]

    def more(self, name: Phrase) -> int | None:
        """The state that is more of what a name names, where the words settle it."""
        for phrase, state in self.state_of.items():
            extra = beyond(phrase, name)
            scaled = level(extra) if not beyond(name, phrase) or shares_a_word(phrase, name) else None
            if scaled:
                return state ^ (scaled < 0) ^ phrase.negated ^ name.negated ^ (level(name.words) == -1)
        for phrase, state in self.state_of.items():
            denies_name = phrase.negated and any(akin(phrase.denied, word) for word in name.words)
            if denies_name or all(map(is_light, beyond(phrase, name))):
                return state ^ phrase.negated ^ name.negated
        for phrase, state in self.state_of.items():
            other_lacks_it = all(beyond(name, other) for other, own in self.state_of.items() if own != state)
            if len(set(self.state_of.values())) == 2 and not beyond(name, phrase) and other_lacks_it:
                return state ^ phrase.negated ^ name.negated
        return None if self.state_of else 1 ^ name.negated

    def presumably_more(self, name: Phrase) -> int:
        """The state whose words are clearly nearer to the name, and otherwise the event."""
        nearness = [
            max(
                (resemblance(name, phrase) for phrase, own in self.state_of.items() if own ^ phrase.negated == state),
                default=None,
            )
            for state in (0, 1)
        ]
        if len(mentioned := set(self.state_of.values())) == 1:
            return mentioned.pop()
        if nearness[0] is None or nearness[1] is None or all(shares_a_word(name, phrase) for phrase in self.state_of):
            return 1
        return int(nearness[0] - nearness[1] < _CLEARLY_NEARER)


def variable(group: list[Phrase], mentions: Mentions, taken: Iterable[str]) -> Variable:
    states = [phrase for phrase in group if phrase in mentions.states]
    guesses = check_group(group, mentions)
    sorted_states = sides(states, mentions)
    check_qualifiers(sorted_states)
    guesses += check_rewording(group, sorted_states, mentions)
    for first, second, same in sorted_states.presumed:
        relation = "mean the same" if same else "are the two states of one variable"
        guesses.append(f"{quoted(first.text)} and {quoted(second.text)} {relation}.")
    event = _event_side(sorted_states, mentions)
    plainest = [_plainest(sorted_states.phrases(side)) for side in (1 - event, event)]
    named = next((p for p in group if p in mentions.declared), None) or next(
        (p for p in group if p not in states), None
    )
    words = named.words if named else _common_words(*plainest)
    name = notation_name(words, taken)
    title = named.text if named else (plainest[1] or plainest[0] or group[0]).text
    state_of = {phrase: int(side == event) for phrase, side in sorted_states.of.items()}
    baseline, present = (phrase.text if phrase else "" for phrase in plainest)
    wordings = baseline or denial(present or title), present or (denial(baseline) if baseline else title)
    return Variable(name, title, _labels(plainest, words), wordings, state_of, group, list(dict.fromkeys(guesses)))


def _event_side(sorted_states: Sides, mentions: Mentions) -> int:
    """The side that reads as the event: high and not low, present and not absent, else the one with a probability."""
    events = {event for _, event in mentions.conditions + mentions.rules}

    def rank(side: int) -> tuple[float, ...]:
        own, others = sorted_states.phrases(side), sorted_states.phrases(1 - side)
        height = sum((level(p.words) or 0) * (-1 if p.negated else 1) for p in own)
        denied = bool(others) and all(p.negated for p in others)
        return (
            denied,
            height > 0,
            -(height < 0),
            any(p in events and not p.negated for p in own),
            -_place(own, mentions),
        )

    return max((0, 1), key=rank)


def _place(phrases: list[Phrase], mentions: Mentions) -> int:
    """Of two states with nothing else to tell them apart, the one mentioned later is taken for the event."""
    order = list(mentions.states)
    return -min(map(order.index, phrases)) if phrases else 1


def denial(text: str) -> str:
    return re.sub(r"^not (?:an? )", "no ", f"not {text}", flags=re.I).removeprefix("not not ").removeprefix("not no ")


def _plainest(phrases: list[Phrase]) -> Phrase | None:
    return min(phrases, key=lambda phrase: (len(phrase.words), len(phrase.text)), default=None)


def _common_words(baseline: Phrase | None, event: Phrase | None) -> tuple[str, ...]:
    if baseline and event and baseline.negated == event.negated:
        shared = tuple(word for word in event.subject if word not in beyond(event, baseline))
        return shared or (*baseline.subject[-1:], "or", *event.subject[-1:])
    only = event or baseline
    return only.subject if only else ()


def notation_name(words: tuple[str, ...], taken: Iterable[str]) -> str:
    return _unique(_name(words), set(taken) | _RESERVED)


def _joined(words: Sequence[str]) -> str:
    return re.sub(r"\W", "_", "_".join(words[:_MOST_WORDS_IN_A_NAME]))


def _name(words: tuple[str, ...]) -> str:
    name = _joined(words)
    return name.upper() if len(name.rstrip("0123456789")) == 1 else name if name[0].isalpha() else f"_{name}"


def _unique(name: str, taken: set[str]) -> str:
    return next(n for n in (name, *(f"{name}_{count}" for count in range(2, len(taken) + 3))) if n not in taken)


def _labels(plainest: list[Phrase | None], name: tuple[str, ...]) -> tuple[str, str]:
    def label(phrase: Phrase | None) -> str:
        if phrase is None:
            return ""
        own = [w for w in phrase.words if not (is_light(w) or w in phrase.bearer or any(akin(w, n) for n in name))]
        if phrase.negated and any(akin(phrase.denied, word) for word in name):
            return "no"
        if "or" in name:
            own = list(phrase.subject[-1:])
        text = _joined(own)
        return (f"not_{text}" if text else "no") if phrase.negated else text or "yes"

    def opposite(text: str) -> str:
        return {"yes": "no", "no": "yes"}.get(text) or (text[4:] if text.startswith("not_") else f"not_{text}")

    baseline, event = map(label, plainest)
    event = event or (opposite(baseline) if baseline else "yes")
    return (baseline if baseline not in ("", event) else opposite(event)), event
