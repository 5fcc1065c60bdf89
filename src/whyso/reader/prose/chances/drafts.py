"""Finds the mentions in a clause's pieces, and drafts a cell from them alone. Its pointers are still open."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import takewhile

from whyso.reader.lexicon import word_set
from whyso.reader.prose import vocabulary
from whyso.reader.prose.chances.cells import Cell, concepts
from whyso.reader.prose.chances.learning import conjuncts, without_instrument
from whyso.reader.prose.chances.pieces import Piece
from whyso.reader.prose.concepts import Cast, Concept, Mention
from whyso.reader.prose.faults import NotUnderstood
from whyso.reader.prose.spotting import Item, mentions, spot

Edges = Sequence[tuple[Concept, Concept]]

_HAVERS = word_set("takers users recipients members holders viewers receivers participants")
_CONJOINS = word_set("and both but")
_BEFORE_A_THING = word_set("on under after given via")
_OTHER_GROUPS = ("REST", "CONTROL")


def mentions_in(piece: Piece, cast: Cast) -> list[Mention]:
    parts = list(conjuncts(spot(without_instrument(piece.words), cast)))
    found = []
    for part in parts:
        words = [item for item in part if isinstance(item, str)]
        if len(parts) > 1 and piece.role != "given" and not mentions(part) and _is_lost(words, cast):
            raise NotUnderstood(f'it is not clear what "{" ".join(words)}" stands for')
        pointers = _pointers(part, piece, cast)
        if len(parts) > 1:
            pointers = [
                mention for mention in pointers if mention.pointer != "both" or mention.words or mention.negated
            ]
        found += [mention for mention in mentions(part) if mention.named] + _as_one(pointers)
    for mention in found:
        mention.place, mention.is_a_group = piece.place, piece.marker in ("of", "who", "that", "among", "subject")
        mention.is_a_group |= piece.role == "main" and mention.pointer == "REST"
        if not mention.named and (piece.marker in ("with", "without") or _is_of_a_thing(piece)):
            # "With them" is about a thing and not about the last group, and it repeats no verb such as "skipped".
            mention.pointer, mention.by_verb = "it" if mention.pointer == "them" else mention.pointer, True
    return found


def _is_of_a_thing(piece: Piece) -> bool:
    """As in "on them" and "who take it", where the pointer is an object."""
    *before, last = piece.words
    if piece.role != "given" or last not in ("it", "them"):
        return False
    if not before:
        return piece.marker in _BEFORE_A_THING
    return before[-1] not in ("do", "does", "did") and (vocabulary.is_verb(before[-1]) or before[-1] in _BEFORE_A_THING)


def _is_lost(words: list[str], cast: Cast) -> bool:
    """Whether one of several things that happen together has no variable."""
    return not all(
        vocabulary.is_function(word) or (cast.is_unit(word) and vocabulary.is_plural(word)) for word in words
    )


def _pointers(part: Sequence[Item], piece: Piece, cast: Cast) -> list[Mention]:
    own = mentions(part)
    named = any(mention.named for mention in own)
    if "TREATED" in part:
        return [Mention(None, pointer="CONTROL")]
    if "CONTROL" in part:
        return [] if named and piece.role == "given" else [Mention(None, negated=True, pointer="CONTROL")]
    if not own and not _HAVERS.isdisjoint(part) and cast.is_divided(part[-1]):
        return [Mention(None, pointer="HAVERS")]
    if not own and piece.marker in ("who", "that", "when", "if") and _is_only_a_verb(part):
        return [Mention(None, pointer="it")]
    unnamed = [mention for mention in own if not mention.named]
    return [m for m in unnamed if m.negated or m.words or m.pointer == "REST" or (not named and m.pointer != "they")]


def _is_only_a_verb(part: Sequence[Item]) -> bool:
    """As in "those who did" and "if she does"."""
    return part[-1] in vocabulary.AUXILIARIES and set(part) <= vocabulary.AUXILIARIES | {"he", "she", "i", "you"}


def _as_one(pointers: list[Mention]) -> list[Mention]:
    """ "It is not low" points once."""
    if len(pointers) < 2 or any(mention.pointer == "REST" for mention in pointers):
        return pointers
    words = [word for mention in pointers for word in mention.words]
    pointer = "both" if any(mention.pointer == "both" for mention in pointers) else "it"
    return [Mention(None, words, sum(mention.negated for mention in pointers) % 2 == 1, pointer)]


def draft(cell: Cell, pieces: list[Piece], cast: Cast, edges: Edges, *, event_is_known: bool = False) -> Cell:
    """Puts each mention among the empty cell's events or conditions."""
    found = [(piece, mentions_in(piece, cast)) for piece in pieces]
    event_is_known |= any(piece.role == "event" and concepts(own) for piece, own in found)
    for piece, own in found:
        if piece.role == "set":
            cell.imposed += own
        elif piece.role == "given":
            cell.given += own
        elif piece.role == "main" and event_is_known:
            cell.given += [m for m in own if m.named or m.negated or m.words or m.pointer in ("REST", "both")]
        elif len(own) > 1 and _CONJOINS.isdisjoint(piece.words) and not _is_one_kind(piece):
            event = _event_among(own, piece, edges)
            cell.given += [m for m in own if m is not event and (m.named or m.pointer in _OTHER_GROUPS)]
            cell.events.append(event)
        elif _is_a_group(own, piece, cast):
            cell.given += own
        else:
            cell.events += own
    if all(_CONJOINS.isdisjoint(piece.words) for piece in pieces):
        _promote_the_verb(cell, found, edges)
        _demote_causes(cell, edges)
    cell.given = [mention for mention in cell.given if not _is_a_stray_modifier(mention, cell.given)]
    if len(cell.events) > 1 and all(_CONJOINS.isdisjoint(piece.words) for piece in pieces):
        cell.events = [mention for mention in cell.events if mention.named] or cell.events[-1:]
    return cell


