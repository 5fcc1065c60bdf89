"""Brings the ways to say that an effect goes through something to one: "A affects C (directly and) through B"."""

import re

from whyso.reader.prose.text.wording import rewrites, rewritten

NAME = r"((?:(?!and |or )[\w']+ ){0,4}?[\w']+)"
_THROUGH = r"(?:through|via|by way of|by(?= \w+ing ))"
_RUNS = r"(?:(?:may|might|can) )?(?:(?:run|go|goe|pass|passe|flow|work|operate|come|act|travel)s?|is(?: \w+ed)?)"
_WHOLLY = r"(?:only|entirely|wholly|fully|completely|solely|all|purely|exclusively)"
_PARTLY = r"(?:partly|partially|in part)"
_PART_OF = r"(?:part|some|much|most) of"
_EFFECT = r"(?:effect|influence|impact)"
_OPENS = r"(?:^|(?<=[,;:] )|(?<=, and )|(?<=, but ))"
_ALSO = r"(?:(?:[,;] )?(?:and|with|plus) (?:there is )?|(?:^|; )there (?:is|may be|may also be) )(?:also |possibly )?a"
_WAY = r"(?:effect|path|arrow|link)"
# These tell of going together, or of going somewhere, and not of an effect.
_NO_EFFECT = (
    r"(?:predict|forecast|correlate|relate|track|reflect|mirror|follow|matche|resemble|signal|indicate|reveal|show|"
    r"enter|leave|arrive|travel|ha|doe|i|wa)s"
)

# These are all words about models, so they are spelled out before such words are passed over.
DIRECT_TOO = rewrites(
    (rf"{_ALSO} direct {_WAY}(?: too)?$", "; it affects that"),
    (
        rf"({_THROUGH} (?:\w+ ){{1,5}}?)(?:, )?(?:(?:and|but)(?: also)? "
        r"(?:directly|otherwise|in other ways|on its own|by itself)(?: too)?|among other things)$",
        r"\1and directly",
    ),
    (
        rf"(?:, )?(?:in part|partially|mostly|largely|mainly|(?:but )?not (?:just|{_WHOLLY}))(?= {_THROUGH})",
        "partly",
    ),
)
ROUTES = rewrites(
    (r"thru", "through"),
    (rf"(?:purely|wholly|exclusively)(?= {_THROUGH})", "only"),
    (
        rf"(?:on its own|by itself|in its own right)(?= (?:, )?and (?:also )?(?:{_THROUGH}|affects |influences ))",
        "directly",
    ),
    (r"(?:, )?and (?:that|this) is the only way (?:that )?it (?:affects|influences)", ", which affects"),
    (r"(directly and)(?: also)? because it \w+s", r"\1 through"),
    (rf"{_ALSO} direct {_WAY} (?:of|from) {NAME} (?:on|to)", r"; \1 affects"),
    (rf"{NAME} 's {_EFFECT} on {NAME}(?= (?:{_WHOLLY} |{_PARTLY} )?{_RUNS} )", r"the effect of \1 on \2"),
    (r"the effect of (all|part|some|much|most) of", r"\1 of the effect of"),
    (rf"{_OPENS}{NAME} {_WHOLLY} mediates (the {_EFFECT} of .+)$", r"\2 runs only through \1"),
    (
        rf"{_OPENS}{NAME} (?:{_PARTLY} mediates|mediates {_PART_OF}) (the {_EFFECT} of .+)$",
        r"\2 runs partly through \1",
    ),
    (
        rf"{_OPENS}(?:{_PART_OF} |(?=.* {_PARTLY} ))the {_EFFECT} of {NAME} on {NAME} (?:{_PARTLY} )?{_RUNS} "
        rf"(?:{_PARTLY} )?{_THROUGH}",
        r"\1 affects \2 partly through",
    ),
    (
        rf"{_OPENS}(?:all of the|the (?:whole|entire)|(?=.* {_WHOLLY} )the) {_EFFECT} of {NAME} on {NAME} "
        rf"(?:{_WHOLLY} )?{_RUNS} (?:{_WHOLLY} )?{_THROUGH}",
        r"\1 affects \2 only through",
    ),
    (
        rf"{_PART_OF} (?:that|this|it|(?:the|that|this|its) {_EFFECT}) {_RUNS} (?={_THROUGH})(\w+)",
        r"it affects that partly \1",
    ),
    (rf"the only way (?:that |in which )?((?:\w+ ){{3,12}}?)is (?={_THROUGH})(\w+)", r"\1 only \2"),
    (
        rf"(?:(?:can |does |do )?not (?:affect|influence)|ha(?:s|ve) no {_EFFECT} on|(?<=but )not) {NAME} (?:, )?"
        rf"(?:except|other than|apart from) (?={_THROUGH})(\w+)",
        r"affects \1 only \2",
    ),
    (rf"(?:, )?(?:and|plus) an indirect (?:one|{_EFFECT})(?: ,)?(?= {_THROUGH})", "directly and"),
    (rf"directly (?:, )?or(?= {_THROUGH})", "directly and"),
    (r"but leaves? ((?:\w+ ){1,4})(?:alone|untouched|unaffected|unchanged)", r"; has no effect on \1"),
    (rf"(?:there are )?(?:two|three) (?:routes|paths|pathways) (?:\w+ )?from {NAME} to {NAME} [,:]", ""),
    (r"(?:by|along|via|through|in) (?:two|three) (?:routes|paths|ways|channels)(?: only)? [,:](?: one)?", ""),
    (r"(?:, )?and (?:, )?(?:through it|through that|via it|thereby)(?: ,)?", ", which affects"),
    (r"(?<=[,:] )one on|(?<=and )(?:one|another|the other) on", ""),
    (
        r"(?:, )?(?:but|though|yet) not (?!directly)(\w+(?: (?!directly|itself)\w+){0,3})(?: directly| itself)?$",
        r"; has no effect on \1",
    ),
    (r"(?:, (?:but |with )?|but |with )no (?:direct )?(?:effect|influence) on", "; has no effect on"),
    (r", not (?!directly|just |only )(\w+)", r"; has no effect on \1"),
    (r"(?:, )?(?:but |and |though )?not directly(?= [,;]|$)", ""),
)
# Whatever the verb, what is done "only by heating it" or "both directly and through" something is an effect.
ANY_VERB = rewrites(
    (
        rf"^((?:\w+ ){{1,3}}?)(?!{_NO_EFFECT} )[a-z]+[^su ]s (?!to |with |from |in |at ){NAME} (?:, )?"
        rf"((?:{_WHOLLY}|(?:both )?directly and(?: also)?) {_THROUGH})",
        r"\1affects \2 \3",
    ),
)


_NO_OTHER_WAY = re.compile(
    rf"\b(?:(?:{_WHOLLY}|whole|entire|except|other than|apart from)(?: [\w']+){{0,9}} (?:{_THROUGH}|mediates)|"
    rf"{_WHOLLY} because|only (?:way|route|path)|(?:no|any) other (?:way|route|path)s?|"
    r"nothing else(?![\w ]* (?:both|the two|confounds))|no direct|not directly)\b"
)


def rules_out_other_ways(line: str) -> bool:
    return bool(_NO_OTHER_WAY.search(line))


def states_a_route(line: str) -> bool:
    """As "The effect of A on C runs only through B" does, where "We want the effect of A on C" states nothing."""
    return " affects " not in line and " affects " in rewritten(line, ROUTES)
