"""Reads which variables are not observed, and which pairs of them share a cause that is not."""

import re

from whyso.reader.prose import vocabulary
from whyso.reader.prose.faults import NotUnderstood
from whyso.reader.prose.structure.framing import Frame, is_frame
from whyso.reader.prose.structure.verbs import HIDDEN, predicates_in
from whyso.reader.prose.text.wording import rewrites, rewritten

KIND_OF_CAUSE = r"(?:variable|factor|cause|confounder|trait|quantity)"
_MEASURE = (
    r"(?:(?:measur|observ|record|track|log|see|captur|collect|quantif|chart|assess)\w*|ask(?:ed)? about|"
    r"(?:wrote|written|write|noted?) down)"
)
_NO_DATA = r"(?:no|lack|lacks) (?:data|records?|measure|measurements?|information)"
NOT_MEASURED = re.compile(
    rf"\b(?:{HIDDEN}|unknown|invisible|know nothing|{_NO_DATA}|(?:not in|missing from|absent from) (?:the|our|my) \w+|"
    rf"(?:not|never|nobody|no way|no means|impossible)(?: (?!which)\w+){{0,3}}? {_MEASURE})\b"
)
_FILLER = re.compile(
    rf"\w+ly|{KIND_OF_CAUSE}|general|latter|goes|go|went|remains?|stays?|sadly|alas|though|anywhere|data"
)
_LAST_CLAUSE = re.compile(r"(?: ,)? (?:but|and|though|although|yet)(?P<words>(?: (?!and |but )[\w']+)+)$")
_NOT_TO_HAND = re.compile(
    rf"{NOT_MEASURED.pattern}|\b(?:no (?:figures?|numbers?|columns?)|non possible to {_MEASURE})\b"
)
_ONLY_THESE = re.compile(
    r"only (?P<seen>[\w', ]+) (?:is|are|was|were) (?:observed|measured|recorded)|"
    r"(?:we|i) (?:only (?:have|measured?|record(?:ed)?|observed?)|(?:have|measured?|record(?:ed)?|observed?) only) "
    r"(?:(?:data|records) (?:on|for) )?(?P<had>[\w', ]+?)(?: in (?:my|our|the) \w+)?"
)
_NO_PLAIN_LIST = re.compile(r"\b(?:data|once|twice|with|who|that|in|at|for|from|when|\w+ly)\b")
_SEEN_ASIDE = re.compile(
    rf" [,(] (?:which |and )?(?:(?:we|i) (?:can |do |have )?|is |was )?(?!see\w){_MEASURE}"
    r"(?: (?:at|in|on|for|before) (?:\w+ )?\w+| beforehand| first)? [,)]"
)
_ASIDE = re.compile(r"(?P<mark>[,(]) (?P<words>[\w' ]+?)(?= [,);]|$)")
_WE_CANNOT = rf"(?:(?:we|i) (?:(?:do|did|can|could|have) )?(?:not|never)|nobody(?: has| can)?) {_MEASURE}"
_IS = r"(?:(?:is|are|was|were|goes|go|went|being|remains|stays|itself|can|could|has|have|left|\w+ly) )"
_UNSEEN = rf"(?:{HIDDEN}|(?:not|never)(?: \w+)? {_MEASURE})"
_APPOSITIONS = rewrites(
    (rf"^(?:the )?([\w' ]+) , (?:is|was|goes) {_UNSEEN} ,(?= and )", r"hidden \1"),
    (r"(wrote|write|noted?) it down", r"\1 down it"),
    (
        rf"(^|, (?:and|but) )(?:but )?there (?:is|are|(?:may|may well|could|might) be) (?:an? |some )?{HIDDEN} "
        rf"(?:confounders?|confounding|common causes?)$",
        r"\1a hidden factor affects both",
    ),
    (
        rf"something(?: (?:about|in) (?:\w+ ){{1,2}}\w+)? (?:that|which) (?:\w+ ){{1,3}}(?:not|never) {_MEASURE}",
        "a hidden factor",
    ),
    (rf"^{_WE_CANNOT} ((?:\w+ ){{1,4}}), which", r"hidden \1"),
    (
        r"(?:we|i) (?:do not|never) (?:have|know)(?= it$)|(?:we|i) have no way of knowing(?= ,| it$)",
        "we can not measure",
    ),
    # "..., with a hidden H causing both" is a clause, whatever its verb.
    (
        rf"(?:, )?(?:with|plus|and) ((?:an? |some )?{HIDDEN} (?:(?!and )\w+ ){{1,3}}?)"
        r"(?:\w+ing(?: on| into| to)?(?= both)|(?:caus|driv|shap|confound|determin|rais|lower)ing(?= \w.* and ))",
        r"; \1affects",
    ),
    (rf"(?:unknown|unidentified|unspecified)(?= {KIND_OF_CAUSE}s? )", "hidden"),
    (rf"^(?:although|though|while) (?:{_WE_CANNOT} it|it is {_UNSEEN}) ,", "hidden"),
    (rf"(-> \w+) (?:and|with|plus)(?= an? {HIDDEN} )", r"\1 ;"),
    (r"(-> \w+) with(?= \w+ and \w+ confounded| \w+ -> )", r"\1 ;"),
    (rf"(?<!are )(?<!is )confounded by (?:something|an?) {HIDDEN}(?: {KIND_OF_CAUSE})?", "are confounded"),
    (r"(?<=by something )unknown", "hidden"),
    (r"unknown to (?:us|me)", "unobserved"),
    (
        rf"^(?:we|i) (?:can )?{_MEASURE} [\w', ]+? (?:but not|except(?: for)?) ((?:\w+ ){{0,3}}\w+)$",
        r"\1 is unobserved",
    ),
    (rf"(?<!, an )(?<!, a )({HIDDEN}) {KIND_OF_CAUSE} , (?!and )((?:\w+ ){{1,3}}),", r"\1 \2"),
    (rf", (an? {HIDDEN}) {KIND_OF_CAUSE} , (?!and )((?:\w+ ){{1,2}}),", r", \1 \2"),
    (r"((?:variable|factor) , (?:\w+ ){1,3}),", r"\1"),
)
_MARKED = rewrites(
    (r"UNSEEN [,)]", "UNSEEN"),
    (rf"^(there (?:is|are) .*{HIDDEN} .*) (?:that|which) {_WE_CANNOT}$", r"\1"),
    (rf"[,;] (?:and|while) (?:we|i) (?:have |do |did )?{_MEASURE} \w+$", ""),
    (rf"[,;] (?:and|while) the (?:others?|rest)(?: \w+)? are {_MEASURE}$", ""),
    (rf"(?:plus |with |and )?an? {HIDDEN}(?: {KIND_OF_CAUSE})? (\w+) (?:with|where|such that) \1", r"; hidden \1"),
    (rf"(?:with|plus) (?=an? {HIDDEN} \w+ \w+ing )(an?)", r"; \1"),
    (rf"{_IS}+{_UNSEEN} (?:, (?:and|but|yet) (?:it|they)|and|but|yet)(?= (?!there|no|nothing|that))", "UNSEEN"),
    (rf"(?<=\w )(?<!and )(?<!but )(?:that |which )?{_WE_CANNOT}(?! (?:the|an?|how|whether|it)\b)", "UNSEEN"),
    (rf"(?:that|which) {_IS}+{_UNSEEN}", "UNSEEN"),
)
_NAME = r"(?:(?!with |where |which |that |an? )[\w']+ ){1,7}?"
_SAID_HIDDEN = re.compile(
    r"(?:^|(?<=[,;:(] )|(?<=with )|(?<=where )|(?<=but ))(?:(?:and|with|where|but|only|note that|assume|suppose) )*"
    rf"(?:(?P<before>{_NAME})(?:{_IS}+an? |{_IS}*){_UNSEEN}(?: variable| factor| from us| to us| here| directly|"
    rf" anywhere)?|"
    rf"(?:{_WE_CANNOT}|(?:(?:we|i) have |there (?:is|are) )?(?:{_NO_DATA} (?:on|of|for|about)|"
    rf"no way (?:of|to) {_MEASURE})) (?P<after>[\w' ]+?)|"
    rf"(?:an? )?{HIDDEN}(?: variables?)? :? ?(?P<single>\w+)(?=$))"
    r"(?= [,;)]|$| with | where | and (?:there|no|nothing|that) )"
)
_NO_NAME = re.compile(
    r"\b(?:affects?|influences?|causes?|drives?|by|on|share|between|no|nothing|there|how|if|any|or)\b"
)
_SHARED = rf"(?:{HIDDEN} (?:\w+ )?(?:causes?|confound\w+|variables?|factors?)|confounded|confounding)"
_TWO_SHARE = re.compile(
    r"^(?:and |but )?(?:(?P<first>[\w' ]+?) and (?P<second>[\w' ]+?)|(?P<they>the two|they|both)) "
    r"(?:also )?(?:share|have|are (?=confounded))|"
    r"(?:between|(?<=cause )of|(?<=confounder )of) (?P<one>[\w' ]+?) and (?P<other>[\w' ]+?)(?: only)?$"
)


