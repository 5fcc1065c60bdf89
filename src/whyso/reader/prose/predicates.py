"""The many ways to say that one thing affects another."""

import re
from typing import NamedTuple

from whyso.reader.lexicon import word_set
from whyso.reader.prose.framing import HIDDEN
from whyso.reader.prose.vocabulary import LIKELY
from whyso.reader.prose.wording import rewrites, rewritten


class Predicate(NamedTuple):
    force: str  # "affects", "absent", "confounded" or "likewise"; "causes" and "prevents" may also state a rule
    backward: bool = False  # the effect comes first
    plural: bool = False  # it may have several subjects
    direct: bool = False
    arrow: bool = False
    each: bool = False  # any one of its subjects is enough
    hidden: bool = False  # its subject is unobserved


_ADVERB = (
    r"(?:also|directly|itself|themselves|each|both|all|then|only|causally|may|can|might|could|does|do|will|together|"
    r"jointly|independently|separately|still|further|likewise|always|strongly|partly|just|solely|possibly|too|"
    r"tends? to|(?:is|are) known to|straight|immediately|really|probably|simply|positively|negatively)"
)
_QUALITY = rf"(?:an?|the|its|some|any|only|sole|one|two|three|four|five|direct|causal|immediate|common|shared|own|independent|separate|possible|{HIDDEN})"
_AFFECTS = (
    r"(?:affect|influence|drive|shape|determine|impact|sway|govern|alter|modifie|modify|steer|regulate|dictate|decide|"
    r"underlie|worsen|confound|encourage|discourage|promote|(?:act|bear|operate|weigh|work|impinge)s? (?:directly |only |also )?(?:on|upon)|"
    r"(?:feed|flow|play|factor|go|goe|enter)s? (?:directly |straight |only )?into|(?:point|contribute)s? (?:directly |only )?(?:to|into|at)|"
    r"matters? (?:directly )?(?:for|to)|plays? a (?:direct )?(?:role|part) in|helps? (?:to )?(?:determine|shape|decide))s?"
)
# These are nouns just as often.
_ALSO_NOUNS = r"(?:change|move|control|raise|increase|lower|reduce|decrease|boost|improve|cut|feed|reache?|help|hurt|set|shift|speeds? up|slow|push|pushe|touche?|fuel|ease|harm)s?"
_CAUSES = (
    r"(?:cause|produce|trigger|induce|generate|create|yield(?=s )|guarantee|ensure|entail|force|activate|"
    r"(?:lead|give)s? (?:directly |rise )+to|leads? to|brings? (?:about|on)|results? in|makes?|"
    r"(?:is|are) (?:enough|sufficient) (?:to (?:cause|produce|bring about|make|give)|for)|suffices? (?:for|to produce))s?"
)
_PREVENTS = r"(?:prevent|inhibit|block|suppresse?|stop|preclude|rules? out|protects? against)s?"
_PARTICIPLE = (
    r"(?:affected|influenced|driven|shaped|determined|impacted|swayed|governed|altered|changed|moved|controlled|set|fed|"
    r"acted (?:on|upon)|decided|raised|lowered|increased|reduced|steered|regulated|dictated)"
)
_EFFECT_NOUN = r"(?:effects?|influences?|impacts?|bearing|sway|say|hold|arrows?|edges?|links?|paths?|pull)"
_CAUSE_NOUN = r"(?:causes?|drivers?|parents?|determinants?|influences?|inputs?|confounders?|risk factors?|sources?)"
_BE = rf"(?:is|are|being)(?: {_ADVERB})*"
_KINDS = {
    "confounded": "<->",
    "arrow": "->",
    "backward_arrow": "<-",
    "likewise": r"(?:and so|as) do(?:es)?",
    "absent": (
        rf"(?:has|have|exerts?|with) no(?: {_QUALITY})* {_EFFECT_NOUN} (?:on|over|to|into)|do(?:es)? nothing (?:to|for)|"
        rf"(?:not|never|can not) (?:{_ADVERB} )*(?:{_AFFECTS}|cause|change|touch)|makes? no difference to|"
        rf"(?:is|are) not(?: {_QUALITY})* {_CAUSE_NOUN} of"
    ),
    "backward_absent": rf"not (?:{_ADVERB} )*depend (?:directly )?on|{_BE} (?:not (?:directly )?{_PARTICIPLE}|unaffected) by",
    "backward_affects": (
        rf"(?:depend|hinge|rest|rel(?:y|ie)|turn(?=s on ))s?(?: {_ADVERB})* (?:on|upon)|{_BE} (?:dependent on|{_PARTICIPLE}(?: {_ADVERB})* by)|"
        rf"(?:respond|react|answer)s?(?: {_ADVERB})* to|(?:result|stem|arise|follow|come|derive|flow)s?(?: {_ADVERB})* from|"
        rf"(?:has|have)(?: {_QUALITY}| just| exactly)+ {_CAUSE_NOUN} [:,]|{_BE}(?: {_QUALITY})* (?:effects?|results?|consequences?|functions?|child|children|products?) of|"
        rf"(?:receives?|gets?|has|have)(?: {_QUALITY})* (?:{_EFFECT_NOUN}|inputs?) from|'s(?: {_QUALITY})* {_CAUSE_NOUN} (?:is|are)"
    ),
    "backward_causes": rf"{_BE} (?:caused|produced|triggered|brought about|generated|induced)(?: {_ADVERB})* by",
    "affects": (
        rf"(?:has|have|exerts?|holds?|sends?)(?: {_QUALITY})* {_EFFECT_NOUN} (?:on|over|upon|in|into|to)|"
        rf"(?:{_BE}|,(?= an? ))(?: {_QUALITY})* {_CAUSE_NOUN} (?:of|on|to|for|between)|{_AFFECTS}|TENDS|GAPPED"
    ),
    "causes": _CAUSES,
    "prevents": _PREVENTS,
    "doubtful": _ALSO_NOUNS,
}
_PREDICATE = re.compile(
    rf"(?<!\S)(?P<adverbs>(?:{_ADVERB} )*)(?:{'|'.join(f'(?P<{kind}>{pattern})' for kind, pattern in _KINDS.items())})"
    rf"(?P<after>(?: (?:directly|only|also))*)(?!\S)"
)
_BEFORE_A_NOUN = word_set("the a an its their no other only direct causal common hidden these those two any of further")
_TENDENCY = rewrites(
    (rf"makes? (?:it|us|you|them|people|someone|one) (?:both )?(?:more|less) {LIKELY} (?:to|that)", "TENDS"),
    (rf"makes? ((?:(?!makes? |, |; )\S+ ){{1,8}}?)(?:more|less) {LIKELY}(?: to| too)?", r"TENDS \1"),
    (rf"and (?:also )?(?:are |is )?(?:more|less) {LIKELY} to", "and"),
    (rf"(?:is|are) (?:both )?(?:more|less) {LIKELY} to|(?:is|are) (?:more|less) often(?: given)?", "TENDS"),
    (r"and (?:also )?(?:more|less) often", "and"),
    (rf"^its(?: {_QUALITY})* {_CAUSE_NOUN} (?:is|are)", "it depends on"),
    (r"(?:is|are) (?:a|the) common effect of", "depends on"),
    (r"is the only (?:thing|factor|variable) (?:that )?(?:affect|influenc|driv)(?:ing|s|es)", "affects"),
    (rf"the(?: {_QUALITY})* {_CAUSE_NOUN} of ((?:\S+ ){{1,6}}?)(?:is|are)", r"\1 depends on"),
    (r"by (?:two|three) (?:routes|paths)(?: only)? [,:] one", ""),
    (r"(?:, )?but not (?=\w)(?!directly)(\S+(?: (?!directly)\w+)?)(?: directly)?$", r"; has no effect on \1"),
    (r", not (?=\w)(?!directly|the other way)(\S+)", r"; has no effect on \1"),
    (r"(?:, )?(?:but |and )?not directly", ""),
)
_LISTS_LINKS = re.compile(
    r"\b(?:links?|arrows?|edges?|influences|effects|dependenc(?:ies|es)|chain|paths?|pathways?|ties|connections|relationships)\b"
)
_FROM_TO = re.compile(
    r"(?<!\S)(?:(?:runs?|goes|go|leads?|points?|flows?|are|is|passes) )?(?:directly |straight )?from ((?:(?!from )\S+ ){1,9}?)(?:directly |straight )?(?:to|into) "
)
_OF_ON = re.compile(
    r"(?:(?<=; )|(?<=, )|(?<=and )|(?<=are )|(?<=: )|(?<=is ))(?:(?:those|that) )?of ((?:\S+ ){1,8}?)on "
)
_GAP = (
    r"((?:(?:^|,|;|:|and|are|is) )(?!and |also |directly )(?:(?!, |; |and |{0} )\S+ ){{1,7}}?){0} (?!\w+ (?:is|are) )"
)


