"""Parts a subject from its predicate, where no marker shows which is the group and which the event."""

from itertools import pairwise

from whyso.reader import lexicon
from whyso.reader.lexicon import word_set
from whyso.reader.meaning import is_adjective
from whyso.reader.prose import vocabulary
from whyso.reader.prose.chances.learning import AGENT
from whyso.reader.prose.chances.pieces import RELATIVES, UNFINISHED, Piece, says_something
from whyso.reader.prose.concepts import Cast, is_level, is_mark
from whyso.reader.prose.vocabulary import AUXILIARIES, COPULAS, DETERMINERS, is_past, is_plural, is_verb

_GROUPS = word_set("them REST CONTROL TREATED ones everyone")
_BEFORE_A_COMPLEMENT = word_set("in on with without at under by")
_AFTER_A_NOUN = word_set("with without that")
_OPENS_A_CLAUSE = word_set("when if where")
CONDITIONALS = _OPENS_A_CLAUSE | word_set("among GIVEN SET")


def has_event(pieces: list[Piece], cast: Cast) -> bool:
    return any(piece.may_be_the_event and says_something(piece.words, cast) for piece in pieces)


def has_a_finite_verb(words: list[str], cast: Cast) -> bool:
    def is_a_group(noun: str, verb: str) -> bool:
        return noun == "them" or (
            is_plural(noun) and (cast.is_unit(noun) or (verb == words[-1] and not is_plural(verb)))
        )

    plain = any(is_a_group(noun, verb) and is_verb(verb) and not is_past(verb) for noun, verb in pairwise(words))
    return plain or not AUXILIARIES.isdisjoint(words)


def as_one_event(pieces: list[Piece]) -> list[Piece]:
    return [piece._replace(role="event", words=("and", *piece.words)) for piece in pieces]


def with_its_company(pieces: list[Piece], apart: frozenset[str]) -> list[Piece]:
    """In a share of everyone, what follows the event is part of it, up to one of the markers that stay `apart`."""
    start = next((at for at, piece in enumerate(pieces) if piece.may_be_the_event), len(pieces))
    end = next((at for at in range(start + 1, len(pieces)) if pieces[at].marker in apart), len(pieces))
    return pieces if end - start < 2 else [*pieces[:start], *as_one_event(pieces[start:end]), *pieces[end:]]


def is_one_description(pieces: list[Piece], *, of_all: bool) -> bool:
    """ "Are renters who cycle" says two things of the same people. In a share of all, so does "are renters in town"."""
    if len(pieces) < 2 or not pieces[0].may_be_the_event:
        return False
    said = pieces[0].words
    is_a_noun = is_plural(said[-1]) or said[-1] == "those"
    markers = _AFTER_A_NOUN.union(_BEFORE_A_COMPLEMENT if of_all else ())
    describes = all(own.marker == "who" or (is_a_noun and own.marker in markers) for own in pieces[1:])
    return said[0] in ("are", "were") and describes


def with_complement(pieces: list[Piece]) -> list[Piece]:
    """In "live in a city", what follows the verb is the event."""
    for index, (verb, rest) in enumerate(pairwise(pieces)):
        needs_one = (
            verb.may_be_the_event and is_verb(verb.words[0]) and verb.words[-1] not in ("it", "do", "did", "not")
        )
        needs_one |= verb.role == "event" and verb.words == ("it", "is")
        if needs_one and rest.marker in _BEFORE_A_COMPLEMENT and rest.words not in (("it",), ("without",)):
            return [*pieces[:index], Piece("event", rest.place, "", verb.words + rest.words), *pieces[index + 2 :]]
    return pieces


def with_predicate(pieces: list[Piece], cast: Cast) -> list[Piece]:
    """In "30% of those who cycle get wet", what is said of the group is the event."""
    for last_resort in (False, True):
        for index, piece in enumerate(pieces):
            if piece.role != "given" or piece.place == "lead" or piece.marker in _OPENS_A_CLAUSE:
                continue
            verbs = _verbs(piece, cast)
            another_follows = verbs[1:] or any(_verbs(later, cast) for later in pieces[index + 1 :])
            if verbs and another_follows and not last_resort and _may_describe(piece, verbs[0], cast):
                verbs = verbs[1:]
            if last_resort and not verbs and piece is pieces[-1] and _ends_in_another_variable(piece, cast):
                verbs = [len(piece.words) - 1]
            if verbs:
                group, event = piece.words[: verbs[0]], piece.words[verbs[0] :]
                parts = (
                    piece._replace(words=("them",) if group in (("those",), ("these",)) else group),
                    Piece("event", piece.place, "", event),
                )
                return [*pieces[:index], *parts, *map(_continuing, pieces[index + 1 :])]
    return pieces


