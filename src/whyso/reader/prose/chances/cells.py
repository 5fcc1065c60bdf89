"""One probability that a text states."""

from collections.abc import Iterable
from dataclasses import dataclass, field

from whyso.reader.prose.concepts import Concept, Mention
from whyso.reader.prose.text.figures import Figure
from whyso.reader.prose.text.layout import Sentence


@dataclass
class Cell:
    sentence: Sentence
    figure: Figure
    events: list[Mention]
    given: list[Mention] = field(default_factory=list)
    imposed: list[Mention] = field(default_factory=list)
    operator: str = "="

    @property
    def mentions(self) -> list[Mention]:
        return [*self.events, *self.given, *self.imposed]


def concepts(found: Iterable[Mention]) -> list[Concept]:
    return [mention.concept for mention in found if mention.named]
