"""Replaces the set phrases of a question with one capital word each, its cue. Earlier rules come first.

A quantity: PROB, EFFECT, ETT, CDE, NDE, NIE, COMPLIERS, RR, ODDS, CRUDE, PPV, NPV.
What a mediator does, which may imply the quantity: BYPASS, STAYING, MOVING.
Causation in one case: PN, PS, PNS, BUTFOR, BECAUSE, ENOUGH.
What is wanted of it: AMOUNT, FALL (its size as a fall), UPPER, LOWER, ABOVE, BELOW, EVEN (is it over a half).
A direction: MORE, LESS, LIKELY, RAISES, LOWERS, IMPROVES, CHANGES, UP, DOWN.
The part that the next mention plays: IF, SET, SEEN, AMONG, HOLD, VIA, ADJUSTED, THAN, ITSVALUE.
The part that the last mention plays: HELD, "SET ~", SAVES.
UNREAD stands for words that change the question in a way that is not read, and is declined.
"""

from whyso.reader.prose.questions.synonyms import (
    AFFECTS,
    BECAUSE,
    BRINGS,
    ENDING,
    FILLER,
    HAS,
    KIND_OF_CHANCE,
    LEAVES_OUT,
    LEFT_OUT,
    LESS,
    LOWERS,
    MEASURE,
    MEDIATOR,
    MORE,
    NUDGES,
    RAISES,
    ROUTE,
    SEE,
    SET,
    SHARP,
    STAYS,
    SUFFICES,
    TRAVELS,
    WORD,
    any_of,
)
from whyso.reader.prose.text.wording import rewrites
from whyso.reader.prose.vocabulary import CHANCE, LIKELY, SHARE


def _not_after(words: str) -> str:
    return "".join(rf"(?<!\b{word} )" for word in words.split())


