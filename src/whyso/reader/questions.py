"""The forms of sentence that ask something."""

import re
from dataclasses import replace

from whyso.reader.patterns import Patterns, part
from whyso.reader.slots import PROBABILITY, NotAPhrase, Slots
from whyso.reader.statements import Kind, Question

_QUESTIONS: Patterns[Question] = Patterns()

_LEAD = re.compile(r"(?:for|among|given(?: that)?|if we (?:only )?look (?:only )?at|looking at) (.+?), (.+)", re.I)
_UP = r"more|larger|higher|greater|bigger|increases?|raises?|rises?|go up|positively|positive"
_DOWN = r"less|smaller|lower|lowers|decreases?|reduces?|falls?|drops?|go down|negatively|negative"
_WAY = rf"(?P<way>{_UP}|{_DOWN})"
_LIKELY = r"(?:likely|probable|common)"
_CHANCE_OF = (
    rf"(?:the |their )?(?:overall |marginal |joint |conditional )?{PROBABILITY} (?:of(?: observing| seeing)?|that)"
)
_SEEING = r"(?:when observing|(?:when|if) we (?:observe|see)|given(?: that)?|when|among|for|on|in|(?=with(?:out)? ))\b"
_THAN = rf"(?: than (?:{_SEEING} ?)?(?P<instead>.+))?"
_LEARNING = r"(?:observing|seeing|knowing|learning|finding)(?: of| that| about)?"
_WHAT_IS = r"(?:what(?: is|'s| was)|compute|calculate|find)"
_AUXILIARY = r"(?:will|would|does|do|did)"
_INSTEAD = r"(?:,? (?:instead of|rather than) (?P<instead>.+))?"
_ADJUST = r"(?:adjust(?:ing)?|control(?:ling)?) for"
_EFFECT_OF = r"effect of (?P<cause>.+?) on (?:the (?:probability|chance|risk) of )?(?P<effect>.+?)"
_AFFECT = rf"(?:{_WAY} affect|have an? (?P<sign>positive|negative) (?:causal )?effect on)"
_AMONG = r"(?:,? (?:among|given(?: that)?) (?P<given>.+)| overall| on average)?"
_THE_REST = re.compile(
    r"not|otherwise|(?:it|they) (?:is|are|does|do)(?: not|n't)|(?:the )?(?:others|rest)|without(?: it)?|"
    r"(?:its|their|the) (?:complement|opposite|absence|negation|alternative)",
    re.I,
)
_TO_LEARN = r"to (?:understand|estimate|learn) how (?P<cause>.+) affects (?P<effect>.+)"
_METHOD = r"(?:the )?method "
_ESTIMATE = r"(?:estimate|find|measure|identify|get an unbiased estimate of)"
_TOTAL = r"(?:the )?(?:average |total |causal |treatment |overall )*"


def read_question(sentence: str, slots: Slots) -> Question | None:
    body = re.sub(r"^(?:so|then|now|overall),? ", "", sentence.rstrip("?.! "), flags=re.I)
    if question := _QUESTIONS.read(body, slots):
        return replace(question, text=sentence)
    if (lead := _LEAD.fullmatch(body)) and (question := _QUESTIONS.read(lead[2], slots)):
        try:
            return replace(question, text=sentence, given=slots.conditions(lead[1]) + question.given)
        except NotAPhrase:
            return None
    return None


def _direction(match: re.Match[str]) -> int:
    way = part(match, "way") or part(match, "sign")
    return 0 if not way else 1 if re.fullmatch(_UP, way, re.I) else -1


def _question(match: re.Match[str], slots: Slots, kind: Kind, *, by_name: bool = False) -> Question:
    return Question(
        match.string,
        kind,
        effect=(slots.outcome(match["effect"]),),
        cause=(slots.one(match["cause"]),),
        instead=slots.all_of(part(match, "instead")),
        given=slots.conditions(part(match, "given")),
        through=slots.names(part(match, "through")),
        direction=_direction(match),
        by_name=by_name,
        wants_number=bool(re.match(_WHAT_IS, match.string, re.I)),
    )


@_QUESTIONS.form(
    rf"(?:is|are) {_CHANCE_OF} (?P<effect>.+?) {_WAY} {_SEEING} ?(?P<cause>.+?){_THAN}",
    rf"(?:is|are) (?P<effect>.+?) {_WAY} {_LIKELY} {_SEEING} ?(?P<cause>.+?){_THAN}",
    rf"(?:does|do) {_CHANCE_OF} (?P<effect>.+?) {_WAY} {_SEEING} ?(?P<cause>.+)",
    rf"{_AUXILIARY} {_LEARNING} (?P<cause>.+?) make (?P<effect>.+?) {_WAY} {_LIKELY}",
    rf"{_AUXILIARY} {_LEARNING} (?P<cause>.+?) {_WAY} {_CHANCE_OF} (?P<effect>.+)",
    rf"(?:is|are) (?P<cause>.+?) {_WAY} {_LIKELY} to (?P<effect>.+?)(?: than (?P<instead>.+))?",
    rf"(?:is|are) (?P<cause>.+?) {_WAY} {_LIKELY} than (?P<instead>.+?) to (?P<effect>(?:be|get|have|develop) .+)",
    rf"(?:is|are) (?P<cause>.+?) {_WAY} (?:correlated|associated) with (?P<effect>.+)",
    rf"are (?P<cause>.+?) and (?P<effect>.+?) {_WAY} (?:correlated|associated)",
)
def _association(match: re.Match[str], slots: Slots) -> Question:
    question = _question(match, slots, "association")
    return replace(question, instead=()) if _THE_REST.fullmatch(part(match, "instead") or "") else question


