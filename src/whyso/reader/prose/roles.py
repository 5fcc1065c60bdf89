"""Gives each mention in a question its part: the outcome, the cause, what was seen, what is held, and so on."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from whyso.reader.lexicon import word_set
from whyso.reader.prose import vocabulary
from whyso.reader.prose.concepts import Cast, Mention
from whyso.reader.prose.spotting import Item

_ROLES = {
    "PROB": "outcome", "SEEN": "seen", "AMONG": "given", "IF": "if", "SET": "set", "HOLD": "held", "VIA": "via",
    "THAN": "instead", "BECAUSE": "set", "CRUDE": "", "ITSVALUE": "value", "RAISES": "outcome", "LOWERS": "outcome",
    "IMPROVES": "outcome", "CHANGES": "outcome",
}  # fmt: skip
_RELATIVES = word_set("who whose where that which")
_WEAK = word_set("with when in for under on after at once by of upon whenever during")
_RESULTS = word_set(
    "make makes made give gives mean means lead leads leave left produce produced cause caused causes result bring brought yield get"
)
_OPENS_THE_MAIN_CLAUSE = word_set("would will what AMOUNT does do did whether")
_PAUSES = word_set(", ; : ( ) ? while")


@dataclass(eq=False)
class Part:
    mention: Mention
    role: str  # empty in a main clause
    cue: str
    sentence: int


def parts_of(items: Sequence[Item], sentence: int, cast: Cast) -> list[Part]:
    """A cue's role lasts until the next cue or the next pause."""
    parts: list[Part] = []
    role = cue = ""
    own: list[Part] = []  # since the last cue
    effect = False
    words = [item if isinstance(item, str) else "§" for item in items]

    def begin(next_role: str, word: str) -> None:
        nonlocal role, cue, own
        role, cue, own = next_role, word, []

    for place, item in enumerate(items):
        before, after = words[:place], words[place + 1 :]
        if isinstance(item, Mention):
            first = next((part for part in reversed(own) if part.mention.named), None)
            since = before[list(items).index(first.mention) :] if first else []
            supposed = "would" in since and any(
                word in _RESULTS or (vocabulary.is_past(word) and word != "been") for word in since
            )
            if first and role == "outcome" and "would" in since and not supposed and item.named:
                begin("", "would")
            elif (
                first
                and role == "outcome"
                and "and" not in before[-3:]
                and (item.named or supposed)
                and item.named is not first.mention.named
            ):
                first.role = "if" if supposed else "weak"
            elif own and role in ("set", "held", "instead") and _ends_a_subject(before, items, own[-1].mention):
                begin("", "")
            parts.append(Part(item, role, cue, sentence))
            own.append(parts[-1])
        elif item in _PAUSES:
            listing = item == "," and role in ("given", "seen", "held", "via", "if") and _lists(after)
            if (own or item != "," or role not in ("if", "set", "outcome")) and not listing:
                begin("", "")
        elif item == "SAVES":
            for part in own[-1:]:
                part.role = "if"
        elif item == "BUTFOR":
            for part in own[-1:]:
                part.role = "set"
            begin("outcome", item)
        elif item == "EFFECT":
            effect = True
            if "'s" in before[-3:] and parts:
                parts[-1].role = "set"
            begin("set" if role != "instead" else role, item)
        elif item == "HELD":
            said_of_it = (
                next((word for word in reversed(before) if word not in vocabulary.ADVERBS | {"both"}), "") == "§"
            )
            for part in (own[-1:] if role != "held" and "both" not in before[-4:] else own) * said_of_it:
                part.role = "held"
            if role != "held":
                begin("held" if own and "and" in after[:3] else "", item)
        elif item in ("LIKELY", "MORE", "LESS") or (
            item == "PROB"
            and before[-1:] == ["§"]
            and (not own or role != "outcome")
            and "§" not in _to_next_cue(after)
        ):
            if (role == "outcome" and own) or role == "instead":
                continue
            if role == "set" and before[-1] == "§" and len({id(part.mention.named) for part in own}) > 1:
                own[-1].role = "outcome"
            following = _to_next_cue(after)
            if item == "PROB" or not ("§" in following and following[0] in ("to", "that", "§", "the", "a", "an")):
                if item != "PROB" and after[:1] in (["PROB"], ["LIKELY"]):
                    continue
                subject = next((p for p in reversed(parts) if p.role in ("", "outcome") or item == "PROB"), None)
                if subject and not any(p.role == "outcome" and p.mention.named for p in parts):
                    subject.role = "outcome"
                begin("", item)
            else:
                begin("outcome", item)
        elif item in _ROLES:
            if item == "SET" and after[:1] in (["~"], ["to"]) and own:
                own[-1].role = "set" if own[-1].role != "value" else "value"
            elif not (
                role in ("instead", "value") and item in ("IF", "SET", "AMONG", "SEEN", "PROB") and not own
            ) and not (role == "held" and item == "SET" and not own):
                passive = item in ("RAISES", "LOWERS", "IMPROVES", "CHANGES") and role == "outcome" and own
                if role == "instead" and item in ("SET", "AMONG", "IF"):
                    continue
                if item == "AMONG" and role == "if" and not own:
                    continue
                if (
                    item == "SEEN"
                    and own
                    and role in ("", "weak", "given")
                    and before[-1] == "§"
                    and "§" not in _to_next_cue(after)
                ):
                    own[-1].role = "seen"
                begin("" if passive else _ROLES[item], item)
        elif role == "instead" and item not in _OPENS_THE_MAIN_CLAUSE:
            if item == "to" and cue == "from":
                begin("set", item)
        elif item == "from" and role == "set" and "to" in after:
            begin("instead", item)
        elif item in ("had", "were") and _is_inverted(before, role, own):
            begin("if", item)
        elif item == "on" and effect and role != "held":
            begin("outcome", item)
        elif (
            item == "of"
            and effect
            and role in ("outcome", "", "via")
            and (own or role == "")
            and not _is_a_group(after, cast)
        ):
            begin("set", item)
        elif (
            item in _RELATIVES
            and before
            and (cast.is_unit(before[-1]) or before[-1] in ("those", "someone", "§", "somebody", "anyone"))
            and role != "outcome"
        ):
            begin("seen" if role == "seen" else "given", item)
        elif (
            item in _RELATIVES
            and role == "outcome"
            and not own
            and before[-1] not in ("PROB", "LIKELY", "MORE", "LESS")
            and before[-1] != "it"
        ) or (
            item in ("with", "for", "whose", "who")
            and role in ("set", "", "outcome")
            and cue in ("EFFECT", "would", "", "on")
            and (
                (_is_a_group(after, cast) and item == "for")
                or (before[-1:] and (cast.is_unit(before[-1]) or before[-1] in ("those", "someone")))
            )
            and "LIKELY" not in before
        ):
            begin("given", item)
        elif item == "with" and cue == "EFFECT" and not own:
            begin("weak", item)
        elif (
            item in _WEAK
            and role in ("", "outcome", "weak")
            and (own or role != "outcome" or item != "of")
            and not (item == "of" and before[-1:] == ["§"])
        ):
            if not (item in ("on", "at", "in") and "§" not in _to_next_cue(after)):
                begin("given" if item in ("for", "of") and _is_a_group(after, cast) else "weak", item)
        elif item == "with" and role in ("given", "seen") and own and "would" in before:
            begin("weak", item)
        elif (
            (
                item in _OPENS_THE_MAIN_CLAUSE
                and role not in ("", "outcome")
                and (own or role in ("given", "weak"))
                and (item not in ("do", "does", "did") or before[-1] in _PAUSES)
            )
            or (
                item in ("have", "be", "still")
                and own
                and role in ("given", "weak", "instead")
                and "would" in before
                and before[-1] == "§"
            )
            or (
                item in _RESULTS
                and own
                and role in ("seen", "given", "weak", "set", "held", "if")
                and before[-1] not in ("and", "who", "that")
                and (role not in ("given", "if") or "would" in before[-3:])
            )
        ):
            begin("", item)
    return parts


