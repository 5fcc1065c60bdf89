"""Variables with more than two states, which a text shows by giving the share of each or by a table's column."""

import re
from fractions import Fraction

from whyso.reader.prose import vocabulary
from whyso.reader.prose.chances.cells import Cell
from whyso.reader.prose.chances.clauses import Clause, clauses_of
from whyso.reader.prose.concepts import Cast, Concept, Mention
from whyso.reader.prose.text.figures import Figure
from whyso.reader.prose.text.layout import Sentence

_ROUNDING = Fraction(1, 50)
_COMBINES = re.compile("FORMULA| (?:not|non|no|without|neither|both) ")


def shares(sentence: Sentence, figures: list[Figure], cast: Cast) -> list[Cell]:
    """The cells of "50% are young, 30% middle-aged and 20% old", or none for any other sentence."""
    own = [figures[int(place)] for place in re.findall(r"#(\d+)", sentence.line)]
    total = sum((figure.value for figure in own), Fraction())
    if len(own) < 3 or abs(total - 1) > _ROUNDING or _COMBINES.search(sentence.line):
        return []
    labels = [_label(clause, cast) for clause in clauses_of(sentence.line, cast)[1]]
    if len(labels) != len(own) or not all(labels):
        return []
    first, *later = labels
    if len(first) > 2 and all(word not in label for word in first for label in later):
        labels[0] = first[-max(map(len, later)) :]  # it starts with the subject and the verb of them all
    common = set(labels[0]).intersection(*later)
    names = [" ".join(word for word in label if word not in common) for label in labels]
    if len(set(names)) < len(names) or not all(names):
        return []
    concept = stratum(" ".join(sorted(common)), names, cast)
    return [Cell(sentence, figure, [Mention(concept, [_token(name)])]) for figure, name in zip(own, names, strict=True)]


def _label(clause: Clause, cast: Cast) -> list[str]:
    """The last words of substance in a clause that names one thing."""

    def is_plain(word: str) -> bool:
        return vocabulary.is_function(word) or cast.is_unit(word) or vocabulary.is_light_verb(word)

    said = ([word for word in piece.words if not is_plain(word)] for piece in reversed(clause.pieces))
    return [] if "and" in clause.words else next(filter(None, said), [])


def stratum(title: str, labels: list[str], cast: Cast) -> Concept:
    known = next((c for c in cast.concepts if c.states and set(c.states) == set(map(_token, labels))), None)
    owners = [owner for word in title.split() for owner in cast.owners(word)]
    concept = known or next(iter(owners), None)
    if concept is None:
        concept = Concept(title or " or ".join(labels), {})
        cast.concepts.append(concept)
    concept.states = concept.states or list(map(_token, labels))
    return concept


def _token(label: str) -> str:
    return f"{label.replace(' ', '_')}_"


def with_tokens(line: str, cast: Cast) -> str:
    """The line with each such state as one token, which only its variable owns."""
    for state in sorted((state for concept in cast.concepts for state in concept.states), key=len, reverse=True):
        line = re.sub(rf"(?<!\S){re.escape(state.replace('_', ' ').strip())}s?(?!\S)", state, line)
    return line
