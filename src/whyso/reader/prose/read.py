"""Free wording in, a reading out. Every sentence is used or set aside, or else the text is declined."""

from contextlib import suppress
from dataclasses import replace

from whyso.problem.answer import Step
from whyso.reader.coherence import check_coherent
from whyso.reader.prose.accounting import check_all_is_accounted_for
from whyso.reader.prose.chances.filling import sole_outcome
from whyso.reader.prose.concepts import Mention
from whyso.reader.prose.doubts import check_story
from whyso.reader.prose.faults import NO_OUTLINE, Declined, NotUnderstood, blaming
from whyso.reader.prose.outline import draw_outline
from whyso.reader.prose.qualifiers import check_qualifiers
from whyso.reader.prose.questions.graph_questions import GRAPH_CUES, GraphQuery, graph_query, is_about_the_graph
from whyso.reader.prose.questions.quantities import about_a_quantity, asked_of_a_quantity
from whyso.reader.prose.sentences.asides import Leftovers, leftovers_of
from whyso.reader.prose.sentences.assumptions import write_assumptions
from whyso.reader.prose.sentences.correlations import Correlation, correlation_of
from whyso.reader.prose.sentences.remarks import any_of
from whyso.reader.prose.sentences.requests import is_question
from whyso.reader.prose.sentences.sorting import Sorted, sort
from whyso.reader.prose.spotting import spot
from whyso.reader.prose.story import Story, story_of
from whyso.reader.prose.text.layout import layout_of
from whyso.reader.prose.text.wording import rewritten
from whyso.reader.prose.writing import Writer, note
from whyso.reader.reading import Asked, Option, Reading, SetsAsked, State
from whyso.reader.statements import Unreadable

_OF_AN_AMOUNT = any_of(
    r"how (?:much|likely|large|big)|by how|what (?:is|would|fraction|share)",
    r"more (?:likely|probable|common)|less \w+|positive|negative|FORMULA(?!.*identif)",
    r"an? (?:higher|greater|lower|smaller) (?:chance|probability|risk|likelihood|rate)",
)
_THE_TWO = any_of(r"(?:they|the two)(?=(?: still| be| then| remain)* (?:independent|correlated|associated|related))")
_OF_AN_EFFECT = any_of(r"affects?|influences?|causes?|(?:effect|influence|impact|bearing) on")
_OF_MORE_THAN_WHETHER = any_of(
    r"would|had|how|treat\w+|direct|indirect|mediat\w+|probability|chance|average|positive\w*|negative\w*"
)


def read_prose(text: str) -> Reading:
    """Raises Declined."""
    with blaming(text):
        try:
            return _reading_of(text, in_outline=False)
        except Declined:
            with suppress(Unreadable, NotUnderstood):
                return _reading_of(text, in_outline=True)
            raise


def _reading_of(text: str, *, in_outline: bool) -> Reading:
    layout = layout_of(text)
    parts = sort(layout.sentences, in_outline=in_outline)
    if in_outline and not (parts.talk and parts.counted):
        raise NotUnderstood(NO_OUTLINE)
    story = story_of(parts, layout.figures)
    check_story(story)
    correlated = [correlation_of(sentence, story) for sentence in parts.correlations]
    on_the_graph = _asks_of_the_graph(parts, story)
    leftovers = leftovers_of(parts, story, on_the_graph=on_the_graph)
    wording = " ".join(dict.fromkeys(sentence.text for sentence in parts.questions))
    if len(story.cast.concepts) < 2 and not story.cells:
        raise Declined(wording, "the text gives no facts that bear on it")
    if correlated and not on_the_graph:
        raise Declined(correlated[0].sentence.text, "a correlation cannot be used here; give probabilities")
    with blaming(wording):
        if on_the_graph:
            graph = _about_the_graph(parts, story, correlated)
            ends = map(Mention, (graph.cause, graph.effect, *graph.first, *graph.second))
            writer = Writer(story, [*graph.given, *ends])
            asked = _asked_of_the_graph(graph, writer)
        else:
            query = about_a_quantity(parts, leftovers.reports, story, layout.figures)
            named = [*query.effect, *query.given, *query.held, *filter(None, [query.cause])]
            writer = Writer(story, [*named, *map(Mention, query.through)])
            asked = asked_of_a_quantity(query, writer, story)
        reading = Reading(writer.variables, wording, asked, steps=[writer.glossary()])
    writer.write(reading, parts)
    _write_correlations(reading, correlated, writer)
    write_assumptions(reading, parts, story, writer)
    _write_leftovers(reading, leftovers, parts)
    reading.guesses = list(dict.fromkeys(story.cast.guesses))
    reading.is_free = True
    if in_outline:
        draw_outline(reading, " . ".join(sentence.line for sentence in parts.talk), is_a_trial=bool(parts.trials))
        for sentence in parts.talk:
            note(reading, sentence, "Read in outline how the variables are linked.", reading.guesses[0])
    check_all_is_accounted_for(reading, layout.sentences, leftovers)
    check_qualifiers(asked, parts.questions, leftovers.reports, layout.sentences)
    check_coherent(reading)
    return reading


