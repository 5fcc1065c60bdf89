"""Completes each clause to a probability, supplying what it leaves to be understood from its neighbours."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace

from whyso.reader.lexicon import word_set
from whyso.reader.prose import vocabulary
from whyso.reader.prose.clauses import Clause, Piece
from whyso.reader.prose.concepts import Cast, Concept, Mention, is_level, is_mark
from whyso.reader.prose.faults import NotUnderstood
from whyso.reader.prose.figures import Figure
from whyso.reader.prose.layout import Sentence
from whyso.reader.prose.learning import conjuncts, without_instrument
from whyso.reader.prose.remarks import is_trial
from whyso.reader.prose.spotting import mentions, spot

_HAVERS = word_set("takers users recipients members holders viewers receivers participants")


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


def concepts(found: Sequence[Mention]) -> list[Concept]:
    return [mention.concept for mention in found if mention.named]


def mentions_in(piece: Piece, cast: Cast) -> list[Mention]:
    found = []
    items = spot(without_instrument(piece.words), cast)
    parts = list(conjuncts(items))
    for part in parts:
        own = mentions(part)
        if (
            not own
            and len(parts) > 1
            and "CONTROL" not in part
            and not all(map(vocabulary.is_function, part))
            and piece.role != "given"
        ):
            raise NotUnderstood(f'it is not clear what "{" ".join(part)}" stands for')
        named = [mention for mention in own if mention.named]
        pointers = [m for m in own if not m.named and (m.negated or m.words or not named or m.pointer == "REST")]
        if "CONTROL" in part:
            pointers = [] if named and piece.role == "given" else [Mention(None, negated=True, pointer="CONTROL")]
        if not own and not _HAVERS.isdisjoint(part) and cast.is_divided(part[-1]):
            pointers = [Mention(None, pointer="HAVERS")]
        if "TREATED" in part:
            pointers = [Mention(None, pointer="CONTROL")]
        if "both" in piece.words and len(parts) > 1:
            pointers = [mention for mention in pointers if mention.pointer != "both" or mention.words]
        if not own and piece.marker in ("who", "that", "when", "if") and set(part) <= vocabulary.AUXILIARIES:
            pointers = [Mention(None, pointer="it")]
        telling = [mention for mention in pointers if mention.negated or mention.words or mention.pointer != "they"]
        if len(telling) > 1 and not any(mention.pointer == "REST" for mention in telling):
            words = [word for mention in telling for word in mention.words]
            pointer = "both" if any(mention.pointer == "both" for mention in telling) else "it"
            telling = [Mention(None, words, sum(mention.negated for mention in telling) % 2 == 1, pointer)]
        for mention in (m for m in own if m in named):
            found.append(mention)
        found += telling
    for mention in found:
        mention.place = piece.place
    return found


class Filler:
    """Reads the clauses in order, since each may lean on the one before."""

    def __init__(
        self, cast: Cast, treatment: Callable[[], Concept | None], edges: Sequence[tuple[Concept, Concept]]
    ) -> None:
        self._edges = edges
        self.cells: list[Cell] = []
        self._cast, self._treatment = cast, treatment
        self._by_subject = False

    def read(self, sentence: Sentence, heading: list[Piece], clauses: list[tuple[Clause, Figure]]) -> None:
        head = self._cell(sentence, heading, clauses[0][1], labels=False)
        pair = self._contrast(heading)
        if not any(piece.role == "event" for piece in heading) and not pair and self._only_labels(head, clauses[0][0]):
            head.given, head.events = head.given + head.events, []
        head.given = [m for m in head.given if m.named and m.concept not in concepts(pair)]
        head.events = [m for m in head.events if m.named and m.concept not in concepts(pair)]
        if not head.events and any(piece.role == "event" for piece in heading):
            if not (outcome := self._outcome()):
                raise NotUnderstood("it is not clear what the figures are the probability of")
            head.events = outcome
        drafts = [self._cell(sentence, c.pieces, figure, labels=bool(head.events)) for c, figure in clauses]
        for draft, (clause, _) in zip(drafts, clauses, strict=True):
            draft.operator = clause.operator
            self._cast.keep_apart(concepts(draft.mentions))
        start, place = len(self.cells), 0
        while place < len(drafts):
            run = 1
            while (
                place + run < len(drafts) and not drafts[place + run].mentions and not clauses[place + run][0].overall
            ):
                run += 1
            if run > 1:
                self._read_run(drafts[place : place + run], head, pair)
            else:
                self._complete(drafts[place], clauses[place][0], head, drafts[place + 1 :], len(self.cells) > start)
            place += run

    def _only_labels(self, head: Cell, first: Clause) -> bool:
        """Whether a heading names a group, as in "Hard tasks: 50% succeed", and not the event."""
        pieces = [piece for piece in first.pieces if concepts(mentions_in(piece, self._cast))]
        own = any(piece.role in ("event", "main") for piece in pieces)
        conditions = concepts(self.cells[-1].given) if self.cells else []
        return own or any(concept in conditions for concept in concepts(head.events))

    def _cell(self, sentence: Sentence, pieces: list[Piece], figure: Figure, *, labels: bool) -> Cell:
        cell = Cell(sentence, figure, [])
        explicit = any(piece.role == "event" and concepts(mentions_in(piece, self._cast)) for piece in pieces)
        for piece in pieces:
            found = mentions_in(piece, self._cast)
            if piece.role == "set":
                cell.imposed += found
            elif piece.role == "given" or (piece.role == "main" and (labels or explicit)):
                cell.given += [
                    m for m in found if piece.role == "given" or m.named or m.negated or m.words or m.pointer == "REST"
                ]
            elif len(found) > 1 and "and" not in piece.words and "both" not in piece.words and "but" not in piece.words:
                named = [m for m in reversed(found) if m.named]
                last = [m for m in named if not any(other.concept in self._effects(m.concept) for other in named)]
                event = next(iter(named if piece.role == "event" else last or named), found[-1])
                if (
                    piece.role == "main"
                    and piece.words[0] == "the"
                    and any(map(vocabulary.is_light_verb, piece.words))
                    and len(named) > 1
                    and piece.words.count("the") > 1
                ):
                    raise NotUnderstood("it is not clear which variable it is about")
                cell.given += [m for m in found if m is not event and (m.named or m.pointer in ("REST", "CONTROL"))]
                cell.events.append(event)
            elif (
                piece.role == "main"
                and self._cast.is_unit(piece.words[-1])
                and vocabulary.is_plural(piece.words[-1])
                and found
                and not found[0].named
            ) or [m.pointer for m in found] in (["REST"], ["CONTROL"]):
                cell.given += found
            else:
                cell.events += found
        if len(cell.events) > 1 and not any(
            "and" in piece.words or "both" in piece.words or "but" in piece.words for piece in pieces
        ):
            cell.events = [m for m in cell.events if m.named] or cell.events[-1:]
        return cell

    def _contrast(self, heading: list[Piece]) -> list[Mention]:
        """The two states of a heading such as "Risk, smokers vs others:"."""
        place = next(
            (
                place
                for place, piece in enumerate(heading)
                if piece.marker == "vs" or (place and piece.marker == "without" and heading[place - 1].marker == "with")
            ),
            0,
        )
        if not place:
            return []
        first, second = (mentions_in(heading[p], self._cast)[-1:] for p in (place - 1, place))
        if not first or not first[0].named:
            raise NotUnderstood("it is not clear what the heading compares")
        other = replace(first[0], negated=not first[0].negated)
        if second and second[0].named and second[0].concept is not first[0].concept:
            self._oppose(second[0], first[0])
        elif second and second[0].named and second[0].value == first[0].value:
            _set_apart(second[0], first[0])
        return [first[0], other]

    def _read_run(self, drafts: list[Cell], head: Cell, pair: list[Mention]) -> None:
        """Bare figures, such as "44% and 71%", go with a heading's two states or with as many earlier cells."""
        first, size = drafts[0], len(drafts)
        if (
            self._by_subject
            and len(first.events) == 1
            and not first.given
            and not first.events[0].named
            and first.events[0].words
        ):
            first.given, first.events = first.events, []
        if len(pair) == size:
            models = [replace(head, given=[*head.given, state]) for state in pair]
        elif len(first.given) >= size and len(set(concepts(first.given[-size:]))) == 1:
            models = [replace(first, given=[*first.given[:-size], state]) for state in first.given[-size:]]
            first = replace(first, given=[], events=[])
        elif len(self.cells) >= size and len({tuple(concepts(cell.events)) for cell in self.cells[-size:]}) == 1:
            models = self.cells[-size:]
        else:
            raise NotUnderstood("it is not clear what each of the figures is the probability of")
        self._resolve(first, models[-1])
        if not pair:
            self._merge_alternatives(first, models[-1], sure=True)
        own = first.given + [m for m in first.events if m.concept not in concepts(models[0].events)]
        if not own and models[0] in self.cells:
            raise NotUnderstood("it is not clear what each of the figures is the probability of")
        for draft, model in zip(drafts, models, strict=True):
            kept = [mention for mention in model.given if mention.concept not in concepts(own)]
            self.cells.append(replace(draft, events=model.events, given=own + kept))

    def _complete(self, cell: Cell, clause: Clause, head: Cell, later: list[Cell], in_sentence: bool) -> None:
        previous = self.cells[-1] if self.cells else None
        _join_subject(cell)
        if previous and not clause.whole:
            _join_as_before(cell, previous, in_sentence)
            if in_sentence or (cell.given and all(m.place == "after" for m in cell.given)):
                self._mend_roles(cell, previous, clause, in_sentence)
        if (
            not cell.events
            and not head.events
            and later
            and concepts(later[0].events)
            and later[0].events[0].place == "after"
        ):
            said_already = (
                in_sentence
                and clause.opens != ";"
                and previous
                and set(concepts(previous.events)).isdisjoint(concepts(cell.given))
            )
            if not said_already and (not previous or _bare_subject(clause)):
                cell.events = list(later[0].events)
        self._by_subject = any(mention.place == "before" for mention in cell.given) or (
            self._by_subject and in_sentence
        )
        self._resolve(cell, previous)
        said = bool(cell.events)
        if (
            previous
            and said
            and in_sentence
            and not cell.given
            and clause.opens != ";"
            and concepts(cell.events) != concepts(previous.events)
        ):
            self._merge_complements(cell, previous)
        cell.events = cell.events or head.events or (previous.events if previous else [])
        if not cell.events and any(
            piece.role == "event" and not self._cast.telling(piece.words) for piece in clause.pieces
        ):
            cell.events = self._outcome()
        if not cell.events:
            raise NotUnderstood("it is not clear what a figure is the probability of")
        same = previous is not None and concepts(cell.events) == concepts(previous.events)
        if previous and same:
            self._merge_alternatives(cell, previous, sure=in_sentence or not said)
        inherited = list(head.given)
        if previous and in_sentence and not clause.whole and not clause.overall and "ITEM" not in clause.opens:
            carried = [m for m in previous.given if m.place == "lead" or not said or (same and m.place == "before")]
            restated = said and clause.opens == ";" and any(m.place == "lead" for m in cell.given)
            inherited += carried if not restated or same else []
        elif previous and not said and not head.events and not clause.overall and len(cell.given) < len(previous.given):
            inherited += previous.given
        for mention in inherited:
            if mention.concept not in concepts(cell.mentions):
                cell.given.append(mention)
        cell.given = [m for m in cell.given if m.concept not in concepts(cell.events) or not _only_counts(m, cell)]
        if previous and same:
            _tell_apart(cell, self.cells)
        self.cells.append(cell)

    def _mend_roles(self, cell: Cell, previous: Cell, clause: Clause, in_sentence: bool) -> None:
        """A clause without a verb, such as "and novices 40%", names another group and not another event."""
        if self._by_subject and len(cell.events) == 1 and not cell.events[0].named and cell.events[0].place == "before":
            words = [word for piece in clause.pieces if piece.role == "main" for word in piece.words]
            if (words and self._cast.is_unit(words[-1])) or words[-1:] == ["ones"]:
                cell.given, cell.events = cell.events + cell.given, []
        if len(cell.events) != 1 or not cell.events[0].named or cell.events[0].concept in concepts(previous.events):
            return
        event = cell.events[0]
        words = [word for piece in clause.pieces if piece.role in ("main", "event") for word in piece.words]
        verbless = not any(
            word in vocabulary.AUXILIARIES
            or (
                vocabulary.is_verb(word)
                and not self._cast.owners(word)
                and not word.endswith("ers")
                and not is_mark(word)
            )
            for word in words
        )
        stated = (
            event.place == "after"
            and any(p.role == "event" for p in clause.pieces)
            and not vocabulary.is_past(words[0])
        )
        alike = [
            m for m in previous.given if (event.place == "after" and not stated) or (event.place != "after" != m.place)
        ]
        was_condition = event.concept in concepts(alike) and verbless
        main = all(piece.role != "event" for piece in clause.pieces)
        if (was_condition and event.concept not in concepts(cell.given)) or (
            self._by_subject and verbless and main and in_sentence
        ):
            if clause.opens != ";" or self._by_subject or was_condition:
                cell.given, cell.events = [event, *cell.given], []
        elif verbless and event.is_bare and len(previous.events) == 1 and len(words) == 1:
            event.words += [word for word in previous.events[0].words[1:] if is_level(word)]

    def _resolve(self, cell: Cell, previous: Cell | None) -> None:
        events, given = (previous.events, previous.given + previous.imposed) if previous else ([], [])
        if [(m.named, m.negated, m.words, m.pointer == "both") for m in cell.events] == [(None, False, [], False)]:
            cell.events = []
        cell.events = self._resolved(cell.events, cell, lambda _: events + given[::-1], given + events)
        inherits = not cell.events or concepts(cell.events) == concepts(events)

        def for_a_condition(pointer: Mention) -> list[Mention]:
            alike = [m for m in given[::-1] if (m.place == "after") == (pointer.place == "after")]
            conditions = alike + given[::-1]
            if inherits and given:
                return conditions
            if pointer.pointer == "HAVERS":
                return conditions + events
            whole_group = pointer.pointer == "them" and (pointer.place == "after" or not alike) and not pointer.negated
            return events + conditions if whole_group or not given else conditions + events

        cell.given = self._resolved(cell.given, cell, for_a_condition, given)

    def _resolved(
        self, found: list[Mention], cell: Cell, candidates: Callable[[Mention], list[Mention]], pair: list[Mention]
    ) -> list[Mention]:
        resolved = [mention for mention in found if mention.named]
        for pointer in (mention for mention in found if not mention.named):
            taken = concepts(cell.mentions) + concepts(resolved)
            if (
                pointer.pointer == "CONTROL"
                and (treatment := self._treatment())
                and treatment not in taken
                and not any(m.concept is treatment for m in candidates(pointer))
            ):
                resolved.append(replace(pointer, named=treatment, pointer=""))
                continue
            free = [mention for mention in candidates(pointer) if mention.concept not in taken]
            if pointer.words:
                free = [m for m in free if any(map(is_mark, m.words))] or free
            if pointer.pointer == "both":
                if len(concepts(resolved)) == 2:
                    continue
                free = [mention for mention in pair if mention.concept not in taken]
                if len(free) != 2 and pointer in cell.given:
                    free = [Mention(concept) for concept in self._causes(self._events(cell)) if concept not in taken]
                if len(free) != 2:
                    raise NotUnderstood('it is not clear which two "both" or "neither" refers to')
                resolved += [_as(pointer, mention) for mention in free]
            elif free:
                resolved.insert(0 if found[0] is pointer else len(resolved), _as(pointer, free[0]))
            elif (
                pointer.pointer in ("them", "they", "one", "ones")
                and not pointer.negated
                and not pointer.words
                and self._is_everyone(pointer)
            ):
                continue
            elif (treatment := self._treatment()) and treatment not in taken and pointer.pointer != "REST":
                resolved.append(replace(pointer, named=treatment, pointer=""))
            elif pointer.negated or pointer.words or pointer.pointer == "REST":
                raise NotUnderstood(f'it is not clear what "{pointer.text}" refers to')
        return resolved

    def _events(self, cell: Cell) -> list[Concept]:
        return concepts(cell.events or (self.cells[-1].events if self.cells else []))

    def _causes(self, effects: list[Concept]) -> list[Concept]:
        return list(dict.fromkeys(cause for cause, effect in self._edges if effect in effects))

    def _outcome(self) -> list[Mention]:
        """What "the risk" is of: the one variable that affects nothing."""
        ends = {effect for _, effect in self._edges if not self._effects(effect)}
        return [Mention(end) for end in ends if len(ends) == 1]

    def _effects(self, cause: Concept) -> list[Concept]:
        return [effect for first, effect in self._edges if first is cause]

    def _is_everyone(self, pointer: Mention) -> bool:
        return bool(self.cells) or self._treatment() is None or pointer.place != "after"

    def _merge_alternatives(self, cell: Cell, previous: Cell, *, sure: bool) -> None:
        """Words that take each other's place in two clauses, such as "stairs" and "lift", are two states."""
        new = [m for m in cell.given if m.concept not in concepts(previous.mentions)]
        gone = [m for m in previous.given if m.concept not in concepts(cell.mentions)]
        for mention in new:
            alike = [m for m in gone if (m.place == "after") == (mention.place == "after")]
            rivals = alike or (gone if len(new) == len(gone) == 1 else [])
            rivals = [
                m for m in rivals if not self._cast.are_apart(m.concept, mention.concept) and not m.concept.states
            ]
            single = not mention.negated and not self._varies(mention.concept) and not mention.concept.states
            if rivals and single and (sure or any(concept.graphed for concept in self._cast.concepts)):
                rival = rivals[-1]
                if rival.concept is not mention.concept and not (rival.concept.graphed and mention.concept.graphed):
                    self._oppose(mention, rival)
                    gone.remove(rival)

    def _merge_complements(self, cell: Cell, previous: Cell) -> None:
        """ "40% go by bus and 60% by train" gives the two states of one variable."""
        if (
            len(cell.events) == len(previous.events) == 1
            and cell.figure.value + previous.figure.value == 1
            and not previous.given
        ):
            mention, rival = cell.events[0], previous.events[0]
            if not (mention.concept.graphed and rival.concept.graphed) and not self._cast.are_apart(
                mention.concept, rival.concept
            ):
                self._oppose(mention, rival)

    def _varies(self, concept: Concept) -> bool:
        return len({m.value for cell in self.cells for m in cell.mentions if m.concept is concept}) > 1

    def _oppose(self, mention: Mention, rival: Mention) -> None:
        self._cast.guesses.append(f'"{rival.text}" and "{mention.text}" are the two states of one variable.')
        absorbed, kept = (rival, mention) if mention.concept.graphed else (mention, rival)
        self._cast.merge(absorbed.concept, kept.concept, opposite=absorbed.value == kept.value)