@_QUESTIONS.form(rf"(?:is|are) (?P<effect>.+?) {_WAY} {_LIKELY} than (?P<instead>.+?)(?:,? (?:overall|in general))?")
def _likelier(match: re.Match[str], slots: Slots) -> Question:
    instead = () if _THE_REST.fullmatch(match["instead"]) else (slots.one(match["instead"]),)
    effect = (slots.one(match["effect"]),)
    return Question(match.string, "probability", effect, instead=instead, direction=_direction(match))


@_QUESTIONS.form(
    rf"(?:if we (?:disregard|ignore)|disregarding|ignoring) the (?:mediation |indirect |mediated )?effect "
    rf"(?:through|via) (?P<through>.+), "
    rf"{_AUXILIARY} (?P<cause>.+?)(?: still)? {_AFFECT} (?P<effect>.+)",
    rf"{_WHAT_IS} the (?:natural )?direct {_EFFECT_OF}(?:,? not through (?P<through>.+))?",
    rf"is the (?:natural )?direct {_EFFECT_OF}(?:,? not through (?P<through>.+?),?)? {_WAY}",
)
def _direct(match: re.Match[str], slots: Slots) -> Question:
    return _question(match, slots, "direct", by_name=True)


@_QUESTIONS.form(
    rf"{_AUXILIARY} (?P<cause>.+?) {_AFFECT} (?P<effect>.+?) (?:through|via) (?P<through>.+)",
    rf"{_AUXILIARY} (?P<cause>.+?) {_WAY} {_CHANCE_OF} (?P<effect>.+?) (?:through|via) (?P<through>.+)",
    rf"{_WHAT_IS} the (?:natural )?indirect {_EFFECT_OF}(?:,? (?:through|via) (?P<through>.+))?",
    rf"is the (?:natural )?indirect {_EFFECT_OF}(?:,? (?:through|via) (?P<through>.+?),?)? {_WAY}",
)
def _indirect(match: re.Match[str], slots: Slots) -> Question:
    return _question(match, slots, "indirect", by_name=not re.search(_CHANCE_OF, match.string, re.I))


@_QUESTIONS.form(
    rf"would it (?:be|have been) {_WAY} likely (?:to (?:see|observe)|that) (?P<effect>.+?) if (?P<cause>.+?){_INSTEAD}",
    rf"would {_CHANCE_OF} (?P<effect>.+?) (?:be |have been )?{_WAY} if (?P<cause>.+?){_INSTEAD}",
    rf"would (?P<effect>.+?) (?:be|have been) {_WAY} likely (?:if |(?=with(?:out)? ))(?P<cause>.+?){_INSTEAD}",
)
def _likelier_if(match: re.Match[str], slots: Slots) -> Question:
    return _question(match, slots, "supposition")


@_QUESTIONS.form(
    rf"{_AUXILIARY} (?P<cause>.+?){_INSTEAD},? {_WAY} {_CHANCE_OF} (?P<effect>.+?){_AMONG}",
    rf"{_AUXILIARY} (?P<cause>.+?){_INSTEAD},? make (?P<effect>.+?) {_WAY} likely{_AMONG}",
)
def _effect_on_state(match: re.Match[str], slots: Slots) -> Question:
    return _question(match, slots, "effect")


@_QUESTIONS.form(
    rf"{_AUXILIARY} (?P<cause>.+?) {_AFFECT} (?P<effect>.+?){_AMONG}",
    rf"(?:will|does|do) (?P<cause>.+?) (?P<way>increase|raise|decrease|reduce) (?P<effect>.+?){_AMONG}",
    rf"{_WHAT_IS} {_TOTAL}effect of (?:the )?treatment on (?P<given>the treated),? "
    r"(?:for|of) (?P<cause>.+?) on (?P<effect>.+)",
    rf"{_WHAT_IS} {_TOTAL}{_EFFECT_OF}{_AMONG}",
    rf"is {_TOTAL}{_EFFECT_OF} {_WAY}",
)
def _effect_on_variable(match: re.Match[str], slots: Slots) -> Question:
    question = _question(match, slots, "effect", by_name=True)
    treated = re.fullmatch(r"the (un)?treated", part(match, "given") or "", re.I)
    return replace(question, given=(f"{'not ' if treated[1] else ''}{question.cause[0]}",)) if treated else question


