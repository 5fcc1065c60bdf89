"""Causal statements: lists of names on either side of a causal verb or an arrow, in any number of clauses."""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import pairwise
from typing import Literal, NamedTuple

from whyso.reader.slots import NotAPhrase, check_name

Force = Literal["affects", "causes", "prevents", "if", "iff", "confounded"]


class Term(NamedTuple):
    title: str
    negated: bool


class Terms(NamedTuple):
    terms: tuple[Term, ...]
    joiner: str


class Link(NamedTuple):
    """`affects` states an edge, and `confounded` a hidden common cause. The others may state a rule."""

    causes: Terms
    force: Force
    effects: Terms

    def is_plain(self) -> bool:
        """Whether it only lists variables, with no "or" and no "not"."""
        return self.causes.joiner == "and" and not any(term.negated for term in self.causes.terms + self.effects.terms)


_HOW = r"(?:(?:also|both|each|together|jointly|directly|causally|in turn|then|further),? ){0,4}"
_KIND = r"(?:direct |causal |common |immediate ){0,3}"
_BE = rf"(?:is|are) {_HOW}"
_HAS_AN_EFFECT = rf"(?:ha(?:s|ve)|exerts?) (?:an? )?{_KIND}(?:effect|influence|impact|bearing)s? (?:on|upon|over)"
# Each verb with its force, and whether the effect comes first.
_VERBS: tuple[tuple[str, Force, bool], ...] = (
    (_HAS_AN_EFFECT, "affects", False),
    (rf"{_BE}(?:an? |the )?{_KIND}(?:cause|parent|driver|determinant)s? of", "affects", False),
    (rf"{_BE}(?:affected|influenced|impacted|driven|shaped|determined) {_HOW}by", "affects", True),
    (rf"depends? {_HOW}(?:on|upon)", "affects", True),
    (rf"{_BE}(?:caused|triggered|produced|brought about) {_HOW}by|(?:results?|follows?) from", "causes", True),
    (rf"{_BE}(?:an? |the )?{_KIND}(?:result|consequence|child|function) of", "affects", True),
    (rf"contributes? {_HOW}to|plays? an? {_KIND}(?:role|part) in", "affects", False),
    (rf"{_BE}(?:enough|sufficient) (?:for|to (?:cause|produce|trigger|bring about))", "causes", False),
    (r"(?:affect|influence|impact|drive|shape|determine)s?|feeds? into|acts? on|points? to", "affects", False),
    (r"(?:cause|trigger|produce)s?|leads? to|results? in|brings? about|gives? rise to", "causes", False),
    (r"(?:prevent|inhibit|block|suppress|stop)(?:e?s)?", "prevents", False),
    (r"if and only if|exactly when|iff", "iff", True),
    (r"if|when(?:ever)?", "if", True),
)
_ARROWS: dict[str, tuple[Force, bool]] = {
    "->": ("affects", False),
    "<-": ("affects", True),
    "<->": ("confounded", False),
}
_ANY_VERB = "|".join(f"(?P<v{place}>{verb})" for place, (verb, _, _) in enumerate(_VERBS))
_VERB = re.compile(rf" ?(?P<arrow><->|->|<-) ?|,? {_HOW}(?:{_ANY_VERB}) ", re.I)
_PLAINEST_VERB = re.compile(rf" {_HOW}(?P<v0>{_HAS_AN_EFFECT}) ", re.I)
_SINGULAR = re.compile(rf",? {_HOW}(?:is|has|\w+s)\b", re.I)
_CONDITIONAL = re.compile(r"(?:if|when(?:ever)?) (.+?)(?:,? then|,) ([^,]+)", re.I)
_AN_EDGE = re.compile(
    r"(?:there (?:is|exists) )?an? (?:direct(?:ed)? |causal )*(?:link|edge|arrow|effect|influence) "
    r"(?:from|of) (?P<causes>.+?) (?:to|on) (?P<effects>.+)",
    re.I,
)
_ITS_CAUSES = re.compile(rf"(?:the )?{_KIND}(?:cause|parent)s? of (?P<effects>.+) (?:is|are) (?P<causes>.+)", re.I)
_CLAUSE_BREAK = re.compile(
    r"(?:[,;] ?| (?=and |while |whereas ))(?:(?:and|while|whereas|but) )?(?:(?:finally|also),? )?"
)
_CARRIED_ON = re.compile(r"(?P<list>.+?),? (?:and|(?P<relative>which))", re.I)
# Between two arrows, one of these ends a chain and starts another: "A -> B with A <-> B".
_JOINS_CLAUSES = re.compile(r" (?:with|plus|where|while|whereas|but|also|then|so|although|though|\+|&) ", re.I)
_SEPARATOR = re.compile(r",? (and|or|as well as|along with|together with|combined with) (?:on )?|, ?", re.I)
_FRAME = re.compile(
    r"^(?:both|either|changes in|the (?:combination|presence|occurrence) of) | (?:directly|as well|too|together)$", re.I
)
_DENIED = re.compile(r"(?:not|no|(?:the )?(?:absence|lack|non-?occurrence) of) (.+)|[~¬] ?(.+)", re.I)
_HAPPENING = re.compile(
    r"(.+?) (?:(?P<no>(?:do(?:es)?|will)(?: not|n't)|not|fails? to) )?(?:to |will |from )?"
    r"(?:occur(?:s|ring)?|happen(?:s|ing)?|(?:is|are|be|being) (?P<also>not )?(?:present|true|(?P<gone>absent|false)))",
    re.I,
)
# "A and B both cause C" may mean that either is enough.
_EACH_ALONE = re.compile(r"\b(?:both|each)\b", re.I)
_WORD = re.compile(r"\w+")
_PAIR = r"\b(\w+) and (\w+)\b"
_MOST_WAYS_TO_CUT = 12
_LONGEST_LIST = 1500


