"""Reads the words round a graph's edges: that it is whole, and that nothing is confounded."""

import re
from dataclasses import dataclass, field

from whyso.reader.lexicon import word_set
from whyso.reader.phrases import stem
from whyso.reader.prose import vocabulary
from whyso.reader.prose.structure.verbs import HIDDEN, LINKS
from whyso.reader.prose.text.wording import rewrites, rewritten
from whyso.reader.prose.vocabulary import stems

# Words for talking about a causal model, as against what is in it.
_ABOUT_THE_MODEL = stems("""
    graph dag diagram model world system structure picture story scenario setting setup universe network chain truth
    link edge arrow node variable factor cause effect influence relationship relation tie connection dependency
    dependence path route pathway rule fact condition force thing list set way assumption mechanism note exercise
    problem puzzle question data information background context example follow below above direct directed causal
    causally complete full whole entire exhaustive closed contained self hypothetical imaginary fictional toy made
    invented simple small little tiny simplified true agreed known given stated listed mentioned unmentioned unlisted
    omitted further other else more additional extra remaining outside external beyond besides apart aside nothing no
    none not non never without imagine suppose assume consider pretend say take think let use treat accept agree know
    believe exist matter apply operate act play work go involve relevant contain consist comprise hold include leave
    ignore describe enter count part role sum account everything two three four five six seven eight nine ten eleven
    twelve thirteen fourteen fifteen sixteen seventeen eighteen nineteen twenty first second next last lastly binary
    draw show look like goes run make stop end add present miss affect connect interfere intervene come happen party
    side expert team consensus our draft anywhere whatsoever whatever strictly sealed isolated land place sketch map
    wiring overview summary quick thought experiment homework exam class course textbook lecture here cover exhaust
    exactly anything common confounder observed logged recorded measured single sole specify define get need worry
    understand measure observe feature lie lurk hide rest unstated study nobody left lot description drawn mapped
    wired linked related connected arranged arc label labelled named  shown obey otherwise unconnected
    independent unrelated mediation mediator total altogether namely plus bear interest concern simplicity sake
    purpose brief short specifically precisely concretely detail addition furthermore moreover additionally according
    channel hand sit speak causation causality done written
""")
_PICTURE = r"(?:graph|dag|diagram|model|map|network)"
_MODEL_NOUN = re.compile(
    rf"\b(?:{_PICTURE}|{LINKS}|world|system|structure|picture|story|scenario|setting|setup|universe|nodes?|"
    r"variables?|factors?|causes|follows|rules?|facts|unconnected)\b"
)
# "A sales model", "the firm's full causal map": the word says only what the model is of.
_TOPIC = re.compile(rf"\b(an?|the|our|my|this) \w+(?: 's)?(?=(?: (?:full|complete|causal))* {_PICTURE}\b)")
_OTHER = r"(?:others?|further|more|additional|omitted|unmentioned|unlisted|extra|outside|external)"
_WHOLE = r"(?:only|complete|full|whole|entire|exhaustive|closed|all|everything|sole)"
_CLOSES = re.compile(
    rf"\b(?:{_WHOLE}|nothing|else|no (?:\w+ )?{_OTHER}|self contained|just|solely|that is (?:it|the lot)|sealed)\b"
)
_SOMETHING_MORE = re.compile(rf"\b(?:{_OTHER}|else|hidden|confound(?:ers?|ing|ed)|missing|left out)\b")
_RULES_OUT = re.compile(r"\b(?:no|not|nothing|nobody|none|never|without|ignor\w+|only|sole|aside|one more)\b")
_NOT_WHOLE = re.compile(rf"\b(?:not|never|non) (?:\w+ ){{0,2}}(?:{_WHOLE}|know|assume|rule|say)\b")
_SOME_UNSEEN = re.compile(r"\b(?:they|it|these|those|some) \w+ (?:not|never) (?:\w+ )?(?:measur|observ|record|logg)")
_EXCEPT = r"(?:except(?: for)?|but(?: for)?|apart from|aside from|other than|besides|save(?: for)?)"
_EVERYTHING = r"(?:all|every|everything)(?: \w+){0,2}?"
_ARE_SEEN = r"(?:is|are|was|were) (?:observed|measured|recorded)"
_ALL_BUT = rewrites(
    (rf"{_EVERYTHING} {_ARE_SEEN} (?:, )?{_EXCEPT} ((?:\w+ ){{0,3}}\w+)$", r"\1 is unobserved"),
    (rf"{_EVERYTHING} {_EXCEPT} ((?:\w+ ){{1,4}}){_ARE_SEEN}", r"\1 is unobserved"),
    (r"and nothing (?:more|else) :", "only :"),
)
_SUPPOSES = re.compile(r"(?:suppose|assume|imagine|say|pretend|we know|consider)\b")

