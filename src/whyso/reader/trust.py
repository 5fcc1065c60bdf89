"""Checks that the phrases put in one variable really belong together."""

import re
from collections.abc import Iterable
from itertools import combinations

from whyso.reader import lexicon
from whyso.reader.likeness import beyond, invented, relatedness, shares_a_word
from whyso.reader.mentions import Mentions
from whyso.reader.parsing import quoted
from whyso.reader.phrases import Phrase, akin, is_light, level, stem, words_of
from whyso.reader.polarity import different_kinds, other_modifier, parallel, polarity
from whyso.reader.sides import Sides
from whyso.reader.statements import Unreadable

# How related two phrases with no word in common must be, by the encoder's cosine.
_EVIDENT = 0.68
_ENOUGH_IN_A_CLOSED_WORLD = 0.63
_ENOUGH_IN_A_FACT = 0.35
_ENOUGH_FOR_A_NAME = 0.4
_ENOUGH_FOR_A_MEDIATOR = 0.25
_CATEGORIES = frozenset(map(stem, lexicon.CATEGORIES))
_EVERY = re.compile(r"(?:all|every|each) ", re.I)
_CONTRARY = ({"to", "from"}, {"into", "from"}, {"to", "by"}, {"he", "she"}, {"his", "her"}, {"him", "her"})
_PLACED = re.compile(r"\b(in|at|by|from|during|to) ")


def check_group(group: list[Phrase], mentions: Mentions) -> list[str]:
    """What has to be taken for granted for these to be one variable. Raises Unreadable where that is too much."""
    stated = {frozenset((first.topic, second.topic)) for first, second in mentions.opposed}
    contrasted = {frozenset((first.topic, second.topic)) for first, second in mentions.siblings + mentions.compared}
    listed = mentions.closed and bool(mentions.declared)
    for first, second in combinations(group, 2):
        pair = frozenset((first.topic, second.topic))
        ways = {(first, second), (second, first)}
        if pair in stated:
            continue
        if not ways.isdisjoint(mentions.compared):
            doubtful = parallel(first, second) and (not listed or _names_one(first, second, group, mentions))
        elif not ways.isdisjoint(mentions.siblings):
            doubtful = _two_populations(first, second) or not (listed or _could_be_alternatives(first, second))
        elif first not in mentions.states and second not in mentions.states:
            modifiers = other_modifier(first, second)
            doubtful = modifiers is not None and level(modifiers) is None
        else:
            counted = (
                {first, second} <= mentions.events and not polarity(first, second) and other_modifier(first, second)
            )
            doubtful = pair not in contrasted and (bool(counted) or different_kinds(first, second))
        if doubtful or (first.topic == second.topic and _rearranged(first, second)):
            raise Unreadable(
                f"It is not clear whether {quoted(first.text)} and {quoted(second.text)} are one variable or two. "
                'Word a variable\'s two states as "X" and "no X", with the same words each time.'
            )
    return _check_links(group, stated | contrasted, mentions)


def _rearranged(first: Phrase, second: Phrase) -> bool:
    """Whether order or a small word tells two phrases apart, as with "Ann beats Bob" and "Bob beats Ann"."""
    one, other = words_of(first.text), words_of(second.text)
    if any(bool(_EVERY.match(phrase.text)) for phrase in (first, second)) and one[0] != other[0]:
        return True
    if len(one) != len(other):
        return False
    changed = [place for place, word in enumerate(one) if word != other[place]]
    if any({one[place], other[place]} in _CONTRARY for place in changed):
        return True
    return len(changed) == 2 and changed[1] - changed[0] > 1 and sorted(one) == sorted(other)


def _names_one(first: Phrase, second: Phrase, group: list[Phrase], mentions: Mentions) -> bool:
    """Whether the graph calls the variable by one of the two phrases, which leaves the other outside it."""
    return any(phrase in mentions.declared and phrase.topic in (first.topic, second.topic) for phrase in group)


def _two_populations(first: Phrase, second: Phrase) -> bool:
    """As in "dogs that bark" and "cats that do not bark", where a negation is not all that differs."""
    subjects = (set(beyond(one, other)) & one.bearer for one, other in ((first, second), (second, first)))
    return first.negated != second.negated and all(any(not is_light(word) for word in own) for own in subjects)


