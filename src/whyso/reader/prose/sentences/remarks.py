"""Sentences that give no figure and no edge: how the data came about, what may be assumed, and asides."""

import re

from whyso.reader.meaning import same_side
from whyso.reader.prose.concepts import is_level
from whyso.reader.prose.text.wording import rewrites, rewritten


def any_of(*patterns: str) -> re.Pattern[str]:
    """Matches whole words only."""
    return re.compile(rf"(?<!\w)(?:{'|'.join(patterns)})(?!\w)")


def gap(most: int) -> str:
    """A pattern for up to so many words, each with the space before it."""
    return rf"(?: \w+){{0,{most}}}"


_TOSS = r"(?:flip|toss|spun|spin)\w*"
_TRIAL = any_of(
    r"random\w*|rct|(?:by|drew|drawn|draw|drawing) lots?(?! of)|lottery|by chance|placebo|(?:an|the|our) experiment",
    r"(?:from|out of) a hat|(?:dice|die) roll|roll(?:ed|ing)?(?: of)? (?:an?|the) (?:dice|die)|split test",
    rf"(?:{_TOSS}(?: of)?|by|with|on|using)(?: an?)?(?: fair)? coins?|coin "
    rf"(?:{_TOSS}|decid\w+|pick\w+|chose|determin\w+)",
)
_NO_TRIAL = re.compile(
    rf"\b(?:(?:not|never|no|non|nobody|without){gap(3)}|(?:wish\w*|(?:meant|supposed|planned|hoped|wanted|tried)"
    rf" to|(?:should|could|would) have){gap(5)}) random|"
    r"\b(?:not|never|no)(?: (?:run|do|done))?(?: an?)? (?:experiment|rct)"
)
_ONE_DRAWN = any_of(
    r"^(?!.*random.*random)(?:in|from|among|we (?:surveyed|polled|took|drew|asked)) a random (?:sample|survey)",
    r"randomly (?:sampled|surveyed|polled)",
    r"random\w* (?:chosen|selected|picked) (?!part|half|subset|set|group|sample|portion|for |to )"
    r"\w+[^s ](?! \w+s\b)",
    r"^(?:an?|one) \w+ (?:\w+ )?(?:picked|chosen|selected|drawn) at random",
)
_OBSERVATIONAL = any_of(
    r"observation\w*|registry|logs|records|surveys?|routine", "in the wild|real world|left to|chose|choose|on their own"
)
_NAME = r"(?P<name>[\w ]+?)"
_BY_CHANCE = r"(?:at random|randomly|by (?:an? )?(?:lot|lottery|coin))"
_HANDED_OUT = r"(?:assigned|allocated|given|handed|decided|set|chosen|switched|enabled)"
_SENT = r"(?:assigned|allocated|randomi[sz]ed|routed|picked|chosen|sent|go|goes|split)"
_GAVE = (
    r"(?:mailed|emailed|texted|send|sent|put|gave|give|offered|offer|pushed|showed|show|enabled?|turn(?:ed)?|switch(?:ed)?|added|add|"
    r"rolled|randomi[sz]ed?|assign(?:ed)?)"
)
_ASSIGNED = tuple(
    re.compile(pattern)
    for pattern in (
        # "The dose was set at random"
        rf"(?:^|^in (?:\w+ ){{1,3}}(?=the ))(?:the )?{_NAME} (?:is|are|was|were) "
        rf"(?:randomly {_HANDED_OUT}|randomi[sz]ed|{_HANDED_OUT} {_BY_CHANCE})"
        r"(?! to| for| into| between)",
        rf"^{_NAME} was randomised$",
        rf"^(?:an? |the )?{_NAME} (?:is|are|was|were) (?:\w+ed|put|sent|made|given)(?: up| out)? "
        r"(?:on|in|to|over|at|for) (?:an? )?(?:random|(?:\w+ ){1,3}(?:chosen |picked |selected )?at random)",
        # "Plots were allocated to compost or none"
        rf"{_SENT}(?: (?!to )\w+){{0,3}} (?:to|for|between|into) (?:receive |get |either )?{_NAME}"
        r"(?: (?:or|and|vs|by|at random)\b.*| [,;:].*|$)",
        # "Tenants were randomly offered advice", "Jobs get more memory at random", "In a trial of a cream"
        rf"randomly (?:given|offered|shown|sent|issued|prescribed|assigned|allocated) (?!to |for |in|by |at ){_NAME}"
        r"(?: (?:or|and|vs)\b.*| [,;:].*|$)",
        rf"\b(?:get|gets|got|receives?|received|(?:are|were) (?:given|offered|shown|handed)) {_NAME} {_BY_CHANCE}",
        rf"(?:trial|experiment|rct) of (?!\d){_NAME} [,:]",
        rf"(?:decided|determined|chose|picked) (?:who|which \w+) (?:got|gets?|received?|had) {_NAME}(?: [,;:].*|$)",
        # "We mailed a coupon to a random half"
        rf"{_GAVE} (?!to |a random|at random|over |up |in |on ){_NAME}(?: "
        rf"(?:to|for|in|on|across|among|at random|by)\b.*| [,;:].*|$)",
    )
)

