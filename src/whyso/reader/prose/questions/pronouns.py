"""Resolves the pointers of a question, such as "it", "both", "the rest" and a bare "not", or drops the idle ones."""

from collections.abc import Set
from dataclasses import replace

from whyso.reader.phrases import stem
from whyso.reader.prose import vocabulary
from whyso.reader.prose.concepts import Concept, Mention
from whyso.reader.prose.faults import NotUnderstood
from whyso.reader.prose.questions.outcomes import like, named, opposite
from whyso.reader.prose.questions.roles import UNSAID, Part
from whyso.reader.prose.questions.setting import Setting

_TAKING_PART = vocabulary.stems("do did go went get got take took have had receive join attend use were was")


def resolved(parts: list[Part], outcome: Concept, cues: Set[str], setting: Setting) -> list[Part]:
    return _Resolver(parts, outcome, cues, setting).done


def _is_telling(pointer: Mention) -> bool:
    return pointer.negated or bool(pointer.words) or pointer.pointer == "REST"


def _unclear(pointer: Mention) -> NotUnderstood:
    return NotUnderstood(f'it is not clear what "{pointer.text}" refers to')


class _Resolver:
    def __init__(self, parts: list[Part], outcome: Concept, cues: Set[str], setting: Setting) -> None:
        self.parts, self.outcome, self.cues, self.setting = parts, outcome, cues, setting
        self.supposed = [part.mention for part in named(parts, "if", "set") if part.mention.concept is not outcome]
        self.cause = self._likeliest_cause()
        self.done: list[Part] = []
        for part in parts:
            self.done += [part] if part.mention.named else self._resolve(part)

    def _likeliest_cause(self) -> Mention | None:
        treatment = self.setting.treatment
        others = [
            part.mention
            for part in self.parts
            if part.mention.named and part.mention.concept is not self.outcome and part.role not in ("via", "held")
        ]
        found = self.supposed or [mention for mention in others if mention.concept is treatment] or others[-1:]
        if not found and "EFFECT" in self.cues and self.setting.implied_cause:
            return Mention(self.setting.implied_cause)
        if not found and self.setting.is_plain and treatment and treatment is not self.outcome:
            return Mention(treatment)
        return next(iter(found), None)

    def _resolve(self, part: Part) -> list[Part]:
        pointer, telling = part.mention, _is_telling(part.mention)
        if pointer.pointer == UNSAID:
            return self._unsaid(part)
        if pointer.pointer == "both":
            return self._both(part)
        if part.role == "instead":
            return self._rival(part)
        if self._denies_the_outcome(part):
            return [replace(part, mention=Mention(self.setting.outcome, negated=True))]
        if part.role == "set" and part.cue == "to" and self.done and self.done[-1].role == "instead":
            return [replace(part, mention=opposite(self.done[-1].mention))]
        if part.role in ("if", "set", "weak", "value") and (telling or (not self.supposed and self._is_alone(part))):
            return self._of_the_cause(part)
        if part.role in ("given", "seen") and (telling or pointer.pointer == "object"):
            return self._of_the_cause(part)
        if self.cause and self._acts(part):
            return [replace(part, role="set", mention=like(self.cause, pointer) if telling else self.cause)]
        if telling:
            raise _unclear(pointer)
        return []

    def _is_alone(self, part: Part) -> bool:
        place = part.role, part.cue, part.sentence
        beside = [other.mention for other in self.parts if (other.role, other.cue, other.sentence) == place]
        return not any(mention.named or _is_telling(mention) for mention in beside)

    def _by_a_general_word(self, part: Part) -> Mention | None:
        """In "had they not been visited", a word that is too general to be spotted is in just one variable's name."""
        said = {stem(word) for word in part.clause if vocabulary.is_verb(word) and not vocabulary.is_function(word)}
        found = [
            concept
            for concept in self.setting.variables
            if concept is not self.outcome and any(stem(word) in said for name in concept.names for word in name)
        ]
        return Mention(found[0]) if len(found) == 1 else None

    def _unsaid(self, part: Part) -> list[Part]:
        """A clause that names nothing, as in "for those who went"."""
        if not self.cues.isdisjoint({"NDE", "NIE", "BYPASS", "STAYING", "MOVING"}) and part.role != "given":
            return []  # it only spells the quantity out
        content = [word for word in part.clause if word not in vocabulary.ADVERBS]
        is_bare = all(map(vocabulary.is_function, content))  # "of those who did not, how many would if they had"
        if is_bare and part.role == "if" and self.cause and self.cause.negated and not self.supposed:
            return [replace(part, mention=opposite(self.cause))]
        takes_part = part.role == "given" and all(stem(word) in _TAKING_PART for word in content)
        mention = self._by_a_general_word(part) or (self.cause if takes_part else None)
        if mention is None:
            raise NotUnderstood(f'it is not clear which variable "{" ".join(part.clause)}" speaks of')
        return [replace(part, mention=like(mention, part.mention))]

    def _both(self, part: Part) -> list[Part]:
        beside = [other for other in named(self.parts, part.role) if other.sentence == part.sentence]
        if len(beside) > 1:
            pair = [other.mention for other in beside[-2:]]
            if not _is_telling(part.mention):
                return []
            if all(mention.is_bare for mention in pair):  # "A and B both turned out low"
                for mention in pair:
                    mention.words, mention.negated = mention.words + part.mention.words, part.mention.negated
                return []
        inputs = list(self.setting.inputs)
        pair = inputs or [mention for mention in (self.cause, Mention(self.outcome)) if mention]
        if len(pair) != 2:
            raise NotUnderstood('it is not clear which two "both" refers to')
        role = part.role if part.role in ("if", "set") and inputs else "given"
        states = [like(mention, part.mention) for mention in pair] if _is_telling(part.mention) else pair
        return [replace(part, role=role, mention=mention) for mention in states]

    def _rival(self, part: Part) -> list[Part]:
        """What follows "than": the other state of the last variable, but in "than the rest" not of the outcome."""
        earlier = [other for other in self.done if other.role not in ("instead", "via", "value")]
        of_a_group = not {"SET", "AMONG", "IF", "when", "with", "for", "those"}.isdisjoint(part.clause)
        if of_a_group or part.mention.pointer == "REST":
            earlier = [other for other in earlier if other.mention.concept is not self.outcome] or earlier
        if part.cue == "from" and part.mention.words:  # "from normal to slow" says where the cause starts
            others = (other.mention for other in reversed(earlier) if other.mention.concept is not self.outcome)
            start = next(others, self.cause)
            if start is None:
                raise _unclear(part.mention)
            return [replace(part, mention=like(start, part.mention))]
        if earlier and (_is_telling(part.mention) or earlier[-1].mention.negated):
            return [replace(part, mention=opposite(earlier[-1].mention))]
        return []

    def _denies_the_outcome(self, part: Part) -> bool:
        """As a report does that ends in "but it did not"."""
        pointer, outcome = part.mention, self.setting.outcome
        is_a_denial = part.role == "given" and pointer.negated and pointer.pointer == "it" and not pointer.words
        is_open = outcome is not None and all(
            other.mention.concept is not outcome for other in named(self.done, "given")
        )
        follows_the_cause = any(other.mention.concept is not outcome for other in named(self.done, "given", "weak"))
        is_told_later = any(other.mention.concept is outcome for other in named(self.parts, "given"))
        if is_a_denial and is_open and is_told_later and self.setting.inputs:
            raise _unclear(pointer)
        return is_a_denial and is_open and (bool(self.setting.inputs and part.cue == "report") or follows_the_cause)

    def _of_the_cause(self, part: Part) -> list[Part]:
        pointer = part.mention
        cause = (None if self.supposed else self._by_a_general_word(part)) or self.cause
        if cause is None or (pointer.words and not pointer.pointer and part.cue in ("in", "for", "of", "during")):
            raise _unclear(pointer)
        if pointer.words and not pointer.pointer and self.supposed and part.role == "weak" and part.cue != "with":
            raise _unclear(pointer)
        if pointer.negated and part.role == "if" and self.cues.isdisjoint({"would", "had", "were", "we", "SET"}):
            raise _unclear(pointer)  # "assuming no surprises, does it ..."
        facts = (other.mention for other in named(self.done, "given", "seen"))
        seen = min((own for own in facts if own.concept is cause.concept), key=lambda own: own.is_bare, default=None)
        mention = opposite(seen) if seen and pointer.pointer == "REST" else like(seen or cause, pointer)
        if seen and part.role not in ("given", "seen") and mention.value == seen.value:
            if _is_telling(pointer):
                raise _unclear(pointer)
            if part.role == "weak":
                return []
        return [replace(part, mention=mention)]

    def _acts(self, part: Part) -> bool:
        """Whether a pointer in the main clause is the cause, as in "among those with a coach, did it raise ..."."""
        if not _is_telling(part.mention):
            is_a_group = any(other.mention is self.cause for other in named(self.parts, "given"))
            return part.cue == "subject" and is_a_group and not named(self.parts, "main", "seen")
        following = self.parts[self.parts.index(part) + 1 :]
        if part.role in ("main", "outcome") and following and following[0].role == "instead":
            return True
        return part.role == "main" and "would" in self.cues and not self.supposed and not named(self.parts, "main")