@_QUESTIONS.form(
    rf"{_WHAT_IS} {_CHANCE_OF} (?P<effect>.+?),? if we "
    r"(?:set|force|make|impose|intervene to (?:set|make)) (?P<cause>.+)",
    rf"{_WHAT_IS} {_CHANCE_OF} (?P<effect>.+?would .+?) if (?P<cause>.+?){_INSTEAD}",
    rf"{_WHAT_IS} pr?\((?P<effect>[^()|]+?) ?\| ?do\((?P<cause>[^()]+)\)\)",
    rf"would (?P<effect>.+?),? if (?P<cause>.+?){_INSTEAD}",
    rf"(?:if|had) (?P<cause>.+?){_INSTEAD}, would (?P<effect>.+)",
)
def _what_if(match: re.Match[str], slots: Slots) -> Question:
    return _question(match, slots, "supposition")


@_QUESTIONS.form(
    rf"{_WHAT_IS} {_CHANCE_OF} (?P<event>.+?)(?P<overall>,? overall|,? in general)?",
    rf"{_WHAT_IS} pr?\((?P<event>[^()]+)\)",
    r"how likely (?:is it that|is|are) (?P<event>.+?)(?P<overall>,? overall|,? in general)?",
)
def _probability(match: re.Match[str], slots: Slots) -> Question:
    # "If everyone did" and "if they had" suppose a change, where "given" only selects.
    if (
        re.search(r"\b(?:would|every\w*|nobody|no one|all|were|had)\b", match["event"], re.I)
        and " if " in match["event"]
    ):
        raise NotAPhrase
    if whose := re.fullmatch(
        r"(?:an? |some)(\w*? ?(?:who|that|with|without) .+?) ((?:is|has|will) .+)", match["event"]
    ):
        return Question(
            match.string, "probability", slots.all_of(whose[2]), given=slots.conditions(whose[1]), wants_number=True
        )
    overall = part(match, "overall") or " overall " in match.string
    event, given = slots.conditioned(match["event"], weakly=not overall)
    return Question(match.string, "probability", slots.all_of(event), given=slots.conditions(given), wants_number=True)


@_QUESTIONS.form(
    rf"{_TO_LEARN}, is it (?:more correct|better) to use {_METHOD}(?P<first>\w+) than {_METHOD}(?P<second>\w+)",
    rf"{_TO_LEARN}, is it (?:less correct|worse) to use {_METHOD}(?P<second>\w+) than {_METHOD}(?P<first>\w+)",
    rf"{_TO_LEARN}, is {_METHOD}(?P<first>\w+) (?:more correct|better) than {_METHOD}(?P<second>\w+)",
)
def _better_analysis(match: re.Match[str], slots: Slots) -> Question:
    labels = match["first"].lower(), match["second"].lower()
    return replace(_question(match, slots, "analysis", by_name=True), analyses=labels)


@_QUESTIONS.form(
    rf"to {_ESTIMATE} {_TOTAL}{_EFFECT_OF}, should (?:we|i|one) {_ADJUST} (?P<through>.+)",
    rf"should (?:we|i|one) {_ADJUST} (?P<through>.+?) (?:to {_ESTIMATE}|when estimating) {_TOTAL}{_EFFECT_OF}",
)
def _should_adjust(match: re.Match[str], slots: Slots) -> Question:
    return _question(match, slots, "analysis", by_name=True)


@_QUESTIONS.form(
    rf"is (?:it (?:enough|sufficient) to )?{_ADJUST} (?P<through>.+?) (?:enough |sufficient )?"
    rf"to {_ESTIMATE} {_TOTAL}{_EFFECT_OF}"
)
def _enough_to_adjust(match: re.Match[str], slots: Slots) -> Question:
    return _question(match, slots, "adjustment", by_name=True)


@_QUESTIONS.form(
    r"(?:does (?:it|this|that) (?:mean|show|imply)|is it true) that (?P<cause>.+?) "
    r"(?P<denied>(?:does|do)(?: not|n't) |ha(?:s|ve) no )?"
    r"(?:affects?|causes?|influences?|(?<=no )effect on|ha(?:s|ve) an effect on) (?P<effect>.+)",
    r"(?:does|do) (?P<cause>.+?)(?<!\bnot)(?<!ly) "
    r"(?:affect|influence|cause|have (?:an?|any|some) (?:causal )?effect on) (?P<effect>.+)",
)
def _causes(match: re.Match[str], slots: Slots) -> Question:
    if len(slots.names(match["cause"]) + slots.names(match["effect"])) != 2:
        raise NotAPhrase
    if re.search(r" (?:much|a lot|a little|more|less|most|\w{3,}(?<!p|b|i|a)ly)\W*$", match["effect"]):
        raise NotAPhrase  # It asks how much, which a graph does not say.
    if re.search(r"\b(?:without|except|unless)\b", match["effect"]):
        raise NotAPhrase  # It holds a third variable fixed.
    return replace(_question(match, slots, "causes", by_name=True), direction=-1 if part(match, "denied") else 1)
