"""Reads the sentences that ask, and those that report what happened in the case that is asked about."""

import re
from collections.abc import Sequence
from itertools import takewhile, zip_longest

from whyso.reader import lexicon
from whyso.reader.meaning import closest_pair
from whyso.reader.phrases import stem
from whyso.reader.prose import vocabulary
from whyso.reader.prose.concepts import Cast, Concept, Mention, is_level, is_mark
from whyso.reader.prose.cues import CUES, QUANTITIES
from whyso.reader.prose.faults import NotUnderstood
from whyso.reader.prose.learning import conjuncts
from whyso.reader.prose.spotting import Item, mentions, spot
from whyso.reader.prose.vocabulary import REMOVING, stems
from whyso.reader.prose.wording import rewrites, rewritten

_SYNONYMS = 0.55  # cosines of the encoder
_NEEDED_AND_RELATED = 0.35

_MOST_STRANGE_WORDS = 3

# Words of asking, which name no variable and change no quantity.
_OF_ASKING = stems("""
    compute calculate find determine estimate evaluate work give report quantify decide state say tell check obtain
    derive want need mean ask wonder like interest answer question term sense word namely think consider speak
    understand learn know goal aim possible possibly exact expect suppose seem sure help please thanks curious
    mediator mediate intermediate pathway path route channel piece part portion component attain value whatever otherwise
    natural naturally normal normally original originally baseline actual factual factually counterfactual counterfactually
    hypothetical hypothetically causal causally cause produce lead leave left let allow bring brought put remain stay
    contrary opposite fact reality hand nothing else same equal alone own everything anything overall altogether told
    large bound tight sharp best limit end point percentage scale absolute net total population whole entire wide
    randomly drawn draw chosen select typical arbitrary somebody anyway regardless respect regard concern relative
    definition define formal formally technically specifically basically honestly effectively size magnitude sign
    attention situation circumstance event outcome result evidence information basis base according knowledge model
    graph diagram assumption number figure decimal mine yours hers ago earlier before afterwards yet soon next new
    external externally outside deliberately artificially force somehow try instead universal universally policy
    program programme everywhere future go went happen happened true real matter count trial belief believe suspect
    conclude infer claim hold right correct fair imply follow treat treatment confident worried worry look prove
    direction effect toward towards relation kind note remember recall question exercise yesterday morning evening
    monday tuesday wednesday thursday friday saturday sunday last latest recent problem issue fault trouble
    other how aside doubly frozen spare blame sole link alone self name given provided turn apart directly indirectly
    further addition additionally moreover simultaneously rest remaining ordinary usual
""")
_OBJECTS = rewrites(
    (r"(?:saved?|rescued?|fixed(?= it| them))(?: (?:it|him|her|them|the \w+))?", "SAVES"),
    (
        r"(took|take|takes|got|get|gets|received?|receives|had|has|have|given|used?|uses|did|with) (?:it|them|one)(?! been| be| not| \w+ed\b)",
        r"\1 OBJECT",
    ),
)
_NO_LONGER = re.compile(
    r"(?<!\S)(?:fix|fixing|fixed)(?= (?:just |only )?(?:the|a|an|that)\b(?!(?: \S+){1,6} (?:at|to)\b))"
)
_RISKY = re.compile(
    r"\b(?:or|twice|double\w*|halve\w*|triple\w*|unless|except|why|worth|cost|should|enough)\b|[#<>=]|\b\d"
)


def items_of(line: str, cast: Cast, *, cues: bool = True) -> list[Item]:
    line = re.sub(r"\bdoubly (low|high)", r"both \1", line)
    line = _NO_LONGER.sub("removing", rewritten(line, QUANTITIES) if cues else line)
    line = _without_preamble(line, cast) if cues else line
    line = re.sub(r"\bone 's\b", "the", line)
    line = re.sub(r"(?:stopped|prevented|kept|blocked|barred) from", "not", line)
    line = rewritten(_protected(cast.joined(line), cast), _OBJECTS[:1] if _may_save(cast) else ())
    words = (rewritten(line, CUES) if cues else line).replace("·", "").split()
    words = ["no" if _removes(place, words, cast) else word for place, word in enumerate(words)]
    items = _without_objects(spot(words, cast), cast)
    for place, item in enumerate(items):
        after_a_verb = (
            place
            and isinstance(verb := items[place - 1], str)
            and (vocabulary.is_light_verb(verb) or verb in ("had", "has", "have", "with"))
        )
        if isinstance(item, Mention) and item.pointer in ("it", "them", "one") and after_a_verb:
            item.pointer = "object"
    return items


