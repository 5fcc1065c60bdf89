"""Reads a question about a probability or an effect, with the reports that go with it."""

import re

from whyso.reader.phrases import stem
from whyso.reader.prose import question
from whyso.reader.prose.asking import Query, Setting, query_of
from whyso.reader.prose.cells import concepts
from whyso.reader.prose.concepts import Cast, Mention
from whyso.reader.prose.doubts import check_query
from whyso.reader.prose.faults import NotUnderstood, blaming
from whyso.reader.prose.figures import Figure
from whyso.reader.prose.layout import Sentence
from whyso.reader.prose.roles import Part, parts_of
from whyso.reader.prose.sorting import Sorted, is_question
from whyso.reader.prose.spotting import Item, mentions, spot
from whyso.reader.prose.story import Story
from whyso.reader.prose.writing import Writer
from whyso.reader.reading import Asked, State


def _setting(parts: Sorted, story: Story) -> Setting:
    edges = story.pairs
    edges += (
        [(g, e) for cell in story.cells for g in concepts(cell.given + cell.imposed) for e in concepts(cell.events)]
        if not edges
        else []
    )
    causes, effects = ({edge[end] for edge in edges} for end in (0, 1))
    ends = effects - causes
    outcome = next(iter(ends)) if len(ends) == 1 else None
    treatment = story.assigned or (next(iter(causes)) if len(causes) == 1 else None)
    # Where an effect's cause goes unnamed: what the text assumes it of, or else the one cause that nothing affects.
    assumed = [
        c for own in parts.constant for c in concepts(mentions(spot(own.line.split(), story.cast))) if c is not outcome
    ]
    roots = list(causes - effects - {concept for _, concept in story.hidden})
    asked = " ".join(sentence.line for sentence in parts.questions)
    if not re.search(r"direct|nde|nie|through|via", asked) and len(causes) > 1:
        roots = [
            cause
            for cause in causes & effects
            if len(causes) == 2
            and (cause, outcome) in edges
            and (roots[:1] and (roots[0], outcome) in edges)
            and cause.title in ("X", "T", "A", "treatment")
        ]
    implied = assumed[0] if len(assumed) == 1 else roots[0] if len(roots) == 1 and not story.hidden else None
    if story.screening:
        treatment, outcome = story.screening.positive, story.screening.condition
    inputs = [part for way in story.mechanisms[-1].ways for part in way] if story.mechanisms else []
    return Setting(treatment, outcome, inputs, implied, bool(story.assigned) or len(story.cast.concepts) == 2)


def _set_aside_preamble(parts: Sorted, cast: Cast) -> None:
    """A loose question, such as "Should I worry?", often comes with the exact one."""

    def is_loose(sentence: Sentence) -> bool:
        items = question.items_of(sentence.line, cast)
        cued = any(isinstance(item, str) and item.isupper() and item not in ("SEEN", "MORE", "AMONG") for item in items)
        return sentence.line.endswith("?") and not cued and len(concepts(mentions(items))) < 2

    loose = list(filter(is_loose, parts.questions))
    if any(is_question(sentence.line) for sentence in parts.questions if sentence not in loose):
        parts.questions[:] = [sentence for sentence in parts.questions if sentence not in loose]
        parts.preamble += loose


def about_a_quantity(parts: Sorted, reports: list[Sentence], story: Story, figures: list[Figure]) -> Query:
    cast, setting = story.cast, _setting(parts, story)
    _set_aside_preamble(parts, cast)
    understood = [
        *parts.counted,
        *parts.trials,
        *parts.one_way,
        *(s for s, _ in parts.structures),
        *(s for s, _ in parts.rules),
        *reports,
    ]
    familiar = {stem(word) for sentence in understood for word in sentence.line.split()}
    stated = {stem(word) for sentence in understood if sentence not in reports for word in sentence.line.split()}

    def read() -> tuple[list[list[Item]], list[list[Item]]]:
        return [question.items_of(own.line, cast) for own in parts.questions], [
            question.items_of(own.line, cast, cues=False) for own in reports
        ]

    asking, reporting = read()
    if not story.edges and not story.mechanisms and question.learn_mediators(asking, cast, stated):
        asking, reporting = read()
    if question.learn_synonyms(asking + reporting, cast, stated):
        asking, reporting = read()
    found: list[Part] = []
    for sentence, items in zip(reports, reporting, strict=True):
        with blaming(sentence.text):
            question.check_report(items, cast, stated)
        found += [Part(mention, "given", "report", -1) for mention in question.reported(items)]
    for place, items in enumerate(asking):
        question.check_question(items, cast, familiar)
        found += parts_of(items, place, cast)
    words = [word for items in asking for word in (*(item for item in items if isinstance(item, str)), ".")]
    if sum(
        sentence.line.endswith("?") and len(concepts(mentions(items))) > 1
        for sentence, items in zip(parts.questions, asking, strict=True)
    ) > 1 and not any(
        re.match(r"(?:that is|in other words|put|specifically|more precisely|i mean)\b", own.line)
        for own in parts.questions
    ):
        raise NotUnderstood("it asks two questions")
    if story.screening and not {"PPV", "NPV"}.isdisjoint(words):
        condition, result = (
            Mention(own, negated="NPV" in words) for own in (story.screening.condition, story.screening.positive)
        )
        return Query("probability", [condition], given=[result], wants_number=True)
    threshold = re.search(r"(?:ABOVE|BELOW) #(\d+)", " ".join(words))
    query = query_of(found, words, str(figures[int(threshold[1])].value) if threshold else "", setting)
    check_query(query, words, story)
    return query


def asked_of_a_quantity(query: Query, writer: Writer, story: Story) -> Asked:
    if any(mention.concept.states for mention in (*query.effect, query.cause) if mention and query.cause):
        raise NotUnderstood("an effect is read only between variables with two states")
    ends = [mention for mention in (query.cause, *query.effect) if mention]
    unranked = tuple(
        writer.names[m.concept]
        for m in ends
        if m.is_bare and not m.concept.ranked and not m.concept.learned.intersection(map(m.concept.own, m.words))
    )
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
        scale=query.scale,
        by=writer.names[story.assigned] if query.compliers and story.assigned else "",
    )
