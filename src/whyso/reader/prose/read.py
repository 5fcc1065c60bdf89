"""Free wording in, a reading out. Every sentence is used or set aside, or else the text is declined."""

import re
from dataclasses import replace

from whyso.problem.answer import Step
from whyso.reader.coherence import check_coherent
from whyso.reader.prose import question, remarks, vocabulary
from whyso.reader.prose.cells import concepts
from whyso.reader.prose.concepts import Concept, Mention
from whyso.reader.prose.doubts import check_story
from whyso.reader.prose.faults import Declined, NotUnderstood, blaming
from whyso.reader.prose.graph_questions import GRAPH_CUES, GraphQuery, graph_query, is_about_the_graph
from whyso.reader.prose.layout import Sentence, layout_of
from whyso.reader.prose.learning import learn
from whyso.reader.prose.predicates import has_predicate
from whyso.reader.prose.quantities import about_a_quantity, asked_of_a_quantity
from whyso.reader.prose.sorting import Sorted, is_question, sort
from whyso.reader.prose.spotting import mentions, spot
from whyso.reader.prose.story import Story, story_of
from whyso.reader.prose.wording import rewritten
from whyso.reader.prose.writing import Writer, note
from whyso.reader.reading import Asked, Option, Reading, SetsAsked, State

_MOST_SET_ASIDE = 5
_CORRELATION = re.compile(
    r"^(?:(?:among|for|in|within|looking at) (?P<group>[\w ]+?)(?: , that is , [\w ]+)? , )?(?:the correlation (?:between|of) )?(?P<first>[\w ]+?) (?:and|with) (?P<second>[\w ]+?) (?:are|is|show|have|correlate)\b"
)
_ASKS_ONLY_WHETHER = re.compile(r"\b(?:affects?|influences?|causes?|(?:effect|influence|impact|bearing) on)\b")


def read_prose(text: str) -> Reading:
    """Raises Declined."""
    layout = layout_of(text)
    parts = sort(layout.sentences)
    story = story_of(parts, layout.figures)
    check_story(story)
    wording = " ".join(dict.fromkeys(sentence.text for sentence in parts.questions))
    correlated = [_correlation(sentence, story) for sentence in parts.correlations]
    if len(story.cast.concepts) < 2 and not story.cells:
        raise Declined(wording, "the text gives no facts that bear on it")
    asked = " ".join(sentence.line for sentence in parts.questions)
    quantity = re.search(
        r"\b(?:how (?:much|likely|large|big)|by how|what (?:is|would|fraction|share)|more (?:likely|probable|common)|less \w+|positive|negative|FORMULA(?!.*identif))\b",
        asked,
    )
    on_the_graph = (is_about_the_graph(asked) and not (quantity and story.cells)) or (
        not story.cells
        and not story.mechanisms
        and _ASKS_ONLY_WHETHER.search(asked)
        and not re.search(
            r"\b(?:would|had|treat\w+|direct|indirect|mediat\w+|probability|chance|average|positive\w*|negative\w*|how)\b",
            asked,
        )
    )
    reports, aside = _reports_and_asides(parts, story, bool(on_the_graph))
    with blaming(wording):
        if on_the_graph:
            graph = _about_the_graph(parts, story, correlated)
            writer = Writer(
                story,
                [
                    *graph.given,
                    *(Mention(concept) for concept in (graph.cause, graph.effect, *graph.first, *graph.second)),
                ],
            )
            reading = Reading(writer.variables, wording, _asked_of_the_graph(graph, writer))
        else:
            if correlated:
                raise Declined(parts.correlations[0].text, "a correlation cannot be used here; give probabilities")
            query = about_a_quantity(parts, reports, story, layout.figures)
            writer = Writer(
                story,
                [*query.effect, *query.given, *query.held, *filter(None, [query.cause]), *map(Mention, query.through)],
            )
            reading = Reading(writer.variables, wording, asked_of_a_quantity(query, writer, story))
        reading.steps.append(writer.glossary())
    writer.write(reading, parts)
    for sentence, pair in zip(parts.correlations, correlated, strict=True):
        reading.correlated += [frozenset(writer.names[concept] for concept in pair[:2])] * (len(pair) > 2)
        note(
            reading,
            sentence,
            "Read a correlation, which by itself shows neither that an effect is there nor that it is not.",
        )
    for sentence in reports:
        note(reading, sentence, "Read what was observed.")
    _write_assumptions(reading, parts, story, writer)
    reading.steps += [Step(step="set_aside", summary=why, text=sentence.text) for sentence, why in aside]
    reading.steps += [
        Step(step="set_aside", summary="Set aside a looser question.", text=s.text) for s in parts.preamble
    ]
    reading.guesses = list(dict.fromkeys(story.cast.guesses))
    check_coherent(reading)
    return reading


def _correlation(sentence: Sentence, story: Story) -> list[Concept]:
    """The two variables, and the one that the group was selected by."""
    cast = story.cast
    found = _CORRELATION.match(sentence.line)
    if found and not story.edges:
        with blaming(sentence.text):
            learn([tuple(name.split()) for name in found.groups() if name], cast)
    named = list(dict.fromkeys(concepts(mentions(spot(cast.joined(sentence.line).split(), cast)))))
    causes = {cause for _, (cause, _) in story.edges}
    if (
        story.edges
        and len(cast.concepts) == 3
        and len(causes) == 2
        and re.search(r"\b(?:among|for|in|within)\b", sentence.line)
    ):
        return sorted(cast.concepts, key=lambda concept: concept not in causes)
    if not found or len(named) != 2 + bool(found["group"]):
        raise Declined(sentence.text, "it is not clear what is correlated with what")
    return named[-2:] + named[:-2]


