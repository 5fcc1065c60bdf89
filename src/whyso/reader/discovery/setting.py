"""The sentences around the facts: which variables there are, what is ruled out, and what is being asked."""

import re
from typing import Literal, NamedTuple

from whyso.reader.statements import Unreadable

Given = Literal["closed", "faithful", "all relations", "all independences"]

_COUNTS = ("two", "three", "four", "five", "six", "seven", "eight", "nine", "ten")
_COUNT = rf"(?:(?P<count>\d{{1,4}}|{'|'.join(_COUNTS)}) )?"
_VARIABLES = r"(?:(?:random|observed|measured) )?(?:variables|factors|quantities)"
_THEM = rf"(?: (?:among|between|of|for) (?:them|(?:these|the|those) {_COUNT}{_VARIABLES}))?"
_LISTING = re.compile(
    r"(?:(?:(?:there (?:is|are)|we (?:have|observe|measure|study)|consider|imagine|take|given|in) )?"
    r"(?:(?:an?|the|this) )?(?:(?P<closed>closed|isolated|self-contained) )?"
    r"(?:(?:system|world|set) (?:of|with|has|contains|containing|consists of|consisting of) )?)"
    rf"(?:exactly |the following |the )?{_COUNT}{_VARIABLES}"
    r"(?: are|,? namely|,? called)?[,:]? \(?(?P<names>[^():]+)\)?",
    re.I,
)
_HIDDEN = (
    r"(?:(?:other|hidden|unobserved|unmeasured|latent)(?: or)? )+(?:common causes?|confound(?:ers?|ing)|variables?)"
)
_RELATIONS = r"(?:statistical )?(?:relations|relationships)"
_INDEPENDENCES = r"(?:\(?conditional\)? )?independenc(?:es?|ies|y)(?: relations?)?"
_GIVENS: dict[Given, str] = {
    "closed": rf"(?:there (?:is|are) )?no {_HIDDEN}(?: exists?)?|the system is closed|causal sufficiency(?: holds)?",
    "faithful": r"(?:causal )?faithfulness(?: holds)?|the (?:distribution|data) (?:is|are) faithful(?: to the graph)?",
    "all relations": rf"(?:(?:here|these|those|the following) are )?(?:all(?: of)?(?: the)?|the only) {_RELATIONS}"
    rf"{_THEM}(?: are(?: as follows| these| listed(?: below| here)?| the following)?)?",
    "all independences": rf"(?:there (?:is|are) )?no (?:other|further) {_INDEPENDENCES}(?: holds?| exists?)?"
    rf"|(?:these|those|that|this) (?:are|is) (?:all the|the only) {_INDEPENDENCES}{_THEM}",
}
_IDLE = re.compile(
    r"(?:(?:just|please) )?(?:answer|reply|respond)(?:(?: (?:with|only|either))* '?yes'?(?: or |/)'?no'?(?: only)?)?"
    r"|yes or no|premises?|(?:the )?(?:facts|findings|observations)(?: are(?: as follows)?)?"
    rf"|(?:we know|we observe|we find) the following|the {_RELATIONS}{_THEM} are(?: as follows)?",
    re.I,
)
_LEAD = re.compile(
    r"(?:(?:premises?|however|also|moreover|furthermore|in addition|additionally|finally|and|but|yet|so|now|then)"
    r"[,:]? |(?:let's |let us |we )?(?:suppose|assume)(?: that)? |(?:we|it is) (?:also )?(?:known?|observe|find) that "
    r"|the data shows? that )*",
    re.I,
)

