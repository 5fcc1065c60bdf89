"""Finds what "it", "those without", "the rest", "both" and the like point to."""

from collections.abc import Callable
from dataclasses import dataclass, replace

from whyso.reader.lexicon import word_set
from whyso.reader.meaning import same_side
from whyso.reader.prose import vocabulary
from whyso.reader.prose.chances.cells import Cell, concepts
from whyso.reader.prose.chances.clauses import Clause
from whyso.reader.prose.chances.drafts import Edges
from whyso.reader.prose.concepts import Concept, Mention, is_level, is_mark
from whyso.reader.prose.faults import NotUnderstood

UNREMARKABLE = word_set("normal ordinary standard regular usual typical good")
_PEOPLE = ("them", "they", "one", "ones")


@dataclass
class Resolver:
    edges: Edges
    treatment: Callable[[], Concept | None]  # what a trial assigned
    graded: Callable[[str], Concept | None]  # what a word such as "high" is said of, where nothing before it tells

    def resolve(self, cell: Cell, previous: Cell | None) -> None:
        events, given = (previous.events, previous.given + previous.imposed) if previous else ([], [])
        if len(cell.events) == 1 and _says_nothing(cell.events[0]):
            cell.events = []
        cell.events = self._resolved(cell.events, cell, previous, lambda _: events + given[::-1], given + events)
        same_event = not cell.events or concepts(cell.events) == concepts(events)

        def candidates(pointer: Mention) -> list[Mention]:
            alike = [mention for mention in given[::-1] if are_placed_alike(mention, pointer)]
            conditions = alike + given[::-1]
            conditions.sort(key=lambda own: (_may_be_the_setting(own), pointer.is_a_group and not own.is_a_group))
            if same_event and given:
                return conditions
            those_just_counted = pointer.pointer == "them" and not pointer.negated
            if those_just_counted and (pointer.place == "after" or not alike):
                return events + conditions
            return conditions + events

        cell.given = self._resolved(cell.given, cell, previous, candidates, given)

    def _resolved(
        self,
        found: list[Mention],
        cell: Cell,
        previous: Cell | None,
        candidates: Callable[[Mention], list[Mention]],
        pair: list[Mention],
    ) -> list[Mention]:
        resolved = [mention for mention in found if mention.named]
        # In "the ones that are not", the denial picks first.
        for pointer in sorted((mention for mention in found if not mention.named), key=_says_nothing):
            taken = concepts(cell.mentions) + concepts(resolved)
            if pointer.pointer == "both":
                if len(resolved) != 2:
                    resolved += [like(pointer, model) for model in self._two(pointer, pair, cell, previous, taken)]
            elif meant := self._one(pointer, candidates(pointer), taken, is_first=previous is None):
                resolved.insert(0 if found[0] is pointer else len(resolved), meant)
        return resolved

    def _one(self, pointer: Mention, models: list[Mention], taken: list[Concept], *, is_first: bool) -> Mention | None:
        """None where it stands for everyone."""
        free = [mention for mention in models if mention.concept not in taken]
        is_the_other = free and are_placed_alike(free[0], pointer) and not any(map(is_level, free[0].words))
        if is_the_other and pointer.words and UNREMARKABLE.issuperset(pointer.words) and not free[0].concept.levels:
            return replace(free[0], negated=not free[0].negated, place=pointer.place)
        if pointer.words:
            marked = [mention for mention in free if any(map(is_mark, mention.words))]
            free = [mention for mention in marked if _share_a_scale(mention, pointer)] or marked or free
        if pointer.pointer == "CONTROL" and (arm := self.treatment()) and arm not in taken + concepts(models):
            return replace(pointer, named=arm, pointer="")
        if free:
            return like(pointer, free[0])
        if pointer.words and (concept := self.graded(pointer.words[-1])) and concept not in taken:
            return replace(pointer, named=concept, pointer="")
        if pointer.pointer in _PEOPLE and _says_nothing(pointer) and not (is_first and pointer.place == "after"):
            return None
        if pointer.pointer != "REST" and (arm := self.treatment()) and arm not in taken:
            return replace(pointer, named=arm, pointer="")
        if pointer.negated or pointer.words or pointer.pointer == "REST":
            raise NotUnderstood(f'it is not clear what "{pointer.text}" refers to')
        return None

    def _two(
        self, pointer: Mention, pair: list[Mention], cell: Cell, previous: Cell | None, taken: list[Concept]
    ) -> list[Mention]:
        free = [mention for mention in pair if mention.concept not in taken]
        if len(free) != 2 and previous and len(previous.events) == 2 and pointer in cell.events:
            free = [mention for mention in previous.events if mention.concept not in taken]
        if len(free) != 2 and pointer in cell.given:
            effects = concepts(cell.events or (previous.events if previous else []))
            causes = dict.fromkeys(cause for cause, effect in self.edges if effect in effects)
            free = [Mention(cause) for cause in causes if cause not in taken]
        if len(free) != 2:
            raise NotUnderstood('it is not clear which two "both" or "neither" refers to')
        return free


def _may_be_the_setting(mention: Mention) -> bool:
    """As "of drivers" is in "with a camera, 15% of drivers speed; without one, 45% do"."""
    bare = len(mention.words) == 1 and mention.is_bare and mention.place == "after"
    return bare and not mention.concept.graphed and vocabulary.is_plural(mention.concept.title.split()[-1])


def _share_a_scale(one: Mention, other: Mention) -> bool:
    """As "good" and "bad" do, and "good" and "high" do not."""
    return any(same_side(first, second) is not None for first in one.words for second in other.words)


