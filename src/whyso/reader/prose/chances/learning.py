"""Finds the variables, and the other words for known ones, that only the probabilities mention."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby, pairwise, permutations, takewhile
from typing import TypeVar

from whyso.reader.meaning import closest_pair, same_side
from whyso.reader.phrases import level, stem
from whyso.reader.prose import vocabulary
from whyso.reader.prose.concepts import Cast, Concept, Mention, is_level, is_mark, related
from whyso.reader.prose.faults import NotUnderstood
from whyso.reader.prose.spotting import Item, mentions, spot

Words = tuple[str, ...]
_Token = TypeVar("_Token", bound=Item)

AGENT = re.compile(r"(?:ers|ors|ists|ees|ics|ants|ents|ians|als)$")
_UNDOING = vocabulary.stems("resist resistant immune protected relieved cured rejected lose loss") - vocabulary.REMOVING
_QUALITIES = {quality for quality, _ in vocabulary.SCALES}
_NEAR, _NEARER = 0.5, 0.1  # cosines of the encoder
_HAVING = {
    "members": vocabulary.stems("join enrol enroll"),
    "users": vocabulary.stems("use usage"),
    "takers": vocabulary.stems("take"),
    "treated": vocabulary.stems("treat"),
    "recipients": vocabulary.stems("get receive"),
}
TOO_GENERAL = vocabulary.stems("give get take go make occur happen")
_WITHOUT_AN_OBJECT = re.compile(r"\b([a-z]+)(?= (?:[,;.#]|(?:with|without|if|when|out|something|anything|rates?)\b)|$)")
_OPENS_A_GROUP = ("with", "without", "no", "on", "given", "get", "got", "had", "have")  # "those with tutoring pass"
_COUNTS = ["of", "the", "time"]
_TOOL = r"(?:model|detector|checker|classifier|filter|scanner|test|system|monitor|tool)"
# The subject of "our fraud model flags" names no variable: the verb does.
_INSTRUMENT = re.compile(rf"^(?:our|my|the|this|a) (?:\w+ ){{1,2}}{_TOOL} (?=\w+s$)")


def name_compounds(lines: Sequence[str], cast: Cast) -> None:
    """Where one variable's name always comes after another's, as in "parking fine", the two words are its name."""
    words = " . ".join(lines).split()
    for concept in cast.concepts:
        places = [place for place, word in enumerate(words) if place and cast.owners(word) == [concept]]
        before, nouns = ({words[place - step] for place in places} for step in (1, 0))
        if len(before) != 1 or len(owners := cast.owners(word := before.pop())) != 1 or owners == [concept]:
            continue
        stands_alone = sum(cast.owners(other) == owners for other in words) > len(places)
        are_two_kinds = vocabulary.is_past(word) and not any(map(vocabulary.is_plural, nouns))  # "painted damp walls"
        is_a_clause = stands_alone or are_two_kinds or is_mark(word) or "_" in word or any(map(_is_a_verb, nouns))
        ends_a_group = all(_is_a_verb(words[place]) and words[place - 2] in _OPENS_A_GROUP for place in places)
        if all(words[place - 2] in _OPENS_A_GROUP and words[place + 2 : place + 5] == _COUNTS for place in places):
            continue  # "roads with frost skid 10% of the time"
        if (word.endswith("ing") and len(places) > 1 and not ends_a_group) or not is_a_clause:
            concept.names += [(word, noun) for noun in nouns | set(concept.anchors[-1:])]


def _is_a_verb(word: str) -> bool:
    return vocabulary.is_verb(word) and not word.endswith("al")


def demote_subjects(lines: Sequence[str], cast: Cast) -> None:
    """Where a variable is "the letter arrives" or "letter weight", "30% of letters" only says what is counted."""
    counted = {stem(noun) for line in lines for noun in re.findall(r"#\d+ of (?:all |our |the )?([a-z]+s)\b", line)}
    for concept in cast.concepts:
        noun, *rest = concept.title.split()
        is_said_of_it = bool(rest) and (_is_a_verb(rest[0]) or stem(rest[0]) in _QUALITIES)
        if is_said_of_it and stem(noun) in counted and len(concept.anchors) > 1:
            concept.weak.add(noun)
            concept.names = [name for name in concept.names if name[0] != noun] or [tuple(rest)]
            cast.units.add(stem(noun))


def promote_groups(lines: Sequence[str], edges: Sequence[tuple[Concept, Concept]], cast: Cast) -> None:
    """Beside "non-members", "members" is no mere unit: it is a state of "membership", or of "joining"."""
    words = " . ".join(lines).split()
    doers = {word for word in words if word.endswith("ers") and not vocabulary.is_unit(word)}
    divided = {word for word in words if cast.is_divided(word) and vocabulary.is_plural(word)}
    for noun in sorted(doers | divided | {"treated"}.intersection(words)):
        acts = _HAVING.get(noun, frozenset())
        akin = [c for c in cast.concepts if any(related(own, noun) or stem(own) in acts for own in c.title.split())]
        akin = akin or _objects_of(acts | {stem(noun.removesuffix("ers"))}, words, cast)
        if acts and not akin:
            spoken = cast.hidden.union(concept for word in words for concept in cast.owners(word))
            spoken |= {c for c in cast.concepts if any(is_mark(word) and c.side_by_meaning(word) for word in words)}
            causes = list(dict.fromkeys(cause for cause, _ in edges))
            if noun == "treated":
                causes = sorted(causes, key=lambda own: closest_pair(["drug", "therapy"], own.anchors))[-1:]
            akin = [cause for cause in causes if cause not in spoken]
        if not cast.owners(noun) and len(akin) == 1 and akin[0] not in cast.hidden:
            akin[0].learn(noun)


def _objects_of(acts: frozenset[str], words: list[str], cast: Cast) -> list[Concept]:
    """After "60% drink tea", "drinkers" are of the tea."""
    found = []
    for place, word in enumerate(words):
        if stem(word) in acts and vocabulary.is_light_verb(word) and not word.endswith("ers"):
            thing = takewhile(lambda own: own in ("a", "the") or not vocabulary.is_function(own), words[place + 1 :])
            if words[place - 1] in vocabulary.COPULAS:  # "tea is drunk by"
                found += cast.owners(words[place - 2])
            found += next(filter(None, map(cast.owners, thing)), [])
    return list(dict.fromkeys(found))


def promote_verbs(lines: Sequence[str], cast: Cast) -> None:
    """Where a variable is "letting quickly", the verb of "72% let" names it, general though it is."""
    for verb in dict.fromkeys(_WITHOUT_AN_OBJECT.findall(" . ".join(lines))):
        if vocabulary.is_light_verb(verb) and stem(verb) not in TOO_GENERAL and not cast.owners(verb):
            meant = [c for c in cast.concepts if any(stem(verb) in map(stem, name[:-1]) for name in c.names)]
            if len(meant) == 1 and not vocabulary.is_function(verb) and not vocabulary.is_unit(verb):
                meant[0].learn(verb)


def conjuncts(words: Sequence[_Token]) -> Iterator[tuple[_Token, ...]]:
    for is_a_joint, own in groupby(words, lambda word: word in ("and", "but", "+", ",")):
        if not is_a_joint:
            yield tuple(own)


def without_instrument(words: Words) -> Words:
    return tuple(_INSTRUMENT.sub("", " ".join(words)).split())


def learn(phrases: Sequence[Words], cast: Cast) -> None:
    """Short phrases go first, since a long one may hold two variables."""
    parts = list(dict.fromkeys(part for phrase in phrases for part in conjuncts(without_instrument(phrase))))
    _add_the_denied(parts, cast)
    _add_the_doers(parts, cast)
    _add_the_opposites(parts, cast)
    for part in sorted(parts, key=lambda part: (not any(map(cast.owners, part)), len(cast.telling(part)))):
        items = spot(part, cast)
        named = [mention for mention in mentions(items) if mention.named]
        new = [
            word for word in cast.telling([item for item in items if isinstance(item, str)]) if not cast.owners(word)
        ]
        if new and named and all(_only_describes(mention, new[0], part) for mention in named):
            named, new = [], [word for word in cast.telling(part) if not cast.owners(word)]
        if any(word[0].isdigit() for word in new):
            new = [word for word in new if not word[0].isdigit()]
            if named or new:
                raise NotUnderstood(f'"{" ".join(part)}" has a number in it that is no probability')
        if named:
            _extend(part, [word for word in new if not _is_another(word, named, parts, cast)], named, items, cast)
        else:
            _add(part, new, cast)
        for mention in named:
            _note_marks(mention)
        if len(meant := {owner for word in part for owner in cast.owners(word)}) == 1:
            meant.pop().company.update(stem(word) for word in part if cast.is_light(word))
    _add_the_plain(parts, cast)
    _drop_head_nouns(parts, cast)


def _drop_head_nouns(parts: list[Words], cast: Cast) -> None:
    """Where the figures have only "seasoned climbers", "the climbers" may be everyone."""
    for noun in dict.fromkeys(part[-1] for part in parts if part and vocabulary.is_plural(part[-1])):
        owners = cast.owners(noun)
        if len(owners) != 1 or noun not in owners[0].sides or (owners[0].graphed and noun not in owners[0].learned):
            continue
        kinds = {before for part in parts for before, word in pairwise(("", *part)) if related(word, noun)}
        are_adjectives = all(vocabulary.is_past(kind) or (is_mark(kind) and not is_level(kind)) for kind in kinds)
        if kinds and are_adjectives and all(cast.owners(kind) == owners for kind in kinds):
            del owners[0].sides[noun]
            cast.units.add(stem(noun))


def _add_the_denied(parts: list[Words], cast: Cast) -> None:
    """A word that is denied by itself, as in "non-owners", is a variable in whatever phrase it stands."""
    denied = {word for part in parts for before, word in pairwise(part) if before == "non"}
    heads = {word for part in parts for word in cast.telling(part)[-1:] if ("non", word) in pairwise(part)}
    for part in parts:
        own = [word for word in cast.telling(part) if word in denied and not cast.owners(word)]
        beside_another = any(map(cast.owners, part)) and vocabulary.COPULAS.isdisjoint(part)
        for word in own:
            if len(own) > 1 or (word in heads and vocabulary.is_plural(word) and beside_another):
                cast.add([word])


def _only_describes(mention: Mention, noun: str, part: Words) -> bool:
    """ "Damp walls" is not "wet winter", though damp and wet are alike."""
    if len(mention.words) != 1 or mention.concept.graphed or mention.concept.own(mention.words[0]):
        return False
    is_said_of_it = (mention.words[0], noun) in pairwise(part) or part[-3::2] == (noun, mention.words[0])
    return is_said_of_it and not vocabulary.is_plural(noun) and not vocabulary.is_verb(noun)


def _add(part: Words, new: list[str], cast: Cast) -> None:
    levels = [word for word in part if is_level(word)]
    counted = bool(levels) and cast.is_unit(part[-1]) and not any(all(map(is_level, c.sides)) for c in cast.concepts)
    if new or (counted and not any(concept.levels for concept in cast.concepts)):
        concept = cast.add([word for word in part if not word[0].isdigit() and (not is_level(word) or not new)])
        concept.levels |= _heights(levels)


def _is_another(word: str, named: list[Mention], parts: list[Words], cast: Cast) -> bool:
    """Whether a word beside a name is of another variable, which then gets it.

    It is where it goes with both states of the name, or is much nearer to a variable that the figures do not name.
    """
    concept = named[0].concept
    spoken = {owner for part in parts for other in part for owner in cast.owners(other)} | cast.hidden
    near = {own: closest_pair([word], own.anchors) for own in cast.concepts if own.graphed and own not in spoken}
    best = max(near, key=near.__getitem__, default=None)
    if best and near[best] >= max(_NEAR, closest_pair([word], concept.anchors) + _NEARER) and not cast.owners(word):
        cast.guesses.append(f'"{word}" is a state of "{best.title}".')
        best.learn(word)
        return True
    beside = [m for part in parts if word in part for m in mentions(spot(part, cast)) if m.named is concept]
    is_described = not vocabulary.is_plural(word) and all(part[-1] != word for part in parts if len(part) > 1)
    if len({mention.negated for mention in beside}) > 1 and is_described and is_mark(word) and not cast.owners(word):
        cast.add([word])
        return True
    if not cast.owners(word) and _varies_freely(word, concept, beside, parts, cast):
        cast.add([word])
        return True
    return bool(cast.owners(word)) and concept not in cast.owners(word)


def _varies_freely(word: str, concept: Concept, beside: list[Mention], parts: list[Words], cast: Cast) -> bool:
    """Whether "lean" in "lean old dogs" is a variable: another's word takes its place, or it also stands alone."""
    said = {tuple(cast.telling(part)) for part in parts}
    for own in (own for own in said if word in own and len(own) > 1):
        at = own.index(word)
        rivals = [other[at] for other in said if len(other) == len(own) and _but(other, at) == _but(own, at)]
        if any(cast.owners(rival) and concept not in cast.owners(rival) for rival in rivals):
            return True
    alone = any(cast.telling(part) == [word] and not any(map(cast.owners, part)) for part in parts)
    return len({mention.negated for mention in beside}) > 1 and alone and not vocabulary.is_plural(word)


