"""Deals with the words of a question that the facts do not use: each is harmless, is learned, or is declined."""

import re
from collections.abc import Collection, Sequence
from itertools import pairwise, takewhile

from whyso.reader import lexicon
from whyso.reader.lexicon import word_set
from whyso.reader.meaning import closest_pair
from whyso.reader.phrases import stem
from whyso.reader.prose import vocabulary
from whyso.reader.prose.chances.learning import conjuncts
from whyso.reader.prose.concepts import Cast, Concept, Mention, is_level, is_mark
from whyso.reader.prose.faults import NotUnderstood, unclear_state
from whyso.reader.prose.questions.states import OF_ASKING, UNDOES_A_NAME, check_states, subject_of
from whyso.reader.prose.questions.valence import valence
from whyso.reader.prose.spotting import Item, mentions
from whyso.reader.prose.vocabulary import ADVERBS, AUXILIARIES, DETERMINERS, REMOVING, stems

# Cosines of the encoder.
_SYNONYMS = 0.55
_NEEDED_AND_RELATED = 0.35
_CLEAR_LEAD = 0.1

_MOST_IN_A_QUESTION = 2

_RISKY = re.compile(
    r"\b(?:or|twice|doubl[ei]\w*|halv\w+|tripl\w+|unless|except|why|worth|cost|should|enough|fold|how many|"
    r"^would .* whether|PROB against|relative(?= RAISES| LOWERS| CHANGES))\b|[#<>=]|\b\d|"
    r"\b(?:against|(?:treat|solv|tackl|address|combat|fight|wip|kill|heal)(?:e|ed|ing)?)(?= (?:all |the |out |off )*§)"
)
_PLACE_OF_A_CAUSE = re.compile(
    r"\b(?:does|do|did|would|will) ((?:[a-z]+ ){1,4})(?:RAISES|LOWERS|IMPROVES|CHANGES|HELPS|HARMS|make)\b|"
    r"EFFECT of ((?:[a-z]+ ){1,3})on\b"
)
_NOT_RISKY = re.compile(r"(?:ABOVE|BELOW) (?:#\d+|POINTS[\d.]+)|\byes or no\b|\b(?:HELD|SET|at) = ")
_UNDOING = sorted(
    word_set("removing stopping removed stopped banning avoiding losing discouraging delaying restricting hindering")
    | word_set("escaping resisting")
)
_HAVING = stems("own wear")
_SOME_CASES = word_set("severe serious mild extreme")
_SOME_OF_ALL = stems("child children kid adult night")


def unknown_words(items: Sequence[Item], cast: Cast, familiar: set[str]) -> list[str]:
    """`familiar` holds the stems of the sentences that were read without a fault."""

    def is_known(word: str) -> bool:
        if vocabulary.is_function(word) or cast.is_light(word) or cast.owners(word) or word in cast.ignored:
            return True
        may_name_a_state = is_mark(word) or stem(word) in REMOVING
        return (
            "_" in word
            or word.startswith("POINTS")
            or stem(word) in OF_ASKING
            or (stem(word) in familiar and not may_name_a_state)
        )

    return [
        word
        for place, word in enumerate(items)
        if isinstance(word, str) and not is_known(word)
        if not _is_the_bearer(word, place, items, cast) and not _is_the_doer(word, items[:place], familiar)
    ]


def respelled(line: str, counted: Sequence[str], cast: Cast) -> str:
    """Where only its meaning ties "female" to a variable, "females" is put in the form that the figures have."""
    by_meaning = {stem(word): word for word in counted if not any(own.own(word) for own in cast.concepts)}

    def known(word: str) -> str:
        is_placed = cast.owners(word) or any(own.side_by_meaning(word) for own in cast.concepts)
        form = by_meaning.get(stem(word), word)
        return word if is_placed or vocabulary.is_function(word) or is_level(form) else form

    return " ".join(map(known, line.split()))


def _is_the_doer(word: str, before: Sequence[Item], familiar: set[str]) -> bool:
    """As in "tea drinkers", where the facts have "drink tea"."""
    verb = word.removesuffix("s").removesuffix("er")
    is_an_agent = word.endswith(("er", "ers")) and vocabulary.is_verb(verb) and stem(verb) in familiar | _HAVING
    return is_an_agent and bool(mentions(before[-1:]))


