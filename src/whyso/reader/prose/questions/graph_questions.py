"""Questions about the graph alone: identification, adjustment, instruments, independence.

The patterns here are for sentences with cues in capitals, and with a number in the place of each variable.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field

from whyso.reader.prose.concepts import Concept, Mention
from whyso.reader.prose.faults import NotUnderstood
from whyso.reader.prose.questions.graph_cues import GRAPH_CUES as GRAPH_CUES
from whyso.reader.prose.questions.methods import favours_adjusting
from whyso.reader.prose.spotting import Item, mentions
from whyso.reader.reading import Purpose
from whyso.reader.statements import Kind

_Ends = tuple[Concept | None, Concept | None]  # what was assigned, and the one variable that affects nothing
_MOST_PUT_FORWARD = 6
_TOPICS = {"IDENTIFY", "FRONTDOOR", "BACKDOOR", "INSTRUMENT", "ADJUST", "INDEPENDENT", "PLAIN"}
_PURPOSES: tuple[Purpose, ...] = ("frontdoor", "instrument", "backdoor")
_ABOUT_THE_GRAPH = re.compile(
    r"\b(?:identif\w+|pin(?:ned)? down|front ?door|back ?door|instrument\w*|adjust\w*|unadjusted|"
    r"control(?:ling)? (?:\w+ )?for|stratif\w+|independent|correlat\w+|associated|d separated|condition(?:ing)? on|"
    r"match(?:ing)? on|valid way|(?:worked|work) out from|(?:look|be|seem|appear) related|"
    r"anything about|covariates?|(?:removes?|fix|deal with) the confounding|deconfound|"
    r"unconfounded|unbiased|confounded|biased|observational (?:data|distribution)|approach|method|analysis|"
    r"(?:plain|naive) comparison|more (?:correct|appropriate|valid|sound)|sounder|valid estimate|correctly estimate)\b"
)
_WORDS = r"(?:[a-z']+ ){0,4}?"
_CAUSE, _EFFECT = rf"{_WORDS}(?P<cause>\d+)", rf"{_WORDS}(?P<effect>\d+)"
_SWAY = r"(?:effects?|impact|influence|bearing)"
_AFFECTS = (
    r"(?:(?:affect|influence|drive|shape|cause|change|impact|move|raise|lower|reduce|increase|improve|determine|sway)s?|"
    rf"do(?:es)? (?:to|for)|(?:acts?|bears?|works?|{_SWAY}) (?:up)?on|matters? (?:for|to)|feeds? into|->)"
)
_PAIRS = tuple(
    re.compile(pattern)
    for pattern in (
        rf"{_SWAY} (?:of|that|from) {_CAUSE} {_WORDS}(?:on|upon|to) {_EFFECT}",
        rf"(?P<cause>\d+) 's {_WORDS}{_SWAY} on {_EFFECT}",
        rf"{_SWAY} on {_EFFECT} of {_CAUSE}",
        rf"{_SWAY} {_CAUSE} (?:has|have|exerts?) on {_EFFECT}",
        rf"(?P<cause>\d+) {_WORDS}{_AFFECTS} {_EFFECT}",
        rf"(?P<effect>\d+) (?:depends on|responds to|is (?:affected|influenced|caused|shaped|driven) by) {_CAUSE}",
        r"(?:estimat\w+(?: of)?|regress\w+ for) (?P<cause>\d+) on (?P<effect>\d+)",
        rf"PLAIN (?:\S+ ){{0,3}}(?:association|correlation|comparison) (?:between|of) {_CAUSE} (?:and|with) {_EFFECT}",
        rf"paths? from {_CAUSE} to {_EFFECT}",
        rf"relative to (?:\( )?{_CAUSE} (?:and|,) {_EFFECT}",
        rf"(?:confounding (?:between|of)|deconfounds?) {_CAUSE} (?:and|with) {_EFFECT}",
        r"set for (?P<cause>\d+) (?:on|and) (?P<effect>\d+)",
        rf"compar\w+ (?:of )?(?P<effect>\d+) (?:by|{_WORDS}with and with) {_CAUSE}",
        r"probability of (?P<effect>\d+) SET (?P<cause>\d+)",
    )
)
_MORE_THAN_WHETHER = re.compile(
    r"\b(?:WORSE|direct\w*|apart|indirect\w*|only|through|via|raises?|lowers?|reduces?|increases?|improves?|how|what)\b"
)
# A graph shows that there is an effect, and nothing of its size or sign.
_OF_WHAT_SIZE = re.compile(
    r"(?<!\S)(?!(?:an?|any|some|no|not|the|causal|real|actual|genuine|total|overall|ha(?:ve|s)|exerts?|still|to|'s|"
    rf"\d+|(?:real|actual|causal|ultimate|possib)l?y) )\S+ {_SWAY} (?:up)?on\b|"
    r"\b(?:much|little|lot|more|less|most|main|always|(?!(?:real|actual|causal|ultimate|possib)ly)[a-z]{3,}ly)\b"
)
# "Health in summer", "health insurance" and "mental health" are not the graph's "health".
_NARROWED = re.compile(
    r"(?<=\d) (?!(?:at all|in (?:any|some) way|in (?:this|that|the|our|my) |here|then|too|as well|either|or not|"
    r"according|though|really|causally|overall|after all|itself|levels?|rates?))[a-z][a-z' ]*\?$|"
    r"\b(?:affects?|influences?|on) (?:the )?"
    r"(?!(?:the|an?|my|our|your|his|her|their|its|whether|getting|having|being)\b)"
    r"(?:[a-z]+|(?:every|no)\w+ \S+) \d"
)
_TURNS_THE_QUESTION = re.compile(
    r"\b(?:not|no longer|never|necessary|minimal|maximal|smallest|or|WORSE|wrong|mistake|unless|fails?|invalid|"
    r"unidentifiable|impossible|harm\w*|bad|avoid|equally|same as)\b"
)
# A yes must mean that the analysis is valid, so the question needs a word of the first kind and none of the second.
_APPROVES = re.compile(
    r"\b(?:should|need\w*|must|have to|ought|can|could|may|enough|suffic\w+|adequate|valid\w*|ok|okay|fine|good|right|"
    r"correct\w*|sound|safe\w*|proper\w*|appropriate|legit\w*|fair|acceptable|reasonable|sensible|wise|unbiased|"
    r"unconfounded|trust\w*|reliable|IDENTIFY|gives?|gets?|yields?|recovers?|works?|do(?= \?| the)|tells?|shows?|"
    r"reveals?|isolates?|captures?|equals?|blocks?|closes?|removes?|deconfounds?|"
    r"satisf\w+|deliver\w*|estimates?(?= the))\b"
)
_FINDS_FAULT = re.compile(
    r"\b(?:biased|confounded|(?<!remove )(?<!remove the )(?<!without )bias|spoil\w*|ruin\w*|distort\w*|mislead\w*|"
    r"hurt\w*|skew\w*|mess\w*|problem\w*|danger\w*|risky|pointless|useless|needless|redundant|overkill|"
    r"forget\w*|skip\w*|omit\w*|drop\w*|leav\w+|stop\w*|worr\w+|spurious|introduc\w+|opens?|too)\b"
)
# Only the total effect in the whole population is read.
_ANOTHER_EFFECT = re.compile(
    r"\b(?:(?:direct|indirect|natural|mediated|conditional|joint|local) (?:causal )?effect|on the treated|compliers|"
    r"(?:given|among|conditional on) (?:the |\w+ with )?\d+\b(?! ->| ,| and)|probability of (?:necessity|sufficiency))"
)
_SAYS_WHAT_IS_KNOWN = re.compile(
    r"\b(?:variables|nodes|graph|dag|diagram|model|data|distribution|measur\w+|observ\w+)\b"
)
# In "the effect on flu survival", flu is not what is asked about.
_MODIFIER = re.compile(r"(?:(?<= on )|(?<= affects ))\d+ (?=\d+\b(?! correlat| associat| relation))")
_LISTED = re.compile(r"ADJUST ((?:[a-z\d']+ (?:, )?){1,12}?and (?:(?:the|an?|their|also|for) )*[a-z\d']+)")
_SELECTS = re.compile(r"\b(?:among|given|only|within|condition\w*|ADJUST|if|once|after|restrict\w*|look\w*|still)\b")
_KNOWS = re.compile(r"\b(?:for|in|on|with|who|that|when|know\w*|observ\w+|learn\w*|see\w*|by)\b|\|")
_FILLER = r"(?:(?:the|a|an|still|then|to|be|being|having|become|remain|whether|PLAIN) )*"
_INDEPENDENT_PAIR = re.compile(
    rf"(\d+) and {_FILLER}(\d+) {_FILLER}(?:IN)?DEPENDENT|"
    rf"(\d+) {_FILLER}(?:IN)?DEPENDENT (?:of|from|with|to|on) {_FILLER}(\d+)"
)


@dataclass
class GraphQuery:
    kind: Kind
    cause: Concept
    effect: Concept
    first: list[Concept] = field(default_factory=list)  # adjusted for, or put forward
    second: list[Concept] = field(default_factory=list)  # adjusted for by the other method
    direction: int = 0
    compares_methods: bool = False
    purpose: Purpose | None = None
    given: list[Mention] = field(default_factory=list)


class _Asking:
    """The question and the sentences that set it up, with each mention as its place in `mentions`."""

    def __init__(self, sentences: Sequence[Sequence[Item]], asking: int, ends: _Ends) -> None:
        self.treatment, self.outcome = ends
        self.mentions = [item for items in sentences for item in items if isinstance(item, Mention) and item.named]
        self.lines = [_MODIFIER.sub("", " ".join(filter(None, map(self._shown, items)))) for items in sentences]
        self.whole, self.question = " . ".join(self.lines), self.lines[asking]
        self.cues = set(self.whole.split())
        self.marks = [word for item in mentions(sentences[asking]) for word in item.words]

    def _shown(self, item: Item) -> str:
        if isinstance(item, str):
            return "" if item.isdigit() else item
        return str(self.mentions.index(item)) if item.named else "not" * item.negated

    def concept(self, place: str) -> Concept:
        return self.mentions[int(place)].concept

    def named(self, text: str) -> list[Concept]:
        return list(dict.fromkeys(map(self.concept, re.findall(r"\b\d+\b", text))))


def is_about_the_graph(line: str) -> bool:
    return bool(_ABOUT_THE_GRAPH.search(line))


def graph_query(sentences: Sequence[Sequence[Item]], asking: int, ends: _Ends) -> GraphQuery:
    """`asking` is the place of the sentence that puts the question."""
    text = _Asking(sentences, asking, ends)
    loose = _TOPICS | {"DEPENDENT"} if not _TOPICS.isdisjoint(text.question.split()) else set()
    others_asked = [line for line in text.lines if line != text.question and line.endswith("?") and text.named(line)]
    if any(not loose or not loose.isdisjoint(line.split()) for line in others_asked):
        raise NotUnderstood("it asks two questions")
    if any(re.search(r"\bnot\b", line) and line.islower() and not text.named(line) for line in text.lines):
        raise NotUnderstood("it is not clear what is denied")
    if not {"INDEPENDENT", "DEPENDENT"}.isdisjoint(text.question.split()) and "BETTER" not in text.cues:
        return _independence(text)
    cause, effect = _effect_asked_about(text)
    others = [concept for concept in text.named(text.whole) if concept not in (cause, effect)]
    if any(len(text.named(line)) > _MOST_PUT_FORWARD and not _lists_nodes(line) for line in text.lines):
        raise NotUnderstood("it seems to state more than a question")
    query = GraphQuery("adjustment", cause, effect, others)
    if text.cues.isdisjoint(_TOPICS):
        return _whether_it_affects(query, text)
    text.question = re.sub(r"(?<=what is the )(?:smallest|minimal)(?= set)", "", text.question)
    if _TURNS_THE_QUESTION.search(text.question) or _ANOTHER_EFFECT.search(text.whole):
        raise NotUnderstood("it does not simply ask whether one analysis is valid for the total effect")
    if "BETTER" in text.cues or {"THAN", "ADJUST", "PLAIN"} <= text.cues:
        return _comparison(query, text)
    return _of_one_analysis(query, text)


def _lists_nodes(line: str) -> bool:
    return bool(re.search(r"\b(?:over|variables|nodes)\b", line)) and "->" not in line


def _effect_asked_about(text: _Asking) -> tuple[Concept, Concept]:
    found = (match for pattern in _PAIRS for match in pattern.finditer(text.whole))
    pairs = {(text.concept(match["cause"]), text.concept(match["effect"])) for match in found}
    adjusted = re.search(r"ADJUST (?:[a-z]+ ){0,3}(\d+)", text.whole)
    if not pairs and "BETTER" in text.cues and adjusted:
        ends = [concept for concept in text.named(text.whole) if concept is not text.concept(adjusted[1])]
        pairs = {(ends[0], ends[1])} if len(ends) == 2 else set()
    of_a_cause = re.search(rf"{_SWAY} of {_CAUSE}(?! \w*on)", text.whole)
    if not pairs and of_a_cause and text.outcome:
        pairs = {(text.concept(of_a_cause["cause"]), text.outcome)}
    on_an_effect = re.search(rf"its (?:total |causal )?{_SWAY} on {_EFFECT}", text.whole)
    if not pairs and on_an_effect and text.treatment:
        pairs = {(text.treatment, text.concept(on_an_effect["effect"]))}
    if len(pairs) != 1 or any(cause is effect for cause, effect in pairs):
        raise NotUnderstood("it is not clear which effect is asked about")
    return pairs.pop()


def _whether_it_affects(query: GraphQuery, text: _Asking) -> GraphQuery:
    is_selected = len(query.first) == 1 and re.search(r"\b(?:among|given|for|in|within|look\w*|who)\b", text.whole)
    says_more = _MORE_THAN_WHETHER.search(text.question) or re.search(r"\b(?:adjust\w*|valid)\b", text.question)
    # In "Does rain have a large effect", "large" is taken into the mention of rain.
    asked = [text.mentions[int(place)] for place in re.findall(r"\b\d+\b", text.question)]
    has_a_size = any(mention.marks for mention in asked if mention.concept not in query.first)
    if says_more or has_a_size or _OF_WHAT_SIZE.search(text.question) or (query.first and not is_selected):
        raise NotUnderstood("it does not simply ask whether there is an effect")
    if not query.first and _NARROWED.search(text.question):
        raise NotUnderstood("it seems to ask about something narrower than the graph has")
    given = [mention for mention in text.mentions if mention.concept in query.first]
    denied = re.search(r"\b(?:no|not|non)\b", text.question) or any(
        mention.negated for mention in text.mentions if mention not in given
    )
    return GraphQuery("causes", query.cause, query.effect, direction=-1 if denied else 0, given=given[:1])


def _comparison(query: GraphQuery, text: _Asking) -> GraphQuery:
    if len(query.first) != 1:
        raise NotUnderstood("it is not clear what each method adjusts for")
    whole, question = text.whole, text.question
    if "ADJUST" not in text.cues:
        # "Young and old separately": naming the third variable, and not to ignore it, is adjusting for it.
        places = "|".join(str(place) for place, own in enumerate(text.mentions) if own.concept in query.first)
        whole, question = (re.sub(rf"(?<!PLAIN )\b(?:{places})\b", "ADJUST", own) for own in (whole, question))
    adjusted, plain = query.first, query.second
    query.first, query.second = (adjusted, plain) if favours_adjusting(whole, question) else (plain, adjusted)
    query.kind, query.compares_methods = "analysis", True
    return query


def _of_one_analysis(query: GraphQuery, text: _Asking) -> GraphQuery:
    question = text.question
    left_out = [own.concept for place, own in enumerate(text.mentions) if own.negated and f"but {place} " in question]
    if len(left_out) < sum(mention.negated for mention in text.mentions):
        raise NotUnderstood("it does not simply ask whether one analysis is valid")
    _check_listed(question)
    others = query.first = [concept for concept in query.first if concept not in left_out]
    purposes = [purpose for purpose in _PURPOSES if purpose.upper() in text.cues]
    listing = bool(re.search(r"\b(?:what|which|find|list|name)\b(?! \d+ does)", question))
    if purposes or listing:
        if len(purposes) > 1 or listing == bool(others):
            raise NotUnderstood("it is not clear which set of variables is asked about")
        query.kind, query.purpose = "sets", next(iter(purposes), "adjustment")
    elif "ADJUST" not in text.cues and "PLAIN" not in question:
        if others and not _SAYS_WHAT_IS_KNOWN.search(text.whole):
            raise NotUnderstood(f'it is not clear what part "{others[0].title}" has in the question')
        query.kind, query.first = "identifiable", []
    elif _FINDS_FAULT.search(question) or not _APPROVES.search(" ".join([question, *text.marks])):
        raise NotUnderstood("it does not simply ask whether one analysis is valid")
    elif others and re.search(r"\b(?:should|need|must|have to|ought)\b", question):
        query.kind = "analysis"
    else:
        query.first = _adjusted_for(others, text)
    return query


def _check_listed(question: str) -> None:
    """In "adjusting for age and luck", each must be a variable of the graph."""
    for listing in _LISTED.findall(question):
        items = re.split(r" (?:, and|,|and) ", listing.strip()) if " and " in listing else []
        if stray := next((item for item in items if not re.search(r"\d", item)), None):
            raise NotUnderstood(f'nothing says how "{stray}" is linked to the rest')


def _adjusted_for(others: list[Concept], text: _Asking) -> list[Concept]:
    """What the question names, or else what a sentence before it proposes."""
    plain = "PLAIN" in text.question and "ADJUST" not in text.question
    named = [concept for concept in text.named(text.question) if concept in others]
    if (plain and named and not re.search(r"\ball \d", text.question)) or not (plain or others):
        raise NotUnderstood("it is not clear what is adjusted for")
    return [] if plain else named or others


def _independence(text: _Asking) -> GraphQuery:
    disregarded = r"(?:PLAIN|whatever|regardless|irrespective|ignoring|no matter)(?: (?!are |is )[a-z]+)* \d+"
    question = re.sub(disregarded, "", text.question)
    pair = _INDEPENDENT_PAIR.search(question)
    if not pair or re.search(r"\b(?:not|positively|negatively|or)\b", question):
        raise NotUnderstood("it is not clear which two variables are asked about")
    first, second = (text.concept(place) for place in pair.groups() if place)
    given = [concept for concept in text.named(question) if concept not in (first, second)]
    selecting = " ".join(line for line in text.lines if line != text.question and " only" in line)
    given += [concept for concept in text.named(selecting) if concept not in (first, second, *given)]
    if first is second:
        raise NotUnderstood("it is not clear which two variables are asked about")
    if given and not selecting and ("PLAIN" in question or not (_SELECTS.search(question) or _KNOWS.search(question))):
        raise NotUnderstood("it is not clear what is taken as known")
    if not given and (_SELECTS.search(question) or selecting):
        raise NotUnderstood("it is not clear what is taken as known")
    return GraphQuery("independent", first, second, given, direction=1 if "INDEPENDENT" in pair[0] else -1)
