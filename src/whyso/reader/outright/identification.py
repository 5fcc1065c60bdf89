"""Questions about the graph alone: whether an effect is identifiable, and by which sets of variables."""

import re
from collections.abc import Sequence
from dataclasses import replace

from whyso.reader.lexicon import word_set
from whyso.reader.outright.cues import quantity_named
from whyso.reader.outright.names import Names
from whyso.reader.outright.parts import Event, Part, Words, bare_parts_of
from whyso.reader.outright.roles import NotUnderstood
from whyso.reader.reading import Asked, Option, Purpose, SetsAsked, State

_PURPOSES: tuple[Purpose, ...] = ("frontdoor", "instrument", "backdoor", "adjustment")
_TOPICS = frozenset([*_PURPOSES, "identifiable"])
_ALLOWED = _TOPICS | word_set("""
    quantity minimal maximal what would auxiliary consider of on for with and or comma close filler given if do
""")
_HARMLESS = word_set("""
    set sets variable variables node nodes option options choice choices candidate candidates following these below one
    ones valid correct suitable proper appropriate admissible sufficient enough suffice suffices criterion criteria
    satisfy satisfies meet meets fulfil fulfils fulfill fulfills serve serves act acts use used using qualify qualifies
    form forms constitute constitutes work works estimating identifying measure measuring order ordered pair respect
    graph diagram dag model causal observational observed data distribution alone based according treatment exposure
    outcome need needed all get obtain unbiased above here possible how affects influences estimated computed
    calculated determined recovered found
""")
_HARMLESS_CUES = {"relative to", "p (", "observed"}
_NO_VARIABLES = re.compile(r"(?:the )?empty set|nothing|\{ ?\}|∅", re.I)
_CAUSE, _EFFECT = r"(?:treatment|exposure)", r"outcome"
_SHAPES = re.compile(
    rf"(?:of|from|between|{_CAUSE}(?: is| :| =)?)(?: {_CAUSE})? (\d+) "
    rf"(?:(?:on|to|and)(?: {_EFFECT})?|(?:,|and|\.) {_EFFECT}(?: is| :| =)?) (\d+)|"
    rf"(\d+) (?:'s effect on|->|affects|influences) (\d+)|\( (\d+) , (\d+) \)|"
    rf"(\d+) (?:as|is) {_CAUSE} (?:,|and) (\d+) (?:as |is )?{_EFFECT}"
)
_BY_DO = re.compile(r"p \( (\d+) \| do \( (\d+) \) \)")


def is_about_the_graph(parts: Sequence[Part]) -> bool:
    return any(isinstance(part, Words) and part.cue in _TOPICS for part in parts)


def read_graph_question(
    leading: Sequence[Sequence[Part]], asking: Sequence[Part], options: Sequence[tuple[str, str]], names: Names
) -> Asked:
    for sentence in leading:
        if is_about_the_graph(sentence) or not any(isinstance(p, Words) and _introduces(p) for p in sentence):
            raise NotUnderstood
    parts = [part for sentence in (*leading, asking) for part in sentence]
    words = [part for part in parts if isinstance(part, Words)]
    cues = {word.cue for word in words}
    if any(word.cue not in _ALLOWED and word.text not in _HARMLESS | _HARMLESS_CUES for word in words):
        raise NotUnderstood
    if any(quantity_named(word.text) not in ("effect", "ATE") for word in words if word.cue == "quantity"):
        raise NotUnderstood
    cause, effect, others = _pair(parts)
    asked = Asked("identifiable", (State(effect, 1),), State(cause, 1), None, (), (), 0, False)
    purposes = [purpose for purpose in _PURPOSES if purpose in cues]
    if not purposes:
        if others or options or cues & {"minimal", "maximal", "or"} or {"what", "which"} & {w.text for w in words}:
            raise NotUnderstood
        return asked
    mixed = len(purposes) > 1 and purposes[1:] != ["adjustment"]
    if mixed or cause == effect or {"minimal", "maximal"} <= cues or (options and others):
        raise NotUnderstood
    size = "minimal" if "minimal" in cues else "maximal" if "maximal" in cues else ""
    sets = SetsAsked(purposes[0], size, tuple(Option(label, _members(text, names)) for label, text in options))
    if others:
        sets = _with_candidates(sets, parts, others)
    elif (not options and "what" not in cues) or (size and sets.purpose == "instrument"):
        raise NotUnderstood
    return replace(asked, kind="sets", sets=sets)


def _introduces(words: Words) -> bool:
    return words.cue == "consider" or words.text in ("treatment", "exposure", "outcome")


def _pair(parts: Sequence[Part]) -> tuple[str, str, list[int]]:
    """The cause, the effect, and the places of any other variables."""
    events = {place: part for place, part in enumerate(parts) if isinstance(part, Event)}
    shown = (str(place) if isinstance(part, Event) else part.text for place, part in enumerate(parts))
    line = re.sub(r"\b(?:the|causal|variable|node) ", "", " ".join(shown))
    found = [[int(place) for place in match.groups() if place] for match in _SHAPES.finditer(line)]
    found += [[int(match[2]), int(match[1])] for match in _BY_DO.finditer(line)]
    pairs = {(events[first].variable, events[second].variable) for first, second in found}
    if len(pairs) != 1:
        raise NotUnderstood
    return *pairs.pop(), [place for place in events if not any(place in pair for pair in found)]


def _with_candidates(sets: SetsAsked, parts: Sequence[Part], places: list[int]) -> SetsAsked:
    """The variables that the question itself puts forward: one set to judge, or with "or" several to choose from."""
    listing = parts[places[0] : places[-1] + 1]
    cues = [part.cue for part in listing if isinstance(part, Words)]
    words = [part for part in parts if isinstance(part, Words)]
    before = [part.cue for part in parts[: places[0]] if isinstance(part, Words) and part.cue != "filler"]
    # "Given W" would ask about a conditional instrument, and "should we" whether the set is needed.
    if not set(cues) <= {"and", "or", "comma", "filler"} or before[-1:] in (["given"], ["if"]):
        raise NotUnderstood
    if any(word.text in ("should", "must", "need", "needed") for word in words):
        raise NotUnderstood
    members = tuple(dict.fromkeys(part.variable for part in listing if isinstance(part, Event)))
    choosing = any(word.text in ("which", "what") for word in words)
    if "or" not in cues and not choosing and Words("filler", "{") not in listing:
        return replace(sets, options=(Option("", members),))
    if "or" not in cues or "and" in cues or "filler" in cues:
        raise NotUnderstood
    return replace(sets, options=tuple(Option(member, (member,)) for member in members))


def _members(text: str, names: Names) -> tuple[str, ...]:
    if _NO_VARIABLES.fullmatch(text):
        return ()
    parts = bare_parts_of(text, names)
    if any(isinstance(part, Words) and part.cue not in ("and", "comma", "close", "filler") for part in parts):
        raise NotUnderstood
    if not (members := tuple(dict.fromkeys(part.variable for part in parts if isinstance(part, Event)))):
        raise NotUnderstood
    return members