def without_hidden(line: str, frame: Frame) -> str:
    """Takes out each clause such as "U is hidden", and puts the word UNSEEN for "which we cannot measure"."""
    only = _ONLY_THESE.fullmatch(line)
    seen = (only["seen"] or only["had"]) if only else ""
    if seen and not predicates_in(line) and not _NO_NAME.search(seen) and not _NO_PLAIN_LIST.search(seen):
        frame.only_seen = seen
        return ""
    line = _with_last_clause_plain(rewritten(_SEEN_ASIDE.sub(_unless_no_verb_follows, line), _APPOSITIONS))
    line = rewritten(_ASIDE.sub(_marked, line), _MARKED)
    return _SAID_HIDDEN.sub(lambda found: _hide(found, frame), line)


def _with_last_clause_plain(line: str) -> str:
    """A last clause that only says that "it" is not known, in whatever words."""
    last = _LAST_CLAUSE.search(line)
    if not last or not _NOT_TO_HAND.search(last["words"]):
        return line
    words = last["words"].split()
    others = [word for word in _NOT_TO_HAND.sub("", last["words"]).split() if not _FILLER.fullmatch(word)]
    is_of_the_subject = words[0] in ("is", "was", "goes", "went", "can", "that") or "it" in words or words[-1] == "that"
    if is_of_the_subject and all(map(vocabulary.is_function, others)) and "which" not in words:
        return f"{line[: last.start()]} , but it is unobserved"
    return line


