"""Gives each event of a sentence its role, from the cue before it and the words inside it."""

from collections.abc import Iterator, Sequence
from typing import Literal, NamedTuple

from whyso.reader.outright.cues import Cue
from whyso.reader.outright.parts import Event, Part, Words

Role = Literal[
    "none", "outcome", "asked", "given", "with", "for", "if", "suppose", "set", "held", "natural", "instead", "of",
    "on", "through",
]  # fmt: skip


class Cast(NamedTuple):
    role: Role
    event: Event
    opens: bool  # the first event after a cue or a comma


class NotUnderstood(Exception):
    """The parts of a sentence do not fit together in a way that the reader knows."""


_ROLES: dict[Cue | None, Role] = {
    "probability": "outcome",
    "would": "asked",
    "auxiliary": "asked",
    "have": "asked",
    "yields": "outcome",
    "with": "with",
    "for": "for",
    "up": "outcome",
    "down": "outcome",
    "given": "given",
    "observed": "given",
    "if": "if",
    "suppose": "suppose",
    "set": "set",
    "do": "set",
    "hold": "held",
    "natural": "natural",
    "instead": "instead",
    "of": "of",
    "on": "on",
    "through": "through",
    "what": "none",
    "number": "none",
    "quantity": "none",
}
# After these, a word such as "if" or "setting" only goes on with the same clause: "than if X were low".
_LASTING: tuple[Role, ...] = ("instead", "natural")


def cast(parts: Sequence[Part]) -> Iterator[Cast | Words]:
    """The parts in order, with each event in its role."""
    role: Role = "none"
    cued, opens, imposing, after_a_pause = False, True, False, True
    for place, part in enumerate(parts):
        following = next((p for p in parts[place + 1 :] if isinstance(p, Event) or p.cue != "filler"), None)
        if isinstance(part, Event):
            role = "of" if _links_two(following) else _own_role(part, role, cued)
            yield Cast(role, part, opens)
            cued = opens = after_a_pause = False
            continue
        inverted = part.text in ("had", "were") and not (cued and role in ("given", "outcome"))
        new = "if" if inverted else "on" if _links_two(part) else _ROLES.get(part.cue)
        if part.cue == "close" and imposing:
            role, imposing = "given", False
        elif new in ("of", "on", "for") and not isinstance(following, Event):
            pass
        elif part.cue in ("have", "auxiliary", "of") and cued and role != "none" and not (after_a_pause or inverted):
            pass  # As in "the chance of having" and "if there is".
        elif new and not (cued and role in _LASTING):
            role, cued, opens, imposing = new, True, True, part.cue == "do"
        opens |= part.cue == "comma"
        after_a_pause = part.cue == "comma"
        yield part


def _links_two(part: Part | None) -> bool:
    """Whether a quantity is named by words between its cause and its effect, as in "X was necessary for Y"."""
    return isinstance(part, Words) and part.cue == "quantity" and part.text.startswith(("is ", "was ", "would "))


def _own_role(event: Event, role: Role, cued: bool) -> Role:
    moods = event.moods
    if role in _LASTING and cued:
        return role
    if not moods.isdisjoint(("more", "less", "outcome")):
        return "outcome"
    if "held" in moods and not (role in ("asked", "outcome") and cued):
        return "held"
    if "set" in moods and not (role in ("outcome", "held") and cued):
        return "set"
    if "observed" in moods:
        return "given"
    if not cued and role in (*_LASTING, "of", "on") and moods:
        return "none"
    # In "X is set to high and Z is low", Z may be set or only seen.
    if not cued and role in ("set", "held") and "stated" in moods:
        raise NotUnderstood
    return role
