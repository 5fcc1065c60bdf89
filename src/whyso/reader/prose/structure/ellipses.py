"""Puts back the verb that a list of effects leaves out. The word GAPPED stands for it."""

import re

from whyso.reader.prose.structure.verbs import LINKS, Predicate, predicates_in

_LISTS_LINKS = re.compile(rf"\b{LINKS}\b")
_NOT_DIRECT = re.compile(r"\bindirect|\b(?:an?|two|three|no) (?:causal |directed )?(?:path|pathway|route)s? \w* ?from")
_OPENS_A_LIST = re.compile(rf"\b{LINKS}\b(?:[^:#]{{0,50}}? :| (?:are|is)(?! :)) ")
_ANOTHER = r"(?:(?:an? (?:\w+ )?(?:one|link|arrow|edge)|one|another|that|those) )?"
_RUNS = r"(?:(?:runs?|running|goes|go|going|leads?|points?|flows?|are|is|passes) )?"
_STRAIGHT = r"(?:directly |straight )?"
_FROM_TO = re.compile(
    rf"(?<!\S){_ANOTHER}{_RUNS}{_STRAIGHT}from (?P<cause>(?:(?!from )\S+ ){{1,9}}?){_STRAIGHT}(?:to|into) "
)
_OF_ON = re.compile(rf"(?:(?<=[;,:] )|(?<=and )|(?<=are )|(?<=is )){_ANOTHER}of (?P<cause>(?:\S+ ){{1,8}}?)on ")
_OWN_EFFECT = re.compile(r"'s (?:direct )?(?:effect|influence) on")
_ONWARD = re.compile(r"\band (?:(?:then|from there|thence) )?on to\b|\band (?:then|from there|thence) to\b")
_PREPOSITIONS = ("on", "upon", "into", "by", "to", "of", "from", "over", "for")
# These stand inside names as often as not: "access to care".
_IN_NAMES = ("to", "of", "from", "for")


def filled(line: str) -> str:
    if _LISTS_LINKS.search(line) and not _NOT_DIRECT.search(line):
        line = _with_list_filled(_with_routes_filled(line))
    elif re.search(r"\bonly\b", line) and len(_OWN_EFFECT.findall(line)) > 1:
        line = _OWN_EFFECT.sub("GAPPED", line)
    found = predicates_in(line)
    ends = [*(predicate.start for predicate in found[1:]), len(line)]
    for predicate, end in reversed(list(zip(found, ends, strict=False))):
        line = line[: predicate.end] + _with_verb_repeated(predicate, line, end) + line[end:]
    return line


def _with_routes_filled(line: str) -> str:
    """For "The links run from A to B and on to C", and "The effects are those of A on B and of B on C"."""
    line = _OF_ON.sub(r"; \g<cause>GAPPED ", _FROM_TO.sub(r"; \g<cause>GAPPED ", line))
    line = _ONWARD.sub(", which GAPPED", line)
    head, verb, rest = line.partition("GAPPED ")
    if not re.search(r"GAPPED|[,;]", rest):
        line = head + verb + re.sub(r"(?<!going )(?<!and )\bto\b", ", which GAPPED", rest)
    return re.sub(r"(?<!\S)(?:, |and |; )+; ", "; ", line)


def _with_list_filled(line: str) -> str:
    """For "The links are A on B, and B on C"."""
    opening = _OPENS_A_LIST.search(line)
    if not opening or predicates_in(items := line[opening.end() :]):
        return line
    gap = _gap("on" if " on " in items else "to")
    return opening.string[: opening.end()] + gap.sub(r"\g<joint>\g<subject>GAPPED ", f": {items}").removeprefix(": ")


def _gap(preposition: str) -> re.Pattern[str]:
    """A subject that opens a clause, and then the preposition with no verb."""
    word = rf"(?!(?:[,;]|and|directly|{preposition}) )\S+ "
    return re.compile(
        rf"(?P<joint>(?<!\S)(?:[,;:]|and|while) )(?!also )(?P<subject>(?:{word}){{1,7}}?)"
        rf"(?:(?:each )?(?:has|have|sends?) one )?(?:directly )?{preposition} (?!\w+ (?:is|are) )"
    )


def _with_verb_repeated(predicate: Predicate, line: str, end: int) -> str:
    """The words after a predicate, with its verb given to the "B on C" of "A acts on B, and B on C"."""
    rest = line[predicate.end : end]
    preposition = predicate.text.split()[-1]
    if preposition not in _PREPOSITIONS:
        return rest
    verb = "GAPPED" if predicate.force == "affects" and not predicate.backward else predicate.text

    def repeated(gap: re.Match[str]) -> str:
        subject, earlier = gap["subject"], f" {line[: predicate.end + gap.start()]}"
        target = re.split(r" (?:[,;]|and) ", rest[gap.end() :])[0].strip()
        named = re.fullmatch(r"[A-Z]\d? ", subject) or f" {subject}" in earlier or f" {target} " in earlier
        sure = named or gap["joint"] == "; "
        doubtful = preposition in _IN_NAMES or re.search(r"(?<!hav)(?<!be)ing $|spent $", subject)
        return f"{gap['joint']}{subject}{verb} " if sure or not doubtful else gap[0]

    return _gap(preposition).sub(repeated, rest)
