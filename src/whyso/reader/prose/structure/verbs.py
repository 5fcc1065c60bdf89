"""The many ways to say that one thing affects another, and where a sentence uses one of them."""

import re
from functools import lru_cache
from typing import Literal, NamedTuple

from whyso.reader.lexicon import word_set

# "causes", "prevents" and "follows" may also state a rule. "likewise" repeats the last predicate, as "so does" does.
# "listed" is a row such as "A: B, C", whose heading tells which way it points.
Force = Literal["affects", "causes", "prevents", "follows", "absent", "confounded", "likewise", "listed"]


class Predicate(NamedTuple):
    text: str
    start: int
    end: int
    force: Force
    backward: bool  # the effect comes first
    plural: bool  # it may have several subjects

    @property
    def is_arrow(self) -> bool:
        return self.text.endswith(("->", "<-"))

    def has(self, pattern: str) -> bool:
        return bool(re.search(rf"\b(?:{pattern})\b", self.text))


def _present(verbs: str) -> str:
    """A pattern for the verbs, with or without the ending of the third person."""
    forms = (re.sub(r"(?<=[^aeiou])y$", "(?:y|ie)", verb) for verb in verbs.split())
    return f"(?:{'|'.join(forms)})(?:s|(?<=[sho])es)?"


def _past(verbs: str) -> str:
    return "|".join(re.sub(r"(?<=[^aeiou])y$", "i", verb).removesuffix("e") + "ed" for verb in verbs.split())


HIDDEN = r"(?:unobserved|unobservable|unmeasured|unmeasurable|unrecorded|unseen|hidden|latent|untracked|unlogged)"
HEDGE = r"may|might|could|possibly|probably|can(?! not| only)"
LINKS = (
    r"(?:links?|arrows?|edges?|arcs?|influences|effects|dependenc(?:ies|es)|chain|paths?|pathways?|routes?|ties|"
    r"connections|relations|relationships|causation|causality|influence(?= runs| flows))"
)
QUALITY = (
    r"(?:an?|the|its|some|any|only|just|exactly|sole|one|two|three|four|five|direct|directed|causal|immediate|common|"
    rf"shared|own|independent|separate|possible|further|additional|strong|{HIDDEN})"
)
CAUSE = r"(?:causes?|drivers?|parents?|determinants?|influences?|inputs?|confounders?|risk factors?|sources?)"
EFFECT = r"(?:effects?|results?|consequences?|functions?|child|children|products?|outcomes?)"
_SWAY = r"(?:effects?|influences?|impacts?|bearing|sway|say|hold|hand|control|arrows?|edges?|links?|paths?|pull|lines?)"
_ADVERB = (
    r"(?:also|directly|itself|themselves|each|both|all|then|only|causally|may|can|might|could|does|do|will|together|"
    r"jointly|independently|separately|still|further|likewise|always|strongly|partly|just|solely|possibly|too|"
    r"tends? to|(?:is|are) known to|straight|immediately|really|probably|simply|positively|negatively|additionally|"
    r"similarly|exclusively|entirely|ultimately|finally|subsequently|alone|between them|actually|helps? (?:to )?\b)"
)
_ADVERBS = rf"(?: {_ADVERB})*"
_BE = rf"(?:is|are|being|gets?){_ADVERBS}"

