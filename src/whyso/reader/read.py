"""English in, readings out."""

from whyso.problem.errors import LimitExceeded
from whyso.reader.drafting import draft
from whyso.reader.grouping import groupings
from whyso.reader.mentions import Mentions
from whyso.reader.outright.read import Declined, read_outright
from whyso.reader.parsing import parse, quoted
from whyso.reader.prose import faults
from whyso.reader.prose.qualifiers import check_wording
from whyso.reader.prose.read import read_prose
from whyso.reader.reading import Reading
from whyso.reader.sentences import sentences
from whyso.reader.statements import Unreadable

_MOST_RIVALS = 4


def read(text: str) -> list[Reading]:
    """The best reading, then any others that the words allow nearly as well. Raises Unreadable."""
    try:
        readings = _in_set_forms(text)
        question = readings[0].question
        check_wording(readings[0].asked, question, " ".join(own for own in sentences(text) if own not in question))
        return readings
    except Unreadable as fault:
        try:
            return [read_prose(text)]
        except Unreadable as other:
            raise (other if _goes_further(other, fault, text) else fault) from None


def _goes_further(free: Unreadable, in_set_forms: Unreadable, text: str) -> bool:
    """Whether a sentence is blamed for not being in a set form, while reading it freely fails elsewhere."""
    if not isinstance(free, faults.Declined):
        return False
    if "asks no question" in str(in_set_forms):
        return "asks no question" not in str(free)
    others = (quoted(own) for own in sentences(text) if own not in free.sentence)
    return any(f"{own} was not understood" in str(in_set_forms) for own in others)


def _in_set_forms(text: str) -> list[Reading]:
    try:
        outright = read_outright(text)
    except Declined as declined:
        try:
            return _by_meaning(text)
        except Unreadable as fault:
            # The message must not blame a sentence that either way of reading understands.
            blameless = any(quoted(sentence).strip('"') in str(fault) for sentence in declined.understood)
            raise (declined.fault if declined.fault and blameless else fault) from None
    if outright.decisive:
        return [outright.reading]
    try:
        readings = _by_meaning(text)
    except (Unreadable, LimitExceeded):
        return [outright.reading]
    return [outright.reading] if readings[0].guesses and not outright.reading.guesses else readings


def _by_meaning(text: str) -> list[Reading]:
    """For a text that words one variable in several ways."""
    parsed = parse(text)
    mentions = Mentions(parsed)
    best, *rivals = groupings(mentions)
    readings = [draft(parsed, mentions, best)]
    for grouping in rivals[:_MOST_RIVALS]:
        try:
            readings.append(draft(parsed, mentions, grouping))
        except Unreadable:
            continue
    return readings
