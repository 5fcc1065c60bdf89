"""Reads the words round a graph's edges: that it is whole, that nothing is confounded, and what is hidden."""

import re
from dataclasses import dataclass, field

from whyso.reader.phrases import stem
from whyso.reader.prose import vocabulary
from whyso.reader.prose.vocabulary import stems

HIDDEN = r"(?:unobserved|unobservable|unmeasured|unmeasurable|unrecorded|unseen|hidden|latent|untracked|unlogged)"

# Words for talking about a causal model, as against what is in it.
_ABOUT_THE_MODEL = stems("""
    graph dag diagram model world system structure picture story scenario setting setup universe network chain truth
    link edge arrow node variable factor cause effect influence relationship relation tie connection dependency
    dependence path route pathway rule fact condition force thing list set way assumption mechanism note exercise
    problem puzzle question data information background context example follow below above direct directed causal
    causally complete full whole entire exhaustive closed contained self hypothetical imaginary fictional toy made
    invented simple small little tiny simplified true agreed known given stated listed mentioned unmentioned unlisted
    omitted further other else more additional extra remaining outside external beyond besides apart aside nothing no
    none not non never without imagine suppose assume consider pretend say take picture think let use treat accept agree
    know believe exist matter apply operate act play work go involve relevant contain consist comprise hold include
    leave ignore describe enter count part role sum account everything two three four five six seven eight nine ten
    eleven twelve thirteen fourteen fifteen sixteen seventeen eighteen nineteen twenty first second next last lastly
    binary draw show look like goes run make stop end add present miss affect connect interfere intervene come happen
    party side expert team consensus our draft anywhere whatsoever whatever strictly sealed isolated land place
    sketch map wiring overview summary quick thought experiment homework exam class course textbook lecture here
    cover exhaust exactly anything common confounder binary observed logged recorded measured single sole specify define get need worry understand measure observe feature lie lurk hide rest unstated study
""")
_CLOSES = re.compile(
    r"\b(?:only|nothing|else|no (?:\w+ )?(?:other|others|further|more|additional|omitted|unmentioned|extra|outside)|"
    r"complete|full|whole|entire|exhaustive|closed|self contained|all|everything|just|solely|sole|that is it|sealed)\b"
)
_MODEL_NOUN = re.compile(
    r"\b(?:graph|dag|diagram|model|world|system|structure|picture|story|scenario|setting|setup|universe|chain|links?|"
    r"edges?|arrows?|nodes?|variables?|factors?|causes|effects|influences|relationships?|follows|rules?|facts)\b"
)
_CONFOUNDING = rf"(?:confound\w*|common causes?|shared causes?|{HIDDEN}(?: \w+)?|back ?doors?)"
_START = r"(?:^|(?<=[,;:(] )|(?<=and )|(?<=but )|(?<=with ))"
_CLAUSE = r"(?:(?![,;:()] |[,;:()]$|->)\S+(?: |$))"
_UNCONFOUNDED = re.compile(
    rf"{_START}(?:(?:assume|assuming|suppose|with|and|there (?:is|are)|we have|that) )*(?:"
    rf"no (?:\w+ ){{0,2}}?{_CONFOUNDING}|nothing (?:\w+ ){{0,2}}?(?:{_CONFOUNDING}|(?:affects|influences|drives|causes) (?:both|the two))|"
    rf"(?:it|this|that|which)? ?is the (?:only|sole|one) (?:confounder|common cause|thing (?:that )?(?:affects|affecting|influencing) both)(?! of| between)|"
    rf"(?:all|every|everything|both)(?: \w+){{0,2}} (?:is|are) (?:observed|measured)|unconfounded"
    rf")(?: |$){_CLAUSE}*"
)
_SHARE_NOTHING = re.compile(
    rf"(?:^|(?<=[,;:(] ))(?:and )?{_CLAUSE}{{1,9}}?(?:(?:share|have) no (?:\w+ ){{0,2}}?(?:causes?|confounders?)|(?:is|are) (?:not confounded|unconfounded)){_CLAUSE.join(('(?: |$)', '*'))}"
)
_NO_OTHER_WAY = re.compile(
    rf"(?:^|(?<=[,;:(] )|(?<=and )|(?<=but ))(?:and )?(?:(?!and |but ){_CLAUSE}){{0,5}}?(?:has|have) no other {_CLAUSE}*|"
    rf"(?:^|(?<=[,;:(] )){_CLAUSE}{{1,9}}?(?:in|by) no other (?:way|route|path)|(?:and |but )?(?:in|by) no other (?:way|route|path)|"
    rf"(?:and )?nothing else (?:affects|influences|causes|drives|links|connects|does) ?{_CLAUSE}*|"
    r"(?:and )?(?:neither (?:one )?(?:affects|causes|influences) the other|(?:they|the two) do not (?:affect|cause|influence) each other)"
)
_MEASURE = r"(?:measur|observ|record|track|log|see|captur|collect|quantif)\w*"
_NOT_MEASURED = (
    rf"(?:{HIDDEN}|unknown|(?:not|never|nobody|no way|no means|impossible)(?: (?!which)\w+){{0,3}}? {_MEASURE}(?: it| directly| here)?|"
    r"(?:no|lack|lacks) (?:data|records?|measure|measurements?)(?: (?:on|of|for|about))?|not in (?:the|our|my) \w+)"
)
_RELATIVE = re.compile(
    rf"[,(] (?:(?:which|whom?|there|that|on|for|of|about|but|something|sadly|we|i|is|are|was|were|goes|went|has|have|been|do|does|did|can|could|remains|stays|also|an?|the latter|it) )*{_NOT_MEASURED}(?: variable| factor)?(?: [,)]|(?= ;)|$)|"
    rf"(?:that |which )?(?:we|i|nobody) (?:(?:do|did|can|could|have) )?(?:not |never )?(?<!we )(?<!i )(?<!can ){_MEASURE}"
)
_SAID_HIDDEN = re.compile(
    rf"(?:^|(?<=[,;:(] )|(?<=with )|(?<=where )|(?<=but ))(?:(?:and|with|where|but|only|note that|assume|suppose) )*(?:"
    rf"(?P<before>(?:(?!with |where |which |that |an? )[\w']+ ){{1,7}}?)(?:(?:is|are|was|were|goes|go|went|being|remains|stays|itself|can|could|has|have|left) )*"
    rf"(?:{HIDDEN}|(?:not|never)(?: \w+)? {_MEASURE})(?: variable| factor)?|"
    rf"(?:(?:we|i|there) )?(?:(?:do|did|can|could|have|is|are) )?(?:(?:not|never|nobody)(?: has| can)? {_MEASURE}|no (?:data|records?|measurements?) (?:on|of|for|about)|no way (?:of|to) {_MEASURE}) (?P<after>[\w' ]+?)|"
    rf"(?:an? )?{HIDDEN}(?: variables?)? :? ?(?P<letter>\w+)(?= with | where |$)"
    rf")(?= [,;)]|$| with | where | and (?:there|no|nothing|that) )"
)
_SHARED = rf"(?:{HIDDEN} (?:\w+ )?(?:causes?|confound\w+|variables?|factors?)|confounded|confounding|bidirected)"
_NAMED_PAIR = re.compile(r"(?<!\S)(\w+) (?:,|and|with|-|<->) (\w+)(?!\S)")
_NODES = re.compile(r"(?<!\S)[A-Z]\d?(?: (?:, and|,|and|to|through|-) [A-Z]\d?)+(?!\S)")


