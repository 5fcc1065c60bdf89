"""Takes out of a sentence what it says in passing: that something was random, came first, or is so common."""

import re
from dataclasses import dataclass, field

from whyso.reader.prose.sentences import remarks
from whyso.reader.prose.structure.links import Name
from whyso.reader.prose.structure.predicates import has_predicate
from whyso.reader.prose.structure.verbs import HIDDEN

_CONNECTIVE = re.compile(
    r"^(?:specifically|in particular|more (?:precisely|exactly|specifically)|concretely|in detail|"
    r"to be (?:precise|exact)|"
    r"moreover|furthermore|in addition|additionally|meanwhile|besides|note that|as it happens|fyi|btw|"
    r"(?:non )?fortunately|sadly|what (?:actually |really )?happened(?: is| was)?(?: that)?(?! to| next)|"
    r"the (?:catch|trouble|problem|snag|thing|difficulty|complication|twist) is(?: that|(?= [,:])))(?: [,:])? "
)
# What a document or the writer holds is given as a premise, unlike what somebody else thinks.
_ON_AUTHORITY = re.compile(
    r"^(?:(?:the|our|my|this) (?:[\w']+ ){0,2}(?:report|study|paper|model|textbook|manual|audit|analysis)|it) "
    r"(?:also )?(?:says|states|finds|found|shows|concludes|assumes) that |"
    r"^(?:i|we) (?:also )?(?:think|believe|reckon|assume) (?:that )?"
)
_AT_RANDOM = r"(?:randomi[sz]ed|randomly \w+|\w+ (?:at random|randomly|by (?:a )?(?:lot|lottery|coin \w+)))"
_RANDOMISED = re.compile(
    rf" (?:is|are|was|were) (?:{_AT_RANDOM}|random)(?: ,)? and(?: it| they)?(?= )|"
    rf" [,(] (?:which (?:is|was) )?{_AT_RANDOM} [,)]"
)
_RANDOMISED_CAUSE = re.compile(
    r"(?:an?|the) (?:randomly \w+|randomi[sz]ed) ((?:\w+ ){1,3}?)(?=affects|influences|causes|acts|raises|lowers)"
)
_COUNTED_SUBJECT = re.compile(r"((?:\w+ ){1,4}?)(?:is|occurs|has|appears)\b(?=.*#)")
_COMES_FIRST = re.compile(
    r"(?P<topic>[\w' ]+?) "
    r"(?:comes?|(?:is|are|was|were) (?:fixed|set|settled|decided|determined|known|measured|recorded)) "
    r"(?:before|beforehand|in advance|first|at (?:baseline|birth|intake))[\w ]*?(?: ; | , and |(?P<and> and )|$)"
)
_AND_ARE_INDEPENDENT = re.compile(
    r"(?: ,)? (?:and|but) are (?:otherwise )?(?:independent|unrelated)(?: of each other)?$"
)
_UNSEEN_WITH_A_SHARE = re.compile(
    r"(?:(?:we|i) (?:can|do|did|could) not (?:observe|measure|record) (?P<object>(?:\w+ ){1,4})|"
    rf"(?P<subject>(?:\w+ ){{1,4}})(?:is|goes|was) (?:{HIDDEN}|not (?:observed|measured|recorded)) )"
    r"(?:, which|(?:;|, (?:and|but)) it) (?P<share>is [^#;,]*#\d+[^#;,]*)"
)
_SAID_TO_BE_FIRST = re.compile(r" \( (?:\w+ ){1,3}comes? first \)")
_CALLED_A_CONFOUNDER = re.compile(r"^((?:\w+ ){1,4})is a confounder [:;,] it ")
_SHARE_OF_A_NAME = re.compile(
    r"(?<!\S)(?P<name>(?:(?!and )[a-z]+ ){1,4})"
    r"(?:\(|, (?:which|who)(?: are| is| make| (?:occurs|holds|appears|is (?:present|found|seen)) (?:in|for))?|"
    r", (?:present|found|seen) in) (?:probability |p = )?(?P<figure>#\d+)"
    r"(?: of (?:all |the |our |my )?[a-z]+(?: (?:have|has|show|carry|are))?)? [),]"
)
_SHARES_OF_TWO_INPUTS = re.compile(
    r"(?:(?<=independent)|(?<=independently)|(?<=independent faults)|(?<=independent events))"
    r"(?: in(?: [a-z]+){1,3})?(?: ,)? (?:[a-z]+ ){1,3}(#\d+) and (#\d+)[a-z ]*$"
)
_TWO_INPUTS = re.compile(r"(?!the two|these|they)([\w ]+?) and ([\w ]+?) (?:are|arise|occur|happen) independent")


@dataclass
class Insertions:
    rest: str  # the line without them
    trials: list[str] = field(default_factory=list)  # each is a line of its own
    shares: list[str] = field(default_factory=list)
    topics: list[str] = field(default_factory=list)  # subjects that a later "it" may refer to
    independent: bool = False


def insertions_in(line: str, inputs: list[Name]) -> Insertions:
    """`inputs` are the causes that were named last, for "they are independent"."""
    found = Insertions(_CONNECTIVE.sub("", line))
    premise = _ON_AUTHORITY.sub("", found.rest)
    if has_predicate(premise) and not remarks.is_opinion(premise):
        found.rest = premise
    _take_trials(found)
    _take_topics(found)
    _take_shares(found, inputs)
    if has_predicate(found.rest):
        found.rest = _AND_ARE_INDEPENDENT.sub(" ; they are independent", found.rest)
    found.rest, is_said = remarks.without_independence(found.rest)
    found.independent |= is_said
    return found


def _take_trials(found: Insertions) -> None:
    line = found.rest
    if said := _RANDOMISED.search(line):
        found.trials.append(f"{line[: said.start()]} was randomised")
        found.rest = line[: said.start()] + line[said.end() :]
    elif said := _RANDOMISED_CAUSE.match(line):
        found.trials.append(f"{said[1]}was randomised")
        found.rest = line[said.start(1) :]


def _take_topics(found: Insertions) -> None:
    found.rest = _CALLED_A_CONFOUNDER.sub(r"\1", _SAID_TO_BE_FIRST.sub("", found.rest))
    if subject := _COUNTED_SUBJECT.match(found.rest):
        found.topics.append(subject[1].strip())
    if said := _COMES_FIRST.match(found.rest):
        found.topics.append(said["topic"])
        rest = found.rest[said.end() :]
        found.rest = f"{said['topic']} {rest}" if said["and"] else rest


def _take_shares(found: Insertions, inputs: list[Name]) -> None:
    if unseen := _UNSEEN_WITH_A_SHARE.fullmatch(found.rest):
        name = unseen["object"] or unseen["subject"]
        found.shares.append(f"{name}{unseen['share']}")
        found.rest = f"{name}is unobserved"
    if has_predicate(found.rest) or found.rest.count("#") > 1:
        found.shares += [_share(said["name"], said["figure"]) for said in _SHARE_OF_A_NAME.finditer(found.rest)]
        found.rest = _SHARE_OF_A_NAME.sub(r"\g<name>", found.rest)
    if said := _SHARES_OF_TWO_INPUTS.search(found.rest):
        opening = found.rest[: said.start()]
        named = _TWO_INPUTS.match(opening)
        names = list(named.groups()) if named else [" ".join(name) for name in inputs]
        if len(names) == 2:
            found.shares.append(" ; ".join(map(_share, names, said.groups())))
            found.independent = True
            found.rest = opening if has_predicate(opening) else ""


def _share(name: str, figure: str) -> str:
    return f"FORMULA probability of {name.strip()} END is {figure}"
