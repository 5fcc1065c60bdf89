"""Gathers what a text states, with each phrase resolved to a variable: its edges, rules and probabilities."""

import re
from dataclasses import dataclass, field

from whyso.reader.prose.chances.alternatives import merge_the_base_rate
from whyso.reader.prose.chances.cells import Cell, concepts
from whyso.reader.prose.chances.filling import first_causes
from whyso.reader.prose.chances.gather import cells_of
from whyso.reader.prose.chances.matching import match_to_the_graph
from whyso.reader.prose.chances.screening import Screening, is_about_a_test, with_one_signal
from whyso.reader.prose.chances.settings import cast_for, drop_settings, join_objects
from whyso.reader.prose.concepts import Cast, Concept, Mention
from whyso.reader.prose.faults import Declined, blaming
from whyso.reader.prose.sentences import remarks
from whyso.reader.prose.sentences.sorting import Sorted
from whyso.reader.prose.spotting import mentions, spot
from whyso.reader.prose.structure.diagram import Diagram, read_diagram
from whyso.reader.prose.text.figures import Figure

_COUNTED = re.compile(r"#\d+ (?:of )?(?:the |our |my |all )?(\w+s)\b")
_SHARE_OF_EVERYONE = re.compile(r"(?:out )?of all (?:the )?\w+ , (?:OFALL )?#\d+ (?:are|were) (?!.*#\d+ of )")
_OFFER = re.compile(r"\b(?:invit|offer|encourag|eligib|nudg)\w*")
_UPTAKE = re.compile(r"\b(?:who|that|users|attendees|takers|participants)\b")
_TREATMENTS = ("drug", "medicine", "medication", "pill", "procedure", "therapy", "treatment", "exposure")


@dataclass
class Story(Diagram):
    cells: list[Cell] = field(default_factory=list)
    assigned: Concept | None = None  # at random
    screening: Screening | None = None


def story_of(parts: Sorted, figures: list[Figure]) -> Story:
    story = Story(cast_for(parts.counted))
    asked = " ".join(sentence.line for sentence in parts.questions)
    supposes = (
        not parts.counted
        and bool(re.search(r"\b(?:would|will)\b", asked))
        and not re.search(r"\b(?:more|less|chance|probability|effect|correlat\w+|adjust\w*|likel\w+)\b", asked)
    )
    read_diagram(parts, story, supposes)
    _read_figures(parts, figures, story)
    hidden = [concept for _, concept in story.hidden]
    join_objects(story.cells, story.cast)
    drop_settings(story.cells, asked, story.cast, {effect for cause, effect in story.pairs if cause not in hidden})
    merge_the_base_rate(story.cells, story.cast)
    _link_both(story)
    _drop_idle_conditions(story)
    _check_shares_of_everyone(story)
    _link_independent_causes(parts, story)
    match_to_the_graph(story.cells, story.pairs, hidden, story.cast)
    ruled = [concept for pair in story.pairs[len(story.edges) :] for concept in pair]
    for concept in [*ruled, *(concept for cell in story.cells for concept in concepts(cell.mentions))]:
        concept.described = True
    story.assigned = _assigned(parts, story)
    _check_it_was_not_only_offered(parts, story)
    _name_the_treatment(story)
    return story


def _read_figures(parts: Sorted, figures: list[Figure], story: Story) -> None:
    cast = story.cast
    cast.hidden = {concept for _, concept in story.hidden}
    story.screening = Screening(parts.counted, cast) if is_about_a_test(parts.counted) else None
    sentences = story.screening.rest if story.screening else with_one_signal(parts.counted, cast)
    roots = first_causes(story.pairs)
    has_controls = len(roots) == 1 and not story.hidden and any("control" in own.line.split() for own in sentences)

    def treatment() -> Concept | None:
        return _named_in_a_trial(parts, cast, create=True) or (next(iter(roots)) if has_controls else None)

    story.cells = cells_of(sentences, figures, cast, story.pairs, treatment)
    if story.screening:
        with blaming(parts.counted[0].text):
            story.cells += story.screening.cells(story.cells, figures)


def _link_both(story: Story) -> None:
    """In "Wealth affects both", they are the two other things that the figures are about."""
    causes = [concept for _, concept in story.behind_both]
    two = [
        own for own in dict.fromkeys(concepts(m for cell in story.cells for m in cell.mentions)) if own not in causes
    ]
    for sentence, cause in story.behind_both:
        if len(two) != 2:
            raise Declined(sentence.text, 'it is not clear which two "both" refers to')
        story.edges += [(sentence, (cause, effect)) for effect in two]
        two[0].graphed = two[1].graphed = True


