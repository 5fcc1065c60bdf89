"""Cuts the words on one side of a figure into pieces: what happens, and each condition with the word that marks it."""

import re
from typing import Literal, NamedTuple

from whyso.reader.lexicon import word_set
from whyso.reader.prose import vocabulary
from whyso.reader.prose.chances.phrasing import MEASURE, plainly
from whyso.reader.prose.concepts import Cast, is_level
from whyso.reader.prose.vocabulary import AUXILIARIES, COPULAS, DETERMINERS, NEGATORS, PREPOSITIONS, SHARE, is_plural

# A "main" piece has no marker: it is the event unless another piece is said to be.
Role = Literal["event", "main", "given", "set"]
# A piece that "leads" is fronted, and may cover later clauses too. The others stand before or after their figure.
Place = Literal["lead", "before", "after"]

RELATIVES = word_set("who whose that which")
MARKERS = RELATIVES | word_set(
    "among for in with without on under at when if where given after by during across within inside of GIVEN SET"
)
# A verb of the main clause cannot follow one of these.
UNFINISHED = (DETERMINERS - {"those", "all"}).union(
    PREPOSITIONS, NEGATORS, AUXILIARIES, RELATIVES, word_set("and or but given when if where")
)
_BREAKS = word_set(", : ( ) vs")
# These mark a condition where they open the sentence.
_PLACING = word_set("from below above near next close beside behind before along beyond past via using")


class Piece(NamedTuple):
    role: Role
    place: Place
    marker: str
    words: tuple[str, ...]

    @property
    def may_be_the_event(self) -> bool:
        return self.role in ("event", "main")


def says_something(words: tuple[str, ...] | list[str], cast: Cast) -> bool:
    return bool(cast.telling(words)) or any(map(cast.owners, words))


def pieces_of(words: list[str], place: Place, cast: Cast) -> list[Piece]:
    return _Cutter(words, place, cast).pieces()


def pieces_of_a_label(label: str, cast: Cast) -> list[Piece]:
    return pieces_of(plainly(label).split(), "lead", cast)


