"""The forms of sentence that state something."""

import re
from dataclasses import replace

from whyso.reader import statements as said
from whyso.reader.patterns import Patterns, part
from whyso.reader.slots import PROBABILITY, NotAPhrase, Slots
from whyso.reader.statements import Statement, Unreadable

_CLAIMS: Patterns[Statement] = Patterns()

_OPENER = re.compile(
    r"^(?:(?:and|also|now|(?:we|you|i) (?:also )?know(?: that)?|(?:suppose|assume)(?: that)?),? )+", re.I
)
_NEXT_CLAIM = re.compile(
    r",? and (?=we (?:also )?know)|(?<=[\d%]),? (?:and|while|but|whereas) |(?<=[\d%]), (?![^(]*\))|, and ",
    re.I,
)
_HALF = re.compile(r"^half(?= of )", re.I)
_LIMITS = {"at least": ">=", "no less than": ">=", "at most": "<=", "no more than": "<="}
_NUMBER = (
    rf"(?:(?P<limit>{'|'.join(_LIMITS)}) |only |just |exactly )?"
    r"(?P<number>(?>\d+ ?/ ?\d+|\d+ (?:in|out of) \d+|-?(?:\d+(?:\.\d+)?|\.\d+)(?: ?%| per ?cent)?))"
)
_LONGEST_NUMBER = 30
_INEXACT = re.compile(
    r"\b(?:than|over|under|above|below|to|by|nearly|almost|about|around|approximately|roughly|within|not|some) $", re.I
)
_SUPPOSED = re.compile(r"\bwould\b|\b(?:if|when) (?:all|every|each)\b", re.I)
_LEAD = r"(?:(?:for|among|if|when|given(?: that)?|of|(?=(?:with|without|in|on|under|during) ))\s?(?P<given>.+?),? )?"
_CHANCE_OF = (
    rf"(?:the |their |a )?(?P<overall>overall |prior |marginal |joint |unconditional )?(?:conditional )?{PROBABILITY}"
)
_HIDDEN = r"(?:unobserved|unmeasured|hidden|latent|unobservable|not (?:observed|measured|recorded))"
_AFFECTS = (
    r"(?:(?:also |both |each )?(?:ha(?:s|ve) an? (?:direct |causal )*(?:effect|influence|impact) on|"
    r"(?:directly |causally )?(?:affects?|influences?)|"
    r"(?:is|are) (?:a |the )?(?:direct |common )?causes? of|confounds))"
)
_CAUSES = r"(?:(?:also |both |together |directly )?(?:causes?|leads? to|results? in))"
_IFF = r"(?:if and only if|exactly when|only and always when|when and only when|iff)"
_TWO_FIGURES = re.compile(
    r"(?P<start>.+ (?:is|are) )(?P<first>[\d.]+%? [^\d]+?),? (?:and|but) (?P<second>[\d.]+%? [^\d]+)"
)
_SHARE_OF = rf"(?:overall, )?{_NUMBER} of"
_DENIAL = re.compile(r"\b(?:no|not|without)\b|n't", re.I)
_VERB = r"(?:is|are|was|were|ha(?:s|ve|d)|gets?|got|develops?|do(?:es)?(?:n't)?|did(?:n't)?|will|takes?|receives?)"


def read_claims(sentence: str, slots: Slots) -> list[Statement] | None:
    """What a sentence states, or None where any part of it is not understood."""
    body = _HALF.sub("50%", sentence.rstrip(".!;: "))
    for clauses in ([body], _NEXT_CLAIM.split(body), _two_figures(body)):
        found = [_CLAIMS.read(_OPENER.sub("", clause), slots) for clause in clauses]
        if None not in found:
            return [replace(statement, text=sentence) for statement in found if statement]
    return None


def _two_figures(sentence: str) -> list[str]:
    """ "The chance is 80% with it and 30% without it", as two sentences."""
    found = _TWO_FIGURES.fullmatch(sentence)
    return [found["start"] + found["first"], found["start"] + found["second"]] if found else [sentence]


@_CLAIMS.form(
    r"(?:imagine|consider) an? [\w ,-]*world with only (?:the following|these) (?:conditions|(?:causal )?relationships)"
    r"(?:,? and without any unmentioned [\w ]+)?",
    r"there (?:is|are) no (?:other |further |unmentioned |hidden |unobserved |unmeasured )+"
    r"(?:causes?|variables?|factors?|effects?|influences?|arrows?|(?:causal )?(?:links?|relationships?))"
    r"(?: or (?:causal )?(?:relationships|links|causes))?",
    r"nothing else (?:matters|has an effect|is involved|affects (?:them|either|anything))",
)
def _nothing_else(match: re.Match[str], slots: Slots) -> Statement:
    return said.NothingElse(match.string)


@_CLAIMS.form(
    r"there (?:is|are) no (?:other |further |unmentioned |hidden |unobserved |unmeasured )*"
    r"(?:common causes?|confound(?:ers?|ing))"
)
def _no_confounding(match: re.Match[str], slots: Slots) -> Statement:
    return said.NoConfounding(match.string)


