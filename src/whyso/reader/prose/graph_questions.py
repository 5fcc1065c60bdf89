"""Questions about the graph alone: identification, adjustment, instruments, independence."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field

from whyso.reader.prose.concepts import Concept, Mention
from whyso.reader.prose.faults import NotUnderstood
from whyso.reader.prose.spotting import Item
from whyso.reader.prose.vocabulary import is_function
from whyso.reader.prose.wording import rewrites
from whyso.reader.reading import Purpose
from whyso.reader.statements import Kind

_LEVEL = r"(?:levels?|values?|groups?|strat(?:a|um)|categor(?:y|ies)|states?|subgroups?|kinds?|types?|settings?|status)"
GRAPH_CUES = rewrites(
    (r"(?:without|no|not) (?:any )?(?:adjust\w*|control\w*|stratif\w+|condition\w+|regard|filtering|splitting)(?: (?:for|on|to|by))?(?: anything| at all)?|(?:adjust\w*|control\w*) for nothing|empty set", "PLAIN"),
    (r"identifi(?:able|ed|cation|ability)|identify|pin(?:ned)? down|(?:recover|determin|comput|estimat|learn|work)\w*(?: out)?(?=(?: \S+){0,9} (?:observational|observed) (?:data|distribution))", "IDENTIFY"),
    (r"front ?door", "FRONTDOOR"),
    (r"back ?door", "BACKDOOR"),
    (r"instrument(?:s|al)?", "INSTRUMENT"),
    (rf"(?:(?:separately |apart )?(?:within|at|for|in|inside|across|by) (?:each|every|the (?:different|separate)|fixed) {_LEVEL} of|within {_LEVEL} of|(?:case by case|stratum by stratum|value by value|group by group|separately|level by level|one group at a time)(?: ,)? (?:according to|by|for|across|within|depending on|in|at|on|of|over)(?: each| the)?(?: {_LEVEL} of)?|according to)", "ADJUST"),
    (r"(\w+)(?: level)? by \1(?: level)?(?! ADJUST| according| by)", r"ADJUST \1"),
    (r"(?<!this )(?<!the )(?<!that )(?:break|breaks|breaking|broken|broke|split|splits|splitting|stratif\w+|group|grouping|grouped|disaggregat\w+|slic\w+|separat(?:e|es|ed|ing)|divid\w+|subdivid\w+|partition\w*)((?: (?!than )\S+){0,9}?)(?: down| up| out)? (?:by|on|ADJUST)", r"\1 ADJUST"),
    (r"(?:adjust\w*|control\w*|correct(?:ing)?|account(?:ing)?)(?: just| only| solely)? for|(?:condition\w*|match\w*) on|(?:within|for|at) each|holding|within|adjust(?:ing|ment)?(?= set)", "ADJUST"),
    (r"unadjusted|overall|pooled|pool(?:s|ing)?|aggregated?|in general|general|as a whole|across (?:everyone|everybody|the board|all \w+|the (?:whole|entire) \w+)|(?:whole|entire|full) (?:population|sample)|marginal|marginally|raw|crude|plain|simple|simply|naive|unstratified|unconditional(?:ly)?|lump\w*|all together|straight|at large|straightforward", "PLAIN"),
    (r"(?:statistically |conditionally )?(?:independent|unrelated|uncorrelated|d separated)", "INDEPENDENT"),
    (r"(?:statistically )?(?:dependent|associated|correlated|related|d connected)", "DEPENDENT"),
    (r"how the (?:first|former) affects the (?:second|latter)", ""),
    (r"(?:the )?(?:first|former)|\( (?:1|a|i) \)|(?:method|approach|option|analysis|analyst|plan|strategy) (?:1|one|A)|A(?= BETTER| more| better)", "FIRST"),
    (r"(?:the )?(?:second|latter)|\( (?:2|b|ii) \)|(?:method|approach|option|analysis|analyst|plan|strategy) (?:2|two|B)|B(?= BETTER| more| better)", "SECOND"),
    (r"more (?:correct|appropriate|accurate|valid|sound|reliable|suitable|informative|sensible|trustworthy|apt|proper|right)|better|sounder|preferable|superior|wiser|preferred|prefer|beat|beats|right(?= .* (?:rather|instead))", "BETTER"),
    (r"rather than|instead of|as opposed to|than|vs|over(?= FIRST| SECOND)|(?<=BETTER )over", "THAN"),
)  # fmt: skip
_TOPICS = {"IDENTIFY", "FRONTDOOR", "BACKDOOR", "INSTRUMENT", "ADJUST", "INDEPENDENT"}
_ABOUT_THE_GRAPH = re.compile(
    r"\b(?:identif\w+|pin(?:ned)? down|front ?door|back ?door|instrument\w*|adjust\w*|unadjusted|control(?:ling)? (?:\w+ )?for|"
    r"stratif\w+|independent|correlat\w+|associated|d separated|condition(?:ing)? on|unconfounded|unbiased|confounded|biased|"
    r"observational (?:data|distribution)|approach|method|analysis|more correct)\b"
)
_MOST_PUT_FORWARD = 6
_WORDS = r"(?:[a-z']+ ){0,4}?"
_PAIRS = tuple(
    re.compile(pattern)
    for pattern in (
        rf"(?:effects?|impact|influence) (?:of|that|from) {_WORDS}(?P<cause>\d+) {_WORDS}(?:on|upon|to) {_WORDS}(?P<effect>\d+)",
        rf"(?P<cause>\d+) 's {_WORDS}(?:effect|impact|influence) on {_WORDS}(?P<effect>\d+)",
        rf"(?:effect|impact|influence) on {_WORDS}(?P<effect>\d+) of {_WORDS}(?P<cause>\d+)",
        rf"(?P<cause>\d+) {_WORDS}(?:affects?|influences?|does to|do to|drives?|shapes?|causes?|changes?|acts? on|bears? on|impacts?|matters? for|moves?|raises?|lowers?|reduces?|increases?|improves?|(?:effect|influence|impact|bearing) on|->) {_WORDS}(?P<effect>\d+)",
        r"probability of (?P<effect>\d+) SET (?P<cause>\d+)",
    )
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


def is_about_the_graph(line: str) -> bool:
    return bool(_ABOUT_THE_GRAPH.search(line))


def graph_query(sentences: Sequence[Sequence[Item]], asking: int) -> GraphQuery:
    """`asking` is the place of the sentence that puts the question."""
    found = [item for items in sentences for item in items if isinstance(item, Mention) and item.named]
    lines = [" ".join(filter(None, (_shown(item, found) for item in items))) for items in sentences]
    whole, question = " . ".join(lines), lines[asking]
    cues = set(whole.split())

    def listed(text: str) -> list[Concept]:
        return list(dict.fromkeys(found[int(place)].concept for place in re.findall(r"\b\d+\b", text)))

    if not {"INDEPENDENT", "DEPENDENT"}.isdisjoint(question.split()) and "BETTER" not in cues:
        return _independence(question, found)
    pairs = {
        (found[int(m["cause"])].concept, found[int(m["effect"])].concept) for p in _PAIRS for m in p.finditer(whole)
    }
    if not pairs and "BETTER" in cues and (adjusted := re.search(r"ADJUST (?:[a-z]+ ){0,3}(\d+)", whole)):
        ends = [concept for concept in listed(whole) if concept is not found[int(adjusted[1])].concept]
        pairs = {(ends[0], ends[1])} if len(ends) == 2 else set()
    if len(pairs) != 1:
        raise NotUnderstood("it is not clear which effect is asked about")
    cause, effect = pairs.pop()
    others = [concept for concept in listed(whole) if concept not in (cause, effect)]
    if (len(others) > _MOST_PUT_FORWARD and "IDENTIFY" not in cues) or any(
        len(listed(line)) > _MOST_PUT_FORWARD and not re.search(r"\b(?:over|variables|nodes)\b", line) for line in lines
    ):
        raise NotUnderstood("it seems to state more than a question")
    query = GraphQuery("adjustment", cause, effect, others)
    if cues.isdisjoint(_TOPICS | {"PLAIN"}):
        denied = re.search(r"\b(?:no|not|non)\b", question) or any(
            m.negated and m.concept in (cause, effect) for m in found
        )
        if re.search(
            r"\b(?:direct\w*|apart|indirect\w*|only|through|via|raises?|lowers?|reduces?|increases?|improves?|how|what)\b",
            question,
        ):
            raise NotUnderstood("it does not simply ask whether there is an effect")
        return GraphQuery(
            "causes", cause, effect, direction=-1 if denied else 0, given=[m for m in found if m.concept in others][:1]
        )
    if any(mention.negated for mention in found) or re.search(
        r"\b(?:not|necessary|minimal|maximal|smallest|or|worse|less|wrong|mistake|unless)\b", question
    ):
        raise NotUnderstood("it does not simply ask whether one analysis is valid")
    if "BETTER" in cues or ("THAN" in cues and {"ADJUST", "PLAIN"} <= cues):
        return _comparison(query, whole, question)
    purposes: list[Purpose] = [p for p in ("frontdoor", "instrument", "backdoor") if p.upper() in cues]  # type: ignore[misc]
    listing = bool(re.search(r"\b(?:what|which|find|list|name)\b(?! \d+ does)", question))
    if purposes or listing:
        if len(purposes) > 1 or listing == bool(others):
            raise NotUnderstood("it is not clear which set of variables is asked about")
        query.kind, query.purpose = "sets", next(iter(purposes), "adjustment")
    elif "ADJUST" not in cues and "PLAIN" not in question.split():
        query.kind = "identifiable"
        query.first = []
    elif re.search(r"\b(?:should|need|must|have to|ought)\b", question) and others:
        query.kind = "analysis"
    elif re.search(r"\b(?:biased|bias|confounded)\b", question):
        raise NotUnderstood("it does not simply ask whether one analysis is valid")
    else:
        query.first = [concept for concept in listed(question) if concept in others] or (
            [] if "PLAIN" in question else others
        )
        if bool(query.first) == ("ADJUST" not in cues or ("PLAIN" in question and "ADJUST" not in question)):
            raise NotUnderstood("it is not clear what is adjusted for")
    return query


def _shown(item: Item, found: list[Mention]) -> str:
    if isinstance(item, str):
        return "" if item.isdigit() else item
    return str(found.index(item)) if item.named else "not" * item.negated


def _comparison(query: GraphQuery, whole: str, question: str) -> GraphQuery:
    if len(query.first) != 1 or "ADJUST" not in whole:
        raise NotUnderstood("it is not clear what each method adjusts for")
    question = re.split(r" [;:] (?=(?:is|would) )|(?<=SECOND) (?=.* , (?:is|would) )", question)[-1]
    favoured, than, other = question.partition("THAN")
    ordinal = re.search("FIRST|SECOND", favoured)
    described = re.split(r" (?:[.;]|, (?:and|or|while|whereas|but)|while|whereas|but) ", whole.replace(question, ""))
    adjusting = {word for part in described if "ADJUST" in part for word in part.split()}
    plain = {
        word
        for part in described
        if "ADJUST" not in part and re.search("PLAIN|correlat|associat", part)
        for word in part.split()
    }
    labels = {
        word for word in favoured.split() if not word.isdigit() and (not is_function(word) or word in ("i", "my"))
    }
    by_label = bool(labels & adjusting - plain), bool(labels & plain - adjusting)
    if "ADJUST" not in question and "PLAIN" not in question and sum(by_label) == 1:
        stratified = by_label[0]
    elif ordinal and "PLAIN" in whole and "ADJUST" not in question:
        stratified = (whole.index("ADJUST") < whole.index("PLAIN")) == (ordinal[0] == "FIRST")
    elif ("ADJUST" in favoured) != ("ADJUST" in other) and (than or "PLAIN" not in favoured):
        stratified = "ADJUST" in favoured
    elif "PLAIN" in favoured and "ADJUST" not in favoured:
        stratified = False
    else:
        raise NotUnderstood("it is not clear which method is said to be better")
    query.kind, query.compares_methods = "analysis", True
    if not stratified:
        query.first, query.second = [], query.first
    return query


def _independence(question: str, found: list[Mention]) -> GraphQuery:
    question = re.sub(r"PLAIN(?: [a-z]+)* \d+", "", question)
    words = r"(?:(?:the|a|an|still|then|be|being|having|become|remain|whether|PLAIN) )*"
    pair = re.search(
        rf"(\d+) and {words}(\d+) {words}(?:IN)?DEPENDENT|(\d+) {words}(?:IN)?DEPENDENT (?:of|from|with|to|on) {words}(\d+)",
        question,
    )
    if not pair or re.search(r"\b(?:not|positively|negatively|or)\b", question):
        raise NotUnderstood("it is not clear which two variables are asked about")
    first, second = (found[int(place)].concept for place in pair.groups() if place)
    given = list(
        dict.fromkeys(
            mention.concept
            for place, mention in enumerate(found)
            if mention.concept not in (first, second) and re.search(rf"\b{place}\b", question)
        )
    )
    if not given and re.search(
        r"\b(?:among|given|only|within|condition\w*|ADJUST|if|once|after|restrict\w*|look\w*|still)\b", question
    ):
        raise NotUnderstood("it is not clear what is taken as known")
    return GraphQuery("independent", first, second, given, direction=1 if "INDEPENDENT" in pair[0] else -1)