_MAY = r"(?:may|might|can|could)(?: also| well| even| sometimes| occasionally| actually)*"
_CAVEAT = any_of(
    rf"(?:not|never|no|without|nothing){gap(2)} (?:assum\w+|rul\w+ out|exclud\w+|conced\w+|guarantee\w*|claim\w*)",
    r"assum\w+ nothing|for all we know|monoton\w+ (?:is not|may not|need not|does not|fails)",
    rf"nothing{gap(3)} about how",
    r"in some\b.*\bothers|some \w+\b.*\bothers",
    rf"{_MAY} (?:help|hurt|harm|protect|backfire)",
    rf"{_MAY} (?:be )?put{gap(2)} off",
    rf"{_MAY} .* in (?:a few|some)",
    r"(?:harm|hurt|protect|put|spare|save|help|annoy|deter|drive|scare|irritate|distract|upset)s? some",
    r"either (?:way|direction)|both (?:ways|directions)",
)
_UNIFORM = r"(?:the same|constant|identical|uniform|homogene\w+)"
_VARIES = any_of(rf"effects?{gap(4)}(?<! not)(?<! never) (?:differs?|var(?:y|ies))", rf"not{gap(6)} {_UNIFORM}")
_CONSTANT = any_of(
    rf"effect\b.*\b(?:{_UNIFORM}|equal|(?:not|never) (?:differ|vary)|never (?:differs|varies))",
    r"(?:constant|homogeneous|uniform|same) (?:\w+ )?effect",
)
_NEVER = any_of(r"never|not ever|can not|can only|only ever|nobody|in no case", r"monoton\w+|no defiers")
_WORKS_ON = any_of(
    r"monoton\w+|defiers|harmed|protective|worse",
    r"(?:stop|prevent|keep|save|put|hurt|harm|break|ruin|spoil|backfire|deter|discourage|help|protect|make|cause|turn|"
    r"lower|reduce|cost|drive|kill|block|hinder|cure|avert|dissuade|worsen|lose|delay|damage|impair|hamper|inhibit|"
    r"suppress|spare|fix|rescue|scare|set \w+ back|sets \w+ back|bring on|brings on|trigger|induce)s?",
)
_OF_A_ROUTE = any_of(rf"only{gap(6)} (?:through|via|by)", r"(?<!would )(?<!would have )otherwise(?! would| have)")