def _but(words: Words, at: int) -> Words:
    return words[:at] + words[at + 1 :]


def _add_the_opposites(parts: list[Words], cast: Cast) -> None:
    """Beside "moist mulched beds", the "dry" of "dry mulched beds" is the other state of the moisture."""
    for own, other in permutations(dict.fromkeys([*parts, *(tuple(cast.telling(part)) for part in parts)]), 2):
        if len(own) == len(other) > 1 and own[1:] == other[1:] and same_side(own[0], other[0]) is False:
            owners = cast.owners(other[0])
            known = owners[0].own(other[0]) if len(owners) == 1 else None
            if known and not cast.owners(own[0]) and not is_level(own[0]) and not owners[0].side_by_meaning(own[0]):
                owners[0].learn(own[0], 1 - owners[0].sides[known])


def _add_the_doers(parts: list[Words], cast: Cast) -> None:
    """In "Ann mended" and "Bob mended", who does it is one variable and what is done another."""
    clauses = [part for part in parts if len(part) == 2 and vocabulary.is_past(part[1]) and cast.telling(part[:1])]
    for verb in dict.fromkeys(verb for _, verb in clauses):
        doers = [doer for doer, own in clauses if own == verb and not is_mark(doer) and not cast.owners(doer)]
        if len(doers) == 2 and not any(word.endswith("ly") or vocabulary.is_plural(word) for word in doers):
            for word in (*doers, verb):
                if not cast.owners(word):
                    cast.add([word])


