"""Works out which quantity a question asks for, from its cues and the parts that its mentions play."""

import re
from collections.abc import Sequence, Set
from dataclasses import dataclass, field
from itertools import pairwise

from whyso.reader.lexicon import word_set
from whyso.reader.meaning import same_side
from whyso.reader.prose.concepts import Concept, Mention
from whyso.reader.prose.faults import NotUnderstood
from whyso.reader.prose.questions.causes import HYPOTHETICAL, cause_of
from whyso.reader.prose.questions.outcomes import distinct, named, opposite, outcome_of
from whyso.reader.prose.questions.pronouns import resolved
from whyso.reader.prose.questions.roles import VERBS_OF_CHANGE, Part
from whyso.reader.prose.questions.setting import Setting
from whyso.reader.prose.questions.valence import valence
from whyso.reader.prose.vocabulary import NEGATORS
from whyso.reader.statements import Kind

_NAMED: dict[str, Kind] = {
    "NDE": "direct", "NIE": "indirect", "PN": "necessity", "BUTFOR": "necessity", "BECAUSE": "necessity",
    "PS": "sufficiency", "PNS": "necessity and sufficiency",
}  # fmt: skip
_OF_ONE_CASE = ("necessity", "sufficiency", "necessity and sufficiency")
_WANTS_A_NUMBER = word_set("AMOUNT UPPER LOWER what compute calculate estimate evaluate derive")
_REQUESTS = word_set("find determine report give work obtain state provide need want")
_BEFORE_A_REQUEST = word_set(". , : ; ( please and so now then i we you")
_YES_OR_NO = word_set("is are does do did would will was were whether has have can")
_OF_A_CHANGE = word_set("CHANGES ETT EFFECT MORE LESS RAISES LOWERS")
_BROUGHT_ABOUT = word_set("made turned brought introduced provided applied")
_SIZE_OF_A_FALL = re.compile(
    r"FALL|(?:AMOUNT|what RR) (?:LESS|LOWERS|(?:does|do|did|would|will|has|is) (?:[a-z]\S* |SET |PROB |NDE |NIE )*"
    r"(?:LOWERS|LESS)\b(?!.*CHANGES))"
)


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
    or_equal: bool = False
    scale: str = ""
    compliers: bool = False

    def fact_about(self, mention: Mention) -> Mention | None:
        return next((fact for fact in self.given if fact.concept is mention.concept), None)


def query_of(parts: list[Part], words: Sequence[str], threshold: str, setting: Setting) -> Query:
    cues = set(words)
    effect = outcome_of(parts, words, setting)
    outcome = effect[0].concept
    parts = resolved(parts, outcome, cues, setting)
    parts += _implied_cause(parts, outcome, words, setting)
    query = Query(
        "probability",
        effect,
        through=list(dict.fromkeys(p.mention.concept for p in named(parts, "via") if p.mention.concept is not outcome)),
        direction=_direction(cues, effect[0]),
        wants_number=_wants_a_number(words),
        end="upper" if "UPPER" in cues else "lower" if "LOWER" in cues else "",
        scale="RR" if "RR" in cues else "OR" if "ODDS" in cues else "",
        compliers="COMPLIERS" in cues,
    )
    differs = query.wants_number and not cues.isdisjoint({"CHANGES", "THAN"})
    compares = bool(query.direction) or "EFFECT" in cues or differs
    falls = query.direction < 0
    if ("AMOUNT" in cues or words[0] == "what") and not _also_asks_whether(words):
        query.direction = 0
    # "Is a win likelier than a loss" compares the outcome's states, and not those of a cause.
    with_its_opposite = any(
        part.mention.concept is outcome and part.mention.value != effect[0].value for part in named(parts, "instead")
    )
    others = [part for part in parts if part.role not in ("outcome", "via") and part.mention.concept is not outcome]
    facts = [part for part in named(parts, "given", "seen", "weak") if part.mention.concept is outcome]
    _check_the_outcome_is_not_supposed(parts, effect[0])
    _cast(query, others, facts, cues, compares and not with_its_opposite)

    if threshold or "EVEN" in cues:
        _compare_with(query, threshold or "1/2", cues, falls=falls)
    elif query.direction and with_its_opposite:
        query.threshold = "" if query.kind == "probability" else "1/2"
    elif query.kind == "probability" and (compares or not query.wants_number or _asks_for_a_size(words)):
        raise NotUnderstood("it is not clear what is compared with what")
    elif query.kind == "supposition":
        query.wants_change = compares and not query.direction and not cues.isdisjoint(_OF_A_CHANGE)
    is_a_contrast = query.kind in ("effect", "direct", "indirect", "association")
    if is_a_contrast and not (query.direction or query.wants_number or "EFFECT" in cues):
        raise NotUnderstood('it may ask about the graph or about the numbers; ask "does it increase the chance of ..."')
    if not query.direction and (is_a_contrast or query.wants_change) and _SIZE_OF_A_FALL.search(" ".join(words)):
        _turn_round(query)
    return query


