"""Sentences that give no figure and no edge: how the data came about, what may be assumed, and asides."""

import re

from whyso.reader.prose.wording import rewrites, rewritten

_RANDOM = r"(?:random\w*|rct|coin(?: flip| toss)?|lots?(?! of)|lottery|by chance)"
TRIAL = re.compile(rf"\b(?:{_RANDOM}|(?:an|the|our) experiment|placebo)\b")
OBSERVED = re.compile(
    r"\b(?:observation\w*|registry|logs|records|surveys?|in the wild|real world|routine|left to|chose|choose|on their own)\b"
)
_NOT_RANDOM = re.compile(
    r"\b(?:not|never|no|non|nobody|without)(?: \w+){0,3} random|\brandom\w* (?:chosen|selected|picked) \w+[^s ]\b(?! \w+s\b)|^(?:an?|one) \w+ (?:\w+ )?(?:picked|chosen|selected|drawn) at random"
)
_ASSIGNED = tuple(
    re.compile(pattern)
    for pattern in (
        r"^(?:the )?(?P<name>[\w ]+?) (?:is|are|was|were) (?:randomly (?:assigned|allocated|given|set|switched|enabled)|randomi[sz]ed|(?:assigned|allocated|given|handed|decided|set|chosen) (?:at random|randomly|by (?:an? )?(?:lot|lottery|coin)))(?! to| for| into| between)",
        r"^(?P<name>[\w ]+?) was randomised$",
        r"(?:assigned|allocated|randomi[sz]ed|routed|picked|chosen|sent|go|goes|split)(?: (?!to )\w+){0,3} (?:to|for|between|into) (?:receive |get |either )?(?P<name>[\w ]+?)(?: (?:or|and|vs|by|at random)\b.*| [,;:].*|$)",
        r"(?:mailed|emailed|sent|gave|give|offered|offer|pushed|showed|show|enabled?|turn(?:ed)?|switch(?:ed)?|added|add|rolled|randomi[sz]ed?|assign(?:ed)?) (?!to |a random|at random)(?P<name>[\w ]+?)(?: (?:to|for|in|on|across|among|at random|by)\b.*| [,;:].*|$)",
    )
)
_CAVEAT = re.compile(
    r"\b(?:(?:not|never|no|without|nothing)(?: \w+){0,2} (?:assum\w+|rul\w+ out|conced\w+|guarantee\w*|claim\w*)|"
    r"in some\b.*\b(?:in )?others|some \w+\b.*\bothers|(?:may|might|can|could) (?:also |well |even )?(?:help|hurt|harm|protect|backfire)|"
    r"(?:may|might|can|could) (?:also |well |even )?(?:be )?put(?: \w+){0,2} off|(?:harm|hurt|protect|put)s? some|(?:may|might|can|could) .* in (?:a few|some)|monoton\w+ is not|nothing (?:\w+ ){0,3}about how|"
    r"either (?:way|direction)|both (?:ways|directions)|assum\w+ nothing|for all we know)\b"
)
_VARIES = re.compile(
    r"\beffects? (?:\w+ ){0,4}(?:differs?|var(?:y|ies)|is not (?:the same|constant))|\bnot (?:\w+ ){1,6}(?:the same|constant|homogene\w+|uniform)"
)
_CONSTANT = re.compile(
    r"\b(?:effect\b.*\b(?:the same|constant|identical|uniform|homogeneous|equal)|(?:constant|homogeneous|uniform|same) (?:\w+ )?effect)\b"
)
_NEVER = re.compile(r"(?:(?:never|not ever|can not|can only|only ever|nobody)\b|monoton\w+|no defiers)")
_IGNORANCE = re.compile(
    r"\b(?:nobody (?:\w+ )?(?:knows?|knew|recorded|noted|checked|logged|told|remembers?|can (?:say|tell))|"
    r"(?:not|never) (?:\w+ ){0,2}(?:know|known|knew|told|say|says|give|gives|given|find|found|remember|recall|recorded|record|"
    r"reported|report|state|stated|list|listed|published|publish|mention|logged|sure|tracked|have|available|measured|checked)|"
    r"no (?:\w+ )?(?:idea|records?|data|information|figures?|numbers?|clue|estimates?)|unknown|unclear|missing|lost the|forg[eo]t\w*)\b"
)
_OPINION = re.compile(
    r"\b(?:thinks?|says?|said|swears?|blames?|wants?|insists?|believes?|argues?|(?<!the )(?<!a )claims|suspects?|reckons?|convinced|"
    r"worri\w+|hopes?|proposes?|suggests?|asks?|asked|feels?|alleges?|contends?|objects?|disagrees?|doubts?|keeps? \w+ing)\b"
)
_IMPRESSION = re.compile(
    r"\b(?:looks?|looked|seems?|seemed|appears?)\b(?: \w+){0,4} (?:better|worse|\w+ier|higher|lower|safer|good|bad|great|terrible|harmful|helpful)\b|"
    r"\b(?:more|better|worse|higher|lower)(?: often)?\b.*\b(?:overall|in (?:both|each|every) \w+|in the (?:raw|pooled) \w+|on paper)\b|^overall .*\b(?:better|worse|more)\b"
)
_OF_THE_DATA = re.compile(
    r"\b(?:columns?|dataset|data on|survey with|(?:is|are|was|were) (?:all |both )?(?:measured|logged|recorded|observed|binary))\b"
)
# A sentence with one of these may bear on the facts, so it is never set aside unread.
_BEARS = re.compile(
    r"\b(?:figures?|numbers? (?:above|are|is)|wrong|reverse\w*|swap\w*|sorry|kidding|joking|mistake\w*|typo|correction|confound\w*|caus(?:e|es|ed)|"
    r"affects?|influenc\w+|effects?|part in|role|each|both|themselves|self|correlat\w+|bias\w*|select\w+|tends?|likel\w+|"
    r"probab\w+|chances?|percent|depend\w*|related|linked|hidden|unobserved|unmeasured|only if|unless|exclud\w+|instead|ignore|"
    r"always|never|every|twice|double|half|most|consider|suppose|assume|among|restrict\w*)\b"
)
_INDEPENDENCE = re.compile(
    r"(?:^|(?<=[;,:] ))(?:and )?(?:(?:the two(?: \w+)?|these(?: two)?(?: \w+)?|they|both|all three|the three(?: \w+)?|those(?: two)?|which|the \w+s|(?P<named>\w[\w ]* and \w[\w ]*?)) "
    r"(?:are|is|being|happen|occur|fail|vary|arise|come|act|strike)(?: \w+)? )?(?:independent|independently|unrelated)(?: events| roots| errors| noise)?(?: of (?:each other|one another))?(?: (?:in|among|across) (?:the )?\w+(?: population| pool)?)?(?: [:;,]|$)"
)
_PLAIN = rewrites((r"(?:, )?(?:with )?no exceptions?|(?:, )?without (?:exception|fail)", ""))