def _add_the_plain(parts: list[Words], cast: Cast) -> None:
    """In "get an offer" and "find work", a general word is a noun, and all that names the variable."""
    for part in parts:
        if len(part) < 2 or cast.telling(part) or any(map(cast.owners, part)):
            continue
        *before, noun = part
        is_an_object = vocabulary.is_light_verb(before[0]) and set(before[1:]) <= {"a", "an"}
        is_a_thing = vocabulary.is_light_verb(noun) and not vocabulary.is_past(noun) and not noun.endswith("ing")
        if is_an_object and is_a_thing and not any(stem(noun) in own.company for own in cast.concepts):
            cast.add([noun])


def _extend(part: Words, new: list[str], named: list[Mention], items: list[Item], cast: Cast) -> None:
    for word in new:
        place = items.index(word)
        nearest = min(named, key=lambda mention: abs(items.index(mention) - place))
        before = part[: part.index(word)]
        denied = before[-1:] == ("non",) and vocabulary.COPULAS.isdisjoint(before)
        is_said_of_a_stratum = nearest.concept.states and (
            _is_a_verb(word) or not vocabulary.COPULAS.isdisjoint(before)
        )
        if denied or is_said_of_a_stratum or (not nearest.concept.graphed and _stands_apart(word, part)):
            cast.add([word])
        elif nearest.concept.graphed and stem(word) in _UNDOING:
            raise NotUnderstood(f'it is not clear which state of "{nearest.concept.title}" "{" ".join(part)}" is')
        elif not nearest.concept.own(word):
            is_a_noun = bool(before) and is_mark(before[-1])  # "the damp block"
            nearest.concept.learn(word, int(is_a_noun or stem(word) not in vocabulary.REMOVING))


def _stands_apart(word: str, part: Words) -> bool:
    """In a bare label such as "indoor painted", each word is a variable."""
    return part[-1] == word and vocabulary.is_past(word) and len(part) > 1 and is_mark(part[-2])


def _note_marks(mention: Mention) -> None:
    concept = mention.concept
    concept.levels |= _heights(mention.words)
    for word in mention.words:
        if not is_level(word) and not concept.own(word) and not concept.side_by_meaning(word) and not concept.states:
            concept.learn(word)
        elif not is_level(word) and (meaning := concept.side_by_meaning(word)) and not concept.own(word):
            concept.ranked &= bool(meaning[1]) or meaning[0] not in concept.learned


def _heights(words: Iterable[str]) -> set[int]:
    return {height for word in words if is_level(word) and (height := level([word])) is not None}