def _check_the_outcome_is_not_supposed(parts: list[Part], effect: Mention) -> None:
    supposed = [part.mention for part in named(parts, "if") if part.mention.concept is effect.concept]
    if any(mention.value != effect.value and not mention.is_bare for mention in supposed):
        raise NotUnderstood("it speaks of both states of the outcome")


def _compare_with(query: Query, threshold: str, cues: Set[str], *, falls: bool) -> None:
    query.threshold, query.direction, query.or_equal = threshold, -1 if "BELOW" in cues else 1, "OREQUAL" in cues
    in_points = any(cue.startswith("POINTS") for cue in cues)
    if in_points and (query.scale or query.kind not in ("effect", "direct", "indirect", "association")):
        raise NotUnderstood("it is not clear what is compared with what")
    if falls and in_points:
        query.threshold, query.direction = f"-{threshold}", -query.direction
    elif falls and "by" in cues:
        raise NotUnderstood("it is not clear whether the fall is in points or in proportion")


def _turn_round(query: Query) -> None:
    """The size of a fall is positive where there is one."""
    cause, effect = query.cause, query.effect[0]
    if cause and query.kind in ("effect", "association") and (cause.concept.ranked or not cause.is_bare):
        query.cause = opposite(cause)
    elif query.scale or (effect.is_bare and not effect.concept.ranked):
        raise NotUnderstood("it is not clear from which state the fall starts")
    else:
        query.effect = [opposite(effect)]


def _implied_cause(parts: list[Part], outcome: Concept, words: Sequence[str], setting: Setting) -> list[Part]:
    """The cause of "what is the total effect"."""
    others = [part for part in parts if part.role != "via" and part.mention.concept is not outcome]
    if "ANYWAY" in words and not named(parts, "if", "set", "weak", "instead"):
        facts = [part.mention for part in named(others, "given")]
        if len(facts) != 1 or facts[0].concept is not setting.treatment:
            raise NotUnderstood("it is not clear what is supposed to change")
        return [Part(opposite(facts[0]), "if", "IF", 0)]
    if not others and setting.implied_cause and not {"EFFECT", "PN", "PS", "PNS", "VIA"}.isdisjoint(words):
        return [Part(Mention(setting.implied_cause), "set", "EFFECT", 0)]
    said = [word for word in words if word not in ("actually", "really", "doing", "so", "that", "this")]
    by_a_pronoun = any(
        before in ("does", "did", "would", "will") and word in VERBS_OF_CHANGE for before, word in pairwise(said)
    )
    if not others and setting.is_plain and setting.treatment and by_a_pronoun:
        return [Part(Mention(setting.treatment), "set", "SET", 0)]
    return []


def _wants_a_number(words: Sequence[str]) -> bool:
    requests = any(word in _REQUESTS and before in _BEFORE_A_REQUEST for before, word in pairwise([".", *words]))
    return not _WANTS_A_NUMBER.isdisjoint(words) or ((requests or words[0] == "PROB") and "whether" not in words)


def _asks_for_a_size(words: Sequence[str]) -> bool:
    of_a_change = not {("AMOUNT", "does"), ("AMOUNT", "did")}.isdisjoint(pairwise(words))
    return of_a_change or "FALL" in words or ("AMOUNT" in words and "PROB" not in words)