def cut(line: str) -> tuple[list[str], list[Predicate]]:
    """The predicates of a sentence, and the words before, between and after them."""
    line = _with_gaps_filled(_with_list_filled(rewritten(line, _TENDENCY)))
    found = _matches(line)
    gaps = [
        line[start:end].strip()
        for start, end in zip([0, *(m.end() for m in found)], [*(m.start() for m in found), len(line)], strict=True)
    ]
    return gaps, list(map(_predicate, found))


def has_predicate(line: str) -> bool:
    return bool(cut(line)[1])


def _matches(line: str) -> list[re.Match[str]]:
    found = [match for match in _PREDICATE.finditer(line) if not _is_a_noun(match, line)]
    firm = [match for match in found if not match["doubtful"] and not match["prevents"]]

    def stands(match: re.Match[str]) -> bool:
        beside = any(other.start() == match.end() + 1 or other.end() + 1 == match.start() for other in firm)
        before = line[: match.start()].split()[-1:]
        opens = before in ([], [","], ["and"], [";"]) and not match["adverbs"] and not match[0].endswith("s")
        return match in firm or not (
            beside or opens or re.match(r" (?:and|,|;|of|in|is|are|->|<-)(?!\S)|$", line[match.end() :])
        )

    kept: list[re.Match[str]] = []
    for match in filter(stands, found):
        kept += [match] * (not _is_in_a_name(match, kept, line))
    return kept