def _could_be_alternatives(first: Phrase, second: Phrase) -> bool:
    if shares_a_word(first, second) or first.topic & second.topic or first.negated != second.negated:
        return True
    if invented(first) and invented(second):
        return True
    # One is in one place, or goes by one means, at a time; but one can have or do two things at once.
    one, other = (_PLACED.search(phrase.text.lower()) for phrase in (first, second))
    return bool(one and other and one[1] == other[1])


def _check_links(group: list[Phrase], contrasts: set[frozenset[frozenset[str]]], mentions: Mentions) -> list[str]:
    """Grow the group from one phrase by its strongest links, and judge each link that rests on meaning alone."""

    def strength(first: Phrase, second: Phrase) -> float:
        linked = first.topic == second.topic or frozenset((first.topic, second.topic)) in contrasts
        return 1.0 if linked else relatedness(first, second)

    rest = sorted(group, key=lambda phrase: (phrase not in mentions.described, phrase not in mentions.states))
    reached, guesses = [rest.pop(0)], []
    while rest:
        closeness, phrase, nearest = max(
            ((strength(p, q), p, q) for p in rest for q in reached), key=lambda link: link[0]
        )
        rest.remove(phrase)
        reached.append(phrase)
        if closeness >= _EVIDENT:
            continue
        if closeness < _least_closeness(phrase, mentions):
            raise Unreadable(
                f"It is not clear whether {quoted(phrase.text)} is about the same thing as {quoted(nearest.text)}. Say "
                "how it relates to the rest, or use the same words for a variable each time."
            )
        # Where the text lists every variable, a state belongs to one of them, and to the nearest by a clear lead.
        if not (mentions.closed and phrase in mentions.declared and closeness >= _ENOUGH_IN_A_FACT):
            guesses.append(f"{quoted(phrase.text)} and {quoted(nearest.text)} are about the same variable.")
    return guesses


def _least_closeness(phrase: Phrase, mentions: Mentions) -> float:
    if (phrase in mentions.declared and mentions.closed) or phrase.topic <= _CATEGORIES:
        return 0.0
    if mentions.declared and phrase not in mentions.described and phrase not in mentions.states:
        return _EVIDENT
    if phrase in mentions.mediators:
        return _ENOUGH_FOR_A_MEDIATOR
    if phrase in mentions.described:
        return _ENOUGH_IN_A_FACT
    if phrase not in mentions.states:
        return _ENOUGH_FOR_A_NAME
    return _ENOUGH_IN_A_CLOSED_WORLD if mentions.closed else _EVIDENT


def narrower(phrase: Phrase, other: Phrase) -> Unreadable:
    return Unreadable(
        f"{quoted(phrase.text)} is narrower than {quoted(other.text)}, so what is said of one may not hold for the "
        'other. State each condition separately, joined by "and".'
    )


def check_qualifiers(sides: Sides) -> None:
    """A word such as "women", or a number, makes a phrase narrower than those without it."""
    for phrase, side in sides.of.items():
        opposites = sides.phrases(1 - side)
        for other in sides.of:
            narrowing = [w for w in beyond(phrase, other) if w in lexicon.NARROWING or any(map(str.isdigit, w))]
            # In "the woman lives nearby" the word names the one case in hand, not a part of the population.
            narrowing = [
                word for word in narrowing if not phrase.text.lower().startswith(f"the {word} ") or word.endswith("s")
            ]
            contrasting = other in opposites and phrase.negated == other.negated and bool(beyond(other, phrase))
            # Two thresholds, as in "over 60" and "over 70", overlap or leave a gap.
            if level(phrase.words) and any(word.isdigit() for word in narrowing):
                contrasting = False
            common = all(any(word in opposite.words for opposite in opposites) for word in narrowing)
            if narrowing and len(beyond(phrase, other)) < len(phrase.words) and not (contrasting or common):
                raise narrower(phrase, other)


def check_single(own: Iterable[Phrase], others: list[Phrase]) -> None:
    """Refuse a phrase whose extra words are another variable's mention, as "old" is in "old smokers"."""
    for pair in combinations(own, 2):
        for phrase, plainer in pair, pair[::-1]:
            extra = [] if beyond(plainer, phrase) else beyond(phrase, plainer)
            for inner in others if extra else ():
                words = [word for word in inner.words if not is_light(word)] or inner.words
                if all(any(akin(word, mine) for mine in extra) for word in words):
                    raise Unreadable(
                        f"{quoted(phrase.text)} seems to join {quoted(plainer.text)} and {quoted(inner.text)}. State "
                        'each condition separately, joined by "and".'
                    )