def _also_asks_whether(words: Sequence[str]) -> bool:
    opening = [word for before, word in pairwise(["?", *words]) if before in ("?", ",", ".")]
    return (words.count("?") > 1 and opening[0] in _YES_OR_NO) or "give" in opening


def _direction(cues: Set[str], outcome: Mention) -> int:
    up = not cues.isdisjoint({"MORE", "RAISES", "IMPROVES", "UP"})
    down = not cues.isdisjoint({"LESS", "LOWERS", "DOWN"})
    if up and down:
        raise NotUnderstood("it asks about a rise and about a fall")
    if "IMPROVES" in cues and not _is_welcome(outcome):
        raise NotUnderstood('it is not clear whether to "improve" this is to raise it or to lower it')
    if not cues.isdisjoint({"HELPS", "HARMS"}):
        return _towards_the_better(outcome, cues) * (1 if "HELPS" in cues else -1)
    return up - down


def _towards_the_better(outcome: Mention, cues: Set[str]) -> int:
    worth = valence(outcome.words or list(outcome.concept.sides)) if outcome.value == 1 else 0
    # What is meant to kill works where death follows.
    may_be_the_aim = any(same_side(word, "die") for word in outcome.concept.sides)
    is_a_fall = worth < 0 or "HARMS" in cues
    is_denied = not NEGATORS.isdisjoint(outcome.concept.title.split())
    if not worth or may_be_the_aim or is_denied or (is_a_fall and "AMOUNT" in cues):
        raise NotUnderstood("it is not clear whether it is better for the outcome to rise or to fall")
    return worth


def _is_welcome(outcome: Mention) -> bool:
    return outcome.value == 1 and valence(outcome.words or list(outcome.concept.sides)) > 0


def _named_kind(query: Query, parts: list[Part], cues: Set[str]) -> Kind | None:
    kinds = {_NAMED[cue] for cue in _NAMED.keys() & cues}
    if "BYPASS" in cues:
        kinds = kinds - {"indirect"} | {"direct"}
    elif not kinds and "CDE" not in cues and not query.through:
        kinds = _by_the_mediator(parts, cues)
    if len(kinds) > 1:
        raise NotUnderstood("it names two quantities")
    is_controlled = any(not part.mention.is_bare for part in named(parts, "held"))
    if kinds == {"direct"} and is_controlled:
        return None
    if not kinds and {"ENOUGH", "PROB"} <= cues and not named(parts, "given", "seen"):
        return "sufficiency"
    return kinds.pop() if kinds else "indirect" if query.through else None


def _by_the_mediator(parts: list[Part], cues: Set[str]) -> set[Kind]:
    """The effect is direct if the mediator stays while the cause moves, and indirect if it is the other way round."""
    held = {part.mention.concept for part in named(parts, "held")}
    if "MOVING" in cues or any(part.mention.concept in held for part in named(parts, "value")):
        return {"indirect"}
    if "STAYING" in cues:
        return {"direct"}
    if held and (values := named(parts, "value")):  # "but sleep as they would without it"
        return {"direct" if values[0].mention.negated else "indirect"}
    if "mediator" in cues and not named(parts, "held"):
        raise NotUnderstood("it is not clear what becomes of the mediator")
    return set()