def _is_in_a_name(match: re.Match[str], found: list[re.Match[str]], line: str) -> bool:
    """A verb inside "whether the drug works on him" is part of what another verb affects."""
    earlier = [other for other in found if other.end() <= match.start()]
    between = line[earlier[-1].end() : match.start()] if earlier else ""
    joined = re.search(r"(?<!\S)(?:,|;|:|and|which|that|but|while|whereas|who|or)(?!\S)", between)
    return (
        bool(earlier)
        and not joined
        and not any(match[k] for k in ("arrow", "backward_arrow", "confounded", "likewise"))
        and match[0][0] != ","
    )


def _is_a_noun(match: re.Match[str], line: str) -> bool:
    if (
        re.search(r"\b(?:no|only|the) (?:\w+ ){0,3}$", line[: match.start()])
        and re.match(r"(?:\w+ )*(?:causes|influences)$", match[0])
        and re.match(r"$| (?:are|is|exist|apply|[,;:]|at|in|run|go)\b", line[match.end() :])
    ):
        return True
    single = len(match[0].split()) - len(match["adverbs"].split()) == 1 and match[0].split()[-1].islower()
    before = (line[: match.start()] + match["adverbs"]).split()[-2:]
    if not single or not before:
        return single
    return before[-1] in _BEFORE_A_NOUN and (
        before[-1] not in ("two", "those", "these", "only") or before[0] in ("the", "has", "its", "only", "just")
    )


def _predicate(match: re.Match[str]) -> Predicate:
    kind = next(kind for kind in _KINDS if match[kind])
    force = kind.removeprefix("backward_").replace("arrow", "affects").replace("doubtful", "affects")
    words = match[0].split()
    verb = match[kind].split()[0]
    arrow = "arrow" in kind or kind == "confounded"
    singular = arrow or verb in ("GAPPED", ",") or (verb.endswith("s") and "each" not in words) or "does" in words
    direct = "directly" in words or "direct" in words
    hidden = bool(re.search(HIDDEN, match[0])) and kind == "affects"
    each = not {"each", "both", "independently", "separately"}.isdisjoint(words)
    return Predicate(force, kind.startswith("backward"), not singular, direct, arrow, each, hidden)


def _with_gaps_filled(line: str) -> str:
    """Gives a predicate to "from A to B", to "those of A on B", and to the "C on D" of "A acts on B, and C on D"."""
    if _LISTS_LINKS.search(line):
        line = _OF_ON.sub(r"; \1GAPPED ", _FROM_TO.sub(r"; \1GAPPED ", line))
        if line.count("GAPPED") == 1 and not re.search(r"GAPPED .*[,;]", line):
            line = re.sub(
                r"(?<=GAPPED ).*", lambda chain: re.sub(r"(?<!on )(?<!going )\bto\b", ", which GAPPED", chain[0]), line
            )
        line = re.sub(
            r"(?<!\S)(?:, |and |; )+; ", "; ", re.sub(r"\band (?:then |from there )?on to\b", ", which GAPPED", line)
        )
    found = _matches(line)
    if found and found[-1][0].endswith(("on", "into", "by")) and not found[0][0].endswith(("on", "into", "by")):
        found = found[-1:]
    if found and (last := found[0][0].split()[-1]) in ("on", "into", "to", "by"):
        head, rest = line[: found[0].end()], line[found[0].end() :]
        taken = [m.span() for m in _matches(line)]
        word = "depends on" if _predicate(found[0]).backward else "GAPPED"

        def filled(gap: re.Match[str]) -> str:
            end = len(head) + gap.end() - 1
            in_a_name = last == "to" and not re.search(r"\b[A-Z]\b", gap[1])
            verbal = any(start < end and stop > len(head) + gap.start() for start, stop in taken)
            return gap[0] if verbal or in_a_name or re.search(r"ing |spent ", gap[1]) else f"{gap[1]}{word} "

        return head + re.sub(_GAP.format(last).replace("^|", ""), filled, rest)
    return line


def _with_list_filled(line: str) -> str:
    """Gives a predicate to each item of "The links are A on B, and B on C"."""
    listing = re.search(rf"{_LISTS_LINKS.pattern}(?:[^:#]{{0,50}}? :| (?:are|is)(?! :)) ", line)
    if (
        listing
        and not _matches(line[listing.end() :])
        and not re.search(r"\b(?:from|of \w+ on)\b", line[listing.end() :])
    ):
        rest = line[listing.end() :]
        return line[: listing.end()] + re.sub(_GAP.format("on" if " on " in rest else "to"), r"\1GAPPED ", f": {rest}")
    return line