def _is_the_bearer(word: str, place: int, items: Sequence[Item], cast: Cast) -> bool:
    """Whether a strange noun only says who or what the case is about, as in "would the seedlings have died"."""
    before, after = items[place - 1] if place else "", items[place + 1 : place + 3]
    if not after or _may_narrow_or_undo(word):
        return False
    if before in ("every", "each") and (after[0] not in vocabulary.PREPOSITIONS and isinstance(after[0], str)):
        return True
    if before not in ("the", "my", "our", "every", "this", "that", "a", "an"):
        return False
    acts = mentions(items[place - 2 : place - 1]) if place > 1 else []
    if before in ("a", "an") and acts and acts[0].named and acts[0].text == acts[0].concept.title:
        return acts[0].text.endswith("ing")  # "painting a fence", where the facts have "painting"
    if before in ("a", "an") and after[0] in ("who", "that") and "would" in items:
        return True
    if isinstance(after[0], str) and cast.is_unit(after[0]):
        return before in ("my", "our", "this")
    said = next((item for item in after if item not in AUXILIARIES | {"still"}), None)
    if not isinstance(said, Mention) or not said.named or not said.words:
        return False
    sides = list(said.concept.sides)
    return (len(sides) == 1 and after[0] in vocabulary.COPULAS) or all(
        map(vocabulary.is_verb, (said.words[0], sides[0]))
    )


def _may_narrow_or_undo(word: str) -> bool:
    return word in lexicon.NARROWING or is_mark(word) or stem(word) in REMOVING or word[0].isdigit()


def undoes(word: str) -> bool:
    return stem(word) in REMOVING or word in lexicon.UNDOING or closest_pair([word], _UNDOING) >= _SYNONYMS


def learn_mediators(lines: Sequence[Sequence[Item]], cast: Cast, familiar: set[str]) -> bool:
    """With no graph, a question may be the first to name what an effect goes through. Says whether it was."""
    known = len(cast.concepts)
    for items in lines:
        if "VIA" in items:
            rest = (item if isinstance(item, str) else "" for item in items[items.index("VIA") + 1 :])
            for name in conjuncts(list(takewhile(str.islower, rest))):
                if unknown_words(name, cast, familiar):
                    cast.add(name)
    return len(cast.concepts) > known


def learn_synonyms(
    lines: Sequence[Sequence[Item]], cast: Cast, familiar: set[str], ends: Collection[Concept]
) -> dict[str, str]:
    """Ties an unknown word to the variable that it is plainly closest to in meaning. Gives each with its synonym.

    `ends` are the variables that affect nothing. Meaning alone does not make another one the outcome of a what-if.
    """
    named = {mention.concept for items in lines for mention in mentions(items) if mention.named}
    guessed = {}
    for items in lines:
        for word in unknown_words(items, cast, familiar):
            if stem(word) in REMOVING or word[0].isdigit() or is_level(word) or word in lexicon.NARROWING:
                continue
            neighbour = _neighbour(items.index(word), items)
            candidates = [neighbour] if neighbour else [concept for concept in cast.concepts if concept not in named]
            needed = len(named) < 2 and not neighbour
            found = _closest(word, candidates, _NEEDED_AND_RELATED if needed else _SYNONYMS)
            # The encoder tells a word neither from its opposite nor, among activities, from another of its class.
            if found and _may_be_opposed(word, *found):
                continue
            if found and not neighbour and ends and found[0] not in ends and _is_what_would_happen(word, items):
                continue
            if found and (neighbour or not (_has_two_wordings(found[0]) or _are_activities(word, found[1]))):
                concept, own = found
                concept.sides[word] = concept.sides[own]
                cast.guesses.append(f'"{word}" means the same as "{own}".')
                named.add(concept)
                guessed[word] = own
    return guessed


def check_the_outcome_is_not_guessed(outcome: Sequence[Mention], guessed: dict[str, str]) -> None:
    """Nearness in meaning tells the topic and not the state: "sailed" is near "the ferry is cancelled"."""
    for mention in outcome:
        for word in guessed.keys() & mention.words:
            is_a_form = guessed[word] in word or word in guessed[word]
            stated = [own for own in mention.concept.sides if own not in guessed]
            is_told_anyway = stated[-1] in map(mention.concept.own, mention.words)
            if not is_a_form and not is_told_anyway:
                raise NotUnderstood(unclear_state(mention.concept.title, word))


