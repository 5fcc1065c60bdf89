"""Compares a finished reading with its text: what the words plainly hold must have left a mark on the reading."""

import re
from collections import Counter
from itertools import takewhile

from whyso.reader.prose.faults import MAY_REPORT, Declined
from whyso.reader.prose.sentences.asides import NAMES_NOTHING, Leftovers
from whyso.reader.prose.sentences.remarks import any_of, is_caveat, is_ignorance
from whyso.reader.prose.structure.hiding import NOT_MEASURED
from whyso.reader.prose.text.layout import Sentence
from whyso.reader.reading import Reading

_ACTS = r"(?:affect|influenc|driv|drove|caus|shap|lead|rais|lower|determin|behind|push|feed|underl)\w*"
_OF_A_COMMON_CAUSE = any_of(rf"{_ACTS}(?: to| into)? both", rf"both {_ACTS}(?= by)", r"confound(?:ers?|s|ed)")
_DENIAL = any_of(r"no|nothing|none|neither|nobody|without|not(?= \w*confound| affect| influenc| caus)|ignor\w+")
_CLAUSE_BREAK = re.compile(r" (?:[;:]|, (?:and|but)) ")
_OF_CONFOUNDING = any_of(r"confound\w*|common causes?|hidden|unmeasured|unobserved")
_OF_UNLIKE_GROUPS = any_of(
    _OF_CONFOUNDING.pattern, r"both|differ\w*|observational|cho+s\w+|themselves|else|other (?:factors|things|reasons)"
)
_COMPARES = any_of(r"better|worse|more|less|fewer|\w+ier|\w+er (?:than|ones)|(?:ones|those) who|groups?")
_OF_THE_SOURCE = any_of(r"homework|exam|class|course|stud(?:y|ies)|data|survey|report|paper|project|textbook|article")
_OF_A_SAMPLE = any_of(r"only|all|every\w*|entirely|solely|just|sample|consists?|made of")
_LOOKS_BACK = any_of(r"would(?: \w+){0,4} have")
_OF_HIM_OR_HER = any_of("he|she|him|his|her")
_OF_HERE_AND_NOW = re.compile(
    r"(?:it|he|she|they|there|this|that|mine|ours|(?:my|our|this|his|her) \w+) (?:is|was|are|were|has|had|\w+ed)\b|"
    r".*\b(?:today|tonight|now|this (?:time|morning|one)|just)\b"
)
_OF_MYSELF = re.compile(
    r"i (?:am|feel|was) (?!(?:\w+ )?(?:not|worried|scared|afraid|anxious|nervous|terrified|confused|lost|curious|"
    r"\w+ing|bad|hopeless|no|like|that|told)\b)|.*\bin (?:my|his|her) family"
)
_ASKS_OF_MYSELF = any_of(r"(?:chances?|probability|odds|likely is it) (?:that )?i|am i")
_OF_MORE_CAUSES = any_of(r"there (?:is|are|may be|could be) (?:also )?(?:others?|more|another|further|something)")
_OF_ONE_PERSON = any_of("he|she|him|his|her|i|my|mine|ours|this")


def check_all_is_accounted_for(reading: Reading, sentences: list[Sentence], leftovers: Leftovers) -> None:
    _check_asides(reading, [own for own, _ in leftovers.asides], sentences)
    _check_common_causes(reading, [own for own in sentences if own.text not in reading.question])
    _check_the_case(reading, sentences, leftovers)


def _check_asides(reading: Reading, asides: list[Sentence], sentences: list[Sentence]) -> None:
    """What is harmless beside one question may decide another."""
    is_hidden = bool(reading.confounded or reading.unobserved)
    is_of_an_effect = reading.asked.cause is not None and reading.asked.kind != "association" and bool(reading.chances)
    has_no_design = is_of_an_effect and not reading.edges and not reading.unconfounded
    before_the_figures = _before_the_figures(sentences)
    for aside in asides:
        if is_of_an_effect and not is_hidden and is_caveat(aside.line) and _OF_CONFOUNDING.search(aside.line):
            raise Declined(aside.text, "it allows for a hidden cause, without saying what that affects")
        comments = aside.text not in before_the_figures and not (is_ignorance(aside.line) or is_caveat(aside.line))
        if has_no_design and (_OF_UNLIKE_GROUPS.search(aside.line) or (comments and _COMPARES.search(aside.line))):
            raise Declined(aside.text, "it may say that the groups differ in other ways")
        if reading.asked.kind == "independent" and not reading.asked.through and _OF_A_SAMPLE.search(aside.line):
            raise Declined(aside.text, "it may say that only some cases are looked at")


def _check_common_causes(reading: Reading, sentences: list[Sentence]) -> None:
    """A confounder that goes unread turns an open question into a firm answer."""
    is_hidden = bool(reading.confounded or reading.unobserved)
    has_a_fork = is_hidden or any(count > 1 for count in Counter(cause for cause, _ in reading.edges).values())
    for sentence in sentences:
        for clause in _CLAUSE_BREAK.split(sentence.line):
            plain = NOT_MEASURED.sub("", clause)
            if _DENIAL.search(plain):
                continue
            if _OF_A_COMMON_CAUSE.search(clause) and not has_a_fork:
                raise Declined(sentence.text, "it seems to name a common cause, and it is not clear of what")
            is_of_a_cause = _OF_A_COMMON_CAUSE.search(clause) or _OF_MORE_CAUSES.search(clause)
            if plain != clause and is_of_a_cause and not is_hidden:
                raise Declined(sentence.text, "it seems to name a cause that is not measured")


def _check_the_case(reading: Reading, sentences: list[Sentence], leftovers: Leftovers) -> None:
    """ "Would she have ...?" is asked of a known case, which a sentence that was set aside may describe."""
    asked = " ".join(own.line for own in sentences if own.text in reading.question)
    is_of_one_case = reading.asked.kind == "supposition" and _LOOKS_BACK.search(asked) and _OF_ONE_PERSON.search(asked)
    if is_of_one_case and reading.chances and not reading.asked.given and leftovers.asides:
        raise Declined(leftovers.asides[0][0].text, MAY_REPORT)
    is_personal = bool(_OF_HIM_OR_HER.search(asked))
    if not reading.chances or not (is_personal or reading.asked.kind in ("probability", "supposition")):
        return
    before_the_figures = _before_the_figures(sentences)
    for aside in (own for own, why in leftovers.asides if why == NAMES_NOTHING and not _OF_THE_SOURCE.search(own.line)):
        is_late = aside.text not in before_the_figures
        if _OF_HERE_AND_NOW.match(aside.line) and (is_late or (is_personal and not reading.asked.given)):
            raise Declined(aside.text, MAY_REPORT)
    for aside, _ in leftovers.asides:
        if _OF_MYSELF.match(aside.line) and _ASKS_OF_MYSELF.search(asked):
            raise Declined(aside.text, "it may set this case apart from those that the figures are about")


def _before_the_figures(sentences: list[Sentence]) -> set[str]:
    return {own.text for own in takewhile(lambda own: "#" not in own.line and not own.rows, sentences)}
