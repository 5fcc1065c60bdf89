"""Ties what the probabilities speak of to the graph's variables, where no word does."""

import re
from collections.abc import Collection, Sequence

from whyso.reader import lexicon
from whyso.reader.meaning import closeness, closest_pair, has_opposite
from whyso.reader.prose import vocabulary
from whyso.reader.prose.cells import Cell, concepts
from whyso.reader.prose.concepts import Cast, Concept
from whyso.reader.prose.faults import Declined
from whyso.reader.prose.learning import AGENT
from whyso.reader.reading import descendants

# Cosines of the encoder.
_RELATED = 0.3
_CLEARLY_CLOSER = 0.08
_FITS_THE_GRAPH = 0.25

Edges = Sequence[tuple[Concept, Concept]]


def drop_settings(cells: list[Cell], asked: str, cast: Cast) -> None:
    """A condition that nothing is set against, such as "in this town" or "of lorries", is only the setting."""
    used = {concept for cell in cells for concept in concepts(cell.mentions)}
    graphed = any(concept.graphed for concept in used)
    for concept in [concept for concept in cast.concepts if not concept.graphed and not concept.states]:
        own = [(cell, m) for cell in cells for m in cell.mentions if m.concept is concept]
        if any(m in cell.events or m.negated or not m.value for cell, m in own):
            continue
        words = list(concept.sides)
        noun = re.escape(words[-1])
        lines = " . ".join(cell.sentence.line for cell, _ in own)
        counted = vocabulary.is_plural(words[-1]) and len(words) == 1 and (graphed or not AGENT.search(words[-1]))
        placed = re.search(
            rf"\b(?:(?:in|at|across|within|during|over|after|per|of|for|among) (?:this|that|our|my|the same|a|an|all|each|one)|(?:in|at|across) the|^(?:our|my|the)) (?:\w+ ){{0,2}}{noun}\b",
            lines,
        )
        narrowing = any(word in lexicon.NARROWING or has_opposite(word) for word in words)
        everywhere = len({id(cell) for cell, _ in own}) == len(cells) > 1
        placed = placed or re.search(rf"\b(?:in|per|after|within) an? {noun}\b", lines)
        named = any(concept in cast.owners(word) for word in asked.split())
        if not own or (not narrowing and (counted or (placed and not named))) or (everywhere and not named):
            if own and not counted and not everywhere:
                cast.guesses.append(f'All the facts and the question are about "{concept.title}".')
            for cell, mention in own:
                cell.given[:] = [other for other in cell.given if other is not mention]
            cast.concepts.remove(concept)
            cast.ignored |= set(words)


def match_to_the_graph(cells: list[Cell], edges: Edges, hidden: Collection[Concept], cast: Cast) -> None:
    used = {concept for cell in cells for concept in concepts(cell.mentions)}
    while strays := [concept for concept in cast.concepts if not concept.graphed and concept in used]:
        free = [concept for concept in cast.concepts if concept.graphed and concept not in used]
        scores = sorted(
            (
                (_score(stray, known, cells, edges, hidden), place, at)
                for place, stray in enumerate(strays)
                for at, known in enumerate(free)
            ),
            reverse=True,
        )
        if not [known for known in free if known not in hidden] and (not scores or scores[0][0] < 2 * _RELATED):
            return
        score, place, at = scores[0]
        rival = max((other for other, p, a in scores[1:] if p == place), default=0.0)
        paired = 0 in strays[place].sides.values() or bool(strays[place].states)
        only = len([known for known in free if known not in hidden]) == 1 and score >= _FITS_THE_GRAPH and paired
        if (
            score < _RELATED + _FITS_THE_GRAPH * (not paired) - 0.05 and not only
        ) or score - rival < _CLEARLY_CLOSER / 2:
            sentence = next(cell.sentence for cell in cells if strays[place] in concepts(cell.mentions))
            raise Declined(sentence.text, f'it is not clear which variable of the graph "{strays[place].title}" is')
        stray, known = strays[place], free[at]
        if not stray.states:
            cast.guesses.append(f'"{stray.title}" is a state of "{known.title}".')
        known.ranked = closest_pair(list(stray.sides), list(known.sides)) >= _RELATED and 0 not in stray.sides.values()
        cast.merge(stray, known)
        used.add(known)


def _score(stray: Concept, known: Concept, cells: list[Cell], edges: Edges, hidden: Collection[Concept]) -> float:
    words = list(stray.sides) or [state.replace("_", " ").strip() for state in stray.states]
    likeness = max(closeness(words, list(known.sides)), closest_pair(words, list(known.sides)))
    names = {concept: str(id(concept)) for edge in edges for concept in edge}
    drawn = [(names[a], names[b]) for a, b in edges]

    def leads(first: Concept, second: Concept) -> bool:
        first, second = (known if concept is stray else concept for concept in (first, second))
        return first not in names or second not in names or names[second] in descendants(drawn, names[first])

    pairs = [(g, e) for cell in cells for g in concepts(cell.given) for e in concepts(cell.events) if stray in (g, e)]
    fits = all(leads(*pair) for pair in pairs) and known not in hidden
    # A name such as "my decision" or "who takes it" tells nothing but that there are alternatives.
    blank = all(map(vocabulary.is_light, known.anchors)) or known.title.split()[0] in ("who", "which")
    return likeness + _FITS_THE_GRAPH * (fits + (fits and blank))
