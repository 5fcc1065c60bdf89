"""The words that give a sentence its shape. A word that is not here, a name or a state makes it unreadable."""

import re
from typing import Literal

Cue = Literal[
    "number", "quantity", "identifiable", "frontdoor", "backdoor", "adjustment", "instrument", "minimal", "maximal",
    "lower", "upper", "bounds", "natural", "mediator", "up", "down", "change", "probability", "instead", "otherwise",
    "observed", "given", "do", "set", "hold", "further", "if", "suppose", "consider", "what", "would", "auxiliary",
    "have", "yields", "of", "on", "for", "with", "minus", "through", "not", "and", "or", "comma", "close", "filler",
]  # fmt: skip

# In the order in which they are tried, so that "natural direct effect" is not just "effect".
QUANTITIES = {
    "CDE": r"controlled direct effect|cde",
    "NDE": r"(?:natural|pure)(?: natural)? direct effect|nde",
    "NIE": r"(?:(?:natural|pure) )*(?:indirect|mediated) effect|nie|indirectly",
    "direct": r"direct (?:causal )?effect|directly",
    "ETT": r"(?:average )?(?:treatment )?effect (?:of (?:the )?treatment )?(?:on|among) the treated|ett|att",
    "PNS": r"probability of necessity and sufficiency|pns|(?:is|was) (?:both )?necessary and sufficient for",
    "PN": r"probability of necessity|pn|(?:is|was) (?:necessary for|a necessary cause of)",
    "PS": r"probability of sufficiency|ps|"
    r"(?:is|was|would be|would have been) (?:sufficient|enough) (?:for|to (?:cause|produce))",
    "ATE": r"(?:average|total|overall)(?: treatment| causal)* effect|treatment effect|ate|ace",
    "effect": r"(?:causal )?(?:effect|impact|influence)",
}
NUMBER = (
    r"(?:(?P<limit>at least|no less than|at most|no more than) )?"
    r"(?P<figure>\d+ (?:/|in|out of) \d+|(?:\d*\.\d+|\d+)(?: %| percent| per cent)?)"
)
_PEOPLE = (
    r"(?:those|people|individuals|units|cases|subjects|someone|"
    r"(?:the )?(?:sub)?group|(?:the )?(?:whole )?population)"
)
_WHO = r"(?:with|whose|where|in which|for whom|for which|(?:who|that)(?: currently| actually)? (?:have|has|had)|having)"
_WE = r"(?:(?:we|you|i|one) (?:were to |had |also |then |now )?)?"
_CHANCE = r"(?:probability|chances?|likelihood|risk)"
_IT_WOULD = r"(?:it|they) would(?: naturally)?(?: have)?(?: attain(?:ed)?| taken?| had| be(?:en)?| reach(?:ed)?)?"
_SETTING = r"(?:set(?:ting)?|(?:forc|chang|mov)(?:e|ed|ing)|(?:switch|shift)(?:ed|ing)?|making|made)"
_AMOUNT = r"(?:possible )?(?:bound|limit|value|end)"

