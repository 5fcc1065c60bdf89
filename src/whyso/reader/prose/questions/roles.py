"""Gives each mention in a question its part: the outcome, the cause, what was seen, what is held, and so on."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import takewhile
from typing import Literal

from whyso.reader.lexicon import word_set
from whyso.reader.prose import vocabulary
from whyso.reader.prose.concepts import Cast, Mention
from whyso.reader.prose.spotting import Item

# "main" is the main clause, "weak" follows a mere preposition, "instead" is what something is compared with, and
# "value" tells where a mediator goes: "to what it would be with the subsidy".
Role = Literal["main", "outcome", "set", "if", "given", "seen", "held", "via", "weak", "instead", "value", "adjusted"]
UNSAID = "unsaid"  # the pointer of a clause that narrows or supposes, and names no variable

_MENTION = "§"
_ROLES: dict[str, Role] = {
    "PROB": "outcome", "RAISES": "outcome", "LOWERS": "outcome", "IMPROVES": "outcome", "CHANGES": "outcome",
    "SEEN": "seen", "AMONG": "given", "IF": "if", "SET": "set", "BECAUSE": "set", "HOLD": "held", "VIA": "via",
    "HELPS": "outcome", "HARMS": "outcome", "THAN": "instead", "ADJUSTED": "adjusted", "CRUDE": "main",
    "ITSVALUE": "value",
}  # fmt: skip
VERBS_OF_CHANGE = word_set("RAISES LOWERS IMPROVES CHANGES HELPS HARMS")
_COMPARATIVES = word_set("LIKELY MORE LESS")
_RELATIVES = word_set("who whose where that which")
_PEOPLE = word_set("those someone somebody anyone")
_WEAK = word_set("with when in for under on after at once by of upon whenever during")
_RESULTS = word_set("""
    make makes made give gives mean means meant lead leads leave left produce produced cause caused causes result bring
    brought yield get render renders
