"""Finds where a run of words mentions variables, and gives each mention its negation and its word for a state."""

from collections.abc import Iterable, Sequence
from itertools import pairwise

from whyso.reader.lexicon import word_set
from whyso.reader.phrases import stem
from whyso.reader.prose import vocabulary
from whyso.reader.prose.concepts import Cast, Concept, Mention, is_level, is_mark
from whyso.reader.prose.vocabulary import ADVERBS, AUXILIARIES, COPULAS, JOINERS, NEGATORS, TRAILING_NEGATORS

Item = str | Mention

_NO_NOUN = word_set("it them one ? , ; and but if had there next nothing")
_POINTERS = word_set("it them they one ones both REST")
_LINKING = (
    AUXILIARIES
    | ADVERBS
    | NEGATORS
    | word_set("""
        set to at held fixed kept = turned turns turn stays stayed stay remains remained goes went go gone made became
        become becomes becoming gets got get changed switched moved left forced pinned frozen clamped both a an as
        comes came ends ended turning of lowered raised put shifted cut all HELD SET ~
    """)
) - {"of", "without"}
_BETWEEN_MARK_AND_NAME = word_set("amount amounts number level levels of degree non on both in")
_CUTS = JOINERS | word_set("among given who whose that with without after under because PROBABILITY")
_SAYS_OF_A_SUBJECT = AUXILIARIES | word_set("a an the not no got gets")
_SAID_OF_SEVERAL = word_set("are were HELD")
_OF_ANYTHING = word_set("high higher low lower good better bad worse poor more less normal up down much many few")
_FARTHEST = 5  # words between a mention and another word of it
_BEFORE_A_NOUN = word_set("without no non neither none")
_PLAIN_NEGATORS = _BEFORE_A_NOUN | word_set("not never off absent")
_MAY_TAKE_AN_OBJECT = word_set("lacking refused skipped denied missing")


def spot(words: Sequence[str], cast: Cast) -> list[Item]:
    """The words, with each mention in the place of its own."""
    at: dict[int, Mention] = {}
    words = _with_objects(words, cast)
    _find_names(words, cast, at)
    _drop_bare_subjects(words, at)
    for place, word in enumerate(words):
        if word in _POINTERS:
            at[place] = Mention(None, pointer=word)
    _attach_marks(words, cast, at)
    _attach_negators(words, at)
    items: list[Item] = []
    for place, word in enumerate(words):
        if word == "without":
            items.append("with")
        if place not in at:
            items.append(word)
        elif at[place] not in items and _stands_here(place, words, at):
            items.append(at[place])
    return items


def mentions(items: Iterable[Item]) -> list[Mention]:
    return [item for item in items if isinstance(item, Mention)]


def _with_objects(words: Sequence[str], cast: Cast) -> list[str]:
    """Where one variable is "wearing a helmet", "if she wore it" is about the helmet."""
    full: list[str] = []
    spoken = {owner for word in words for owner in cast.owners(word)}
    for place, word in enumerate(words):
        full.append(word)
        following = words[place + 1] if place + 1 < len(words) else "?"
        lacks_it = following in _NO_NOUN if stem(word) in vocabulary.FULLER_VERBS else following in ("it", "one")
        if lacks_it and vocabulary.is_light_verb(word) and not vocabulary.is_function(word) and not cast.owners(word):
            meant = [c for c in cast.concepts if stem(word) in map(stem, c.title.split())]
            meant = meant or [c for c in cast.concepts if stem(word) in c.company & vocabulary.FULLER_VERBS]
            if len(meant) == 1 and meant[0] not in spoken:
                full += meant[0].anchors[-1:]
    return full


def _drop_bare_subjects(words: Sequence[str], at: dict[int, Mention]) -> None:
    """Where one variable is "the boat sinks", "the boat is moored" mentions only the mooring."""
    for place, following in pairwise(sorted(at)):
        mention, between = at[place], words[place + 1 : following]
        name = mention.concept.names[0] if mention.concept.names else ()
        is_a_clause = any(map(vocabulary.is_verb, name[1:])) and len(mention.concept.sides) > 1
        only_the_subject = is_a_clause and mention.words == [name[0]] and not vocabulary.is_verb(name[0])
        linked = bool(between) and all(word in _SAYS_OF_A_SUBJECT for word in between)
        if only_the_subject and linked and at[following].concept is not mention.concept:
            del at[place]


