"""Reads what a sentence says of the graph: which named things affect which, and which are hidden."""

import re
from dataclasses import dataclass, field
from itertools import pairwise
from typing import NamedTuple

from whyso.reader.phrases import stem
from whyso.reader.prose.faults import NotUnderstood
from whyso.reader.prose.structure import framing, hiding, letters, predicates
from whyso.reader.prose.structure.routes import DIRECT_TOO
from whyso.reader.prose.structure.subjects import SAID_HIDDEN, SEPARATOR, listed, name_of
from whyso.reader.prose.structure.subjects import Name as Name
from whyso.reader.prose.structure.verbs import HEDGE, HIDDEN, Force, Predicate
from whyso.reader.prose.text.wording import rewritten
from whyso.reader.prose.vocabulary import is_function, is_plural

Names = tuple[Name, ...]

UNRESOLVED: Name = ("IT",)  # a pronoun for something in a sentence that states no link
THE_TWO: Name = ("BOTH",)  # the two variables that the figures are about
_STRONG_BREAK = re.compile(r"(?:^| )(?:; and|;|:|, (?:while|whereas|but|plus|with|and that)|while|whereas|but)(?: |$)")
_GROUP = (
    r"(?:(?:each|both|all|either) (?:of )?)?(?:(?:these|those|the(?: same)?) (?:two|three)(?: of them)?|these|those)|"
    r"(?:each|both|all|either)(?: of (?:which|whom|them))?(?: two| three)?|they|them(?: both)?"
)
_WHICH = r"which|who|that|the latter"
_RELATIVE = re.compile(rf" (?:[,;] (?:and )?|and |(?={_WHICH}|\w+ of wh))(?P<pronoun>{_GROUP}|{_WHICH})$")
_WHICH_AND = re.compile(r"(?P<objects>\w.*) , which (?:, )?and (?P<others>[\w' ]+?)(?: ,)?")  # "which together with"
_PRONOUN = re.compile(r"it|this|itself|he|she")
_IT_IN_A_LIST = re.compile(rf"(?:both |either )?(?:{_PRONOUN.pattern})(?: both| each| together)?")
_HAVING_IT = re.compile(r"(?:wearing|having|getting|taking|using|doing) (?:one|it|so)")
_EACH_OTHER = ("each other", "one another")
_BY_MEANS_OF = r"(?:attract|prompt|caus|chang|affect|rais|lower|increas|reduc|influenc|shap|improv|cutt|gett)ing"
_ROUTE = re.compile(
    r"(?P<direct>(?:both |partly )?directly ,? ?(?:and|but) (?:also )?)?(?:, )?"
    r"(?:(?:only|solely|entirely|just|partly|both|indirectly) )*(?:, )?"
    r"(?<!\S)(?:through|via|by way of|by means of|by(?= \w+ing ))(?: its (?:effect|influence) on)? "
    rf"(?:(?:getting|leading|making|causing|prompting|encouraging|persuading) \w+ to |{_BY_MEANS_OF} )?"
)
_DESCRIBES = re.compile(r"(?:al|ic|ive|ous|ed|'s)$")  # "parental" in "parental income"
_ALSO_DIRECTLY = re.compile(r"(?: ,)? (?:and|but) (?:(?:also|partly|possibly) )*directly$")


class Link(NamedTuple):
    causes: Names
    effects: Names
    force: Force
    joiner: str = "and"  # of the causes: "and", "or", "each", or "together" where the text insists on it
    hedged: bool = False  # it only may be so
    origin: Names = ()  # where it goes on from another link, as after "which", the causes of that one


@dataclass
class Structure:
    links: list[Link] = field(default_factory=list)
    hidden: list[Name] = field(default_factory=list)
    nodes: list[Name] = field(default_factory=list)
    frame: framing.Frame = field(default_factory=framing.Frame)