_FRAMES = rewrites(
    (
        any_of(
            r"(?:, )?(?:i|we) (?:want|need|would like|am trying|are trying|wish) to "
            r"(?:know|find out|learn|work out|understand)",
            r"(?:i am|we are) (?:wondering|curious|asking)(?: about)?|i wonder|tell me|can you (?:tell me|say)",
            r"or not(?= \?|$)|(?:are|is) asking :|the question is|daily|(?:every|each) (?:day|week|time)|any given",
            r"on average|(?:all else|other things|all other things|everything else) (?:being )?equal",
            r"(?:population|company|country|city|fleet|site|school|firm) wide|across the board|by and large|all "
            r"things considered",
            r"(?:with )?no other (?:\w+ ){1,2}(?:in play|at work|at play|involved)",
            r"(?:assuming|given|with) (?:that )?(?:there are )?no (?:other|further|extra) (?:causes|factors|links)",
            r"(?:, )?present (?:minus|vs) absent",
            r"averag(?:ed|ing) (?:over|across)(?= all)|in light of (?:this|that)",
            r"(?:us(?:e|ing)|apply(?:ing)?|by|with) (?:the )?\w+ ?door (?:formula|adjustment|criterion)(?: to)?",
            r"(?:can|could) be (?:put|placed|set)(?: on)?|now(?= that)|all told|on the whole",
            r"exerts?|judging by|worst case(?: ,)?|tian pearl|manski|bounds are fine|at face value|all the same",
            r"in the sense(?: of)?|in (?:the )?but for sense|(?:even )?allowing for (?:that|this)",
            r"(?:, )?as the (?:raw |pooled |crude )?\w+ (?:suggests?|impl(?:y|ies))|(?:the )?presence of",
            r"(?:, )?(?:as opposed to|rather than|instead of) (?:to )?(?:false|true|0|1)(?: ,)?",
            r"(?:from )?(?:0|false|off|absent) to (?:1|true|on|present)|to (?:1|true|present|yes)|= (?:1|true|yes)",
            r"\( (?:on minus off|yes minus no|1 (?:minus|vs) 0) \)",
        ),
        "",
    ),
    (r"from (?:1|true|on|present) to (?:0|false|off|absent)|to (?:0|false|no)|= (?:0|false|no)", "off"),
    (r"from \w+ to (low|high)", r"to \1"),
    (
        any_of(
            r"(?:can|could|may|should|ought|must) (?:we|one|i|you) (?:to )?"
            r"(?:say|conclude|infer|expect|think|consider|judge|deem|regard|believe|rate|be sure)(?: that)?",
            r"(?:is it|would it be) (?:true|the case|(?:fair|right|correct|safe|accurate) to say|correct|right) that",
            r"does (?:it|this|that) (?:follow|mean|imply|show) that",
            r"(?:can|could|may|should) (?:i|we) (?:\w+ly )?(?:tell|assure|promise|advise) (?:\w+ ){1,3}?that",
        ),
        "whether",
    ),
    (
        any_of(
            r"(?:what|which) (?:range of values|range|bounds|interval)",
            r"what can (?:we|i|one|be) (?:say|said|tell|conclude|know) about",
            r"(?:(?:and|but) )?(?:i am|we are) stuck",
            r"(?:part|question|problem|exercise) (?:\( \w \)|\w) asks(?: us| me)?(?: for)?",
            r"(?:give|find|compute|what are) (?:me )?(?:the )?bounds(?: on| for)?",
        ),
        "what",
    ),
    (r"(PN|PS|PNS) (?:of|for) ((?:\S+ ){1,6}?)(?:for|on|in causing|in producing)", r"\1 EFFECT of \2on"),
    (rf"{SUFFICES} (?:for|to(?: make| produce| cause| give| bring about)?)", "ENOUGH made"),
    (r"compulsory|mandatory|universal|rolled(?: out)?(?= to)", "SET"),
    (r"(?:hold|holds|held)(?= an? )", "have"),
    (r"in a (?:world|scenario|universe) (?:where|in which)", "if"),
    (r"under the counterfactual(?: that)?(.*) , is", r"if\1 , would"),
    (r"(?:was|is) the (?:reason|cause)(?: that| why| for| of)?", "was necessary for"),
    (r"^was ((?:\S+ ){1,6})the reason(?: that| why| for)?", r"\1was necessary for"),
    (r"(?<!have )(?<!has )(?<!was )(?<!is )(?<!be )(?<!been )(?<!were )caused(?! by)", "was necessary for"),
    (r"^(?:the|my|our) \w+ (?:wants|would like) to know", ""),
    (r"how many(?=.* as a (?:fraction|share|proportion|percentage))", "what share"),
    (r"and of", "and"),
    (  # "what share of the parts we tested were ..."
        rf"(what {SHARE}) of the (\w+s) (?:that )?(?:it|we|i|they) ((?:{WORD} ){{1,3}}?)"
        rf"(?=would|are|were|have|had)(\w+)",
        r"among \2 that \3, \1 \4",
    ),
    (
        rf"what {SHARE} of ((?:{WORD} ){{1,3}})(?:happen|occur)(?:r?ed|s)? (?:with|in|on|during|under|(without))",
        r"among \1, what share have \2",
    ),
    (rf"what {SHARE} of ((?:{WORD} ){{1,2}})(?:are|were) (?:by|from|among)", r"among \1, what share are"),
    (rf"(what {SHARE} of (?:{WORD} ){{1,2}}(?:are|were) (?:(?!and |or ){WORD} ){{1,3}})who", r"\1and"),
    (rf"^(?!.*\bwould\b)(.*(?:{CHANCE}|how {LIKELY}) .*)(?:despite|in spite of|even though)", r"\1given that"),
    (rf"(?<=the )((?:[A-Z]+ )?EFFECT) (?:that )?((?:(?!of |on ){WORD} ){{1,5}})(?:has|have|had) on", r"\1 of \2on"),
    (rf"^does the {ROUTE} ((?:through|via) .+?) give (.+?) (an? \w+ EFFECT on .+) \?", r"does \2 have \3 \1 ?"),
    (r"what happens to", "what change in"),
    (r"(?:after |once we )?(?:adjust|controll?|account|correct)(?:ing|ed)? for", "ADJUSTED"),
    (r"standardi[sz]ing (?:over|by|for)", "ADJUSTED"),
    (r"(?:effective|useful|good) (?:against|at (?:reducing|preventing|lowering|cutting))", "LOWERS"),
    (r"(?<=does )((?:(?!help)\S+ ){1,4})(?:prevent|stop|avert)(?! \?)", r"\1LOWERS"),
    (r"otherwise(?= \?|$)(?<!than otherwise)(?<!not otherwise)", "if otherwise"),
    # "suppose those who had a mentor had not"
    (r"((?:who(?: had)?|those with) (?:(?!had|if|would)\S+ ){1,4})(had (?:instead )?(?:not|never|none))", r"\1, \2"),
    (r"^had ((?:\w+ ){1,3}who (?:\S+ ){1,4}?)(never|not|been|lacked|skipped|refused|avoided)", r"for \1, had \2"),
    (r"(difference (?:\S+ ){0,8}?)between ((?:\S+ ){1,6}?)and", r"\1if \2rather than"),
)  # fmt: skip

