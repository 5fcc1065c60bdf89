"""When two pieces of text in a table mean the same, and how messages quote them."""

import re
import unicodedata
from collections.abc import Iterable, Sequence
from difflib import get_close_matches

MISSING = frozenset(
    {"", "na", "n/a", "n.a.", "#n/a", "<na>", "nan", "nat", "null", "\\n", ".", "-", "--", "–", "—", "?"}
)
_INVISIBLE = re.compile("[\x00\u00ad\u200b\u200e\u200f\u2060\ufeff]")
_TRUTHS = dict.fromkeys(["no", "n", "false", "f", "0", "0.0", "nein", "falsch", "non", "faux", "falso"], False)
_TRUTHS |= dict.fromkeys(["yes", "y", "true", "t", "1", "1.0", "ja", "wahr", "oui", "vrai", "sí", "verdadero"], True)
_MOST_QUOTED = 60


def tidy(text: str) -> str:
    """Without the differences that a reader cannot see."""
    return " ".join(unicodedata.normalize("NFC", _INVISIBLE.sub("", text)).split())


def plain(text: str) -> str:
    """Also without letter case, character width or a full stop after a word."""
    text = unicodedata.normalize("NFKC", tidy(text)).casefold()
    return text[:-1] if text.endswith(".") and text[-3:-1].isalpha() else text


def truth(word: str) -> bool | None:
    return _TRUTHS.get(word)


def misspelt(name: str, names: Iterable[str]) -> str | None:
    """The name that this one is a slip for. Short names, and those with other digits, differ on purpose."""

    def letters(text: str) -> str:
        return re.sub(r"[\W_]", "", plain(text[:200]))

    typed = letters(name)
    known = {letters(own): own for own in names if re.sub(r"\D", "", own) == re.sub(r"\D", "", name)}
    close = get_close_matches(typed, known, n=1, cutoff=0.8 if len(typed) > 2 else 1)
    swaps = (typed[:at] + typed[at + 1] + typed[at] + typed[at + 2 :] for at in range(len(typed) - 1))
    return next((known[own] for own in (*close, *swaps) if own in known and (close or len(own) > 2)), None)


def quoted(text: str) -> str:
    return repr(text if len(text) <= _MOST_QUOTED else text[:_MOST_QUOTED] + "…")


def some(texts: Sequence[str], most: int = 5) -> str:
    return ", ".join(map(quoted, texts[:most])) + (f" and {len(texts) - most:,} more" if len(texts) > most else "")
