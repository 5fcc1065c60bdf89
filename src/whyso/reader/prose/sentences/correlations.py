"""Reads a stated correlation. It shows no effect, so all that matters is which variables it is about."""

import re
from typing import NamedTuple

from whyso.reader.prose.chances.cells import concepts
from whyso.reader.prose.chances.learning import learn
from whyso.reader.prose.concepts import Concept
from whyso.reader.prose.faults import Declined, blaming
from whyso.reader.prose.spotting import mentions, spot
from whyso.reader.prose.story import Story
from whyso.reader.prose.text.layout import Sentence

_WITHIN = r"(?:among|for|in|within|looking (?:only )?at|restricted to|considering(?: only)?)"
_GROUP = rf"(?:{_WITHIN} (?P<group>[\w ]+?)(?: , that is , [\w ]+)? , )?"
_PAIR = r"(?:the correlation (?:between|of) )?(?P<first>[\w ]+?) (?:and|with) (?P<second>[\w ]+?)"
_CORRELATION = re.compile(rf"{_GROUP}{_PAIR} (?:are|is|were|was|shows?|showed|have|had|correlated?|comes?|came)\b")


class Correlation(NamedTuple):
    sentence: Sentence
    pair: tuple[Concept, Concept]
    selected_by: Concept | None  # where it holds only in a group


def correlation_of(sentence: Sentence, story: Story) -> Correlation:
    return _of_two_causes(sentence, story) or _as_named(sentence, story)


def _of_two_causes(sentence: Sentence, story: Story) -> Correlation | None:
    """Where the graph is two causes and their effect, a group can only be selected by the effect."""
    causes = list(dict.fromkeys(cause for _, (cause, _) in story.edges))
    rest = [concept for concept in story.cast.concepts if concept not in causes]
    if len(causes) == 2 and len(rest) == 1 and re.search(rf"\b{_WITHIN}\b", sentence.line):
        return Correlation(sentence, (causes[0], causes[1]), rest[0])
    return None


def _as_named(sentence: Sentence, story: Story) -> Correlation:
    cast, found = story.cast, _CORRELATION.match(sentence.line)
    if found and not story.edges:
        with blaming(sentence.text):
            learn([tuple(name.split()) for name in found.groups() if name], cast)
    named = list(dict.fromkeys(concepts(mentions(spot(cast.joined(sentence.line).split(), cast)))))
    if not found or len(named) != 2 + bool(found["group"]):
        raise Declined(sentence.text, "it is not clear what is correlated with what")
    return Correlation(sentence, (named[-2], named[-1]), named[0] if found["group"] else None)
