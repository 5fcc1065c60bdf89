"""Decides which conditions of one figure still hold for the next."""

from whyso.reader.prose import vocabulary
from whyso.reader.prose.chances.cells import Cell, concepts
from whyso.reader.prose.chances.clauses import Clause
from whyso.reader.prose.concepts import Mention
from whyso.reader.prose.faults import NotUnderstood


def conditions(cell: Cell, clause: Clause, earlier: list[Cell], *, said: bool, headed: bool) -> list[Mention]:
    """`said` is set where the clause names its own event, and `headed` where a heading does."""
    previous = earlier[-1]
    same = concepts(cell.events) == concepts(previous.events)
    standing = _standing(cell, earlier)
    has_a_measure = any(piece.marker == "probability" for piece in clause.pieces)
    lacks_a_group = said and not same and _has_no_group(clause)
    if has_a_measure:  # "and a 20% chance of mould" shares a subject, and nothing else
        standing = [m for m in standing if m.place == "before" and previous.sentence is cell.sentence]
    if "ITEM" in clause.opens or previous.sentence is not cell.sentence:
        if not said and not headed and len(cell.given) < len(previous.given):
            return previous.given
        if standing and not headed and "ITEM" not in clause.opens and (lacks_a_group or _completes(cell, earlier)):
            raise NotUnderstood("it is not clear whether the figure is about the group of the sentence before")
        return []
    starts_afresh = said and clause.opens == ";" and any(mention.place == "lead" for mention in cell.given)
    if starts_afresh and not same:
        return []
    if [mention.place for mention in (*previous.given, *cell.given)] == ["before", "before"] and len(cell.given) == 1:
        return []  # in "Rust: salt 60%, damp 20%", each label stands alone
    carried = [m for m in previous.given if m.place == "lead" or not said or (same and m.place == "before")]
    if said and not same and _shares_the_subject(clause):
        carried += [mention for mention in previous.given if mention.place == "before"]
    repeats_the_verb = same and bool(cell.given) and bool(clause.pieces) and _opens_with_its_verb(clause)
    return carried + standing * (lacks_a_group or repeats_the_verb)


def _shares_the_subject(clause: Clause) -> bool:
    """As in "worn pumps whine 80% of the time and overheat 60% of the time"."""
    if (
        clause.opens != "and"
        or not clause.pieces
        or (clause.pieces[0].role, clause.pieces[0].place) != ("main", "before")
    ):
        return False
    first, *rest = clause.pieces[0].words
    is_a_verb = vocabulary.is_verb(first) and not any(map(vocabulary.is_verb, rest)) if rest else clause.of_the_time
    return is_a_verb and not vocabulary.is_plural(first) and not (rest and vocabulary.is_past(first))


def _opens_with_its_verb(clause: Clause) -> bool:
    """As in "and 45% pass without it", after "25% of learners pass with the course"."""
    first = clause.pieces[0]
    return first.may_be_the_event and first.place == "after"


def _standing(cell: Cell, earlier: list[Cell]) -> list[Mention]:
    """The last cell's conditions that its sentence sets nothing against, and that this cell does not name."""
    stated = [m for own in earlier if own.sentence is earlier[-1].sentence for m in own.given]
    return [
        mention
        for mention in earlier[-1].given
        if mention.concept not in concepts(cell.mentions)
        and len({other.value for other in stated if other.concept is mention.concept}) == 1
    ]


def _has_no_group(clause: Clause) -> bool:
    """As in "and 20% drive" or "and mould in 20%", which do not say 20% of what."""
    if clause.of_the_time or any(piece.role in ("given", "set") for piece in clause.pieces):
        return False
    before = [piece for piece in clause.pieces if piece.place != "after"]
    return all(piece.role == "main" and not any(map(vocabulary.is_verb, piece.words[1:])) for piece in before)


def _completes(cell: Cell, earlier: list[Cell]) -> bool:
    """Whether the cell is the missing half of a contrast that the last sentence began under a fronted condition."""
    previous = earlier[-1]
    inner = [mention for mention in previous.given if mention.place != "lead"]
    is_alone = len(earlier) == 1 or earlier[-2].sentence is not previous.sentence
    alike = concepts(cell.events) == concepts(previous.events) and concepts(cell.given) == concepts(inner)
    return is_alone and alike and any(mine.value != its.value for mine, its in zip(cell.given, inner, strict=True))
