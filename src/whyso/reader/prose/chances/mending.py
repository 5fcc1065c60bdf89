"""Corrects the roles in a drafted cell where it runs parallel to its neighbour."""

from dataclasses import replace
from itertools import pairwise

from whyso.reader.phrases import stem
from whyso.reader.prose import vocabulary
from whyso.reader.prose.chances.cells import Cell, concepts
from whyso.reader.prose.chances.clauses import Clause
from whyso.reader.prose.chances.drafts import Edges
from whyso.reader.prose.chances.pointers import like
from whyso.reader.prose.concepts import Cast, Mention, is_level, is_mark
from whyso.reader.prose.faults import NotUnderstood

_AFTER_A_NOUN = ("of", "with", "without", "who", "that", "whose")


def join_subject(cell: Cell) -> None:
    """In "30% of queues are long", the group and the event are one mention."""
    if len(cell.events) != 1 or cell.events[0].named or cell.events[0].pointer or not cell.events[0].words:
        return
    if group := next((m for m in cell.given if m.named and m.is_bare and m.place == "after"), None):
        cell.given.remove(group)
        cell.events = [like(cell.events[0], group)]


def join_a_cause(cell: Cell, clause: Clause, edges: Edges) -> None:
    """ "Rain with floods has probability 0.1" is about the two together, for floods are no condition of rain."""
    shape = [(piece.role, piece.marker) for piece in clause.pieces]
    is_a_pair = shape in ([("main", ""), ("given", "with")], [("main", ""), ("given", "without")])
    on_one_side = len({piece.place for piece in clause.pieces}) == 1
    verbless = not any(map(vocabulary.is_light_verb, clause.words))
    if is_a_pair and on_one_side and verbless and clause.of_the_time and tuple(concepts(cell.mentions)) in edges:
        cell.events, cell.given = cell.mentions, []


def turn_a_sequel(cell: Cell, clause: Clause, edges: Edges) -> None:
    """In "floods follow rain 20% of the time", the subject is the event."""
    follows = not {"follow", "followed", "accompany", "accompanied"}.isdisjoint(clause.words)
    has_a_subject = any(piece.marker == "subject" for piece in clause.pieces)
    if follows and has_a_subject and len(cell.mentions) == 2 and tuple(concepts(cell.mentions)) in edges:
        cell.events, cell.given = cell.given, cell.events


def gives_a_share(cell: Cell, earlier: list[Cell]) -> bool:
    """Whether a clause names a group that already has its figure, so that this one is the group's size."""
    if cell.given or len(cell.events) != 1 or not cell.events[0].named or len(earlier[-1].given) != 1:
        return False
    event, last = cell.events[0], earlier[-1]
    groups = [own.given[0] for own in earlier if own.sentence is cell.sentence and len(own.given) == 1]
    states = {group.value for group in groups if group.concept is event.concept}
    return len(states) == 2 and not event.concept.states and last.given[0].concept is event.concept


def join_as_before(cell: Cell, clause: Clause, previous: Cell) -> None:
    """After the chance of two things together, the same two are again together, unless one is said to be the group."""
    if len(previous.events) < 2 or not all(mention.named for mention in cell.given):
        return
    markers = {piece.marker for piece in clause.pieces if piece.role == "given" and piece.place == "after"}
    has_a_group = any(m.place == "after" for m in cell.given) and not markers <= {"with", "without"}
    has_a_group |= bool(concepts(cell.events)) and any(mention.place == "lead" for mention in cell.given)
    if set(concepts(cell.mentions)) == set(concepts(previous.events)) and not has_a_group:
        cell.events, cell.given = [mention for mention in cell.mentions if mention.named], []