@dataclass
class Frame:
    closed: bool = False
    unconfounded: bool = False
    hidden: list[str] = field(default_factory=list)
    pairs: list[tuple[str, str]] = field(default_factory=list)  # that share a hidden cause
    nodes: list[str] = field(default_factory=list)


def is_frame(text: str) -> bool:
    return all(
        (
            (vocabulary.is_function(word) and word.islower())
            or word in ",;:()"
            or stem(word) in _ABOUT_THE_MODEL
            or word.isdigit()
            or (vocabulary.is_unit(word) and vocabulary.is_plural(word))
        )
        for word in text.split()
    )


def is_remark(text: str, frame: Frame) -> bool:
    """Whether these words only speak of the model. If they say that it is whole, that is noted."""
    words = text.split()
    if not is_frame(text) or (len(words) == 1 and not vocabulary.is_function(text) and not text.endswith("ly")):
        return False
    plainly = _CLOSES.search(text) or _MODEL_NOUN.search(text) or all(map(vocabulary.is_function, words))
    if (
        not plainly
        and len(words) > 1
        and not re.match(r"(?:suppose|assume|imagine|say|pretend|we know|consider)\b", text)
    ):
        return False
    if len(words) == 2 and words[0] in ("the", "a", "an") and words[1] not in ("graph", "dag", "diagram"):
        return False
    frame.closed |= bool(_CLOSES.search(text))
    return True