def _stands_here(place: int, words: Sequence[str], at: dict[int, Mention]) -> bool:
    """A mention stands where its first word does, and a negator stands for it only where it has no other."""
    return words[place] not in NEGATORS or all(words[p] in NEGATORS for p in at if at[p] is at[place])


def _find_names(words: Sequence[str], cast: Cast, at: dict[int, Mention]) -> None:
    owners = [cast.owners(word) for word in words]
    for place in range(len(words)):
        concept = _owner(place, words, owners)
        if concept and not _is_said_of_another(place, concept, words, owners):
            _add(place, concept, words, at)


def _is_said_of_another(place: int, concept: Concept, words: Sequence[str], owners: list[list[Concept]]) -> bool:
    """In "the rent is low", "low" does not name a variable that is called "low pay"."""
    word = words[place]
    is_a_state = is_level(word) or (is_mark(word) and words[place - 1] in COPULAS and word in concept.learned)
    return is_a_state and _host(place, words, _named(owners, but=place)) is not None


def _named(owners: list[list[Concept]], but: int) -> dict[int, Mention]:
    return {p: Mention(own[0]) for p, own in enumerate(owners) if own and p != but and own != owners[but]}


def _owner(place: int, words: Sequence[str], owners: list[list[Concept]]) -> Concept | None:
    """A word that several variables have goes to the one that a near word picks, or else to the one that it heads."""
    candidates = owners[place]
    if len(candidates) < 2:
        return next(iter(candidates), None)
    for step in (1, -1, 2, -2, 3, -3):
        near = place + step
        if 0 <= near < len(words) and _CUTS.isdisjoint(words[min(near, place) : max(near, place)]):
            both = [concept for concept in candidates if concept in owners[near]]
            if len(both) == 1 and words[near] != words[place]:
                return both[0]
    word = words[place]
    whole = [concept for concept in candidates if len(_stated(concept)) == 1 and concept.own(word) in _stated(concept)]
    whole = [concept for concept in whole if not concept.weak] or whole
    heads = [concept for concept in candidates if concept.own(word) == _stated(concept)[-1]]
    return whole[0] if len(whole) == 1 else heads[0] if len(heads) == 1 and not whole else None


def _stated(concept: Concept) -> list[str]:
    return [word for word in concept.anchors if word not in concept.learned] or concept.anchors


def _add(place: int, concept: Concept, words: Sequence[str], at: dict[int, Mention]) -> None:
    """Starts a mention, or goes on with one that is next to it."""
    earlier, later = max((p for p in at if p < place), default=None), min((p for p in at if p > place), default=None)
    for near in (earlier, later):
        if near is not None and at[near].named is concept and _are_one_phrase(place, near, words):
            at[place] = at[near]
            break
    word = words[place]
    own = [word] if word in concept.states else [part for part in word.split("_") if concept.own(part) or part == word]
    at.setdefault(place, Mention(concept)).words.extend(own)
    at[place].in_full |= "_" in word


def _are_one_phrase(place: int, near: int, words: Sequence[str]) -> bool:
    between = words[min(place, near) + 1 : max(place, near)]
    parted = any(word in _CUTS or word.isupper() for word in between) or ("from" in words[:near] and "to" in between)
    return abs(place - near) <= _FARTHEST and words[near] != words[place] and not parted


def _host(place: int, words: Sequence[str], at: dict[int, Mention]) -> Mention | None:
    """The mention that a word for a state describes."""
    right = place + 1
    while (
        right < len(words)
        and right not in at
        and (words[right] in _BETWEEN_MARK_AND_NAME or is_mark(words[right]) or _is_a_modifier(right, words, at))
    ):
        right += 1
    left = place - 1
    while left >= 0 and left not in at and (words[left] in _LINKING or vocabulary.is_category(words[left])):
        left -= 1
    before, after = at.get(left), at.get(right)
    if left > 0 and words[left - 1] == "from" and is_mark(words[left]) and "to" in words[left:place]:
        before = None  # "from normal to slow" names two states
    predicated = place > 0 and words[place - 1] in COPULAS
    if after and (not before or not (predicated or {"on", "in"} & set(words[place:right]))):
        return after
    if before and not is_level(words[place]) and left < place - 1 and not _may_describe(words, place, left):
        return None
    return before


