"""Finds the words that name a column: by its name, loosely, or by one of its labels."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple

from whyso.problem.errors import InvalidInput
from whyso.reader.tables.tokens import QUERY, Token, parts_of, root

if TYPE_CHECKING:
    from whyso.tables.table import Table

_LONGEST_MENTION = 12
_MOST_LABELS = 50
_ARTICLES = ("the", "a", "an")
# A name means the same without these. It may not without any other word: `quit_smoking` is not smoking.
_OMISSIBLE = frozenset(
    map(
        root,
        """is has had was got did total num n count amount level type kind group arm flag indicator status category
        sent received given used taken assigned mm cm km kg g mg lb lbs ml mmhg usd eur gbp pct percent years yrs
        months days hours minutes""".split(),  # noqa: SIM905
    )
)
_NAMES_NOTHING = frozenset(["yes", "no", "y", "n", "true", "false", "t", "f", "none", "other", *_ARTICLES])

Key = tuple[str, ...]
Meaning = tuple[str, str | None]


class Mention(NamedTuple):
    """Tokens `first` up to `last`. A meaning is a column and perhaps a label. Unclear words have several."""

    first: int
    last: int
    words: str
    meanings: tuple[Meaning, ...]

    @property
    def column(self) -> str:
        return self.meanings[0][0]

    @property
    def label(self) -> str | None:
        return self.meanings[0][1]


class Columns:
    """Without `by_label` no cell is read, which saves time on a large table."""

    def __init__(self, table: "Table", by_label: bool = True) -> None:
        self.table, self._by_label = table, by_label
        self._spelt, self._rooted, self._shortened = (defaultdict[Key, list[Meaning]](list) for _ in range(3))
        for name in table.names:
            roots = tuple(map(root, _content(name)))
            self._spelt[parts_of(name)].append((name, None))
            # "Sending the email" is `email_sent`.
            for key in {roots, roots[::-1]} if len(roots) == 2 else {roots}:
                self._rooted[key].append((name, None))
            self._shortened[tuple(word for word in roots if word not in _OMISSIBLE)].append((name, None))

    def mentions(self, text: str, sentence: Sequence[Token]) -> list[Mention]:
        """The longest at each place. "Drip irrigation" and `irrigation = drip` are each one mention."""
        found: list[Mention] = []
        position = 0
        while position < len(sentence):
            mention = next(self._starting_at(position, text, sentence), None)
            if mention and (valued := self._with_value(mention, text, sentence)):
                mention = valued
            elif mention and found and (joined := _joined(found[-1], mention, text, sentence)):
                mention = joined
                found.pop()
            found += [mention] if mention else []
            position = mention.last if mention else position + 1
        return found

    def _starting_at(self, first: int, text: str, sentence: Sequence[Token]) -> Iterator[Mention]:
        for last in range(min(first + _LONGEST_MENTION, len(sentence)), first, -1):
            span = sentence[first:last]
            if any(token.word == QUERY or not parts_of(token.word) for token in span):
                continue
            words = text[span[0].start : span[-1].end]
            if meanings := self._meanings(words, loosely=not {span[0].word, span[-1].word} & {*_ARTICLES}):
                yield Mention(first, last, words, tuple(meanings))

    def _meanings(self, words: str, loosely: bool) -> list[Meaning]:
        if words in self.table.names:
            return [(words, None)]
        parts, roots = parts_of(words), tuple(map(root, _content(words)))
        if (spelt := self._spelt.get(parts)) or not (loosely and roots):
            return spelt or []
        labels, rooted_labels = self._labels
        return (
            labels.get(parts) or self._rooted.get(roots) or self._shortened.get(roots) or rooted_labels.get(roots) or []
        )

    def _with_value(self, mention: Mention, text: str, sentence: Sequence[Token]) -> Mention | None:
        after = sentence[mention.last : mention.last + 2]
        if len(after) < 2 or after[0].word != "=" or len(mention.meanings) > 1 or mention.label:
            return None
        label = self.label_in(mention.column, text[after[1].start : after[1].end])
        words = text[sentence[mention.first].start : after[1].end]
        return Mention(mention.first, mention.last + 2, words, ((mention.column, label),)) if label else None

    def resembling(self, word: str) -> str | None:
        """A column that the word may be a part or a misspelling of."""
        wholes = (meanings[0][0] for key, meanings in self._rooted.items() if len(word) > 3 and root(word) in key)
        return next(wholes, None) or self.table.resembling(word)

    def label_in(self, name: str, words: str) -> str | None:
        """The column's own spelling of a value, or None where no row has it."""
        column = self.table.column(name)
        return None if (value := column.value(words)) is None else column.label(value)

    @cached_property
    def _labels(self) -> tuple[dict[Key, list[Meaning]], dict[Key, list[Meaning]]]:
        spelt, rooted = defaultdict[Key, list[Meaning]](list), defaultdict[Key, list[Meaning]](list)
        for name in self.table.names if self._by_label else ():
            try:
                labels = self.table.column(name).labels or ()
            except InvalidInput:  # It matters only if the question names this column, and is reported then.
                continue
            for label in labels if len(labels) <= _MOST_LABELS else ():
                if any(map(str.isalpha, label)) and label.lower() not in _NAMES_NOTHING:
                    spelt[parts_of(label)].append((name, label))
                    rooted[tuple(map(root, _content(label)))].append((name, label))
        return spelt, rooted


def _content(words: str) -> Key:
    """A closing article is a name, as in `vitamin_a`."""
    parts = parts_of(words)
    return (*(part for part in parts[:-1] if part not in _ARTICLES), *parts[-1:])


def _joined(first: Mention, second: Mention, text: str, sentence: Sequence[Token]) -> Mention | None:
    if first.last != second.first:
        return None
    pairs = ((a, b) for a in first.meanings for b in second.meanings if a[0] == b[0] and bool(a[1]) != bool(b[1]))
    meanings = tuple((a[0], a[1] or b[1]) for a, b in pairs)
    words = text[sentence[first.first].start : sentence[second.last - 1].end]
    return Mention(first.first, second.last, words, meanings) if meanings else None
