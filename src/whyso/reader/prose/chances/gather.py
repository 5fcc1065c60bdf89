"""Turns the sentences and tables that hold figures into cells: cuts them up, learns their words, and fills them in."""

from collections.abc import Callable
from dataclasses import replace

from whyso.reader.phrases import stem
from whyso.reader.prose.chances import learning, strata
from whyso.reader.prose.chances.cells import Cell
from whyso.reader.prose.chances.clauses import Clause, clauses_of
from whyso.reader.prose.chances.drafts import Edges
from whyso.reader.prose.chances.filling import Filler, sole_outcome
from whyso.reader.prose.chances.grammar import has_event
from whyso.reader.prose.chances.phrasing import without_the_period
from whyso.reader.prose.chances.pieces import Piece
from whyso.reader.prose.chances.tables import Table
from whyso.reader.prose.concepts import Cast, Concept
from whyso.reader.prose.faults import blaming
from whyso.reader.prose.text.figures import Figure
from whyso.reader.prose.text.layout import Sentence
from whyso.reader.prose.vocabulary import is_function, is_light_verb


def cells_of(
    sentences: list[Sentence], figures: list[Figure], cast: Cast, edges: Edges, treatment: Callable[[], Concept | None]
) -> list[Cell]:
    """`treatment` gives what a trial assigned, for "the controls" to be without."""
    if not sentences:
        return []
    lines = [sentence.line for sentence in sentences]
    learning.demote_subjects(lines, cast)
    learning.promote_groups(lines, edges, cast)
    learning.promote_verbs(lines, cast)
    learning.name_compounds(lines, cast)
    shares, prose = _read_strata(sentences, figures, cast)
    cut = _cut(prose, cast)
    tables = [_table(sentence, cast) for sentence in sentences if sentence.rows]
    pieces = [piece for heading, clauses in cut for own in (heading, *(c.pieces for c in clauses)) for piece in own]
    with blaming(sentences[0].text):
        labels = [phrase for table in tables for phrase in table.phrases()]
        learning.learn([piece.words for piece in pieces] + labels, cast)
        if cut and not cut[0][0]:
            _name_a_plain_event(cut[0][1][0], cast)
    filler = Filler(cast, figures, edges, lambda: treatment() or next(iter(cast.owners("treated")), None))
    filler.spoken = cast.hidden.union(owner for piece in pieces for word in piece.words for owner in cast.owners(word))
    for sentence, (heading, clauses) in zip(prose, cut, strict=True):
        with blaming(sentence.text):
            filler.read(sentence, heading, clauses)
    cells = shares + filler.finished()
    for table in tables:
        with blaming(table.sentence.text):
            cells += table.cells(figures, sole_outcome(edges))
    return cells


def _read_strata(sentences: list[Sentence], figures: list[Figure], cast: Cast) -> tuple[list[Cell], list[Sentence]]:
    """The shares of variables with more than two states, and the sentences that are neither those nor tables."""
    cells, prose = [], []
    for sentence in sentences:
        with blaming(sentence.text):
            if sentence.rows:
                for header, labels in Table(sentence, cast).strata():
                    strata.stratum(header, labels, cast)
            elif shares := strata.shares(sentence, figures, cast):
                cells += shares
            else:
                prose.append(sentence)
    return cells, prose


def _cut(prose: list[Sentence], cast: Cast) -> list[tuple[list[Piece], list[Clause]]]:
    cut = []
    for sentence, line in zip(prose, without_the_period([own.line for own in prose], cast), strict=True):
        with blaming(sentence.text):
            cut.append(clauses_of(cast.joined(strata.with_tokens(line, cast)), cast))
    return cut


def _name_a_plain_event(first: Clause, cast: Cast) -> None:
    """The first figure has no neighbour to lean on, so even a general verb, as in "40% showed", is its event."""
    events = [piece.words for piece in first.pieces if piece.may_be_the_event]
    if len(events) == 1 and not has_event(first.pieces, cast) and not any(c.graphed for c in cast.concepts):
        words = [word for word in events[0] if not is_function(word) and stem(word) not in learning.TOO_GENERAL]
        words = words or [word for word in events[0] if events[0] == ("gave",)]
        said_before = any(piece.may_be_the_event and piece.place != "after" for piece in first.pieces)
        if words and "it" not in events[0] and (not said_before or is_light_verb(words[-1])):
            cast.add(words)


def _table(sentence: Sentence, cast: Cast) -> Table:
    with blaming(sentence.text):
        return Table(_with_tokens(sentence, cast), cast)


def _with_tokens(table: Sentence, cast: Cast) -> Sentence:
    return replace(table, rows=[[strata.with_tokens(entry, cast) for entry in row] for row in table.rows])