_LIMITS = rewrites(
    (r"on (?:the )?balance of probabilit(?:y|ies)(?: ,)?", "EVEN"),
    (rf"the (?:more {LIKELY}|likelier) (?:outcome|result|state|of the two)|(?:better|more) than evens?(?= \?)", "EVEN"),
    (r"(?:(?<=do )|(?<=^are ))most(?: of)?|(?:an?|the) majority(?: of)?|more than half(?: of)?", "EVEN"),
    (r"outnumbers?|outweighs?|(?:exceeds?|surpass(?:es)?|beats?)(?= the| that| those)", "be more likely than"),
    (
        rf"(?:is it )?(?:more {LIKELY}|likelier) than not(?! having)(?: that| to)?|"
        rf"(?:is there )?(?:an? )?(?:better|more|greater) than (?:even|evens) {CHANCE}(?: that| of)?",
        "EVEN PROB",
    ),
    (rf"(?:is there )?(?:an? )?(?:(?:better|more|greater) than|over) (?:an? )?(#\d+)"
     rf" {CHANCE}(?: that| of)?", r"ABOVE \1 PROB"),
    (
        any_of(
            rf"{SHARP}(?:upper (?:bound|limit|end)|ceiling|cap(?= on)|maxim(?:um|al)(?: possible)?(?: value)?|"
            r"(?:largest|highest|greatest|biggest)(?: possible| value)+)(?: on| of| for)?",
            r"at (?:the )?(?:very )?most|the most(?! likely)|how (?:large|high|big|great) (?:can|could|might)",
            r"(?<=the )(?:largest|highest|greatest)|bound\w*(?= .* from above)|from above|at best",
        ),
        "UPPER",
    ),
    (
        any_of(
            rf"{SHARP}(?:lower (?:bound|limit|end)|floor|minim(?:um|al)(?: possible)?(?: value)?|"
            r"(?:smallest|lowest|least)(?: possible| value)+)(?: on| of| for)?",
            r"at (?:the )?(?:very )?least|the least(?! likely)|how (?:small|low) (?:can|could|might)",
            r"(?<=the )(?:smallest|lowest)|bound\w*(?= .* from below)|from below|at (?:a )?minimum",
        ),
        "LOWER",
    ),
    (r"(?:is )?(?:above|over|(?:more|greater|higher|larger) than|exceeds?|tops?|>) (#\d+)", r"ABOVE \1"),
    (r"(?:is )?(?:below|under|(?:less|lower|smaller) than|<) (#\d+)", r"BELOW \1"),
)  # fmt: skip

