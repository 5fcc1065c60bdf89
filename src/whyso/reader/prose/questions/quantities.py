"""Reads a question about a probability or an effect, with the reports that go with it."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import replace
from fractions import Fraction

from whyso.reader.phrases import stem
from whyso.reader.prose.chances.cells import concepts
from whyso.reader.prose.chances.filling import last_effects
from whyso.reader.prose.concepts import Cast, Concept, Mention
from whyso.reader.prose.doubts import check_query
from whyso.reader.prose.faults import Declined, NotUnderstood, blaming
from whyso.reader.prose.questions import strangers
from whyso.reader.prose.questions.asking import Query, query_of
from whyso.reader.prose.questions.question import items_of, reported
from whyso.reader.prose.questions.reports import (
    cases_among_the_trials,
    check_report,
    check_the_case,
    is_plainly_past,
    presupposed,
)
from whyso.reader.prose.questions.roles import Part, parts_of
from whyso.reader.prose.questions.setting import setting_of
from whyso.reader.prose.questions.states import check_shared_nouns
from whyso.reader.prose.questions.synonyms import SEE
from whyso.reader.prose.sentences.requests import is_question
from whyso.reader.prose.sentences.sorting import Sorted
from whyso.reader.prose.spotting import Item, mentions
from whyso.reader.prose.story import Story
from whyso.reader.prose.text.figures import Figure
from whyso.reader.prose.text.layout import Sentence
from whyso.reader.prose.writing import Writer
from whyso.reader.reading import Asked, State

_MOST_GUESSES = 2  # about the words of one question
_RESTATES = re.compile(r"(?:that is|in other words|put|specifically|more precisely|i mean)\b")
_IS_SET = re.compile(r"\b(?:is|are) (?:now |then )?(?:pinned|clamped|forced|(?:set|held|fixed|kept) (?:at|to))\b")
_MAY_BE_SET = re.compile(
    r"\b(?:pinned|clamped|forced)\b|^(?:now )?we (?:force|pin|clamp|.*\b(?:every\w*|all|nobody))\b"
)
_SPAN = re.compile(r" (?:within|after|at|by|in) (\d+ (?:minute|hour|day|week|month|year))s?\b")
_OPENS_WITH_A_REPORT = re.compile(
    r"((?:it|s?he|i|we|mine|ours?|my|this|the) [a-z' ]+) [,:] (?:so )?(?=what |how |is it )"
)
_LEFT_AS_IT_IS = re.compile(r"(?:HOLD|left) (?:[a-z]+ )*(?:HELD|fixed) (?:[,?]|AMOUNT|what|would|does)")
_OF_NEWS = re.compile(rf"\b{SEE}\b")
_THRESHOLD = re.compile(r"(?:ABOVE|BELOW) (?:#(\d+)|POINTS([\d.]+))")


def about_a_quantity(parts: Sorted, reports: list[Sentence], story: Story, figures: list[Figure]) -> Query:
    _set_aside_preamble(parts, story.cast)
    reports += cases_among_the_trials(parts, story)
    reports = [*reports, *_take_opening_reports(parts, story.cast)]
    of_the_facts = set(story.cast.guesses)
    found, words, guessed = _read(parts, reports, story)
    if len(set(story.cast.guesses) - of_the_facts) > _MOST_GUESSES:
        raise NotUnderstood("too many of its words are not those that the facts use")
    if story.screening and not {"PPV", "NPV"}.isdisjoint(words):
        test, negated = story.screening, "NPV" in words
        condition, result = Mention(test.condition, negated=negated), Mention(test.positive, negated=negated)
        return Query("probability", [condition], given=[result], wants_number=True)
    adjusted = [part.mention.concept for part in found if part.role == "adjusted"]
    found = [part for part in found if part.role != "adjusted"]
    query = query_of(found, words, _threshold(words, figures), setting_of(parts, story, words))
    if not story.screening:  # the facts of a test may leave it to the question to name what is tested for
        strangers.check_the_outcome_is_not_guessed(query.effect, guessed)
    _settle_what_stays(query, words, story)
    check_query(query, words, story)
    _check_order(query, story)
    check_the_case(query, words, parts, reports, story)
    if "ADJUSTED" in words:
        _check_adjusted(query, adjusted, story)
    if not {"HELPS", "HARMS"}.isdisjoint(words) and query.direction:
        better = "higher" if (query.direction > 0) == ("HELPS" in words) else "lower"
        story.cast.guesses.append(f'A {better} chance of "{query.effect[0].concept.title}" is the better result.')
    if "UNHARMED" in words:
        story.cast.guesses.append(f'The question asks about the opposite of "{query.effect[0].concept.title}".')
    if len(story.cast.concepts) == 1:  # small words that this reader passes over would be all that there is to it
        raise NotUnderstood("it is not clear how it differs from what is stated")
    return query


def _threshold(words: Sequence[str], figures: list[Figure]) -> str:
    found = _THRESHOLD.findall(" ".join(words))
    if len(found) > 1:
        raise NotUnderstood("it compares with two figures")
    in_percent = any("%" in figures[int(place)].written for place, _ in found if place)
    if in_percent and re.search("by (?:ABOVE|BELOW)", " ".join(words)):
        raise NotUnderstood("it is not clear whether the change is in points or in proportion")
    return "".join(str(figures[int(place)].value if place else Fraction(points) / 100) for place, points in found)


def _set_aside_preamble(parts: Sorted, cast: Cast) -> None:
    """A loose question, such as "Should I worry?", often comes with the exact one."""

    def is_loose(sentence: Sentence) -> bool:
        items = items_of(sentence.line, cast)
        cues = {item for item in items if isinstance(item, str) and item.isupper()} - {"SEEN", "MORE", "AMONG"}
        return sentence.line.endswith("?") and not cues and len(concepts(mentions(items))) < 2

    loose = list(filter(is_loose, parts.questions))
    if any(is_question(sentence.line) for sentence in parts.questions if sentence not in loose):
        parts.questions[:] = [sentence for sentence in parts.questions if sentence not in loose]
        parts.preamble += loose


def _take_opening_reports(parts: Sorted, cast: Cast) -> list[Sentence]:
    """Parts "It beeped at one" from "It beeped at one, so how likely is ...?"."""
    taken = []
    for place, sentence in enumerate(parts.questions):
        opening = _OPENS_WITH_A_REPORT.match(sentence.line)
        items = items_of(opening[1], cast) if opening else []
        has_cues = any(isinstance(item, str) and item.isupper() for item in items)
        if opening and not has_cues and any(own.named for own in mentions(items)) and is_plainly_past(opening[1]):
            taken.append(replace(sentence, line=opening[1]))
            parts.questions[place] = replace(sentence, line=sentence.line[opening.end() :])
    return taken


def _stems(sentences: Iterable[Sentence]) -> set[str]:
    return {stem(word) for sentence in sentences for word in sentence.line.split()}


def _read(parts: Sorted, reports: list[Sentence], story: Story) -> tuple[list[Part], list[str], dict[str, str]]:
    """The mentions of the reports and of the question, the question's other words, and the guessed synonyms."""
    cast = story.cast
    statements = [*parts.counted, *parts.trials, *parts.one_way, *(s for s, _ in (*parts.structures, *parts.rules))]
    others = [*(sentence for sentence, _ in parts.others), *parts.caveats, *parts.opinions]
    stated, scene = _stems(statements), _stems(others)
    counted = [word for cell in story.cells for mention in cell.mentions for word in mention.words]
    questions = [strangers.respelled(_without_the_span(own.line, statements), counted, cast) for own in parts.questions]

    def asking() -> list[list[Item]]:
        return [items_of(line, cast) for line in questions]

    def reporting() -> list[list[Item]]:
        return [items_of(own.line, cast, cues=False) for own in reports]

    asked, told = asking(), reporting()
    if not story.pairs and strangers.learn_mediators(asked, cast, stated):
        asked, told = asking(), reporting()
    ends = last_effects(story.pairs)
    if strangers.learn_the_cause(asked, cast, [sentence.line for sentence in (*statements, *others)]):
        asked, told = asking(), reporting()
    if strangers.learn_general_words(asked + told, cast):
        asked, told, guessed = asking(), reporting(), {}
    elif guessed := strangers.learn_synonyms(asked + told, cast, stated, ends):
        asked, told = asking(), reporting()
    found: list[Part] = []
    for sentence, items in zip(reports, told, strict=True):
        with blaming(sentence.text):
            check_report(items, cast, stated)
            told_of = reported(items)
            is_set = bool(story.cells) and _is_an_intervention(sentence.line, told_of)
        found += [Part(own, "set", "SET", -1) if is_set else Part(own, "given", "report", -1) for own in told_of]
    for place, items in enumerate(asked):
        strangers.check_question(items, cast, stated | _stems(reports), scene)
        found += parts_of(items, place, cast)
        found += [Part(own, "given", "report", -1) for own in presupposed(items)] if story.cells else []
    _check_it_is_one(parts.questions, asked)
    check_shared_nouns([part.mention for part in found if part.mention.named], [own.line for own in statements])
    words = [item for items in asked for item in (*items, ".") if isinstance(item, str)]
    # "Then I find out that ... Does that raise ...?"
    is_of_the_news = words[:2] in (["does", "that"], ["does", "this"]) and reports and _OF_NEWS.search(reports[-1].line)
    return found, [*words, "SEEN"] if is_of_the_news else words, guessed