def is_a_label(leading: list[Piece], trailing: list[Piece], cast: Cast) -> bool:
    """In "Downtown, 10% of homes get burgled", a whole sentence follows the comma."""
    if len(leading) != 1 or leading[0].role != "main" or not AUXILIARIES.isdisjoint(leading[0].words):
        return False
    said = [piece for piece in with_predicate(trailing, cast) if piece.may_be_the_event]
    return has_event(said, cast) and (said[0].role == "event" or said[0].words[0] in AUXILIARIES | {"get", "got"})


def with_an_echo(pieces: list[Piece], cast: Cast) -> list[Piece]:
    """In "and 15 of 50 unguided did", what stands before the auxiliary is the group."""
    if len(pieces) == 1 and pieces[0].marker == "with" and pieces[0].words in (("do",), ("did",)):
        return [pieces[0]._replace(words=("it",))]
    if len(pieces) != 1 or pieces[0].role != "main" or pieces[0].words[-1] not in ("do", "did"):
        return pieces
    group = pieces[0].words[:-1]
    if not says_something(group, cast) or not AUXILIARIES.union(["and", "but"]).isdisjoint(group):
        return pieces
    return [Piece("given", "after", "of", group), Piece("event", "after", "", pieces[0].words[-1:])]


def with_a_closing_verb(pieces: list[Piece], cast: Cast) -> list[Piece]:
    """In "couples who had counselling divorce at 18%", only the last word can be the verb."""
    if len(pieces) != 2 or pieces[1].marker not in ("who", "that", "with", "without"):
        return pieces
    *group, verb = pieces[1].words
    if (
        not says_something(group, cast)
        or not says_something([verb], cast)
        or group[-1] in UNFINISHED
        or is_plural(verb)
    ):
        return pieces
    return [pieces[0], pieces[1]._replace(words=tuple(group)), Piece("event", "before", "", (verb,))]


def _verbs(piece: Piece, cast: Cast) -> list[int]:
    verbs = [at for at in range(1, len(piece.words)) if _starts_a_predicate(piece, at, cast)]
    return verbs[1:] if piece.marker == "whose" else verbs  # the first is that of "whose roof leaks"


def _ends_in_another_variable(piece: Piece, cast: Cast) -> bool:
    """In "of those with a shed garden", the last word is a verb though no list has it."""
    if len(piece.words) < 2 or piece.marker not in ("with", "without", "who") or "and" in piece.words:
        return False
    before, last = (set(cast.owners(word)) for word in piece.words[-2:])
    return bool(before and last) and before.isdisjoint(last) and not is_plural(piece.words[-1])


def _continuing(piece: Piece) -> Piece:
    """In "sit in front and pass", the words after the marker are still the event."""
    goes_on = any(word == "and" and is_verb(following) for word, following in pairwise(piece.words))
    return piece._replace(role="event") if goes_on else piece


def _may_describe(piece: Piece, at: int, cast: Cast) -> bool:
    """Whether a verb may be a participle, as in "those invited"."""
    word, previous = piece.words[at], piece.words[at - 1]
    return (
        is_past(word)
        and (previous == "those" or cast.is_unit(previous) or is_plural(previous))
        and piece.marker not in RELATIVES
    )


def _may_end_a_group(piece: Piece, at: int) -> bool:
    word, previous = piece.words[at], piece.words[at - 1]
    if previous not in UNFINISHED or (previous.endswith("ers") and previous in vocabulary.NEGATORS):
        return True
    if piece.words[:at] == ("without",):
        return word in AUXILIARIES
    return previous in ("do", "not") and word in AUXILIARIES and piece.marker == "who" and at > 1


