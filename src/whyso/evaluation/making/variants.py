"""The two variants of Shrestha, Malberg and Groh (2025), made by renaming what the built-in reader found."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from random import Random

from whyso.evaluation.benchmark import Question
from whyso.evaluation.making.checking import NotConverted, check_answer, check_numbers, check_original
from whyso.evaluation.making.names import EVERYDAY, invented
from whyso.evaluation.making.renaming import Mentioned, is_in_set_forms, mentions_in, pattern_of, renamed
from whyso.graphs import entry
from whyso.problem.answer import Answer
from whyso.problem.errors import InvalidInput
from whyso.reader.meaning import closest_pair
from whyso.reader.phrases import akin, words_of
from whyso.reader.read import read
from whyso.reader.statements import Unreadable

ORIGINAL, ANTI, NONSENSE = "commonsensical", "anticommonsensical", "nonsensical"
_TRIES = 3
_RELATED = 0.4  # the cosine of two words


@dataclass(frozen=True)
class Variant:
    text: str
    new_names: Mapping[str, Sequence[str]]  # each with the words that it replaced


def by_renaming(question: Question, kinds: Sequence[str], seed: int) -> dict[str, Variant]:
    """Raises NotConverted unless every kind can be made."""
    answer = _answer(question.text)
    check_original(question, answer)
    try:
        reading = read(question.text)[0]
    except Unreadable:  # It was answered all the same, as a claim about correlations.
        raise NotConverted("the reader lists no mentions to rename") from None
    if not is_in_set_forms(question.text, reading):
        raise NotConverted("its wording is too free to rename", "With --model, a model rewrites it.")
    mentions = mentions_in(question.text, answer, reading)
    if not all(own.phrases for own in mentions.values()):
        raise NotConverted("the reader lists no mentions to rename")
    outcomes = [state.variable for state in reading.asked.effect]
    return {
        kind: _variant(question.text, answer, mentions, kind, outcomes, Random(f"{seed} {kind} {question.text}"))
        for kind in kinds
    }


def _variant(
    text: str, answer: Answer, mentions: Mapping[str, Mentioned], kind: str, outcomes: list[str], rng: Random
) -> Variant:
    targets = outcomes if kind == ANTI else list(mentions)
    faults = []
    for _ in range(_TRIES):
        words = _unrelated(rng, text, mentions, len(targets)) if kind == ANTI else invented(rng, len(targets))
        if len(words) < len(targets):
            raise NotConverted("there are too few new names")
        names = dict(zip(targets, words, strict=True))
        variant = renamed(text, mentions, names)
        try:
            _check_renamed(variant, [mentions[target] for target in targets], words, whole=kind == NONSENSE)
            check_numbers(text, variant)
            check_answer(answer, _answer(variant))
        except NotConverted as fault:
            faults.append(fault)
        else:
            return Variant(variant, {name: mentions[variable].phrases for variable, name in names.items()})
    raise faults[0]


def _check_renamed(variant: str, targets: list[Mentioned], words: list[str], *, whole: bool) -> None:
    # Where some variables keep their names, an old name may rightly live on within one of theirs.
    left = [name for own in targets for name in own.names if whole and re.search(pattern_of(name), variant)]
    left += [own.phrases[0] for own, word in zip(targets, words, strict=True) if word not in variant.lower()]
    if left:
        raise NotConverted("a mention was not found in the text", f'"{left[0]}"')


def _unrelated(rng: Random, text: str, mentions: Mapping[str, Mentioned], count: int) -> list[str]:
    used = set(words_of(text))
    topics = sorted({word for own in mentions.values() for phrase in own.phrases for word in words_of(phrase)})
    found: list[str] = []
    for name in rng.sample(EVERYDAY, len(EVERYDAY)):
        if (
            len(found) < count
            and not any(akin(name, word) for word in used)
            and closest_pair([name], topics) < _RELATED
        ):
            found.append(name)
    return found


def _answer(text: str) -> Answer:
    try:
        return entry.ask(text, method="builtin")
    except InvalidInput as error:
        raise NotConverted("the question is refused", str(error)) from None