class Links:
    """Knows the whole text, because that is what tells "rain and wind" from "wear and tear"."""

    def __init__(self, text: str) -> None:
        small = text.lower()
        self._counts = Counter(_WORD.findall(small))
        self._pairs = Counter(re.findall(_PAIR, small))
        self._singular = set(re.findall(rf"{_PAIR}(?=[\w' -]{{0,30}}? (?:being|is|has|was)\b)", small))

    def read(self, sentence: str) -> list[Link]:
        """Raises NotAPhrase unless the sentence is nothing but causal clauses."""
        short = sentence if len(sentence) <= _LONGEST_LIST else ""
        if conditional := _CONDITIONAL.fullmatch(short):
            return [Link(self.terms(conditional[1]), "if", self.terms(conditional[2]))]
        if edge := _AN_EDGE.fullmatch(short) or _ITS_CAUSES.fullmatch(short):
            return [_checked(Link(self.terms(edge["causes"]), "affects", self.terms(edge["effects"])))]
        try:
            return list(self._clauses(sentence, list(_VERB.finditer(sentence))))
        except NotAPhrase:
            # A name such as "media influence" holds what looks like a verb.
            return list(self._clauses(sentence, list(_PLAINEST_VERB.finditer(sentence))))

    def _clauses(self, sentence: str, verbs: list[re.Match[str]]) -> Iterator[Link]:
        ends = [0, *(verb.start() for verb in verbs), len(sentence)]
        if not verbs or max(b - a for a, b in pairwise(ends)) > _LONGEST_LIST or not _is_closed(sentence[: ends[1]]):
            raise NotAPhrase
        subject = self.terms(sentence[: verbs[0].start()])
        for verb, following in pairwise(verbs):
            complement, next_subject = self._parted(sentence[verb.end() : following.start()], subject, verb, following)
            yield _link(subject, verb, complement)
            subject = next_subject
        yield _link(subject, verbs[-1], self.terms(sentence[verbs[-1].end() :]))

    def _parted(self, text: str, subject: Terms, verb: re.Match[str], following: re.Match[str]) -> tuple[Terms, Terms]:
        """What lies between two verbs, as the end of one clause and the start of the next."""
        if carried := _CARRIED_ON.fullmatch(text):
            complement = self.terms(carried["list"])
            if carried["relative"] and len(complement.terms) > 1 and _SINGULAR.match(following[0]):
                raise NotAPhrase
            return complement, complement if carried["relative"] else subject
        cuts = list(_CLAUSE_BREAK.finditer(text))
        if not cuts and verb.lastgroup == following.lastgroup == "arrow":
            if _JOINS_CLAUSES.search(text):
                raise NotAPhrase
            return self.terms(text), self.terms(text)
        ways = []
        for cut in cuts[-_MOST_WAYS_TO_CUT:]:
            try:
                before, after = self.terms(text[: cut.start()]), self.terms(text[cut.end() :])
            except NotAPhrase:
                continue
            several = len(after.terms) > 1 and after.joiner == "and"
            agrees = several != bool(following.lastgroup == "arrow" or _SINGULAR.match(following[0]))
            closed = _is_closed(text[: cut.start()]) and _is_closed(text[cut.end() :])
            ways.append(((closed, not cut[0].startswith(" "), agrees), before, after))
        ways.sort(key=lambda way: way[0], reverse=True)
        if not ways or (len(ways) > 1 and ways[0][0] == ways[1][0]):
            raise NotAPhrase
        return ways[0][1:]

    def terms(self, text: str) -> Terms:
        text = _FRAME.sub("", text.strip())
        cuts = [cut for cut in _SEPARATOR.finditer(text) if not self._is_inside_a_name(text, cut)]
        joiners = {"or" if cut[1].lower() == "or" else "and" for cut in cuts if cut[1]}
        if len(joiners) > 1:
            raise NotAPhrase
        edges = [0, *(edge for cut in cuts for edge in cut.span()), len(text)]
        items = [text[start:end] for start, end in zip(edges[::2], edges[1::2], strict=True)]
        terms = tuple(map(_term, items))
        # In "A and B do not occur", the verb and its "not" are A's too.
        if _HAPPENING.fullmatch(items[-1]) and terms[-1].negated and not all(map(_HAPPENING.fullmatch, items)):
            if any(map(_HAPPENING.fullmatch, items[:-1])) or "or" in joiners or any(t.negated for t in terms[:-1]):
                raise NotAPhrase
            terms = tuple(term._replace(negated=True) for term in terms)
        return Terms(terms, joiners.pop() if joiners else "and")

    def _is_inside_a_name(self, text: str, cut: re.Match[str]) -> bool:
        """Words that never occur apart, and that somewhere have one state or a singular verb, are one name."""
        before, after = _WORD.findall(text[max(cut.start() - 40, 0) : cut.start()]), _WORD.match(text, cut.end())
        if cut[0].lower() != " and " or not before or not after:
            return False
        one, other = before[-1].lower(), after[0].lower()
        return (one, other) in self._singular and self._counts[one] == self._counts[other] == self._pairs[one, other]


