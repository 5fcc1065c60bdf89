"""Variables with more than two states, which a text shows by giving the share of each or by a table's column."""

import re
from fractions import Fraction

from whyso.reader.prose import vocabulary
from whyso.reader.prose.cells import Cell
from whyso.reader.prose.clauses import clauses_of
from whyso.reader.prose.concepts import Cast, Concept, Mention
from whyso.reader.prose.figures import Figure
from whyso.reader.prose.layout import Sentence

_ROUNDING = Fraction(1, 50)


def shares(sentence: Sentence, figures: list[Figure], cast: Cast) -> list[Cell]:
    """The cells of "50% are young, 30% middle-aged and 20% old", or none for any other sentence."""
    own = [figures[int(place)] for place in re.findall(r"#(\d+)", sentence.line)]
    if (
        len(own) < 3
        or abs(sum(figure.value for figure in own) - 1) > _ROUNDING
        or re.search("FORMULA| (?:not|non|no|without|neither|both) ", sentence.line)
    ):
        return []
    labels = []
    for clause in clauses_of(sentence.line, cast)[1]:
        said = [
            [
                word
                for word in piece.words
                if not vocabulary.is_function(word) and not cast.is_unit(word) and not vocabulary.is_light_verb(word)
            ]
            for piece in clause.pieces
        ]
        if not any(said) or any("and" in piece.words for piece in clause.pieces):
            return []
        labels.append(next(words for words in reversed(said) if words))
    later = {word for label in labels[1:] for word in label}
    labels[0] = (
        labels[0][-max(map(len, labels[1:])) :] if not later & set(labels[0]) and len(labels[0]) > 2 else labels[0]
    )
    common = set.intersection(*map(set, labels))
    names = [" ".join(word for word in label if word not in common) for label in labels]
    if len(set(names)) < len(names) or not all(names):
        return []
    concept = stratum(" ".join(sorted(common)), names, cast)
    return [Cell(sentence, figure, [Mention(concept, [token(name)])]) for figure, name in zip(own, names, strict=True)]


def stratum(title: str, labels: list[str], cast: Cast) -> Concept:
    known = next((c for c in cast.concepts if c.states and set(c.states) == set(map(token, labels))), None)
    owners = [owner for word in title.split() for owner in cast.owners(word)]
    concept = known or next(iter(owners), None)
    if concept is None:
        concept = Concept(title or " or ".join(labels), {})
        cast.concepts.append(concept)
    concept.states = concept.states or list(map(token, labels))
    return concept


def token(label: str) -> str:
    return f"{label.replace(' ', '_')}_"


def with_tokens(line: str, cast: Cast) -> str:
    """The line with each such state as one token, which only its variable owns."""
    for state in sorted((state for concept in cast.concepts for state in concept.states), key=len, reverse=True):
        line = re.sub(rf"(?<!\S){re.escape(state.replace('_', ' ').strip())}(?!\S)", state, line)
    return line