def read_links(line: str, earlier: Link | None) -> Structure:
    """`earlier` is the link that was stated last, for "it" and "both"."""
    if row := letters.row(line):
        return Structure([Link(((row[0],),), tuple((name,) for name in row[1:]), "listed")])
    frame = framing.Frame(rows_give=letters.rows_give(line))
    if frame.rows_give:
        return Structure(frame=frame)
    line = rewritten(line, DIRECT_TOO)
    for without in (
        framing.without_denials,
        letters.without_lists,
        hiding.without_shared_cause,
        hiding.without_hidden,
        framing.without_remarks,
    ):
        line = without(line, frame)
    structure = Structure(
        [Link((name_of(first),), (name_of(second),), "confounded") for first, second in frame.pairs],
        [name_of(name) for names in frame.hidden if names != "it" for name in listed(names)],
        [(name,) for name in frame.nodes],
        frame,
    )
    gaps, found = predicates.cut(line)
    if not found and not framing.is_frame(line):
        raise NotUnderstood("it states no effect, probability or rule that is known")
    listener, subjects = _Listener(structure, earlier), gaps[0]
    for place, predicate in enumerate(found, 1):
        objects, following = _parted(gaps[place], predicate, found[place]) if found[place:] else (gaps[place], "")
        listener.hear(subjects, predicate, objects)
        subjects = following
    if "it" in frame.hidden:
        structure.hidden.append(_common_cause(structure.links[-1] if structure.links else earlier))
    return structure


def _common_cause(link: Link | None) -> Name:
    """What is hidden in "Wealth affects diet and health, and we cannot measure it"."""
    if not link or len(link.causes) > 1 or (len(link.effects) < 2 and link.effects != (THE_TWO,)):
        raise NotUnderstood('it is not clear what "it" is')
    return link.causes[0]


def _parted(gap: str, before: Predicate, after: Predicate) -> tuple[str, str]:
    """The words between two predicates, as the objects of one and the subjects of the next."""
    if after.force == "likewise":
        return gap.rstrip(" ,"), ""
    if joined := _WHICH_AND.fullmatch(gap):
        return joined["objects"], f"{listed(joined['objects'])[-1]} and {joined['others']}"
    relative = _RELATIVE.search(gap)
    if relative and not gap.endswith("and that"):
        return gap[: relative.start()], relative["pronoun"]
    joints = list(_STRONG_BREAK.finditer(gap))[-1:] or list(SEPARATOR.finditer(gap))
    if not joints and ((before.is_arrow and after.is_arrow) or (before.text == after.text and " " not in gap)):
        return gap, "which"
    if not joints:
        raise NotUnderstood(f'it is not clear where "{gap}" belongs')
    if len(joints) > 1 and gap.endswith(" ,"):
        raise NotUnderstood(f'in "{gap}" it is not clear which are effects and which causes')
    joint = _between_clauses(gap, joints, after)
    return gap[: joint.start()], gap[joint.end() :]


def _between_clauses(gap: str, joints: list[re.Match[str]], after: Predicate) -> re.Match[str]:
    """Which joint of "B and C, and D and E" ends the objects."""
    full = [joint for joint in joints if ", and" in joint[0]]
    if full and not after.is_arrow and re.match(r"(?:being )?(?:both|either) |.* (?:and|or) ", gap[full[-1].end() :]):
        return full[-1]
    if not after.plural or len(joints) == 1 or joints[-1].end() == len(gap):
        return joints[-1]
    paired = [joint for joint in joints if gap[joint.end() :].startswith(("both ", "either "))]
    after_a_list = [joint for last, joint in pairwise(joints) if "and" in last[0] and "," in joint[0]]
    commas = [joint for joint in joints if "," in joint[0]]
    if not (choices := paired[-1:] or after_a_list or full[-1:] or commas):
        raise NotUnderstood(f'in "{gap}" it is not clear which are effects and which causes')
    return choices[0]


def _joiner(causes: str, predicate: Predicate) -> str:
    if " or " in causes:
        return "or"
    if predicate.has("each|both|independently|separately") or re.match(r"(?:each|both) of (?:them|these)$", causes):
        return "each"
    return "together" if re.search(r"\b(?:both|together|being|combination)\b", causes) else "and"


