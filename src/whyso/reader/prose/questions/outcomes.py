"""Finds the outcome that a question asks about."""

from collections.abc import Iterable, Sequence, Set
from dataclasses import replace
from itertools import pairwise, takewhile

from whyso.reader.lexicon import word_set
from whyso.reader.phrases import stem
from whyso.reader.prose.concepts import Concept, Mention, is_mark
from whyso.reader.prose.faults import NotUnderstood, unclear_state
from whyso.reader.prose.questions.mishaps import is_a_mishap
from whyso.reader.prose.questions.roles import Part, Role
from whyso.reader.prose.questions.setting import Setting
from whyso.reader.prose.vocabulary import AUXILIARIES, COPULAS, NEGATORS, is_function, is_past, is_verb, stems

_GOING_ON = {"kept", "stayed", "stay", "remained", "remain", "continued", "continue", "carried", "HOLD", "HELD"}
_ENDS = stems("stop halt stall terminate crash close shut abort end quit fail")
_COMING_ABOUT = stems("happen occur arise result follow come take place get go turn end do done")
_IMPLY_AN_OUTCOME = word_set("EFFECT ETT PN PS PNS BUTFOR BECAUSE HELPS HARMS")
_OF_ONE_OUTCOME = word_set("EFFECT MORE LESS RAISES LOWERS would")


def outcome_of(parts: list[Part], words: Sequence[str], setting: Setting) -> list[Mention]:
    """Gives its parts the role of the outcome, and takes out of `parts` the pointers that only stand for it."""
    cues = set(words)
    if "UNHARMED" in cues:
        return [_unharmed(setting)]
    _join_marks(parts)
    found = named(parts, "outcome") or _in_the_main_clause(parts, cues, setting)
    if not found and not cues.isdisjoint({"MORE", "LESS"}):
        found = [part for part in named(parts, "set", "weak") if part.mention.concept is setting.outcome][:1]
    if not found:
        return [_unnamed(parts, words, setting)]
    for part in found:
        part.role = "outcome"
    outcome = distinct(part.mention for part in found)
    if len(outcome) > 1 and not cues.isdisjoint(_OF_ONE_OUTCOME):
        raise NotUnderstood("it seems to ask about two outcomes")
    _check_more_than_its_subject(outcome[0], words)
    return outcome


def _check_more_than_its_subject(outcome: Mention, words: Sequence[str]) -> None:
    """Where the outcome is "the bus is withdrawn", "would the bus have left" says something else of the bus."""
    concept = outcome.concept
    subject, *said = concept.names[0] if concept.names else ("",)
    is_a_clause = not COPULAS.isdisjoint(said) and any(word in concept.anchors for word in said)
    if is_a_clause and list(map(concept.own, outcome.words)) == [subject]:
        verbs = [verb for verb in _verbs_after_would(words) if stem(verb) not in _COMING_ABOUT]
        if verbs and ("have", verbs[0]) in pairwise(words) and stem(verbs[0]) not in map(stem, said):
            raise NotUnderstood(unclear_state(concept.title, verbs[0]))


def named(parts: Iterable[Part], *roles: Role) -> list[Part]:
    return [part for part in parts if part.role in roles and part.mention.named]


def distinct(found: Iterable[Mention]) -> list[Mention]:
    """One mention of each variable: the one that names a state."""
    by_concept: dict[Concept, list[Mention]] = {}
    for mention in found:
        by_concept.setdefault(mention.concept, []).append(mention)
    stated = [list(filter(_tells_a_state, same)) or same for same in by_concept.values()]
    for same in stated:
        if len({mention.value for mention in same}) > 1:
            raise NotUnderstood(f'it asks about "{same[0].text}" and about "{same[-1].text}"')
    return [same[0] for same in stated]


def _tells_a_state(mention: Mention) -> bool:
    return not mention.is_bare or (len(mention.words) == 1 and is_past(mention.words[0]))


def like(model: Mention, pointer: Mention) -> Mention:
    """The model's variable, in the state that a pointer such as "a low one" or "not it" tells."""
    words = [word for word in model.words if not is_mark(word)] + pointer.words if pointer.words else model.words
    return replace(model, words=words, negated=pointer.negated != (model.by_verb and not pointer.by_verb))


def opposite(mention: Mention) -> Mention:
    return replace(mention, negated=not mention.negated)


def _join_marks(parts: list[Part]) -> None:
    """In "is the fee more likely to be high", the word for the state belongs to the subject before it."""
    for earlier, part in list(pairwise(parts)):
        subject, mark = earlier.mention, part.mention
        is_loose = not mark.named and mark.words and not mark.pointer
        is_said_of_it = part.cue == "LIKELY" or part.role == earlier.role == "outcome"
        if is_loose and is_said_of_it and subject.named and subject.is_bare:
            subject.words += mark.words
            subject.negated = mark.negated
            earlier.role = "outcome"
            parts.remove(part)