_CONFOUNDING = rf"(?:confound\w*|common causes?|shared causes?|{HIDDEN}(?: \w+)?|back ?doors?)"
_AFTER_A_MARK = r"(?:^|(?<=[,;:(] ))"
_CLAUSE_START = rf"(?:{_AFTER_A_MARK}|(?<=and )|(?<=but )|(?<=with ))"
_WORD = r"(?:(?![,;:()](?: |$)|->)\S+(?: |$))"
_NOTHING_CONFOUNDS = (
    rf"no (?:\w+ ){{0,2}}?{_CONFOUNDING}",
    r"without (?:any )?confound(?:ing|ers)",
    rf"nothing (?:'s )?(?:\w+ ){{0,2}}?(?:{_CONFOUNDING}|(?:affects|influences|drives|causes) (?:both|the two))",
    r"(?:it|this|that|which)? ?is the (?:only|sole|one) "
    r"(?:confounder|common cause|thing (?:that )?(?:affects|affecting|influencing) both)(?! of| between)",
    r"(?:all|every|everything|both)(?: \w+){0,2} (?:is|are) (?:observed|measured)",
    "(?:all |everything (?:is )?)?unconfounded",
    r"(?:the )?(?:only|sole) confounder$",
)
_UNCONFOUNDED = (
    re.compile(
        rf"{_AFTER_A_MARK}(?:and )?{_WORD}{{1,9}}?(?:(?:share|have) no (?:\w+ ){{0,2}}?(?:causes?|confounders?)|"
        rf"(?:is|are) (?:not confounded|unconfounded))(?: |$){_WORD}*"
    ),
    re.compile(
        rf"{_CLAUSE_START}(?:(?:assume|assuming|suppose|with|and|there (?:is|are)|we have|that) )*"
        rf"(?:{'|'.join(_NOTHING_CONFOUNDS)})(?: |$){_WORD}*"
    ),
)
# An effect that is not stated is not drawn, so these add nothing.
_NO_OTHER_WAY = re.compile(
    rf"{_CLAUSE_START}(?:and )?(?:(?!and |but ){_WORD}){{0,5}}?(?:(?:has|have) no|(?<=neither )has any) other {_WORD}*|"
    rf"(?:(?:{_AFTER_A_MARK}|and |but )(?:(?!and |but ){_WORD}){{0,9}}?)?(?:in|by) no other (?:way|route|path)|"
    rf"(?:and|but) (?:it )?(?:can|does|do) not (?:(?!and |but ){_WORD}){{1,5}}?any other way|"
    rf"(?:and |assume )?(?:nothing|nobody) else (?:affects|influences|causes|drives|links|connects|does|has) ?{_WORD}*|"
    rf"{_AFTER_A_MARK}{_WORD}{{1,4}}?do(?:es)? not (?:matter|act) (?:in )?any other way|"
    rf"^{_WORD}{{1,3}}?and {_WORD}{{1,3}}?have no other (?:connection|link|tie|relation)s?$|"
    r"(?:and |but )?neither (?:one |of (?:them|these|those|the two) )?(?:directly )?"
    r"(?:affects|causes|influences|has (?:an|any) (?:effect|influence|bearing) on) the other(?: and)?|"
    r"(?<=[,;] )(?:and |with |but )?(?:there is )?no direct (?:effect|path|link|arrow)$|"
    r", which have (?:no (?:link|connection) (?:to|with)|nothing to do with) (?:each other|one another)$|"
    r"(?:in (?:\w+ ){1,3})?they have no (?:link|connection)s?(?: and no (?:common|shared) causes?)?|"
    r"(?:and )?(?:they|the two) do not (?:affect|cause|influence) each other"
)
_ASIDES = re.compile(
    r" , (?:the (?:only|sole) confounder|randomly \w+|\w+ at random) ,|"
    r"(?: , where the bidirected | (?:standing|which stands) for an? ).*|"
    r" , where (?P<term>\w+) (?:means|stands for|denotes|is short for) (?:\w+ ){0,3}(?P=term)(?: \w+){0,2}$|"
    r" [,;] (?:but |and |though )?neither (?:one )?(?:is enough|suffices|does) (?:alone|on its own|by itself)$|"
    r"(?<=confounder) \( [\w ]+ \)(?= \w+s between)|"
    r"\( [\w ]+ (?:or|vs|/) [\w ]+ \)"  # the states of a variable
)
_PARTS = re.compile(r"(?:^| )(?=[,;()] |and (?:that|there|these|those|no|nothing|nobody) |with no(?:thing)? )")
# "Both act on it" is made of words for the model, and yet states an edge.
_PRONOUN_CLAUSE = re.compile(
    r"(?:and )?(?:each|both|they|these|those|which|it|that|all)(?: of \w+)?(?: two)?(?: \w+ly| also)? "
    r"(?!binary|observed|measured)\w+(?: on| into)?(?: \w+)?"
)
_AFFECTS_A_PRONOUN = re.compile(r"\b(?:affects?|influences?|drives?|causes?|on) (?:both|it|them|each|the two)\b")
_SETS_THE_SCENE = re.compile(
    r"(?:in|at|for|on|within|across|among|according to|under|as far as|from|behind|inside|throughout) |\w+ly enough$"
)
_TWO_ADJECTIVES = re.compile(r"^(in (?:this|an?|our) (?:imaginary|hypothetical|fictional|simple|small|closed|toy)) ,")
_LEADS_IN = word_set("""
    that which where is are suppose assume imagine say pretend know consider chain graph dag edges arrows links and but
    also now here so then finally with of only obey plus namely path has have contains
""")


