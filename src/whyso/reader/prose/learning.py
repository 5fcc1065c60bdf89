"""Finds the variables, and the other words for known ones, that only the probabilities mention."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise

from whyso.reader.meaning import has_opposite
from whyso.reader.phrases import level, stem
from whyso.reader.prose import vocabulary
from whyso.reader.prose.concepts import Cast, Mention, is_level, is_mark
from whyso.reader.prose.faults import NotUnderstood
from whyso.reader.prose.spotting import Item, mentions, spot

Words = tuple[str, ...]

_GROUP = re.compile(
    r"#\d+ of (?:REST |other )?(?P<whose>(?:all|our|my|the|its|their) )*(?P<kind>(?:(?!who |that |and |with )[a-z]+ ){0,3}?)(?P<noun>[a-z]+[^su\W]s)(?!\S)"
)
AGENT = re.compile(r"(?:ers|ors|ists|ees|ics|ants|ents|ians|als)$")
_SUBJECT = re.compile(r"^(?:[a-z]+ ){1,2}([a-z]+[^su\W]s) (?:\w+ ){1,3}#")
_INSTRUMENT = re.compile(
    r"^(?:our|my|the|this|a) (?:\w+ ){1,2}(?:model|detector|checker|classifier|filter|scanner|test|system|monitor|tool) (?=\w+s$)"
)


def units_in(lines: Sequence[str]) -> set[str]:
    """Nouns for what is counted, such as "beds" in "80% of shady beds"."""
    units = set()
    for line in lines:
        for group in _GROUP.finditer(line):
            kind = group["kind"].split()
            described = (
                (kind and not any(vocabulary.is_function(word) for word in kind[-1:]))
                or group["whose"] in ("all ", "our ", "my ")
                or (
                    not kind
                    and not AGENT.search(group["noun"])
                    and re.match(r" (?:are|were|have|had|get)\b", line[group.end() :])
                )
            )
            if described and not any(
                word in vocabulary.AUXILIARIES
                or (vocabulary.is_unit(word) and vocabulary.is_plural(word))
                or word in ("those", "them")
                for word in kind
            ):
                units.add(group["noun"])
    subjects = [found[1] for line in lines if (found := _SUBJECT.match(line))]
    units |= {noun for noun in subjects if subjects.count(noun) > 1}
    text = " ".join(lines)
    return {
        noun
        for noun in units
        if not has_opposite(noun)
        and not vocabulary.is_function(noun)
        and not re.search(rf"\b(?:non|no|without) {noun}\b", text)
    }


def name_compounds(lines: Sequence[str], cast: Cast) -> None:
    """Where one variable's name always comes after another's, as in "smoking gene", the two words are its name."""
    words = " . ".join(lines).split()
    for concept in cast.concepts:
        places = [place for place, word in enumerate(words) if place and cast.owners(word) == [concept]]
        before = {words[place - 1] for place in places}
        if len(before) != 1 or len(owners := cast.owners(word := before.pop())) != 1 or owners == [concept]:
            continue
        elsewhere = sum(cast.owners(other) == owners for other in words) > len(places)
        if (word.endswith("ing") and len(places) > 1) or not (
            elsewhere or is_mark(word) or vocabulary.is_past(words[places[0]]) or "_" in word
        ):
            concept.names += [(word, noun) for noun in {words[place] for place in places} | set(concept.anchors[-1:])]


def conjuncts(words: Sequence[str]) -> Iterator[Words]:
    own: list[str] = []
    for word in [*words, "and"]:
        if word not in ("and", "but", "+", ","):
            own.append(word)
        elif own:
            yield tuple(own)
            own = []


def unknown(items: Iterable[Item], cast: Cast) -> list[str]:
    return [word for word in cast.telling([item for item in items if isinstance(item, str)]) if not cast.owners(word)]


def learn(phrases: Sequence[Words], cast: Cast) -> None:
    """Short phrases go first, since a long one may hold two variables."""
    parts = [part for phrase in phrases for part in conjuncts(_INSTRUMENT.sub("", " ".join(phrase)).split())]
    denied = {word for part in parts for before, word in pairwise(part) if before == "non"}
    for part in parts:
        own = [word for word in cast.telling(part) if word in denied and not cast.owners(word)]
        for word in own if len(own) > 1 else ():
            cast.add([word])
    for part in sorted(
        dict.fromkeys(parts), key=lambda part: (not any(map(cast.owners, part)), len(cast.telling(part)))
    ):
        items = spot(part, cast)
        named = [mention for mention in mentions(items) if mention.named]
        new = unknown(items, cast)
        if (
            new
            and named
            and all(
                len(m.words) == 1
                and not m.concept.own(m.words[0])
                and part[part.index(m.words[0]) + 1 :][:1] == (new[0],)
                for m in named
            )
            and not named[0].concept.graphed
            and not vocabulary.is_plural(new[0])
            and not vocabulary.is_verb(new[0])
        ):
            named = []  # "wet ground" is not "rainy season", though wet and rainy are alike
        if any(word[0].isdigit() for word in new):
            new = [word for word in new if not word[0].isdigit()]
            if named or new:
                raise NotUnderstood(f'"{" ".join(part)}" has a number in it that is no probability')
        if not named:
            _add(part, new, items, cast)
        elif new:
            _extend(part, new, named, items, cast)
        for mention in named:
            _note_marks(mention)


def without_instrument(words: Words) -> Words:
    return tuple(_INSTRUMENT.sub("", " ".join(words)).split())


def _add(part: Words, new: list[str], items: list[Item], cast: Cast) -> None:
    levels = [word for word in part if is_level(word)]
    counted = bool(levels) and cast.is_unit(part[-1]) and not any(all(map(is_level, c.sides)) for c in cast.concepts)
    if new or (counted and not any(concept.levels for concept in cast.concepts)):
        concept = cast.add([word for word in part if not word[0].isdigit() and (not is_level(word) or not new)])
        concept.levels |= _heights(levels)


def _extend(part: Words, new: list[str], named: list[Mention], items: list[Item], cast: Cast) -> None:
    for word in new:
        place = items.index(word)
        nearest = min(named, key=lambda mention: abs(items.index(mention) - place))
        before = part[: part.index(word)]
        denied = before[-1:] == ("non",) and vocabulary.COPULAS.isdisjoint(before)
        if denied or (not nearest.concept.graphed and _stands_apart(word, part, nearest, cast)):
            cast.add([word])
        elif not nearest.concept.own(word):
            nearest.concept.sides[word] = int(stem(word) not in vocabulary.REMOVING)
            nearest.concept.learned.add(word)


def _stands_apart(word: str, part: Words, mention: Mention, cast: Cast) -> bool:
    """In a bare label such as "male treated", each word is a variable."""
    return part[-1] == word and vocabulary.is_past(word) and len(part) > 1 and is_mark(part[-2])


def _note_marks(mention: Mention) -> None:
    concept = mention.concept
    concept.levels |= _heights(mention.words)
    for word in mention.words:
        if not is_level(word) and not concept.own(word) and not concept.side_by_meaning(word) and not concept.states:
            concept.sides[word] = 1
            concept.learned.add(word)
        elif not is_level(word) and (meaning := concept.side_by_meaning(word)) and not concept.own(word):
            concept.ranked &= bool(meaning[1]) or meaning[0] not in concept.learned


def _heights(words: Iterable[str]) -> set[int]:
    return {height for word in words if is_level(word) and (height := level([word])) is not None}
