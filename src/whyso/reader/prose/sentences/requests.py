"""Tells the sentences that ask, and those that set a question up, from those that state something."""

import re
from collections.abc import Iterator

from whyso.reader.prose.sentences.remarks import any_of, gap
from whyso.reader.prose.structure.routes import states_a_route
from whyso.reader.prose.text.layout import Sentence

_ASKS = r"(?:is|are|was|were|does|do|did|will|would|can|could|should|has|what|which|how|by how|whether)(?! not| #)"
_COMMANDS = (
    r"(?:please )?(?:compute|calculate|find|determine|estimate|evaluate|work(?= the | whether| how| FORMULA)|"
    r"give|report|"
    r"quantify|decide|state|bound|say(?= whether| if| how| what)|tell (?:me|us)|check|obtain|derive|need|assess|judge|"
    r"identify|list|name(?= an? | the )|figure out|put (?:a|the) (?:number|figure|value) (?:on|to)|let me know|"
    r"express(?= the )|provide(?= the )|use (?:\w+ ){1,4}to (?:find|compute|get))"
)
_LEAD_IN = r"(?:(?:so|and|now|then|ok|question|q|task|quick one) [,:]? ?)*"
_PLAIN_QUESTION = re.compile(rf" \?$|^{_LEAD_IN}{_COMMANDS} ")
_UNMARKED_QUESTION = re.compile(
    "|".join(
        (
            rf"^{_LEAD_IN}(?!whether|which|how (?:\w+ ){{2,6}}(?:depends|affects)){_ASKS} ",
            r", (?:is|would|what|how|does) (?!.*#)(?!the only|an? \w+ cause)",
            rf", {_COMMANDS} ",
            r"\basks (?:us |me )?(?:for|whether)|\b(?:i|we) (?:need|want|would like) the\b",
            r"\b(?:wondering|wonder|curious|to know|asking) (?:whether|if|how much|how likely|what (?:is|the))",
        )
    )
)
# A verb before its subject, in a last sentence that has no stops to go by.
_INVERTED = re.compile(
    r"\b(?:would|will) (?:it|they|he|she|i|we|there|the|my) |, (?:do|did|are|can|should) (?!not)|"
    r"\b(?:(?:can|could|should|must|do|did) (?:i|we)|(?:is|was|does|did) (?:it|that|there)|(?:are|were|do) they) \w|"
    r"\b(?:what (?:is|are|share|fraction|proportion|percent\w*|(?:\w+ )?rate)|how (?:likely|much|often)) |"
    r"^(?:the )?(?:\w+ ){0,2}(?:effect|probability|chance|nde|nie|ate|ett) of [^#]*$| please$"
)
_ASKS_AFTER = re.compile(
    rf" [,;:] (?:so |then |and )?(?={_ASKS} |{_COMMANDS} |(?:i am|i) (?:wonder|want))| and (?=i am wondering|i want)"
)
_GIVEN = r"(?:given|if|with|assuming|supposing|taking|knowing|since|seeing|considering|when|where)(?: that)?"
_STATES_AFTER = re.compile(rf" , {_GIVEN} | (?:given|assuming|knowing) that | with (?=#|sensitivity)")
_SETS_UP = re.compile(
    r"(?:now |next |then |further )?(?:"
    r"suppose|assume|imagine|fix|hold|keep|leave|take|look|consider|think|pick|let|restrict|focus|set|answer|use the|"
    r"that is|in other words|i mean|this is the|in terms of|"
    rf"(?:i|we){gap(2)} (?:wants?|need|like|after|asking|interested|care|aim|seek|trying|wish|hope)|"
    r"(?:the|my|our) (?:goal|aim|target|quantity|question|interest))\b"
)
_NAMES_A_QUANTITY = any_of(
    r"mediators?|(?:i am|we are) after|^(?:fix|hold|keep|leave|freeze|pin|clamp)",
    r"on the treated|(?:controlled|natural) (?:in)?direct effects?",
)
_ASKS_IF_RIGHT = re.compile(r"(?:is (?:that|this|he|she)|are they) (?:right|true|correct|so) \?")
_CLAIM = re.compile(
    r"(?:(?!not |never |nobody )[\w']+ ){1,4}(?:say|claim|argue|insist|think)s? "
    r"(?:that )?(?P<what>[^,;#]+)"
)
_NAMES_A_MEDIATOR = any_of(r"(?:is|are) (?:a|the) (?:only )?mediators?")
_GOAL = any_of(
    r"how (?:\S+ ){1,6}(?:affects?|influences?|drives?|shapes?|acts on|bears on)",
    r"(?<!\ba )(?<!direct )(?<!\ban )(?<!\bno )(?:effect|impact|influence) of(?!.*(?:same|constant|differs))",
    r"what (?:\S+ ){1,6}does to",
    r"(?:looking (?:at|into)|studying|investigating|testing) whether (?:\S+ ){1,6}(?:affects?|influences?|causes?)",
)
_METHOD = any_of(
    r"correlat\w+|associat\w+|analys\w+|approach\w*|methods?|options?|first|second|compar\w+|regression|covariates?",
    r"adjust\w*|control\w* for|stratif\w+|condition\w* on|pool\w*|aggregate\w*|lump\w*",
    r"separately|within each|(?P<unit>\w+) by (?:\w+ )?(?P=unit)|splits?|breaks?(?: \w+){0,3} down",
)
_WEIGHS_METHODS = any_of(
    r"more correct|better|sounder|right|more appropriate|prefer\w*",
    r"^(?:is|would|will|does) (?:that|this|doing so)|for (?:it|that)",
)


