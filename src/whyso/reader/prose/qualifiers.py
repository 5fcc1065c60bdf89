"""Small words that the reading passes over, though they make the question another one than the facts answer."""

import re
from collections.abc import Sequence

from whyso.reader.prose.faults import Declined
from whyso.reader.prose.sentences.remarks import any_of
from whyso.reader.prose.text.layout import Sentence
from whyso.reader.reading import Asked

_SPAN = r"within (?:an?|one|two|three|six|\d+) (?:minute|hour|day|week|month|year)s?"
# Each is harmless where the facts have it too, for it is then part of a name.
_MAKES_ANOTHER_EVENT = any_of(
    _SPAN,
    r"prox(?:y|ies)|(?:guess|rough \w+|noisy \w+)(?= of| at)|(?<=\ba )similar",
    r"(?:(?<=\bin )|(?<=\bfor ))other(?= \w+s\?)|(?<=\b(?:for|ect) )(?:parents|children|mother|father)(?=')",
    r"any \w+ other than",
    r"(?<!then )(?<!, )(?<!^)again|twice|another|(?<=\ba )(?:second|different)|(?<=\bon )(?:two|three)(?= \w+s\b)",
    r"(?:almost|nearly)(?= \w+ed\b)|tried(?= to)|weakly|faintly|barely|partly|partially|occasional(?:ly)?",
    r"(?:later|sooner|earlier|faster|quicker|longer|louder)(?=\?| if| had| without)|(?<=\ba )(?:quick|speedy|full)",
    r"(?<=does )more(?= of)|(?<=ed )(?:less|more)(?=\?)|(?<=\bi am )(?:at )?(?:high|low)[ -]risk",
)
_OF_SOME_ONLY = any_of(
    r"(?<=\bif )(?:only )?(?:some|a few|not (?:every\w+|all))|(?:n?either|both|one|each) of (?:two|three)",
    r"(?:(?<=chance that )|(?<=probability that ))(?:all|no|none of the) (?:patients|people|users|customers|students)",
)
_OF_EACH_ONE = any_of(
    r"(?:help|benefit|harm|hurt)s? (?:every|any)(?:one|body)|(?:every|any)(?:one|body)'s",
    r"(?:help|benefit|harm|hurt)s? (?:all|every|some)|(?:for|in) (?:some|any|every|certain) \w+(?=\?)",
    r"(?:for|in) (?:every|any)(?:one|body)(?=\?)|ever",
)
_OF_A_SIZE = any_of(
    r"(?<!how )(?<!as )(?<!that )(?:much|far|a lot|a little|a bit)(?=\?| (?:more|less|higher|lower|better|worse)\b)"
)
_OF_A_STRENGTH = any_of(r"(?:strong|high|close|perfect|inverse|slight|near)ly")
_IN_PROPORTION = any_of(
    r"by (?:\w+ ){1,3}(?:half|(?:a|one|two|three)[ -](?:third|quarter|fifth|tenth)s?)",
    r"(?:what|how many) (?:percent|per cent|percentage) (?:higher|lower|more|less)",
)
_SOMEONE_ELSE = (
    r"my (?:wife|husband|partner|friend|mother|father|mum|mom|dad|son|daughter|child|sister|brother|colleague|"
    r"neighbou?r|flatmate|roommate)(?!')"
)
_TELLS_OF_ME = re.compile(r"i (?:\w+ed|am|was|have|had|got) (?!an? |my |the |him |her )")
_TELLS_OF_ANOTHER = re.compile(rf"(?:{_SOMEONE_ELSE}|he|she)\b")
_CHANCE_THAT = r"\b(?:chances?|probability|odds|likely is it) (?:that )?"
_ASKS_OF_ME, _ASKS_OF_ANOTHER = re.compile(rf"{_CHANCE_THAT}i\b"), re.compile(rf"{_CHANCE_THAT}(?:he|she)\b")


def check_qualifiers(
    asked: Asked, questions: Sequence[Sentence], reports: Sequence[Sentence], sentences: Sequence[Sentence]
) -> None:
    of_the_case = [own.text for own in (*questions, *reports)]
    stated = [own.text for own in sentences if own.text not in of_the_case or "#" in own.line]
    facts = " ".join(stated).lower()
    # A question that comes first may say once what the outcome is, for the figures after it.
    if sentences[0].text in of_the_case and not re.search(_SPAN, facts):
        facts = " ".join([facts, *re.findall(_SPAN, sentences[0].text.lower())])
    for question in questions:
        check_wording(asked, question.text, facts)
    for report in reports:
        _check_it_is_the_same_event(report.text, facts)
    _check_it_is_one_person(questions, reports)
    if len(stated) == 1 and len(set(re.findall(_SPAN, facts))) > 1:
        raise Declined(stated[0], "its figures are for different spans of time")


def _check_it_is_the_same_event(text: str, facts: str) -> None:
    for found in _MAKES_ANOTHER_EVENT.finditer(text.lower()):
        if not re.search(rf"\b{re.escape(found[0].removeprefix('within '))}\b", facts.lower()):
            raise Declined(text, f'the facts say nothing of "{found[0]}"')


def check_wording(asked: Asked, text: str, facts: str) -> None:
    """`text` is the question, however it was read, and `facts` is the rest."""
    if not asked.compares_methods:  # there, "another" and "a second" are analyses
        _check_it_is_the_same_event(text, facts)
    question = text.lower()
    is_a_contrast = asked.kind in ("effect", "direct", "indirect", "association")
    if found := _OF_SOME_ONLY.search(question):
        raise Declined(text, f'with "{found[0]}", it is about neither one case nor all')
    if asked.kind == "independent" and (found := _OF_A_STRENGTH.search(question)):
        raise Declined(text, f'a graph does not say whether they are "{found[0]}" related')
    if is_a_contrast and not asked.scale and _IN_PROPORTION.search(question):
        raise Declined(text, "it is not clear whether the change is in points or in proportion")
    if is_a_contrast and not asked.wants_number:
        if found := _OF_EACH_ONE.search(question):
            raise Declined(text, f'with "{found[0]}", it asks about each case, and the figures are averages')
        found = _OF_A_SIZE.search(question)
        # After "be", and said so in the facts too, it is a state.
        if found and not (f"be {found[0]}?" in question and f"being {found[0]}" in facts.lower()):
            raise Declined(text, f'it is not clear how large "{found[0]}" is; give a figure')


def _check_it_is_one_person(questions: Sequence[Sentence], reports: Sequence[Sentence]) -> None:
    question = " ".join(own.text for own in questions).lower()
    for report in reports:
        told = report.text.lower()
        of_another = _TELLS_OF_ANOTHER.match(told) and not re.search(r"\b(?:i|me)\b", told)
        of_me = _TELLS_OF_ME.match(told)
        if (of_another and _ASKS_OF_ME.search(question)) or (of_me and _ASKS_OF_ANOTHER.search(question)):
            raise Declined(report.text, "it seems to be about someone other than the question is")
