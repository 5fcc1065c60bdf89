"""How the reading of free wording gives up."""

from collections.abc import Iterator
from contextlib import contextmanager

from whyso.reader.parsing import quoted
from whyso.reader.statements import Unreadable

MAY_REPORT = "it may tell what happened in the case that is asked about"
NO_OUTLINE = "it outlines no known design"


def unclear_state(variable: str, word: str) -> str:
    return f'it is not clear which state of "{variable}" is "{word}"'


class NotUnderstood(Exception):
    """Says what is wrong with a part. Whoever knows the sentence quotes it."""


class Declined(Unreadable):
    def __init__(self, sentence: str, why: str) -> None:
        super().__init__(
            f"{quoted(sentence)} was not understood: {why}. Reword it, using the same words for a variable each time, "
            "or write the problem in the notation and use `solve`."
        )
        self.sentence, self.why = sentence, why


@contextmanager
def blaming(sentence: str) -> Iterator[None]:
    try:
        yield
    except NotUnderstood as fault:
        raise Declined(sentence, str(fault)) from fault