def is_trial(line: str) -> bool:
    return bool(TRIAL.search(line)) and not _NOT_RANDOM.search(line)


def denies_a_trial(line: str) -> bool:
    return bool(re.search(r"\b(?:not|never|no|non|nobody|without)(?: \w+){0,3} random", line))


def assigned(line: str) -> list[str]:
    """Names for what a sentence may say was assigned at random."""
    return [found["name"] for pattern in _ASSIGNED if (found := pattern.search(line))]


def is_caveat(line: str) -> bool:
    """Whether it only warns against an assumption that would not be made anyway."""
    return bool(_CAVEAT.search(line))


def effect_varies(line: str) -> bool:
    return bool(_VARIES.search(line))


def effect_is_constant(line: str) -> bool:
    return bool(_CONSTANT.search(line)) and not effect_varies(line) and not is_caveat(line)


def is_one_way(line: str) -> bool:
    """Whether it says that the cause never works against its effect."""
    against = r"\b(?:monoton\w+|defiers|stops?|prevents?|keeps?|saves?|puts?|hurts?|harms?|harmed|breaks?|ruins?|spoils?|backfires?|deters?|discourages?|helps?|protects?|protective|makes?|causes?|turns?|worse|lowers?|reduces?|costs?|drives?|kills?|blocks?)\b"
    return bool(_NEVER.search(line) and re.search(against, line)) and not is_caveat(line)


def is_ignorance(line: str) -> bool:
    return bool(_IGNORANCE.search(line))


def is_impression(line: str) -> bool:
    """Whether it says how the figures look, as in "It seems worse in both groups"."""
    return bool(_IMPRESSION.search(line)) and not re.search(
        r"\b(?:because|confound\w*|affects?|causes?|drives?|influences?)\b", line
    )


def is_about_the_data(line: str) -> bool:
    return bool(_OF_THE_DATA.search(line)) and not re.search(
        r"\b(?:not|no|never|hidden|un\w+ed|affects?|causes?|confound\w*)\b", line
    )


def is_opinion(line: str) -> bool:
    return bool(_OPINION.search(line)) and not re.search(
        r"\b(?:i|we) (?:think|believe|want|suspect)|confound|bias(?!ed because)", line
    )


def may_bear(line: str) -> bool:
    return bool(_BEARS.search(line))


def without_independence(line: str) -> tuple[str, bool]:
    """Causes with no stated link are independent already, so saying so adds only that nothing is hidden."""
    rest = _INDEPENDENCE.sub("", line)
    return rewritten(" ".join(rest.split()).strip(" ,;:"), _PLAIN), rest != line