_KNOW = (
    r"(?:know|knows|known|knew|told|tell|say|says|give|gives|given|find|found|remembers?|recall|recorded|record|noted|"
    r"reported|report|state|stated|list|listed|published|publish|mention|logged|sure|tracked|available|measured|"
    r"checked|counted|disclosed?|get to see)"
)
_DATA = r"(?:idea|records?|data|information|figures?|numbers?|clue|estimates?|rates?|counts?|distribution|breakdown)"
_IGNORANCE = any_of(
    rf"nobody{gap(1)} {_KNOW}",
    rf"(?:not|never){gap(2)} {_KNOW}",
    rf"(?:no|not have){gap(2)} {_DATA}",
    rf"(?:no|not (?:have|keep)){gap(1)} (?:logs?|notes?|mention|word|memory|account) (?:of|on|about)",
    rf"(?:not|never|no|nobody){gap(5)} (?:the (?:\w+ )?(?:rate|share|proportion|split|prevalence)|"
    r"what (?:share|proportion|fraction|percent\w*)|how (?:many|often|common))",
    r"(?:omits?|leaves? out) (?:how|what|the)|(?:never|not) been (?:established|measured|estimated)",
    rf"(?:i|we) do not have|{_DATA}{gap(5)} (?:missing|lost|deleted|misplaced|gone)",
    rf"(?:deleted|lost|misplaced|mislaid|shredded|wiped)(?: [\w']+){{1,5}} {_DATA}",
    r"(?:is|are|was|were|remains?) (?:unknown|unclear|missing)|lost the|forg[eo]t\w*",
)
_SOURCE = r"(?:file|logs?|records?|reports?|notes?|chart|dashboard|test|scan|display|screen|sensor|results?)"
_ALL_WE_KNOW = any_of(
    rf"(?:[,;] )?(?:and )?(?:that|which|this) is (?:all|the only thing) (?:that )?(?:i|we|the {_SOURCE})\b.*",
    r"(?:[,;] )?(?:and |but )?(?:i|we) know (?:nothing|no) (?:more|else|further)\b.*",
    r"(?:[,;] )?(?:and |but )?nothing (?:more|else) is known\b.*",
    r"^(?:all|the only thing) (?:that )?(?:i|we) (?:know|heard|saw|were told|was told)(?: about [\w ]+?)? is(?: that)?",
    r"^(?:i|we) (?:only|just) (?:know|heard|saw|read|learned|learnt)(?: (?:on|in|from) (?:the|an?|my) \w+)? that",
    rf"^(?:the|our|my|his|her) (?:\w+ )?{_SOURCE} (?:says?|shows?|confirms?)(?= \w+ \w+)(?: that)?",
)
_HOLDS_A_VIEW = any_of(
    r"(?:think|say|swear|blame|want|insist|believe|argue|suspect|reckon|hope|propose|suggest|ask|feel|allege|contend|"
    r"object|disagree|doubt|maintain|fear|assert)s?",
    r"wondering|said|(?<!not )(?<!never )asked|(?<!the )(?<!a )claims|convinced|worri\w+|keeps? \w+ing",
)
_NO_MERE_VIEW = any_of(
    r"(?:i|we) (?:think|believe|want|suspect)",
    r"^(?:let \S+ |now )?say",
    r"confound\w*|bias(?!ed because)\w*",
    r"(?:says?|said) (?:positive|negative)",
)
_DISPUTES = re.compile(
    r"^(?:[\w']+ ){1,4}(?<!the )(?:claims?|swears?|insists?|alleges?|doubts?|den(?:y|ies)|disputes?|reckons?) "
    r"(?!(?:and|or|of|is|are) )(?:\w+ ){1,6}(?:affects?|influences?|causes?|drives?)\b"
)
_CAUSAL = any_of(r"affects?|confound\w*|influences?|causes?|drives?|leads? to")
_RANKS = r"(?:better|worse|more|less|fewer|higher|lower|safer|\w+ier)"
_IMPRESSION = any_of(
    rf"(?:looks?|looked|seems?|seemed|appears?){gap(4)} (?:{_RANKS}|good|bad|great|terrible|harmful|helpful)",
    rf"{_RANKS}\b.*\b(?:overall|in (?:both|each|every) \w+|in the (?:raw|pooled) \w+|on paper)",
    r"(?:noticed|saw|found)\b.* (?:goes|go) with",
    rf"overall (?:\w+ ){{1,2}}(?:is|was) {_RANKS}",
    rf"^(?:overall|in total|pooled|on paper|in the (?:raw|pooled) \w+) .*\b(?:{_RANKS}|harmful|helpful)",
    r"(?:wins?|loses?|ahead|behind|leads)\b.* (?:overall|in the (?:totals?|(?:raw|pooled|overall) \w+))",
    rf"dashboard\b.* (?:{_RANKS}|ahead|behind|winning)|{_RANKS} overall \w+",
)
_COMPARISON = any_of(rf"{_RANKS}\b.* than", rf"tends? to{gap(3)} {_RANKS}", "go together")
_OF_THE_DATA = any_of(
    r"columns?|dataset|data on|survey with",
    r"(?:is|are|was|were) (?:all |both )?(?:measured|logged|recorded|observed|binary)",
    r"^(?:i|we) (?:have )?(?:measured?|record(?:ed)?|log(?:ged)?|observe|track)(?= .* and )",
    r"(?:treat|take) (?:these|those|the \w+|them) as (?:the )?(?:true|exact)",
)
_SELECTS = re.compile(
    r"(?=.*\bonly\b)(?=.*\b(?:data|dataset|sample|records|files?|logs|study|survey|"
    r"see|look|observe|inspect|examine|interview|meet)\b)"
    r"(?!.*\b(?:not|no|non|never|and|or|measured|columns?)\b)"
)
_NO_MATTER = re.compile(
    r"(?:please )?ignore (?:the )?sampling \w+|(?:\w+ ){1,4}(?:spotted|noticed|saw) (?:the|a|this) correlation|"
    r"(?:i am |we are )?not (?:asking about|claiming) (?:that it is )?caus\w+(?: , just the \w+)?"
)
_COURTESY = re.compile(
    r"(?:sorry|apologies|forgive me|excuse me) (?:if (?:this|it) is|for) (?:an? |the |my )?(?:\w+ ){0,2}"
    r"(?:question|basic|obvious|simple|long|english|post|message)"
)
_DENIAL = any_of(r"not|no|non|never|hidden|un\w+ed")
_TWO_STATES = re.compile(
    r"(?:\w+ ){1,6}?(?:is|are|can be|may be)(?: each| all| both)?(?: either)? (?P<one>\w+) or (?P<other>\w+)"
)
_PLAIN_PAIRS = ({"on", "off"}, {"present", "absent"}, {"true", "false"}, {"yes", "no"}, {"0", "1"})
# A sentence with one of these may bear on the facts, so it is never set aside unread.
_BEARS = any_of(
    r"(?:figures?|numbers?)(?! (?:were|was) published)(?<!a number)|wrong|reverse\w*|swap\w*|sorry|kidding|joking",
    r"mistake\w*|typo|correction|ignore|instead|exclud\w+",
    r"confound\w*|caus(?:e|es|ed)|affects?|influenc\w+|effects?|part in|role|depend\w*|related|linked|correlat\w+",
    r"themselves|self|bias\w*|select\w+|hidden|unobserved|unmeasured|instruments? for|mediat\w+",
    r"tends?|likel\w+|probab\w+|chances?|percent|twice|double|half",
    r"only if|unless|consider|suppose|assume|among|restrict\w*",
    r"\d+ (?:of|out)|backwards?|no longer|out of date|outdated|obsolete|suspended|waived|except\w*|overrid\w+|"
    r"overrul\w+|takes? over",
    r"differ(?:s|ed)? (?:in|by)|(?:is|are) (?:private|confidential|secret)|unavailable|(?:non|not) available",
    r"(?:better|worse|more|less) and \w+ (?:better|worse|more|less|\w+er)",
)
# These may state a rule or a share.
_QUANTIFIES = any_of("always|never|every|each|both|most")
# Of those, these may do so even beside a question about everyone, with all its figures.
_BEARS_ON_ALL = any_of(
    r"confound\w*|caus\w+|affect\w*|influenc\w+|effects?|depend\w*|related|linked|correlat\w+|dr[io]v\w+|because",
    r"wrong|revers\w+|swap\w*|mistake\w*|typo|correction|ignore|instead|exclud\w+|figures?|numbers?|rates?|data|true",
    r"themselves|self|bias\w*|select\w+|hidden|un\w+ed|cho+s\w+|opt\w*|volunteer\w*|decid\w+|pick\w*|given|"
    r"go(?:es)? to",
    r"tends?|likel\w+|more|less|fewer|\w+er than|\w+ier|better|worse|mostly|most|usually|often|always|never|all|every",
    r"only|unless|if|when|suppose|assume|among|not|no|non|nobody|same|too|also|matters?|makes?|leads?|helps?|twice|half",
)
_UNTRUE = r"(?:false|wrong|doubtful|a myth|a lie|(?:not|non) (?:true|so|the case|likely|clear|certain|proven|shown))"
_DENIES_A_CLAUSE = any_of(
    rf"(?:is|was) {_UNTRUE} that",
    rf"^(?:that|this) (?:is|was) {_UNTRUE}$",
    r"no (?:\w+ )?(?:evidence|proof|sign) that",
)
_DEPENDENCE = any_of(r"(?:are|were) (?:not|never|rarely|seldom|hardly|no longer|far from)(?: \w+ly)? independent")
_QUALIFIED = any_of(
    r"(?:almost|nearly|hardly|virtually|practically) (?:never|ever|nobody|the same|constant)",
    r"except|unless|apart from|probably|perhaps|maybe|possibly|usually|mostly|supposedly|allegedly",
    r"(?<!i )(?<!we )(?:thinks?|swears?|insists?|reckons?|hopes?|doubts?)|^(?:i|we|you) can not (?:make|stop|keep)",
)