@dataclass
class Frame:
    closed: bool = False
    unconfounded: bool = False
    hidden: list[str] = field(default_factory=list)
    pairs: list[tuple[str, str]] = field(default_factory=list)  # that share a hidden cause
    excepted: list[str] = field(default_factory=list)  # "age" in "nothing else affects it but age"
    only_seen: str = ""  # "age and diet" in "only age and diet are observed"
    nodes: list[str] = field(default_factory=list)
    rows_give: str = ""  # "effects" or "causes", where this is the heading of rows such as "A: B, C"


def is_frame(text: str) -> bool:
    """Whether these words speak only of the model, and do not say that there is more to it."""
    if _NOT_WHOLE.search(text) or _SOME_UNSEEN.search(text):
        return False
    if _SOMETHING_MORE.search(text) and not _RULES_OUT.search(text):
        return False
    return all(map(is_model_word, _TOPIC.sub(r"\1", text).split()))


def names_the_model(text: str) -> bool:
    return bool(_MODEL_NOUN.search(text))


def is_model_word(word: str) -> bool:
    return (
        (vocabulary.is_function(word) and not word.isupper() and word not in ("->", "<-", "<->") and word[0] != "#")
        or stem(word) in _ABOUT_THE_MODEL
        or word.isdigit()
        or (vocabulary.is_unit(word) and vocabulary.is_plural(word))
    )