def _is_a_modifier(place: int, words: Sequence[str], at: dict[int, Mention]) -> bool:
    """A noun inside a longer name, as "birth" is in "normal birth weight"."""
    word = words[place]
    return (
        place + 1 in at
        and not vocabulary.is_function(word)
        and not vocabulary.is_verb(word)
        and not vocabulary.is_plural(word)
    )


def _may_describe(words: Sequence[str], place: int, left: int) -> bool:
    return words[place - 1] not in ("a", "an") or not COPULAS.isdisjoint(words[left:place])


def _attach_marks(words: Sequence[str], cast: Cast, at: dict[int, Mention]) -> None:
    for place, word in enumerate(words):
        is_a_state = word == "working" and any(concept.side_by_meaning(word) for concept in cast.concepts)
        if word in ("worked", "works") and (host := _host(place, words, at)) and host.named:
            is_a_state = bool(host.concept.side_by_meaning(word))
        if place not in at and (is_mark(word) or is_a_state):
            _attach_mark(place, words, cast, at)
            if place in at and "both" in words[max(place - 2, 0) : place + 3]:
                _share(word, place, words, at)
            if place in at and is_level(word):
                _share_with_the_list(place, words, at)


def _attach_mark(place: int, words: Sequence[str], cast: Cast, at: dict[int, Mention]) -> None:
    """A word for a state goes to the mention that it describes, to the variable that it is akin to, or to a pointer."""
    word, host = words[place], _host(place, words, at)
    akin = [concept for concept in cast.concepts if concept.side_by_meaning(word)]
    if is_level(word) and not akin and not (host and host.named):
        akin = [concept for concept in cast.concepts if all(map(is_level, concept.sides))]
    if (named := _named_by_its_level(word, cast)) and (not host or _is_complete(host, named, place, at)):
        _add(place, named, words, at)
        return
    if host and host.named and not (is_level(word) or host.concept in akin or _is_adjective(place, words, at)):
        host = None
    if host and host.named and host.concept.states and words[place - 1] in COPULAS:
        host = None  # a stratum has no further states
    pointer = host.pointer if host else ""
    if host and host.named and (host.concept in akin or not akin or _describes(place, words, at, host)):
        at[place] = host
        host.words.append(word)
    elif vocabulary.is_unit(word) and not pointer and not _is_a_kind(place, words, at):
        return
    elif len(akin) == 1 and not (is_level(word) and pointer in ("it", "both", "they")):
        _add(place, akin[0], words, at)
    elif is_level(word) or (host and akin):
        at[place] = host or Mention(None)
        at[place].words.append(word)


def _named_by_its_level(word: str, cast: Cast) -> Concept | None:
    """The one variable whose name has this adjective or its opposite, as "the big model" has for "small"."""
    if not is_level(word) or word in _OF_ANYTHING:
        return None
    scales = {quality for quality, own in vocabulary.SCALES if own == word}
    alike = {word} | {own for quality, own in vocabulary.SCALES if quality in scales}
    named = [concept for concept in cast.concepts if not alike.isdisjoint(concept.sides)]
    has_a_rival = any(concept.side_by_meaning(word) for concept in cast.concepts if concept not in named)
    return named[0] if len(named) == 1 and named[0].graphed and not has_a_rival else None


def _is_complete(host: Mention, named: Concept, place: int, at: dict[int, Mention]) -> bool:
    """In "underproofed dough comes out dense", the subject has its state already."""
    is_a_participle = len(host.words) > 1 and vocabulary.is_past(host.words[0])
    return bool(host.named) and host.concept is not named and is_a_participle and at.get(place + 1) is not host


def _is_a_kind(place: int, words: Sequence[str], at: dict[int, Mention]) -> bool:
    """Whether a general word picks a state all the same, as in "by day" and "office juniors"."""
    describes = place + 1 in at and vocabulary.is_plural(words[place + 1]) and place == 0
    return describes or set(words) - {"the"} == {"day"}


def _is_adjective(place: int, words: Sequence[str], at: dict[int, Mention]) -> bool:
    before = [word for word in words[:place] if word not in NEGATORS]
    light = vocabulary.is_light(words[place])
    return not light and (place + 1 in at or (bool(before) and before[-1] in _LINKING))