def join_beside_a_joint(cell: Cell, clause: Clause, cells: list[Cell]) -> None:
    """Beside "9% have both", "4% have rust without leaks" is of the two together, unless a figure is set against it."""
    said = [piece for piece in clause.pieces if piece.marker != "of"]
    if len(said) != 2 or said[0].place != "after" or said[1].marker not in ("with", "without"):
        return
    two = set(concepts(cell.mentions))
    alike = [other for other in cells if other is not cell and set(concepts(other.mentions)) == two]
    has_it = said[0].may_be_the_event and said[0].words[0] in ("have", "has", "had", "are", "were", "show", "showed")
    if has_it and len(cell.mentions) == 2 and alike and not any(other.given for other in alike):
        cell.events, cell.given = cell.mentions, []


def mend_roles(cell: Cell, clause: Clause, previous: Cell, cast: Cast, *, by_subject: bool) -> None:
    """A clause without a verb, such as "and novices 40%", names another group and not another event.

    `by_subject` is set where the clauses so far have had their groups as subjects.
    """
    words = [word for piece in clause.pieces if piece.may_be_the_event for word in piece.words]
    if len(cell.events) != 1 or not words:
        return
    event = cell.events[0]
    if not event.named:
        is_a_group = words[-1] in ("one", "ones") or cast.is_unit(words[-1])
        if by_subject and event.place == "before" and is_a_group:
            cell.given, cell.events = [event, *cell.given], []
        return
    if event.concept in concepts(previous.events) or any(_is_a_verb(word, cast) for word in words):
        return
    stated = any(piece.role == "event" for piece in clause.pieces)
    if event.place == "after":
        rivals = [] if stated and not vocabulary.is_past(words[0]) else previous.given
    else:
        rivals = [mention for mention in previous.given if mention.place != "after"]
    was_a_condition = event.concept in concepts(rivals) and event.concept not in concepts(cell.given)
    is_another_group = event.place == "after" and not cell.given and _stands_for_a_group(cell, words, previous)
    is_another_group |= event.place == "before" and not stated and takes_a_place(event, cell.given, previous.given)
    is_another_subject = by_subject and not stated and (cell.sentence is previous.sentence or words[-1] == "ones")
    is_an_act = len(words) == 1 and not (vocabulary.is_past(words[0]) or vocabulary.is_plural(words[0]))
    is_another_subject &= not (is_an_act and event.concept.graphed)  # "and overheat 60% of the time"
    if was_a_condition or is_another_subject or is_another_group:
        cell.given, cell.events = [event, *cell.given], []
    elif event.is_bare and len(previous.events) == len(words) == 1:
        event.words += [word for word in previous.events[0].words[1:] if is_level(word)]


def _stands_for_a_group(cell: Cell, words: list[str], previous: Cell) -> bool:
    """After "9 of 60 via York were late", neither "5% via Hull" nor "5 of 80 rerouted" can be of the same people."""
    if cell.sentence is not previous.sentence or all(mention.place != "after" for mention in previous.given):
        return False
    is_an_act = vocabulary.is_verb(words[0]) and not vocabulary.is_past(words[0])
    totals = {cell.figure.total, previous.figure.total}
    return words[0] in vocabulary.PREPOSITIONS or (len(totals) == 2 and 0 not in totals and not is_an_act)


def takes_a_place(label: Mention, beside: list[Mention], conditions: list[Mention]) -> bool:
    """Whether a label that the graph lacks, as "older cows", stands for the one earlier condition that is left."""
    left = [concept for concept in concepts(conditions) if concept not in concepts(beside)]
    fits = bool(beside) and len(left) == len(conditions) - len(beside) == 1 and left[0].graphed
    return fits and bool(label.named) and not label.concept.graphed and is_mark(label.words[0])


def opens_a_contrast(cell: Cell, later: list[Cell], previous: Cell) -> bool:
    """In "6% taped and 8% untaped", the two are no shares of one group, so they are the groups of the last figures."""
    if not later or len(cell.events) != 1 or len(later[0].events) != 1 or concepts(later[0].given):
        return False
    first, second = cell.events[0], later[0].events[0]
    if not (first.named and second.named) or first.concept not in concepts(previous.given):
        return False
    are_shares = cell.figure.value + later[0].figure.value == 1 and cell.figure.total == later[0].figure.total
    return not are_shares and (second.concept is first.concept or cell.figure.total != later[0].figure.total)


