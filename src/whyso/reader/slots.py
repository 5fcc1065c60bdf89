"""Cuts the open parts of a sentence into phrases that each name one thing."""

import re
from collections.abc import Iterator
from functools import cached_property

from whyso.reader import lexicon
from whyso.reader.phrases import stem, words_of

PROBABILITY = r"(?:probability|chances?|likelihood|risk)"
_MOST_WORDS = 14
_RELATIVE = "(?:who|that|with|without)"
# "Patients given the drug" is a phrase; "pain given the drug" is an event and a condition.
_GIVEN = re.compile(r"\b(?!(?:\w+s|people|those|children|(?:wo)?men|were|been|being|are|not) )\w+ given\b", re.I)
# A phrase with one of these holds a clause of its own, which would be lost if the phrase were read as one state.
_CLAUSE = re.compile(
    r"[,;:()%?|<>]|\d\.\d|^(?:and|or)\b|\b(?:and|or)$|\b(?:but|unless|although|though|except|if|whether|because|since|"
    r"while|whereas|however|only|(?<!more )(?<!less )(?<!fewer )(?<!other )than|instead|rather|either|neither|nor|both|"
    r"when|whenever|among|probability|chances?|likelihood|likely|unlikely|percent|causes?|caused|affects?|"
    r"(?<!side )effect|correlat\w+|prevents?|might|may|maybe|perhaps|possibly|probably|supposedly|allegedly|reportedly|"
    r"suppose|assuming|versus|vs|compared|regardless|respectively|otherwise|no longer|forc(?:ed|ing)|randomly|"
    r"interven(?:e|ing)|^observing|knowing|learning (?:of|that)|one of|even$|and/or|(?:the case|true|false) that)\b",
    re.I,
)
# Signs that no word stands for, as in "!rain", "test+" and "A'".
_SIGN = re.compile(r"[^\w\s'.=~¬/$€£°-]|-(?!\w)|(?<!\w)-|\b\w'(?!\w)")
# A condition selects cases. These words speak of changing them.
_IMPOSED = re.compile(r"\b(?:we|you|every(?:one|body)|nobody|no one|would|were to)\b|^(?:do|i) (?!not\b)", re.I)
_SEEN = re.compile(r"^(?:we|you|i) (?:observe|see|know|find)(?: that)? ", re.I)
_NOT_IN_A_NAME = re.compile(
    r"\b(?:not|no|never|nothing|neither|through|via|is|are|was|were|does|do|did|can|will|this|these|it|them|we|"
    r"(?:in)?directly|ultimately|eventually|apart|besides|beyond|independently)\b|n't",
    re.I,
)
# In a statement of cause or of what was seen, these make it less than a plain assertion.
_HEDGE = re.compile(
    r"\b(?:sometimes|usually|often|rarely|seldom|always|almost|hardly|barely|generally|typically|to|partly|mostly|mainly|"
    r"occasionally|scarcely|apparently|seemingly|presumably|arguably|conceivably|potentially|purportedly|formerly|"
    r"once|never|indirectly|can|cannot|could|should|must|would)$|"
    r"\b(?:(?:it|this) (?:is|was|has) .*|myth|idea|belief|theory|hypothesis|rumou?r|suggests?) that\b|"
    r"\w (?:claims?|believes?|thinks?|says?|said|doubts?|denies|deny|suspects?|argues?|wonders?) \w",
    re.I,
)
_NAMES_A_QUESTION = re.compile(r"^(?:the )?whether (.+)", re.I)
_DANGLING = re.compile(
    r"^(?:of|on|in|by|to|for|with|without|from|that|which|who|so|then|there)\b|[=~¬]|"
    r"\b(?:of|on|by|for|with|from|that|which|the|has|have|had|\w{3,}(?<!supp)(?<!ami)(?<!assemb)(?<!anoma)ly)$|"
    r"\b(?:without|none|some|most|other|others|everything|anything|something|they|those|each|all)\b",
    re.I,
)
_OPEN_ENDED = re.compile(r"(?:higher|lower|more|less|above|below|over|under|older|younger|better|worse|fewer)\b", re.I)
_SINGLE_GAP = re.compile(
    r"(?:^|[.:] )([^.:]{1,120}) (?:has a direct effect|is unobserved)|overall probability of ([^.]{1,120}) is |"
    r"(?:will|does|would) ([^.?]{1,120}) (?:increase|decrease|positively|negatively)|"
    r"(?:the chance of|when observing|instead of|likely to see|likely than) ([^.?]{1,160})\?",
    re.I,
)