def learn_the_cause(lines: Sequence[Sequence[Item]], cast: Cast, text: Sequence[str]) -> bool:
    """After "carbon shoes", "do the shoes raise ..." is about that variable. Says whether it learned a word."""
    named = {mention.concept for items in lines for mention in mentions(items) if mention.named}
    shown = " ".join(item if isinstance(item, str) else "§" for items in lines for item in items)
    slot = _PLACE_OF_A_CAUSE.search(shown)
    words = (slot[1] or slot[2]).split() if slot else []
    heads = {
        name[-1] for concept in cast.concepts for name in concept.names if stem(name[-1]) not in vocabulary.GENERIC
    }
    nouns = cast.telling(words) or [word for word in words if word in heads]
    if len(nouns) != 1:
        return False
    pairs = (pair for line in text for pair in pairwise(line.split()))
    before = {word for word, head in pairs if stem(head) == stem(nouns[0]) and not vocabulary.is_function(word)}
    states = {(own, own.sides[own.own(word) or word]) for word in before for own in cast.owners(word)}
    if len(states) != 1 or not all(map(cast.owners, before)) or any(map(is_mark, before)):
        return False
    ((concept, side),) = states
    if concept in named:
        return False
    concept.sides[nouns[0]] = side
    cast.guesses.append(f'"{nouns[0]}" is short for "{min(before)} {nouns[0]}".')
    return True


def _is_what_would_happen(word: str, items: Sequence[Item]) -> bool:
    plain = takewhile(lambda item: isinstance(item, Mention) or item.islower(), reversed(items[: items.index(word)]))
    return next((item for item in plain if item in ("would", "had", "with")), "") == "would" and "IF" in items


def learn_general_words(lines: Sequence[Sequence[Item]], cast: Cast) -> bool:
    """After "come to office hours", "office hours" may stand for coming, if nothing else does."""
    named = {mention.concept for items in lines for mention in mentions(items) if mention.named}
    nouns = [word for items in lines for word in items if isinstance(word, str) and cast.is_unit(word)]
    found = {
        (word, concept)
        for word in nouns
        for concept in cast.concepts
        if stem(word) in concept.company - cast.units - vocabulary.GENERIC
    }
    meant = {concept for _, concept in found}
    if len(named) > 1 or len(meant) != 1 or meant <= named:
        return False
    for word, concept in found:
        concept.sides[word] = 1
    return True


def _may_be_opposed(word: str, concept: Concept, own: str) -> bool:
    """The encoder finds "fine" close to "faulty", and "attendance" close to "missed appointment"."""
    is_undone = any(stem(other) in UNDOES_A_NAME for other in concept.sides if other != own)
    return is_undone or (is_mark(word) and is_mark(own)) or valence([word]) * valence([own]) < 0


def _has_two_wordings(concept: Concept) -> bool:
    return 0 in concept.sides.values() or any(map(is_mark, concept.learned))


def _are_activities(*words: str) -> bool:
    return all(word.endswith("ing") for word in words)


def _closest(word: str, candidates: Sequence[Concept], least: float) -> tuple[Concept, str] | None:
    def likeness(own: str) -> float:
        is_its_head = len(own) > 3 and word.endswith(f"{own}ness")  # "airsickness" and "sick"
        return 1.0 if is_its_head else closest_pair([word], [own])

    scores = [(likeness(own), concept, own) for concept in candidates for own in concept.sides]
    if not scores:
        return None
    best, concept, own = max(scores, key=lambda score: score[0])
    rival = max((score for score, other, _ in scores if other is not concept), default=0.0)
    return (concept, own) if best >= least and best - rival > _CLEAR_LEAD else None


def _neighbour(place: int, items: Sequence[Item]) -> Concept | None:
    near = [subject_of(place, items), *mentions(items[place + 1 : place + 2])]
    return next((mention.concept for mention in near if mention and mention.named), None)