_COMPARISONS = rewrites(
    (
        r"than (?:it (?:was|is|would (?:otherwise )?be)|before|overall|average|usual|in general|in the \w+ overall)"
        r"(?: (?!if |when |with|had |among |given )[a-z]+)*",
        "",
    ),
    (
        r"rather than|instead of|as opposed to|in place of|in lieu of|relative to|minus|vs|compared (?:with|to)|"
        r"and not(?= the other way)",
        "THAN",
    ),
    (r"how different", "AMOUNT CHANGES"),
    (
        any_of(
            r"(?:go|goes|going|went|come|comes) (?:along |hand in hand )?with",
            r"(?:be )?(?:associated|linked) (?:with|to)",
            r"accompan(?:y|ied by)|(?:a )?(?:sign|signal|indication|evidence) (?:of|that)|coincides? with",
            r"signal|indicate|suggest|predict|point to|herald",
        ),
        "CRUDE",
    ),
    (r"a (?:predictor|marker|indicator) of", "CRUDE"),
    (rf"{NUDGES}((?: \S+){{1,7}}?) (?:up|upwards?)", r"RAISES\1"),
    (rf"{NUDGES}((?: \S+){{1,7}}?) (?:down|downwards?)", r"LOWERS\1"),
    (
        r"(?:rais|ris|lower|cutt?|increas|reduc|decreas|boost|dropp?|lift|fall)(?:e|es|s|ed|ing)?"
        r"(?=(?: \S+){0,4} to (?:a )?(?:low|high|little|lot)\b)",
        "SET",
    ),
    (rf"(?:raising|increasing|boosting|improving)(?= (?:the|their|its) {MEASURE})", "RAISES"),
    (rf"(?:lowering|reducing|cutting|decreasing)(?= (?:the|their|its) {MEASURE})", "LOWERS"),
    (rf"{BRINGS}(?:an?|the) (?:increase|rise|gain|boost|jump|uptick) (?:in|to)", "RAISES"),
    (rf"{BRINGS}(?:an?|the) (?:decrease|reduction|drop|fall|decline|dip) in", "LOWERS"),
    (r"(?:be|been) (?:raised|increased|boosted|improved) by", "RAISES by"),
    (r"(?:be|been) (?:lowered|reduced|decreased|cut) by", "LOWERS by"),
    (r"helps? (?:to )?(?:prevent|avoid|avert)|(?:works?|counts?|tells?) against|knocks? down", "LOWERS"),
    (r"makes? it harder(?: for \w+)?(?: to)?", "LOWERS"),
    (r"makes? it easier(?: for \w+)?(?: to)?|(?:works?|counts?|tells?) in favou?r of", "RAISES"),
    (r"(?:lowering|reducing|cutting|decreasing)(?: back| down)?(?: on)?(?: the| their)?", "SET low"),
    (r"increasing|boosting", "SET"),
    (rf"how {LIKELY}(?: is it| would it be| was it)?(?: that| for)?", "AMOUNT PROB"),
    (
        any_of(
            r"(?:by )?how (?:much|far|large|big|great|strongly|strong|many (?:percentage )?points)",
            r"by what (?:amount|margin)|to what (?:extent|degree)|quantify|as a (?:number|figure|decimal)",
            r"(?:the )?(?:size|magnitude|value) of(?= the \w* ?EFFECT| this| that)|numeric(?:al|ally)?",
            r"(?:put|attach) a (?:number|figure|value) (?:on|to)|quantitatively|in numbers",
        ),
        "AMOUNT",
    ),
    (rf"(?:an? )?{MORE} (?:overall )?{MEASURE}(?: of| that| at| to)?", "MORE PROB"),
    (rf"(?:an? )?{LESS} (?:overall )?{MEASURE}(?: of| that| at| to)?", "LESS PROB"),
    (rf"(?:any )?less {LIKELY}|rarer|scarcer|unlikelier|more (?:unlikely|non likely|non common|rare)", "LESS LIKELY"),
    (rf"(?:any )?more (?:{LIKELY}|inclined|commonly)|likelier|commoner", "MORE LIKELY"),
    (r"less (?:inclined|commonly)", "LESS LIKELY"),
)  # fmt: skip