_THEY = (
    r"(?:(?:the two|the three|these(?: two)?|those(?: two)?)(?: \w+)?|they|both|all three|which|the \w+s|"
    r"\w[\w ]* and \w[\w ]*?)"
)
_HAPPEN = r"(?:are|is|being|have(?= nothing)|happen|occur|fail|vary|arise|come|act|strike)"
_INDEPENDENCE = re.compile(
    rf"(?:^|(?<=[;,:] ))(?:and |where |otherwise |among (?:those |the )?\w+ |in (?:this|our|my) \w+ )?"
    rf"(?:{_THEY} {_HAPPEN}(?: \w+)? )?"
    r"(?:independent|independently|unrelated|(?<=have )nothing to do(?= with each))"
    r"(?: events| roots| errors| noise| causes| inputs)?"
    r"(?: (?:of|to|with) (?:each other|one another))?(?: to (?:start|begin) with| a priori| at the outset)?"
    r"(?: (?:in|among|across) (?:the )?\w+(?: population| pool)?)?(?: [:;,]|$)"
)
_INDEPENDENT_OF = re.compile(
    r"(?<=[;,] )(?:and )?(?:that|this|which) is (?:independent of|unrelated to)"
    r"(?: (?!(?:given|among|if|when|once|within|after|in|for|and|but|only) )[\w']+){1,7}$"
)
_EMPHASIS = rewrites((r"(?:, )?(?:with )?no exceptions?|(?:, )?without (?:exception|fail)", ""))