def _unless_no_verb_follows(aside: re.Match[str]) -> str:
    """Drops the "which we record" of "Wealth, which we record, affects both"."""
    rest = aside.string[aside.end() :]
    return "" if _opens_with_a_verb(rest) else aside[0]


def _opens_with_a_verb(rest: str) -> bool:
    return any(found.start == len("it ") for found in predicates_in(f"it{rest}"))


def _marked(aside: re.Match[str]) -> str:
    words, rest = aside["words"], aside.string[aside.end() + len(" ,") :]
    if not NOT_MEASURED.search(words) or re.match(r"(?:and|while|whereas|plus)\b", words):
        return aside[0]
    if re.match(r"(?:but|though|although|yet) (?:it|we|i)\b", words) and not rest:
        return aside[0]
    others = [word for word in NOT_MEASURED.sub("", words).split() if not _FILLER.fullmatch(word)]
    if re.match(r"(?:which|whom?) ", words) and not predicates_in(words) and "and" not in others:
        return "UNSEEN"
    # In "depends on age, a hidden factor, and diet" it is an item of the list.
    listed = re.match(r"(?:an?|some) ", words) and aside["mark"] == "," and not _opens_with_a_verb(rest)
    return "UNSEEN" if all(map(vocabulary.is_function, others)) and not listed else aside[0]


def _hide(found: re.Match[str], frame: Frame) -> str:
    names = (found["before"] or found["after"] or found["single"]).strip()
    if _NO_NAME.search(names) or (names != "it" and all(map(vocabulary.is_function, names.split()))):
        return found[0]
    frame.hidden.append(names)
    return " "


def without_shared_cause(line: str, frame: Frame) -> str:
    """Takes out a last clause such as "diet and health share a hidden cause"."""
    if not (said := re.search(_SHARED, line)):
        return line
    joints = [joint for joint in re.finditer(r" ; | , (?:and|but|with|plus) ", line) if joint.end() <= said.start()]
    joint = joints[-1] if joints and (joints[-1][0] == " ; " or predicates_in(line[: joints[-1].start()])) else None
    before, clause = (line[: joint.start()], line[joint.end() :]) if joint else ("", line)
    found = _TWO_SHARE.search(clause)
    if not found or not _only_says_so(clause.replace(found[0], "")):
        return line
    first, second = found["first"] or found["one"], found["second"] or found["other"]
    if found["they"]:
        first, second = _the_two(before)
    frame.pairs.append((first, second))
    return before


def _the_two(clause: str) -> tuple[str, str]:
    found = predicates_in(clause)
    if len(found) != 1 or re.search(r",|\b(?:and|or|through|via)\b", clause):
        raise NotUnderstood("it is not clear which two share a cause")
    return clause[: found[0].start].strip(), clause[found[0].end :].strip()


def _only_says_so(text: str) -> bool:
    rest = re.sub(rf"{_SHARED}|\b(?:confound\w*|another|{HIDDEN})\b", "", text)
    return is_frame(rest) and not re.search(r"\b(?:no|not|nothing)\b", text)
