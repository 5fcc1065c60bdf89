"""Finds the variable that a question changes or compares."""

from collections.abc import Set

from whyso.reader.lexicon import word_set
from whyso.reader.prose.concepts import Concept
from whyso.reader.prose.faults import NotUnderstood
from whyso.reader.prose.questions.outcomes import named
from whyso.reader.prose.questions.roles import Part
from whyso.reader.prose.vocabulary import is_past

HYPOTHETICAL = word_set("would might will")
_BASELINES = word_set("baseline reference")
_DONE_TO_ALL = word_set("we i everyone everybody everything every all")


def cause_of(parts: list[Part], cues: Set[str], *, needed: bool) -> list[Part]:
    """Its mentions. Those that only tell how it really was get the role "given". `parts` leave out the outcome."""
    candidates = _candidates(parts, cues, needed)
    if not candidates:
        return []
    concept = _one_variable(candidates, cues, needed)
    own = [part for part in parts if part.mention.concept is concept]
    hypothetical = not cues.isdisjoint(HYPOTHETICAL)
    weak = [part for part in named(own, "weak") if hypothetical and _supposes(part, own)]
    _set_facts_apart(named(own, "set", "main", "if"), weak)
    active = named(own, "set", "main", "if")
    active = _without_the_baseline(active, named(own, "main", "weak"))
    if active and not (weak and all(part.mention.is_bare for part in active)):
        return active
    return weak[-1:] + active or [part for part in candidates if part.mention.concept is concept][-1:]


def _without_the_baseline(active: list[Part], others: list[Part]) -> list[Part]:
    """In "the effect of heat (baseline no heat)", the second mention is what the first is compared with."""
    if any(part.cue == "EFFECT" for part in active):
        for part in others:
            if not _BASELINES.isdisjoint(part.clause):
                part.role = "instead"
            elif (
                part.role == "main"
                and part.mention.negated
                and all(own.mention.is_bare for own in named(active, "set"))
            ):
                raise NotUnderstood("it is not clear from which state the effect starts")
    return [part for part in active if part.role != "instead"]


def _supposes(part: Part, parts: list[Part]) -> bool:
    """ "With" may always suppose, and "on placebo" does where she is known to have been on the drug."""
    facts = [other.mention for other in named(parts[: parts.index(part)], "given", "seen", "weak")]
    mention = part.mention
    is_contrary = any(fact.concept is mention.concept and fact.value != mention.value for fact in facts)
    return part.cue in ("with", "under") or is_contrary


def _candidates(parts: list[Part], cues: Set[str], needed: bool) -> list[Part]:
    """The mentions that something is compared with, or else those in the role that most plainly marks a cause."""
    supposes = needed or not cues.isdisjoint(HYPOTHETICAL)
    supposed = named(parts, "if") if supposes or not cues.isdisjoint(_DONE_TO_ALL | {"SET", "contrary"}) else []
    if supposed and not named(parts, "set") and any(_only_says_who(part) for part in named(parts, "main")):
        raise NotUnderstood("it is not clear which variable is the cause")
    if "IF" in cues and "would" in cues and not supposed and not named(parts, "set", "held", "weak", "seen"):
        raise NotUnderstood("it is not clear what is supposed to change")
    tiers = [named(parts, "set"), named(parts, "main") if supposes else [], supposed]
    if not cues.isdisjoint({"does", "did"}) and not named(parts, "set", "main", "if"):
        tiers.append(named(parts, "seen"))
    if supposes:
        tiers += [[part for part in named(parts, "weak") if needed or _supposes(part, parts)]]
    tiers += [[part for part in named(parts, "held") if supposes or not part.mention.is_bare]]
    if needed:
        of_one_case = not cues.isdisjoint({"PN", "PS", "PNS", "BUTFOR", "BECAUSE"})
        tiers += [named(parts, "seen"), [part for part in named(parts, "given") if of_one_case or part.cue != "report"]]
        tiers.append([part for part in parts if part.cue == "report" and part.mention.named][-1:] * ("SEEN" in cues))
    contrasted = {part.mention.concept for part in named(parts, "instead")}
    compared = [part for tier in tiers for part in tier if part.mention.concept in contrasted and part.cue != "report"]
    return compared or next((tier for tier in tiers if tier), [])


def _only_says_who(part: Part) -> bool:
    """As "the dog" does in "would the dog bark if ...", where a variable is "the dog is hungry"."""
    first, *rest = part.mention.concept.anchors or [""]
    return bool(rest) and part.mention.is_bare and part.mention.words == [first] and not part.is_group


def _one_variable(found: list[Part], cues: Set[str], needed: bool) -> Concept:
    def are_several() -> bool:
        return len({part.mention.concept for part in found}) > 1

    if found[0].role in ("seen", "given", "weak") or found[0].sentence != found[-1].sentence:
        found = [part for part in found if (part.sentence, part.cue) == (found[-1].sentence, found[-1].cue)]
        if "does" in cues and found[0].role == "seen":  # "for one known to be old, does learning that ..."
            found = [part for part in found if part.clause is found[-1].clause]
        if are_several() and found[0].role != "if":
            raise NotUnderstood("it is not clear which variable is compared")
    if needed and are_several():
        if "CDE" not in cues:
            raise NotUnderstood("it is not clear which variable is the cause")
        found = [part for part in found if part.cue == "EFFECT"] or found[-1:]
    return found[0].mention.concept


def _is_done(part: Part) -> bool:
    """ "Had they trained" tells a state, though it has only the variable's name."""
    return part.cue == "had" or any(map(is_past, part.mention.words))


def _set_facts_apart(active: list[Part], weak: list[Part]) -> None:
    """In "would cyclists be fitter had they not cycled", the subject tells what was really so."""
    denied = any(part.mention.negated for part in active)
    conditions = [part for part in active if part.role == "if"]
    supposing = [part for part in conditions if denied or not part.mention.is_bare or _is_done(part)] or weak
    if not supposing:
        return
    supposed = supposing[-1]
    for part in active:
        if part is supposed or part.mention.value == supposed.mention.value:
            continue
        is_stated = part.role != "if" and part.cue != "SET" and not part.mention.is_bare
        if part.is_group or is_stated:
            part.role = "given"
