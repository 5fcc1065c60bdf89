"""English in, readings out."""

from whyso.reader.drafting import draft
from whyso.reader.grouping import groupings
from whyso.reader.mentions import Mentions
from whyso.reader.parsing import parse
from whyso.reader.reading import Reading
from whyso.reader.statements import Unreadable

_MOST_RIVALS = 4


def read(text: str) -> list[Reading]:
    """The best reading, then any others that the words allow nearly as well. Raises Unreadable."""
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
