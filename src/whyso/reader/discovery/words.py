"""Reduces a sentence to a skeleton: each variable becomes `#n`, each known phrase one word, and articles vanish."""

import re
from collections.abc import Iterator, Sequence

from whyso.reader.statements import Unreadable

# By the word that stands for them. Those under "" add nothing, and those under "!" are in no form that is read: they
# are listed so that they never pass for part of a name.
_PHRASES = {
    "": "a, an, the, some, any, at least one, one or more, also, statistically, marginally, unconditionally, "
    "causally, causal, actually, really, please, just",
    "is": "is, are, becomes, become, remains, remain, stays, stay, exists, exist, is known to be, are known to be",
    "do": "do, does",
    "not": "not, no, no longer",
    "has": "has, have, shares, share, shows, show, exerts, exert",
    "dependent": "correlates, correlate, correlated, associated, depends, depend, dependent, covaries, covary, "
    "co-varies, co-vary, related, correlation, association, dependence, dependency, statistical dependence, "
    "statistical association, statistical relation, statistical relationship",
    "independent": "independent, independence, unrelated, unassociated, uncorrelated",
    "strongly": "strongly, weakly, highly, positively, negatively, inversely, strong, weak, positive, negative",
    "conditionally": "conditionally, conditional",
    "pairwise": "pairwise, all, all pairwise",
    "mutually": "mutually",
    "each_other": "with each other, of each other, to each other, from each other, on each other, with one another, "
    "of one another, to one another, on one another",
    "given": "given, |, conditional on, conditionally on, conditioned on, conditioning on, controlling for, "
    "controlled for, adjusting for, adjusted for, accounting for, we condition on, we control for, we adjust for, "
    "you condition on, you control for, you adjust for, we know",
    "once": "once, when, after, if",
    "known": "known, fixed, held fixed, held constant, observed, taken into account, accounted for",
    "cause": "cause, causes, affect, affects, influence, influences, impact, impacts, lead to, leads to, drive, "
    "drives, result in, results in, bring about, brings about, give rise to, gives rise to, produce, produces, "
    "ancestor",
    "caused": "caused, affected, influenced, driven, impacted, brought about, produced",
    "effect": "effect, effects, consequence, result, descendant",
    "parent": "parent",
    "child": "child",
    "path": "path, chain, link, relationship, directed path",
    "edge": "edge, arrow",
    "directly": "directly, direct, immediate",
    "indirectly": "indirectly, indirect",
    "through": "through, via, by way of, mediated by",
    "something": "something, something else, variable, variables, other variable, other variables, another variable, "
    "third variable, mediator, mediators, intermediate variable, intermediate variables, intermediary, factor, "
    "factors, other factor, other factors, another factor, third factor",
    "common_cause": "common cause, common causes, shared cause, confounder, confounders, confounding variable, "
    "common ancestor",
    "common_effect": "common effect, common effects, shared effect, collider, colliders, common descendant, "
    "common consequence",
    "common": "in common",
    "confounded": "confounded",
    "together": "together, jointly",
    "which": "which, that, which in turn, that in turn, which then",
    "but": "but, though, although, however, yet, while, whereas",
    "and": "and, &",
    **{word: word for word in ("or", "nor", "both", "only", "one", "there", "between", ",", "⊥")},
    **{word: word for word in ("of", "for", "with", "to", "on", "from", "by", "ie")},
    "!": "may, might, can, could, must, should, would, will, was, were, had, did, be, been, seems, seem, "
    "appears, appear, probably, perhaps, maybe, possibly, likely, unlikely, sometimes, often, usually, rarely, "
    "never, always, hardly, barely, almost, nearly, mostly, still, now, here, then, too, so, thus, hence, "
    "therefore, because, since, unless, except, without, whether, either, "
    "neither, among, in, at, within, as, than, more, "
    "less, it, its, they, them, their, this, these, those, we, you, else, other, others, every, each, everything, "
    "anything, nothing, none, what, how, why, who, where, says, say, said, think, thinks, believe, claims, "
    "false, true, wrong, falsely, wrongly, supposedly, allegedly, apparently, significantly, perfectly, spuriously, "
    "hidden, unobserved, unmeasured, latent",
}
_STANDS_FOR = {
    tuple(phrase.split()): word for word, phrases in _PHRASES.items() for phrase in re.split(r"(?<=\S), ", phrases)
}
_LONGEST_PHRASE = max(map(len, _STANDS_FOR))
_LONGEST_NAME = 4  # words, where the text does not list its variables
_WORD = re.compile(r"\w+(?:['.-]\w+)*|[^\w\s()]")
_NAME_WORD = re.compile(r"\w.*")
# What follows the article, as against a variable called "a".
_AFTER_AN_ARTICLE = re.compile(
    r"(?:(?:in)?direct|causal|common|shared|third|statistical|collider|confound(?:er|ing)|mediator|variable|factor|"
    r"correlation|association|dependenc[ey]|strong|weak|positive|negative|conditional(?! on)|parent|child|descendant|"
    r"consequence|path|chain|link|directed|(?:cause|result) (?:of|for|in common|that|which))\b"
)