def _in_the_main_clause(parts: list[Part], cues: Set[str], setting: Setting) -> list[Part]:
    """The last variable of the main clause, unless there is a sign that the outcome goes unnamed."""
    main = named(parts, "main")
    if not main:
        return []
    is_the_usual_outcome = main[-1].mention.concept is setting.outcome
    final = next(part.mention for part in reversed(parts) if part.role == "main")
    prevents_it = final.negated and not final.named  # "would the lock have prevented it"
    if not is_the_usual_outcome and (prevents_it or {"EFFECT", "THAN"} <= cues):
        return []
    points = any(part.role == "outcome" and part.mention.pointer == "it" for part in parts)
    if points and cues.isdisjoint({"LIKELY", "would"}):
        return []
    last = [part for part in main if part.sentence == main[-1].sentence]
    causes = {part.mention.concept for part in named(parts, "if", "set", "instead")}
    only_the_treatment = len(last) == 1 and last[0].mention.concept is setting.treatment and not causes
    if only_the_treatment and all(part.mention.concept is not setting.outcome for part in main):
        return []
    return [part for part in last if part.mention.concept not in causes][-1:]


def _unharmed(setting: Setting) -> Mention:
    if setting.outcome is None or not is_a_mishap(setting.outcome):
        raise NotUnderstood("it is not clear whether going on as before means that the outcome happens")
    return Mention(setting.outcome, negated=True)


def _verbs_after_would(words: Sequence[str]) -> list[str]:
    """What the main clause of a what-if says would happen."""
    rest = words[words.index("would") + 1 :] if "would" in words else []
    clause = takewhile(lambda word: word.islower() and word not in ("with", "had"), rest)
    return [word for word in clause if not is_function(word)]


def _is_in_its_name(verbs: list[str], outcome: Concept) -> bool:
    """As "got in" is, where the outcome is "gets into the hall"."""
    name = outcome.names[0] if outcome.names else ()
    own = {stem(word) for word in name if is_verb(word) and word not in AUXILIARIES}
    return bool(verbs) and own.issuperset(map(stem, verbs)) and NEGATORS.isdisjoint(name)


def _unnamed(parts: list[Part], words: Sequence[str], setting: Setting) -> Mention:
    cues, verbs = set(words), _verbs_after_would(words)
    pointers = [part for part in parts if part.role in ("outcome", "main") and not part.mention.named]
    mentioned = (part.mention for part in parts if part.mention.named and part.mention.concept is setting.outcome)
    model = next(mentioned, None)
    is_elided = model is not None and not verbs and {"would", "have"} <= cues  # "... would have if"
    if is_elided and model and model.negated and "ANYWAY" in cues:
        raise NotUnderstood("it is not clear which state of the outcome is asked about")
    is_its_verb = setting.outcome is not None and _is_in_its_name(verbs, setting.outcome)
    is_implied = is_elided or is_its_verb or "SAVES" in cues or cues & _IMPLY_AN_OUTCOME
    if setting.outcome is None or not (pointers or is_implied):
        raise NotUnderstood("it is not clear what outcome is asked about")
    if "BUTFOR" in cues and model is None and setting.inputs and not pointers:
        raise NotUnderstood("it is not clear what really happened")
    if is_its_verb:
        model, cues = None, cues - set(verbs)
    if "SAVES" in cues:
        if model is None:
            raise NotUnderstood("it is not clear what really happened")
        return opposite(model)
    is_plain = not any(part.mention.negated or part.mention.words for part in pointers)
    if (
        cues & _GOING_ON
        and not _ENDS.isdisjoint(map(stem, setting.outcome.sides))
        and is_plain
        and "EFFECT" not in cues
    ):
        return Mention(setting.outcome, negated=True)
    if cues & _GOING_ON and "EFFECT" not in cues:
        raise NotUnderstood("it is not clear whether going on as before means that the outcome happens")
    pointer = next((part for part in pointers if part.mention.negated or part.mention.words), None)
    others = [verb for verb in verbs if not any(own.startswith(verb) for own in setting.outcome.sides)]
    if not is_its_verb and (strange := [verb for verb in others if stem(verb) not in _COMING_ABOUT]):
        raise NotUnderstood(f'it is not clear which state of the outcome is "{" ".join(strange)}"')
    if pointer:
        parts.remove(pointer)
    return like(model or Mention(setting.outcome), pointer.mention if pointer else Mention(None))
