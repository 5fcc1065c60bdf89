"""Completes each clause to a probability, supplying what it leaves to be understood from its neighbours."""

import re
from collections.abc import Callable
from dataclasses import replace
from fractions import Fraction
from itertools import pairwise

from whyso.reader.phrases import level, stem
from whyso.reader.prose.chances import alternatives, inheritance, mending, pointers
from whyso.reader.prose.chances.cells import Cell, concepts
from whyso.reader.prose.chances.clauses import Clause
from whyso.reader.prose.chances.drafts import Edges, draft, mentions_in
from whyso.reader.prose.chances.pieces import Piece, says_something
from whyso.reader.prose.concepts import Cast, Concept, Mention, is_level
from whyso.reader.prose.faults import NotUnderstood
from whyso.reader.prose.text.figures import Figure
from whyso.reader.prose.text.layout import Sentence
from whyso.reader.prose.vocabulary import stems

_OTHER_FATES = stems("stay remain leave live make hold keep work let")
_COMPARED = re.compile(r" (less|more)(?: often| frequently)? [,:(] #\d+ vs #")
_ZERO = Figure("0", Fraction())
_CERTAIN = {"NOBODY": _ZERO, "EVERYONE": Figure("1", Fraction(1))}


def first_causes(edges: Edges) -> set[Concept]:
    return {cause for cause, _ in edges} - {effect for _, effect in edges}


def last_effects(edges: Edges) -> set[Concept]:
    return {effect for _, effect in edges} - {cause for cause, _ in edges}


def sole_outcome(edges: Edges) -> Concept | None:
    """What "the risk" is of: the one variable that affects nothing."""
    ends = last_effects(edges)
    return ends.pop() if len(ends) == 1 else None


