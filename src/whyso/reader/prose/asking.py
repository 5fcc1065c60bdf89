"""Works out which quantity a question asks for, from its cues and the parts that its mentions play."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from itertools import pairwise

from whyso.reader.meaning import closest_pair
from whyso.reader.prose.concepts import Concept, Mention, is_mark
from whyso.reader.prose.faults import NotUnderstood
from whyso.reader.prose.roles import Part
from whyso.reader.statements import Kind

_NAMED: dict[str, Kind] = {
    "NDE": "direct", "NIE": "indirect", "PN": "necessity", "BUTFOR": "necessity", "BECAUSE": "necessity",
    "PS": "sufficiency", "PNS": "necessity and sufficiency",
}  # fmt: skip
_WANTS_A_NUMBER = {
    "AMOUNT",
    "what",
    "compute",
    "calculate",
    "find",
    "determine",
    "estimate",
    "report",
    "evaluate",
    "give",
    "work",
}
_WELCOME = [
    "success",
    "succeed",
    "recovery",
    "recover",
    "survival",
    "pass",
    "win",
    "healing",
    "retention",
    "growth",
    "quality",
    "fitness",
    "employment",
    "yield",
    "renewal",
    "purchase",
    "accuracy",
    "completion",
    "attendance",
    "graduation",
]
_UNWELCOME = [
    "death",
    "failure",
    "error",
    "disease",
    "injury",
    "pain",
    "damage",
    "leak",
    "crash",
    "delay",
    "crime",
    "churn",
    "risk",
    "infection",
    "defect",
    "quitting",
    "cost",
]
_YES_OR_NO = {"is", "are", "does", "do", "did", "would", "will", "was", "were", "whether", "has", "have", "can"}


@dataclass
class Query:
    """A question, with its variables still as mentions."""

    kind: Kind
    effect: list[Mention]
    cause: Mention | None = None
    given: list[Mention] = field(default_factory=list)
    held: list[Mention] = field(default_factory=list)
    through: list[Concept] = field(default_factory=list)
    direction: int = 0
    wants_number: bool = False
    wants_change: bool = False
    instead: Mention | None = None
    end: str = ""
    threshold: str = ""
    scale: str = ""
    compliers: bool = False


@dataclass(frozen=True)
class Setting:
    """What the rest of the text lets a pronoun in the question refer to."""

    treatment: Concept | None
    outcome: Concept | None
    inputs: Sequence[Mention]  # of the last rule
    implied_cause: Concept | None
    is_plain: bool  # nothing but the treatment could be what "it" is


def query_of(parts: list[Part], words: Sequence[str], threshold: str, setting: Setting) -> Query:
    cues = set(words)
    _join_marks(parts)
    outcome = _outcome(parts, cues, setting)
    parts = _with_pronouns(parts, outcome[0].concept, cues, setting)
    unnamed = all(part.role == "via" or part.mention.concept is outcome[0].concept for part in parts)
    if unnamed and setting.implied_cause and not cues.isdisjoint({"EFFECT", "PN", "PS", "PNS"}):
        parts.append(Part(Mention(setting.implied_cause), "set", "EFFECT", 0))
    rivals = [p.mention for p in parts if p.role == "instead" and p.mention.concept is outcome[0].concept]
    others = [
        p
        for p in parts
        if p.role != "outcome" and (p.mention.concept is not outcome[0].concept or p.role in ("given", "seen", "weak"))
    ]
    query = Query("probability", outcome, direction=_direction(cues, outcome[0]))
    query.wants_number = _wants_number(words)
    query.end = "upper" if "UPPER" in cues else "lower" if "LOWER" in cues else ""
    query.scale = "RR" if "RR" in cues else "OR" if "ODDS" in cues else ""
    query.through = list(dict.fromkeys(p.mention.concept for p in others if p.role == "via"))
    query.compliers = "COMPLIERS" in cues
    compares = bool(query.direction) or (
        not cues.isdisjoint({"EFFECT", "CHANGES", "ETT", "THAN"}) and (query.wants_number or "EFFECT" in cues)
    )
    if query.wants_number and "AMOUNT" in cues and not _also_asks_whether(words):
        query.direction = 0
    _cast(query, [p for p in others if p.role != "via"], cues, compares and not _opposes(rivals, outcome))
    if threshold or "EVEN" in cues:
        query.threshold, query.direction = threshold or "1/2", -1 if "BELOW" in cues else 1
    elif query.direction and _opposes(rivals, outcome):
        query.threshold = "1/2" * (query.kind != "probability")
    elif query.kind == "probability" and (query.direction or not query.wants_number):
        raise NotUnderstood("it is not clear what is compared with what")
    elif query.kind == "supposition":
        query.wants_change = (
            compares
            and not query.direction
            and not cues.isdisjoint({"CHANGES", "ETT", "EFFECT", "MORE", "LESS", "RAISES", "LOWERS"})
        )
    if (
        query.kind in ("effect", "direct", "indirect", "association")
        and not query.direction
        and not query.wants_number
        and "EFFECT" not in cues
    ):
        raise NotUnderstood('it may ask about the graph or about the numbers; ask "does it increase the chance of ..."')
    return query


def _join_marks(parts: list[Part]) -> None:
    """In "is the yield more likely to be high", the word for the state belongs to the subject before it."""
    for earlier, part in list(pairwise(parts)):
        loose = not part.mention.named and part.mention.words and not part.mention.pointer
        if (
            loose
            and earlier.mention.named
            and earlier.mention.is_bare
            and (part.cue == "LIKELY" or part.role == earlier.role == "outcome")
        ):
            earlier.mention.words += part.mention.words
            earlier.mention.negated = part.mention.negated
            earlier.role = "outcome"
            parts.remove(part)


def _opposes(rivals: list[Mention], outcome: list[Mention]) -> bool:
    return any(rival.value != outcome[0].value for rival in rivals)


def _wants_number(words: Sequence[str]) -> bool:
    return not _WANTS_A_NUMBER.isdisjoint(words) or not {"UPPER", "LOWER"}.isdisjoint(words)


def _also_asks_whether(words: Sequence[str]) -> bool:
    opening = [word for before, word in zip(["?", *words], words, strict=False) if before in ("?", ",", ".")]
    return (words.count("?") > 1 and opening[0] in _YES_OR_NO) or "give" in opening


def _direction(cues: set[str], outcome: Mention) -> int:
    up, down = (
        not cues.isdisjoint({"MORE", "RAISES", "IMPROVES", "UP"}),
        not cues.isdisjoint({"LESS", "LOWERS", "DOWN"}),
    )
    if up and down:
        raise NotUnderstood("it asks about a rise and about a fall")
    if "IMPROVES" in cues and (outcome.value == 0 or _is_unwelcome(outcome.words or list(outcome.concept.sides))):
        raise NotUnderstood('it is not clear whether to "improve" this is to raise it or to lower it')
    return up - down


def _is_unwelcome(words: list[str]) -> bool:
    return closest_pair(words, _UNWELCOME) > closest_pair(words, _WELCOME) - 0.05


def _outcome(parts: list[Part], cues: set[str], setting: Setting) -> list[Mention]:
    found = [part for part in parts if part.role == "outcome" and part.mention.named]
    main = [part for part in parts if part.role == "" and part.mention.named]
    last_of_all = next((part for part in reversed(parts) if part.role == ""), None)
    if (
        main
        and last_of_all
        and last_of_all.mention.negated
        and not last_of_all.mention.named
        and main[-1].mention.concept is not setting.outcome
    ):
        main = []  # "would the drug have prevented it"
    if (
        not found
        and main
        and not any(
            p.role == "outcome" and p.mention.pointer == "it" and "LIKELY" not in cues and "would" not in cues
            for p in parts
        )
    ):
        last = [part for part in main if part.sentence == main[-1].sentence]
        if "EFFECT" in cues and "THAN" in cues and last[-1].mention.concept is not setting.outcome:
            last = []
        causes = {
            part.mention.concept for part in parts if part.role in ("if", "set", "instead") and part.mention.named
        }
        found = [part for part in last if part.mention.concept not in causes][-1:]
        if (
            found
            and found[0].mention.concept is setting.treatment
            and setting.outcome not in [p.mention.concept for p in main]
            and len(last) == 1
            and not causes
        ):
            found = []
    if not found and not cues.isdisjoint({"MORE", "LESS"}):
        found = [
            p for p in parts if p.role in ("set", "weak") and p.mention.named and p.mention.concept is setting.outcome
        ][:1]
    if not found:
        pointer = next(
            (
                p
                for p in parts
                if p.role in ("outcome", "") and not p.mention.named and (p.mention.negated or p.mention.words)
            ),
            None,
        )
        if setting.outcome is None:
            raise NotUnderstood("it is not clear what outcome is asked about")
        model = next(
            (p.mention for p in parts if p.mention.named and p.mention.concept is setting.outcome),
            Mention(setting.outcome),
        )
        if "SAVES" in cues:
            return [replace(model, negated=not model.negated)]
        if (
            not pointer
            and cues.isdisjoint({"EFFECT", "ETT", "PN", "PS", "PNS", "BUTFOR", "BECAUSE"})
            and not any(not p.mention.named and p.role in ("", "outcome") for p in parts)
        ):
            raise NotUnderstood("it is not clear what outcome is asked about")
        if pointer:
            parts.remove(pointer)
        return [_like(model, pointer.mention if pointer else Mention(None))]
    for part in found:
        part.role = "outcome"
    by_concept: dict[Concept, list[Mention]] = {}
    for part in found:
        by_concept.setdefault(part.mention.concept, []).append(part.mention)
    if len(by_concept) > 1 and cues & {"EFFECT", "MORE", "LESS", "RAISES", "LOWERS", "would"}:
        raise NotUnderstood("it seems to ask about two outcomes")
    return [_agreed(own) for own in by_concept.values()]


def _like(model: Mention, pointer: Mention) -> Mention:
    words = [word for word in model.words if not is_mark(word)] + pointer.words if pointer.words else model.words
    return replace(model, words=words, negated=pointer.negated != (model.by_verb and not pointer.by_verb))


def _agreed(same: list[Mention]) -> Mention:
    """Of several mentions in one part, the one that names a state."""
    stated = [mention for mention in same if not mention.is_bare] or same
    if len({mention.value for mention in stated}) > 1:
        raise NotUnderstood(f'it asks about "{stated[0].text}" and about "{stated[-1].text}"')
    return stated[0]


def _with_pronouns(parts: list[Part], outcome: Concept, cues: set[str], setting: Setting) -> list[Part]:
    named = [part for part in parts if part.mention.named]
    causes = [p.mention for p in named if p.mention.concept is not outcome and p.role not in ("via", "held")]
    supposed = [p.mention for p in named if p.role in ("if", "set") and p.mention.concept is not outcome]
    cause = next(iter(supposed or [m for m in causes if m.concept is setting.treatment] or causes[-1:]), None)
    cause = cause or (
        Mention(setting.treatment)
        if setting.is_plain and setting.treatment and setting.treatment is not outcome
        else None
    )
    resolved: list[Part] = []
    for place, part in enumerate(parts):
        pointer = part.mention
        telling = pointer.negated or bool(pointer.words) or pointer.pointer == "REST"
        if pointer.named:
            resolved.append(part)
        elif (
            pointer.pointer == "both"
            and not telling
            and sum(p.role == part.role and p.sentence == part.sentence for p in named) > 1
        ):
            continue
        elif pointer.pointer == "both":
            pair = setting.inputs if setting.inputs else [m for m in (cause, Mention(outcome)) if m]
            if len(pair) != 2:
                raise NotUnderstood('it is not clear which two "both" refers to')
            role = part.role if part.role in ("if", "set") and setting.inputs else "given"
            resolved += [replace(part, role=role, mention=_like(m, pointer) if telling else m) for m in pair]
        elif part.role == "instead":
            earlier = next((p for p in reversed(resolved) if p.role not in ("instead", "via", "value")), None)
            if earlier and (telling or earlier.mention.negated):
                other = replace(earlier.mention, negated=not earlier.mention.negated)
                resolved.append(replace(part, mention=other))
        elif (
            part.cue == "report"
            and pointer.negated
            and pointer.pointer == "it"
            and not pointer.words
            and setting.outcome
            and setting.outcome not in [p.mention.concept for p in resolved]
            and setting.inputs
        ):
            resolved.append(replace(part, mention=Mention(setting.outcome, negated=True)))
        elif part.role == "set" and part.cue == "to" and resolved and resolved[-1].role == "instead":
            former = resolved[-1].mention
            resolved.append(replace(part, mention=replace(former, negated=not former.negated)))
        elif (
            part.role in ("if", "set", "weak", "value") and (telling or (not supposed and _is_alone(part, parts)))
        ) or (part.role in ("given", "seen") and (telling or pointer.pointer == "object")):
            if cause is None:
                raise NotUnderstood(f'it is not clear what "{pointer.text}" refers to')
            seen = next(
                (p.mention for p in resolved if p.mention.concept is cause.concept and p.role in ("given", "seen")),
                None,
            )
            mention = _like(seen or cause, pointer)
            if pointer.pointer == "REST" and seen:
                mention = replace(seen, negated=not seen.negated)
            if seen and part.role not in ("given", "seen") and mention.value == seen.value:
                if telling:
                    raise NotUnderstood(f'it is not clear what "{pointer.text}" refers to')
                if part.role == "weak":
                    continue
            resolved.append(replace(part, mention=mention))
        elif (
            telling
            and part.role in ("", "outcome")
            and place + 1 < len(parts)
            and parts[place + 1].role == "instead"
            and cause
        ) or (
            telling
            and part.role == ""
            and cause
            and not supposed
            and "would" in cues
            and not any(p.role == "" and p.mention.named for p in parts)
        ):
            resolved.append(replace(part, role="set", mention=_like(cause, pointer)))
        elif telling:
            raise NotUnderstood(f'it is not clear what "{pointer.text}" refers to')
    return resolved


def _is_alone(part: Part, parts: list[Part]) -> bool:
    return not any(
        p.mention.named and (p.role, p.cue, p.sentence) == (part.role, part.cue, part.sentence) for p in parts
    )


def _cast(query: Query, parts: list[Part], cues: set[str], compares: bool) -> None:
    """Finds the cause, if there is one, and with it the kind of question."""
    kinds = {_NAMED[cue] for cue in cues & _NAMED.keys()} or ({"indirect"} if query.through else set())
    if kinds == {"direct", "indirect"}:
        kinds = {"direct"}
    if len(kinds) > 1:
        raise NotUnderstood("it names two quantities")
    kind = next(iter(kinds), None)
    if kind == "direct" and "CDE" not in cues and any(p.role == "held" and not p.mention.is_bare for p in parts):
        kind = None
    outcome = query.effect[0].concept
    candidates = [part for part in parts if part.mention.concept is not outcome]
    chosen = _cause(candidates, cues, compares or bool(kind), kind)
    concept = chosen[0].mention.concept if chosen else None
    rest = [
        part
        for part in parts
        if part not in chosen and not (part.role in ("instead", "value", "") and part.mention.concept is concept)
    ]
    if kind in ("direct", "indirect"):
        mediators = [
            p.mention.concept
            for p in rest
            if p.mention.concept is not concept and p.role in ("held", "", "if", "value", "set", "weak")
        ]
        query.through = list(dict.fromkeys(query.through + mediators))
        rest = [p for p in rest if p.mention.concept not in (*query.through, concept)]
    fixing = ("held", "set") + (
        ("given", "weak", "if")
        if "CDE" in cues
        else ("if",)
        if chosen and chosen[0].role == "if" and chosen[0].sentence == chosen[-1].sentence
        else ()
    )
    held = [
        p
        for p in rest
        if p.role in fixing
        and p.mention.concept not in (concept, outcome)
        and (p.role != "if" or "CDE" in cues or p.sentence >= chosen[0].sentence or "further" in cues)
    ]
    query.held = _distinct([part.mention for part in held])
    given = [p for p in rest if p not in held and not (p.role == "held" and p.mention.concept is concept)]
    query.given = _distinct([part.mention for part in given])
    if (
        chosen
        and "would" in cues
        and chosen[0].role == "weak"
        and any(p.role == "weak" and p.cue == "with" and p.mention.concept is concept for p in given)
    ):
        raise NotUnderstood("it seems to suppose two things of one variable")
    if not chosen:
        if kind or query.held or query.compliers:
            raise NotUnderstood("it is not clear what the cause is")
        return
    query.cause = _agreed([part.mention for part in chosen])
    if {concept, outcome} & set(query.through):
        raise NotUnderstood("it gives one variable two parts to play")
    contrast = [p.mention for p in parts if p.role == "instead" and p.mention.concept is concept]
    if (
        any(
            p.role == "instead" and p.mention.concept is not concept and p.mention.concept is not outcome for p in parts
        )
        and "would" not in cues
        and query.instead is None
        and not contrast
        and chosen[0].role != "weak"
    ):
        raise NotUnderstood("it is not clear what is compared with what")
    if (
        contrast
        and not query.cause.negated
        and not query.cause.marks
        and contrast[0].value == query.cause.value
        and not contrast[0].is_bare
    ):
        query.cause = replace(contrast[0], negated=not contrast[0].negated)
    elif contrast and all(mention.value == query.cause.value for mention in contrast):
        raise NotUnderstood(f'it compares "{query.cause.text}" with itself')
    query.instead = next(iter(contrast), None)
    _choose_kind(query, kind, chosen, cues, compares)


def _choose_kind(query: Query, kind: Kind | None, chosen: list[Part], cues: set[str], compares: bool) -> None:
    assert query.cause
    roles = {part.role for part in chosen}
    factual = next((mention for mention in query.given if mention.concept is query.cause.concept), None)
    hypothetical = not cues.isdisjoint({"would", "might", "will", "SET", "EFFECT", "ETT", "CDE"}) or any(
        p.cue in ("had", "were") for p in chosen
    )
    if kind in ("necessity", "sufficiency", "necessity and sufficiency"):
        outcome = next((mention for mention in query.given if mention.concept is query.effect[0].concept), None)
        if factual and outcome and "would" in cues and query.cause.value != factual.value:
            if query.effect[0].value == outcome.value:
                query.effect = (
                    [replace(outcome, negated=not outcome.negated)] if query.effect[0].is_bare else query.effect
                )
            query.kind = "supposition"
            return
        if factual and outcome:
            flip = kind == "sufficiency"
            query.cause, query.effect = (
                replace(factual, negated=factual.negated != flip),
                [replace(outcome, negated=outcome.negated != flip)],
            )
        elif "would" in cues and kind == "necessity":
            raise NotUnderstood("it is not clear what really happened")
        query.given = [m for m in query.given if m.concept not in (query.cause.concept, query.effect[0].concept)]
    if kind:
        if query.given or query.held:
            raise NotUnderstood("this quantity is not read for a subgroup")
        query.kind = kind
    elif (
        compares
        and (
            "CRUDE" in cues
            or roles <= {"seen", "given"}
            or (
                roles <= {"weak", "if", "seen", "given"}
                and not hypothetical
                and cues.isdisjoint({"we", "i", "everyone"})
            )
            or (roles == {""} and "LIKELY" in cues and not hypothetical and cues.isdisjoint({"make", "makes", "made"}))
        )
        and "EFFECT" not in cues - ({"EFFECT"} if "CRUDE" in cues else set())
    ):
        query.kind = "association"
        if factual or query.held:
            raise NotUnderstood("it is not clear what is compared with what")
    elif (
        compares
        and not (factual and roles & {"if", "weak"})
        and not any(m.concept is query.effect[0].concept for m in query.given)
    ):
        query.kind = "effect"
        if "ETT" in cues and not factual:
            query.given.append(query.cause)
    else:
        query.kind = "supposition"


def _cause(parts: list[Part], cues: set[str], needed: bool, kind: Kind | None) -> list[Part]:
    """The mentions of the variable that is changed or compared."""

    def of(*roles: str) -> list[Part]:
        return [part for part in parts if part.role in roles]

    contrasted = {part.mention.concept for part in of("instead")}
    hypothetical = not cues.isdisjoint({"would", "might", "will"})
    supposed = [
        p
        for p in of("if")
        if needed or hypothetical or not cues.isdisjoint({"we", "i", "everyone", "everybody", "every", "all"})
    ]
    if kind == "indirect" and of("value"):
        concept = of("value")[-1].mention.concept
        return [p for p in of("value") if p.mention.concept is concept]
    tiers = [of("set"), of("") if needed or hypothetical else [], supposed]
    if of("seen") and {"does", "did"} & cues and not of("set", "", "if"):
        tiers = [of("seen")]
    if needed or hypothetical:
        tiers += [[p for p in of("weak") if p.cue in ("with", "under") or needed], of("held")]
    if needed:
        tiers += [of("seen"), [part for part in of("given") if part.cue != "report" or kind]]
    everything = [part for tier in tiers for part in tier if part.cue != "report"]
    first = [p for p in everything if p.mention.concept in contrasted] or next((tier for tier in tiers if tier), [])
    if not first:
        return []
    if first[0].role in ("seen", "given", "weak") or len({p.sentence for p in first}) > 1:
        latest = [part for part in first if (part.sentence, part.cue) == (first[-1].sentence, first[-1].cue)]
        first = latest
        if len({p.mention.concept for p in first}) > 1 and first[0].role != "if":
            raise NotUnderstood("it is not clear which variable is compared")
    if needed and len({p.mention.concept for p in first}) > 1:
        if "CDE" not in cues:
            raise NotUnderstood("it is not clear which variable is the cause")
        first = [p for p in first if p.cue == "EFFECT"] or first[-1:]
    concept = first[0].mention.concept
    active = [p for p in parts if p.mention.concept is concept and p.role in ("set", "", "if")]
    supposing = [p for p in active if p.role == "if" and not p.mention.is_bare] or [
        p for p in active if p.role == "if" and any(o.mention.negated for o in active)
    ]
    for part in active if supposing else ():
        if (
            part.role != "if"
            and part.cue != "SET"
            and not part.mention.is_bare
            and part.mention.value != supposing[0].mention.value
        ):
            part.role = "given"
    active = [part for part in active if part.role != "given"]
    weak = [
        p
        for p in parts
        if p.mention.concept is concept and p.role == "weak" and p.cue in ("with", "under") and hypothetical
    ]
    stated = [p for p in active if not p.mention.is_bare]
    if active and (stated or not weak):
        return active
    return (
        weak[-1:] + [p for p in active if p.mention.is_bare] or [p for p in first if p.mention.concept is concept][-1:]
    )


def _distinct(found: list[Mention]) -> list[Mention]:
    by_concept: dict[Concept, list[Mention]] = {}
    for mention in found:
        by_concept.setdefault(mention.concept, []).append(mention)
    return [_agreed(own) for own in by_concept.values()]