def _is_closed(listing: str) -> bool:
    """Whether a list with commas ends in "and" or "or", as a whole one does."""
    cuts = list(_SEPARATOR.finditer(listing))
    if len(cuts) == 1:
        return not cuts[0][0].startswith(",")
    joiners = [cut[1] for cut in cuts]
    return all(joiners) or (bool(joiners[-1]) and not any(joiners[:-1]))


def _term(text: str) -> Term:
    title, negated = _FRAME.sub("", text), False
    if denied := _DENIED.fullmatch(title):
        title, negated = denied[1] or denied[2], True
    if not title.lower().startswith("whether ") and (happening := _HAPPENING.fullmatch(title)):
        title = happening[1]
        negated ^= sum(bool(happening[word]) for word in ("no", "also", "gone")) % 2 == 1
    return Term(check_name(title), negated)


def _link(subject: Terms, verb: re.Match[str], complement: Terms) -> Link:
    force, backwards = _ARROWS[verb["arrow"]] if verb.lastgroup == "arrow" else _VERBS[int(str(verb.lastgroup)[1:])][1:]
    causes, effects = (complement, subject) if backwards else (subject, complement)
    if force == "causes" and len(causes.terms) > 1 and _EACH_ALONE.search(verb[0]):
        force = "affects"
    return _checked(Link(causes, force, effects))


def _checked(link: Link) -> Link:
    if link.effects.joiner == "or" or (link.force in ("affects", "confounded") and not link.is_plain()):
        raise NotAPhrase
    return link
