"""Tells the words that name variables from those that only say what is counted, and where."""

import re
from collections.abc import Sequence
from itertools import pairwise

from whyso.reader import lexicon
from whyso.reader.meaning import has_opposite, same_side
from whyso.reader.phrases import stem
from whyso.reader.prose import vocabulary
from whyso.reader.prose.chances.cells import Cell, concepts
from whyso.reader.prose.chances.learning import AGENT
from whyso.reader.prose.concepts import Cast, Concept, is_level
from whyso.reader.prose.faults import Declined
from whyso.reader.prose.text.layout import Sentence
from whyso.reader.prose.vocabulary import is_function, is_plural, is_unit

_PLURAL = r"[a-z]+[^su\W]s"
_GROUP = re.compile(
    r"#\d+ (?:of )?(?:other )?(?P<whose>(?:all|our|my|the|its|their) )*"
    rf"(?P<kind>(?:(?!who |that |and |with )[a-z]+ ){{0,3}}?)(?P<noun>{_PLURAL})(?!\S)"
    r"(?P<verb> (?:are|were|have|had|get)\b)?"
)
_SUBJECT = re.compile(rf"(?:[a-z]+ ){{1,2}}({_PLURAL}) (?:\w+ ){{1,3}}#")
_LABEL = re.compile(rf"[a-z]+ ({_PLURAL}) :")  # "small loans:"
_LETTERED = re.compile(r"\b([a-z]{4,}) ([A-D])\b")  # "supplier A"
_DESCRIBED = re.compile(rf"(?:^|\b(?:for|among|of) )({_PLURAL}) (?:with|without|who|that) ")
_WHOLE = re.compile(r"#\d+ of (?:the|our|my) ([a-z]+)(?= (?:is|are|was|were|has|have)\b| [,;]|$)")
_DENIED = re.compile(
    r"\b(?:no|(?:without|outside)(?: an?| the| of)?|(?:not|non)(?= exposed)) ([a-z]+)"
    r"(?= [,;]| and| #|$| (?:is|are|was|were|do|did|had|have|has|not|\w+ed)\b|(?<=exposed))"
)
_ALONE = re.compile(r"(?:(?<=s )(?=\w+ (?:at |in )?#)|(?<=non )(?=\w+ed ))([a-z]+)")  # "renters stayed at 70%"
# These pick cases by the cause or by the outcome, or from another population.
_SOME_OF_THEM = lexicon.word_set("treated exposed survivors winners losers responders dropouts another different")
OF_EVERYONE = re.compile(r"\b(?:all|overall|total|whole|general|everyone|FORMULA)\b")
_PLACED = r"(?:in|at|across|within|during|over|after|per|of|for|among) (?:this|that|our|my|the same|an?|all|each|one)"


def cast_for(counted: Sequence[Sentence]) -> Cast:
    """An empty cast that knows which of the text's nouns are only what is counted."""
    lines = [sentence.line for sentence in counted]
    text = " . ".join(lines)
    units = _units(lines) | {word for word in text.split() if is_plural(word) and is_unit(word)}
    acts = [verb for verb in _ALONE.findall(text) if stem(verb) in vocabulary.FULLER_VERBS]
    states = ["real"] * _is_opposed("real", text) + re.findall(r"\bexposed(?! to)", text)
    cast = Cast(units, [*_DENIED.findall(text), *_contrasted(text.split(), units), *acts, *states])
    cast.divided = set(re.findall(r"\bnon (\w+)", text))
    return cast


def _units(lines: Sequence[str]) -> set[str]:
    """Nouns such as "beds" in "80% of shady beds"."""
    groups = [group for line in lines for group in _GROUP.finditer(line) if " of " in group[0] or group["whose"]]
    subjects = [found[1] for line in lines if (found := _SUBJECT.match(line))]
    nouns = {group["noun"] for group in groups if _is_only_counted(group)}
    nouns |= {noun for noun in subjects if subjects.count(noun) > 1}
    nouns |= {noun for line in lines for noun in _DESCRIBED.findall(line) if not AGENT.search(noun)}
    labels = [found[1] for line in lines if (found := _LABEL.match(line))]
    nouns |= {noun for noun in labels if labels.count(noun) > 1}
    text = " ".join(lines)
    lettered = {found.groups() for found in _LETTERED.finditer(text)}
    nouns |= {noun for noun, letter in lettered if any(noun == own and letter != other for own, other in lettered)}
    return {
        noun
        for noun in nouns
        if not is_function(noun)
        and not _is_opposed(noun, text)
        and not re.search(rf"\b(?:non|no|without) {noun}\b", text)
    }


def _is_opposed(noun: str, text: str) -> bool:
    return has_opposite(noun) and (noun in lexicon.NARROWING or any(same_side(noun, w) is False for w in text.split()))


def _is_only_counted(group: re.Match[str]) -> bool:
    kind = group["kind"].split()
    if any(word in vocabulary.AUXILIARIES | {"those", "them"} or (is_unit(word) and is_plural(word)) for word in kind):
        return False  # the noun is in the predicate
    if group["whose"] in ("all ", "our ", "my "):
        return True
    return not is_function(kind[-1]) if kind else bool(group["verb"]) and not AGENT.search(group["noun"])


def _contrasted(words: list[str], units: set[str]) -> set[str]:
    """General words that name a state all the same, as "office" does beside "remote" in "office staff"."""
    kinds: dict[str, set[str]] = {}
    for (before, kind), (_, noun) in pairwise(pairwise(words)):
        if noun in units and before in ("of", "among", "for", "on", "in", "at") and kind.isalpha():
            kinds.setdefault(noun, set()).update([kind] * (not is_function(kind) and not is_level(kind)))
    return {kind for own in kinds.values() if len(own) == 2 for kind in own if is_unit(kind)}


