"""Writes what a text itself assumes of the effect that it asks about: that it is constant, or goes only one way."""

import re

from whyso.reader.prose.chances.cells import concepts
from whyso.reader.prose.concepts import Mention
from whyso.reader.prose.faults import Declined
from whyso.reader.prose.sentences import remarks
from whyso.reader.prose.sentences.sorting import Sorted
from whyso.reader.prose.spotting import mentions, spot
from whyso.reader.prose.story import Story
from whyso.reader.prose.text.layout import Sentence
from whyso.reader.prose.writing import Writer, note
from whyso.reader.reading import Edge, Reading, State

_NEVER_BRINGS = re.compile(
    r"\b(?:never|can not) (?:(?:make|cause|trigger|induce)s?|"
    r"(?P<stops>(?:stop|prevent|avert|block|deter|discourage|hinder)s?|costs? (?:anyone|anybody|you|them|us))) "
    r"(?P<what>.+?)(?: who\b| that\b| they\b| [,;]|$)"
)
_NEVER_ACTS_ON = re.compile(
    r"\b(?:never|can not) (?:make|cause|prevent|lower|reduce|cure|worsen)s? (?P<what>.+?)(?: who\b| that\b| [,;]|$)"
)
# These may be the bad end of any outcome.
_ANY_HARM = remarks.any_of(r"worse|harms?|fail\w*|abandon|drop|quit|leave|lose|loss|miss|cancel|give up")
_UNCLEAR = "it is not clear which effect it speaks of"


def write_assumptions(reading: Reading, parts: Sorted, story: Story, writer: Writer) -> None:
    reading.effect_varies = bool(parts.varying)
    for sentence in parts.varying:
        note(reading, sentence, "Read that the effect is not the same for all.")
    for sentence in [*parts.constant, *parts.one_way]:
        if remarks.is_qualified(sentence.line):
            raise Declined(sentence.text, "it is not clear whether this may be assumed of every case")
    for sentence in parts.constant:
        cause, effect = _effect_asked_about(sentence, reading)
        _assume(reading, sentence, f"constant_effect({cause} -> {effect})")
    for sentence in parts.one_way:
        _assume(reading, sentence, _monotonic(sentence, reading, story, writer))


def _assume(reading: Reading, sentence: Sentence, line: str) -> None:
    reading.assume.append(line)
    note(reading, sentence, "Read an assumption that the text makes.", line)


def _effect_asked_about(sentence: Sentence, reading: Reading) -> Edge:
    if reading.asked.cause is None:
        raise Declined(sentence.text, _UNCLEAR)
    return reading.asked.cause.variable, reading.asked.effect[0].variable


def _monotonic(sentence: Sentence, reading: Reading, story: Story, writer: Writer) -> str:
    """The numbers tell which way the cause works, and the sentence that it works only that way."""
    cause, effect = _effect_asked_about(sentence, reading)
    if reading.asked.by:
        cause, effect = reading.asked.by, cause
    named = concepts(mentions(spot(sentence.line.split(), story.cast)))
    if any(writer.names.get(concept) not in (cause, effect) for concept in named) or _is_of_another(
        sentence.line, story
    ):
        raise Declined(sentence.text, _UNCLEAR)
    outcome = State(effect, int(_raises(cause, effect, story, writer)))
    denied = _denies_bringing_about(sentence.line, story, writer)
    subjects = [own for own in _named_before_never(sentence.line, story) if writer.names[own.concept] == cause]
    if denied and subjects and not subjects[0].value:
        denied = denied.other  # what one state of the cause never brings about, the other never prevents
    if denied == outcome:
        # Where each variable has one wording, the clash is the text's own, and the engine reports it.
        if not subjects or any(0 in own.sides.values() or own.levels for own in named):
            raise Declined(sentence.text, "the figures point the other way")
        outcome = outcome.other
    return f"monotonic({reading.notation(State(cause, 1))} -> {reading.notation(outcome)})"


def _named_before_never(line: str, story: Story) -> list[Mention]:
    subject = re.split(r"\b(?:never|can not)\b", line)[0]
    return [own for own in mentions(spot(subject.split(), story.cast)) if own.named]


def _is_of_another(line: str, story: Story) -> bool:
    """Whether what is never brought about is none of the variables, as in "It cannot make you rich"."""
    said = _NEVER_ACTS_ON.search(line)
    words = said["what"].split() if said and not _ANY_HARM.search(said["what"]) else []
    return bool(story.cast.telling(words)) and not any(own.named for own in mentions(spot(words, story.cast)))


def _denies_bringing_about(line: str, story: Story, writer: Writer) -> State | None:
    """The state that the cause is said never to bring about."""
    said = _NEVER_BRINGS.search(line)
    found = [own for own in mentions(spot(said["what"].split(), story.cast)) if own.named] if said else []
    if not said or not found:
        return None
    return writer.state(found[-1]).other if said["stops"] else writer.state(found[0])


def _raises(cause: str, effect: str, story: Story, writer: Writer) -> bool:
    risks = {}
    for cell in story.cells:
        event, given = writer.states(cell.events), writer.states(cell.given + cell.imposed)
        if [state.variable for state in event] == [effect] and [state.variable for state in given] == [cause]:
            risks[given[0].value] = cell.figure.value if event[0].value else 1 - cell.figure.value
    return len(risks) < 2 or risks[1] >= risks[0]
