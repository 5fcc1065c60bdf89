"""The variables of a text, the words that point to each, and which state a mention of one means."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from itertools import pairwise

from whyso.reader.lexicon import word_set
from whyso.reader.meaning import has_opposite, one_word, same_side
from whyso.reader.phrases import level, stem
from whyso.reader.prose import vocabulary
from whyso.reader.prose.faults import NotUnderstood, unclear_state

_MOST_VARIABLES = 60
_LONGEST_NAME = 6
_ALSO_NOUNS = word_set(
    "offer report record grant contract strike drink ride fall leave hit quality size length membership"
)
_NO_LEVELS = word_set("under over always often enough most many lot average")
_AS_WANTED = word_set("ideal optimal proper target recommended suitable")
_LIGHT_MARKS = word_set("day night live lives lived living child adult site office city")


@dataclass(eq=False)
class Concept:
    title: str
    sides: dict[str, int]  # each of its words: 1 if it goes with the state that the title names, and 0 if against
    names: list[tuple[str, ...]] = field(default_factory=list)
    graphed: bool = False
    learned: set[str] = field(default_factory=set)  # words that only the facts tie to it
    weak: set[str] = field(default_factory=set)  # words that are too general to point to it alone
    levels: set[int] = field(default_factory=set)  # how high or low the text has it
    states: list[str] = field(default_factory=list)  # the word for each, where there are more than two
    described: bool = False  # a probability or a rule speaks of its states
    ranked: bool = True  # whether its bare name tells which state is meant
    company: set[str] = field(default_factory=set)  # stems of the general words that the facts use beside its own
    merged: "Concept | None" = None

    def own(self, word: str) -> str | None:
        """Its word of which this is a form."""
        if word in self.sides:
            return word
        exact = next((mine for mine in self.sides if stem(mine) == stem(word) or word == f"{mine}s"), None)
        return exact or next((mine for mine in self.sides if related(mine, word)), None)

    def learn(self, word: str, side: int = 1) -> None:
        self.sides[word] = side
        self.learned.add(word)

    def side_by_meaning(self, word: str) -> tuple[str, int] | None:
        """Its word that this one means the same as, or the opposite of, and the side that this one is then on."""
        for mine, side in self.sides.items():
            if (same := vocabulary.SCALES.get((stem(mine), word), same_side(word, mine))) is not None:
                return mine, side if same else 1 - side
        return None

    @property
    def anchors(self) -> list[str]:
        """The words that point to it wherever they stand."""
        firm = [word for word in self.sides if not is_level(word)]
        return [word for word in firm if word not in self.weak or word == "night"] or firm or list(self.sides)


@dataclass(eq=False)
class Mention:
    """Words that point to a variable. A pointer, such as "it" or "the rest", has none until it is resolved."""

    named: Concept | None
    words: list[str] = field(default_factory=list)
    negated: bool = False
    pointer: str = ""
    by_verb: bool = False  # negated by a word such as "skipped", which "not" can in turn deny
    place: str = ""  # where it stands in its clause
    in_full: bool = False  # the text has the whole of a name, though some of its words are too general to be kept
    is_a_group: bool = False  # it follows "of" or "who", and not a preposition such as "in"

    @property
    def concept(self) -> Concept:
        concept = self.named
        if concept is None:
            raise NotUnderstood(f'it is not clear what "{self.text}" refers to')
        while concept.merged:
            concept = concept.merged
        return concept

    @property
    def text(self) -> str:
        return " ".join(["not"] * self.negated + (self.words or [self.pointer.lower() or "it"])).replace("_", " ")

    @property
    def marks(self) -> list[str]:
        """The words that pick a state."""
        concept = self.concept if self.named else None
        return [w for w in self.words if is_mark(w) and not (concept and concept.names and _in_every_name(w, concept))]

    @property
    def is_bare(self) -> bool:
        concept = self.concept
        return not self.negated and not self.marks and all(concept.sides.get(word) != 0 for word in self.words)

    @property
    def value(self) -> int:
        concept = self.concept
        if concept.states:
            picked = {concept.states.index(word) for word in self.words if word in concept.states}
            if len(picked) != 1 or self.negated:
                raise NotUnderstood(f'"{self.text}" is not one of the states of "{concept.title}"')
            return picked.pop()
        own, opposed, degrees = [], {}, []
        for word in self.words:
            if mine := concept.own(word):
                own.append(concept.sides[mine])
            elif found := concept.side_by_meaning(word):
                _check_it_is_on_the_scale(word, found[0], concept)
                opposed[found[0]] = found[1]
            elif is_level(word) and not _ends_a_compound(word, self.words, concept):
                degrees.append(word)
        flips = self.negated + (0 in own or 0 in opposed.values()) + _against(degrees, concept)
        return 1 - flips % 2


def _check_it_is_on_the_scale(word: str, quality: str, concept: Concept) -> None:
    """ "Fast" is much speed, which does not tell whether it is "a safe speed"."""
    if (stem(quality), word) not in vocabulary.SCALES:
        return
    for kind, noun in pairwise(concept.title.split()):
        is_much = kind in ("high", "higher") or vocabulary.SCALES.get((stem(quality), kind))
        if noun == quality and (is_mark(kind) or kind in _AS_WANTED) and not is_much:
            raise NotUnderstood(unclear_state(concept.title, word))


def _in_every_name(word: str, concept: Concept) -> bool:
    return len(concept.anchors) == 1 and stem(concept.anchors[0]) == stem(word) and not is_level(word)


def _ends_a_compound(particle: str, words: Sequence[str], concept: Concept) -> bool:
    """Where a variable is "shutdowns", the "down" of "shuts down" is no level."""
    nouns = {mine.removesuffix("s") for mine in concept.sides}
    verbs = {stem(noun.removesuffix(particle)) for noun in nouns if noun.endswith(particle)}
    return any(stem(word) in verbs for word in words)


def _against(degrees: list[str], concept: Concept) -> bool:
    """Whether words such as "low" pick the state that the variable's title does not name."""
    height = level(degrees)
    if height is None:
        return False
    if {-1, 0, 1} <= concept.levels:
        raise NotUnderstood(f'"{concept.title}" has more than two states, and the share of each is not given')
    for word, side in reversed(concept.sides.items()):
        if is_level(word) and (side or word != "regular"):  # "the regular one" is only the other one
            return (height == level([word])) != bool(side)
    return height < 0 or (height == 0 and 1 in concept.levels)


