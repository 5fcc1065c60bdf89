"""Notices that two words are the two states of one variable, from their taking each other's place."""

import re

from whyso.reader.lexicon import word_set
from whyso.reader.prose.chances.cells import Cell, concepts
from whyso.reader.prose.chances.pointers import UNREMARKABLE, are_placed_alike
from whyso.reader.prose.concepts import Cast, Concept, Mention
from whyso.reader.prose.sentences.remarks import is_trial

_SOUND = word_set("healthy clean genuine legitimate legit honest authentic innocent sound good")
_ILL = word_set("infected diseased sick ill carriers sufferers")
_OF_A_CHOICE = re.compile(r"\b(?:(?:go|going|went|come|coming|came|travel\w*) by|(?:is|are) taken|cho+sen?|opt\w*)\b")


def oppose(mention: Mention, rival: Mention, cast: Cast) -> None:
    cast.guesses.append(f'"{rival.text}" and "{mention.text}" are the two states of one variable.')
    absorbed, kept = (rival, mention) if mention.concept.graphed else (mention, rival)
    cast.merge(absorbed.concept, kept.concept, opposite=absorbed.value == kept.value)


def _may_be_one(first: Concept, second: Concept, cast: Cast) -> bool:
    known_apart = (first.graphed and second.graphed) or cast.are_apart(first, second)
    return first is not second and not known_apart and not first.states and not second.states


def merge_conditions(cell: Cell, previous: Cell, earlier: list[Cell], cast: Cast) -> None:
    """ "20% by bus and 5% by train" gives one event's chance in two states."""
    new = [m for m in cell.given if m.concept not in concepts(previous.mentions)]
    gone = [m for m in previous.given if m.concept not in concepts(cell.mentions)]
    for mention in new:
        states = {m.value for own in earlier for m in own.mentions if m.concept is mention.concept}
        if mention.negated or len(states) > 1:
            continue
        rivals = [m for m in gone if are_placed_alike(m, mention)] or (gone if len(new) == len(gone) == 1 else [])
        rivals = [m for m in rivals if not cast.are_apart(m.concept, mention.concept) and not m.concept.states]
        if rivals and _may_be_one(rivals[-1].concept, mention.concept, cast):
            oppose(mention, rivals[-1], cast)
            gone.remove(rivals[-1])


def merge_complements(cell: Cell, previous: Cell, cast: Cast) -> None:
    """ "40% go by bus and 60% by train" gives the shares of the two states."""
    if len(cell.events) == len(previous.events) == 1 and cell.figure.value + previous.figure.value == 1:
        mention, rival = cell.events[0], previous.events[0]
        if not cell.given and not previous.given and _may_be_one(mention.concept, rival.concept, cast):
            oppose(mention, rival, cast)


def merge_options(cell: Cell, previous: Cell, cast: Cast) -> None:
    """ "10% go by bus and are late, and 5% go by train and are late" gives one event along with two states."""
    if len(cell.events) != 2 or len(previous.events) != 2 or cell.given or previous.given:
        return
    new = [mention for mention in cell.events if mention.concept not in concepts(previous.events)]
    gone = [mention for mention in previous.events if mention.concept not in concepts(cell.events)]
    if len(new) != 1 or len(gone) != 1 or new[0].negated or gone[0].negated:
        return
    if _OF_A_CHOICE.search(cell.sentence.text) and _may_be_one(new[0].concept, gone[0].concept, cast):
        oppose(new[0], gone[0], cast)


def merge_the_base_rate(cells: list[Cell], cast: Cast) -> None:
    """After "2% have mange", "infected dogs" have it and "healthy ones" do not, unless the text says what they are."""
    rates = [cell for cell in cells if not cell.given]
    groups = {mention.concept: mention for cell in cells for mention in cell.given}
    if len(rates) != 1 or len(rates[0].events) != 1 or any(len(cell.given) > 1 for cell in cells):
        return
    (common,) = rates[0].events
    is_spoken_of = any(common.concept in concepts(cell.mentions) for cell in cells if cell.given)
    if common.negated or not _SOUND.isdisjoint(common.words) or any(concept.graphed for concept in cast.concepts):
        return
    for mention in groups.values():
        if mention.negated or not _may_be_one(mention.concept, common.concept, cast):
            continue
        if not _SOUND.isdisjoint(mention.words):
            oppose(mention, common, cast)
        elif not _ILL.isdisjoint(mention.words) and not is_spoken_of:
            cast.guesses.append(f'"{mention.text}" means the same as "{common.text}".')
            cast.merge(mention.concept, common.concept, opposite=mention.value != common.value)


def tell_apart(cell: Cell, earlier: list[Cell]) -> None:
    """Where two cells would be one, the words in which they differ are two states: "clay soil" and "sandy soil"."""
    mine = {mention.concept: mention for mention in cell.mentions}
    for other in earlier[::-1]:
        theirs = {mention.concept: mention for mention in other.mentions}
        alike = mine.keys() == theirs.keys() and is_trial(other.sentence.line) == is_trial(cell.sentence.line)
        if alike and all(mine[concept].value == theirs[concept].value for concept in mine):
            differing = [c for c in mine if _own_words(mine[c], theirs[c]) and _own_words(theirs[c], mine[c])]
            if len(differing) == 1:
                set_apart(mine[differing[0]], theirs[differing[0]])
            else:
                _take_for_the_rest(mine, theirs)
            return


def _take_for_the_rest(mine: dict[Concept, Mention], theirs: dict[Concept, Mention]) -> None:
    """Beside "a standing desk", "a normal desk" is the other state."""
    for concept in mine:
        for plain, marked in ((mine[concept], theirs[concept]), (theirs[concept], mine[concept])):
            for word in UNREMARKABLE.intersection(plain.words).difference(marked.words):
                if not concept.own(word) and not plain.negated:
                    concept.learn(word, 1 - marked.value)


def _own_words(mention: Mention, other: Mention) -> list[str]:
    shared = {other.concept.own(word) for word in other.words}
    return [own for word in mention.words if (own := mention.concept.own(word)) and own not in shared]


def set_apart(mention: Mention, other: Mention) -> None:
    """Moves the words of one of the two to the other side, if only the figures tied them to the variable."""
    concept = mention.concept
    later, first = _own_words(mention, other), _own_words(other, mention)
    concept.sides.update(dict.fromkeys(next(filter(concept.learned.issuperset, (later, first)), []), 0))
    concept.ranked &= not concept.learned.issuperset(later + first)
