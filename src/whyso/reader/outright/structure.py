"""What the sentences say of the graph: its variables, its links, what is hidden, and whether that is all."""

import re
from dataclasses import dataclass, field

from whyso.reader.lexicon import word_set
from whyso.reader.outright.links import Link, Links, Term, Terms
from whyso.reader.slots import NotAPhrase

_SCENE = word_set("""
    imagine consider picture suppose assume take given let us we you i know are is there here this these that it its a
    an the in of with and or by to as be will have has hold holds exist exists apply applies where which whose for
    self-contained closed isolated hypothetical imaginary fictional simple small complete completely entirely fully
    world system setting scenario model universe graph diagram dag network structure causal directed acyclic direct
    following follows below form presented described governed defined contains containing consists consisting includes
    conditions relationships relations links effects influences edges arrows rules facts factors variables causes
    mechanisms dependencies connections listed stated mentioned only just solely all any no without nothing else other
    further additional unmentioned unstated unlisted hidden unobserved unmeasured outside external play at matter
    matters present involved beyond also additionally moreover furthermore finally meanwhile addition next lastly turn
    confounders confounding common known told , - simplified toy cause-and-effect think than those exhaustive whole
    story say works work follow operate operates picture everything anything described describes describe given set
    up let's self contained influence relationship link effect factor variable connection about place
    here's how things envision made-up setup latent except first second third study data show shows so then
""")
_MORE = (
    r"(?:other|further|additional|unmentioned|unstated|unlisted|hidden|unobserved|unmeasured|latent|outside|external)"
)
_DENIAL = re.compile(r"\b(?:no|without|nothing)\b(?:(?!,? and (?!any )|,? there |:).)*", re.I)
_OF_OTHERS = re.compile(rf"\b(?:{_MORE}|else|beyond|except)\b", re.I)
_OF_CONFOUNDING = re.compile(rf"(?:{_MORE} )*(?:confound(?:ers|ing)(?: \w+s\b)?|common causes)", re.I)
_THAT_IS_ALL = re.compile(r"\b(?:only|solely|just|self-contained|closed|complete|exhaustive|whole)\b", re.I)
_LEFT_OPEN = re.compile(rf"\b(?:{_MORE}|except|no|without|nothing|else|confound\w+|common|beyond)\b", re.I)
_ABOUT_THE_SCENE = re.compile(
    r"\b(?:world|system|setting|scenario|model|graph|diagram|dag|following|know|structure|story)\b", re.I
)
_END_OF_A_LEAD = re.compile(r"[:,] ?|(?<= )(?:that|where|in which|is|are|graph|dag|edges|know|suppose|assume):? ", re.I)
_CONNECTIVE = re.compile(
    r"also|additionally|moreover|furthermore|finally|meanwhile|in addition|in turn|next|lastly|first|second|third|here|"
    r"so|then|further",
    re.I,
)
_A_FIGURE = re.compile(r"%|\d\.\d")
_LONGEST_LEAD = 240
_MOST_LEADS = 8
_NODES = re.compile(
    r"(?P<lead>.{0,240}?)(?:(?P<count>\d+) )?\b(?:variables|nodes|vertices)(?: are)?:? (?P<names>.+?)"
    r"(?:,? (?:and|with) (?:the )?(?:(?P<edges>\d+) )?(?:directed )?(?:edges|arrows|links)(?: are)?:? (?P<links>.+))?",
    re.I,
)
_PAIR = re.compile(r"\( ?([^(),]+?) ?, ?([^(),]+?) ?\)")
_UNSEEN = r"(?:unobserved|unmeasured|hidden|latent)"
_SHARED = rf"(?:an? |the )?(?:{_UNSEEN} (?:common causes?|confound(?:ers?|ing))|bi-?directed (?:edge|arrow)s?)"
_UNNAMED = rf"(?:an?|some) {_UNSEEN} (?:variable|factor|cause) (?:affects|influences|causes)"
_EACH_PAIR = r"(?:each of )?(?:the following|these|the)(?: variable)? pairs(?: of \w+)?"
_CONFOUNDED = re.compile(
    rf"(?:there (?:is|are|exists?) )?{_SHARED}(?: (?:exists?|(?:is|are)(?: present)?|lies?))?"
    rf"(?: (?:between|of|for|links?|connects?|affects?|affecting))?(?: {_EACH_PAIR})?:? (?P<after>.+)|"
    rf"(?:{_EACH_PAIR} (?:shares?|ha(?:s|ve)) {_SHARED}:|{_UNNAMED}) (?P<listed>.+)|"
    rf"(?:the pairs? )?(?P<before>.+?) (?:(?:each |also )?(?:share|have) {_SHARED}|are confounded(?: by {_SHARED})?)",
    re.I,
)
_BETWEEN_PAIRS = re.compile(r"[,;] ?(?:and )?(?:between )?| and between ", re.I)
_HIDDEN = re.compile(
    rf"(.+?) (?:(?:is|are) (?:{_UNSEEN}|not (?:observed|measured))|cannot be (?:observed|measured))", re.I
)