def _bare_subject(clause: Clause) -> bool:
    return bool(clause.pieces) and clause.pieces[-1].place == "after"


def _as(pointer: Mention, model: Mention) -> Mention:
    if pointer.pointer in ("REST", "CONTROL"):
        return replace(model, negated=not model.negated, place=pointer.place)
    if pointer.words:
        words = [word for word in model.words if not is_mark(word)] + pointer.words
        return replace(model, words=words, negated=pointer.negated, place=pointer.place)
    if pointer.pointer == "them" and not pointer.negated:
        return replace(model, place=pointer.place)
    return replace(model, negated=pointer.negated != (model.by_verb and not pointer.by_verb), place=pointer.place)


def _join_as_before(cell: Cell, previous: Cell, in_sentence: bool) -> None:
    """After the chance of two things together, the same two are again together, however they are joined."""
    same = set(concepts(cell.mentions)) == set(concepts(previous.events)) and all(m.named for m in cell.given)
    if in_sentence and len(previous.events) > 1 and same and all(m.place != "after" for m in cell.given):
        cell.events, cell.given = [mention for mention in cell.mentions if mention.named], []


def _join_subject(cell: Cell) -> None:
    """In "30% of prompts are long", the group and the event are one mention."""
    if len(cell.events) == 1 and not cell.events[0].named and cell.events[0].words and cell.events[0].pointer == "":
        if group := next((m for m in cell.given if m.named and m.is_bare and m.place == "after"), None):
            cell.given.remove(group)
            cell.events = [_as(cell.events[0], group)]


