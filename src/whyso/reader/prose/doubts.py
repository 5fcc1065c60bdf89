"""Signs that a text was misread, though every part of it found a place."""

import re
from collections import Counter
from collections.abc import Collection
from dataclasses import replace
from itertools import pairwise

from whyso.reader.lexicon import word_set
from whyso.reader.meaning import closeness
from whyso.reader.prose import vocabulary
from whyso.reader.prose.chances.cells import Cell, concepts
from whyso.reader.prose.chances.settings import OF_EVERYONE
from whyso.reader.prose.concepts import Concept, Mention, is_level
from whyso.reader.prose.faults import Declined, NotUnderstood
from whyso.reader.prose.questions.asking import Query
from whyso.reader.prose.story import Story

_SYNONYMS = 0.6  # a cosine of the encoder
_ROUNDING = 0.02
_MOST_UNLINKED = 4
_GIVES_WAY = re.compile(r"\b(?:break|broke|burn|shut|melt|collaps)\w* down\b")
_OF_A_CHANGE = word_set("would CHANGES RAISES LOWERS IMPROVES EFFECT SET BECAUSE UPPER LOWER HOLD")


def check_story(story: Story) -> None:
    _check_all_are_linked(story)
    _check_names(story)
    _check_hidden_causes(story)
    _check_directions(story)
    _check_inputs(story)
    _check_sums(story)
    _check_rows(story)
    _check_contrasts(story)
    _check_words(story)
    _check_borrowed_words(story)
    _check_levels(story)


def _check_all_are_linked(story: Story) -> None:
    for cell in story.cells if story.edges or story.mechanisms else ():
        if stray := next((concept for concept in concepts(cell.mentions) if not concept.graphed), None):
            raise Declined(cell.sentence.text, f'nothing says how "{stray.title}" is linked to the rest')


def _check_names(story: Story) -> None:
    """A sentence on how the data came about, or on two things at once, is no name of one variable."""
    for cell in story.cells:
        if any(word.startswith("random") for concept in concepts(cell.mentions) for word in concept.sides):
            raise Declined(cell.sentence.text, "it is not clear what was left to chance, and what was counted")
    for sentence, pair in story.edges:
        for concept in pair:
            if "causes" in concept.title.split()[1:-1] or concept.title == "confounding":
                raise Declined(sentence.text, f'"{concept.title}" does not look like the name of a variable')
    for mechanism in story.mechanisms:
        named = [way for own in story.mechanisms if own.sentence.text == mechanism.sentence.text for way in own.ways]
        if sum(map(len, named)) == 1 and re.match(r"(?:either|both|each|any) ", mechanism.sentence.line):
            raise Declined(mechanism.sentence.text, "it seems to speak of several causes, and names one")


def _check_hidden_causes(story: Story) -> None:
    """An effect of a hidden cause that nothing else speaks of may be another variable under a second name."""
    for sentence, concept in story.hidden if story.cells else ():
        effects = [effect for cause, effect in story.pairs if cause is concept]
        for effect in effects if len(effects) == 2 else ():
            if not effect.described and sum(effect in pair for pair in story.pairs) == 1:
                raise Declined(sentence.text, f'it is not clear whether "{effect.title}" is one of the other variables')


def _check_directions(story: Story) -> None:
    """People seldom give both the chance of A by B and that of B by A, unless as formulas."""
    seen = set()
    for cell in story.cells:
        pairs = {(given, event) for given in concepts(cell.given) for event in concepts(cell.events)}
        if "FORMULA" not in cell.sentence.line and any(pair[::-1] in seen for pair in pairs):
            raise Declined(cell.sentence.text, "it is not clear which is the event and which the condition")
        seen |= pairs


def _check_inputs(story: Story) -> None:
    """Beside a rule, the chance of one of its inputs is seldom given by another input or by its outcome."""
    inputs = {part.concept for mechanism in story.mechanisms for part in mechanism.inputs}
    roots = inputs - {effect for _, effect in story.pairs}
    for cell in story.cells:
        by_a_pronoun = roots.issuperset(concepts(cell.given)) and all(event.text == "it" for event in cell.events)
        is_of_an_input = roots.issuperset(concepts(cell.events)) and "FORMULA" not in cell.sentence.line
        if cell.given and (by_a_pronoun or is_of_an_input):
            raise Declined(cell.sentence.text, "it is not clear which is the event and which the condition")


