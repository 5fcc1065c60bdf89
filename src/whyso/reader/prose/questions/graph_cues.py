"""The words of a question about the graph, each kind brought to one word in capitals."""

from whyso.reader.prose.text.wording import rewrites

_LEVEL = (
    r"(?:levels?|values?|groups?|strat(?:a|um)|categor(?:y|ies)|states?|subgroups?|kinds?|types?|settings?|status|"
    r"bands?|class(?:es)?|slices?|layers?|subsets?|segments?)"
)
_NO_ADJUSTMENT = (
    r"(?:without|no|not) (?:any )?(?:adjust\w*|control\w*|stratif\w+|condition\w+|regard|filtering|splitting|selecting)"
    r"(?: (?:for|on|to|by))?(?: anything| at all)?|(?:adjust|control|condition)\w* (?:for|on) nothing|empty set|"
    r"ignoring|disregarding|regardless of|irrespective of|(?:pool|averag|collaps|aggregat)\w+ (?:over|across)"
)
_FROM_OBSERVATION = r"(?:observational|observed) (?:data|distribution)"
_IDENTIFY = (
    r"identifi(?:able|ed|cation|ability)|identify|pin(?:ned)? down|"
    rf"(?:recover|determin|comput|estimat|learn|work|calculat|express|obtain)\w*(?=(?: \S+){{0,9}} {_FROM_OBSERVATION})"
)
_ONE_AT_A_TIME = r"(?:(case|stratum|value|group|level|subgroup) by \1|separately|one \w+ at a time)"
_AT_EACH_LEVEL = (
    rf"(?:separately |apart )?(?:within|at|for|in|inside|across|by|per) (?:each|every|the (?:different|separate)|fixed)"
    rf" {_LEVEL} of|within {_LEVEL} of|according to|"
    rf"{_ONE_AT_A_TIME}(?: ,)? (?:according to|by|for|across|within|depending on|in|at|on|of|over)"
    rf"(?: each| the)?(?: {_LEVEL} of)?"
)
_SPLIT = (
    r"(?<!this )(?<!the )(?<!that )(?:break|breaks|breaking|broken|broke|split|splits|splitting|stratif\w+|group|"
    r"grouping|grouped|disaggregat\w+|slic\w+|separat(?:e|es|ed|ing)|(?:sub)?divid\w+|partition\w*|segment\w*)"
)
_ADJUST = (
    r"(?:adjust\w*|control\w*|(?<!more )correct(?:ing)?|account(?:ing)?|allow(?:ing)?)(?: just| only| solely)? for|"
    r"(?:hold|keep)(?:ing)?(?=(?: \S+){1,4} (?:constant|fixed))|"
    r"(?:condition\w*|match\w*) on|(?:within|for|at) each|holding|within|adjust(?:ing|ment)?(?= set)|"
    r"stratif(?:y|ying|ied|ies|ication)"
)
_PLAIN = (
    r"unadjusted|overall|pool(?:s|ed|ing)?|aggregated?|(?:in )?general|as a whole|across (?:everyone|everybody|"
    r"the board|all \w+|the (?:whole|entire) \w+)|(?:whole|entire|full) (?:population|sample|group|dataset)|"
    r"marginal(?:ly)?|raw|crude|plain|simple|simply|naive|unstratified|unconditional(?:ly)?|lump\w*|all together|"
    r"over all (?:the )?(?:data|cases)|straight|at large|straightforward|population wide|combined|unsplit|undivided"
)
_OPTION = r"(?:method|approach|option|analysis|analyst|plan|strategy|team|study|proposal|way|route|procedure)"
_BETTER = (
    r"more (?:correct|appropriate|accurate|valid|sound|reliable|suitable|informative|sensible|trustworthy|apt|proper|"
    r"right|defensible|justified|faithful|advisable|meaningful)(?:ly)?|better|sounder|truer|preferable|superior|wiser|"
    r"preferred|prefer|favou?r(?:ed)?|beats?|right(?= .* (?:rather|instead))"
)


def _ordinal(words: str, digit: int, letter: str, roman: str) -> str:
    return (
        rf"(?:the )?(?:{words})|\( (?:{digit}|{letter.lower()}|{roman}) \)|"
        rf"{_OPTION} (?:{digit}|{('one', 'two')[digit - 1]}|{letter})|{letter}(?= more| better)|(?<=than ){letter}"
    )


GRAPH_CUES = rewrites(
    (r"without (?:running |doing )?(?:an?|any) (?:experiment|trial|intervention)s?|, \w+ or not(?= ,)|, if any ,", ""),
    (r"(?:, )?(?:and )?not (?:just|only) (?:\w+ ){1,5},", ","),
    (r"(?:, )?and (?:for |on )?(?:nothing else|nothing more|no other \w+)", ""),
    (r"less|worse|weaker|poorer|inferior", "WORSE"),
    (_NO_ADJUSTMENT, "PLAIN"),
    (_IDENTIFY, "IDENTIFY"),
    (r"work(?:ed)? out(?= from)", "IDENTIFY"),
    (r"(?:look|seem|appear)(?= related| correlated| associated| independent)", "be"),
    (r"^does (?:knowing (?:that |whether )?)?(.+?) tell (?:me|us|you) anything about", r"is \1 related to"),
    (r"front ?door", "FRONTDOOR"),
    (r"back ?door", "BACKDOOR"),
    (r"instrument(?:s|al)?", "INSTRUMENT"),
    (_AT_EACH_LEVEL, "ADJUST"),
    (r"(\w+)(?: level)? by \1(?: level)?(?! ADJUST| according| by)", r"ADJUST \1"),
    (rf"{_SPLIT}((?: (?!than )\S+){{0,9}}?)(?: down| up| out)? (?:by|on|ADJUST)", r"\1 ADJUST"),
    (r"(?:includ|add|us)(?:e|ing)? ((?:\S+ ){1,4})as (?:an? )?(?:covariate|control)s?(?: variables?)?", r"ADJUST \1"),
    (_ADJUST, "ADJUST"),
    (_PLAIN, "PLAIN"),
    (r"(?:statistically |conditionally )?(?:independent|unrelated|uncorrelated|d separated)", "INDEPENDENT"),
    (r"(?:statistically )?(?:dependent|associated|correlated|related|d connected)", "DEPENDENT"),
    (r"how the (?:first|former) affects the (?:second|latter)", ""),
    (_ordinal("first|former", 1, "A", "i"), "FIRST"),
    (_ordinal("second|latter", 2, "B", "ii"), "SECOND"),
    (_BETTER, "BETTER"),
    (r"rather than|instead of|as opposed to|than|vs|over(?= FIRST| SECOND)|(?<=BETTER )(?:over|to(?= \w+ing))", "THAN"),
)