def _asks_of_the_graph(parts: Sorted, story: Story) -> bool:
    asked = " ".join(sentence.line for sentence in parts.questions)
    beside_names = " ".join(word for word in asked.split() if not any(word in own.sides for own in story.cast.concepts))
    if is_about_the_graph(beside_names if story.cells else asked) and not (story.cells and _OF_AN_AMOUNT.search(asked)):
        return True
    only_whether = bool(_OF_AN_EFFECT.search(asked)) and not _OF_MORE_THAN_WHETHER.search(asked)
    return only_whether and not story.cells and not story.mechanisms


def _about_the_graph(parts: Sorted, story: Story, correlated: list[Correlation]) -> GraphQuery:
    cast = story.cast
    cued = (rewritten(cast.joined(_with_the_two(sentence.line, story)), GRAPH_CUES) for sentence in parts.questions)
    lines = [spot(line.split(), cast) for line in cued]
    asking = max(place for place, sentence in enumerate(parts.questions) if is_question(sentence.line) or not place)
    query = graph_query(lines, asking, (story.assigned, sole_outcome(story.pairs)))
    if query.kind == "causes" and correlated and correlated[0].selected_by:
        query.given = [Mention(correlated[0].selected_by)]
    return query


def _with_the_two(line: str, story: Story) -> str:
    """Where the graph is two causes and their effect, "are they still independent" is about the causes."""
    causes = list(dict.fromkeys(cause for cause, _ in story.pairs))
    if len(causes) != 2 or len(story.cast.concepts) != 3 or len({effect for _, effect in story.pairs}) != 1:
        return line
    return _THE_TWO.sub(" and ".join(" ".join(cause.names[0]) for cause in causes), line)


def _asked_of_the_graph(query: GraphQuery, writer: Writer) -> Asked:
    cause, effect = (State(writer.names[concept], 1) for concept in (query.cause, query.effect))
    first, second = (tuple(writer.names[concept] for concept in own) for own in (query.first, query.second))
    asked = Asked(query.kind, (effect,), cause, None, writer.states(query.given), first, query.direction, False, second)
    if query.purpose:
        return replace(asked, through=(), sets=SetsAsked(query.purpose, "", (Option("", first),) if first else ()))
    return replace(asked, compares_methods=query.compares_methods)


def _write_correlations(reading: Reading, correlated: list[Correlation], writer: Writer) -> None:
    summary = "Read a correlation, which by itself shows neither that an effect is there nor that it is not."
    for correlation in correlated:
        if correlation.selected_by:
            reading.correlated.append(frozenset(writer.names[concept] for concept in correlation.pair))
        note(reading, correlation.sentence, summary)


def _write_leftovers(reading: Reading, leftovers: Leftovers, parts: Sorted) -> None:
    for sentence in leftovers.reports:
        note(reading, sentence, "Read what was observed.")
    asides = [*leftovers.asides, *((sentence, "Set aside a looser question.") for sentence in parts.preamble)]
    reading.steps += [Step(step="set_aside", summary=summary, text=sentence.text) for sentence, summary in asides]