def _without_the_span(line: str, statements: Sequence[Sentence]) -> str:
    """Drops "within 30 days", where that is the one span of time that the facts have."""
    spans = {span[1] for sentence in statements for span in _SPAN.finditer(sentence.line)}
    return _SPAN.sub(lambda span: "" if spans == {span[1]} else span[0], line)


def _is_an_intervention(line: str, told: list[Mention]) -> bool:
    """Whether a report is like "The dose is pinned at high", which tells what is done and not what is seen."""
    if _IS_SET.search(line) and len(told) == 1:
        return True
    if _IS_SET.search(line) or _MAY_BE_SET.search(line):
        raise NotUnderstood("it is not clear whether this is set or only seen")
    return False


def _check_it_is_one(questions: Sequence[Sentence], asked: Sequence[Sequence[Item]]) -> None:
    def is_whole(sentence: Sentence, items: Sequence[Item]) -> bool:
        named = concepts(mentions(items))
        return sentence.line.endswith("?") and (len(named) > 1 or (bool(named) and "PROB" in items))

    if questions[1:] and _RESTATES.match(questions[0].line) and not is_question(questions[0].line):
        raise Declined(questions[0].text, "it is not clear whether it is a fact or part of the question")
    if sum(map(is_whole, questions, asked)) > 1 and not any(_RESTATES.match(own.line) for own in questions):
        raise NotUnderstood("it asks two questions")


