"""Compares a finished reading with its text: what the words plainly hold must have left a mark on the reading."""

import re
from collections import Counter

from whyso.reader.prose.faults import Declined
from whyso.reader.prose.sentences.asides import Leftovers
from whyso.reader.prose.sentences.remarks import any_of
from whyso.reader.prose.structure.hiding import NOT_MEASURED
from whyso.reader.prose.text.layout import Sentence
from whyso.reader.reading import Reading

_ACTS = r"(?:affect|influenc|driv|drove|caus|shap|lead|rais|lower|determin|behind|push|feed|underl)\w*"
_OF_A_COMMON_CAUSE = any_of(rf"{_ACTS}(?: to| into)? both", rf"both {_ACTS}(?= by)", r"confound(?:ers?|s|ed)")
_DENIAL = any_of(r"no|nothing|none|neither|nobody|without|not(?= \w*confound| affect| influenc| caus)|ignor\w+")
_CLAUSE_BREAK = re.compile(r" (?:[;:]|, (?:and|but)) ")
_LOOKS_BACK = any_of(r"would(?: \w+){0,4} have")
_OF_ONE_PERSON = any_of("he|she|him|his|her|i|my|mine|ours|this")


def check_all_is_accounted_for(reading: Reading, sentences: list[Sentence], leftovers: Leftovers) -> None:
    _check_common_causes(reading, [own for own in sentences if own.text not in reading.question])
    _check_the_case(reading, sentences, leftovers)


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
            if plain != clause and _OF_A_COMMON_CAUSE.search(clause) and not is_hidden:
                raise Declined(sentence.text, "it seems to name a cause that is not measured")


def _check_the_case(reading: Reading, sentences: list[Sentence], leftovers: Leftovers) -> None:
    """ "Would she have ...?" is asked of a known case, which a sentence that was set aside may describe."""
    asked = " ".join(own.line for own in sentences if own.text in reading.question)
    is_of_one_case = reading.asked.kind == "supposition" and _LOOKS_BACK.search(asked) and _OF_ONE_PERSON.search(asked)
    if is_of_one_case and reading.chances and not reading.asked.given and leftovers.asides:
        raise Declined(leftovers.asides[0][0].text, "it may tell what happened in the case that is asked about")