class Filler:
    """Reads the clauses in order, since each may lean on the one before."""

    def __init__(
        self, cast: Cast, figures: list[Figure], edges: Edges, treatment: Callable[[], Concept | None]
    ) -> None:
        self.cells: list[Cell] = []
        self._cast, self._figures, self._edges = cast, figures, edges
        self._resolver = pointers.Resolver(edges, treatment, self._graded)
        self.spoken: set[Concept] = set()  # those that a word of some figure names
        self._clauses: list[Clause] = []  # one for each cell
        self._last_clause = Clause("", "")
        self._by_subject = False  # the groups so far have been the subjects of their clauses

    def read(self, sentence: Sentence, heading: list[Piece], clauses: list[Clause]) -> None:
        pair = self._contrast(heading)
        head = self._head(sentence, heading, pair, clauses)
        drafts = [self._draft(sentence, clause, head) for clause in clauses]
        _check_the_order(drafts)
        pointers.spell_out_combinations(drafts, clauses)
        mending.share_closing_conditions(drafts, clauses)
        mending.share_a_noun(drafts, clauses)
        mending.share_what_describes_the_noun(drafts, clauses)
        place = 0
        while place < len(drafts):
            end = place + 1
            while end < len(drafts) and not drafts[end].mentions and not clauses[end].overall:
                end += 1
            if end - place > 1:
                self._read_run(drafts[place:end], clauses[place], head, pair)
            else:
                self._complete(drafts[place], clauses[place], head, drafts[end:])
            place, self._last_clause = end, clauses[end - 1]
        self._clauses += clauses

    def finished(self) -> list[Cell]:
        """The cells, once each has been seen beside all the others."""
        for cell, clause in zip(self.cells, self._clauses, strict=True):
            mending.join_beside_a_joint(cell, clause, self.cells)
        return self.cells

    def _graded(self, word: str) -> Concept | None:
        """The one cause in the graph that the figures do not name, or with no graph a new variable."""
        if not is_level(word) or self.cells:
            return None
        causes = {cause for cause, _ in self._edges}
        unspoken = [concept for concept in self._cast.concepts if concept in causes - self.spoken]
        if not causes:
            return self._cast.add([word])
        if len(unspoken) != 1:
            return None
        self._cast.guesses.append(f'"{word}" is a state of "{unspoken[0].title}".')
        unspoken[0].learn(word, int(level([word]) != -1))
        return unspoken[0]

    def _draft(self, sentence: Sentence, clause: Clause, head: Cell) -> Cell:
        cell = Cell(sentence, self._figure(clause), [], operator=clause.operator)
        draft(cell, clause.pieces, self._cast, self._edges, event_is_known=bool(head.events))
        self._cast.keep_apart(concepts(cell.mentions))
        return cell

    def _head(self, sentence: Sentence, heading: list[Piece], pair: list[Mention], clauses: list[Clause]) -> Cell:
        """The event and the conditions that a heading gives to every clause."""
        head = draft(Cell(sentence, _ZERO, []), heading, self._cast, self._edges)
        has_a_measure = any(piece.role == "event" for piece in heading)
        if not has_a_measure and not pair and self._names_a_group(head, clauses):
            head.given, head.events = head.given + head.events, []
        if self.cells and not all(mention.named for mention in head.given):
            self._resolver.resolve(head, self.cells[-1])
        head.given = [m for m in head.given if m.named and m.concept not in concepts(pair)]
        head.events = [m for m in head.events if m.named and m.concept not in concepts(pair)]
        if has_a_measure and not head.events:
            head.events = self._outcome()
        if head.given and not head.events and self._goes_on_with_a_list(head, clauses[0]):
            head.events = self.cells[-1].events
        return head

    def _goes_on_with_a_list(self, head: Cell, first: Clause) -> bool:
        """As "Without: 6% painted, 8% bare" does after "Rust with salt: 15% painted, 40% bare"."""
        conditions = set(concepts(self.cells[-1].given)) if self.cells else set()
        own = set(concepts(mention for piece in first.pieces for mention in mentions_in(piece, self._cast)))
        return bool(own) and own.isdisjoint(concepts(head.given)) and own.union(concepts(head.given)) == conditions

    def _names_a_group(self, head: Cell, clauses: list[Clause]) -> bool:
        """Whether a heading is like "Hard tasks: 50% succeed", and not like "Success: 50% on hard tasks"."""
        first = clauses[0]
        has_its_event = any(p.may_be_the_event and concepts(mentions_in(p, self._cast)) for p in first.pieces)
        named = concepts(head.events)
        if sole_outcome(self._edges) in named:
            return False
        own, following = ([m for p in c.pieces for m in mentions_in(p, self._cast)] for c in (first, clauses[:2][-1]))
        if any((cause, effect) in self._edges for cause in concepts(own) for effect in named):
            return False
        conditions = self.cells[-1].given if self.cells else []
        if any(concept in concepts(conditions) for concept in named):
            return True
        if len(head.events) == 1 and mending.takes_a_place(head.events[0], own, conditions):
            return True
        # In "Rust: 10% painted, 22% bare", the two are no shares of one group.
        are_groups = len(clauses) > 1 and len(own) == len(following) == 1
        are_groups = are_groups and (concepts(own) == concepts(following) or own[0].place == "before")
        are_groups = are_groups and sum(self._figure(clause).value for clause in clauses[:2]) != 1
        is_an_effect = any(effect in named for _, effect in self._edges)
        return has_its_event and "+" not in first.words and not (are_groups and is_an_effect)

    def _figure(self, clause: Clause) -> Figure:
        return _CERTAIN.get(clause.figure) or self._figures[int(clause.figure[1:])]

    def _outcome(self) -> list[Mention]:
        if outcome := sole_outcome(self._edges):
            return [Mention(outcome)]
        raise NotUnderstood("it is not clear what a figure is the probability of")

    def _contrast(self, heading: list[Piece]) -> list[Mention]:
        """The two states of a heading such as "Risk, renters vs others:"."""
        for earlier, later in pairwise(heading):
            if later.marker == "vs" or (earlier.marker, later.marker) == ("with", "without"):
                first, second = (mentions_in(piece, self._cast)[-1:] for piece in (earlier, later))
                if not concepts(first):
                    raise NotUnderstood("it is not clear what the heading compares")
                if concepts(second) and concepts(second) != concepts(first):
                    alternatives.oppose(second[0], first[0], self._cast)
                elif concepts(second) and second[0].value == first[0].value:
                    alternatives.set_apart(second[0], first[0])
                return [first[0], replace(first[0], negated=not first[0].negated)]
        return []

    def _read_run(self, drafts: list[Cell], clause: Clause, head: Cell, pair: list[Mention]) -> None:
        """Bare figures, such as "44% and 71%", go with a heading's two states or with as many earlier cells."""
        first, size = drafts[0], len(drafts)
        if self._by_subject and not first.given and [(m.named, bool(m.words)) for m in first.events] == [(None, True)]:
            first.given, first.events = first.events, []
        states, recent = first.given[-size:], self.cells[-size:]
        if len(pair) == size:
            models = [replace(head, given=[*head.given, state]) for state in pair]
        elif len(concepts(states)) == size and len(set(concepts(states))) == 1:
            models = [replace(first, given=[*first.given[:-size], state]) for state in states]
            first = replace(first, given=[], events=[])
        elif listed := self._listed(first, size):
            models, first = [replace(first, events=[event]) for event in listed], replace(first, events=[], given=[])
        elif strata := self._strata_of(first, size):
            models = [replace(first, given=[Mention(strata, [state])]) for state in strata.states]
            first = replace(first, events=[])
        elif len(recent) == size and len({tuple(concepts(cell.events)) for cell in recent}) == 1:
            models, first = recent, replace(first, given=head.given + first.given)
        else:
            raise NotUnderstood("it is not clear what each of the figures is the probability of")
        self._resolver.resolve(first, models[-1])
        events = first.events if models is recent and _names_another_event(first, clause, models[0]) else []
        own = first.given + [m for m in first.events if m.concept not in concepts(models[0].events + events)]
        if not pair:
            alternatives.merge_conditions(replace(first, given=own), models[-1], self.cells, self._cast)
        if not models[0].events or (not own and not events and models is recent):
            raise NotUnderstood("it is not clear what each of the figures is the probability of")
        for cell, model in zip(drafts, models, strict=True):
            kept = [mention for mention in model.given if mention.concept not in concepts(own)]
            filled = replace(cell, events=events or model.events, given=own + kept)
            alternatives.tell_apart(filled, self.cells)
            self.cells.append(filled)

    def _listed(self, first: Cell, size: int) -> list[Mention]:
        """The events of "rain and wind occur on 30% and 10% of days", where "both" may be a rule's two inputs."""
        if any(len(cell.events) > 1 for cell in self.cells):
            return []
        if [mention.pointer for mention in first.events] == ["both"] and len({end for _, end in self._edges}) == 1:
            first = replace(first, events=[Mention(cause) for cause in dict.fromkeys(own for own, _ in self._edges)])
        return first.events if len(set(concepts(first.events))) == len(first.events) == size else []

    def _strata_of(self, first: Cell, size: int) -> Concept | None:
        """What "1%, 2% and 7% respectively" goes through, after the shares of three states."""
        found = [concept for concept in self._cast.concepts if len(concept.states) == size]
        is_plain = len(found) == 1 and not self.cells and not first.given and bool(concepts(first.events))
        return found[0] if is_plain and "respectively" in first.sentence.line else None

    def _complete(self, cell: Cell, clause: Clause, head: Cell, later: list[Cell]) -> None:
        previous = self.cells[-1] if self.cells else None
        in_sentence = previous is not None and previous.sentence is cell.sentence
        mending.join_subject(cell)
        if not head.events:
            mending.join_a_cause(cell, clause, self._edges)
            mending.turn_a_sequel(cell, clause, self._edges)
        if previous and not clause.whole:
            self._mend(cell, clause, previous, later)
        if not cell.events and not head.events and self._looks_ahead(cell, clause, later):
            cell.events = list(later[0].events)
        has_a_subject = any(piece.marker == "subject" for piece in clause.pieces)
        has_a_subject |= any(m.place == "before" and not (m.named and _only_counts(m, cell)) for m in cell.given)
        self._by_subject = has_a_subject or (self._by_subject and in_sentence)
        self._resolver.resolve(cell, previous)
        said = bool(cell.events)
        if previous and said and in_sentence and clause.opens != ";":
            alternatives.merge_complements(cell, previous, self._cast)
        if previous:
            alternatives.merge_options(cell, previous, self._cast)
            if not said and not head.events:
                _check_the_echo(clause, previous, self._cast)
        if previous and not said and not head.events:
            cell.events = self._outcome_of_the_risk(cell, clause, previous)
        cell.events = cell.events or head.events or (previous.events if previous else self._unsaid_event(clause))
        same = previous is not None and concepts(cell.events) == concepts(previous.events)
        cell.given += [mention for mention in head.given if mention.concept not in concepts(cell.mentions)]
        if previous and same and (in_sentence or not said or self._edges):
            alternatives.merge_conditions(cell, previous, self.cells, self._cast)
        if previous and not clause.whole and not clause.overall and not clause.makes_up:
            inherited = inheritance.conditions(cell, clause, self.cells, said=said, headed=bool(head.events))
            cell.given += [m for m in dict.fromkeys(inherited) if m.concept not in concepts(cell.mentions)]
        if not any(self._is_with_its_own_event(piece, cell) for piece in clause.pieces):
            cell.given = [mention for mention in cell.given if not _only_counts(mention, cell)]
        if same:
            alternatives.tell_apart(cell, self.cells)
        self.cells.append(cell)

    def _outcome_of_the_risk(self, cell: Cell, clause: Clause, previous: Cell) -> list[Mention]:
        """After "55% are men", "among men, the risk is 12%" cannot be of the same event."""
        given = set(concepts(cell.given))
        ends = last_effects(self._edges) - given
        has_a_measure = any(
            piece.role == "event" and not says_something(piece.words, self._cast) for piece in clause.pieces
        )
        is_another = has_a_measure and len(ends) == 1 and not given.isdisjoint(concepts(previous.events))
        return [Mention(ends.pop())] if is_another and "risk" in cell.sentence.line.split() else []

    def _mend(self, cell: Cell, clause: Clause, previous: Cell, later: list[Cell]) -> None:
        in_sentence = previous.sentence is cell.sentence
        if in_sentence:
            mending.join_as_before(cell, clause, previous)
        parallel = in_sentence or (cell.given and all(mention.place == "after" for mention in cell.given))
        parallel = parallel or mending.opens_a_contrast(cell, later, previous)
        if parallel and not clause.makes_up and not mending.gives_a_share(cell, self.cells):
            mending.mend_roles(cell, clause, previous, self._cast, by_subject=self._by_subject)
        if "REST" in self._last_clause.words and in_sentence:
            pointers.return_to_the_group(cell, previous)
            pointers.stay_with_the_rest(cell, clause, previous, self._last_clause)
        pointers.check_who_is_meant(clause, previous)
        pointers.size_the_group(cell, clause, previous)
        pointers.carry_the_group(cell, clause, previous, self._last_clause, later)

    def _is_with_its_own_event(self, piece: Piece, cell: Cell) -> bool:
        """Two things were taken for one. The repetition is left in, so that the cell is refused."""
        own = concepts(mentions_in(piece, self._cast)) if piece.role == "given" and piece.marker == "with" else []
        return bool(own) and own == concepts(cell.events)

    def _looks_ahead(self, cell: Cell, clause: Clause, later: list[Cell]) -> bool:
        """In "30% of renters and 10% of owners cycle", the first figure's event comes after the second."""
        if not later or not concepts(later[0].events) or later[0].events[0].place != "after":
            return False
        if later[0].events[0].concept in concepts(cell.given):
            return False
        if not self.cells:
            return True
        previous = self.cells[-1]
        goes_on = previous.sentence is cell.sentence and clause.opens != ";"
        said_already = goes_on and set(concepts(previous.events)).isdisjoint(concepts(cell.given))
        return not said_already and bool(clause.pieces) and clause.pieces[-1].place == "after"

    def _unsaid_event(self, clause: Clause) -> list[Mention]:
        """The first figure of a text may be of "the risk", or of "it" where only one thing is affected."""
        unnamed = [piece for piece in clause.pieces if piece.may_be_the_event and not self._cast.telling(piece.words)]
        one_effect = len({effect for _, effect in self._edges}) == 1
        if not any(piece.role == "event" or (one_effect and "it" in piece.words) for piece in unnamed):
            raise NotUnderstood("it is not clear what a figure is the probability of")
        return self._outcome()