# In the order in which they are tried. A cue may have several lines.
_CUES: tuple[tuple[Cue, str], ...] = (
    ("number", NUMBER),
    ("hold", r"(?:ignoring|disregarding|excluding) (?:any|the|all)(?: indirect| mediated)? effects? (?:through|via)"),
    ("quantity", "|".join(QUANTITIES.values())),
    ("identifiable", r"identifiab(?:le|ility)|identified|(?:possible to|can (?:we|one|you|i)) identify"),
    ("identifiable", r"(?:from|using|with)(?: only| purely)?(?: the)? observ(?:ational|ed) (?:data|distribution)"),
    ("frontdoor", r"front[- ]?door(?: adjustment)?"),
    ("backdoor", r"(?:(?:blocks?|closes?) (?:all|every)(?: the)? )?back[- ]?door(?: adjustment| paths?)?"),
    ("adjustment", r"adjustment|(?:adjust|control)(?:led|ed|ling|ing)? for"),
    ("instrument", r"instruments?|instrumental|ivs?"),
    ("bounds", r"(?:lower and upper |upper and lower )?bounds|range"),
    ("lower", rf"(?:lower|lowest|minimum|smallest|least) {_AMOUNT}|lower-bound"),
    ("lower", rf"(?:minimum|lowest|smallest)(?: possible)?(?= {_CHANCE})|at (?:the very )?(?:least|minimum)"),
    ("upper", rf"(?:upper|highest|maximum|largest|greatest) {_AMOUNT}|upper-bound"),
    ("upper", rf"(?:maximum|highest|largest|greatest)(?: possible)?(?= {_CHANCE})|at (?:the very )?(?:most|maximum)"),
    ("minimal", r"minimal"),
    ("maximal", r"maximal"),
    ("natural", rf"(?:to |at |on )?(?:whatever|what|the)(?: values?| levels?)?(?: that)? {_IT_WOULD}|as {_IT_WOULD}"),
    ("natural", r"as (?:if|though)|(?:to |at )?(?:its|their)(?: natural)? (?:value|level)s?(?= under| when| if| for)"),
    ("mediator", r"mediators?(?: only)?|(?:mediating|intermediate) (?:variable|factor)s?"),
    ("auxiliary", r"(?:rises|climbs|drops|falls|increases|decreases|goes up|goes down) to(?= [\d.])"),
    ("change", r"(?:more or less|higher or lower)(?: likely)?|(?:by )?how much"),
    ("change", rf"(?:change|difference|shift) in(?= (?:the |that )?{_CHANCE})"),
    ("change", rf"(?:change|differ|alter|affect|shift)s?(?= (?:the |their )?{_CHANCE}| ?$| [,?]| if| when| had)"),
    ("up", r"(?:more|higher|greater)(?: likely| probable)?|likelier|(?:increase|raise)[sd]?|boost(?:s|ed)?|rises?"),
    ("up", rf"(?:go|goes|gone) up|positive|improves?(?= (?:the |their )?{_CHANCE})"),
    ("down", r"(?:less|lower|smaller)(?: likely| probable)?|(?:decrease|reduce)[sd]?|(?:lower|fall|drop)s?"),
    ("down", r"lowered|(?:go|goes|gone) down|negative"),
    ("probability", rf"{_CHANCE}(?: of| that)?|pr? [(\[]|how (?:likely|probable)(?: is it)?(?: that)?|of the time"),
    ("probability", rf"(?:proportion|share|fraction|percentage)(?: of {_PEOPLE})? {_WHO}|rate of"),
    ("instead", r"instead of|rather than|as opposed to|compared (?:to|with)|relative to|versus|vs(?: \.)?|than"),
    ("otherwise", r"otherwise"),
    ("observed", rf"{_WE}(?:observed?|saw|see|found|noticed?|know)(?: that)?|in (?:fact|reality)"),
    ("filler", r"(?:the )?data shows? that|in particular"),
    ("observed", r"it (?:is|was) (?:observed|known|seen) that|(?:observing|seeing|knowing|having observed)(?: that)?"),
    ("given", rf"(?:(?:for|among|amongst|in|of) )?(?:all |an? |the )?(?:{_PEOPLE}|person|individual|unit|case) {_WHO}"),
    ("given", r"given(?: that)?|condition(?:ed|al|ing) on|provided(?: that)?|among|whose|where|\|"),
    ("with", r"with"),
    ("given", r"(?:those |people )?observed with"),
    ("suppose", r"in (?:a|the) (?:world|scenario) (?:where|in which)"),
    ("do", r"do \("),
    ("set", rf"{_WE}(?:interven(?:e|ed|ing) (?:to|and|by) )?{_SETTING}|(?:we|you|i) (?:were to )?make"),
    ("set", rf"{_WE}interven(?:e|ed|ing) (?:to|and) make"),
    ("set", r"intervention (?:that|which) (?:sets|changes|makes|forces)|intervention (?:setting|to set)"),
    ("hold", r"controlling"),
    ("hold", rf"{_WE}(?:hold(?:ing)?|held|keep(?:ing)?|kept|fix(?:ed|ing)?)"),
    ("further", r"further(?:more)?|additionally|in addition|also|then"),
    ("further", r"(?:based on|on top of|building on|under) (?:this|that)(?: assumption| supposition| premise)?"),
    ("if", r"if|when(?:ever)?|under|in the event that"),
    ("suppose", r"suppos(?:e|ing)(?: that)?|assum(?:e|ing)(?: that)?|imagine(?: that)?|what if"),
    ("consider", r"consider(?:ing)?|think(?:ing)? (?:about|of)|(?:focus|look)(?:ing)? (?:on|at)|regarding|examine"),
    ("consider", r"take|(?:i|we) mean|restrict(?:ing)? (?:attention )?to"),
    ("consider", r"(?:(?:we|i) (?:are|am) )?interested in|(?:we|i) (?:want|wish|would like)(?: to know)?|in terms of"),
    ("what", r"what(?: 's)?|which|how (?:large|big)|compute|calculate|find|determine|estimate|evaluate|give|list|name"),
    ("what", r"work out|tell me|identify|select|choose|pick|quantify|put a (?:number|figure) on"),
    ("would", r"would|will"),
    ("auxiliary", r"is|are|was|were|does|do(?= (?:we|i|you|the)\b)|did|can|could|should|must|whether"),
    ("yields", r"makes?|have made|(?:have )?(?:cause[sd]?|produce[sd]?)|(?:have )?(?:leads?|led) to|results? in"),
    ("auxiliary", r"equals|gives(?= an? [\d.])|=|:|stands at|comes to"),
    ("have", r"ha(?:s|ve|d|ving)|shows?|ends? up with"),
    ("filler", r"or not(?= [?.]| ?$)|on average|in general|(?:at the )?same time"),
    ("of", r"of|from|between"),
    ("on", r"on|upon|->"),
    ("for", r"for"),
    ("through", r"(?:only |solely )?(?:through|via)|mediated by"),
    ("not", r"not|no|(?:absence|lack|non-occurrence) of|[~¬]"),
    ("and", r"and|but|while|whereas|as well as|&"),
    ("or", r"or"),
    ("comma", r"[,;—]"),
    ("minus", r"-|minus"),
    ("close", r"[)\]]"),
    ("filler", rf"{_PEOPLE}|the|an?|their|its|his|her|'s|person|it|this|that|there|be|been|being|to|in|at|by|as"),
    ("filler", r"both|still|now|first|next|so|please|let us|let|we|i|you|they|them|overall|actually|indeed|instead"),
    ("filler", r"exactly|alone|specifically|namely|across|together|simultaneously|case|scenario|situation"),
    ("filler", r"value|level|baseline|prior|marginal|joint|conditional|tightest|sharp|[({}\[.?!]"),
)
_PATTERN = re.compile("|".join(f"(?P<c{place}>{pattern})(?= |$)" for place, (_, pattern) in enumerate(_CUES)))


def cue_at(line: str, offset: int) -> tuple[Cue, str] | None:
    """The cue that starts here, and its words, in a line of small tokens with a space between each two."""
    found = _PATTERN.match(line, offset)
    return (_CUES[int(str(found.lastgroup)[1:])][0], found[0]) if found else None


def quantity_named(words: str) -> str:
    return next(name for name, pattern in QUANTITIES.items() if re.fullmatch(pattern, words))