class NotAPhrase(Exception):
    """This way of reading the sentence does not work."""


class Slots:
    """Knows the whole text, because that is what tells "rain and wind" from "salt and pepper"."""

    def __init__(self, text: str) -> None:
        self._text = text

    def outcome(self, text: str) -> str:
        if re.search(r"\bgiven\b", text, re.I):
            raise NotAPhrase
        return self.one(text)

    def one(self, text: str) -> str:
        phrases = self.all_of(text)
        if len(phrases) != 1:
            raise NotAPhrase
        return phrases[0]

    def all_of(self, text: str | None, *, listing: bool = False) -> tuple[str, ...]:
        """The phrases of a list joined by "and"."""
        phrases, joiner = self.joined(text, listing=listing) if text else ((), "and")
        if joiner != "and":
            raise NotAPhrase
        return phrases

    def names(self, text: str | None) -> tuple[str, ...]:
        """Variables, where a negation or a verb would mean that the sentence says something else."""
        if text and _NOT_IN_A_NAME.search(text):
            raise NotAPhrase
        return self.all_of(text, listing=True)

    def conditions(self, text: str | None) -> tuple[str, ...]:
        """Like `all_of`, but "old cars that stall" is two conditions where the text also has "new cars that stall"."""
        phrases: list[str] = []
        for phrase in self.all_of(text and _SEEN.sub("", text)):
            if _IMPOSED.search(phrase):
                raise NotAPhrase
            if stacked := re.fullmatch(r"(.+? with(?:out)? .+?) (who .+)", phrase, re.I):
                phrases += stacked.groups()
                continue
            found = re.fullmatch(rf"(?:the )?([\w-]+) (\w+) ({_RELATIVE} .+)", phrase, re.I)
            kinds = re.findall(rf"([\w-]+) {found[2]} {_RELATIVE} ", self._text.lower()) if found else []
            kinds = [kind for kind in kinds if kind not in lexicon.EMPTY and kind not in ("among", "and", "or")]
            # Two kinds in one sentence are two parties, not two states of one variable.
            parties = found and re.search(rf" {found[2]} {_RELATIVE} [^.]* {found[2]} {_RELATIVE} ", self._text, re.I)
            if found and found[1].lower() in kinds and len(set(kinds)) > 1 and not parties:
                phrases += [f"{found[1]} {found[2]}", found[3]]
            else:
                phrases.append(phrase)
        return tuple(phrases)

    def joined(self, text: str, *, listing: bool) -> tuple[tuple[str, ...], str]:
        """The phrases of a list, and whether "and" or "or" joins them. `listing` says that a list is expected."""
        if neither := re.fullmatch(r"(.*?)\bneither (.+) nor (.+)", text, re.I):
            return (_checked(f"{neither[1]}not {neither[2]}"), _checked(f"{neither[1]}not {neither[3]}")), "and"
        if re.search(r"(?:\bnot|n't|\bnever|\bwithout) (?:\w+ )?(?:both|either)\b", text, re.I):
            raise NotAPhrase
        text = re.sub(r"\b(?:both|either) ", "", text, flags=re.I)
        cuts = [
            cut for cut in re.finditer(r",? (and|or|but) |, ", text, re.I) if self._parts_a_list(text, cut, listing)
        ]
        joiners = {cut[1].lower().replace("but", "and") for cut in cuts if cut[1]}
        if len(joiners) > 1:
            if listing:
                return self.joined(text, listing=False)
            raise NotAPhrase
        edges = [0, *(edge for cut in cuts for edge in cut.span()), len(text)]
        phrases = tuple(_checked(text[start:end]) for start, end in zip(edges[::2], edges[1::2], strict=True))
        if listing and any(map(_HEDGE.search, phrases)):
            raise NotAPhrase
        return phrases, joiners.pop() if joiners else "and"

    def conditioned(self, text: str, *, weakly: bool) -> tuple[str, str | None]:
        """An event, and the condition that follows it. `weakly` lets a preposition begin the condition."""
        if cut := re.search(
            r",? (?:given(?: that)?|if|when|among|conditional on|assuming(?: that)?) | ?\| ?", text, re.I
        ):
            return text[: cut.start()], text[cut.end() :]
        for cut in self._prepositions(text) if weakly else ():
            return text[: cut.start()], text[cut.start() + 1 :] if "with" in cut[1].lower() else text[cut.end() :]
        return text, None

    def _prepositions(self, text: str) -> Iterator[re.Match[str]]:
        """Those before which the event could end, since the text also speaks of the event with another ending."""
        for cut in re.finditer(r" (for|in|on|with|without|under|after|during) ", text, re.I):
            before = words_of(text[: cut.start()])
            joint = " and " in (text[: cut.start()] if cut[1].lower() in ("for", "with", "without") else text)
            if before and not joint and not any(text.lower() in gap.lower() for gap in self._single_gaps):
                follows = [self._after(place) for place, root in enumerate(self._roots) if root == stem(before[-1])]
                if any(words != [stem(cut[1].lower())] for words in follows):
                    yield cut

    def _parts_a_list(self, text: str, cut: re.Match[str], listing: bool) -> bool:
        if not cut[1] or cut[0].startswith(","):
            return True
        if re.search(r"\bnow$", text[: cut.start()], re.I) and re.match(r"then\b", text[cut.end() :], re.I):
            return False
        if cut[1].lower() == "or" and _OPEN_ENDED.match(text, cut.end()):
            return bool(re.match(r"\w+ (?!and\b|or\b)\w", text[cut.end() :]))
        before, after = words_of(text[: cut.start()]), words_of(text[cut.end() :])
        if not before or not after:
            return True
        run = [stem(before[-1]), cut[1].lower(), stem(after[0])]
        together = sum(self._roots[place : place + 3] == run for place in range(len(self._roots)))
        counts = self._roots.count(run[0]), self._roots.count(run[2])
        # Words that never occur apart are one name, as are those that somewhere fill a gap made for one thing.
        clause = after[0] in lexicon.EMPTY or re.fullmatch(rf"{_RELATIVE}|where|whose", "".join(after[1:2]))
        if not listing and not clause and max(counts) == together and (together > 1 or run[1] == "or"):
            return False
        as_one = re.compile(rf"\b{re.escape(before[-1])}\w* {run[1]} {re.escape(after[0])}", re.I)
        return together < 2 or min(counts) > together or not any(as_one.search(gap) for gap in self._single_gaps)

    @cached_property
    def _single_gaps(self) -> list[str]:
        return [gap for found in _SINGLE_GAP.finditer(self._text) for gap in found.groups() if gap]

    def _after(self, place: int) -> list[str]:
        return self._roots[place + 1 : place + 2]

    @cached_property
    def _roots(self) -> list[str]:
        return [stem(word) for word in words_of(self._text)]


def check_name(text: str) -> str:
    """The name of a variable, with no word that would make its sentence say something else."""
    name = text.strip()
    # "Whether it is wet" and "the chance of rain" are names, though they hold a clause's words.
    core = _NAMES_A_QUESTION.sub(lambda found: re.sub(r"\b(?:is|are|it|\w+ly)\b", "x", found[1]), name)
    core = re.sub(rf"\b{PROBABILITY}\b|(?<=\w )(?:an?|the) \w+ (?:does|has)$", "x", core, flags=re.I)
    if _NOT_IN_A_NAME.search(core) or _HEDGE.search(core) or _DANGLING.search(core):
        raise NotAPhrase
    _checked(core)
    return name


def _checked(text: str) -> str:
    phrase = text.strip()
    if not 0 < len(words_of(phrase)) <= _MOST_WORDS or any(bar.search(phrase) for bar in (_CLAUSE, _GIVEN, _SIGN)):
        raise NotAPhrase
    return phrase
