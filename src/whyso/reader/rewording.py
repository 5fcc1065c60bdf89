"""Judges the question's phrases against the facts'. Its "passive smoking" may not be their "smoking"."""

import re

from whyso.reader.likeness import beyond
from whyso.reader.meaning import closest_pair, has_opposite
from whyso.reader.mentions import Mentions
from whyso.reader.parsing import quoted
from whyso.reader.phrases import Phrase, akin, is_light, level, undoes, words_of
from whyso.reader.polarity import telling
from whyso.reader.sides import Sides
from whyso.reader.statements import Unreadable
from whyso.reader.trust import narrower

_ITS_OWN_KIND = 0.5  # the cosine of a word and the name of its kind, as of "female" and "sex"
_ENDING = re.compile(r" (?:in|on|at|for|during|within|after|before|by|under|near) (.+)")
_OWNED = re.compile(r"\b(?:their|his|her) ")


def check_rewording(group: list[Phrase], sides: Sides, mentions: Mentions) -> list[str]:
    """What has to be taken for granted for the question to be about the facts. Raises Unreadable if too much."""
    told = [phrase for phrase in group if phrase in mentions.described]
    guesses = []
    for phrase in (phrase for phrase in group if phrase not in told):
        if phrase in sides.of:
            states = [other for other in told if other in sides.of]
            _check_bearer(phrase, states, mentions)
            like = _with_more_words(phrase, states, mentions) or _with_fewer_words(phrase, told, mentions)
            like = like or _by_its_sense(phrase, states, sides, mentions)
        else:
            like = _with_a_longer_name(phrase, told, mentions) or _with_fewer_words(phrase, told, mentions)
        if like is None:
            continue
        opposed = phrase in sides.of and like in sides.of and sides.of[phrase] != sides.of[like]
        relation = "are the two states of one variable" if opposed else "mean the same"
        if phrase not in sides.of or like not in sides.of:
            relation = "are about the same variable"
        guesses.append(f"{quoted(phrase.text)} and {quoted(like.text)} {relation}.")
    return guesses


def _unheard(phrase: Phrase, mentions: Mentions) -> list[str]:
    heard = mentions.heard.union(*(other.words for other in mentions.described))
    return [word for word in phrase.words if not is_light(word) and not any(akin(word, w) for w in heard)]


def _contrasted(phrase: Phrase, mentions: Mentions) -> bool:
    """Whether the question itself sets the phrase against another, which says which state it is."""
    return any(phrase in pair for pair in mentions.compared + mentions.supposed + mentions.opposed)


def _with_more_words(phrase: Phrase, told: list[Phrase], mentions: Mentions) -> Phrase | None:
    """The described state that the phrase only adds new words to."""
    unheard = _unheard(phrase, mentions)
    for plainer in (other for other in told if unheard and not beyond(other, phrase)):
        added = [word for word in telling(phrase, plainer) if word in unheard]
        new = [word for word in added if level([word]) != 1]
        if _is_someone_elses(phrase, unheard) or (new and _selects(phrase, plainer, new, mentions)):
            raise narrower(phrase, plainer)
        unknown = [word for word in new if not (undoes(word) or has_opposite(word) or level([word]))]
        if (not unknown and new == added) or _contrasted(phrase, mentions):
            continue
        # A word after a bare noun makes it another thing, as in "smoking advertisements".
        bare = len(plainer.words) == 1 and not plainer.negated and phrase.words[-1] in unknown
        if bare and closest_pair(unknown, plainer.words) < _ITS_OWN_KIND:
            raise _different(phrase, plainer)
        return plainer
    return None


def _check_bearer(phrase: Phrase, told: list[Phrase], mentions: Mentions) -> None:
    """Refuse "the train is late" where the facts have only "the bus is late"."""
    others = [other for other in told if other.bearer & set(other.subject) and other in mentions.events]
    if others and len(others) == len(told) and not phrase.bearer.isdisjoint(_unheard(phrase, mentions)):
        raise _different(phrase, others[0])


def _with_a_longer_name(name: Phrase, told: list[Phrase], mentions: Mentions) -> Phrase | None:
    unheard = _unheard(name, mentions)
    for plainer in (other for other in told if not beyond(other, name)):
        if [word for word in telling(name, plainer) if word in unheard and level([word]) is None]:
            if plainer in mentions.declared:
                raise _different(name, plainer)
            return plainer
    return None


def _with_fewer_words(phrase: Phrase, told: list[Phrase], mentions: Mentions) -> Phrase | None:
    """The shortest described phrase, where every one says what this does and more."""
    if not told or any(not all(map(is_light, beyond(phrase, other))) or not _dropped(phrase, other) for other in told):
        return None
    fuller = min(told, key=lambda other: len(other.words))
    dropped = _dropped(phrase, fuller)
    if any(map(undoes, dropped)) or _is_someone_elses(fuller, dropped) or _is_only_a_modifier(phrase, fuller, mentions):
        raise _different(phrase, fuller)
    # A name is always shorter than its states.
    return fuller if phrase in mentions.states or fuller not in mentions.states else None


def _dropped(phrase: Phrase, fuller: Phrase) -> list[str]:
    return [word for word in telling(fuller, phrase) if level([word]) is None]


def _is_only_a_modifier(phrase: Phrase, fuller: Phrase, mentions: Mentions) -> bool:
    """As "health" is in the name "health problems"."""
    words = words_of(fuller.text)
    return fuller in mentions.declared and words[-1] in _dropped(phrase, fuller) and words[-2] in phrase.words


def _by_its_sense(phrase: Phrase, told: list[Phrase], sides: Sides, mentions: Mentions) -> Phrase | None:
    """The described state that the phrase is taken for, or taken to be all that is left by, through a word's sense."""
    if phrase.negated or any(other.topic == phrase.topic for other in told):
        return None
    alike = [other for other in told if sides.of[other] == sides.of[phrase]]
    if not alike and not mentions.rules:
        return next((other for other in told if not other.negated and beyond(phrase, other)), None)
    # With "X" and "no X" both stated, a word that excludes X may be narrower than "no X".
    return next((p for p in alike if p.negated and any(p.topic == q.topic and not q.negated for q in told)), None)


def _is_someone_elses(phrase: Phrase, words: list[str]) -> bool:
    text = phrase.text.lower()
    return any(
        f"{word}'s " in text or f"whose {word} " in text or (word in phrase.bearer and _OWNED.search(text))
        for word in words
    )


def _selects(phrase: Phrase, plainer: Phrase, new: list[str], mentions: Mentions) -> bool:
    """Whether new words narrow what the facts count. Beside rules alone they only describe the case in hand."""
    if mentions.rules or any(phrase in pair for pair in mentions.compared + mentions.supposed):
        return False
    ending = _ENDING.search(phrase.text.lower())
    last_words = set(words_of(ending[1])) if ending else set()
    return plainer in mentions.events or (last_words.issuperset(new) and last_words.isdisjoint(plainer.words))


def _different(phrase: Phrase, other: Phrase) -> Unreadable:
    return Unreadable(
        f"It is not clear whether {quoted(phrase.text)} means {quoted(other.text)}, its opposite or something else. "
        'Ask with the words that the facts use, and "no" or "not" for the opposite.'
    )