def _is_a_verb(word: str, cast: Cast) -> bool:
    may_be_a_name = cast.owners(word) or word.endswith("ers") or is_mark(word) or stem(word) in cast.units
    return word in vocabulary.AUXILIARIES or (vocabulary.is_verb(word) and not may_be_a_name)


def share_a_noun(drafts: list[Cell], clauses: list[Clause]) -> None:
    """In "9 of 60 tired and 5 of 80 rested drivers crashed", "tired" is a group too."""
    for (first, earlier), (second, later) in pairwise(zip(drafts, clauses, strict=True)):
        words = [word for piece in earlier.pieces if piece.place == "after" for word in piece.words if word != "non"]
        own = [mention for mention in first.events if mention.place == "after"]
        groups = [mention for mention in second.given if mention.place == "after"]
        if len(words) == 1 and later.opens == "and" and concepts(own) and concepts(own) == concepts(groups):
            first.given, first.events = first.given + own, [m for m in first.events if m not in own]


def share_what_describes_the_noun(drafts: list[Cell], clauses: list[Clause]) -> None:
    """In "9% of old and 5% of new pipes with rust", the old ones have rust too."""
    for (first, earlier), (second, later) in pairwise(zip(drafts, clauses, strict=True)):
        own, theirs = ([m for m in cell.given if m.place == "after"] for cell in (first, second))
        if later.opens != "and" or len(own) != 1 or len(concepts(theirs)) < 2 or len(later.pieces) < 2:
            continue
        kind, (group, described, *_) = earlier.pieces[-1], later.pieces
        lacks_the_noun = vocabulary.is_plural(group.words[-1]) and not vocabulary.is_plural(kind.words[-1])
        are_parallel = kind.marker == group.marker != "" and concepts(own) == concepts(theirs[:1])
        is_shared = described.marker in _AFTER_A_NOUN if described.role == "given" else not concepts(first.events)
        if lacks_the_noun and are_parallel and is_shared:
            first.given += [replace(mention) for mention in theirs[1:]]


def share_closing_conditions(drafts: list[Cell], clauses: list[Clause]) -> None:
    """In "60% by day and 40% by night if it rains", the rain covers both figures."""
    for (first, earlier), (second, later) in pairwise(zip(drafts, clauses, strict=True)):
        closing = later.pieces[-1] if later.pieces else None
        if (
            later.opens != "and"
            or not closing
            or (closing.role, closing.place) != ("given", "after")
            or earlier.overall
        ):
            continue
        own = [mention for mention in first.given if mention.place == "after"]
        markers = {piece.marker for piece in (*earlier.pieces, *later.pieces[:-1])}
        unlike = closing.marker in ("if", "when") and markers.isdisjoint(("if", "when"))
        ends_a_contrast = [piece.words for piece in later.pieces[:-1]] == [("without",)] and "with" in markers
        unlike |= ends_a_contrast and closing.marker not in markers
        if own and unlike and len(second.given) == len(own) + 1 and not concepts(second.events):
            if concepts(second.given[-1:]) != concepts(own[-1:]):
                first.given.append(replace(second.given[-1]))
        elif len(drafts) == 2 and _may_cover_both(first, second, earlier, later):
            raise NotUnderstood("it is not clear whether the condition at the end covers both figures")


def _may_cover_both(first: Cell, second: Cell, earlier: Clause, later: Clause) -> bool:
    """As in "the chance of fog is 30% and the chance of ice is 10% in March"."""
    conditions = concepts(second.given)
    parallel = [piece.marker for piece in earlier.pieces] == [piece.marker for piece in later.pieces[:-1]]
    another_event = bool(concepts(second.events)) and concepts(second.events) != concepts(first.events)
    return parallel and another_event and not first.given and any(c not in concepts(first.events) for c in conditions)