def _only_counts(mention: Mention, cell: Cell) -> bool:
    """Whether a condition that repeats the event's variable only says what is counted."""
    return mention.is_bare or all(m.value == mention.value for m in cell.events if m.concept is mention.concept)


def _tell_apart(cell: Cell, earlier: list[Cell]) -> None:
    """Where two cells would be one, the words in which they differ are two states: "clay soil" and "sandy soil"."""
    for other in earlier[::-1]:
        mine, theirs = ({m.concept: m for m in own.mentions} for own in (cell, other))
        if is_trial(other.sentence.line) != is_trial(cell.sentence.line):
            continue
        if mine.keys() == theirs.keys() and all(mine[c].value == theirs[c].value for c in mine):
            differing = [c for c in mine if _own_words(mine[c], theirs[c]) and _own_words(theirs[c], mine[c])]
            if len(differing) == 1:
                _set_apart(mine[differing[0]], theirs[differing[0]])
            return


def _own_words(mention: Mention, other: Mention) -> list[str]:
    shared = {other.concept.own(word) for word in other.words}
    return [own for word in mention.words if (own := mention.concept.own(word)) and own not in shared]


def _set_apart(mention: Mention, other: Mention) -> None:
    concept = mention.concept
    later, first = _own_words(mention, other), _own_words(other, mention)
    words = later if concept.learned.issuperset(later) else first if concept.learned.issuperset(first) else []
    for word in words:
        concept.sides[word] = 0
    concept.ranked &= not concept.learned.issuperset(later + first)