def is_level(word: str) -> bool:
    return level([word]) is not None and word not in _NO_LEVELS


def is_mark(word: str) -> bool:
    """Whether a word may pick one state of a variable, as "low" and "wet" do."""
    plain = vocabulary.is_light(word) and word not in _LIGHT_MARKS
    return is_level(word) or (has_opposite(word) and not plain and not vocabulary.is_function(word))


def related(first: str, second: str) -> bool:
    if len(first) < 3 or len(second) < 3 or "_" in first + second:
        return False
    if len(first) > 4 and first[:-1] == second[:-1] and {first[-1], second[-1]} == {"e", "y"}:
        return True  # "shade" and "shady"
    return one_word(first, second) or one_word(_root(first), _root(second))


def _root(word: str) -> str:
    """Of "sleepiness" and "foggy", which the stemmer leaves apart from "sleepy" and "fog"."""
    word = re.sub(r"^(\w\w([dgmnp]))\2y$", r"\1", word)
    return re.sub("iness$", "y", word).removesuffix("ness") if len(word) > 6 else word


class Cast:
    """All the variables of one text."""

    def __init__(self, units: Iterable[str] = (), denied: Iterable[str] = ()) -> None:
        """A word that the text denies, as in "no visit", names a variable however general it is."""
        self._denied = {stem(word) for word in denied} - vocabulary.GENERIC
        self.concepts: list[Concept] = []
        self.units = {stem(unit) for unit in units}
        self.divided: set[str] = set()
        self.hidden: set[Concept] = set()
        self.guesses: list[str] = []
        self.ignored: set[str] = set()  # words that only name the setting
        self._apart: set[frozenset[Concept]] = set()

    def is_light(self, word: str) -> bool:
        return (vocabulary.is_light(word) or stem(word) in self.units) and stem(word) not in self._denied

    def is_unit(self, word: str) -> bool:
        return (vocabulary.is_unit(word) or stem(word) in self.units) and stem(word) not in self._denied

    def is_divided(self, word: object) -> bool:
        """Whether the text has "non-users" as well as "users", or the word means having something anyway."""
        return word in self.divided or word in ("takers", "recipients", "holders")

    def telling(self, words: Sequence[str]) -> list[str]:
        """The words that say what a phrase is about."""
        return [word for word in words if not vocabulary.is_function(word) and not self.is_light(word)]

    def essence(self, words: Sequence[str]) -> list[str]:
        """Those words, or if there are none the light ones."""
        telling = self.telling(words)
        if any(not is_level(word) for word in telling):
            measure = [word for word in words[-1:] if word in ("share", "shares") and word not in telling]
            return telling + measure  # "vote share" is not the vote
        content = [word for word in words if not vocabulary.is_function(word)]
        if telling:
            return [w for w in content if w in telling or not (stem(w) in self.units or vocabulary.is_light_verb(w))]
        nouns = [word for word in content if not vocabulary.is_light_verb(word)] or content[-1:]
        particular = [word for word in nouns if stem(word) not in self.units | vocabulary.GENERIC] or nouns
        return [word for word in particular if not vocabulary.is_category(word)] or particular

    def add(self, words: Sequence[str], *, graphed: bool = False) -> Concept:
        essence = self.essence(words)
        if not essence or len(essence) > _LONGEST_NAME:
            raise NotUnderstood(f'"{" ".join(words)}" does not look like the name of a variable')
        if len(self.concepts) >= _MOST_VARIABLES:
            raise NotUnderstood(f"in free wording a text may have {_MOST_VARIABLES} variables")
        name = trimmed(words)
        concept = Concept(" ".join(name).replace(" 's", "'s"), dict.fromkeys(essence, 1), [name], graphed)
        for word in name:
            noun = self.is_unit(word) or (word == name[-1] and word.removesuffix("s") in _ALSO_NOUNS)
            if noun and word not in essence and stem(word) not in self.units | vocabulary.GENERIC:
                concept.sides[word] = 1
                concept.weak.add(word)
        self.concepts.append(concept)
        return concept

    def merge(self, absorbed: Concept, kept: Concept, *, opposite: bool = False) -> None:
        for word, side in absorbed.sides.items():
            if not kept.own(word):
                kept.sides[word] = side ^ opposite
                kept.learned.add(word)
        kept.levels |= absorbed.levels
        kept.weak |= absorbed.weak
        kept.states = kept.states or absorbed.states
        absorbed.merged = kept
        self.concepts.remove(absorbed)

    def keep_apart(self, concepts: Sequence[Concept]) -> None:
        self._apart |= {frozenset((one, other)) for one in concepts for other in concepts if one is not other}

    def are_apart(self, one: Concept, other: Concept) -> bool:
        return frozenset((one, other)) in self._apart

    def owners(self, word: str) -> list[Concept]:
        if "_" in word:
            return [c for c in self.concepts if tuple(word.split("_")) in c.names or word in c.states]
        if vocabulary.is_function(word):
            return []
        root = stem(word)
        exact = [
            concept
            for concept in self.concepts
            if any(stem(mine) == root or word == f"{mine}s" for mine in concept.anchors)
        ]
        if not exact and (vocabulary.is_unit(word) or word.removesuffix("s") in _ALSO_NOUNS):
            return [c for c in self.concepts if any(name[-1] in c.weak and stem(name[-1]) == root for name in c.names)]
        if not exact and not is_level(word) and not has_opposite(word):
            exact = [c for c in self.concepts if any((stem(mine), word) in vocabulary.SCALES for mine in c.anchors)]
        if exact or (vocabulary.is_light(word) and not word.endswith("ers")) or is_level(word):
            return exact
        return [concept for concept in self.concepts if any(related(mine, word) for mine in concept.anchors)]

    def joined(self, line: str) -> str:
        """The line with each name of several words made one token, so that nothing cuts it."""
        names = {name for concept in self.concepts for name in concept.names if len(name) > 1 and _is_noun(name)}
        for name in sorted(names, key=len, reverse=True):
            line = f" {line} ".replace(f" {' '.join(name)} ", f" {'_'.join(name)} ").strip()
        return line


def _is_noun(name: tuple[str, ...]) -> bool:
    return not any(word in vocabulary.AUXILIARIES or word in vocabulary.NEGATORS for word in name)


def trimmed(words: Sequence[str]) -> tuple[str, ...]:
    content = [place for place, word in enumerate(words) if not vocabulary.is_function(word)]
    return tuple(words[content[0] : content[-1] + 1]) if content else ()