def _without_preamble(line: str, cast: Cast) -> str:
    """Drops "The coroner asks one thing:" and "Before we decide,", but not "In winter,"."""
    opening = re.match(r"([a-z' ]+) ([:,]) (?=.{12})", line)
    if not opening or any(cast.owners(word) or is_mark(word) for word in opening[1].split()):
        return line
    narrows = re.match(
        r"(?:in|among|for|at|on|with|without|when|if|during|given|under|after|had|suppose|assum\w+|within|\w+ing)\b",
        line,
    )
    cued = rewritten(opening[1], CUES) != opening[1] and opening[2] == ","
    return (
        line
        if (narrows and not re.match(r"(?:going by|taking|using|before)\b", line)) or cued
        else line[opening.end() :]
    )


def _without_objects(items: list[Item], cast: Cast) -> list[Item]:
    """In "surviving the flu", the flu only completes the verb, if no figure speaks of it and one speaks of surviving."""

    def completes(item: Item, neighbour: Item) -> bool:
        both = isinstance(item, Mention) and isinstance(neighbour, Mention) and item.named and neighbour.named
        return bool(both) and item.is_bare and not item.concept.described and neighbour.concept.described  # type: ignore[union-attr]

    padded = ["", *items, ""]
    return [
        item
        for before, item, after in zip(padded, items, padded[2:], strict=False)
        if not (completes(item, before) or completes(item, after))
    ]


def _may_save(cast: Cast) -> bool:
    return not any(cast.owners(word) for word in ("save", "rescue", "fixed"))


def _protected(line: str, cast: Cast) -> str:
    """Hides from the cues a word that is here part of a variable, as "increase" is in "a price increase"."""
    words = line.split()
    for place, word in enumerate(words):
        before, after = (words[at] if 0 <= at < len(words) else "" for at in (place - 1, place + 1))
        participle = re.fullmatch(r"(?:increas|reduc|decreas|rais|lower|elevat|improv)ed", word) and before not in (
            "have",
            "has",
        )
        predicated = (
            before in vocabulary.COPULAS | {"than", "of"}
            and after != "by"
            and not re.search("chance|probab|risk|rate", line)
        )
        adjective = (
            participle
            and after != "to"
            and (
                predicated
                or (
                    cast.owners(after) and not re.search(r"\b(?:has|did) (?:\S+ ){1,4}$", " ".join(words[:place]) + " ")
                )
            )
        )
        noun = (
            word in ("increase", "rise", "decrease", "drop", "cut")
            and cast.owners(before)
            and place > 1
            and words[place - 2] in ("a", "an", "of")
            and after not in vocabulary.DETERMINERS
            and not cast.owners(after)
            and not re.match("chance|risk|prob", after)
        )
        own = (
            word not in ("much", "how")
            and not is_level(word)
            and not vocabulary.is_light(word)
            and any(word in concept.sides for concept in cast.concepts)
            and word not in ("lower", "cause")
        )
        if adjective or noun or own or (word == "down" and any(word in concept.sides for concept in cast.concepts)):
            words[place] = f"{word}·"
    return " ".join(words)


def _removes(place: int, words: Sequence[str], cast: Cast) -> bool:
    word = words[place]
    if (
        not word.islower()
        or stem(word) not in REMOVING
        or cast.owners(word)
        or any(c.side_by_meaning(word) for c in cast.concepts)
    ):
        return False
    following = [
        w for w in words[place + 1 : place + 5] if w not in vocabulary.DETERMINERS | vocabulary.ADVERBS | {"of"}
    ]
    return bool(following) and (bool(cast.owners(following[0])) or following[0] in ("it", "them"))


def unknown_words(items: Sequence[Item], cast: Cast, familiar: set[str]) -> list[str]:
    """`familiar` holds the stems of the sentences that were read without a fault."""
    unknown = []
    for place, word in enumerate(items):
        if not isinstance(word, str) or vocabulary.is_function(word) or cast.is_light(word) or cast.owners(word):
            continue
        if word in cast.ignored or "_" in word:
            continue
        harmless = stem(word) in _OF_ASKING or (
            stem(word) in familiar and not is_mark(word) and stem(word) not in REMOVING
        )
        if not harmless and not _is_the_bearer(place, items, cast):
            unknown.append(word)
    return unknown