def _link_independent_causes(parts: Sorted, story: Story) -> None:
    """With no graph, the two things that are said to be independent are those by which a third is given."""
    used = {concept for cell in story.cells for concept in concepts(cell.mentions)}
    outcomes = {event for cell in story.cells if cell.given for event in concepts(cell.events)}
    by_two = any(len(cell.given) == 2 for cell in story.cells)
    said = [*parts.independent, *(own for own in parts.counted if "independently" in own.line.split())]
    if said and not story.pairs and len(used) == 3 and len(outcomes) == 1 and by_two:
        (outcome,) = outcomes
        story.edges += [(said[0], (own, outcome)) for own in story.cast.concepts if own in used - outcomes]
        for concept in used:
            concept.graphed = True


def _drop_idle_conditions(story: Story) -> None:
    """In "wifi drops in 12% of calls", the calls are no condition, though a variable is "the call freezes"."""
    roots = first_causes(story.pairs)
    nouns = {noun for cell in story.cells for noun in _COUNTED.findall(cell.sentence.line)}
    for cell in story.cells:
        if not roots.issuperset(concepts(cell.events)):
            continue
        if story.mechanisms and "independent" in cell.sentence.text.lower():
            cell.given = [mention for mention in cell.given if mention.concept not in roots]
        cell.given = [
            m for m in cell.given if not (_is_part_of_a_name(m) and m.words[0] in nouns and m.concept not in roots)
        ]


def _check_shares_of_everyone(story: Story) -> None:
    """ "Of all trips, 40% are late trips on dry roads" has no condition."""
    for cell in story.cells:
        if cell.given and _SHARE_OF_EVERYONE.match(cell.sentence.line):
            raise Declined(cell.sentence.text, "it is not clear whether a figure is a share of everyone or of a group")


def _is_part_of_a_name(mention: Mention) -> bool:
    concept = mention.concept
    is_a_doer = mention.words[:1] != list(concept.sides)[:1] and mention.text.endswith("ers")
    return concept.graphed and mention.is_bare and len(mention.words) == 1 and (len(concept.sides) > 1 or is_a_doer)


def _name_the_treatment(story: Story) -> None:
    """ "The drug" is whatever was given, where only one thing was."""
    conditions = {concept for cell in story.cells for concept in concepts(cell.given + cell.imposed)}
    if story.assigned and story.assigned.ranked and len(conditions) == 1:
        words = [word for word in _TREATMENTS if not story.cast.owners(word)]
        story.assigned.sides.update(dict.fromkeys(words, 1))
        story.assigned.learned.update(words)


def _named_in(line: str, cast: Cast) -> list[Concept]:
    return concepts(mentions(spot(cast.joined(line).split(), cast)))


def _named_in_a_trial(parts: Sorted, cast: Cast, *, create: bool) -> Concept | None:
    for trial in parts.trials:
        if (offer := _OFFER.search(trial.line)) and len(offered := cast.owners(offer[0])) == 1:
            return offered[0]
        for name in remarks.assigned(trial.line):
            if known := _named_in(name, cast):
                return known[0]
            if create and cast.telling(name.split()) and (trial not in parts.counted or f" of {name} " in trial.line):
                return cast.add(name.split())
    return None


def _check_it_was_not_only_offered(parts: Sorted, story: Story) -> None:
    """An invitation that went out at random does not make attending random."""
    stated = " ".join(cell.sentence.line for cell in story.cells)
    for trial in parts.trials if story.assigned and story.cells else ():
        offer = _OFFER.search(trial.line)
        if offer and not story.cast.owners(offer[0]) and not _OFFER.search(stated) and _UPTAKE.search(stated):
            raise Declined(trial.text, "it is not clear whether the figures compare the groups that chance made")


def _assigned(parts: Sorted, story: Story) -> Concept | None:
    """What was assigned at random: the variable that a trial's sentence names, or that its figures compare."""
    if not parts.trials:
        return None
    conditions = {concept for cell in story.cells for concept in concepts(cell.given)}
    named = _named_in_a_trial(parts, story.cast, create=False)
    if named and (named in conditions or not story.cells):
        return named
    effects = {effect for _, (_, effect) in story.edges} | {c for cell in story.cells for c in concepts(cell.events)}
    spoken = {c for trial in parts.trials if trial not in parts.counted for c in _named_in(trial.line, story.cast)}
    texts = {trial.text for trial in parts.trials}
    compared = {concept for cell in story.cells if cell.sentence.text in texts for concept in concepts(cell.given)}
    return next((own.pop() for own in (spoken - effects, compared, conditions - effects) if len(own) == 1), None)
