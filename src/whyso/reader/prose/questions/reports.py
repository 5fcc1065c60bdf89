"""Checks that all which a text tells of the case in question is used."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import pairwise

from whyso.reader.lexicon import word_set
from whyso.reader.phrases import stem
from whyso.reader.prose import vocabulary
from whyso.reader.prose.chances.cells import concepts
from whyso.reader.prose.chances.learning import conjuncts
from whyso.reader.prose.concepts import Cast, Concept, Mention
from whyso.reader.prose.faults import MAY_REPORT, Declined, NotUnderstood, unclear_state
from whyso.reader.prose.questions.asking import Query
from whyso.reader.prose.questions.question import is_whole, items_of
from whyso.reader.prose.questions.states import check_states, subject_of
from whyso.reader.prose.questions.strangers import undoes, unknown_words
from whyso.reader.prose.sentences import remarks
from whyso.reader.prose.sentences.sorting import Sorted
from whyso.reader.prose.spotting import Item, mentions
from whyso.reader.prose.story import Story
from whyso.reader.prose.text.layout import Sentence

_MOST_IN_A_REPORT = 3
_MAY_BE_OUTCOMES = word_set("stayed remained left lived worked landed held fell")
_CLAUSE_BREAK = re.compile(r" (?:[,;:()]|and|but|so|yet|then|who|before|after|until|though|although) ")
_TELLS_OF_ONE = re.compile(
    r"(?:.*\b(?:says?|said|claims?|thinks?|swears?|insists?) (?:that )?)?"
    r"(?:i|he|she|it|there|mine|ours|(?:this|that|my|his|her) \w+) "
)
_OF_THE_PAST = word_set("was were did had")
_HEDGES = word_set("may might could would should or perhaps maybe probably possibly seemed thought whether often")
_UNCLEAR = word_set("nothing against other others rest")
_POSSESSIVES = word_set("'s my his her our their")
_HAPPENED = word_set("occurred happened arisen appeared")
_RESTING = vocabulary.stems("stay remain sit lie")
_LINKING = word_set("is was are were am feels seems")
_OF_A_PERSON = re.compile(r"(?:he|she) ")
_SUBJECT = re.compile(r"(?:(?:the|this|that|my|our|his|her|one|\w+ 's) )?(\w+)")
_AS_BEFORE = word_set("still anyway ANYWAY")
_OF_ONE_PERSON = re.compile(r"(?:(?:my|our|this|mrs?|ms|dr) )?(\w+) (?:was|got|took|had|received)\b")
_OF_HIM_OR_HER = re.compile(r"\b(?:he|she|him|his|her|would(?: \w+){0,3} have)\b")
_ONLY_LOOKS = vocabulary.stems("see look check test find observe pick draw choose select know learn hear notice")


def check_report(items: Sequence[Item], cast: Cast, familiar: set[str]) -> None:
    """In a report, a strange word may say who or when, but not what became of a variable."""
    unknown = unknown_words(items, cast, familiar)
    if len(unknown) > _MOST_IN_A_REPORT or ":" in items[3:] or not _UNCLEAR.isdisjoint(items):
        raise NotUnderstood("it does not clearly report what happened")
    for word in unknown:
        subject = subject_of(items.index(word), items)
        if not word.isdigit() and ((subject and not is_whole(subject)) or undoes(word)):
            raise NotUnderstood(f'"{word}" is not a word that the facts use')
    for clause in conjuncts(items):
        is_an_event = any(isinstance(word, str) and vocabulary.is_verb(word) for word in clause[1:])
        is_denied = any(own.negated and not own.named for own in mentions(clause))
        if is_denied and (strange := [word for word in unknown if word in clause]):
            raise NotUnderstood(f'it is not clear whether it is "{strange[0]}" that is denied')
        is_of_a_person = clause[:2] in (("i", "am"), ("he", "is"), ("she", "is"), ("we", "are"))
        if (
            is_an_event
            and not is_of_a_person
            and not mentions(clause)
            and (strange := [word for word in unknown if word in clause])
        ):
            raise NotUnderstood(f'it is not clear which variable "{strange[0]}" speaks of')
    for joint, verb, following in zip(items, items[1:], [*items[2:], "."], strict=False):
        is_an_event = isinstance(verb, str) and vocabulary.is_past(verb) and bool(cast.telling([verb]))
        is_an_event |= following == "." and verb in _MAY_BE_OUTCOMES
        if joint in ("and", "but") and is_an_event and not isinstance(following, Mention):
            raise NotUnderstood(f'it is not clear which variable "{verb}" speaks of')
    _check_verbs(items)
    _check_predicates(items)
    check_states(items, familiar)


def _check_verbs(items: Sequence[Item]) -> None:
    """After "the dent comes out", "the dent stayed" names the variable and not its state."""
    for subject, verb in pairwise(items):
        if isinstance(subject, Mention) and subject.named and isinstance(verb, str) and stem(verb) in _RESTING:
            own = {stem(word) for name in subject.concept.names[:1] for word in name[1:] if vocabulary.is_verb(word)}
            if own - vocabulary.AUXILIARIES and stem(verb) not in own and len(subject.concept.sides) == 1:
                raise NotUnderstood(unclear_state(subject.concept.title, verb))


def _check_predicates(items: Sequence[Item]) -> None:
    """After "passes the audit", "the audit was never opened" has the noun, and denies something else of it."""
    for place, item in enumerate(items):
        if not (isinstance(item, Mention) and item.named and item.negated and item.concept.names):
            continue
        concept, name = item.concept, item.concept.names[0]
        verb = next((own for own in items[place + 1 :] if own not in vocabulary.AUXILIARIES), "")
        if not isinstance(verb, str) or not vocabulary.is_verb(verb) or stem(verb) in map(stem, name):
            continue
        copula = next((at for at, word in enumerate(name) if word in vocabulary.COPULAS), None)
        said = name[:1] if copula is None and vocabulary.is_verb(name[0]) else name[copula:] if copula else ()
        telling = {word for word in said if word in concept.anchors}
        if telling and telling.isdisjoint(map(concept.own, item.words)) and verb not in _HAPPENED:
            raise NotUnderstood(unclear_state(concept.title, f"not {verb}"))


def check_the_case(
    query: Query, words: Sequence[str], parts: Sorted, reports: Sequence[Sentence], story: Story
) -> None:
    """While a variable of the case is still open, any clause about the case that went unused may tell its state."""
    if not story.cells or (query.kind in ("effect", "direct", "indirect") and not reports):
        return
    known = concepts([*query.given, *(query.effect if query.kind != "supposition" else ())])
    if query.cause and query.kind != "supposition":
        known.append(query.cause.concept)
    unknown = set(story.cast.concepts) - {*known, *(concept for _, concept in story.hidden)}
    if not unknown:
        return
    is_open = query.kind == "supposition" and query.effect[0].concept in unknown
    if (
        is_open
        and query.cause
        and query.cause.concept in known
        and "have" in words
        and not _AS_BEFORE.isdisjoint(words)
    ):
        raise NotUnderstood("it seems to take the outcome as known, and nothing says what it was")
    personal = [own for own in _passed_over(parts, reports) if _OF_A_PERSON.match(own.line) and query.given]
    unread = _about_the_case(parts, reports, story) if "have" in words else []
    for sentence in [*reports, *personal, *unread] if is_open else ():
        for clause in _CLAUSE_BREAK.split(sentence.line):
            if event := _unplaced_event(items_of(clause, story.cast, cues=False)):
                raise Declined(sentence.text, f'it is not clear which variable "{event}" speaks of')
    for sentence in _passed_over(parts, reports):
        if any(_tells_of(clause, unknown, story.cast) for clause in _CLAUSE_BREAK.split(sentence.line)):
            raise Declined(sentence.text, MAY_REPORT)


def cases_among_the_trials(parts: Sorted, story: Story) -> list[Sentence]:
    """ "Jo was on placebo and relapsed" has the words of a trial, and tells of one case."""

    def is_a_case(sentence: Sentence) -> bool:
        subject = _OF_ONE_PERSON.match(sentence.line)
        if not subject or "#" in sentence.line or story.cast.owners(subject[1]) or story.cast.is_light(subject[1]):
            return False
        named = concepts(own for own in mentions(items_of(sentence.line, story.cast, cues=False)) if own.named)
        is_asked_of = any(_OF_HIM_OR_HER.search(own.line) for own in parts.questions)
        return is_asked_of and (len(named) > 1 or (bool(named) and sentence is not parts.trials[0]))

    cases = list(filter(is_a_case, parts.trials))
    parts.trials[1:] = [sentence for sentence in parts.trials[1:] if sentence not in cases]
    return cases


def presupposed(items: Sequence[Item]) -> list[Mention]:
    """ "Her rash would not have occurred" says that it did."""
    return [
        replace(item, negated=False)
        for place, item in enumerate(items[1:], 1)
        if isinstance(item, Mention) and item.named and items[place - 1] in _POSSESSIVES
        if items[place + 1 : place + 3] == ["would", "have"] and not _HAPPENED.isdisjoint(items[place + 3 : place + 4])
    ]


def is_plainly_past(line: str) -> bool:
    """Whether it tells what happened, with no hedge and as nobody's mere view."""
    words = line.split()
    is_hedged = not _HEDGES.isdisjoint(words) or remarks.is_opinion(line) or remarks.is_ignorance(line)
    return any(map(_is_past, words)) and not is_hedged