def _check_sums(story: Story) -> None:
    """Where one sentence gives two states of a variable shares that cannot both hold, it was misread."""
    shares: dict[object, dict[int, Cell]] = {}
    for cell in story.cells:
        if len(cell.events) == 1 and cell.operator == "=" and "FORMULA" not in cell.sentence.line:
            event = cell.events[0]
            key = event.concept, frozenset((m.concept, m.value) for m in cell.given + cell.imposed)
            shares.setdefault(key, {})[event.value] = cell
    for own in shares.values():
        first, *_, last = [*own.values()] * 2
        two_states = len(own) == 2 and not first.events[0].concept.states
        plainly_denied = first.sentence is not last.sentence and "not" in last.sentence.line.split()
        if two_states and abs(first.figure.value + last.figure.value - 1) > _ROUNDING and not plainly_denied:
            why = f"{first.figure.written} and {last.figure.written} seem to be of opposite events"
            raise Declined(last.sentence.text, why)


def _check_rows(story: Story) -> None:
    """The figures that one sentence gives for one event are nearly always by the same variables."""
    shapes: dict[object, set[Concept]] = {}
    for cell in story.cells:
        if cell.given and 0 < cell.figure.value < 1 and "FORMULA" not in cell.sentence.line:
            by = set(concepts(cell.given))
            first = shapes.setdefault((cell.sentence.text, frozenset(concepts(cell.events))), by)
            if first != by and not first.isdisjoint(by):
                raise Declined(cell.sentence.text, "it is not clear which conditions go with which figure")


def _check_contrasts(story: Story) -> None:
    """A figure that is set against "the rest" is of a group, though no word of it was taken for one."""
    for first, second in pairwise(story.cells):
        is_parallel = first.sentence is second.sentence and concepts(first.events) == concepts(second.events)
        is_of_the_rest = len(second.given) == 1 and second.given[0].negated and not first.given + first.imposed
        if is_parallel and is_of_the_rest and not OF_EVERYONE.search(first.sentence.line):
            raise Declined(first.sentence.text, f"it is not clear which group {first.figure.written} is about")


def _check_words(story: Story) -> None:
    """Two phrases that are taken for one state may not differ as "knee pain" and "back pain" do."""
    distinct = {(m.concept, m.text): (cell, m) for cell in story.cells for m in cell.mentions if not m.concept.states}
    for cell, mention in distinct.values():
        for _, other in distinct.values():
            if other.concept is mention.concept and other.value == mention.value:
                first, second = _modifiers(mention, other), _modifiers(other, mention)
                if first and second and closeness(first, second) < _SYNONYMS:
                    why = f'"{mention.text}" and "{other.text}" may be different things'
                    raise Declined(cell.sentence.text, why)


def _check_borrowed_words(story: Story) -> None:
    """A word that was taken for a state may name a variable, if that one is then left with no figures."""
    idle = [own for own in story.cast.concepts if own.graphed and not own.described]
    for cell in story.cells:
        for mention in cell.events:
            borrowed = [word for word in mention.words if not mention.concept.own(word) and word not in ("high", "low")]
            if other := next((own for own in idle for word in borrowed if word in own.sides), None):
                raise Declined(cell.sentence.text, f'"{mention.text}" may speak of "{other.title}"')


def _check_levels(story: Story) -> None:
    """A word for a level may be none: "burns down", or "low" in "fuel is low in 10% and leaks are in 20%"."""
    for cell in story.cells:
        for mention in cell.events:
            concept = mention.concept
            is_a_particle = "down" in mention.words and _GIVES_WAY.search(cell.sentence.line)
            is_ungraded = not concept.levels and not any(map(concept.side_by_meaning, mention.words))
            if not concept.states and (is_a_particle or is_ungraded):
                plain = replace(
                    mention, words=[word for word in mention.words if concept.own(word) or not is_level(word)]
                )
                if plain.value != mention.value:
                    why = f'it is not clear which state of "{concept.title}" {cell.figure.written} is about'
                    raise Declined(cell.sentence.text, why)


def _modifiers(mention: Mention, other: Mention) -> list[str]:
    """Its words that describe a noun which both have, and which the other lacks."""
    concept = mention.concept
    theirs = {concept.own(word) for word in other.words}
    shared = [place for place, word in enumerate(mention.words) if concept.own(word) in theirs]
    if not shared or mention.negated or other.negated or (concept.graphed and not concept.learned):
        return []
    before = [word for word in mention.words[: shared[0]] if not is_level(word) and not vocabulary.is_past(word)]
    return [word for word in before if concept.sides.get(concept.own(word) or "") == 1]