def is_remark(text: str, frame: Frame) -> bool:
    """Whether part of a sentence is about the model, and no name such as "the system". Notes if it closes the model."""
    words = text.split()
    if not is_frame(text):
        return False
    if all(map(vocabulary.is_function, words)):
        remark = True
    elif len(words) == 1:
        remark = text.endswith("ly")
    elif len(words) == 2 and words[0] in ("the", "a", "an"):
        remark = words[1] in ("graph", "dag", "diagram")
    else:
        remark = bool(_CLOSES.search(text) or _MODEL_NOUN.search(text) or _SUPPOSES.match(text))
    if remark:
        note_closure(text, frame)
    return remark


def note_closure(text: str, frame: Frame) -> None:
    frame.closed |= bool(_CLOSES.search(text))


def without_opening(text: str, frame: Frame) -> str:
    """A subject, without the words that lead up to it: "In this town, suppose that rain" gives "rain"."""
    text = _TWO_ADJECTIVES.sub(r"\1", text)
    while opening := re.match(r"(.*?) ?(?<!\S)([,:;])(?: |$)", text):
        part = opening[1]
        if not _is_an_opening(part, opening[2]) and not is_remark(part, frame):
            break
        note_closure(part, frame)
        text = text[opening.end() :]
    words = text.split()
    for end in range(len(words), 0, -1) if text not in ("that", "which") else ():
        if _leads_in(words[:end], words[end:]):
            note_closure(" ".join(words[:end]), frame)
            return " ".join(words[end:])
    return text


def _is_an_opening(part: str, mark: str) -> bool:
    """Before a comma, "the system" or "data" may be the first of several subjects."""
    if mark == ":" or _SETS_THE_SCENE.match(part):
        return True
    may_be_a_name = re.fullmatch(r"(?:the|an?) .*|(?!first|second|next|furthermore|moreover)\w+", part)
    return is_frame(part) and (mark == ";" or not may_be_a_name)


def _leads_in(lead: list[str], rest: list[str]) -> bool:
    """ "The model consists of" leads in, and "the state of" and "each of" do not."""
    text = " ".join(lead)
    if lead[-1] == "of" and not re.search(r"\b(?:consist|made|compos)", text):
        return False
    if lead[-1] == "and" and len(lead) > 1 and rest:
        return False
    return lead[-1] in _LEADS_IN and is_frame(text)


def without_denials(line: str, frame: Frame) -> str:
    """The line, less its clauses on what is not there."""
    line = rewritten(line, _ALL_BUT)
    line = _NO_OTHER_WAY.sub(lambda found: _denied(found[0], frame, of_confounding=False), line).strip()
    for pattern in _UNCONFOUNDED:
        line = pattern.sub(lambda found: _denied(found[0], frame, of_confounding=True), line)
    return " ".join(_ASIDES.sub(" ", line).split())


def _denied(clause: str, frame: Frame, *, of_confounding: bool) -> str:
    frame.excepted += re.findall(rf"\bno(?:thing)? .*? {_EXCEPT} (.+)", clause)
    frame.unconfounded |= of_confounding and not re.search(r"\b(?:other|else)\b", clause)
    frame.closed |= bool(re.search(r"\b(?:links|effects|arrows|edges|influences|relationships)\b", clause))
    return " "


def without_remarks(line: str, frame: Frame) -> str:
    """The line, less its clauses on the model as a whole."""
    kept = []
    for part in _PARTS.split(" ".join(line.split())):
        bare = re.sub(r"^(?:[,;()] ?)+", "", part)
        states_an_edge = (_PRONOUN_CLAUSE.fullmatch(bare) and not _CLOSES.search(bare)) or _AFFECTS_A_PRONOUN.search(
            bare
        )
        if states_an_edge or not is_remark(bare, frame):
            kept.append(part.replace("(", ",").replace(")", ","))
    return re.sub(r"(?:(?:^| )(?:[,;:)]|and|with|but|where))+$|^(?:[,;:] )+", "", " ".join(" ".join(kept).split()))
