"""Reads what a sentence says of the graph: which named things affect which, and which are hidden."""

import re
from dataclasses import dataclass, field
from typing import NamedTuple

from whyso.reader.prose import framing, predicates
from whyso.reader.prose.faults import NotUnderstood
from whyso.reader.prose.framing import HIDDEN
from whyso.reader.prose.predicates import Predicate
from whyso.reader.prose.vocabulary import AUXILIARIES, is_function, is_light, is_light_verb
from whyso.reader.prose.wording import rewrites, rewritten

Name = tuple[str, ...]

_SEPARATOR = re.compile(r"(?:^| )(?:, and|, or|,|and|or|\+)(?: |$)")
_STRONG_BREAK = re.compile(r"(?:^| )(?:; and|;|:|, (?:while|whereas|but|plus|with)|while|whereas|but)(?: |$)")
_RELATIVE = re.compile(
    r"(?:^| )(?:, )?(?:and )?(?:(?P<all>(?:each|both|all|either)(?: of (?:which|whom|them|those|these)(?: two| three)?)?"
    r"|they|(?:these|those|the) (?:two|three)|these|those)|(?P<last>which|who|that|the latter))$"
)
_ROUTE = re.compile(
    r"(?P<direct>(?:both )?directly ,? ?(?:and|but) (?:also )?)?(?:, )?(?:only |solely |entirely |just )?(?:indirectly )?"
    r"(?:, )?(?:through|via|by way of|by(?= \w+ing ))(?: its (?:effect|influence) on)? "
    r"(?:(?:getting|leading|making|causing|prompting|encouraging|persuading) \w+ to |"
    r"(?:attracting|prompting|causing|getting(?! \w+ to )|changing|affecting|raising|lowering|increasing|reducing|influencing|shaping|improving|cutting) )?"
)
_PRONOUN = re.compile(r"it|this|that|itself|they|he|she")
_DOUBTS = re.compile(
    r"(?<!\S)(?:claims that|\w+ (?:claims|says|thinks|believes)|myth|rarely|seldom|never|apparently|seems?|perhaps|maybe|"
    r"if|unless|except|because|than|not|sometimes|when|indirectly)(?!\S)"
)
_TIDY = rewrites(
    (r"and (?:also )?(?:on|to|by|of|from|into)", "and"),
    (r", (?:on|by|into)", ","),
    (r"(?:two|three|four|five|six|seven) (?:things|variables|others|factors|quantities) [:,]", ""),
    (r"(?:the )?(?:probability|chances?|likelihood|risk|odds) (?:of|that)", ""),
    (r"(?:in|for|across) (?:our|this|my) \w+$", ""),
    (r"or not|too|alike|also|itself|alone|in some way", ""),
)


class Link(NamedTuple):
    causes: tuple[Name, ...]
    effects: tuple[Name, ...]
    force: str  # as in Predicate
    joiner: str = "and"


@dataclass
class Structure:
    links: list[Link] = field(default_factory=list)
    hidden: list[Name] = field(default_factory=list)
    nodes: list[Name] = field(default_factory=list)
    frame: framing.Frame = field(default_factory=framing.Frame)


def read_links(line: str, earlier: Link | None) -> Structure:
    """`earlier` is the link that was stated last, for "it" and "both"."""
    structure = Structure()
    line = framing.without_frame(line, structure.frame)
    structure.hidden += [tuple(name.split()) for listing in structure.frame.hidden for name in _listed(listing)]
    structure.nodes += [(name,) for name in structure.frame.nodes]
    structure.links += [Link((tuple(a.split()),), (tuple(b.split()),), "confounded") for a, b in structure.frame.pairs]
    gaps, found = predicates.cut(line)
    if not found:
        if not framing.is_frame(line):
            raise NotUnderstood("it states no effect, probability or rule that is known")
        return structure
    subjects, rest = gaps[0], ""
    listener = _Listener(structure, earlier)
    for predicate, gap, following in zip(found, gaps[1:], [*found[1:], None], strict=True):
        objects, rest = _parted(gap, predicate, following) if following else (gap, "")
        listener.hear(subjects, predicate, objects)
        subjects = rest
    return structure


def _parted(gap: str, before: Predicate, after: Predicate) -> tuple[str, str]:
    """The words between two predicates, as the objects of one and the subjects of the next."""
    if after.force == "likewise":
        return gap.rstrip(" ,"), ""
    if relative := _RELATIVE.search(gap):
        if gap[: relative.start()] or relative["last"]:
            return gap[: relative.start()], "OBJECTS" if relative["all"] else "LAST"
    if breaks := list(_STRONG_BREAK.finditer(gap)):
        return gap[: breaks[-1].start()], gap[breaks[-1].end() :]
    cuts = list(_SEPARATOR.finditer(gap))
    if not cuts:
        if before.arrow and after.arrow:
            return gap, "LAST"
        raise NotUnderstood(f'it is not clear where "{gap}" belongs')
    chosen = cuts[-1]
    clause = next((cut for cut in reversed(cuts) if ", and" in cut[0]), None)
    if (
        clause
        and re.match(r"(?:that )?(?:being )?(?:both|either) |.* (?:and|or) ", gap[clause.end() :])
        and not after.arrow
    ):
        return gap[: clause.start()], gap[clause.end() :]
    if after.plural and cuts[-1].end() < len(gap) and len(cuts) > 1:
        closed = [cut for place, cut in enumerate(cuts) if place and "," in cut[0] and "and" in cuts[place - 1][0]]
        clauses = [cut for cut in cuts if ", and" in cut[0]]
        commas = [cut for cut in cuts if "," in cut[0]]
        both = next((cut for cut in reversed(cuts) if gap[cut.end() :].startswith(("both ", "either "))), None)
        choices = [both] if both else closed[:1] or clauses[-1:] or commas[:1]
        if not choices:
            raise NotUnderstood(f'in "{gap}" it is not clear which are effects and which causes')
        chosen = choices[0]
    return gap[: chosen.start()], gap[chosen.end() :]