def check_query(query: Query, cues: Collection[str], story: Story) -> None:
    given = {mention.concept: mention for mention in query.given}
    if query.kind in ("probability", "association") and any(mention.concept in given for mention in query.effect):
        raise NotUnderstood("it seems to ask about something that it takes as known")
    if query.kind == "probability" and not _OF_A_CHANGE.isdisjoint(cues):
        raise NotUnderstood("it is not clear what is supposed to change")
    if query.kind == "probability":
        _check_it_takes_working_out(query, story)
    if query.kind == "supposition" and (
        "VIA" in cues or ("CHANGES" in cues and "PROB" not in cues and not story.cells)
    ):
        raise NotUnderstood("it is not clear which state of the outcome is asked about")
    _check_all_figures_bear(query, story)
    cause = query.cause
    if cause and query.kind == "supposition" and cause.concept in given and not query.instead:
        compares = query.direction and not query.threshold
        if given[cause.concept].value == cause.value and not query.held and not compares:
            raise NotUnderstood("it seems to suppose what it takes as known")
    is_of_one_case = query.kind in ("supposition", "necessity", "sufficiency")
    is_unsure = bool(story.cells) or "SET" in cues or (cause is not None and not cause.words)
    if cause and is_unsure and is_of_one_case and (query.effect[0].concept, cause.concept) in story.pairs:
        raise NotUnderstood("it is not clear which is the cause and which the outcome")
    if cause and cause.concept.described and any(own is cause.concept for _, own in story.hidden):
        raise NotUnderstood(f'"{cause.text}" seems to be unmeasured, and yet has figures')
    if cause and story.assigned and query.kind == "effect" and story.assigned is query.effect[0].concept:
        raise NotUnderstood("it seems to ask for an effect on what was assigned at random")
    if cause and query.kind != "association":
        ends = cause.concept, query.effect[0].concept
        if _is_given_by(*ends, story) and not _is_given_by(*ends[::-1], story) and ends not in story.pairs:
            raise NotUnderstood("it is not clear which figures compare the outcome with and without the cause")
    if not story.edges and not story.mechanisms:
        _check_unlinked(query, story)


def _check_it_takes_working_out(query: Query, story: Story) -> None:
    """Where one of several figures is the very answer, what was seen of the case has likely gone unread."""
    asked = set(concepts(query.effect)), set(concepts(query.given))
    shapes = [(set(concepts(cell.events)), set(concepts(cell.given))) for cell in story.cells]
    is_spelled_out = any("FORMULA" in cell.sentence.line for cell in story.cells)
    if not query.given and asked in shapes and any(shape != asked for shape in shapes) and not is_spelled_out:
        raise NotUnderstood("it seems to ask for a figure that is stated")


def _check_all_figures_bear(query: Query, story: Story) -> None:
    """Where the figures of one variable lead nowhere and a cause has none, the two may be one."""
    asked = concepts([*query.effect, *query.given, *query.held, *filter(None, [query.cause])])
    counted = {concept for cell in story.cells for concept in concepts(cell.events)}
    causes = {cause for cause, _ in story.pairs}
    conditions = {concept for cell in story.cells for concept in concepts(cell.given)}
    idle = counted - causes - conditions - set(asked)
    if idle and (not story.pairs or conditions - counted - set(asked)):
        raise NotUnderstood(f'it is not clear what part "{idle.pop().title}" has in it')


def _is_given_by(event: Concept, condition: Concept, story: Story) -> bool:
    return any(event in concepts(cell.events) and condition in concepts(cell.given) for cell in story.cells)


def _check_unlinked(query: Query, story: Story) -> None:
    """With no graph, a thing that only one figure speaks of is likely to be another variable's second state."""
    uses = Counter(concept for cell in story.cells for concept in concepts(cell.mentions))
    if query.cause and len(uses) > _MOST_UNLINKED:
        raise NotUnderstood("the text names several variables and does not say how they are linked")
    if query.cause and query.kind != "association":
        cause, outcome, known = query.cause.concept, query.effect[0].concept, concepts(query.given)
        if outcome in known and cause not in known:
            raise NotUnderstood("it says how the case ended, and not which way the cause went")
    asked = concepts([*query.effect, *query.given, *query.held, *filter(None, [query.cause])])
    for cell in story.cells:
        beside_others = len(cell.mentions) > 1 and "FORMULA" not in cell.sentence.line
        if len(cell.mentions) == 1 and uses[cell.events[0].concept] == 1 and len(uses) > 2:
            raise Declined(cell.sentence.text, f'nothing says how "{cell.events[0].text}" is linked to the rest')
        for concept in concepts(cell.mentions) if beside_others and len(uses) > 2 else ():
            if uses[concept] == 1 and concept not in asked:
                raise Declined(cell.sentence.text, f'nothing says how "{concept.title}" is linked to the rest')