def drop_settings(cells: list[Cell], asked: str, cast: Cast, effects: set[Concept]) -> None:
    """A condition that nothing is set against, such as "in this town" or "of lorries", is only the setting."""
    for concept in [concept for concept in cast.concepts if not concept.graphed and not concept.states]:
        own = [cell for cell in cells if concept in concepts(cell.mentions)]
        if any(concept in concepts(cell.events + cell.imposed) for cell in own) or _is_ever_absent(concept, own):
            continue
        if own and not _is_a_setting(concept, cells, asked, cast, effects):
            continue
        for cell in own:
            cell.given = [mention for mention in cell.given if mention.concept is not concept]
            if not cell.given and any(_is_set_against(cell, other) for other in cells if other not in own):
                raise Declined(cell.sentence.text, f'it is not clear which group "{concept.title}" is')
        cast.concepts.remove(concept)
        cast.ignored |= set(concept.sides)


def _is_set_against(cell: Cell, other: Cell) -> bool:
    """Beside "90% of forgeries", "and 3% of old notes" is of another group, and not of everyone."""
    is_parallel = other.sentence is cell.sentence and concepts(other.events) == concepts(cell.events)
    return is_parallel and bool(other.given) and not OF_EVERYONE.search(cell.sentence.line)


def _is_ever_absent(concept: Concept, cells: list[Cell]) -> bool:
    return any(m.negated or not m.value for cell in cells for m in cell.given if m.concept is concept)


def _is_a_setting(concept: Concept, cells: list[Cell], asked: str, cast: Cast, effects: set[Concept]) -> bool:
    own = [cell for cell in cells if concept in concepts(cell.mentions)]
    words = list(concept.sides)
    lines = " . ".join(cell.sentence.line for cell in own)
    graphed = any(other.graphed for cell in cells for other in concepts(cell.mentions))
    named = any(concept in cast.owners(word) for word in asked.split())
    narrows = any(word in lexicon.NARROWING or _is_opposed(word, asked) for word in words)
    is_of_base_rates = _holds_base_rates(own, cells, effects)
    narrows |= not graphed and not named and not is_of_base_rates and any(map(has_opposite, words))
    is_a_kind_of_person = bool(AGENT.search(words[-1]))
    if len(own) == len(cells) > 1 and not named and not (is_a_kind_of_person and "overall" in asked.split()):
        return True
    if narrows or not _SOME_OF_THEM.isdisjoint(words):
        return False
    if len(words) == 1 and is_plural(words[0]) and (graphed or not is_a_kind_of_person):
        return True
    noun = re.escape(words[-1])
    placed = re.search(
        rf"\b(?:{_PLACED}|(?:in|at|across) the|^(?:our|my|the)|\w+s (?:that )?(?:i|we)) (?:\w+ ){{0,2}}{noun}\b", lines
    )
    is_the_whole = graphed and words[-1] in _WHOLE.findall(lines) and not vocabulary.is_past(words[-1])
    if ((placed or is_the_whole or _is_beside_a_contrast(concept, own, cells, cast)) and not named) or is_of_base_rates:
        cast.guesses.append(f'All the facts and the question are about "{concept.title}".')
        return True
    return False


def _holds_base_rates(own: list[Cell], cells: list[Cell], effects: set[Concept]) -> bool:
    """As "card" does in "2% of card payments are fraud", where fraud is otherwise only a condition or an input."""
    others = [cell for cell in cells if cell not in own]
    events = {event for cell in own for event in concepts(cell.events)}
    caused = effects.union(*(concepts(cell.events) for cell in others))
    causes = {given for cell in others for given in concepts(cell.given)} | {own for own in events if own.graphed}
    return len(events) == len(own) and events <= causes - caused


def _is_beside_a_contrast(concept: Concept, own: list[Cell], cells: list[Cell], cast: Cast) -> bool:
    """Whether each of its figures also has a condition that is set against its opposite, and no variable lacks one."""
    used = {other for cell in cells for other in concepts(cell.mentions)}
    varied = {other for other in used if len({m.value for c in cells for m in c.given if m.concept is other}) > 1}
    is_needed = any(other.graphed and other not in used for other in cast.concepts)
    rivals = {other for cell in cells for other in concepts(cell.given)} - varied - {concept}
    return not is_needed and not rivals and all(not varied.isdisjoint(concepts(cell.given)) for cell in own)


def join_objects(cells: list[Cell], cast: Cast) -> None:
    """In "60% of them enrol in the course", the course is no condition, if the other figures are by it."""
    for cell in cells:
        if len(cell.events) != 1 or cell.events[0].concept.graphed:
            continue
        verb = cell.events[0].concept
        own = [other for other in cells if verb in concepts(other.mentions)]
        objects = [m for m in cell.given if not m.is_a_group and m.place == cell.events[0].place and m.is_bare]
        if len(objects) != 1 or any(other.sentence is not cell.sentence for other in own) or len(verb.sides) > 1:
            continue
        thing = objects[0].concept
        others = [m for other in cells if other not in own for m in other.given if m.concept is thing]
        is_constant = all(m.is_bare for other in own for m in other.given if m.concept is thing)
        has_another_outcome = any(other.given and verb not in concepts(other.events) for other in cells)
        if is_constant and len({mention.value for mention in others}) == 2 and has_another_outcome:
            for other in own:
                other.given = [mention for mention in other.given if mention.concept is not thing]
            cast.guesses.append(f'"{verb.title}" is a state of "{thing.title}".')
            cast.merge(verb, thing)