def _is_one_kind(piece: Piece) -> bool:
    """ "Are retired renters" and "are late trains from the coast" say two things of the same ones."""
    kind = list(takewhile(lambda word: word not in ("of", "to", "from"), piece.words[1:]))
    is_a_noun_phrase = not any(vocabulary.is_function(word) for word in kind if word != "non")
    acts = any(word.endswith("ing") for word in kind[1:])
    is_said = piece.place == "after" and piece.words[0] in ("are", "were")
    return is_said and is_a_noun_phrase and not acts and any(map(vocabulary.is_plural, kind[-1:]))


def _promote_the_verb(cell: Cell, found: list[tuple[Piece, list[Mention]]], edges: Edges) -> None:
    """In "deep cellars with a pump flood 10% of the time", the graph shows that the last word is the event."""
    before = [(piece, own) for piece, own in found if piece.place == "before"]
    if len(before) != 2 or [piece.role for piece, _ in before] != ["main", "given"] or len(before[1][1]) != 2:
        return
    (subject, causes), (piece, (first, last)) = before
    is_an_effect = bool(last.named) and any((cause, last.concept) in edges for cause in concepts([*causes, first]))
    is_an_effect &= all((effect, last.named) in edges for _, effect in edges if effect in concepts(causes))
    agrees = vocabulary.is_plural(subject.words[-1]) and not vocabulary.is_plural(piece.words[-1])
    if is_an_effect and agrees and last.words == [piece.words[-1]] and last in cell.given and cell.events == causes:
        cell.events, cell.given = [last], [*causes, *(m for m in cell.given if m is not last)]


def _demote_causes(cell: Cell, edges: Edges) -> None:
    """In "Unpainted, gates rust 20% of the time", nothing joins the two, and the cause is the condition."""
    causes = [m for m in cell.events if m.named and any((m.concept, own) in edges for own in concepts(cell.events))]
    for cause in (mention for mention in causes if mention.place == "before"):
        cell.events.remove(cause)
        cell.given.insert(0, replace(cause, place="lead"))


def _is_a_stray_modifier(mention: Mention, given: list[Mention]) -> bool:
    """Where a variable is "street trees", the streets of "streets without trees" are no second mention of it."""
    if not mention.named or not mention.is_bare or len(mention.words) != 1:
        return False
    others = [word for own in given if own.named and own.concept is mention.concept for word in own.words]
    head = mention.concept.title.split()[-1]
    return head in others and mention.concept.own(mention.words[0]) != head and vocabulary.is_plural(mention.words[0])


def _event_among(found: list[Mention], piece: Piece, edges: Edges) -> Mention:
    """Of a subject and its predicate, the later is the event, unless the graph makes it the cause."""
    named = [mention for mention in reversed(found) if mention.named]
    if piece.role == "event":
        return next(iter(named), found[-1])
    words = piece.words
    if len(named) > 1 and words[0] == "the" and words.count("the") > 1 and any(map(vocabulary.is_light_verb, words)):
        raise NotUnderstood("it is not clear which variable it is about")
    effects = [m for m in named if not any((m.concept, other.concept) in edges for other in named)]
    return next(iter(effects or named), found[-1])


def _is_a_group(found: list[Mention], piece: Piece, cast: Cast) -> bool:
    if not found or found[0].named:
        return False
    counted = piece.role == "main" and cast.is_unit(piece.words[-1]) and vocabulary.is_plural(piece.words[-1])
    return counted or (len(found) == 1 and found[0].pointer in _OTHER_GROUPS)