_AFFECTING = """
    affect influence shape determine impact sway govern alter modify steer regulate dictate decide worsen confound
    encourage discourage promote modulate enhance strengthen weaken aggravate stimulate foster hinder impair undermine
    diminish elevate lessen disrupt disturb exacerbate alleviate relieve deter accelerate amplify erode degrade
"""
# These are nouns, or verbs of another sense, just as often.
_AMBIGUOUS = """
    change move raise increase lower reduce decrease boost improve reach help shift slow push touch fuel ease harm
    develop guide inform nudge dampen lift damage protect benefit curb spur hamper
"""
_CAUSING = "cause produce trigger induce generate create guarantee ensure entail force activate provoke"
_PREVENTING = "prevent inhibit block suppress preclude deactivate"
_AFFECTS = "|".join(
    (
        _present(f"{_AFFECTING} drive underlie"),
        rf"{_present('act bear operate weigh work impinge')}{_ADVERBS} (?:on|upon)",
        rf"{_present('feed flow play factor go enter figure')}{_ADVERBS} into",
        rf"feeds? (?:through|forward|on) (?:to|into)|{_present('point contribute')}{_ADVERBS} (?:to|into|at|towards?)",
        rf"matters?{_ADVERBS} (?:for|to)|plays? a (?:direct )?(?:role|part) in|makes? a (?:direct )?difference to",
        rf"counts?{_ADVERBS} towards?|(?:is|are|lies?|sits?|lurks?){_ADVERBS} behind(?= both | (?:\w+ ){{1,4}}and )",
        rf"{_present('push drive pull')} (?:up|down)|helps? with",
        r"(?:is|are) (?:good|bad) for|is an? (?:valid )?instrument(?:al variable)? for",
    )
)
_AFFECTED = rf"(?:{_past(f'{_AFFECTING} {_AMBIGUOUS}')}|driven|controlled|set|fed|acted (?:on|upon))"
# "There is a hidden trait affecting both", but not "by affecting sleep".
_ONGOING = (
    r"(?<!by )(?<!via )(?<!through )(?<!and )(?<!without )(?<=\w )"
    r"(?:affecting|influencing|impacting|(?:driving|causing|shaping|determining|raising|lowering)(?= both)|"
    r"(?:acting|bearing) on|(?:pointing|feeding) (?:to|into))"
)
_KINDS: dict[str, tuple[Force, bool, str]] = {
    "bidirected": ("confounded", False, "<->"),
    "arrow": ("affects", False, "->"),
    "arrow_back": ("affects", True, "<-"),
    "likewise": ("likewise", False, r"(?:and so|but so|as|; so) do(?:es)?"),
    "absent": (
        "absent",
        False,
        rf"(?:(?:has|have|exerts?|with) (?:no|zero)|(?:not|never) (?:have|has|exerts?))(?: {QUALITY})* {_SWAY} "
        rf"(?:on|over|to|into)|do(?:es)? nothing (?:to|for)|makes? no difference to|plays? no (?:role|part) in|"
        rf"(?:not|never){_ADVERBS} (?:{_AFFECTS}|{_present('cause change touch')})|"
        rf"(?:is|are) not(?: {QUALITY})* {CAUSE} of",
    ),
    "unaffected": (
        "absent",
        True,
        rf"not{_ADVERBS} depend{_ADVERBS} on|{_BE} (?:not{_ADVERBS} (?:{_AFFECTED}|caused)|unaffected) by",
    ),
    "depends": (
        "affects",
        True,
        rf"(?:{_present('depend hinge rest rely')}|turns(?= on )){_ADVERBS} (?:on|upon)|"
        rf"{_BE} (?:(?:dependent|contingent) (?:on|upon)|down to|"
        rf"{_AFFECTED}{_ADVERBS} by|(?:responsive|sensitive) to)|"
        rf"{_present('respond react answer listen')}{_ADVERBS} to|{_BE}(?: {QUALITY})* {EFFECT} of|"
        rf"(?:has|have)(?: {QUALITY})+ {CAUSE} [:,]|comes? down to|(?:has|have) (?:as )?parents|"
        rf"'s(?: {QUALITY})* {CAUSE} (?:is|are)|"
        rf"(?:receives?|gets?|takes?|has|have)(?: {QUALITY})* (?:{_SWAY}|inputs?) from|"
        rf"{_BE} (?:under|subject to)(?: {QUALITY})* {_SWAY} (?:of|from)",
    ),
    "follows": ("follows", True, rf"{_present('result stem arise follow come derive flow spring')}{_ADVERBS} from"),
    "caused": ("causes", True, rf"{_BE} (?:{_past(_CAUSING)}|brought (?:about|on)){_ADVERBS} by"),
    "prevented": ("prevents", True, rf"{_BE} (?:{_past(_PREVENTING)}|stopped|ruled out){_ADVERBS} by"),
    "affects": (
        "affects",
        False,
        rf"(?:has|have|exerts?|holds?|sends?)(?: {QUALITY})* {_SWAY}(?: (?:going|pointing|running|of its own))? "
        rf"(?:on|over|upon|in|into|to)|(?:{_BE}|,(?= an? ))(?: {QUALITY})* {CAUSE} (?:of|on|to|for|between)|"
        rf"(?:has|have)(?: {QUALITY})+ (?:effects?|children|consequences) [:,]|(?:has|have) (?:as )?children|"
        rf"'s(?: {QUALITY})* (?:effects|children) are|{_AFFECTS}|{_ONGOING}|"
        rf"(?:affected|influenced|drove|shaped)(?= both )|TENDS|GAPPED",
    ),
    "causes": (
        "causes",
        False,
        rf"{_present(_CAUSING)}|yields(?= )|(?:lead|give)s? (?:directly |rise )+to|leads?{_ADVERBS} to|"
        rf"brings? (?:about|on)|results?{_ADVERBS} in|makes?|{_BE} responsible for|"
        r"(?:(?:is|are) (?:enough|sufficient)|suffices?) (?:to (?:cause|produce|bring (?:about|on)|make|give)|for)",
    ),
    "brings": ("causes", False, "brings?(?: out)?"),
    "prevents": ("prevents", False, rf"{_present(f'{_PREVENTING} stop')}|rules? out|protects? (?:against|from)"),
    "ambiguous": ("affects", False, _present(f"{_AMBIGUOUS} control cut feed hurt set build") + "|speeds? up"),
}
_UNSURE = ("brings", "prevents", "ambiguous")
_PREDICATE = re.compile(
    rf"(?<!\S)(?P<adverbs>(?:{_ADVERB}(?: |(?<= )))*)"
    rf"(?:{'|'.join(f'(?P<{kind}>{pattern})' for kind, (_, _, pattern) in _KINDS.items())})"
    r"(?: (?:directly|only|also))*(?!\S)"
)
_BEFORE_A_NOUN = word_set("the a an its their no other direct causal common shared hidden any of further 's")
_COUNTED_NOUN = re.compile(r"\b(?:(?:(?<!between )the|has|its|only|just) (?:two|only|these|those)) $")
_SAID_OF_CAUSES = re.compile(r"\b(?:no|only|the) (?:\w+ ){0,3}(?:causes|influences)$")
_AFTER_A_SUBJECT = re.compile(r"$| (?:are|is|exist|apply|[,;:]|at|in|run|go)(?!\S)")
_AFTER_A_NOUN = re.compile(r"$| (?:and|,|;|of|in|is|are|->|<-)(?!\S)")
_JOINT = re.compile(r"(?<!\S)(?:[,;:]|and|which|that|but|while|whereas|who|or)(?!\S)")


