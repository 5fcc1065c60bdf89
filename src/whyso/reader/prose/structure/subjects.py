"""Reads the subject or the object of a causal verb as a list of names."""

import re

from whyso.reader.prose.faults import NotUnderstood
from whyso.reader.prose.structure.hiding import KIND_OF_CAUSE
from whyso.reader.prose.structure.verbs import HIDDEN
from whyso.reader.prose.text.wording import rewrites, rewritten
from whyso.reader.prose.vocabulary import AUXILIARIES, is_function, is_light_verb

Name = tuple[str, ...]

SEPARATOR = re.compile(r"(?:^| )(?:, and|, or|,|and|or|\+|plus)(?: |$)")
SAID_HIDDEN = re.compile(rf"\b{HIDDEN}\b|UNSEEN")
_TIDY = rewrites(
    (r"and (?:also )?(?:on|upon|to|by|of|from|into)", "and"),
    (r", (?:on|by|into|to|from)", ","),
    (r"(?:just |only |exactly )?(?:two|three|four|five|six|seven) (?:things|variables|others|factors|\w+ies) [:,]", ""),
    (r"(?:the )?(?:probability|chances?|likelihood|risk|odds) (?:of|that)", ""),
    (r"(?:in|for|across) (?:our|this|my) \w+$|here$", ""),
    (r"(the \w+) (?:it|they|he|she) (?:is|are|was|were) \w+(?:ed|t|n) (?:in|into|to|on|from|at|with)$", r"\1"),
    (r"or not|too|alike|also|itself|alone|in some way|namely|(?:any|either) (?:one )?of", ""),
)
_EDGES_OF_A_NAME = re.compile(
    r"^(?:(?:that|being|both|either|each of|there (?:is|are)) )+|"
    r"(?: (?:each|both|all|directly|together|only|that|which|partly|;))+$"
)
_HIDING = re.compile(rf"(?:\ban? )?\b{HIDDEN}(?: {KIND_OF_CAUSE}(?: called)?(?= \w))?\b|UNSEEN|\bsame\b")
_ANYTHING = re.compile(r"(?:thing|factor|variable|cause|influence|condition)s?")
_CONFOUNDERS = re.compile(rf"(?:(?:the|some) )?{HIDDEN} confounders|(?:th[eo]se|the(?= same))(?: same)? confounders")
_BELIEF = (
    r"(?:claim|say|think|believe|doubt|suspect|insist|argue|wonder|deny|denie|hope|fear|allege|reckon|suggest|swear|"
    r"guess|ask|want|dispute|question)s?"
)
# With one of these the words are a clause, and what follows them is not plainly asserted.
_NO_NAME = re.compile(
    rf"(?<!\S)(?:(?!an? |the )\w+ {_BELIEF} \w+|{_BELIEF} that|\w+ how|myth|rarely|seldom|never|hardly|"
    r"instead of|regardless|(?:independently|irrespective) of|without (?:affect|influenc|chang|caus)ing|"
    r"barely|scarcely|(?:disprov|refut|debunk)(?:es?|ed|s)?|"
    r"apparently|allegedly|supposedly|reportedly|seems?|appears? to|perhaps|maybe|if|unless|except|because|than|"
    r"sometimes|when|whenever|vice versa|respectively|only (?:in|for|among|at|during)|playing an?|"
    r"(?:al)?though|indirectly|no longer|used to$|but|confound(?:ed|ers?)|any other way|^(?:with|plus|nobody) \w+|"
    r"(?<=\w )both|^where (?:\w+ )+(?:means|stands for|denotes)|^indirect one|"
    r"(?:is|are) (?:said|thought|believed))(?!\S)|[#:;()=/]|^to |^(?:we|i) |^(?!which |who |where ).* to$"
)
_QUESTION_WORDS = ("who", "which", "how", "what", "where")


def listed(text: str) -> list[str]:
    items = SEPARATOR.split(rewritten(text, _TIDY).replace(" ; ", " , "))
    return [item.strip() for item in items if item.strip()]


def name_of(item: str) -> Name:
    """The words of a name, less any that say it is hidden. Raises NotUnderstood if they are no name."""
    hidden = SAID_HIDDEN.search(item)
    if _CONFOUNDERS.fullmatch(_EDGES_OF_A_NAME.sub("", item)):
        return ("confounders",)
    bare = " ".join(_HIDING.sub("", _EDGES_OF_A_NAME.sub("", item)).split())
    words = tuple(_EDGES_OF_A_NAME.sub("", bare).split())
    if hidden and all(is_function(word) or _ANYTHING.fullmatch(word) for word in words):
        return ("hidden", *(word for word in words if not is_function(word)))
    if (
        _is_empty(words)
        or _NO_NAME.search(" ".join(words))
        or _is_a_clause(words)
        or (hidden and _has_an_object(words))
    ):
        raise NotUnderstood(f'"{" ".join(words)}" does not look like the name of a variable')
    return words


def _is_empty(words: Name) -> bool:
    counts = ("two", "three", "four", "five", "either", "other", "others", "another", "rest", "last", "former")
    if words == ("something", "else"):
        return True
    return all(is_function(word) or word in counts for word in words) or (
        len(words) == 2 and words[0] in ("it", "he", "she") and is_light_verb(words[1])
    )


def _has_an_object(words: Name) -> bool:
    """In "buyers pick a brand on a whim that is hidden", only the last noun is hidden."""
    if words[0] in (*_QUESTION_WORDS, "whether"):
        return False
    return any(
        article in ("a", "an", "the", "their") and not (is_function(noun) or is_function(verb) or verb.endswith("ing"))
        for noun, verb, article in zip(words, words[1:], words[2:], strict=False)
    )


def _is_a_clause(words: Name) -> bool:
    """ "Whether it is won" is a name, and "it is won" and "which is won" are not."""
    if {"which", "there"} & set(words[1 + (words[0] == "whether") :]):
        return True
    if words[0] in AUXILIARIES - {"being", "having", "be", "have"}:
        return True
    if words[0] == "which" and words[1] in AUXILIARIES:
        return True
    embedded = "whether" in words or words[0] in _QUESTION_WORDS or words[-1] == "occurs"
    finite = AUXILIARIES.intersection(words[1:]) - {"being", "having", "be"}
    return not embedded and bool(finite or words[0] in ("they", "he", "she"))