def _to_next_cue(words: Sequence[str]) -> list[str]:
    stops = (
        place for place, word in enumerate(words) if word.isupper() or word in _PAUSES | _WEAK - {"of"} or word == "had"
    )
    return list(words[: next(stops, len(words))])


def _lists(after: Sequence[str]) -> bool:
    """Whether a comma stands inside a list of states."""
    item = re.match(
        r"(?:(?:the|a|an|is|was|at|to|and) )*§(?: (?:is|was|at|to|being))*(?: (?:,|and)(?: |$))", " ".join(after)
    )
    return bool(item)


def _ends_a_subject(before: Sequence[str], items: Sequence[Item], previous: Mention) -> bool:
    between = before[list(items).index(previous) + 1 :]
    return not {"and", ",", "to", "of", "with", "for", "or"} & set(between) and any(
        w in vocabulary.AUXILIARIES for w in between
    )


def _is_a_group(after: Sequence[str], cast: Cast) -> bool:
    words = _to_next_cue(after)
    return any(cast.is_unit(word) or word in ("those", "someone", "somebody", "anyone", "who") for word in words[:4])


def _is_inverted(before: Sequence[str], role: str, own: Sequence[Part]) -> bool:
    """ "Had it rained" supposes, and "those who had rain" does not."""
    if not before or before[-1] in _PAUSES | {"but", "so", "now"}:
        return True
    previous = next((word for word in reversed(before) if word not in vocabulary.ADVERBS), "")
    if previous in ("have", "has", "having", "who", "that", "which", "and", "not") or role in ("if", "set", "value"):
        return False
    if role in ("given", "seen") and not own:
        return False
    start = max((place for place, word in enumerate(before) if word in (";", ":")), default=0)
    return any(word in ("would", "might") for word in before[start:]) and (
        role not in ("given", "seen") or previous != "§" or before[-2] != "whose"
    )