_DIRECTIONS = rewrites(
    (rf"positively {AFFECTS}|{AFFECTS}((?: \S+){{0,4}}) positively(?: on| to)?", r"RAISES\1"),
    (rf"(?:negatively|adversely) {AFFECTS}|{AFFECTS}((?: \S+){{0,4}}) negatively(?: on| to)?", r"LOWERS\1"),
    (
        r"(?:an? )?(?:positive|negative)(?= (?:NIE |NDE |CDE )?EFFECT)|(?<=EFFECT )(?:is )?(?:positive|negative)",
        r"SIGN \g<0>",
    ),
    (r"(EFFECT .*?) (?:an? )?(positive|negative)(?: one| number| value| in sign)?(?= \?| ,|$)", r"\1 SIGN \2"),
    (r"SIGN (?:is |an? |SIGN )*positive|(?:above|(?:greater|more) than|exceeds?|>) (?:zero|0)", "UP"),
    (r"SIGN (?:is |an? |SIGN )*negative|(?:below|less than|<) (?:zero|0)", "DOWN"),
    (rf"{_not_after('the a of would will does with to')}{RAISES}", "RAISES"),
    (rf"{_not_after('the a of would will does with to be been')}{LOWERS}", "LOWERS"),
    (r"(?:would|will|does|to) (?:raise|increase|boost)(?= the| \S+ (?:rate|chance))", "RAISES"),
    (r"(?:would|will|does|to) (?:lower|reduce|decrease|cut)(?= the)", "LOWERS"),
    (r"(?:improve[sd]?|helps?)(?= (?:\S+ ){1,3}(?:chances?|odds|prospects?|likelihood|probability)\b)", "RAISES"),
    (r"helps? (?:people|them|you|me|us|him|her)(?: to)?(?= (?!with |in |at |on )[a-z])", "RAISES"),
    (r"improve[sd]?|helps?(?: with)?", "IMPROVES"),
    (r"(?:go|goes|gone|went|going|be pushed) up|rises?|risen|climbs?|grows?(?= (?:if|when|\?))", "MORE"),
    (
        r"(?:go|goes|gone|went|going|come|comes) down(?= (?:if|when|once|had|\?))|"
        r"(?:falls?|fallen|drops?|dropped|declines?|sinks?)(?= (?:if|when|once|had|\?))",
        "LESS",
    ),
    (rf"(?:{KIND_OF_CHANCE} )*{MEASURE}(?: of| that)?", "PROB"),
)  # fmt: skip