def _describes(place: int, words: Sequence[str], at: dict[int, Mention], host: Mention) -> bool:
    """Whether a word that could name another variable is plainly an adjective of this one."""
    return (
        is_level(words[place])
        or words[place - 1] in COPULAS
        or (at.get(place + 1) is host and not vocabulary.is_verb(words[place + 1]) and not is_mark(words[place + 1]))
    )


def _share(word: str, place: int, words: Sequence[str], at: dict[int, Mention]) -> None:
    """In "A and B are both low" and "low on both A and B", the word is said of the two."""
    both = words.index("both", max(place - 2, 0))
    named = [p for p in sorted(at) if at[p].named]
    side = [p for p in named if p > both] if both > place else [p for p in reversed(named) if p < both]
    pair = list(dict.fromkeys(at[p] for p in side))[:2]
    ends = sorted(p for p in side if at[p] in pair)
    if len(pair) == 2 and "and" in words[ends[0] : ends[-1]] and abs(side[0] - both) <= 4 and at[place].pointer:
        for mention in pair:
            mention.words.append(word)
        at[both] = at[place] = pair[0]


def _share_with_the_list(place: int, words: Sequence[str], at: dict[int, Mention]) -> None:
    """In "A, B and C are low" and "A and B held at low", the word is said of each that has levels."""
    *earlier, last = [-1, *(p for p in sorted(at) if p < place)]
    link = set(words[last + 1 : place])
    if last < 0 or at[last] is not at[place] or link.isdisjoint(_SAID_OF_SEVERAL):
        return
    if not link.isdisjoint(NEGATORS | {"is", "was"}):
        return
    joints = {"and"}
    for other in reversed(earlier[1:]):
        mention = at[other]
        if mention is not at[last]:
            between = set(words[other + 1 : last]) - {"the"}
            if not between or not between <= joints or not (mention.named and mention.is_bare):
                return
            if not mention.concept.levels or any(map(vocabulary.is_verb, mention.words[-1:])):
                return
            mention.words.append(words[place])
            joints = {"and", ","}
        last = other


def _attach_negators(words: Sequence[str], at: dict[int, Mention]) -> None:
    fixed = dict(at)
    for place, word in enumerate(words):
        if word not in NEGATORS or place in fixed:
            continue
        at[place] = _denied(place, words, fixed) or Mention(None, pointer="both" if word == "neither" else "it")
        at[place].negated ^= True
        at[place].by_verb |= word not in _PLAIN_NEGATORS


def _denied(place: int, words: Sequence[str], at: dict[int, Mention]) -> Mention | None:
    """What a negator denies: mostly the next mention, and else the last."""
    word = words[place]
    ahead, behind = _ahead(place, words, at), _behind(place, words, at)
    if word in TRAILING_NEGATORS and behind and _follows(place, words, at):
        return behind
    predicated = word == "non" and place > 0 and words[place - 1] in _LINKING
    if word in _BEFORE_A_NOUN and not predicated:
        return ahead
    only_an_object = ahead and not ahead.named and not ahead.words  # "the valve does not stop it"
    if only_an_object and behind and behind.named and "had" not in words[max(place - 2, 0) : place]:
        return behind
    return ahead or behind


def _follows(place: int, words: Sequence[str], at: dict[int, Mention]) -> bool:
    left = place - 1
    while left >= 0 and left not in at and words[left] in _LINKING:
        left -= 1
    has_an_object = words[place] in _MAY_TAKE_AN_OBJECT and _ahead(place, words, at)
    return left in at and not has_an_object


def _ahead(place: int, words: Sequence[str], at: dict[int, Mention]) -> Mention | None:
    for right in range(place + 1, min(place + 2 + _FARTHEST, len(words))):
        if right in at:
            return at[right]
        word = words[right]
        passive = word == "given" and words[right - 1] in AUXILIARIES | {"not"}
        supposes = word == "had" and words[right - 1] not in ("have", "not", "never", "has")
        if (word in _CUTS and not passive) or word.isupper() or supposes or (word == "would" and right == place + 1):
            break
    return None


def _behind(place: int, words: Sequence[str], at: dict[int, Mention]) -> Mention | None:
    for left in range(place - 1, max(place - 2 - _FARTHEST, -1), -1):
        if left in at:
            return at[left]
        if words[left] in _CUTS or words[left].isupper():
            break
    return None