""")
_OPENS_THE_MAIN_CLAUSE = word_set("would will what AMOUNT does do did whether")
_GETTING = word_set("get develop suffer end show")
_BEFORE_AN_EVENT = _COMPARATIVES | word_set("PROB it be is")
_BEFORE_A_PREDICATE = word_set("be been is are gone go left")
_IDLE = word_set("being having doing nothing leaving getting taking going")
_PUT_AT = vocabulary.AUXILIARIES | word_set("SET HELD ~ to at")
_PAUSES = word_set(", ; : ( ) ? while")
_NEXT_IN_A_LIST = re.compile(r"(?:(?:the|a|an|is|was|at|to|and) )*§(?: (?:is|was|at|to|being))* (?:,|and)(?: |$)")
_SUPPOSED_SUBJECT = re.compile(r"(?:(?:the|their|its|his|her|a|an|there) )*(?:§ )?(?:(?:not|never|instead) )*been\b")
_AT_RANDOM = re.compile(r"\b(?:random\w*|mediat\w+|average|overall|whole|everything|nothing|else)\b")


@dataclass(eq=False)
class Part:
    mention: Mention
    role: Role
    cue: str  # the word that gave it the role
    sentence: int
    clause: list[str] = field(default_factory=list)  # the plain words since the cue
    is_group: bool = False  # it picks out people, as in "the low income group" and "cyclists"


def parts_of(items: Sequence[Item], sentence: int, cast: Cast) -> list[Part]:
    return _Walk(items, sentence, cast).parts


class _Walk:
    """Goes through a sentence once. A cue's role lasts until the next cue or the next pause."""

    def __init__(self, items: Sequence[Item], sentence: int, cast: Cast) -> None:
        self.items, self.sentence, self.cast = items, sentence, cast
        self.parts: list[Part] = []
        self.role: Role = "main"
        self.cue = ""
        self.own: list[Part] = []  # since the cue
        self.clause: list[str] = []
        words = [item if isinstance(item, str) else _MENTION for item in items]
        for place, item in enumerate(items):
            self.before, self.after = words[:place], words[place + 1 :]
            self.previous = words[place - 1] if place else ""
            if isinstance(item, Mention):
                self._mention(item)
            elif item in _PAUSES:
                self._pause(item)
            elif item.isupper() and item != "AMOUNT":
                self._cue(item)
            elif role := self._role_after(item):
                self._begin(role, item)
            else:
                self.clause.append(item)
        self._begin("main", "")

    def _begin(self, role: Role, cue: str) -> None:
        if role == "main" and not self.own and self._says_something():
            self.parts.append(Part(Mention(None, pointer=UNSAID), self.role, self.cue, self.sentence, self.clause))
        self.role, self.cue, self.own, self.clause = role, cue, [], []

    def _says_something(self) -> bool:
        """Whether the clause is like "for those who went" or "if a bag is pulled", and so cannot be left out."""
        supposes = (self.role == "if" or self.cue == "when") and any(map(vocabulary.is_verb, self.clause))
        narrows = self.role == "given" and self.cue in _RELATIVES and bool(self.clause)
        compares = self.role == "instead" and any(word.endswith("ing") for word in self.clause if word not in _IDLE)
        return (supposes or narrows or compares) and not _AT_RANDOM.search(" ".join(self.clause))

    def _since(self, part: Part) -> list[str]:
        return self.before[self.items.index(part.mention) + 1 :]

    def _mention(self, mention: Mention) -> None:
        if self._completes_the_last(mention) or self._completes_a_pair(mention):
            return
        last = next((part for part in reversed(self.own) if part.mention.named), None)
        if last and self.role == "outcome":
            self._second_in_an_outcome(last, mention)
        elif last and self._ends_a_group(last):
            self._begin("outcome", "PROB")
        elif self.own and self.role in ("set", "held", "instead") and _ends_a_subject(self._since(self.own[-1])):
            self._begin("main", "")
        before_a_unit = bool(self.after) and self.cast.is_unit(self.after[0])
        before_a_plural = bool(self.after) and vocabulary.is_plural(self.after[0]) and self.after[0] != "does"
        is_picked = not {"who", "those"}.isdisjoint(self.before[-3:]) or self.before[-2:] == ["people", "with"]
        is_group = (
            before_a_unit
            or before_a_plural
            or is_picked
            or any(word.endswith(("ers", "ists", "ees", "ants")) for word in mention.words)
        )
        self.parts.append(Part(mention, self.role, self.cue, self.sentence, self.clause, is_group))
        self.own.append(self.parts[-1])

    def _ends_a_group(self, last: Part) -> bool:
        """As "had" does in "what share of orders with a coupon had a refund"."""
        since = [word for word in self._since(last) if word not in ("their", "his", "her")]
        is_open = "PROB" in self.before and all(part.role != "outcome" for part in self.parts)
        since = since[1:] if since[1:2] in (["is"], ["has"]) and not vocabulary.is_function(since[0]) else since
        has_a_verb = bool(since) and (since[0] in vocabulary.AUXILIARIES | _GETTING | {"got"}) and since[0] != "would"
        has_a_verb |= not since and self.cue == "who" and self.after == ["?"]  # "that one who tested positive doped?"
        describes = self.cue == "with" or (self.cue == "who" and "would" not in self.after)
        return self.role in ("weak", "given") and describes and is_open and has_a_verb and "and" not in since

    def _completes_the_last(self, mention: Mention) -> bool:
        """Gives a variable the state that follows it, as in "the fan forced off" and "the dose held at low"."""
        is_a_state = not mention.named and (mention.words or mention.negated) and mention.pointer in ("", "it")
        if not is_a_state or not self.parts or not self.parts[-1].mention.named or not self.parts[-1].mention.is_bare:
            return False
        last = self.parts[-1]
        since = {word for word in self._since(last) if not self.cast.is_light(word)}
        if since.isdisjoint({"SET", "HELD"}) or not since <= _PUT_AT:
            return False
        last.mention.words, last.mention.negated = last.mention.words + mention.words, mention.negated
        last.role = ("held" if last.cue == "with" else "set") if last.role == "weak" else last.role
        self.own.append(last)
        return True

    def _completes_a_pair(self, mention: Mention) -> bool:
        """As in "the dose and the heat are both held at low"."""
        pair = self.parts[-2:]
        if mention.pointer != "both" or not mention.words or self.after[:2] != ["HELD", "at"] or len(pair) != 2:
            return False
        are_bare = all(part.mention.named and part.mention.is_bare for part in pair)
        if not are_bare or pair != self.own[-2:] or "and" not in self._since(pair[0]):
            return False
        for part in pair:
            part.mention.words, part.role = part.mention.words + mention.words, "held"
        return True

    def _second_in_an_outcome(self, first: Part, mention: Mention) -> None:
        """In "the chance that a map would have prevented delay", the first mention is not the outcome after all."""
        since = self._since(first)
        brings = any(word in _RESULTS or (vocabulary.is_past(word) and word != "been") for word in since)
        acts = brings or (since[-1:] == ["have"] and any(map(vocabulary.is_past, mention.words[:1])))
        supposed = "would" in since and acts
        link = [word for word in since if word not in vocabulary.DETERMINERS]
        joined = not {"and", "but", "yet"}.isdisjoint(since[-3:])
        is_a_subject = not {"does", "do", "did"}.isdisjoint(since[-2:]) and not mention.negated
        joined |= not since and self.before[-2:-1] in (["are"], ["were"]) and self.after == ["?"]  # "are late trains"
        if ("would" in since or is_a_subject) and not supposed and mention.named:
            self._begin("main", "would")
        elif link[-1:] == ["from"] and not VERBS_OF_CHANGE.isdisjoint(self.before):
            self._begin("set", "from")
        elif link in (["from"], ["following"], ["inside"]):
            self._begin("weak", link[0])
        elif not joined and (mention.named or supposed) and mention.named is not first.mention.named:
            first.role = "if" if supposed else "weak"

    def _pause(self, mark: str) -> None:
        if mark == ",":
            listing = self.role in ("given", "seen", "held", "via", "if") and _NEXT_IN_A_LIST.match(
                " ".join(self.after)
            )
            waiting = not self.own and self.role in ("if", "set", "outcome") and self.cue != "EFFECT"
            if listing or (waiting and not self._says_something()):
                return
        self._begin("main", "")

    def _recast_last(self, role: Role) -> None:
        if self.own:
            self.own[-1].role = role

    def _cue(self, cue: str) -> None:
        if cue == "SAVES":
            self._recast_last("if")
        elif cue == "ENOUGH":
            for part in self.parts[-1:]:
                part.role = "if"
            self._begin("outcome", cue)
        elif cue == "BUTFOR" or (cue == "PNS" and self.after[:1] == ["for"] and self.own):
            self._recast_last("set")
            self._begin("outcome", cue)
        elif cue == "EFFECT":
            if "'s" in self.before[-3:] and self.parts:
                self.parts[-1].role = "set"
            self._begin("instead" if self.role == "instead" else "set", cue)
        elif cue == "HELD":
            self._held()
        elif cue in _COMPARATIVES or (cue == "PROB" and self._follows_its_event()):
            self._comparative(cue)
        elif cue == "SET" and self.role == "given" and self.cue in _RELATIVES and "EFFECT" in self.before:
            return  # In "the effect for those that put up a fence", the verb only says who they are.
        elif cue == "SET" and self.after[:1] in (["~"], ["to"]) and self.own:
            self._recast_last("value" if self.own[-1].role == "value" else "set")
        elif cue in _ROLES and not self._goes_on_after(cue):
            self._open(cue)

    def _follows_its_event(self) -> bool:
        """As in "the dropout rate"."""
        is_taken = self.own and self.role == "outcome"
        return self.previous == _MENTION and not is_taken and _MENTION not in _to_next_cue(self.after)

    def _goes_on_after(self, cue: str) -> bool:
        """Whether a cue only continues the last one, as in "than if we saw"."""
        if self.role == "instead" and cue in ("SET", "AMONG", "IF"):
            self.clause.append(cue)
            return True
        continuing = {
            "instead": ("SEEN", "PROB"),
            "value": ("IF", "SET", "AMONG", "SEEN", "PROB"),
            "held": ("SET",),
            "if": ("AMONG",),
        }
        return not self.own and cue in continuing.get(self.role, ())

    def _open(self, cue: str) -> None:
        follows = bool(self.own) and self.previous == _MENTION
        is_passive = cue == "SEEN" and follows and _MENTION not in _to_next_cue(self.after)
        if is_passive and self.role in ("main", "weak", "given"):
            self._recast_last("seen")
        if cue == "ITSVALUE" and self.role in ("if", "main") and "but" in self.before and self.previous != "MOVING":
            self._recast_last("held")
        if cue in VERBS_OF_CHANGE and follows and self.role == "main" and self.own[-1].mention.pointer:
            self.own[-1].cue = "subject"
        ends_the_outcome = cue in VERBS_OF_CHANGE and self.role == "outcome" and self.own
        self._begin("main" if ends_the_outcome else _ROLES[cue], cue)

    def _held(self) -> None:
        subject = next((word for word in reversed(self.before) if word not in vocabulary.ADVERBS | {"both"}), "")
        if subject == _MENTION:
            for part in self.own if self.role in ("held", "weak") or "both" in self.before[-4:] else self.own[-1:]:
                part.role = "held"
        if self.role != "held":
            goes_on = "and" in self.after[:3] if self.own else self.role == "if" and self.after[:1] == [_MENTION]
            role: Role = "held" if goes_on else "main"
            self.clause = []  # what it says is only that something is held
            self._begin(role, "HELD")

    def _comparative(self, cue: str) -> None:
        """The outcome follows in "more likely to stall", and came before in "is a stall more likely"."""
        if (self.role == "outcome" and self.own) or self.role == "instead":
            return
        if self.role == "set" and self.previous == _MENTION and len({part.mention.named for part in self.own}) > 1:
            self._recast_last("outcome")
        following = _to_next_cue(self.after)
        if cue != "PROB" and _MENTION in following and following[0] in ("to", "that", _MENTION, "the", "a", "an"):
            self._begin("outcome", cue)
        elif cue == "PROB" or self.after[:1] not in (["PROB"], ["LIKELY"]):
            subjects = [part for part in self.parts if part.role in ("main", "outcome") or cue == "PROB"]
            if subjects and not any(part.role == "outcome" and part.mention.named for part in self.parts):
                subjects[-1].role = "outcome"
            self._begin("main", cue)

    def _role_after(self, word: str) -> Role | None:
        """The role that a plain word opens, if it opens one."""
        ends_the_contrast = word == "on" and self.own and "EFFECT" in self.before and "on" not in self.before
        if self.role == "instead" and word not in _OPENS_THE_MAIN_CLAUSE and not ends_the_contrast:
            return "set" if word == "to" and self.cue == "from" else None
        if word == "from" and (self.role == "set" if "to" in self.after else self.previous == "CHANGES"):
            return "instead"
        if word in ("had", "were") and self._is_inverted():
            return "if"
        return self._end_of_an_effect(word) or self._group(word) or self._preposition(word) or self._main_clause(word)

    def _end_of_an_effect(self, word: str) -> Role | None:
        if "EFFECT" not in self.before:
            return None
        if word == "on" and self.role != "held":
            return "outcome"
        is_free = self.role == "main" or (self.role in ("outcome", "via") and self.own)
        return "set" if word == "of" and is_free and not self._group_follows() else None

    def _group(self, word: str) -> Role | None:
        after_people = self.previous in _PEOPLE or (bool(self.previous) and self.cast.is_unit(self.previous))
        if word == "who" and self.role == "outcome" and self.own and "would" in self.after:
            self._recast_last("given")  # "the chance that a member who renewed would have ..."
            return "given"
        if word in _RELATIVES and self.role != "outcome":
            after_a_noun = vocabulary.is_plural(self.previous) and not vocabulary.is_function(self.previous)
            if after_people or self.previous == _MENTION or (after_a_noun and self.role in ("given", "weak")):
                return "seen" if self.role == "seen" else "given"
        elif word in _RELATIVES and not self.own and self.previous not in _BEFORE_AN_EVENT:
            return "given"
        in_the_open = self.role in ("set", "main", "outcome") and self.cue in ("EFFECT", "would", "", "on")
        if word in ("with", "for", "whose", "who") and in_the_open and "LIKELY" not in self.before:
            return "given" if after_people or (word == "for" and self._group_follows()) else None
        return None

    def _group_follows(self) -> bool:
        return any(self.cast.is_unit(word) or word in _PEOPLE | {"who"} for word in _to_next_cue(self.after)[:4])

    def _preposition(self, word: str) -> Role | None:
        if word in ("with", "in", "on", "by") and self._is_a_predicate():
            return None
        if self.previous == _MENTION and self.after[:1] in (["make"], ["makes"]):
            return None  # its object went into the mention, as in "would a taste for salt make ..."
        if word == "as" and self.role == "outcome" and self.own and self.after == [_MENTION, "?"]:
            return "if" if "would" in self.before else None  # "would owners have saved more as renters?"
        if word == "with":
            after_a_group = self.role in ("given", "seen") and self.own and "would" in self.before
            if after_a_group or (self.cue == "EFFECT" and not self.own):
                return "weak"
        if word == "by" and self._follows_a_passive():
            return "set"
        if word not in _WEAK or self.cue == self.previous == "PNS" or self.role not in ("main", "outcome", "weak"):
            return None
        if word == "of" and (self.previous == _MENTION or (self.role == "outcome" and not self.own)):
            return None
        if word in ("on", "at", "in") and _MENTION not in _to_next_cue(self.after):
            return None
        return "given" if word in ("for", "of") and self._group_follows() else "weak"

    def _follows_a_passive(self) -> bool:
        """As in "is it raised by" and "is it made more likely by"."""
        is_made = self.previous == "LIKELY" and not {"made", "rendered", "become", "becomes"}.isdisjoint(self.before)
        return (is_made or self.previous in VERBS_OF_CHANGE) and _MENTION in _to_next_cue(self.after)

    def _is_a_predicate(self) -> bool:
        """As in "would they be without power", where nothing else says what would be."""
        named = any(part.mention.words for part in self.own)
        return self.role in ("main", "outcome") and not named and self.previous in _BEFORE_A_PREDICATE

    def _main_clause(self, word: str) -> Role | None:
        if self.role in ("main", "outcome"):
            return None
        if word in _OPENS_THE_MAIN_CLAUSE:
            is_over = self.own or self.role in ("given", "weak") or (self.cue == "EFFECT" and word == "would")
            opens = bool(is_over) and (word not in ("do", "does", "did") or self.previous in _PAUSES)
        elif word in ("have", "be", "still") or (word in _GETTING and self.before[0] == "do"):
            in_a_subject = self.role in ("given", "weak", "instead") and not {"would", "do"}.isdisjoint(self.before)
            opens = in_a_subject and bool(self.own) and self.previous == _MENTION
        elif word in _RESULTS and self.role not in ("via", "value", "instead"):
            is_the_verb = self.role not in ("given", "if") or "would" in self.before[-3:]
            has_a_subject = bool(self.own) or self.previous == "EFFECT"
            opens = is_the_verb and has_a_subject and self.previous not in ("and", "who", "that")
        else:
            opens = False
        return "main" if opens else None

    def _is_inverted(self) -> bool:
        """Whether it supposes, as "had it rained" does and "those who had rain" does not."""
        if self.previous in _PAUSES | {"", "but", "so", "now"}:
            return bool(self.previous) or "," in self.after or "would" in self.after
        previous = next((word for word in reversed(self.before) if word not in vocabulary.ADVERBS), "")
        if previous == "have" and self.own and any(map(vocabulary.is_past, self.own[-1].mention.words)):
            previous = _MENTION  # in "would the parcel have arrived had", the verb went into the mention
        if previous in _RELATIVES | {"have", "has", "having", "and", "not"} or self.role in ("if", "set", "value"):
            return False
        if self.role in ("given", "seen") and (not self.own or self.before[-2:] == ["whose", _MENTION]):
            return False
        if self.after[:1] != ["been"] and _SUPPOSED_SUBJECT.match(" ".join(self.after)):
            return True
        clause = takewhile(lambda word: word not in (";", ":"), reversed(self.before))
        return not {"would", "might"}.isdisjoint(clause)


def _to_next_cue(words: Sequence[str]) -> list[str]:
    stops = (_PAUSES | _WEAK | {"had"}) - {"of"}
    return list(takewhile(lambda word: not word.isupper() and word not in stops, words))


def _ends_a_subject(between: Sequence[str]) -> bool:
    joined = not {"and", ",", "to", "of", "with", "for", "or", "SET", "AMONG"}.isdisjoint(between)
    return not joined and not vocabulary.AUXILIARIES.isdisjoint(between)