def is_trial(line: str) -> bool:
    return bool(_TRIAL.search(line)) and not denies_a_trial(line) and not _ONE_DRAWN.search(line)


def denies_a_trial(line: str) -> bool:
    return bool(_NO_TRIAL.search(line))


def is_observational(line: str) -> bool:
    return bool(_OBSERVATIONAL.search(line)) and not is_trial(line)


def assigned(line: str) -> list[str]:
    """Names for what a sentence may say was assigned at random."""
    return [found["name"] for pattern in _ASSIGNED if (found := pattern.search(line))]


def is_caveat(line: str) -> bool:
    """Whether it only warns against an assumption that would not be made anyway."""
    return bool(_CAVEAT.search(line))


def effect_varies(line: str) -> bool:
    return bool(_VARIES.search(line))


def effect_is_constant(line: str) -> bool:
    return bool(_CONSTANT.search(line))


def is_one_way(line: str) -> bool:
    """Whether it says that the cause never works against its effect."""
    unknown = re.search(rf"\b(?:never|not|nobody) (?:ever )?{_KNOW} (?:how|whether|if|what)\b| both\b|measur", line)
    unknown = unknown or re.search(r"\b(?:never|not|nobody)(?: \w+)? (?:observe|record)", line)
    return bool(_NEVER.search(line) and _WORKS_ON.search(line)) and not _OF_A_ROUTE.search(line) and not unknown