def _reports_and_asides(
    parts: Sorted, story: Story, on_the_graph: bool
) -> tuple[list[Sentence], list[tuple[Sentence, str]]]:
    reports, aside = (
        [],
        [(sentence, "Set aside a warning against an assumption, which is not made.") for sentence in parts.caveats],
    )
    aside += [(sentence, "Set aside somebody's opinion.") for sentence in parts.opinions]
    for sentence, why in parts.others:
        line = re.sub(
            r"(?: ,)? (?:and )?(?:that|which) is all (?:i|we) know.*|^all (?:i|we) know(?: about [\w ]+?)? is(?: that)?",
            "",
            sentence.line,
        )
        found = mentions(question.items_of(line, story.cast, cues=False))
        named = [mention for mention in found if mention.named or mention.pointer == "both"]
        if remarks.denies_a_trial(line) and not story.edges:
            raise Declined(sentence.text, "it suggests a confounder, without saying what that affects")
        if remarks.is_ignorance(line) and not re.search(r"\b(?:affects?|confound\w*|influences?|causes?)\b", line):
            known = re.split(r" (?:, but|but|;|, though|, and) ", line)[0]
            if (
                known != line
                and not remarks.is_ignorance(known)
                and concepts(mentions(question.items_of(known, story.cast, cues=False)))
            ):
                reports.append(replace(sentence, line=known))
            aside.append((sentence, "Set aside a remark that something is not known."))
        elif remarks.is_impression(line) and (story.edges or story.assigned):
            aside.append((sentence, "Set aside a remark on how the figures look."))
        elif (
            remarks.is_opinion(line)
            and (named or not remarks.may_bear(line))
            and not re.search(r"\b(?:says?|said|shows?) (?:positive|negative)", line)
        ):
            aside.append((sentence, "Set aside somebody's opinion."))
        elif not named and not remarks.may_bear(line) and len(line.split()) > 1:
            aside.append((sentence, "Set aside a sentence that names no variable, number or cause."))
        elif named and (on_the_graph or story.cells) and remarks.is_about_the_data(line):
            aside.append((sentence, "Set aside a remark on what was measured."))
        elif (
            named
            and any(map(vocabulary.is_verb, line.split()))
            and not re.search(
                r"\b(?:tends?|usually|often|always|more|less|most|affects?|causes?|because|if|unless|may|might|or|likely|only)\b",
                line,
            )
        ):
            if on_the_graph and (remarks.may_bear(line) or has_predicate(line) or len(named) > 1):
                raise Declined(sentence.text, why)
            if on_the_graph:
                aside.append((sentence, "Set aside a sentence that states no effect."))
            else:
                reports.append(replace(sentence, line=line))
        else:
            raise Declined(sentence.text, why)
    if len(aside) > _MOST_SET_ASIDE:
        raise Declined(aside[0][0].text, "too many sentences seem to have no bearing")
    return reports, aside


def _about_the_graph(parts: Sorted, story: Story, correlated: list[list[Concept]]) -> GraphQuery:
    cast = story.cast
    lines = [spot(rewritten(cast.joined(sentence.line), GRAPH_CUES).split(), cast) for sentence in parts.questions]
    asking = max(place for place, sentence in enumerate(parts.questions) if is_question(sentence.line) or not place)
    query = graph_query(lines, asking)
    if query.kind == "causes" and correlated and len(correlated[0]) > 2:
        query.given = [Mention(correlated[0][2])]
    return query


def _asked_of_the_graph(query: GraphQuery, writer: Writer) -> Asked:
    cause, effect = (State(writer.names[concept], 1) for concept in (query.cause, query.effect))
    first, second = (tuple(writer.names[concept] for concept in own) for own in (query.first, query.second))
    asked = Asked(query.kind, (effect,), cause, None, writer.states(query.given), first, query.direction, False, second)
    if query.purpose:
        return replace(asked, through=(), sets=SetsAsked(query.purpose, "", (Option("", first),) if first else ()))
    return replace(asked, compares_methods=query.compares_methods)


def _write_assumptions(reading: Reading, parts: Sorted, story: Story, writer: Writer) -> None:
    asked = reading.asked
    reading.effect_varies = bool(parts.varying)
    for sentence in parts.varying:
        note(reading, sentence, "Read that the effect is not the same for all.")
    for sentence in parts.constant + parts.one_way:
        if asked.cause is None:
            raise Declined(sentence.text, "it is not clear which effect it speaks of")
        cause, effect = asked.cause.variable, asked.effect[0].variable
        with blaming(sentence.text):
            line = (
                f"constant_effect({cause} -> {effect})"
                if sentence in parts.constant
                else _monotonic(sentence, reading, story, writer)
            )
        reading.assume.append(line)
        note(reading, sentence, "Read an assumption that the text makes.", line)


def _monotonic(sentence: Sentence, reading: Reading, story: Story, writer: Writer) -> str:
    """The numbers tell which way the cause works, and the sentence that it works only that way."""
    assert reading.asked.cause
    cause, effect = reading.asked.cause.variable, reading.asked.effect[0].variable
    if reading.asked.by:
        cause, effect = reading.asked.by, cause
    risks = {}
    for cell in story.cells:
        event, given = writer.states(cell.events), writer.states(cell.given + cell.imposed)
        if [s.variable for s in event] == [effect] and [s.variable for s in given] == [cause]:
            risks[given[0].value] = cell.figure.value if event[0].value else 1 - cell.figure.value
    named = {writer.names.get(concept) for concept in concepts(mentions(spot(sentence.line.split(), story.cast)))}
    if not named <= {cause, effect}:
        raise NotUnderstood("it is not clear which effect it speaks of")
    rises = len(risks) < 2 or risks[1] >= risks[0]
    return f"monotonic({reading.notation(State(cause, 1))} -> {reading.notation(State(effect, int(rises)))})"