@lru_cache(maxsize=256)
def predicates_in(line: str) -> tuple[Predicate, ...]:
    matches = [match for match in _PREDICATE.finditer(line) if not _is_a_noun(match)]
    sure = [match for match in matches if _kind(match) not in _UNSURE]
    found: list[Predicate] = []
    for match in matches:
        predicate = _predicate(match)
        if match not in sure and not _stands_as_a_verb(match, sure):
            continue
        if found and found[-1].backward and found[-1].end + 1 == predicate.start:
            found.pop()  # "where it comes from affects its price"
        if not (found and _is_inside(predicate, found[-1], line)):
            found.append(predicate)
    return tuple(found)


def _kind(match: re.Match[str]) -> str:
    return next(kind for kind in _KINDS if match[kind])


def _is_a_noun(match: re.Match[str]) -> bool:
    """As "causes" is in "no other causes exist", and "influence" in "a direct influence"."""
    line, kind = match.string, _kind(match)
    if _SAID_OF_CAUSES.search(line[: match.end()]) and _AFTER_A_SUBJECT.match(line, match.end()):
        return True
    if not re.fullmatch("[a-z]+", match[kind]):
        return False
    before = line[: match.start(kind)]
    return not before or before.split()[-1] in _BEFORE_A_NOUN or bool(_COUNTED_NOUN.search(before))


def _stands_as_a_verb(match: re.Match[str], sure: list[re.Match[str]]) -> bool:
    """Whether a word such as "changes" has a subject before it, an object after it, and no surer verb beside it."""
    beside = any(other.start() == match.end() + 1 or other.end() + 1 == match.start() for other in sure)
    opens_an_item = re.search(r"(?:^|[,;] |\band )$", match.string[: match.start()])
    bare = not match["adverbs"] and not match[0].endswith("s")
    return not (beside or (opens_an_item and bare) or _AFTER_A_NOUN.match(match.string, match.end()))


def _is_inside(predicate: Predicate, earlier: Predicate, line: str) -> bool:
    """In "age affects whether the drug works on him", the second verb is part of a name."""
    if predicate.is_arrow or predicate.force == "likewise" or predicate.text.startswith(","):
        return False
    if predicate.text == earlier.text and "whether" not in line[earlier.end : predicate.start]:
        return False
    return not _JOINT.search(line[earlier.end : predicate.start])


def _predicate(match: re.Match[str]) -> Predicate:
    kind = _kind(match)
    force, backward, _ = _KINDS[kind]
    verb, words = match[kind].split()[0], match[0].split()
    singular = not verb.islower() and verb != "TENDS"
    singular |= "does" in words or (verb.endswith("s") and "each" not in words)
    return Predicate(match[0], match.start(), match.end(), force, backward, not singular)