def is_qualified(line: str) -> bool:
    """Whether an assumption is made only in part, or only by somebody else."""
    return bool(_QUALIFIED.search(line))


def denies_a_clause(line: str) -> bool:
    """As in "It is not true that ..."."""
    return bool(_DENIES_A_CLAUSE.search(line))


def denies_independence(line: str) -> bool:
    return bool(_DEPENDENCE.search(line))


def is_ignorance(line: str) -> bool:
    return bool(_IGNORANCE.search(line))


def without_all_we_know(line: str) -> str:
    """Drops the words round a report that only say where it comes from, or that it is all there is."""
    return _ALL_WE_KNOW.sub("", line).strip()


def is_causal(line: str) -> bool:
    return bool(_CAUSAL.search(line))


def before_the_causal_verb(line: str) -> str:
    return _CAUSAL.split(line)[0]


def is_impression(line: str) -> bool:
    """Whether it says how the figures look, as in "It seems worse in both groups"."""
    return bool(_IMPRESSION.search(line)) and " because " not in line


def is_comparison(line: str) -> bool:
    return bool(_COMPARISON.search(line)) and " because " not in line


def is_about_the_data(line: str) -> bool:
    return bool(_OF_THE_DATA.search(line)) and not _DENIAL.search(line) and not is_causal(line)


def selects(line: str) -> bool:
    """As in "Our data covers only those who applied"."""
    return bool(_SELECTS.match(line))


def lists_two_states(line: str) -> bool:
    """As in "The tap is open or shut, and the flow is high or low"."""
    found = [_TWO_STATES.fullmatch(clause) for clause in re.split(r" (?:, and|[,;]) ", line)]
    return all(states and _are_opposites(states["one"], states["other"]) for states in found)


def _are_opposites(one: str, other: str) -> bool:
    plainly = other == "not" or {one, other} in _PLAIN_PAIRS or (is_level(one) and is_level(other))
    return plainly or same_side(one, other) is False


def is_opinion(line: str) -> bool:
    return bool(_HOLDS_A_VIEW.search(line)) and not _NO_MERE_VIEW.search(line)


def is_hearsay(line: str) -> bool:
    """Whether an effect is only claimed or doubted, as in "My neighbour swears that salt causes it"."""
    return bool(_DISPUTES.search(line)) and not _NO_MERE_VIEW.search(line)


def view_in(line: str) -> str:
    """What follows "My neighbour thinks"."""
    return _HOLDS_A_VIEW.split(line, maxsplit=1)[-1].strip()


def may_bear_on_everyone(line: str) -> bool:
    return bool(_BEARS_ON_ALL.search(line))


def may_bear(line: str, *, on_settled_figures: bool = False) -> bool:
    bears = _BEARS.search(line) or (_QUANTIFIES.search(line) and not on_settled_figures)
    return bool(bears) and not _NO_MATTER.fullmatch(line)


def is_courtesy(line: str) -> bool:
    return bool(_COURTESY.fullmatch(line))


def without_independence(line: str) -> tuple[str, bool]:
    """Causes with no stated link are independent already, so saying so adds only that nothing is hidden."""
    rest = _INDEPENDENCE.sub("", _INDEPENDENT_OF.sub("", line) if line.count("#") == 1 else line)
    return rewritten(" ".join(rest.split()).strip(" ,;:"), _EMPHASIS), rest != line
