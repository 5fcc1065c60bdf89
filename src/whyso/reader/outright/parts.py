"""Cuts a sentence into its parts: events, numbers and cues."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import accumulate, pairwise
from typing import Literal, NamedTuple, get_args

from whyso.reader.outright.cues import Cue, cue_at
from whyso.reader.outright.names import Names, tokens_of

Mood = Literal["stated", "supposed", "outcome", "set", "held", "more", "less", "observed"]


class Words(NamedTuple):
    """A cue, or with no cue a word that the reader does not know."""

    cue: Cue | None
    text: str


@dataclass(frozen=True)
class Event:
    """A variable in a state. With no `state` the variable happens, or is only named."""

    variable: str  # empty for the mediators, which the text need not name
    state: str = ""
    negated: bool = False
    moods: frozenset[Mood] = frozenset()  # what the words between the name and the state say
    loose: bool = False  # nothing but its place marks `state` as a state, as in "high demand"
    has_verb: bool = False
    former: "Event | None" = None  # as in "from low to high" and "high rather than low"
    happens: bool = False  # it is said to occur, and so is not only named


Part = Words | Event

# The words that may stand between a name and its state.
_JOINS: tuple[tuple[Mood | Literal["not", "absent", "happens", "leads", "none"], str], ...] = (
    ("more", r"more (?:likely|probable)|likelier"),
    ("less", r"less (?:likely|probable)"),
    ("outcome", r"would|will"),
    ("supposed", r"had|were"),
    ("stated", r"is|are|was"),
    ("absent", r"(?:turned|switched) off"),
    ("set", r"set|forced|made|chang(?:ed?|es|ing)|switch(?:ed|es|ing)|shift(?:ed|s)|mov(?:ed|es)|raised|lowered"),
    ("set", r"(?:respond|behave)(?:s|ed)?|var(?:y|ies|ied)|(?:takes?|took)(?! place)(?: on)?"),
    ("held", r"(?:does|do|did) not change"),
    ("held", r"held|kept|fixed|constant|unchanged|the same|keeps?|stay(?:s|ed|ing)?|remain(?:s|ed|ing)?"),
    ("observed", r"observed|known|seen|found"),
    ("not", r"not|fail(?:s|ed)? to"),
    ("absent", r"absent|false|prevented|removed"),
    ("happens", r"occur(?:s|red|ring)?|happen(?:s|ed|ing)?|present|true|tak(?:es?|en) place|took place"),
    ("leads", r"be|been|being|becom(?:es?|ing)|became|(?:turn(?:s|ed|ing)? out|end(?:s|ed|ing)? up)|equals?|to|at|="),
    ("none", r"have|has|do|does|did|still|also|both|instead(?! of)|actually|then|now|currently|indeed|itself|in fact"),
)
_JOIN = re.compile("|".join(f"(?P<j{place}>{words})(?= |$)" for place, (_, words) in enumerate(_JOINS)))
_ODD_STATE = re.compile(
    r"(?:a lot|a little|on time|(?:lack|abundance|plenty) of|(?:more|less) (?!or |likely)\w+)(?= |$)"
)
_A_STATE_TOO = re.compile(r"positive|negative|no|minimal|maximal|higher|lower|more|less")
_SIZE_OF_AN_EFFECT = re.compile(r"(?:any|some|much|little|no)(?: \w+)? (?:effect|impact|influence|bearing)s?(?= |$)")
_A_MEASURE = re.compile(r"(?:levels?|amounts?|degree|values?) of(?= )")
_DIGIT = re.compile(r"[01](?! (?:%|/|in|out|per\w*)(?: |$))(?= |$)")
_MOST_WORDS_IN_A_STATE = 3


def parts_of(sentence: str, names: Names, before: Sequence[Part] = ()) -> list[Part]:
    """`before` is the sentence before, where "it" may point."""
    return list(_sharing_states(_Scanner(sentence, names, before).parts()))


def bare_parts_of(sentence: str, names: Names) -> list[Part]:
    """For a sentence about the graph, where a word beside a name is not its state."""
    return _Scanner(sentence, names, (), stateless=True).parts()


class _Scanner:
    def __init__(self, sentence: str, names: Names, before: Sequence[Part], *, stateless: bool = False) -> None:
        self._names, self._before, self._stateless = names, before, stateless
        self._tokens = tokens_of(sentence)
        small = [token.lower() for token in self._tokens]
        self._line = " ".join(small)
        self._offsets = [0, *accumulate(len(token) + 1 for token in small)]
        self._parts: list[Part] = []

    def parts(self) -> list[Part]:
        place = 0
        while place < len(self._tokens):
            cue = self._cue(place)
            words = cue or Words(None, self._tokens[place].lower())
            named = self._name(place) if self._stateless else None
            found = (named and (Event(named[0]), named[1])) if self._stateless else self._event(place, cue)
            part, place = found or (words, place + _length(words.text))
            self._parts.append(part)
        return self._parts

    def _cue(self, place: int) -> Words | None:
        found = cue_at(self._line, self._offsets[place])
        return Words(*found) if found else None

    def _match(self, pattern: re.Pattern[str], place: int) -> re.Match[str] | None:
        return pattern.match(self._line, self._offsets[place]) if place < len(self._tokens) else None

    def _name(self, place: int) -> tuple[str, int] | None:
        """A name that starts here, unless a longer cue does."""
        named = self._names.at(self._tokens, place)
        cue = self._cue(place) if named else None
        return None if named and cue and place + _length(cue.text) > named[1] else named

    def _past_articles(self, place: int) -> int:
        while self._line.startswith(
            ("the ", "a ", "an ", "their ", "person ", "'s "), self._offsets[place]
        ) and not self._name(place):
            place += 1
        return place

    def _event(self, place: int, cue: Words | None) -> tuple[Event, int] | None:
        if named := self._name(place):
            return self._after_name(*named)
        if cue is None:
            return self._state_first(place)
        after = place + _length(cue.text)
        if cue.cue == "mediator":
            return None if self._name(self._past_articles(after)) else self._after_name("", after)
        if cue.cue == "not":
            after = self._past_articles(after)
            found = (
                self._event(after, self._cue(after)) if after < len(self._tokens) and self._is_no_cue(after) else None
            )
            return (replace(found[0], negated=not found[0].negated), found[1]) if found else None
        if cue.text == "it" and len(meant := _conditions(self._parts) or _conditions(self._before)) == 1:
            event, end = self._after_name(meant.pop(), after)
            return (event, end) if event.state else None
        return None

    def _is_no_cue(self, place: int) -> bool:
        return bool(self._name(place)) or not self._cue(place)

    def _state_first(self, place: int) -> tuple[Event, int] | None:
        start = place + 1 + 2 * bool(self._match(_A_MEASURE, place + 1) and not self._name(place + 1))
        named = self._name(self._past_articles(start))
        if not named or not self._tokens[place][0].isalpha():
            return None
        event, end = self._after_name(*named, has_state=True)
        if event.state:
            return None
        return self._with_former(replace(event, state=self._tokens[place].lower(), loose=True), end)

    def _after_name(self, variable: str, start: int, *, has_state: bool = False) -> tuple[Event, int]:
        marks: list[str] = []
        place = end = start
        kept = 0
        while (join := self._match(_JOIN, place)) and not self._name(place):
            if "not" in marks and _mark(join) in ("more", "less"):
                return Event(variable), start  # "Not more likely" denies no state.
            if (cue := self._cue(place)) and cue.cue in ("quantity", "yields", "change"):
                break
            marks.append(_mark(join))
            place += _length(join[0])
            if marks[-1] not in ("leads", "none", "stated", "outcome", "supposed"):
                end, kept = place, len(marks)
        former = None
        if self._line.startswith("from ", self._offsets[place]) and (origin := self._state(variable, place + 1, True)):
            former, place = Event(variable, *origin[:2]), origin[2]
            if not self._line.startswith("to ", self._offsets[place]):
                return Event(variable), start
            place, marks = place + 1, [*marks, "set", "leads"]
        ended = not {"happens", "absent"}.isdisjoint(marks)
        joined = bool(marks) and marks[-1] not in ("more", "less")
        found = None if ended or not variable or (has_state and not joined) else self._state(variable, place, joined)
        state, denied, end = found or ("", False, end)
        marks = marks if found else marks[:kept]
        negated = denied ^ (sum(mark in ("not", "absent") for mark in marks) % 2 == 1)
        moods = frozenset(mood for mood in get_args(Mood) if mood in marks)
        event = Event(variable, state, negated, moods, bool(state) and not joined, bool(marks), former, ended)
        return self._with_former(event, end) if state else (event, end)

    def _with_former(self, event: Event, place: int) -> tuple[Event, int]:
        start = place + self._line.startswith((", ", "( "), self._offsets[place])
        cue = self._cue(start) if start < len(self._tokens) else None
        if cue and cue.cue == "instead" and not event.former:
            start += _length(cue.text)
            start += self._line.startswith(("being ", "to "), self._offsets[start])
            if other := self._state(event.variable, start, True):
                return replace(event, former=Event(event.variable, *other[:2])), other[2]
        return event, place

    def _state(self, variable: str, start: int, joined: bool) -> tuple[str, bool, int] | None:
        """The words of a state, whether "not" goes before them, and where they end."""
        denied = joined and self._line.startswith("not ", self._offsets[start])
        place = start = start + denied
        if place >= len(self._tokens) or self._match(_SIZE_OF_AN_EFFECT, place):
            return None
        if joined and self._match(_DIGIT, place) and self._may_be_a_digit(place):
            return self._tokens[place], denied, place + 1
        named = self._name(place)
        if joined and (odd := self._match(_ODD_STATE, place)):
            place += _length(odd[0])
        elif joined and (_A_STATE_TOO.fullmatch(self._tokens[place].lower()) or (named and named[0] == variable)):
            place += 1
        while place < min(len(self._tokens), start + (_MOST_WORDS_IN_A_STATE if joined else 1)):
            if self._name(place) or self._cue(place) or not self._tokens[place][0].isalpha():
                break
            if place > start and self._match(_JOIN, place):
                break
            place += 1
        state = self._line[self._offsets[start] : self._offsets[place]].strip()
        if not state or (not joined and self._name(place)):
            return None
        if named := self._name(place):
            # As in "health being good health".
            if named[0] == variable:
                place = named[1]
            elif not self._match(_JOIN, named[1]):
                return None
        return state, denied, place

    def _may_be_a_digit(self, place: int) -> bool:
        """In "the probability of X is 1" the digit is the probability."""
        rest = self._line[self._offsets[place + 1] :]
        return self._tokens[place - 1].lower() not in ("is", "=") or bool(re.search(r"[\d?)]", rest))


def _mark(join: re.Match[str]) -> str:
    return _JOINS[int(str(join.lastgroup)[1:])][0]


def _conditions(parts: Sequence[Part]) -> set[str]:
    """The variables that "it" may stand for: all but one whose probability is being spoken of."""
    told = [part for part in parts if isinstance(part, Event) or part.cue != "filler"]
    return {
        part.variable
        for before, part in pairwise([None, *told])
        if isinstance(part, Event) and not (isinstance(before, Words) and before.cue == "probability")
    }


def _length(words: str) -> int:
    return words.count(" ") + 1


def _sharing_states(parts: list[Part]) -> Iterator[Part]:
    """In "X and Y are high" and "X and Y do not occur", what is said of Y is said of X too."""
    for place, part in enumerate(parts):
        joiner, other = [*parts[place + 1 : place + 3], None, None][:2]
        bare = isinstance(part, Event) and part == Event(part.variable)
        if not (bare and isinstance(part, Event) and isinstance(joiner, Words) and isinstance(other, Event)):
            yield part
        elif joiner.text == "and" and other.has_verb and not other.former:
            yield replace(other, variable=part.variable, loose=bool(other.state))
        elif joiner.cue == "comma" and any(isinstance(p, Event) and p.has_verb for p in parts[place + 3 : place + 5]):
            yield Words(None, ",")  # It is not clear whether the list that shares the verb starts here.
        else:
            yield part