VARIABLE = r"#\d+"
LIST = rf"(?:both )?{VARIABLE}(?:(?: ,| and| , and) {VARIABLE})*"


def words_of(text: str) -> list[str]:
    return _WORD.findall(re.sub(r"\bi\.e\.,?", " ie ", re.sub(r"\(s\)", "", text.replace("n't", " not")), flags=re.I))


class Names:
    """A text's variables: those that it lists or, if it lists none, those that its facts have named so far."""

    def __init__(self, listed: Sequence[str]) -> None:
        self.names = list(listed)
        self._is_open = not listed
        if len(set(map(_key, listed))) < len(listed):
            raise Unreadable(f"Two of the variables {', '.join(listed)} have the same name, apart from letter case.")

    def close(self) -> None:
        """From here on, a new name is not a variable."""
        self._is_open = False

    def among(self, skeleton: str | None) -> list[str]:
        return [self.names[int(number)] for number in re.findall(r"#(\d+)", skeleton or "")]

    def forget_after(self, count: int) -> None:
        del self.names[count:]

    def skeleton(self, sentence: str) -> str:
        parts, unknown = [], list[str]()
        for word, is_known in [*self._parts(words_of(sentence)), ("", True)]:
            if not is_known:
                unknown.append(word)
                continue
            parts += [self._new(unknown), word] if unknown else [word]
            unknown = []
        return " ".join(filter(None, parts)).replace("something #", "#")  # "variable A" is A

    def _parts(self, words: list[str]) -> Iterator[tuple[str, bool]]:
        lowered, at = tuple(word.lower() for word in words), 0
        listed = {} if self._is_open else {_key(name): f"#{number}" for number, name in enumerate(self.names)}
        longest = max([_LONGEST_PHRASE, *map(len, listed)])
        while at < len(words):
            runs = (lowered[at:end] for end in range(min(at + longest, len(words)), at, -1))
            run = next((run for run in runs if run in listed or run in _STANDS_FOR), lowered[at : at + 1])
            if run == ("a",) and _AFTER_AN_ARTICLE.match(" ".join(lowered[at + 1 : at + 4])):
                pass
            elif run in listed:
                yield listed[run], True
            elif run in _STANDS_FOR and not (run == ("a",) and self._is_open):
                yield _STANDS_FOR[run], True
            else:
                yield words[at], False
            at += len(run)

    def _new(self, words: list[str]) -> str:
        words = words[1:] if words[0].lower() == "a" and words[1:] else words
        if not self._is_open or len(words) > _LONGEST_NAME or not all(map(_NAME_WORD.fullmatch, words)):
            return "!"
        keys = list(map(_key, self.names))
        if (key := _key(" ".join(words))) in keys:
            return f"#{keys.index(key)}"
        self.names.append(" ".join(words))
        return f"#{len(keys)}"


def _key(name: str) -> tuple[str, ...]:
    return tuple(word.lower() for word in words_of(name))