def _is_past(item: Item) -> bool:
    words = [item] if isinstance(item, str) else item.words
    return any(vocabulary.is_past(word) or word in _OF_THE_PAST for word in words)


def _unplaced_event(clause: Sequence[Item]) -> str:
    """The word of a clause that tells how things went, and names no variable."""
    if "successfully" in clause:
        return "successfully"
    if any(mention.named or mention.pointer == "both" for mention in mentions(clause)):
        return ""
    words = [word for word in clause if isinstance(word, str)]
    for word, following in pairwise([*words, ""]):
        is_an_event = (vocabulary.is_past(word) or word in _MAY_BE_OUTCOMES) and stem(word) not in _ONLY_LOOKS
        if is_an_event:
            return word
        if (
            word in _LINKING
            and following.isalpha()
            and following not in vocabulary.DETERMINERS | vocabulary.PREPOSITIONS
        ):
            return following
    return ""


def _passed_over(parts: Sorted, reports: Sequence[Sentence]) -> Iterable[Sentence]:
    empty = [sentence for sentence, own in parts.structures if not (own.links or own.hidden or own.nodes)]
    used = {report.text for report in reports}
    return [*empty, *parts.opinions, *(sentence for sentence, _ in parts.others if sentence.text not in used)]


def _about_the_case(parts: Sorted, reports: Sequence[Sentence], story: Story) -> list[Sentence]:
    """Unused sentences on one of the things that are counted, or on the past once the scene has been set."""

    def may_be(sentence: Sentence) -> bool:
        subject = _SUBJECT.match(sentence.line)
        is_of_one = bool(subject and stem(subject[1]) in story.cast.units and not vocabulary.is_plural(subject[1]))
        is_late = not reports and all(sentence.text != own.text for own in parts.opening)
        return (is_of_one and not remarks.is_ignorance(sentence.line)) or (is_late and is_plainly_past(sentence.line))

    return list(filter(may_be, _passed_over(parts, reports)))


def _tells_of(clause: str, unknown: set[Concept], cast: Cast) -> bool:
    if not _TELLS_OF_ONE.match(clause) or remarks.is_ignorance(clause) or remarks.is_causal(clause):
        return False
    items = items_of(clause, cast, cues=False)
    return any(map(_is_past, items)) and any(own.named and own.concept in unknown for own in mentions(items))