_PATHS = rewrites(
    (rf"((?:LIKELY|RAISES|LOWERS|MORE|LESS|change|difference) (?:\S+ ){{0,8}}?){BECAUSE}", r"\1SET"),
    (r"(?:(?:that )?would )?(?:results?|resulting|comes?|follows?|arises?|arising|stems?) from", "SET"),
    (rf"(?:only )?{BECAUSE}", "BECAUSE"),
    (
        r"(?:(?:was|is|were) )?(?:an? |the )?(?:but for|necessary) cause(?: of)?|"
        r"(?:was|is|were) (?:necessary for|responsible for|to blame(?: for)?|needed for)",
        "BUTFOR",
    ),
    (r"but for|were it not for|had it not been for|if not for|absent(?= the)", "IF no"),
    (r"(?<=everything )through|(?<=everyone )through", "to"),
    (
        any_of(
            rf"(?:(?:that|which) )?(?:{TRAVELS} )?(?:(?:only|just|solely|purely|indirectly) )?"
            r"(?:through|via|by way of)",
            r"(?:(?:that |which )?is |as )?(?:mediated|carried|transmitted|passed on|relayed|conveyed) by|mediation by",
        ),
        "VIA",
    ),
    (r"by (?:means of|(?:first )?(?:changing|affecting|influencing|altering|shifting|acting on|working on))", "VIA"),
    (rf"(?:(?:VIA|along) )?the (?!(?:in)?direct|causal|only|mediat|other|whole)({WORD}) {ROUTE}", r"VIA \1"),
    (rf"(?:that|which) ((?:{WORD} ){{1,3}})(?:mediates?|carries|transmits?)", r"VIA \1"),
    (rf"(VIA|{LEAVES_OUT}) EFFECT of it on", r"\1 VIA"),
    (r"VIA VIA", "VIA"),
    (r"(?:bypassing|independently of)(?! (?:\S+ ){0,5}VIA)", "BYPASS VIA"),
    (rf"{LEAVES_OUT} {FILLER}{{0,6}}?VIA", "BYPASS VIA"),
    (r"not (?:counting |including )?(?:the |any |its )?(?:NIE EFFECT |EFFECT )?VIA", "BYPASS VIA"),
    (  # "with the path through it set aside"
        rf"(?:(?:leaving|setting|putting|taking) {FILLER}{{0,4}}?)?"
        rf"VIA ((?:{WORD} ){{1,7}}?)(?:is |are |being )?{LEFT_OUT}(?= ,| \?)",
        r"BYPASS VIA \1",
    ),
    (rf"{LEAVES_OUT} (?:the|any|its) NIE EFFECT", "BYPASS"),
    (rf"(?:{LEAVES_OUT}|not|THAN) (?:the|any|its) (?:NDE EFFECT|direct {ROUTE})", "MOVING"),
    (rf"(?<=VIA )(?:the |any |its )?{MEDIATOR}", "MOVING"),
    (r"directly(?= RAISES| LOWERS| IMPROVES| make| \?)", "NDE"),
    (r"indirectly(?= RAISES| LOWERS| IMPROVES| make| \?)", "NIE"),
    (
        any_of(
            r"(?:whatever|what|the|where|wherever|as) (?:(?:value|level|state)s? )?(?:that )?"
            rf"(?:it|they) (?:would|will) (?:naturally |otherwise )?(?:have )?{HAS}(?: on)?",
            r"as (?:if|though)|as (?:it|they) would",
        ),
        "ITSVALUE",
    ),
    # The mediator stays where it would be without the cause, or else it alone moves.
    (rf"{STAYS} (?:at |to )?ITSVALUE", "HELD STAYING ITSVALUE"),
    (rf"(?:shift|move|change|respond|go|went|adjust){ENDING} (?:to )?ITSVALUE", "MOVING ITSVALUE"),
)  # fmt: skip