def _cast(query: Query, parts: list[Part], facts: list[Part], cues: Set[str], compares: bool) -> None:
    """Finds the cause, if there is one, and with it the kind of question. `facts` are those about the outcome."""
    kind = _named_kind(query, parts, cues)
    moved = named(parts, "value") if kind == "indirect" else []
    chosen = moved[-1:] or cause_of(parts, cues, needed=compares or bool(kind))
    if not chosen:
        if kind or query.compliers or named(parts, "held", "set"):
            raise NotUnderstood("it is not clear what the cause is")
        _check_one_group(parts)
        query.given = distinct(part.mention for part in parts + facts)
        return
    query.cause = cause = distinct(part.mention for part in chosen)[0]
    own = [part for part in parts if part.mention.concept is cause.concept and part not in chosen]
    if chosen[0].role == "seen":  # in "where the valve is seen to leak", the subject tells nothing more
        own = [part for part in own if part.cue == "report" or not part.mention.is_bare]
    rest = [part for part in parts if part.mention.concept is not cause.concept]
    if kind in ("direct", "indirect"):
        moves_to = [part.mention for part in named(own, "given", "seen", "weak", "main") if not part.mention.is_bare]
        if moves_to and chosen[0].role == "held":
            query.cause = cause = distinct(moves_to)[0]
        elif any(mention.value != cause.value for mention in moves_to) and cause.is_bare and kind == "indirect":
            raise NotUnderstood("it is not clear from which state the effect starts")
        _check_baseline(kind, cause, own)
        mediators = [part.mention.concept for part in named(rest, "held", "main", "if", "value", "set", "weak")]
        query.through = list(dict.fromkeys(query.through + mediators))
        own, rest = [], [part for part in rest if part.mention.concept not in query.through]
    elif named(parts, "value"):
        raise NotUnderstood("it is not clear what is supposed to change")
    if cause.concept in query.through or any(part.cue == "EFFECT" for part in named(rest, "set")):
        raise NotUnderstood("it gives one variable two parts to play")
    if "would" in cues and chosen[0].role == "weak" and any(part.cue == "with" for part in named(own, "weak")):
        raise NotUnderstood("it seems to suppose two things of one variable")
    held = [part for part in rest if _is_held(part, chosen[0], cues)]
    given = [*named(own, "given", "seen", "weak", "if", "set"), *facts, *(part for part in rest if part not in held)]
    query.held = distinct(part.mention for part in held)
    query.given = distinct(part.mention for part in sorted(given, key=(parts + facts).index))
    _contrast(query, cause, [part.mention for part in named(parts, "instead")], chosen[0], cues)
    if kind:
        _name(query, kind, chosen, cues)
    else:
        query.kind = _unnamed_kind(query, chosen, cues) if compares else "supposition"


def _check_one_group(parts: list[Part]) -> None:
    """ "For owners and for non-owners" asks for two figures."""
    for first, second in pairwise(named(parts, "weak", "given")):
        are_parallel = first.cue == second.cue != "report" and first.clause is not second.clause
        is_one_variable = first.mention.concept is second.mention.concept
        if are_parallel and is_one_variable and first.mention.value != second.mention.value:
            raise NotUnderstood("it asks two questions")


def _check_baseline(kind: Kind, cause: Mention, own: list[Part]) -> None:
    """A natural effect starts from the cause's other state: the mediator stays there, or else the cause does."""
    if kind == "direct":
        starts = named(own, "value")
    else:
        starts = [part for part in named(own, "held", "set", "if") if part.mention.negated]
    if any(part.mention.value == cause.value for part in starts):
        raise NotUnderstood("it is not clear from which state the effect starts")


def _is_held(part: Part, cause: Part, cues: Set[str]) -> bool:
    """Whether another variable is set along with the cause, and not merely seen."""
    if part.role in ("held", "set") or ("CDE" in cues and part.role in ("given", "weak", "if")):
        return True
    if part.role == "if" and cause.role == "set":
        is_supposed = not {"were", "had"}.isdisjoint(part.clause) and part.sentence == cause.sentence
        if part.clause is cause.clause and not is_supposed:
            raise NotUnderstood(f'it is not clear whether "{part.mention.text}" is set or only seen')
        return is_supposed
    return part.role == cause.role == "if" and (part.sentence >= cause.sentence or "further" in cues)


def _contrast(query: Query, cause: Mention, rivals: list[Mention], chosen: Part, cues: Set[str]) -> None:
    """Reads what follows "rather than"."""
    own = [mention for mention in rivals if mention.concept is cause.concept]
    if not own:
        if rivals and "would" not in cues and chosen.role != "weak":
            raise NotUnderstood("it is not clear what is compared with what")
        return
    query.instead = own[0]
    if own[0].value == cause.value and not (cause.negated or cause.marks or own[0].is_bare):
        query.cause = opposite(own[0])
    elif all(mention.value == cause.value for mention in own):
        raise NotUnderstood(f'it compares "{cause.text}" with itself')


