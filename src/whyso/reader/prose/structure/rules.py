"""Reads rules such as "the lamp is on exactly when the key is turned and the fuse is whole"."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from whyso.reader.phrases import stem
from whyso.reader.prose import vocabulary
from whyso.reader.prose.faults import NotUnderstood
from whyso.reader.prose.sentences.remarks import any_of, gap
from whyso.reader.prose.structure.conditions import (
    ANY_ONE,
    Ways,
    affirmed,
    denied,
    exclusive_pair,
    opposite,
    proposition,
    ways_of,
)
from whyso.reader.prose.structure.links import Link, Name
from whyso.reader.prose.text.wording import rewrites, rewritten


class Rule(NamedTuple):
    effect: Name
    ways: Ways
    whole: bool  # said to be the only ways
    necessary_only: bool = False


_PRODUCE = r"(?:produce|cause|give(?: you| one)?|yield|trigger|make|get|guarantee|ensure|bring (?:about|on)|lead to)"
_SURELY = r"(?!may |might |can |could |sometimes |often |usually |depends )"
_OUTCOME = rf"(?: (?:it|they|he|she|there|you|we))?(?: {_SURELY}\w+){{1,4}}"
_OTHERWISE = r"(?:otherwise|or else|in (?:all|any|every) other (?:cases?|situations?)|with neither|failing that)"
_ONLY_THEN = "|".join(
    (
        rf"{_OTHERWISE}(?: ,)?{_OUTCOME}",
        rf"(?:not|never)(?: \w+)? otherwise|(?:it|they|neither){gap(3)} otherwise",
        r"(?:(?:stays|remains|is) )?\w+ otherwise",
        r"never without (?:either|one of them|both)",
        r"only then|(?:in|for|under|at) no other (?:case|time|way|reason|circumstances?)|nobody else",
        rf"(?:from |by |for )?nothing else{gap(4)}|that is the only way{gap(4)}",
        r"if (?:not|neither(?: \w+)?)(?: ,)?(?: \w+){0,2} (?:no|not)(?: \w+)?|not if (?:either|any|one) is \w+",
    )
)
_ALWAYS_THEN = (
    rf"(?:(?:it|they) )?always{gap(3)} (?:then|in that case|if so|"
    rf"(?:when|if) (?:they|both|all|it|these|those){gap(3)})|"
    r"then (?:(?:it|they) always \w+|always)|nothing more|"
    rf"(?:the two|both|they)(?: together)? always (?:do it|suffice|{_PRODUCE} it)|"
    r"(?:that|this) is (?:always |also )?(?:enough|sufficient)"
)
_CLOSING = re.compile(rf"(?:^| [,;] (?:and |but )?| (?:and|but) )(?:{_ONLY_THEN}|(?P<always>{_ALWAYS_THEN}))$")
_CLOSING_IN_BRACKETS = re.compile(r"\( ((?:and|but) [\w ]+) \)$")
_ALONE = r"(?: (?:alone|on (?:its|their) own|by itself))?"
_PRODUCES = (
    r"(?:(?:will |would )?(?:produce|cause|give|yield|trigger|guarantee|ensure)s?(?: you| one)?|"
    r"(?:will )?(?:brings? (?:about|on)|leads? to|results? in))"
)
_SUFFICES = r"(?:(?:is|are|being|will be|would be)(?: each)? (?:enough|sufficient)|(?:will )?suffic(?:e|es|ing))"
_IS_NEEDED = r"(?:(?:you|we|one|an? \w+) (?:needs?|must(?: have)?|ha(?:ve|s) to)(?: to)?|there must be)"
_ANY_WILL_DO = re.compile(
    rf"(?:either|any|each)(?: one)?(?: of (?:them|these|those|which|the two|the three))?{_ALONE} "
    rf"(?:{_SUFFICES}{_ALONE}(?: to {_PRODUCE} it| to bring it (?:about|on)| for it)?|{_PRODUCES} it|"
    rf"brings it (?:about|on)|will do(?: it)?|does it){_ALONE}(?P<only>(?: ,)? and nothing else (?:will do|does|is))?"
)
_OPENINGS = rewrites(
    (
        r"^(?:the |our )?(?:rules?|logic|policy|setup|mechanisms?)(?: \w+)? (?:are|is)"
        r"(?: that| simple| this| these)?(?: :)?|^(?:\w+ ){0,2}rules? :",
        "",
    ),
    (r"^(?:(?:we|i) know|suppose|assume|it is known|we are told|say|let|here|and|also|further)(?: that| ,)?", ""),
    (r"^(?:in|at|under|per|on|by|for(?! .* to )|as|according to) (?:\w+ ){1,4}[,:]", ""),
    (r"^(?:(?!if |when |IFF )[\w']+ ){1,6}:(?= .* (?:IFF|if|when|=) )", ""),
    (r"^(?:in|at) (?:our|my|this)(?: \w+){1,2}?(?= (?:you|the|an?) )", ""),
    (
        r", where (?:each|all|these|the) (?:\w+ ){0,2}(?:is|are) "
        r"(?:an? )?(?:causal|structural|binary|boolean)(?: \w+)?$",
        "",
    ),
)
# Each brings a way of stating a rule to the form "OUTCOME if CONDITION".
_FORMS = rewrites(
    (r"whenever|as soon as|provided(?: that)?|as long as|so long as|any time|every time|in the event that", "when"),
    (r"(?:if|when) (?:, )?(?:and|but) only (?:if|when)(?: ,)?", "IFF"),
    (r"and / or|(?:, )?or failing that(?: ,)?", "or"),
    (r"\( [a-d1-4] \)", ""),
    (r"(?:at least|any) one(?: of (?:these|the following))? (?:holds|is true) :(?= .* or )", ""),
    (r"(all of (?:these|the following) (?:hold|are true) : [\w', ]+) ,(?! and)(?= [\w' ]+$)", r"\1 and"),
    (r"(.+ (?:if|when) [^,]+) , but only (?:if|when)(?! [^,]+ , )", r"\1 and"),
    (r"(or|and) (?:else )?(?:if|when)(?! [^,]+ , (?!or |and ))", r"\1"),
    (r", ((?:\w+ ){1,4})(?:, )?or both(?= ,| ;|$)", r"or \1"),
    (r"(?:\( |, )?or both(?: \))?(?= ,| ;|$)|(?<!not )always", ""),
    (r", (?:(?:regardless|irrespective) of|whether) [\w ]+$", ""),
    (
        r"(?:all )?(?:two|three|four) (?:things|conditions) (?:are (?:both |all )?(?:true|met)|(?:both |all )?hold) :",
        "",
    ),
    (r"in (?:exactly|just|only) (?:two|three) (?:cases|situations) :(?= .* or )(?: when| if)?", "IFF"),
    (r"^(.+?) (?:is|are) (?:jointly |together |both )?necessary and sufficient (?:for|to) (.+)$", r"\2 IFF \1"),
    (rf"^(?:in order )?(?:to (?:{_PRODUCE} |be )?|for there to be )(.+?)(?: ,)? {_IS_NEEDED} (.+)$", r"\1 only if \2"),
    (r"^for (.+?) to (.+?)(?: ,)? (?:you need|it takes|there must be) (.+)$", r"\1 \2 only if \3"),
    (r"^(?!it )((?:\w+ ){1,4})takes both", r"\1IFF"),
    (r"^((?:\w+ ){1,4})needs (?:just|only) one of", r"\1IFF any one of"),
    (r"^(?:there is )?no ((?:\w+ ){1,4})unless (.+) , in which case (?:there|it) (?:is|does)$", r"\1IFF \2"),
    (r"^(?:you|we) get ((?:\w+ ){1,4})from (.+) or from", r"\1if \2 or"),
    (r"^((?:\w+ ){1,4}(?:or|and) (?:\w+ ){1,4})means? (?!that )(.+)$", r"\2 if \1"),
    (rf"^it takes (?:both )?(.+ and .+?) (?:together )?to (?:{_PRODUCE} )?(.+)$", r"\2 IFF \1"),
    (rf"^((?:{ANY_ONE} of |either )[^;]+?){_ALONE} {_SUFFICES}{_ALONE} (?:to {_PRODUCE}|for|to) ([^;]+)$", r"\2 if \1"),
    (rf"^(.+ or .+?) , {ANY_ONE} of (?:them|these|those) , {_PRODUCES} (.+)$", r"\2 if \1"),
    (rf"^((?:any(?: one)?|at least one) of .+?){_ALONE} {_PRODUCES} (.+)$", r"\2 if \1"),
    (rf"^(.+ or .+?) (?:will|would) each {_PRODUCE} (.+)$", r"\2 if \1"),
    (rf"(?:given|with) (?={ANY_ONE} of)(\w+)", r"if \1"),
    (r"^(we \w+) (?:anyone|anybody|everyone) who", r"\1 if"),
    (r"only (?:if|when)|requires|needs", "ONLYIF"),
    (r"but(?! for)", "and"),
)
_LINK = r"(?:IFF|ONLYIF|if|when|unless)"
_BETWEEN_RULES = re.compile(
    rf" ; (?:and )?| (?:, and|,|and) (?=\w+ = )|(?: ,)? (?:and|while) that | , (?:and|while) (?=[^,]* {_LINK} )"
)
_OUTCOME_FIRST = re.compile(rf"(?P<effect>.+?)(?: ,)? (?P<link>{_LINK}|=) (?P<causes>.+)")
_CONDITION_FIRST = re.compile(r"(?P<link>if|when|unless) (?P<causes>.+?) (?:, then|,|then) (?P<effect>[^,]+)")
_OF_THE_TWO = re.compile(
    rf"(?:{ANY_ONE}|(?P<both>both))(?: of)?(?: (?:them|the two|these|those))? (?P<rest>(?:(?!and |or )\w+ ?)+)"
)
_EACH_OF_TWO = re.compile(r"(?P<one>[\w' ]+?) and (?P<other>[\w' ]+?) (?:will )?(?:each|both) (?P<verb>[\w ]+)")
_SUBJECTS = ("the", "my", "our", "there", "you", "we", "i")
_SUPPOSES = any_of("would")
_NEED_IN_A_NAME = re.compile(r"\bwhether (?:\w+ ){1,3}(?:requires|needs)\b")
_RESTATES = re.compile(
    r"^(?:each|both|they|(?:these|those|the) two)(?: of them)?(?: directly)? "
    r"(?:affects?|influences?|acts?(?: directly)? on) it(?: directly)?(?= [,;]| and no|$)"
)


def read_rules(line: str, earlier: Sequence[Rule] = ()) -> list[Rule]:
    """The rules of a sentence, or none if it does not have the form of one. `earlier` are the rules before it."""
    if _NEED_IN_A_NAME.search(line):
        return []
    line = _CLOSING_IN_BRACKETS.sub(r", \1", line)
    closing = _CLOSING.search(line)
    line = rewritten(rewritten(line[: closing.start()] if closing else line, _OPENINGS), _FORMS)
    parts = map(_with_the_comma, _BETWEEN_RULES.split(line))
    found = [_CONDITION_FIRST.fullmatch(part) or _OUTCOME_FIRST.fullmatch(part) for part in parts]
    rules: list[Rule] = []
    for statement in filter(None, found) if all(found) else ():
        for outcome in _outcomes(statement["effect"]):
            rules += _rules(outcome, statement, [*earlier, *rules])
    return [closed(rule, closing[0].strip()) or rule for rule in rules] if closing else rules


def closed(rule: Rule, line: str) -> Rule | None:
    """The rule made whole by words such as "Otherwise it stays off", or None if they are no such words."""
    found = _CLOSING.fullmatch(re.sub(r"^(?:[,;] )?(?:and |but )?", "", line))
    if not found:
        return None
    # "Only if" lacks one half of the rule, and "if" the other.
    completes = bool(found["always"]) == rule.necessary_only
    return rule._replace(whole=True, necessary_only=False) if completes else rule


def without_restating(line: str) -> str:
    """After a rule, "each affects it directly" adds nothing."""
    return _RESTATES.sub("", line).strip()


def says_any_will_do(line: str) -> bool:
    """As in "either one is enough to produce it"."""
    return bool(_ANY_WILL_DO.fullmatch(line))


def says_nothing_else_will(line: str) -> bool:
    """As in "either one is enough and nothing else is"."""
    found = _ANY_WILL_DO.fullmatch(line)
    return bool(found and found["only"])


def speaks_of_enough(line: str) -> bool:
    """Whether a clause of it says that any one cause will do."""
    return any(map(says_any_will_do, re.split(r" [,;] (?:and )?", line)))


def any_cause_of(link: Link) -> Rule | None:
    if len(link.causes) < 2 or len(link.effects) > 1 or link.force == "absent":
        return None
    return Rule(link.effects[0], tuple((cause,) for cause in link.causes), whole=False)


def _with_the_comma(line: str) -> str:
    """In "if it rains the match is off", the outcome starts at the one subject that follows no small word."""
    words = line.split()
    if words[:1] not in (["if"], ["when"]) or {",", "then"} & set(words):
        return line
    starts = [at for at in range(3, len(words)) if words[at] in _SUBJECTS and not vocabulary.is_function(words[at - 1])]
    if len(starts) != 1 or not any(map(vocabulary.is_verb, words[starts[0] + 1 :])):
        return line
    return " ".join([*words[: starts[0]], ",", *words[starts[0] :]])


def _outcomes(text: str) -> list[str]:
    """ "Ann and Bo each fire" is two."""
    found = _EACH_OF_TWO.fullmatch(text)
    return [f"{found[subject]} {found['verb']}" for subject in ("one", "other")] if found else [text]


def _with_the_verb(causes: str, effect: Name) -> str:
    """In "Ann pays the bill when Bo does not", Bo does not pay."""
    verb = next((word for word in effect[1:] if vocabulary.is_verb(word) and word.endswith("s")), "")
    is_left_out = re.fullmatch(r"(?:\w+ ){1,3}does not", causes) and verb and not vocabulary.is_light_verb(verb)
    return f"{causes} {verb}" if is_left_out and not vocabulary.is_function(verb) else causes


def _rules(outcome: str, found: re.Match[str], earlier: Sequence[Rule]) -> list[Rule]:
    effect, link = proposition(outcome), found["link"]
    causes = _with_the_verb(found["causes"], effect)
    if {"and", "or"} & set(effect):
        raise NotUnderstood("a rule should have one outcome")
    if _SUPPOSES.search(found[0]):
        raise NotUnderstood("it supposes something, and states no rule")
    whole = link in ("IFF", "=")
    if whole and (pair := exclusive_pair(causes)):
        # Two rules, since the names of one rule are taken for different variables.
        first, second = pair
        return [Rule(effect, ((first, opposite(second)),), True), Rule(effect, ((opposite(first), second),), False)]
    if link == "unless" and " , " in causes:
        raise NotUnderstood('it is not clear how far "unless" reaches')
    if link == "unless":
        return [Rule(effect, denied(ways_of(causes)), False)]
    return [Rule(effect, _of_the_two(causes, earlier) or ways_of(causes), whole, link == "ONLYIF")]


def _of_the_two(text: str, earlier: Sequence[Rule]) -> Ways:
    """After "Ann rows when Bob does not", "either of them rows" is said of Ann and of Bob."""
    found = _OF_THE_TWO.fullmatch(text)
    inputs = [name for rule in earlier[-1:] for way in rule.ways for name in way]
    if not found or len(inputs) != 1:
        return ()
    are_twins = len(earlier) > 1 and earlier[-2].ways == earlier[-1].ways
    pair = affirmed(earlier[-1].effect), affirmed(earlier[-2].effect if are_twins else inputs[0])
    said = {stem(word) for word in found["rest"].split() if not vocabulary.is_function(word)}
    if not said <= {stem(word) for name in pair for word in name} or " not " in f" {text} ":
        return ()
    return (pair,) if found["both"] else tuple((name,) for name in pair)