@_CLAIMS.form(
    rf"{_LEAD}{_CHANCE_OF} (?:of|that) (?P<event>.+?),? (?:is|are|was|=|equals) {_NUMBER}(?P<tail>,? .+)?",
    rf"{_LEAD}there(?: is|'s) an? {_NUMBER} (?P<overall>overall )?{PROBABILITY} (?:of|that) (?P<event>.+)",
    rf"{_LEAD}(?P<event>.+?) with (?:a )?{PROBABILITY} (?:of )?{_NUMBER}(?P<tail>,? .+)?",
    rf"{_LEAD}(?P<event>.+?) (?:on |in )?{_NUMBER} of (?:the time|(?:all )?(?:days|cases|occasions))(?P<tail>,? .+)?",
    rf"(?P<given>.+?) ha(?:s|ve) an? {_NUMBER} {PROBABILITY} of (?P<event>.+)",
    rf"pr?\((?P<event>[^()]+)\) ?(?:=|is) ?{_NUMBER}",
)
def _chance(match: re.Match[str], slots: Slots) -> Statement:
    lead, tail = part(match, "given"), part(match, "tail")
    if _SUPPOSED.search(match.string) or _INEXACT.search(match.string, endpos=match.start("number")):
        raise NotAPhrase
    event, condition = slots.conditioned(match["event"], weakly=not (lead or tail or part(match, "overall")))
    given = slots.conditions(lead) + slots.conditions(condition)
    tail = "" if not tail or re.fullmatch(r",? (?:overall|in general)", tail, re.I) else tail
    if tail:
        after = re.fullmatch(r",? (?:(?:given(?: that)?|if|when|for|among|in|on) (.+)|(with(?:out)? .+))", tail, re.I)
        if not after:
            raise NotAPhrase
        given += slots.conditions(after[1] or after[2])
    return said.Chance(match.string, slots.all_of(event), given, *_stated_number(match), lead=lead or "", tail=tail)


@_CLAIMS.form(
    rf"{_SHARE_OF} (?P<whole>(?:[\w'-]+ )+?(?:who|that) {_VERB}\b.+?) (?P<event>{_VERB}\b.+)",
    rf"{_SHARE_OF} (?P<whole>(?:(?!who |that )[\w'-]+ )+?(?:(?:who|that) [\w'-]+ .*?)??)(?P<event>{_VERB}\b.+)",
    rf"{_SHARE_OF} (?P<whole>(?:all |the )?[\w'-]+) (?!who |that |with)(?P<event>[\w'-]+(?: (?:an?|the) .+)?)",
    rf"{_SHARE_OF} (?P<whole>(?:the )?(?!the |who |that )[\w'-]*[^s\W] [\w'-]+s) (?P<event>[\w'-]+)",
    rf"(?:among|of|for) (?P<whole>.+?), {_NUMBER} (?!of )(?P<event>.+)",
)
def _share(match: re.Match[str], slots: Slots) -> Statement:
    event, whole = slots.all_of(match["event"]), slots.conditions(match["whole"])
    if not re.search(r"%|cent|/| in | out of ", match["number"]):
        raise NotAPhrase
    lead = match["whole"] if match.start("whole") < match.start("number") else ""
    if len(whole) > 1 or re.search(r"\b(?:who|that|with|without)\b", whole[0], re.I):
        return said.Chance(match.string, event, whole, *_stated_number(match), lead=lead)
    return said.Chance(match.string, event, (), *_stated_number(match), population=whole[0], lead=lead)


def _stated_number(match: re.Match[str]) -> tuple[str, str]:
    return stated_number(match["number"], match["limit"], match.string)


def stated_number(figure: str, limit: str | None, sentence: str) -> tuple[str, str]:
    """The comparison, and the number as the notation writes it, to the same precision."""
    number = re.sub(r" (?:in|out of) ", "/", re.sub(r" ?per ?cent", "%", figure.lower())).replace(" ", "")
    if not number.isascii() or len(number) > _LONGEST_NUMBER:
        raise NotAPhrase
    top, _, bottom = number.rstrip("%").partition("/")
    whole = float(bottom or (100 if number.endswith("%") else 1))
    if not whole or not 0 <= float(top) <= whole:
        raise Unreadable(f'"{sentence}" gives {figure}, and a probability lies between 0 and 1, or 100%.')
    return _LIMITS.get((limit or "").lower(), "="), number


@_CLAIMS.form(
    rf"{_LEAD}the correlation between (?P<pair>.+) is (?:-?[01]?\.\d+|-?[01]|positive|negative)",
    r"(?:(?:for|among) (?P<given>.+?), )?(?P<pair>.+) are (?:positively |negatively )?correlated",
)
def _correlation(match: re.Match[str], slots: Slots) -> Statement:
    pair = slots.all_of(match["pair"], listing=True)
    if len(pair) != 2:
        raise NotAPhrase
    return said.Correlation(match.string, pair, slots.all_of(match["given"]))