def _is_the_bearer(place: int, items: Sequence[Item], cast: Cast) -> bool:
    """Whether a strange noun only says who or what the case is about, as in "would the seedlings have died"."""
    word, before, after = items[place], items[place - 1] if place else "", items[place + 1 : place + 3]
    if not isinstance(word, str) or before not in ("the", "my", "our", "every", "this", "that", "a", "an") or not after:
        return False
    if word in lexicon.NARROWING or is_mark(word) or stem(word) in REMOVING:
        return False
    if isinstance(after[0], str) and cast.is_unit(after[0]):
        return before in ("every", "my", "our", "this")
    said = next((item for item in after if item not in vocabulary.AUXILIARIES | {"still"}), None)
    verb = isinstance(said, Mention) and said.named and said.words and vocabulary.is_verb(said.words[0])
    if not isinstance(said, Mention) or not said.named or not said.words:
        return False
    lone = len(said.concept.sides) == 1 and after[0] in vocabulary.COPULAS
    return lone or (bool(verb) and vocabulary.is_verb(next(iter(said.concept.sides))))


def learn_mediators(lines: Sequence[Sequence[Item]], cast: Cast, familiar: set[str]) -> bool:
    """With no graph, a question may be the first to name what an effect goes through."""
    learned = False
    for items in lines:
        if "VIA" in items:
            rest = takewhile(
                lambda item: isinstance(item, str) and item.islower(), items[list(items).index("VIA") + 1 :]
            )
            for name in conjuncts([str(item) for item in rest]):
                if unknown_words(name, cast, familiar):
                    learned = bool(cast.add(name))
    return learned


def reported(items: Sequence[Item]) -> list[Mention]:
    """The mentions of a report, but for a bare subject: "the parcel" in "the parcel was late"."""
    found = mentions(items)

    def is_subject(mention: Mention, following: Mention) -> bool:
        between = items[list(items).index(mention) + 1 : list(items).index(following)]
        clause = mention.named and any(
            word in vocabulary.AUXILIARIES or vocabulary.is_verb(word) for word in mention.concept.names[0][1:]
        )
        return (
            bool(clause)
            and mention.is_bare
            and not _is_whole(mention)
            and vocabulary.JOINERS.isdisjoint(between)
            and not any(map(vocabulary.is_verb, mention.words))
        )

    return [
        mention
        for mention, following in zip_longest(found, found[1:])
        if not (following and is_subject(mention, following))
    ]


def learn_synonyms(lines: Sequence[Sequence[Item]], cast: Cast, familiar: set[str]) -> bool:
    """Ties an unknown word to the variable that it is plainly closest to in meaning. Says whether it tied any."""
    named = {mention.concept for items in lines for mention in mentions(items) if mention.named}
    learned = False
    for items in lines:
        for word in unknown_words(items, cast, familiar):
            if stem(word) in REMOVING or word[0].isdigit() or is_level(word) or word in lexicon.NARROWING:
                continue
            neighbour = _neighbour(word, items)
            scores = sorted(
                (
                    (closest_pair([word], [own]), place, own)
                    for place, concept in enumerate(cast.concepts)
                    for own in concept.sides
                    if (concept is neighbour or (not neighbour and concept not in named))
                ),
                reverse=True,
            )
            rival = next((score for score, place, _ in scores if place != scores[0][1]), 0.0) if scores else 0.0
            needed = len(named) < 2 and not neighbour
            if scores and scores[0][0] >= (_NEEDED_AND_RELATED if needed else _SYNONYMS) and scores[0][0] - rival > 0.1:
                concept, own = cast.concepts[scores[0][1]], scores[0][2]
                if 0 not in concept.sides.values() or neighbour:
                    concept.sides[word] = concept.sides[own]
                    cast.guesses.append(f'"{word}" means the same as "{own}".')
                    learned = True
                    named.add(concept)
    return learned


def _neighbour(word: str, items: Sequence[Item]) -> Concept | None:
    """The variable that the word is said of, or stands next to."""
    place = list(items).index(word)
    left = place - 1
    while left >= 0 and items[left] in vocabulary.AUXILIARIES | vocabulary.ADVERBS | {
        "stayed",
        "stays",
        "remained",
        "kept",
        "gone",
        "went",
    }:
        left -= 1
    for near in (left, place + 1):
        if 0 <= near < len(items) and isinstance(item := items[near], Mention) and item.named:
            return item.concept
    return None


def check_question(items: Sequence[Item], cast: Cast, familiar: set[str]) -> None:
    line = " ".join(item if isinstance(item, str) else "§" for item in items)
    if risky := _RISKY.search(re.sub(r"(?:ABOVE|BELOW) #\d+|\byes or no\b|\b(?:HELD|SET|at) = ", "", line)):
        raise NotUnderstood(f'with "{risky[0].replace("#", "a figure")}", it is not a question of a kind that is known')
    for word in unknown_words(items, cast, familiar):
        place = list(items).index(word)
        following = next((item for item in items[place + 1 :] if item not in vocabulary.DETERMINERS), None)
        acts_on = isinstance(following, Mention) and word.endswith(("ing", "ed")) and not _undoes(word)
        if not acts_on and _stands_alone(place, items) and len(unknown_words(items, cast, familiar)) <= 2:
            cast.guesses.append(f'The word "{word}" does not change what is asked.')
            continue
        if not acts_on and not _only_describes(word, items[place + 1 :], cast):
            raise NotUnderstood(f'"{word}" is not a word that the facts use')
        mention = mentions(items[place:])[0]
        cast.guesses.append(f'"{word} {mention.text}" means the same as "{mention.text}".')
    _check_marks(items)