def _name(query: Query, kind: Kind, chosen: list[Part], cues: Set[str]) -> None:
    if kind in _OF_ONE_CASE:
        _orient(query, kind, chosen, cues)
    if kind == "necessity" and query.given and not query.held and cues.isdisjoint({"UPPER", "LOWER", "PN"}):
        assert query.cause
        query.given += [query.cause, *query.effect]  # with more that is known of the case, it is a plain what-if
        kind, query.cause, query.effect = "supposition", opposite(query.cause), [opposite(query.effect[0])]
    elif query.given or query.held:
        raise NotUnderstood("this quantity is not read for a subgroup")
    query.kind = kind


def _orient(query: Query, kind: Kind, chosen: list[Part], cues: Set[str]) -> None:
    """Necessity is of the states that came about, and sufficiency of the others, whichever the words dwell on."""
    assert query.cause
    cause, effect = query.cause, query.effect[0]
    real_cause, real_effect = query.fact_about(cause), query.fact_about(effect)
    query.given = [fact for fact in query.given if fact is not real_cause and fact is not real_effect]
    is_spelled_out = "would" in cues and chosen[0].role != "given" and cues.isdisjoint({"BUTFOR", "BECAUSE"})
    if real_cause and real_effect:
        if is_spelled_out and not effect.is_bare and effect.value == real_effect.value:
            raise NotUnderstood("it is not clear what is supposed to change")
        cause, effect = real_cause, real_effect
        flips = kind == "sufficiency"
    elif kind == "necessity" and "would" in cues:
        supposes_a_fact = any(
            fact and fact.value == own.value for fact, own in ((real_cause, cause), (real_effect, effect))
        )
        if not is_spelled_out or supposes_a_fact or cause.is_bare or effect.is_bare:
            raise NotUnderstood("it is not clear what really happened")
        flips = True
    else:
        flips = False
    query.cause, query.effect = (opposite(cause), [opposite(effect)]) if flips else (cause, [effect])


def _unnamed_kind(query: Query, chosen: list[Part], cues: Set[str]) -> Kind:
    """Of a question that compares."""
    assert query.cause
    fact = query.fact_about(query.cause)
    if _only_observes(chosen, cues):
        if fact or query.held:
            raise NotUnderstood("it is not clear what is compared with what")
        return "association"
    if query.fact_about(query.effect[0]):
        if cues.isdisjoint(HYPOTHETICAL):
            raise NotUnderstood("it seems to ask about something that it takes as known")
        return "supposition"
    if fact and any(part.role in ("if", "weak") for part in chosen):
        if cues.isdisjoint(HYPOTHETICAL | {"had", "were", "CHANGES"}):
            raise NotUnderstood("it is not clear what is supposed to change")
        return "supposition"
    if "ETT" in cues and not fact:
        if "would" in cues and chosen[0].role in ("if", "weak"):
            query.given.append(opposite(query.cause))
            return "supposition"
        query.given.append(query.cause)
    return "effect"


def _only_observes(chosen: list[Part], cues: Set[str]) -> bool:
    if "CRUDE" in cues or "EFFECT" in cues:
        return "CRUDE" in cues
    roles = {part.role for part in chosen}
    if roles <= {"seen", "given"}:
        if {"would", "had"} <= cues and "SEEN" not in cues:
            raise NotUnderstood("it is not clear what is supposed to change")
        return True
    if not cues.isdisjoint(HYPOTHETICAL | {"SET"}) or any(part.cue in ("had", "were") for part in chosen):
        return False
    if any(part.role != "main" and not _BROUGHT_ABOUT.isdisjoint(part.clause) for part in chosen):
        return False
    if roles == {"main"}:
        return "LIKELY" in cues and cues.isdisjoint({"make", "makes", "made", "render", "renders", "leave", "HOLD"})
    return roles <= {"weak", "if", "seen", "given"} and cues.isdisjoint({"we", "i", "everyone"})