def _starts_a_predicate(piece: Piece, at: int, cast: Cast) -> bool:
    word, previous = piece.words[at], piece.words[at - 1]
    following = piece.words[at + 1] if at + 1 < len(piece.words) else ""
    if not _may_end_a_group(piece, at) or previous in ("i", "we"):  # "the coins I buy"
        return False
    if word in AUXILIARIES - {"being", "having"}:
        return True
    if word in ("not", "never", "both", "still", "also"):
        return previous != "those" and bool(following) and is_verb(following)
    if vocabulary.is_function(word) or (is_level(previous) and not is_past(word)):
        return False
    if _is_a_verb_by_its_place(piece, at, cast):
        return True
    if not set(cast.owners(word)).isdisjoint(cast.owners(previous)):
        return (
            piece.marker == "of"
            and at == 1 + (piece.words[0] in DETERMINERS)
            and is_plural(previous)
            and not is_plural(word)
        )
    if is_plural(previous) or previous in _GROUPS or previous == "it":
        return not word.endswith("ing") or word in ("bring", "ring", "sing")
    if previous == "those" and piece.marker == "of" and following and not is_past(word) and is_verb(word):
        return True
    if previous == "those" and piece.marker == "of" and at == 1 and cast.owners(word):
        others = (later for later in piece.words[2:] if is_verb(later))
        if not (is_mark(word) or is_adjective(word) or is_past(word) or is_plural(word) or any(others)):
            return True  # "30% of those separate"
    if is_past(word) and is_past(previous) and not following:  # "of those called donated"
        return True
    if previous == "one" and piece.marker in ("with", "without"):
        return True
    modifies = following == "ones" or (is_plural(following) and cast.is_unit(following))
    ends_the_group = not following and (cast.is_unit(word) or (previous == "those" and is_past(word)))
    return is_verb(word) and not modifies and not ends_the_group


def _is_a_verb_by_its_place(piece: Piece, at: int, cast: Cast) -> bool:
    """No list has every verb: one stands before its object's article, or after "the treated" or "the village"."""
    word, previous, rest = piece.words[at], piece.words[at - 1], piece.words[at + 1 :]
    if piece.marker not in ("of", "with", "without") or word.endswith("ing") or vocabulary.is_unit(word):
        return False
    if rest[:1] in (("a",), ("an",), ("their",)) and not is_plural(word):
        return True
    if piece.marker != "of" or piece.words[0] != "the" or not set(piece.words[1 : at - 1]) <= {"non"}:
        return False
    are_two = bool(cast.owners(word)) and set(cast.owners(word)).isdisjoint(cast.owners(previous))
    if is_past(previous):
        has_an_object = any(map(cast.owners, rest)) and not is_plural(rest[0])
        return not is_plural(word) and (are_two or has_an_object)
    return not rest and are_two and is_plural(word) and not cast.owners(previous) and not AGENT.search(word)


def with_subject(pieces: list[Piece], cast: Cast) -> list[Piece]:
    """In "rural schools close 10% of the time", the subject is a condition."""
    for index, piece in enumerate(pieces):
        if piece.role == "main" and "and" not in piece.words:
            for at in range(1, len(piece.words)):
                if _is_a_group_and_its_event(piece.words[:at], piece.words[at:], cast):
                    return [*pieces[:index], *split_subject(piece, at), *pieces[index + 1 :]]
    return pieces


def split_subject(piece: Piece, at: int) -> tuple[Piece, Piece]:
    return Piece("given", piece.place, "subject", piece.words[:at]), piece._replace(words=piece.words[at:])


def _is_a_group_and_its_event(subject: tuple[str, ...], predicate: tuple[str, ...], cast: Cast) -> bool:
    noun, verb = subject[-1], predicate[0]
    if not (is_plural(noun) or noun == "REST") or is_plural(verb) or verb in DETERMINERS or verb == "of":
        return False
    if subject[0] in DETERMINERS and len(subject) > 2 and vocabulary.is_light_verb(noun) and not cast.is_unit(noun):
        return False  # "the strip turns pink"
    said = [word for word in predicate if (says_something([word], cast) or word == "it") and not is_level(word)]
    of_the_subject = {concept for word in subject for concept in cast.owners(word)}
    if not said or any(concept in of_the_subject for word in said for concept in cast.owners(word)):
        return False
    names_a_variable = any(c.graphed and {noun, noun[:-1]} & set(c.title.split()) for c in of_the_subject)
    if names_a_variable and len(subject) == 1 and noun not in cast.divided and not any(map(cast.owners, said)):
        return False  # "rents climb"
    only_its_state = verb in COPULAS and not any(map(cast.owners, said))  # "wages are stagnant"
    return not only_its_state or _are_people(noun, cast)


def _are_people(noun: str, cast: Cast) -> bool:
    kind = noun in lexicon.NARROWING or noun in cast.divided or noun == "REST"
    return kind or cast.is_unit(noun) or bool(AGENT.search(noun))