def without_opening(text: str, frame: Frame) -> str:
    """A sentence's first subject, without the words that lead up to it."""
    parts = re.split(r"(?:^| )[,:;](?: |$)", text)
    while len(parts) > 1 and (not parts[0] or is_remark(parts[0], frame) or _sets_the_scene(parts[0], text)):
        frame.closed |= bool(_CLOSES.search(parts[0]))
        parts.pop(0)
    text = " , ".join(parts)
    lead = re.match(
        r"(?:(?:\S+ )*(?:that|which|where|is|are|suppose|assume|imagine|say|pretend|know|consider|chain|graph|dag|edges|and|but|also|now|here|so|then|finally|with)(?: |$))",
        text,
    )
    while lead and not is_frame(lead[0]):
        lead = lead.re.match(text[: max(len(lead[0].rstrip()) - 1, 0)].rpartition(" ")[0] + " ")
    if lead and text.strip() not in ("that", "which"):
        frame.closed |= bool(_CLOSES.search(lead[0]))
        return text[lead.end() :]
    return text


def _sets_the_scene(part: str, text: str) -> bool:
    fronted = re.match(r"(?:in|at|for|on|within|across|among|according to|under|as far as|from) ", part)
    return bool(fronted) or text.startswith(f"{part} :") or f" {part} :" in text


def without_frame(line: str, frame: Frame) -> str:
    """The line, less what it says about the model as a whole. That goes into `frame`."""
    for pattern in (_NO_OTHER_WAY, _SHARE_NOTHING, _UNCONFOUNDED):
        for found in pattern.finditer(line):
            frame.unconfounded |= pattern is not _NO_OTHER_WAY and "other" not in found[0] and "else" not in found[0]
            frame.closed |= bool(re.search(r"\b(?:links|effects|arrows|edges|influences|relationships)\b", found[0]))
        line = pattern.sub(" ", line)
    line = re.sub(r"\b(?:on|over|with|of|among) (?:the )?(?:\w+ )?(?:variables|nodes) (?=[A-Z]\b)", "over ", line)
    line = re.sub(
        r" , (?:the (?:only|sole) confounder|(?:randomly \w+|\w+ at random)) ,| , where the bidirected .*", "", line
    )
    line = _without_pairs(" ".join(line.split()), frame)
    line = re.sub(rf"\b({HIDDEN}) (?:variable|factor|cause|confounder|trait) , ((?:\w+ ){{1,3}}),", r"\1 \2", line)
    line = re.sub(r"((?:variable|factor) , (?:\w+ ){1,3}),", r"\1", line)
    line = re.sub(
        rf"(?:is|are) (?:{HIDDEN}|not {_MEASURE}) (?:and|but) (?!there|no|nothing|that)",
        "UNSEEN ",
        _RELATIVE.sub(" UNSEEN ", line),
    )
    line = _SAID_HIDDEN.sub(lambda found: _hide(found, frame), " ".join(line.split()))
    line = re.sub(r"\( (?:[\w ]+ (?:or|vs|/) [\w ]+|[\w ]+ / [\w ]+) \)", "", line)
    kept = []
    for part in re.split(
        r"(?:^| )(?=[,;()] |and (?:that|there|these|those|no|nothing) |with no(?:thing)? )", " ".join(line.split())
    ):
        bare = re.sub(r"^(?:[,;()] ?)+", "", part)
        if (
            (
                re.fullmatch(
                    r"(?:and )?(?:each|both|they|these|those|which|it|that|all)(?: of \w+)?(?: two)?(?: \w+ly| also)? \w+(?: on| into)?(?: \w+)?",
                    bare,
                )
                and not _CLOSES.search(bare)
            )
            or re.search(r"\b(?:affects?|influences?|drives?|causes?|on) (?:both|it|them|each)\b", bare)
            or not is_remark(bare, frame)
        ):
            kept.append(part.replace("(", ",").replace(")", ","))
    line = re.sub(r"(?:(?:^| )(?:[,;:)]|and|with|but|where))+$|^(?:[,;:] )+", "", " ".join(" ".join(kept).split()))
    if not re.search(r"->|<-|\bfrom [A-Z]", line) and len(_NODES.findall(line)) == 1 and is_frame(_NODES.sub("", line)):
        frame.nodes += [name for listing in _NODES.findall(line) for name in _letters(listing)]
        return _NODES.sub("", line)
    return line