_PARTS = rewrites(
    (
        rf"(?:(?:we|i|you|one|it) )?(?:(?:then|also|now|just|have|has|had|was|were|is|are|once) )*{SEE}"
        r"(?: that| to be| to have| to)?",
        "SEEN",
    ),
    (
        any_of(
            r"given that|condition(?:al|ed|ing) on|(?:restrict|limit|confin|narrow)\w*(?: \w+){0,2} to",
            r"(?:(?:if|when) we )?(?:only )?look(?:ing)? (?:only |just )?at",
            r"considering|focus\w* on|out of|among|within|starting (?:from|with)",
            r"^consider|^take|^pick|GIVEN",
        ),
        "AMONG",
    ),
    (rf"{_not_after('been was were not is are be have')}given", "AMONG"),
    (
        r"hold|holds|holding|keep|keeping|fixing(?=(?: \S+){1,5} at)|fix(?=(?: \S+){1,9} at)|pin|pinning|clamp|"
        r"clamping|freez\w+|leave|leaving|(?:locking|fixing)(?=(?: \S+){1,5} (?:at|to))|maintaining|keeps(?= its)",
        "HOLD",
    ),
    (
        any_of(
            r"(?:(?:is|are|was|were|being|been) )?"
            r"(?:held|kept|fixed(?= at| to| ,| but| and| while)|pinned|frozen(?= at| ,)|clamped|locked(?= at))"
            r"(?: constant| fixed| steady| still| in place)?",
            r"(?:is |are )?(?:maintained|controlled)(?= at)",
            r"constant|unchanged|untouched|unaltered|(?:stays?|stayed|remains?|remained|is) fixed",
            rf"{STAYS} (?:put|still|steady|the same|(?:as|where) (?:it|they) (?:is|was|are|were))",
            r"(?:as|where) (?:it|they) (?:is|was|were|are)|(?:does|do|did) not (?:move|change|respond|budge)",
            r"at (?:its|their) (?:old|former|previous|prior|original|current|baseline) (?:value|level|state)s?",
        ),
        "HELD",
    ),
    (rf"HELD HELD|{STAYS} HELD", "HELD"),
    (rf"{MEDIATOR} (?:is |are )?(?:HELD|fixed|HOLD its value|not allowed to \w+)(?! at| to| STAYING)", "STAYING HELD"),
    (rf"HOLD (?:the |any |all )?{MEDIATOR}(?! at| to)", "STAYING HELD"),
    (r"HOLD(?= (?:it|them) off)|HELD(?= (?:it|them) )|left(?= (?:it|them) (?!with))", "SET"),
    (r"suppose|supposing|assume|assuming|imagine|what if|if|in the event", "IF"),
    (r"should(?= (?:the|a|an) )|^should(?= .* , (?:would|will))", "IF"),
    (SET, "SET"),
    (r"SEEN SET", "SEEN"),
    (r"(would SET (?:(?!HOLD|with|while|and|but|,)\S+ ){1,6})(?:HOLD|turn)", r"\1make"),
    (r"(?:AMONG(?: that)?|when) (?:do|(?:everyone|everybody) (?:is|was|were) (?:given|made to))", "IF SET"),
    (r"(PROB being an? \S+) (with|who)", r"\1 and"),
    (rf"(?:change|shift|move|alter){ENDING}(?: over)?(?= (?:from \S+ )?to (?!the PROB))", "SET ~"),
    (rf"(?:change|shift){ENDING}(?: in)?|(?:move|alter|differ|affect){ENDING}", "CHANGES"),
    (r"different|difference(?: in)?|var(?:y|ies)", "CHANGES"),
    (r"(?:any )?(?:more|higher|greater|larger|bigger|better)", "MORE"),
    (r"(?:any )?(?:less|lower|smaller|fewer|slimmer)", "LESS"),
    (r"than", "THAN"),
    (r"(?:its|their) (?:absence|opposite|complement|negation)|(?<=THAN )the (?:opposite|reverse|alternative)", "no it"),
    (r"(?:the |all the )?(?:rest|remainder|others)|everyone else|otherwise", "REST"),
    (r"(?:SET )?nobody(?! else)", "SET no"),
    (r"how (does|do|did|would|will)(?= .*CHANGES)", r"AMOUNT \1"),
)  # fmt: skip

_UNREAD = rewrites(
    (r"^(?:when|where|how|who) (?:does|do|did|is|are|would|will)|^(?:what|which|who) (?=RAISES|LOWERS)\S+", "UNREAD"),
    (r"(?:regardless|irrespective) of|without SEEN|only (?:IF|when)|until|variance|PROB (?:two|three)", "UNREAD"),
    (r"its value with\w*|PROB only(?!.*BECAUSE)", "UNREAD"),
    (r"(?:all|everyone|everybody) (?:but|bar|save)", "UNREAD"),
    (r"not both|(?:exactly|only|just) one of|with and without|used to|ex", "UNREAD"),
    (r"PROB (?:\S+ ){1,4}(?:causes|prevents)", "UNREAD"),
    (r"PROB (?:\S+ ){1,6}and (?:the |what is the )?PROB|(?:very|extremely|slightly) (?:low|high)", "UNREAD"),
    (r"(?:ignoring|disregarding|before)(?= (?!the mediator|any mediator|VIA|NIE|\?|,))", "UNREAD"),
    (r"(?:not|never|rarely|seldom|hardly|always|no) (?:to )?(?:RAISES|LOWERS|IMPROVES|(?:MORE|LESS) LIKELY)", "UNREAD"),
    (r"(?:not|never|rarely|seldom|hardly|always|only|ever) (?:HELPS|HARMS)|(?:HELPS|HARMS) (?:us|me|you)", "UNREAD"),
    (r"made no CHANGES|not (?:have )?(?:been|made) (?:an? |any )?CHANGES", "UNREAD"),
    (r"does (?:\S+ ){1,5}not make|(?:is it|whether) (?:false|wrong|non true|non correct)", "UNREAD"),
)  # fmt: skip

CUES = _FRAMES + _LIMITS + _COMPARISONS + _DIRECTIONS + _PATHS + _PARTS + _UNREAD
