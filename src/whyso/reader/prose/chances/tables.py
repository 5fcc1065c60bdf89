"""Reads a small table of rates or counts."""

import re
from dataclasses import replace
from fractions import Fraction

from whyso.reader.prose import vocabulary
from whyso.reader.prose.cells import Cell, concepts, mentions_in
from whyso.reader.prose.clauses import Piece, pieces_of
from whyso.reader.prose.concepts import Cast, Concept, Mention, is_mark
from whyso.reader.prose.faults import NotUnderstood
from whyso.reader.prose.figures import Figure, count
from whyso.reader.prose.layout import Sentence
from whyso.reader.prose.learning import Words

_YES = re.compile(r"yes|y|true|1|on|present|with|given|✓")
_NO = re.compile(r"no|n|false|0|off|absent|none|without|not given|✗")
_NUMBER = re.compile(r"#\d+(?: \( .* \))?|\d+")
_TOTAL = re.compile(r"n|N|total|count|number|size|no|how many|(?:total|number of|no of|n of|n) \w+|\w+ \( n \)")


class Table:
    def __init__(self, sentence: Sentence, cast: Cast) -> None:
        self._sentence, self._cast = sentence, cast
        self._header, *self._rows = [[cast.joined(cell) for cell in row] for row in sentence.rows]
        if not self._rows or any(len(row) != len(self._header) for row in self._rows):
            raise NotUnderstood("the table's rows are not as long as its header")
        columns = range(len(self._header))
        values = [{row[column] for row in self._rows} for column in columns]
        self._numeric = [c for c in columns if all(map(_NUMBER.fullmatch, values[c])) and not values[c] <= {"0", "1"}]
        self._labels = [column for column in columns if column not in self._numeric]
        if not self._numeric or not self._labels:
            raise NotUnderstood("a table needs a column of labels and one of figures")

    def strata(self) -> list[list[str]]:
        """The labels of each column that has more than two."""
        listed = [list(dict.fromkeys(row[column] for row in self._rows)) for column in self._labels]
        return [
            [self._header[c], *labels]
            for c, labels in zip(self._labels, listed, strict=True)
            if len(labels) > 2 and not self._is_composite(c)
        ]

    def _is_composite(self, column: int) -> bool:
        return any(re.search(r",|\+| and | with", row[column]) for row in self._rows)

    def phrases(self) -> list[Words]:
        labels = [self._label(row, column) for row in self._rows for column in self._labels]
        headers = [self._header[column] for column in self._numeric if not self._is_total(column)]
        return [piece.words for text in [*labels, *headers, self._caption()] for piece in pieces_of(text, self._cast)]

    def _caption(self) -> str:
        caption = re.sub(r"\b(?:by|per|broken down|split)\b.*|(?:is|are|were) .*", "", self._sentence.line)
        return self._cast.joined(caption) if re.search(f"{vocabulary.CHANCE}|{vocabulary.SHARE}", caption) else ""

    def _label(self, row: list[str], column: int) -> str:
        header, value = self._header[column].removesuffix(" ?"), row[column]
        if _YES.fullmatch(value):
            return header
        if _NO.fullmatch(value):
            return f"non {header}"
        general = not self._cast.telling(header.split()) and not any(map(self._cast.owners, header.split()))
        if (
            general
            or self._is_composite(column)
            or re.match(r"no |non |not |without ", value)
            or any(map(self._cast.owners, value.split()))
        ):
            return value
        return f"{value} {header}"

    def _is_total(self, column: int) -> bool:
        header, words = self._header[column], self._header[column].split()
        whole = all(row[column].isdigit() for row in self._rows)
        units = all(
            self._cast.is_unit(word) or (vocabulary.is_plural(word) and not self._cast.owners(word)) for word in words
        )
        first = column == self._numeric[0] and all(
            int(row[column]) >= int(row[c]) for row in self._rows for c in self._numeric if whole and row[c].isdigit()
        )
        return whole and (bool(_TOTAL.fullmatch(header)) or (units and first))

    def _mentions(self, text: str) -> tuple[list[Mention], list[Mention]]:
        pieces: list[Piece] = pieces_of(text, self._cast)
        events = [m for piece in pieces if piece.role in ("event", "main") for m in mentions_in(piece, self._cast)]
        return events, [
            m for piece in pieces if piece.role not in ("event", "main") for m in mentions_in(piece, self._cast)
        ]

    def cells(self, figures: list[Figure], outcome: Concept | None) -> list[Cell]:
        """`outcome` is what the table gives the probability of, if neither its header nor its caption says."""
        totals = [column for column in self._numeric if self._is_total(column)]
        measured = [column for column in self._numeric if column not in totals]
        groups = [self._group(row) for row in self._rows]
        if not measured:
            size = sum(int(row[totals[0]]) for row in self._rows)
            return [
                Cell(self._sentence, count(int(row[totals[0]]), size), group)
                for row, group in zip(self._rows, groups, strict=True)
            ]
        headers = self._headers(measured, outcome, concepts(groups[0]))
        cells = []
        for row, group in zip(self._rows, groups, strict=True):
            size = int(row[totals[0]]) if totals else sum(int(row[c]) for c in measured if row[c].isdigit())
            for column, (events, given) in zip(measured, headers, strict=True):
                if not row[column].isdigit():
                    figure = figures[int(row[column].split()[0][1:])]
                    figure = (
                        count(
                            figure.value.numerator * int(figure.written.partition("/")[2]) // figure.value.denominator,
                            int(figure.written.partition("/")[2]),
                        )
                        if re.fullmatch(r"\d+/\d\d+", figure.written) and figure.written[-3:] != "/10"
                        else figure
                    )
                elif totals or (
                    len(measured) == 2 and concepts(headers[0][0]) == concepts(headers[1][0]) and not given
                ):
                    figure = count(int(row[column]), size)
                else:
                    raise NotUnderstood("the table does not say what its counts are out of")
                cells.append(
                    Cell(self._sentence, figure, events, group + given)
                    if events
                    else Cell(self._sentence, figure, group)
                )
            if totals and not row[measured[0]].isdigit():
                everyone = sum(int(other[totals[0]]) for other in self._rows)
                cells.append(Cell(self._sentence, Figure(f"{size}/{everyone}", Fraction(size, everyone)), group))
        return cells

    def _group(self, row: list[str]) -> list[Mention]:
        found = [m for column in self._labels for part in self._mentions(self._label(row, column)) for m in part]
        first = [
            m for column in self._labels for part in self._mentions(self._label(self._rows[0], column)) for m in part
        ]
        if len(found) == len(first):
            found = [_opposed(mention, model, self._cast) for mention, model in zip(found, first, strict=True)]
        if len(found) < len(self._labels) or not all(mention.named for mention in found):
            raise NotUnderstood(f'it is not clear what the row "{" ".join(row[c] for c in self._labels)}" stands for')
        return found

    def _headers(
        self, columns: list[int], outcome: Concept | None, labels: list[Concept]
    ) -> list[tuple[list[Mention], list[Mention]]]:
        """The event and the conditions of each column of figures. A column of the groups' own shares has no event."""
        caption = [mention for mention in self._mentions(self._caption())[0] if mention.named]
        headers: list[tuple[list[Mention], list[Mention]]] = []
        for column in columns:
            events, given = self._mentions(self._header[column])
            named = [m for m in events if m.named and m.concept not in labels]
            rates = not self._rows[0][column].isdigit()
            if (
                not named
                and not given
                and re.search(rf"{vocabulary.SHARE}|%", self._header[column])
                and len(columns) > 1
            ):
                headers.append(([], []))
                continue
            general = caption or ([Mention(outcome)] if outcome and rates and outcome not in labels else [])
            if len(named) > 1 and "and" not in self._header[column].split():
                event = next((m for m in named if m.concept in concepts(general)), named[-1])
                named, given = [event], given + [m for m in named if m is not event]
            elif general and concepts(named) != concepts(general) and (caption or len(columns) > 1 or not named):
                if (
                    not caption
                    and any(
                        outcome is m.concept for c in columns for m in self._mentions(self._header[c])[0] if m.named
                    )
                    and named
                ):
                    general = named
                else:
                    named, given = general, given + [m for m in events if m.named or m.negated or m.words]
            earlier = next((h for h in headers[::-1] if h[0]), None)
            given = [m for m in given if not m.named or m.concept not in labels]
            if earlier and len(earlier[1]) == len(given):
                given = [_opposed(mention, model, self._cast) for mention, model in zip(given, earlier[1], strict=True)]
            if earlier and not named:
                named = (
                    [replace(earlier[0][0], negated=not earlier[0][0].negated)]
                    if any(m.negated for m in events)
                    else earlier[0]
                )
            if not named or not all(mention.named for mention in given):
                raise NotUnderstood(f'it is not clear what the column "{self._header[column]}" is the probability of')
            headers.append((named, given))
        return headers


def _opposed(mention: Mention, model: Mention, cast: Cast) -> Mention:
    """A label in the place of another is a state of the same variable."""
    if not model.named or model.concept.states:
        return mention
    if not mention.named:
        words = [word for word in model.words if not is_mark(word)] + mention.words if mention.words else model.words
        return replace(model, words=words, negated=mention.negated or mention.pointer == "REST")
    if mention.concept is not model.concept and not (mention.concept.graphed and model.concept.graphed):
        absorbed, kept = (model, mention) if mention.concept.graphed else (mention, model)
        cast.merge(absorbed.concept, kept.concept, opposite=absorbed.value == kept.value)
    elif mention.concept is model.concept and mention.value == model.value and set(mention.words) != set(model.words):
        concept = mention.concept
        for first, second in ((mention, model), (model, mention)):
            if own := [word for word in first.words if word not in second.words and word in concept.learned]:
                concept.sides.update(dict.fromkeys(own, 0))
                break
    return mention