def _says_nothing(mention: Mention) -> bool:
    return not (mention.named or mention.negated or mention.words or mention.pointer == "both")


def are_placed_alike(one: Mention, other: Mention) -> bool:
    return (one.place == "after") == (other.place == "after")


def like(pointer: Mention, model: Mention) -> Mention:
    """The model's variable, in the state that the pointer gives it."""
    if pointer.pointer in ("REST", "CONTROL"):
        return replace(model, negated=not model.negated, place=pointer.place)
    if pointer.words:
        words = [word for word in model.words if not is_mark(word)] + pointer.words
        return replace(model, words=words, negated=pointer.negated, place=pointer.place)
    if pointer.pointer == "them" and not pointer.negated:
        return replace(model, place=pointer.place, is_a_group=True)
    repeats_a_denial = model.by_verb and not pointer.by_verb  # "those who skipped it ... those who did not"
    return replace(model, negated=pointer.negated != repeats_a_denial, place=pointer.place)


def spell_out_combinations(drafts: list[Cell], clauses: list[Clause]) -> None:
    """In "5% with neither, 60% with wind alone, 80% with ice alone and 90% with both", each figure is about the two."""
    exclusive = [cell for cell, clause in zip(drafts, clauses, strict=True) if _has_one_alone(clause)]
    if {m.negated for cell in drafts for m in cell.given if m.pointer == "both"} == {True, False}:
        exclusive = [cell for cell in drafts if len(concepts(cell.given)) == 1 and not cell.given[0].negated]
    named = {m.concept: m for cell in drafts for m in cell.given if m.named and m.place != "lead"}
    named |= {m.concept: m for cell in exclusive for m in cell.given if m.named and m.place != "lead"}
    if not exclusive or len(named) != 2:
        if len(exclusive) > 1 and len(named) > 2:
            raise NotUnderstood('it is not clear what "alone" or "only" leaves out')
        return
    for cell in drafts:
        missing = [model for concept, model in named.items() if concept not in concepts(cell.given)]
        both = next((mention for mention in cell.given if mention.pointer == "both"), None)
        if both and len(missing) == 2:
            cell.given.remove(both)
            cell.given += [like(both, model) for model in missing]
        elif len(missing) == 1 and any(cell is other for other in exclusive):
            cell.given.append(replace(missing[0], negated=True))


def _has_one_alone(clause: Clause) -> bool:
    conditions = [piece for piece in clause.pieces if piece.role == "given" and piece.place != "lead"]
    return any(word in ("alone", "only", "just") for piece in conditions for word in piece.words)


def return_to_the_group(cell: Cell, previous: Cell) -> None:
    """After "on 70% of those days and 20% of the rest", "those days" are the same days again."""
    if len(previous.given) == 1 and [(m.pointer, m.negated) for m in cell.given] == [("them", False)]:
        cell.given = [replace(previous.given[0], negated=not previous.given[0].negated)]


def stay_with_the_rest(cell: Cell, clause: Clause, previous: Cell, before: Clause) -> None:
    """In "3% of other takers and 5% of other non-takers", "other" means the same both times."""
    twice = all(any(p.words[0] == "REST" and p.words[1:] for p in own.pieces) for own in (before, clause))
    named = [mention for mention in cell.given if mention.named]
    left = [mention for mention in previous.given if mention.concept not in concepts(named)]
    if twice and named and len(left) == len(previous.given) - len(named) == len(cell.given) - len(named) == 1:
        cell.given = [*left, *named]


def check_who_is_meant(clause: Clause, previous: Cell) -> None:
    """After "30% of days have no rain", "on them" is the dry days; after "30% are not on pills", it is the pills."""
    is_denied = not previous.given and any(mention.negated for mention in previous.events)
    if is_denied and any((piece.marker, piece.words) == ("on", ("them",)) for piece in clause.pieces):
        raise NotUnderstood('it is not clear what "them" refers to')


def size_the_group(cell: Cell, clause: Clause, previous: Cell) -> None:
    """In "Regulars tip 40% of the time, and they make up 30% of diners", the second figure is the group's size."""
    if clause.makes_up and not concepts(cell.events):
        subjects = [mention for mention in previous.given if mention.place != "after"]
        if "latter" in cell.sentence.line.split():
            subjects = previous.given
        if len(subjects) != 1:
            raise NotUnderstood("it is not clear which group the figure is about")
        cell.events, cell.given = subjects, [mention for mention in cell.given if mention.named]


def carry_the_group(cell: Cell, clause: Clause, previous: Cell, before: Clause, later: list[Cell]) -> None:
    """In "30% rent. They move 20% of the time, and the rest 5%", "they" are those who rent."""
    group = concepts(previous.events)
    if not concepts(cell.events) or any(concept in concepts(cell.mentions) for concept in group):
        return
    subject = next((piece.words[0] for piece in clause.pieces if piece.place == "before"), "")
    shares_the_subject = clause.opens in ("and", ", and") and subject in vocabulary.AUXILIARIES
    then = "then" in clause.words and clause.pieces[0].role != "given"  # not that of "if ..., then"
    if not then and subject not in ("they", "their") and not shares_the_subject:
        return
    contrasted = any(m.concept in group if m.named else not m.words for own in later for m in own.given)
    if not previous.given and (contrasted or then):
        cell.given[:0] = [replace(mention, place="lead") for mention in previous.events]
        return
    subjects = [m for m in previous.given if m.place != "after" and m.concept not in concepts(cell.mentions)]
    may_be_those_counted = not previous.given and not before.of_the_time and not clause.overall
    if then or may_be_those_counted or (subjects and cell.sentence is not previous.sentence):
        raise NotUnderstood("it is not clear which group the figure is about")
