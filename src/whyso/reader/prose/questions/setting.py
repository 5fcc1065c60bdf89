"""What the rest of a text lets a question leave unsaid."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass

from whyso.reader.prose.chances.cells import concepts
from whyso.reader.prose.concepts import Concept, Mention
from whyso.reader.prose.sentences.remarks import any_of
from whyso.reader.prose.sentences.sorting import Sorted
from whyso.reader.prose.spotting import mentions, spot
from whyso.reader.prose.story import Story

_OF_CONFOUNDING = any_of(r"confound\w*|common causes?|both")
_OF_A_ROUTE = any_of(r"through|via|by \w+ing|directly|mediat\w+")
_NAMES_OF_A_TREATMENT = ("X", "T", "A", "treatment")


@dataclass(frozen=True)
class Setting:
    variables: Sequence[Concept]
    treatment: Concept | None
    outcome: Concept | None
    inputs: Sequence[Mention]  # of the last rule, or of the one rule that has two
    implied_cause: Concept | None  # of an effect whose cause goes unnamed
    is_plain: bool  # nothing but the treatment could be what "it" is


def setting_of(parts: Sorted, story: Story, cues: Collection[str]) -> Setting:
    edges = story.pairs or [
        (condition, event)
        for cell in story.cells
        for condition in concepts(cell.given + cell.imposed)
        for event in concepts(cell.events)
    ]
    causes, effects = {cause for cause, _ in edges}, {effect for _, effect in edges}
    treatment, outcome = story.assigned or _only(causes), _only(effects - causes) or _most_conditioned(story)
    # What the text assumes a constant effect of, or else the one cause that is marked out by its place or its name.
    assumed = {c for own in parts.constant for c in concepts(mentions(spot(own.line.split(), story.cast)))} - {outcome}
    has_a_route = not story.hidden and any(_OF_A_ROUTE.search(sentence.line) for sentence, _ in parts.structures)
    if len(causes) == 1 or has_a_route or not {"NDE", "NIE", "VIA"}.isdisjoint(cues):
        marked = causes - effects
    else:
        marked = {cause for cause in causes if cause.title.split()[-1] in _NAMES_OF_A_TREATMENT and cause in effects}
    implied = _only(assumed) or _only(causes - {own for _, own in story.hidden} if story.hidden else marked)
    focal = None if story.assigned else _confounded_cause(parts, story, outcome, cues)
    treatment, implied = focal or treatment, focal or implied
    if "COMPLIERS" in cues:
        implied = _only({effect for cause, effect in story.pairs if cause is story.assigned})
    if story.screening:
        treatment, outcome = story.screening.positive, story.screening.condition
    each = [own.inputs for own in story.mechanisms]
    pairs = [own for own in each if len(own) == 2]
    inputs = pairs[0] if len(pairs) == 1 and len(each[-1]) == 1 else next(reversed(each), [])
    variables = story.cast.concepts
    is_an_instrument = bool(story.hidden or story.confounded)
    is_plain = len(variables) == 2 or focal is not None or (story.assigned is not None and not is_an_instrument)
    return Setting(variables, treatment, outcome, inputs, implied, is_plain)


def _confounded_cause(parts: Sorted, story: Story, outcome: Concept | None, cues: Collection[str]) -> Concept | None:
    """Where a text is about one confounder of two things, the one of them that is not the outcome."""
    said = " . ".join(sentence.line for sentence in (*parts.talk, *(own for own, _ in parts.structures)))
    if not _OF_CONFOUNDING.search(said) or _OF_A_ROUTE.search(said) or not {"NDE", "NIE", "VIA"}.isdisjoint(cues):
        return None
    conditions = {c for cell in story.cells if outcome in concepts(cell.events) for c in concepts(cell.given)}
    affected = {effect for _, effect in story.pairs} or {
        event for cell in story.cells if cell.given for event in concepts(cell.events)
    }
    shared = {event for cell in story.cells if not cell.given for event in concepts(cell.events)}
    return _only(conditions & affected) or (_only(conditions - shared) if not story.pairs else None)


def _most_conditioned(story: Story) -> Concept | None:
    """The event of the figures that have the most conditions, if they have several."""
    most = max((len(cell.given) for cell in story.cells), default=0)
    events = {event for cell in story.cells if len(cell.given) == most for event in concepts(cell.events)}
    return _only(events) if most > 1 else None


def _only(found: Collection[Concept]) -> Concept | None:
    return next(iter(found)) if len(found) == 1 else None