def _listed(text: str) -> list[str]:
    return [item for item in (part.strip() for part in _SEPARATOR.split(text.replace(" ; ", " , "))) if item]


class _Listener:
    """Follows one sentence, keeping what its pronouns may refer to."""

    def __init__(self, structure: Structure, earlier: Link | None) -> None:
        self._structure = structure
        self._subjects: tuple[Name, ...] = earlier.causes if earlier else ()
        self._objects: tuple[Name, ...] = earlier.effects if earlier else ()

    def hear(self, subject_text: str, predicate: Predicate, object_text: str) -> None:
        if predicate.force == "likewise":
            self._structure.links.append(Link(self._names(object_text), self._objects, "affects"))
            return
        subjects = self._subjects_of(subject_text)
        if predicate.hidden:
            self._structure.hidden += subjects
        route = (
            None
            if predicate.backward and re.search(r"\bby \w+ing\b", object_text)
            else _ROUTE.search(f"{object_text} ")
        )
        objects = self._names(object_text[: route.start()] if route else object_text, subjects)
        causes, effects = (objects, subjects) if predicate.backward else (subjects, objects)
        said = object_text if predicate.backward else subject_text
        joiner = "or" if " or " in f" {said} " else "each" if predicate.each else "and"
        if " or " in f" {subject_text if predicate.backward else object_text} " and predicate.force != "absent":
            effects = (tuple(word for name in effects for word in name),)
        if route:
            through = self._names(
                re.sub(r"\b(?:the other|one|another)? ?(?:via|through) ", "", object_text[route.end() :])
            )
            self._structure.links += [Link(causes, through, "affects"), Link(through, effects, "affects")]
        if not route or route["direct"] or predicate.direct:
            self._structure.links.append(Link(causes, effects, predicate.force, joiner))
        self._subjects, self._objects = subjects, objects

    def _subjects_of(self, text: str) -> tuple[Name, ...]:
        text = framing.without_opening(text, self._structure.frame)
        if relative := _RELATIVE.fullmatch(text):
            text = "OBJECTS" if relative["all"] else "LAST"
        if text == "LAST":
            subjects = self._objects[-1:]
        elif text == "OBJECTS":
            subjects = self._objects if len(self._objects) > 1 else self._subjects + self._objects
        elif not text or _PRONOUN.fullmatch(text):
            subjects = self._subjects or (("IT",),)
        else:
            return self._names(text)
        if not subjects:
            raise NotUnderstood("it is not clear what has the effect")
        return subjects

    def _names(self, text: str, subjects: tuple[Name, ...] = ()) -> tuple[Name, ...]:
        text = rewritten(text, _TIDY)
        if re.fullmatch(r"(?:both|each|all)(?: of (?:them|these|those))?(?: two| three)?|them(?: both)?|the two", text):
            earlier = self._objects if len(self._objects) > 1 else self._subjects + self._objects
            return tuple(name for name in earlier if name not in subjects)
        if text == "the latter two":
            return self._objects[-2:]
        names = []
        for item in _listed(text):
            if _PRONOUN.fullmatch(item):
                names += [name for name in self._objects + self._subjects if name not in subjects][:1]
            elif re.fullmatch(
                rf"(?:an? |some |there (?:is|are) (?:also )?(?:an? |some )?)?(?:{HIDDEN} \w+|(?:something|things) (?:{HIDDEN}|UNSEEN))(?: that| which)?",
                item,
            ):
                names.append(self._name(re.sub(rf"^.*?\b(?=something|things|{HIDDEN})| that$| which$", "", item)))
            elif (re.search(rf"{HIDDEN}|UNSEEN", item) and len(item.split()) > 1 and not re.match("no|with", item)) or (
                item and not framing.is_remark(item, self._structure.frame)
            ):
                names.append(self._name(item))
        if not names:
            raise NotUnderstood("an effect lacks one of its two ends")
        return tuple(names)

    def _name(self, item: str) -> Name:
        item = re.sub(
            r"^(?:(?:that|being|both|either|each of) )+|(?: (?:each|both|all|directly|together|only))+$", "", item
        )
        hidden = re.search(rf"\b{HIDDEN}\b|UNSEEN", item)
        bare = " ".join(
            re.sub(
                rf"\b{HIDDEN}(?: (?:variable|factor|cause|confounder|trait)(?: called)?(?= \w))?\b|UNSEEN|\bsame\b",
                "",
                item,
            ).split()
        )
        words = tuple(bare.split())
        if hidden and all(is_function(word) or is_light(word) for word in words):
            words = ("hidden", *(word for word in words if not is_function(word)))
        empty = all(
            is_function(word)
            or word in ("two", "three", "either", "other")
            or (is_light_verb(word) and word.endswith("s"))
            for word in words
        )
        if (empty and not hidden) or not {"which", "there"}.isdisjoint(words[1:]):
            raise NotUnderstood(f'"{bare}" does not look like the name of a variable')
        clause = "whether" in words or words[:1] in (("who",), ("which",), ("how",)) or words[-1:] == ("occurs",)
        doubtful = _DOUBTS.search(bare.removeprefix("not ").replace(" not ", " non "))
        if (
            doubtful
            or re.search(r"[#:;()=]|^to ", bare)
            or (not clause and AUXILIARIES & set(words[1:]) - {"being", "having", "be"})
        ):
            raise NotUnderstood(f'"{bare}" does not look like the name of a variable')
        if hidden:
            self._structure.hidden.append(words)
        return words