@_CLAIMS.form(
    r"method (?P<label>\w+): we look (?:directly )?at (?:how (?P<cause>.+) correlates with (?P<effect>.+?)|"
    r"this correlation) (?:in general|overall|"
    r"(?:case by case|separately) (?:according to|for each (?:value|level) of) (?P<adjusted>.+))"
)
def _analysis(match: re.Match[str], slots: Slots) -> Statement:
    pair = (slots.one(match["cause"]), slots.one(match["effect"])) if match["cause"] else ()
    return said.Analysis(match.string, match["label"].lower(), pair, slots.all_of(match["adjusted"]))


@_CLAIMS.form(rf"(?P<names>.+?) (?:(?:is|are) {_HIDDEN}|(?:cannot|can't) be (?:observed|measured))")
def _hidden(match: re.Match[str], slots: Slots) -> Statement:
    return said.Hidden(match.string, slots.all_of(match["names"], listing=True))


@_CLAIMS.form(
    rf"(?P<names>.+) (?:share|have) an? {_HIDDEN} (?:common cause|confounder)",
    rf"there is an? {_HIDDEN} (?:common cause|confounder) (?:of|between) (?P<names>.+)",
)
def _shared_cause(match: re.Match[str], slots: Slots) -> Statement:
    names = slots.all_of(match["names"], listing=True)
    if len(names) != 2:
        raise NotAPhrase
    return said.SharedCause(match.string, names)


@_CLAIMS.form(
    r"(?P<causes>.+?) (?:(?:ha(?:s|ve) no|(?:does|do)(?: not|n't) have an?y?) direct (?:effect|influence) on|"
    r"(?:does|do)(?: not|n't) directly (?:affect|influence|cause)) (?P<effects>.+)"
)
def _no_effect(match: re.Match[str], slots: Slots) -> Statement:
    return said.Effects(
        match.string, slots.names(match["causes"]), slots.joined(match["effects"], listing=True)[0], present=False
    )


@_CLAIMS.form(
    rf"(?P<causes>.+?) {_AFFECTS} (?P<effects>.+?)(?: directly)?",
    r"(?P<effects>.+?) (?:(?:is|are) (?:directly )?(?:affected|influenced) by|depends? on) (?P<causes>.+)",
    r"(?P<causes>[^>]+?) ?(?:->|→) ?(?P<effects>[^>]+)",
)
def _effects(match: re.Match[str], slots: Slots) -> Statement:
    effects = re.sub(r"\band on\b", "and", match["effects"])
    return said.Effects(match.string, slots.names(match["causes"]), slots.names(effects))


@_CLAIMS.form(
    rf"(?P<effects>.+?),? (?P<whole>{_IFF}) (?P<causes>.+)",
    r"(?P<effects>.+?) (?:if|when|whenever) (?P<causes>.+?),? (?P<whole>and (?:not otherwise|only then|otherwise not))",
    r"(?P<effects>.+?) (?:if|when|whenever) (?P<causes>.+?),? (?P<whole>and otherwise "
    r"(?:it|they) (?:is|are|do|does)(?: not|n't))",
    rf"(?P<causes>.+?)(?<!\bnot)(?<!n't)(?<!\bnever)(?<!\bcan)(?<!\bcannot)(?<!\bcould) {_CAUSES} (?P<effects>.+)",
    r"(?P<effects>.+?) (?:is|are) caused by (?P<causes>.+)",
    r"(?!if |when)(?P<effects>.+?) (?P<plain>if|whenever) (?P<causes>.+)",
    r"(?P<plain>if|whenever) (?P<causes>.+?),(?: then)? (?P<effects>.+)",
)
def _mechanism(match: re.Match[str], slots: Slots) -> Statement:
    if part(match, "plain") and re.search(r"\d", match.string):
        raise NotAPhrase
    causes, joiner = slots.joined(match["causes"], listing=True)
    effects = slots.all_of(match["effects"], listing=True)
    guess = ""
    # "No rain or wind" may deny both.
    if joiner == "or" and _DENIAL.search(causes[0]) and not _DENIAL.search(causes[1]) and not _is_a_clause(causes[1]):
        if part(match, "whole") or part(match, "plain"):
            raise NotAPhrase
        guess = f'In "{match["causes"]}", only "{causes[0]}" is a negation.'
    return said.Mechanism(match.string, causes, joiner, effects, bool(part(match, "whole")), guess=guess)


def _is_a_clause(phrase: str) -> bool:
    return bool(re.search(rf"\b{_VERB}\b|^(?:the|it|he|she|they) \w+ ?\w+s\b", phrase, re.I))


@_CLAIMS.form(r"(?:we|i) (?:observed?|saw|see|found)(?: that)? (?P<states>.+)")
def _observed(match: re.Match[str], slots: Slots) -> Statement:
    return said.Observed(match.string, slots.all_of(match["states"]))


def read_bare_observation(sentence: str, slots: Slots) -> Statement | None:
    """A plain report such as "The pump was on", which means something only beside a mechanism."""
    body = re.sub(r"^(?:today|in fact|in reality|actually|this time|as it happened),? ", "", sentence, flags=re.I)
    try:
        return said.Observed(sentence, slots.all_of(_OPENER.sub("", body.rstrip(".!; ")), listing=True), bare=True)
    except NotAPhrase:
        return None