def _settle_what_stays(query: Query, words: Sequence[str], story: Story) -> None:
    """ "With the mediator left as it was" names no state to hold it at, and asks for the natural direct effect."""
    staying = [own.concept for own in query.held if own.is_bare]
    if not staying or not query.cause or not story.cells or not _LEFT_AS_IT_IS.search(" ".join(words)):
        return
    are_mediators = all((query.cause.concept, own) in story.pairs for own in staying)
    if not are_mediators or query.kind != "effect" or query.given or len(staying) < len(query.held):
        raise NotUnderstood(f'it is not clear at which state "{staying[0].title}" is held')
    query.kind, query.through, query.held = "direct", staying, []


def _check_order(query: Query, story: Story) -> None:
    """An effect on a cause of the cause is seldom asked for, so it must be asked for in so many words."""
    effect = query.effect[0]
    if query.cause and query.kind != "association" and (effect.concept, query.cause.concept) in story.pairs:
        rivals = [concept for concept in story.cast.concepts if concept is not effect.concept]
        is_ambiguous = bool(effect.words) and any(all(map(rival.own, effect.words)) for rival in rivals)
        if is_ambiguous or query.kind in ("direct", "indirect"):
            raise NotUnderstood("it is not clear which is the cause and which the outcome")


def _check_adjusted(query: Query, adjusted: list[Concept], story: Story) -> None:
    """An effect "adjusting for age" is simply the effect, where age is all that affects the cause."""
    cause = query.cause.concept if query.cause and query.kind == "effect" else None
    if not adjusted or set(adjusted) != {parent for parent, child in story.pairs if child is cause}:
        raise NotUnderstood("it is not clear that adjusting for this gives an effect; ask for the effect itself")


def asked_of_a_quantity(query: Query, writer: Writer, story: Story) -> Asked:
    ends = [mention for mention in (query.cause, *query.effect) if mention]
    if query.cause and any(mention.concept.states for mention in ends):
        raise NotUnderstood("an effect is read only between variables with two states")
    unranked = tuple(writer.names[mention.concept] for mention in ends if _names_no_state(mention))
    if unranked and query.kind not in ("effect", "direct", "indirect"):
        raise NotUnderstood(f'it is not clear which state of "{writer.variables[unranked[0]].title}" is meant')

    def meant(mention: Mention) -> State:
        """Where no word says which of two states is more, it is the one that is mentioned second."""
        state = writer.state(mention)
        stated = [m.value for cell in story.cells for m in cell.mentions if m.concept is mention.concept]
        return state._replace(value=list(dict.fromkeys(stated))[-1]) if state.variable in unranked and stated else state

    return Asked(
        query.kind,
        tuple(map(meant, query.effect)),
        meant(query.cause) if query.cause else None,
        writer.state(query.instead) if query.instead and query.kind == "supposition" else None,
        writer.states(query.given),
        tuple(writer.names[concept] for concept in query.through),
        query.direction,
        query.wants_number,
        unranked=unranked,
        held=writer.states(query.held),
        wants_change=query.wants_change,
        end=query.end,
        threshold=query.threshold,
        or_equal=query.or_equal,
        scale=query.scale,
        by=writer.names[story.assigned] if query.compliers and story.assigned else "",
    )


def _names_no_state(mention: Mention) -> bool:
    concept = mention.concept
    return mention.is_bare and not concept.ranked and concept.learned.isdisjoint(map(concept.own, mention.words))