def _names_another_event(first: Cell, clause: Clause, model: Cell) -> bool:
    """Before bare figures, a name is another event if the earlier figures had no group that it could replace."""
    named = concepts(first.events)
    if not named or any(concept in concepts(model.mentions) for concept in named):
        return False
    stated = any(piece.role == "event" for piece in clause.pieces)
    return stated or all(mention.place == "after" for mention in model.given)


def _check_the_order(drafts: list[Cell]) -> None:
    """In "renters move less, 16% vs 9%", the first figure cannot be the renters'."""
    said = _COMPARED.search(drafts[0].sentence.line)
    if said and len(drafts) == 2 and (drafts[0].figure.value < drafts[1].figure.value) != (said[1] == "less"):
        raise NotUnderstood("it is not clear which group each figure is about")


def _check_the_echo(clause: Clause, previous: Cell, cast: Cast) -> None:
    """After "20% do not pass", "5% do" may deny the denial. After "20% quit", so may "5% stayed"."""
    said = [word for piece in clause.pieces if piece.place == "after" for word in piece.words[-2:]]
    told = previous.sentence.line.partition(clause.figure)[0].split()
    for verb in (piece.words[0] for piece in clause.pieces if (piece.role, piece.place) == ("main", "before")):
        if verb in told and not says_something([verb], cast):
            said.append(verb)
            told.remove(verb)
    if fate := next((word for word in said if stem(word) in _OTHER_FATES - set(map(stem, told))), None):
        raise NotUnderstood(f'it is not clear whether "{fate}" is the same event or its opposite')
    is_denied = any(mention.negated and not mention.by_verb for mention in previous.events)
    if is_denied and any(p.may_be_the_event and p.words in (("do",), ("does",), ("did",)) for p in clause.pieces):
        raise NotUnderstood("it is not clear whether the figure is of the event or of its opposite")


def _only_counts(mention: Mention, cell: Cell) -> bool:
    """Whether a condition repeats the event's variable only to say what is counted."""
    repeated = [event for event in cell.events if event.named and event.concept is mention.concept]
    return bool(repeated) and (mention.is_bare or all(event.value == mention.value for event in repeated))