def _letters(listing: str) -> list[str]:
    names = re.findall(r"[A-Z]\d?", listing)
    if re.fullmatch(r"[A-Z] (?:to|through|-) [A-Z]", listing):
        return [chr(code) for code in range(ord(names[0]), ord(names[1]) + 1)]
    return names


def _hide(found: re.Match[str], frame: Frame) -> str:
    names = (found["before"] or found["after"] or found["letter"]).strip()
    if re.search(r"\b(?:affects?|influences?|causes?|drives?|by|on|share|between|no|nothing)\b", names):
        return found[0]
    frame.hidden.append(names)
    return " "


def _without_pairs(line: str, frame: Frame) -> str:
    """Takes out a statement that pairs of variables share hidden causes."""
    if not (said := re.search(_SHARED, line)):
        return line
    cut = max(
        *(
            line.rfind(joint, 0, said.start())
            for joint in (" ; ", *(" , with ", " , and ", " , plus ") * ("->" in line))
        ),
        0,
    )
    before, statement = line[:cut], line[cut:]
    if "->" in statement:
        return line
    if len(re.findall(r"\b[A-Z]\d?\b", statement)) > 1:
        pairs = _NAMED_PAIR.findall(
            re.sub(r"\b[a-z]{2,} (?:,|and|with) ", " ", re.sub(r" , and | ; and ", " ; ", statement))
        )
        rest = re.sub(r"\b[A-Z]\d?\b|-", "", statement)
        if 2 * len(pairs) != len(re.findall(r"\b[A-Z]\d?\b", statement)) or not _only_says_so(rest):
            return line
    elif found := re.search(
        r"^(?:; )?([\w' ]+?) and ([\w' ]+?) (?:also )?(?:share|have|are (?=confounded))|(?:between|(?<=cause )of|(?<=confounder )of) ([\w' ]+?) and ([\w' ]+)$",
        statement.strip(),
    ):
        if not _only_says_so(statement.replace(found[0], "")):
            return line
        pairs = [(found[1] or found[3], found[2] or found[4])]
    else:
        return line
    frame.pairs += pairs
    return before


def _only_says_so(text: str) -> bool:
    rest = re.sub(
        rf"{_SHARED}|\b(?:pairs?|pairwise|shares?|joins?|confound\w*|couples?|plus|another|common|spans?|sits?|behind|{HIDDEN})\b",
        "",
        text,
    )
    return is_frame(rest) and not re.search(r"\b(?:no|not|nothing)\b", text)