class _Cutter:
    def __init__(self, words: list[str], place: Place, cast: Cast) -> None:
        self._words, self._place, self._cast = words, place, cast
        self._done: list[Piece] = []
        self._role: Role = "main"
        self._marker = ""
        self._own: list[str] = []

    def pieces(self) -> list[Piece]:
        for at, word in enumerate(self._words):
            previous = self._words[at - 1] if at else ""
            following = self._words[at + 1] if at + 1 < len(self._words) else ""
            if re.fullmatch(MEASURE, word) and not self._cast.owners(word):
                self._at_a_measure(word, following)
            elif word == "OUTCOME":
                self._role = "given" if self._role == "main" else self._role
                self._start("event", "probability")
            elif word in ("of", "that", "with", "who") and self._awaits_its_event():
                self._own = []
            elif word in RELATIVES and self._role == "event" and re.fullmatch(SHARE, self._marker):
                self._role = "given"  # "the share of renters who cycle"
                self._start("event", word)
            elif word in MARKERS and self._marks_a_condition(previous, word, following):
                self._start("set" if word == "SET" else "given", word)
            elif word in _PLACING and not at and self._place == "before" and self._is_a_place(word):
                self._start("given", "in")
                self._own = [word] * (word not in ("from", "via", "using"))
            elif word == "via" and self._role == "given":
                self._start("given", word)
            elif word in _BREAKS:
                self._at_a_break(word, self._words[at + 1 :])
            else:
                if self._is_fronted() and self._own and self._opens_a_clause(previous, word, following):
                    self._end_the_lead()
                self._own.append(word)
        self._start("main", "")
        return self._done

    def _start(self, role: Role, marker: str) -> None:
        words = ("without",) * (self._marker == "without") + tuple(self._own)
        stranded = self._marker == "with" or (self._marker == "on" and not self._done)
        if words or stranded:
            self._done.append(Piece(self._role, self._place, self._marker, words or ("it",)))
        self._role, self._marker, self._own = role, marker, []

    def _is_a_place(self, word: str) -> bool:
        """As "close to the river," is, and "close games are lost" is not."""
        return word in ("from", "via", "using") or (self._words[-1] == "," or "," in self._words[2:6])

    def _is_fronted(self) -> bool:
        return self._place == "before" and self._role == "given" and all(p.role == "given" for p in self._done)

    def _end_the_lead(self) -> None:
        self._start("main", "")
        self._done = [piece._replace(place="lead") for piece in self._done]

    def _awaits_its_event(self) -> bool:
        return self._role == "event" and not says_something(self._own, self._cast)

    def _at_a_measure(self, word: str, following: str) -> None:
        """The event comes before the measure in "the failure rate", and after it in "the rate of failure"."""
        if self._role == "given" and self._own and self._place == "before":
            articles = [at for at, own in enumerate(self._own) if at and own in ("the", "their", "its")]
            start = max(articles, default=len(self._own))
            self._own, named = self._own[:start], self._own[start:]
            if self._is_fronted():
                self._end_the_lead()
            else:
                self._start("main", "")
            self._own = named
        links = ("of", "that", "with", "who") if re.fullmatch(SHARE, word) else ("of", "that")
        unlinked = not says_something(self._own, self._cast) and following not in MARKERS | COPULAS | _BREAKS | {""}
        if self._role == "main":
            self._role = "given" if self._own[-1:] == ["'s"] and following in links else "event"
        self._start("event" if following in links or unlinked else "given", word)

    def _at_a_break(self, word: str, rest: list[str]) -> None:
        in_a_list = self._role != "main" and word == "," and self._list_goes_on(rest)
        if self._is_fronted() and not in_a_list:
            self._end_the_lead()
        else:
            role = self._role if in_a_list else "given" if self._place == "after" else "main"
            self._start(role, "vs" if word == "vs" else "")

    def _list_goes_on(self, rest: list[str]) -> bool:
        if self._place != "before":
            return self._place == "after"
        item = rest[: rest.index(",")] if "," in rest else []
        return bool(item) and not re.search(MEASURE, " ".join(item))

    def _marks_a_condition(self, previous: str, word: str, following: str) -> bool:
        if word == "of":
            return previous in ("", ",", "out") or (self._role == "given" and is_plural(previous))
        if word == "that":
            after_a_group = is_plural(previous) or previous in ("those", "one")
            return after_a_group and bool(self._own) and self._role != "event" and bool(following)
        if word in ("on", "in") and previous and following == "both":
            return False
        if word == "on" and is_level(previous) and following not in DETERMINERS:
            return False  # "low on fuel"
        if word in ("given", "on", "in", "at", "with") and (previous in COPULAS or previous == "not"):
            return self._role == "main" and self._place != "after" and "and" not in self._own and bool(following)
        return not (word == "without" and previous in ("and", "but"))

    def _opens_a_clause(self, previous: str, word: str, following: str) -> bool:
        """Where a fronted condition has no comma: "on cold nights the pipe bursts"."""
        is_whole = self._marker in ("if", "when") and not COPULAS.isdisjoint(self._own) and previous not in UNFINISHED
        if word in ("i", "we") and (is_whole or word in self._own) and previous not in UNFINISHED:
            return True
        takes_no_object = not vocabulary.is_light_verb(previous) and not previous.endswith("ing")
        if word in ("the", "my", "our") and is_whole and takes_no_object and "," not in self._words:
            return True
        if word in ("it", "they", "there", "he", "she"):
            is_an_object = vocabulary.is_verb(previous) and not following and not is_plural(previous)
            has_a_verb = not following or vocabulary.is_verb(following) or word in ("he", "she")
            return previous not in UNFINISHED and not is_an_object and has_a_verb
        ends_a_noun = is_plural(previous) or self._cast.is_unit(previous)
        ends_a_name = self._marker in PREPOSITIONS | {"without"} and bool(self._cast.owners(previous))
        names_another = set(self._cast.owners(word)) - set(self._cast.owners(previous))
        has_no_comma = self._marker in PREPOSITIONS | {"without"} and "," not in self._words
        has_its_verb = vocabulary.is_verb(following) and not vocabulary.is_function(word) and len(self._own) > 1
        if has_no_comma and is_plural(previous) and (names_another or has_its_verb or word == "i"):
            return True
        is_a_verb = vocabulary.is_verb(previous) or (ends_a_name and previous.endswith("ing"))
        return word in ("the", "a", "an", "we") and (ends_a_noun or ends_a_name) and not is_a_verb