def check_question(items: Sequence[Item], cast: Cast, familiar: set[str], scene: set[str]) -> None:
    """Declines it, or lists what is taken for granted about each strange word. `scene` has the stems of the asides."""
    line = " ".join(item if isinstance(item, str) else "§" for item in items)
    if "UNREAD" in items:
        raise NotUnderstood("it is not a question of a kind that is known")
    if risky := _RISKY.search(_NOT_RISKY.sub("", line)):
        raise NotUnderstood(f'with "{risky[0].replace("#", "a figure")}", it is not a question of a kind that is known')
    unknown = unknown_words(items, cast, familiar)
    for word in unknown:
        place = items.index(word)
        rest = items[place + 1 :]
        of_the_scene = stem(word) in scene and bool(mentions(rest[:2])) and not _may_narrow_or_undo(word)
        if of_the_scene or _acts_on_a_mention(word, rest) or _only_describes(word, rest, cast):
            name = mentions(items[place:])[0].text
            cast.guesses.append(f'"{word} {name}" means the same as "{name}".')
        elif len(unknown) <= _MOST_IN_A_QUESTION and _is_idle(word, place, items):
            cast.guesses.append(f'The word "{word}" does not change what is asked.')
        else:
            raise NotUnderstood(f'"{word}" is not a word that the facts use')
    for mention in filter(_has_a_new_degree, mentions(items)):
        if not _SOME_CASES.isdisjoint(mention.words):
            raise NotUnderstood(f'"{mention.text}" may not be the same as "{mention.concept.title}"')
        state = f"{'no ' * (not mention.value)}{mention.concept.title}"
        cast.guesses.append(f'"{mention.text}" means the same as "{state}".')
    _check_groups(items, familiar)
    check_states(items, familiar)


def _has_a_new_degree(mention: Mention) -> bool:
    """As "heavy users" has, where the facts speak only of users and of others."""
    if not mention.named or not mention.concept.described or mention.concept.levels or mention.concept.states:
        return False
    concept = mention.concept
    return any(is_level(word) and not (concept.own(word) or concept.side_by_meaning(word)) for word in mention.words)


def _check_groups(items: Sequence[Item], familiar: set[str]) -> None:
    """A general noun may still narrow the question, as in "among children" where the facts are about people."""
    for before, word in pairwise(item for item in items if item not in DETERMINERS - {"'s"}):
        is_a_group = before in ("AMONG", "'s", "for", "at", "in", "on", "during")
        if is_a_group and isinstance(word, str) and stem(word) in _SOME_OF_ALL - familiar:
            raise NotUnderstood(f'"{word}" is not a word that the facts use')


def _acts_on_a_mention(word: str, rest: Sequence[Item]) -> bool:
    """As in "swallowing the pill"."""
    following = next((item for item in rest if item not in DETERMINERS), None)
    return isinstance(following, Mention) and word.endswith(("ing", "ed")) and not undoes(word)


def _only_describes(word: str, rest: Sequence[Item], cast: Cast) -> bool:
    """Whether a strange word stands before a whole name, as "brisk" does in "a brisk walk"."""
    mention = next((item for item in rest[:3] if not isinstance(item, str) or not cast.telling([item])), None)
    if not isinstance(mention, Mention) or not mention.named or _may_narrow_or_undo(word) or undoes(word):
        return False
    concept = mention.concept
    is_all_there = {concept.own(own) for own in mention.words} >= set(concept.anchors) - concept.learned
    return is_all_there and not vocabulary.is_plural(word)


def _is_idle(word: str, place: int, items: Sequence[Item]) -> bool:
    """Whether a strange word neither touches a mention nor fills a place where a variable could stand."""
    if _may_narrow_or_undo(word) or undoes(word):
        return False

    def matters(item: Item) -> bool:
        if isinstance(item, Mention) or not item.islower():
            return True
        return vocabulary.is_function(item) and item not in DETERMINERS | AUXILIARIES | ADVERBS

    *_, earlier, previous = [",", ",", *filter(matters, items[:place])]
    following = next((item for item in items[place + 1 :] if item not in DETERMINERS | {"of"}), "")
    if previous == "of" and isinstance(earlier, Mention) and earlier.named and items[place - 1] != "the":
        return all(mention.named for mention in mentions(items[place : place + 5]))  # it only fills out a name
    # In "among trucks that stalled" the trucks are all that there is, while "nurses who" may be some of the people.
    if previous in ("AMONG", "for", "of") and items[place + 1 : place + 2] in (["that"], ["where"], ["which"]):
        return closest_pair([word], ["people", "patients", "workers"]) < _NEEDED_AND_RELATED
    # What is supposed is the same whatever it takes the place of: "had she gone by bus rather than by tram".
    if previous == "THAN" and isinstance(earlier, Mention) and not mentions(items[place : place + 2]):
        return "would" in items and {"PROB", "LIKELY", "MORE", "LESS", "RAISES", "LOWERS"}.isdisjoint(items)
    is_in_an_aside = previous in (",", "(", ":", "what", "i", "we", "you")
    return is_in_an_aside and not isinstance(following, Mention) and following not in ("PROB", "EFFECT")