_FACTS = r"(?:this|that|these|(?:the|these|this) (?:premises?|facts|above|information|relations|data))"
_THE_CLAIM = r"(?:the|this) (?:hypothesis|claim|conclusion)"
_INFER = r"(?:conclude|deduce|infer)"
_SO = rf"(?:(?:given|from|based on) {_FACTS}, )?"
_THAT = rf"(?: from {_FACTS})?(?: that| the following:?|:)?"
_OPENINGS = {
    True: rf"does it (?:necessarily |logically )?follow|(?:can|may) (?:we|one|you|i) (?:validly )?{_INFER}"
    rf"|can it be (?:concluded|deduced|inferred)|is it (?:valid|safe|correct) to {_INFER}"
    rf"|do(?:es)? {_FACTS} (?:imply|entail|prove)|must it be (?:true|the case)|is it necessarily (?:true|the case)",
    False: r"is it (?:true|the case)|true or false",
}
_ABOUT_THE_CLAIM = {
    True: rf"is {_THE_CLAIM} (?:valid|necessarily true|(?:entailed|implied) by {_FACTS})(?: or (?:not|invalid))?"
    rf"|does (?:{_THE_CLAIM}|it|this) (?:necessarily |logically )?follow(?: from {_FACTS})?"
    rf"|do(?:es)? {_FACTS} (?:imply|entail) {_THE_CLAIM}|can (?:we|one|you) {_INFER} {_THE_CLAIM}(?: from {_FACTS})?"
    rf"|(?:determine|decide|say) (?:whether|if) {_THE_CLAIM} (?:is valid|follows(?: from {_FACTS})?)",
    False: rf"is (?:{_THE_CLAIM}|it|this) true(?: or false)?|true or false",
}
_LABELLED = re.compile(r"(?:hypothesis|claim|conclusion): ?(?P<claim>.+)", re.I)
_INVERTED = re.compile(rf"{_SO}(?P<verb>is|are|does|do|must) (?P<claim>.+)", re.I)
_NECESSARILY = re.compile(r"\bnecessarily ", re.I)


class Listing(NamedTuple):
    names: list[str]
    closed: bool


class Asking(NamedTuple):
    claim: str  # empty where the sentence asks about a claim that another one states
    follows: bool | None  # None where a claim is only put forward


def bare(sentence: str) -> str:
    """Without its last mark, and the words that only tie it to the sentence before."""
    return _LEAD.sub("", sentence, count=1).rstrip(" .?!;:,")


def is_idle(sentence: str) -> bool:
    return bool(_IDLE.fullmatch(sentence))


def read_listing(sentence: str) -> Listing | None:
    if not (match := _LISTING.fullmatch(sentence)):
        return None
    # Only the last "and" of a list with commas parts two names.
    *names, last = (name.strip() for name in match["names"].split(","))
    names += re.split(r"(?:^| )and ", last, flags=re.I)
    names = [re.sub(r"^the ", "", name, flags=re.I) for name in names if name]
    if len(names) < 2 or not all(re.search(r"\w", name) for name in names):
        return None
    _check_count(match["count"], len(names), sentence)
    return Listing(names, bool(match["closed"]))


def read_givens(sentence: str, variables: int) -> list[Given]:
    """What the sentence takes as given. Empty unless that is all it does."""
    found: list[Given] = []
    for clause in re.split(r",? and ", sentence, flags=re.I):
        matches = {given: re.fullmatch(form, clause, re.I) for given, form in _GIVENS.items()}
        if not any(matches.values()):
            return []
        for given, match in matches.items():
            if match:
                _check_count(match.groupdict().get("count") if variables else None, variables, sentence)
                found.append(given)
    return found


def _check_count(count: str | None, variables: int, sentence: str) -> None:
    if count and variables != (int(count) if count.isdecimal() else _COUNTS.index(count.lower()) + 2):
        raise Unreadable(f'"{sentence[:240]}" speaks of {count} variables, but {variables} are listed.')


def read_asking(sentence: str) -> Asking | None:
    for follows, form in _ABOUT_THE_CLAIM.items():
        if re.fullmatch(f"{_SO}(?:{form})", sentence, re.I):
            return Asking("", follows)
    for follows, form in _OPENINGS.items():
        if match := re.fullmatch(f"{_SO}(?:{form}){_THAT} (?P<claim>.+)", sentence, re.I):
            return Asking(match["claim"], follows)
    if match := _LABELLED.fullmatch(sentence):
        return read_asking(match["claim"]) or Asking(match["claim"], None)
    # A question that is put in the negative may expect either answer.
    if (match := _INVERTED.fullmatch(sentence)) and not re.search(r"\bnot\b", sentence, re.I):
        claim, necessarily = _NECESSARILY.subn("", match["claim"])
        if match["verb"].lower() == "must":
            return Asking(re.sub(r"\bbe\b", "is", claim), True)
        return Asking(claim, bool(necessarily))
    return None