class _Listener:
    """Follows one sentence, keeping what its pronouns may refer to."""

    def __init__(self, structure: Structure, earlier: Link | None) -> None:
        self._structure, self._earlier = structure, earlier
        self._backward = False
        self._nearest: Names = ()  # after "and so does B", "which" is B
        self._subjects: Names = earlier.causes if earlier else ()
        self._objects: Names = earlier.effects if earlier else ()

    def hear(self, subject_text: str, predicate: Predicate, object_text: str) -> None:
        links = self._structure.links
        if predicate.force == "likewise":
            last = links[-1] if links else self._earlier
            if not last or last.force in ("confounded", "listed") or self._backward:
                raise NotUnderstood("it is not clear what is so of it too")
            self._nearest = self._names(object_text)
            links.append(last._replace(causes=self._nearest, origin=()))
            return
        if object_text in _EACH_OTHER and predicate.force == "absent":
            group = self._subjects_of("they" if subject_text == "which" else subject_text, predicate)
            links += [Link((one,), (other,), "absent") for one in group for other in group if one != other]
            return
        subjects = self._subjects_of(subject_text, predicate)
        object_text, through, direct = self._route(object_text, predicate)
        objects = self._names(object_text, subjects)
        if " , " in object_text and (clause := _verbless_clause(subjects, objects)):
            raise NotUnderstood(f'"{" ".join(clause)}" may be one variable, or two with the verb left out')
        if predicate.force == "affects" and _has_a_denied_item(objects):
            raise NotUnderstood('it is not clear whether "not" denies an effect or names a state')
        causes, effects = (objects, subjects) if predicate.backward else (subjects, objects)
        cause_text, effect_text = (object_text, subject_text) if predicate.backward else (subject_text, object_text)
        if " or " in effect_text and len(effects) > 1 and predicate.force != "absent":
            raise NotUnderstood('with "or", it is not clear what is affected')
        if predicate.has(HIDDEN):
            self._structure.hidden += causes
        hedged = predicate.has(HEDGE)
        last = links[-1] if links else self._earlier
        origin = last.causes if last and not predicate.backward and causes == last.effects[-1:] else ()
        if last and last.origin and subject_text in ("it", "they", "") and (causes, effects) == last[:2]:
            causes = subjects = last.origin  # in "A affects B, which affects C, and it also affects C", it is A
        if through:
            links.append(Link(causes, through, "affects", hedged=hedged))
            links.append(Link(through, effects, "affects", hedged=hedged, origin=causes))
        if direct:
            links.append(Link(causes, effects, predicate.force, _joiner(cause_text, predicate), hedged, origin))
        self._subjects, self._objects, self._backward, self._nearest = subjects, objects, predicate.backward, ()

    def _route(self, text: str, predicate: Predicate) -> tuple[str, Names, bool]:
        """For "health directly and through diet": the objects, the steps between, and whether it is direct too."""
        route = _ROUTE.search(f"{text} ")
        if not route or (predicate.backward and re.search(r"\bby \w+ing\b", text)):
            return text, (), True
        if predicate.force == "absent":
            raise NotUnderstood("it denies only one route of an effect")
        steps, also = _ALSO_DIRECTLY.subn("", text[route.end() :])
        through = self._names(re.sub(r"\b(?:the other|one|another)? ?(?:via|through) ", "", steps))
        in_part = ("partly" in route[0] or predicate.has("partly")) and len(through) == 1
        is_direct = route["direct"] or also or in_part or predicate.has("direct|directly")
        return text[: route.start()], through, bool(is_direct)

    def _subjects_of(self, text: str, predicate: Predicate) -> Names:
        if not re.fullmatch(f"{_GROUP}|{_WHICH}", text):
            text = framing.without_opening(text, self._structure.frame)
        heard = bool(self._structure.links)
        points_back = re.fullmatch(_WHICH, text) or (text == "this" and not predicate.has("also"))
        if points_back and self._nearest:
            return self._nearest
        if points_back and self._objects:
            return self._objects if predicate.has("each|both|all") else self._objects[-1:]
        is_one_plural = len(self._subjects) == len(self._objects) == 1 and is_plural(self._subjects[0][-1])
        if text == "they" and is_one_plural and not heard and not predicate.has("both|each"):
            return self._subjects
        if re.fullmatch(_GROUP, text) or (not text and predicate.has("each|both|all") and self._objects):
            return self._group() or (UNRESOLVED,)
        if not text or _PRONOUN.fullmatch(text) or (_HAVING_IT.fullmatch(text) and not self._subjects):
            just_hidden = () if heard else tuple(self._structure.hidden)
            return just_hidden or self._subjects or (UNRESOLVED,)
        names = self._with_it(text) or self._names(text)
        if len(names) > 1 and not predicate.plural and not predicate.is_arrow and _lacks_a_conjunction(text):
            raise NotUnderstood(f'"{text}" does not look like the name of a variable')
        return names

    def _with_it(self, text: str) -> Names:
        """In "A affects B, and both it and B affect C", "it" is the end of the last link that the list leaves out."""
        items = listed(text)
        rest = [item for item in items if not _IT_IN_A_LIST.fullmatch(item)]
        if not rest or rest == items:
            return ()
        others = self._names(" and ".join(rest))
        meant = [own for own in self._subjects + self._objects if not any(_is_akin(own, name) for name in others)]
        if len(meant) != 1 and self._subjects:
            raise NotUnderstood('it is not clear what "it" is')
        return (*(meant or [UNRESOLVED]), *others)

    def _group(self) -> Names:
        """What "both" means: the last list, or else the two ends of the last link."""
        lists = [names for names in (self._objects, self._subjects) if len(names) > 1]
        return lists[0] if lists else self._subjects + self._objects

    def _names(self, text: str, subjects: Names = ()) -> Names:
        names = tuple(name for item in listed(text) for name in self._referents(item, subjects))
        if not names:
            raise NotUnderstood("an effect lacks one of its two ends")
        return names

    def _referents(self, item: str, subjects: Names) -> Names:
        def others(names: Names | list[Name]) -> Names:
            return tuple(name for name in names if not any(_is_short_for(own, name) for own in subjects))

        if item != "each" and re.fullmatch(_GROUP, item):  # a bare "each" may be of anything said so far
            return others(self._group()) or ((THE_TWO,) if item in ("both", "both of these", "both of them") else ())
        if item == "that" and subjects:
            return others(self._objects)[-1:]
        if re.fullmatch(r"(?:(?:both|each) of )?the (?:latter|last) two", item):
            return self._objects[-2:]
        if re.fullmatch(r"(?:each |all |every )(?:of )?the others?(?: \w+)?|the other (?:three|four|five)", item):
            return others(self._structure.nodes)
        if _IT_IN_A_LIST.fullmatch(item):
            return others(self._objects + self._subjects)[:1]
        hidden = SAID_HIDDEN.search(item) and not re.match(r"(?:no|with)\b", item)
        if not hidden and framing.is_remark(item, self._structure.frame):
            return ()
        name = name_of(item)
        if hidden:
            self._structure.hidden.append(name)
        return (name,)


def _is_short_for(short: Name, name: Name) -> bool:
    return short == name or (short[0] == "the" and len(short) > 1 and name[1 - len(short) :] == short[1:])


def _is_akin(one: Name, other: Name) -> bool:
    return one == other or any(stem(word) in map(stem, other) for word in one if not is_function(word))


def _verbless_clause(subjects: Names, objects: Names) -> Name | None:
    """The "sleep health" of "Diet affects sleep, sleep health", or the "wealth diet" of "..., wealth diet"."""
    for place, name in enumerate(objects[1:], 1):
        for cut in range(1, len(name)):
            if name[:cut] in objects[:place] or (name[cut:] in subjects and not _DESCRIBES.search(name[cut - 1])):
                return name
    return None


def _has_a_denied_item(objects: Names) -> bool:
    """As in "affects health and not sleep", unlike "depends on diet and not smoking"."""
    first, *others = objects
    return first[0] != "not" and any(name[0] == "not" and not name[1].endswith("ing") for name in others)


def _lacks_a_conjunction(subjects: str) -> bool:
    """Before a singular verb, "A, B" and "A, and B" are no list: A is a clause or an aside."""
    return not re.search(r"(?<!,) (?:and|\+) | or ", subjects) and subjects.count(" , ") < 2
