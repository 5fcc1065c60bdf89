"""Reads "Wealth is the only confounder", which leaves it to the sentences before to say of what."""

import re

from whyso.reader.prose import vocabulary
from whyso.reader.prose.concepts import related
from whyso.reader.prose.structure.framing import Frame, is_frame
from whyso.reader.prose.structure.links import Link, Structure
from whyso.reader.prose.structure.subjects import SAID_HIDDEN, listed, name_of
from whyso.reader.prose.structure.verbs import HIDDEN

_ROLE = (
    rf"(?:an?|the)(?: (?:only|sole|one|{HIDDEN}))* "
    r"(?:confounders?|common causes?|(?:thing|factor) (?:that affects|affecting) both)(?: here)?"
)
_NAMES = r"(?P<names>(?:(?!not |no )[\w']+ ){0,6}[\w']+)"
_BUT = r"(?:apart from|aside from|other than|besides|except(?: for)?)"
_NONE = r"(?:there (?:is|are) )?no (?:confounding|confounders?)"
_FORMS = tuple(
    map(
        re.compile,
        (
            rf"{_NAMES} (?:is|are|as|being) {_ROLE}",
            rf"{_ROLE} (?:is|are|being|:) {_NAMES}",
            rf"there is (?:only |just )?one (?:confounder|common cause) [,:] (?:namely )?{_NAMES}",
            rf"{_BUT} {_NAMES} , (?:nothing affects both|{_NONE})",
            rf"{_NONE}(?: ,)? {_BUT} {_NAMES}",
            rf"(?:(?:this|that) is )?confounded (?:only )?by {_NAMES}",
            rf"{_NAMES} confounds? (?:this|that|it|(?:the|this|that) (?:comparison|relationship|link))",
        ),
    )
)
_ONLY = re.compile(r"\b(?:only|sole|one|no|nothing)\b")


def confounding_in(line: str, earlier: list[Link]) -> Structure | None:
    """It is of the one effect that was stated, unless its own two effects were."""
    said = next(filter(None, (form.fullmatch(line) for form in _FORMS)), None)
    if not said or (is_frame(said["names"]) and not SAID_HIDDEN.search(said["names"])):
        return None
    names = tuple(map(name_of, listed(said["names"])))
    effects = [link for link in earlier if link.force not in ("absent", "confounded", "listed")]
    hidden = list(names) if SAID_HIDDEN.search(line) else []
    frame = Frame(unconfounded=bool(_ONLY.search(line)) and not hidden)
    reached = [
        {effect for link in effects for cause in link.causes if _is_within(name, cause) for effect in link.effects}
        for name in names
    ]
    if all(len(own) > 1 for own in reached):
        return Structure(hidden=hidden, frame=frame)
    ends = [name for link in effects for name in link.causes + link.effects]
    if len(ends) != 2 or any(_is_within(name, end) for name in names for end in ends):
        return None
    return Structure([Link(names, tuple(ends), "affects")], hidden, frame=frame)


def _is_within(name: tuple[str, ...], other: tuple[str, ...]) -> bool:
    words = (word for word in name if not vocabulary.is_function(word))
    return all(any(word == own or related(word, own) for own in other) for word in words)
