"""Whether words name something that people want."""

from collections.abc import Sequence

from whyso.reader.lexicon import word_set
from whyso.reader.meaning import closest_pair
from whyso.reader.phrases import stem

_WELCOME = word_set("""
    success succeed recovery recover survival pass win healing retention growth quality fitness employment yield
    renewal purchase accuracy completion attendance graduation
""")
_UNWELCOME = word_set("""
    death failure error disease injury pain damage leak crash delay crime churn risk infection defect quitting cost
""")
_CLEAR_LEAD = 0.05  # in cosines of the encoder


def valence(words: Sequence[str]) -> int:
    """1 if it is welcome, -1 if it is not, and 0 if that is not clear."""
    if words and {*map(stem, words)} <= {*map(stem, _WELCOME)}:
        return 1  # the encoder takes "passing" for dying
    lead = closest_pair(words, sorted(_WELCOME)) - closest_pair(words, sorted(_UNWELCOME))
    return (lead >= _CLEAR_LEAD) - (lead <= -_CLEAR_LEAD)