def is_question(line: str) -> bool:
    return bool(_PLAIN_QUESTION.search(line) or _UNMARKED_QUESTION.search(line))


def questions_among(sentences: list[Sentence]) -> list[Sentence]:
    """A writer who uses a question mark is trusted to use one each time."""
    prose = [sentence for sentence in sentences if not sentence.rows]
    if any(sentence.line.endswith("?") for sentence in prose):
        return [sentence for sentence in prose if _PLAIN_QUESTION.search(sentence.line)]
    asked = [sentence for sentence in prose if is_question(sentence.line)]
    return asked or [sentence for sentence in prose[-1:] if _INVERTED.search(sentence.line)]


def with_the_claim(sentences: list[Sentence]) -> list[Sentence]:
    """After "Ann says that ...", "Is she right?" asks whether that is so."""
    if len(sentences) < 2 or not _ASKS_IF_RIGHT.fullmatch(sentences[-1].line):
        return sentences
    *facts, claim, question = sentences
    said = _CLAIM.fullmatch(claim.line)
    if not said:
        return sentences
    return [*facts, Sentence(f"{claim.text} {question.text}", f"is it true that {said['what']} ?")]


def leading_parts(line: str) -> Iterator[tuple[str, str]]:
    """Each opening that may be a statement, longest first, and the question that follows it."""
    for cut in reversed(list(_ASKS_AFTER.finditer(line))):
        opening = line[: cut.start()]
        if re.search(r"#|->|\blinks\b", opening):
            opening = re.sub(r"^(?:given|if|with|assuming)(?: that)? ", "", opening)
        if not is_question(opening):
            yield opening, line[cut.end() :]


def trailing_parts(line: str) -> Iterator[tuple[str, str]]:
    """Each ending that may be a statement, as in "Is it so, given that X -> Y?", and the question before it."""
    for cut in _STATES_AFTER.finditer(line):
        if re.match(rf"(?:.* , )?{_LEAD_IN}(?:{_ASKS}|{_COMMANDS}) ", line[: cut.start()]):
            yield line[cut.end() :].removesuffix(" ?"), f"{line[: cut.start()]} ?"


def sets_up(line: str) -> bool:
    return bool(_SETS_UP.match(line))


def names_a_quantity(line: str) -> bool:
    return bool(_NAMES_A_QUANTITY.search(line)) and not _NAMES_A_MEDIATOR.search(line) and "->" not in line


def states_a_goal(line: str) -> bool:
    """As in "We study how rest affects mood", which does not say that it does."""
    return bool(_GOAL.search(line)) and not states_a_route(line)


def without_the_goal(line: str) -> str:
    return _GOAL.sub("", line)


def describes_a_method(line: str) -> bool:
    return bool(_METHOD.search(line))


def weighs_methods(line: str) -> bool:
    return bool(_WEIGHS_METHODS.search(line))