@dataclass
class Structure:
    """What one sentence says of the graph."""

    text: str
    closed: bool = False
    unconfounded: bool = False
    nodes: tuple[Term, ...] = ()
    hidden: tuple[Term, ...] = ()
    links: list[Link] = field(default_factory=list)


def read_structure(sentence: str, links: Links) -> Structure | None:
    """None unless every word of the sentence is about the graph."""
    if _A_FIGURE.search(sentence):
        return None
    body = sentence.rstrip(".!;:, ")
    scene = _scene(sentence, body)
    if scene and (
        scene.closed or scene.unconfounded or (_ABOUT_THE_SCENE.search(body) and not _is_a_link(body, links))
    ):
        return scene
    leads = [cut.end() - 1 for cut in _END_OF_A_LEAD.finditer(f" {body[:_LONGEST_LEAD]}")]
    for start in (*reversed(leads[:_MOST_LEADS]), 0):
        lead = body[:start].strip()
        if (structure := _scene(sentence, lead)) and not _holds_a_name(lead, links):
            try:
                _add(structure, body[start:].strip(), links, listing_edges="edges" in lead.lower())
                return structure
            except NotAPhrase:
                continue
    return None


def _is_a_link(words: str, links: Links) -> bool:
    try:
        return bool(links.read(words))
    except NotAPhrase:
        return False


def _holds_a_name(lead: str, links: Links) -> bool:
    """Names can be made of the scene's words, as in "A causes I, ..." and "Data, staff and time affect ..."."""
    *_, last = pieces = lead.rstrip(",").split(",")
    listed = lead.endswith(",") and len(last.split()) < 3 and not _CONNECTIVE.fullmatch(last.strip())
    return listed or any(_is_a_link(piece.strip(), links) for piece in pieces if not piece.endswith(":"))


def _scene(sentence: str, words: str) -> Structure | None:
    """Words that name no variable, and at most say that the graph is whole."""
    if not _SCENE.issuperset(re.findall(r"[\w'-]+|[^\s:]", words.lower())):
        return None
    denials, rest = _DENIAL.findall(words), _DENIAL.sub("", words)
    of_confounding = [bool(_OF_CONFOUNDING.search(denial)) for denial in denials]
    of_others = [bool(_OF_OTHERS.search(_OF_CONFOUNDING.sub("", denial))) for denial in denials]
    if _LEFT_OPEN.search(rest) or not all(map(max, of_confounding, of_others)):
        return None
    return Structure(sentence, any(of_others) or bool(_THAT_IS_ALL.search(rest)), any(of_confounding))


def _add(structure: Structure, text: str, links: Links, *, listing_edges: bool) -> None:
    if (nodes := _NODES.fullmatch(text)) and (lead := _scene(structure.text, nodes["lead"])):
        structure.closed |= lead.closed
        structure.nodes = _plain(links.terms(nodes["names"].strip("{}[]")))
        structure.links = links.read(_as_arrows(nodes["links"])) if nodes["links"] else []
        counts = (nodes["count"], len(structure.nodes)), (nodes["edges"], len(structure.links))
        if len(structure.nodes) < 2 or any(stated and stated != str(found) for stated, found in counts):
            raise NotAPhrase
    elif confounded := _CONFOUNDED.fullmatch(text):
        listing = confounded["after"] or confounded["listed"] or confounded["before"]
        pairs = _PAIR.sub(r"\1 and \2", listing.replace(") and (", "), ("))
        for pair in _BETWEEN_PAIRS.split(re.sub(r" ?<-> ?", " and ", pairs)):
            if len(terms := _plain(links.terms(pair))) != 2:
                raise NotAPhrase
            structure.links.append(Link(Terms(terms[:1], "and"), "confounded", Terms(terms[1:], "and")))
    elif hidden := _HIDDEN.fullmatch(text):
        structure.hidden = _plain(links.terms(hidden[1]))
    else:
        structure.links = links.read(_as_arrows(text) if listing_edges else text)


def _as_arrows(edges: str) -> str:
    return _PAIR.sub(r"\1 -> \2", edges.strip("{}[]"))


def _plain(listing: Terms) -> tuple[Term, ...]:
    if listing.joiner != "and" or any(term.negated for term in listing.terms):
        raise NotAPhrase
    return listing.terms