def _stands_alone(place: int, items: Sequence[Item]) -> bool:
    """Whether a strange word neither touches a mention nor fills a place where a variable could stand."""
    word = str(items[place])
    before = [
        item
        for item in items[:place]
        if not isinstance(item, str)
        or (
            item not in vocabulary.DETERMINERS | vocabulary.AUXILIARIES | vocabulary.ADVERBS
            and (vocabulary.is_function(item) or not item.islower())
        )
    ]
    after = next((item for item in items[place + 1 :] if item not in vocabulary.DETERMINERS | {"of"}), "")
    previous = before[-1] if before else ","
    if (
        previous == "of"
        and len(before) > 1
        and isinstance(before[-2], Mention)
        and before[-2].named
        and items[place - 1] != "the"
        and not any(isinstance(item, Mention) and not item.named for item in items[place : place + 5])
    ):
        return True  # it only fills out a name
    touches = isinstance(previous, Mention) or isinstance(after, Mention)
    return (
        not touches
        and previous in (",", "(", ":", "what", "i", "we", "you")
        and not (is_mark(word) or _undoes(word) or word in lexicon.NARROWING or word[0].isdigit())
    )


def _only_describes(word: str, rest: Sequence[Item], cast: Cast) -> bool:
    """Whether a strange word stands before a whole name, as "daily" does in "a daily walk"."""
    mention = next((item for item in rest[:3] if not isinstance(item, str) or not cast.telling([item])), None)
    if not isinstance(mention, Mention) or not mention.named or word in lexicon.NARROWING or _undoes(word):
        return False
    concept = mention.concept
    own = {concept.own(word) for word in mention.words}
    return own.issuperset(word for word in concept.anchors if word not in concept.learned) and not is_mark(word)


def check_report(items: Sequence[Item], cast: Cast, familiar: set[str]) -> None:
    """In a report, a strange word may say who or when, but not what became of a variable."""
    if len(unknown_words(items, cast, familiar)) > _MOST_STRANGE_WORDS or ":" in items[3:]:
        raise NotUnderstood("it does not clearly report what happened")
    for word in unknown_words(items, cast, familiar):
        place = list(items).index(word)
        if word.isdigit():
            continue
        left = place - 1
        while left >= 0 and items[left] in vocabulary.AUXILIARIES | vocabulary.ADVERBS | {
            "stayed",
            "stays",
            "remained",
            "went",
            "got",
        }:
            left -= 1
        said_of = left >= 0 and isinstance(item := items[left], Mention) and item.named and not _is_whole(item)
        if said_of or stem(word) in REMOVING or _undoes(word):
            raise NotUnderstood(f'"{word}" is not a word that the facts use')
    _check_marks(items)


def _is_whole(mention: Mention) -> bool:
    """Whether it has the word that says what happens, and not only what it happens to."""
    concept = mention.concept
    return len(concept.sides) > 1 and any(concept.own(word) == list(concept.sides)[-1] for word in mention.words)


def _undoes(word: str) -> bool:
    return (
        stem(word) in REMOVING
        or closest_pair([word], ["removing", "stopping", "removed", "stopped", "banning", "avoiding", "losing"])
        >= _SYNONYMS
    )


def _check_marks(items: Sequence[Item]) -> None:
    for mention in mentions(items):
        if verb := next(
            (
                word
                for word in mention.words
                if word in ("raise", "lower", "reduce", "decrease", "boost", "cut")
                and not (mention.named and mention.concept.own(word))
            ),
            None,
        ):
            raise NotUnderstood(f'it is not clear what "{verb}" is said of')
        for word in mention.words if mention.named else ():
            concept = mention.concept
            if (
                not concept.described
                and not concept.own(word)
                and not concept.side_by_meaning(word)
                and not is_level(word)
            ):
                concept.sides[word] = 1
            if not (
                is_level(word)
                or concept.own(word)
                or concept.side_by_meaning(word)
                or word in concept.states
                or stem(word) in _OF_ASKING
            ):
                raise NotUnderstood(f'it is not clear which state of "{concept.title}" is "{word}"')
