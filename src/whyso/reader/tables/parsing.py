"""Splits a sentence into clauses in every way that it can be, and accepts it only if there is just one."""

from collections.abc import Iterator, Sequence
from itertools import accumulate, combinations, groupby
from typing import NamedTuple

from whyso.reader.tables.clauses import CLAUSES, QUESTIONS, STATEMENTS
from whyso.reader.tables.columns import Columns, Mention
from whyso.reader.tables.patterns import is_grammar
from whyso.reader.tables.reading import Unplaced
from whyso.reader.tables.tokens import Token

_LONGEST_SENTENCE = 500
_MOST_CONTESTED = 6
_LONGEST_QUOTE = 200

Slots = tuple[tuple[str, str], ...]
Parse = tuple[tuple[str, Slots], ...]


class Clause(NamedTuple):
    """A slot holds tokens, and `mentions` says what each `@3` among them is."""

    kind: str
    slots: dict[str, list[str]]
    mentions: dict[str, Mention]
    text: str


def clauses_of(text: str, sentence: list[Token], columns: Columns) -> list[Clause]:
    """Raises Unplaced."""
    said = text[sentence[0].start : sentence[-1].end]
    is_asked = sentence[-1].word == "?"
    sentence = sentence[: len(sentence) - is_asked]
    if len(sentence) > _LONGEST_SENTENCE:
        raise Unplaced(f"The sentence {quoted(said)} has more than {_LONGEST_SENTENCE} words and signs. Split it.")
    mentions = columns.mentions(text, sentence)
    parses: set[Parse] = set()
    furthest = 0
    for _, equally_many in groupby(_choices(mentions, sentence), key=len):
        for kept in equally_many:
            found, reached = _parses(sentence, kept)
            parses |= {parse for parse in found if _is_sound(parse, is_asked)}
            furthest = max(furthest, reached)
        if parses:
            break
    if not parses:
        raise Unplaced(_why_not(text, sentence, mentions, furthest, columns))
    if len({tuple(clause for clause in parse if clause[0] != "given") for parse in parses}) > 1:
        raise Unplaced(f"{quoted(said)} can be read in more than one way. Give each statement a sentence of its own.")
    named = {f"@{mention.first}": mention for mention in mentions}
    return [
        Clause(kind, {slot: words.split() for slot, words in slots}, named, said)
        for kind, slots in min(parses)
        if kind != "given"
    ]


def quoted(words: str) -> str:
    words = " ".join(words.split())
    return f'"{words if len(words) <= _LONGEST_QUOTE else words[:_LONGEST_QUOTE] + "…"}"'


def _choices(mentions: list[Mention], sentence: Sequence[Token]) -> Iterator[list[Mention]]:
    """The most mentions first. A column may be called `change`, and the sentence may also need that word itself."""
    contested = [m for m in mentions if all(is_grammar(token.word) for token in sentence[m.first : m.last])]
    for count in range(len(contested) + 1 if len(contested) <= _MOST_CONTESTED else 1):
        for dropped in combinations(contested, count):
            yield [mention for mention in mentions if mention not in dropped]


def _parses(sentence: Sequence[Token], mentions: Sequence[Mention]) -> tuple[set[Parse], int]:
    """The ways to read it all, and the token at which the longest attempt stopped."""
    # A typed @3 is two tokens, so it cannot pass for a mention.
    words = {position: token.word.replace(" ", "_") for position, token in enumerate(sentence)}
    for mention in mentions:
        words[mention.first] = f"@{mention.first}"
        for inside in range(mention.first + 1, mention.last):
            del words[inside]
    line = "".join(f"{word} " for word in words.values())
    offsets = [0, *accumulate(len(word) + 1 for word in words.values())]
    reached: dict[int, set[Parse]] = {0: {()}}
    for index, start in enumerate(offsets):
        # A few readings of a beginning are enough to show that the whole is unclear.
        beginnings = sorted(reached.get(start, ()), key=len)[:8]
        for kind, pattern in CLAUSES if beginnings else ():
            for end in offsets[index + 1 :] if pattern.match(line, start) else ():
                if found := pattern.fullmatch(line, start, end):
                    slots = tuple((slot, value) for slot, value in found.groupdict().items() if value)
                    clause = () if kind == "filler" else ((kind, slots),)
                    reached.setdefault(end, set()).update((*parse, *clause) for parse in beginnings)
    return reached.get(len(line), set()), [*words, len(sentence)][offsets.index(max(reached))]


def _is_sound(parse: Parse, is_asked: bool) -> bool:
    """Whether its statements are stated. In "does A raise B, and C raise D?" the second half is not."""
    for kind, slots in parse:
        name = dict(slots)["name"].removeprefix("the ") if kind in ("named", "unmeasured") else ""
        if any(map(is_grammar, name.split())):  # "There is hidden confounding" names nothing.
            return False
    kinds = [kind for kind, _ in parse]
    question = next((position for position, kind in enumerate(kinds) if kind in QUESTIONS), None)
    if question is None:
        return not is_asked
    after = [kind for kind in kinds[question + 1 :] if kind in ("given", *STATEMENTS)]
    return not after or after[0] in ("given", "confounds", "hidden")


def _why_not(text: str, sentence: Sequence[Token], mentions: Sequence[Mention], stop: int, columns: Columns) -> str:
    rest = sentence[stop:] or sentence
    named = {position for mention in mentions for position in range(mention.first, mention.last)}
    strange = (t.word for n, t in enumerate(sentence) if n >= stop and n not in named and not is_grammar(t.word))
    hints = (f" If {quoted(word)} is {name}, write that." for word in strange if (name := columns.resembling(word)))
    return f"The words {quoted(text[rest[0].start : rest[-1].end])} could not be placed.{next(hints, '')}"
