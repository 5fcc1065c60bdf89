"""Ties what the probabilities speak of to the graph's variables, where no word does."""

from collections.abc import Collection
from dataclasses import dataclass

from whyso.reader.meaning import closeness, closest_pair
from whyso.reader.prose import vocabulary
from whyso.reader.prose.chances.cells import Cell, concepts
from whyso.reader.prose.chances.drafts import Edges
from whyso.reader.prose.concepts import Cast, Concept
from whyso.reader.prose.faults import Declined
from whyso.reader.reading import descendants

# Cosines of the encoder, and what a fit to the graph adds to one.
_RELATED = 0.3
_CLEARLY_CLOSER = 0.04
_FITS_THE_GRAPH = 0.25
# The score that a match needs: where the figures name two states, where they only deny one, and otherwise.
_ENOUGH_FOR_A_PAIR = 0.25
_ENOUGH_IF_DENIED = 0.4
_ENOUGH = 0.5
_ENOUGH_IF_HIDDEN = 0.6


def match_to_the_graph(cells: list[Cell], edges: Edges, hidden: Collection[Concept], cast: Cast) -> None:
    """A stray is a variable that the figures name and the graph does not. The surest match is made first."""
    scorer = _Scorer(cells, edges, hidden)
    while True:
        used = {concept for cell in cells for concept in concepts(cell.mentions)}
        strays = [concept for concept in cast.concepts if not concept.graphed and concept in used]
        free = [concept for concept in cast.concepts if concept.graphed and concept not in used]
        scores = {(stray, known): scorer.score(stray, known) for stray in strays for known in free}
        if not scores:
            return
        stray, known = max(scores, key=scores.__getitem__)
        score = scores[stray, known]
        if all(concept in hidden for concept in free) and score < _ENOUGH_IF_HIDDEN:
            return
        rival = max((scores[stray, other] for other in free if other is not known), default=0.0)
        if score < _enough(stray, cells) or score - rival < _CLEARLY_CLOSER:
            sentence = next(cell.sentence for cell in cells if stray in concepts(cell.mentions))
            raise Declined(sentence.text, f'it is not clear which variable of the graph "{stray.title}" is')
        if not stray.states:
            cast.guesses.append(f'"{stray.title}" is a state of "{known.title}".')
        known.ranked = closest_pair(list(stray.sides), list(known.sides)) >= _RELATED and 0 not in stray.sides.values()
        side = _side_of_the_name(stray, known)
        known.ranked |= side is not None
        cast.merge(stray, known, opposite=side == 0)


def _side_of_the_name(stray: Concept, known: Concept) -> int | None:
    """Of "detained" and "released", the one that "detention" plainly names."""
    near = [closest_pair([w for w, side in stray.sides.items() if side == own], list(known.sides)) for own in (0, 1)]
    is_plain = 0 in stray.sides.values() and max(near) >= _ENOUGH_IF_HIDDEN and max(near) - min(near) >= _RELATED
    return near.index(max(near)) if is_plain else None


def _enough(stray: Concept, cells: list[Cell]) -> float:
    if stray.states or 0 in stray.sides.values():
        return _ENOUGH_FOR_A_PAIR
    states = {mention.value for cell in cells for mention in cell.mentions if mention.concept is stray}
    return _ENOUGH_IF_DENIED if len(states) > 1 else _ENOUGH


@dataclass
class _Scorer:
    cells: list[Cell]
    edges: Edges
    hidden: Collection[Concept]

    def score(self, stray: Concept, known: Concept) -> float:
        words = list(stray.sides) or [state.replace("_", " ").strip() for state in stray.states]
        likeness = max(closeness(words, list(known.sides)), closest_pair(words, list(known.sides)))
        if any(len(word) > 2 and full.startswith(word) for word in words for full in known.sides):
            likeness = max(likeness, _RELATED)  # "veg"
        # A name such as "the option" or "who takes it" tells nothing but that there are alternatives.
        blank = all(map(vocabulary.is_light, known.anchors)) or known.title.split()[0] in ("who", "which")
        return likeness + _FITS_THE_GRAPH * self._fits(stray, known) * (1 + blank)

    def _fits(self, stray: Concept, known: Concept) -> bool:
        """Whether each of its figures would be the chance of an effect given a cause."""
        names = {concept: str(id(concept)) for edge in self.edges for concept in edge}
        drawn = [(names[cause], names[effect]) for cause, effect in self.edges]
        if known in names:
            names[stray] = names[known]
        pairs = [(given, event) for c in self.cells for given in concepts(c.given) for event in concepts(c.events)]
        own = [pair for pair in pairs if stray in pair and all(concept in names for concept in pair)]
        return known not in self.hidden and all(
            names[event] in descendants(drawn, names[given]) for given, event in own
        )
