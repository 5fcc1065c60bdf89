"""Reads a small table of rates or counts."""

import re
from dataclasses import replace
from fractions import Fraction
from typing import NamedTuple

from whyso.reader.prose import vocabulary
from whyso.reader.prose.chances.cells import Cell, concepts
from whyso.reader.prose.chances.drafts import mentions_in
from whyso.reader.prose.chances.learning import Words
from whyso.reader.prose.chances.phrasing import MEASURE, check_plain
from whyso.reader.prose.chances.pieces import MARKERS, pieces_of_a_label, says_something
from whyso.reader.prose.concepts import Cast, Concept, Mention, is_mark
from whyso.reader.prose.faults import NotUnderstood
from whyso.reader.prose.spotting import mentions, spot
from whyso.reader.prose.text.figures import Figure, count
from whyso.reader.prose.text.layout import Sentence

_YES = re.compile(r"yes|y|true|1|on|present|with|given|✓")
_NO = re.compile(r"no|n|false|0|off|absent|none|without|not given|✗")
_NUMBER = re.compile(r"#\d+(?: \( .* \))?|\d+")
_WITH_ITS_EVENT = re.compile(r"(#\d+) ([a-z ]+)")
_TOTAL = re.compile(
    r"n|N|total|count|number|size|no|how many|(?:total|number of|no of|n of|n) \w+|\w+ \( n \)|"
    r"sown|planted|tested|enrolled|inspected|examined|surveyed|sampled|attempted|randomi[sz]ed|at risk"
)
_COUNTED = re.compile(r"(\d+)/(?!10$)(\d\d+)")
# The parts of a caption that only announce the table.
_ANNOUNCING = re.compile(
    r"\b(?:by|per|broken down|split|for each|according to|depend\w*)\b.*|^here (?:is|are)\b|"
    r"\b(?:is|are|was|were)(?: (?:\w+ )?(?:as follows|below|here|in the table(?: below)?)| these)?(?: :)?$|:$"
)
_SHOWS = re.compile(r"^(?:(?:the|this) (?:\w+ )?table (?:below )?(?:shows|gives|lists|has)|(?:here|below) (?:is|are)) ")
_NAMES_THE_EVENT = re.compile(
    r"^(?:how (?:often|likely it is that)|(?:the )?\w+s (?:that|who|which)(?=(?: \w+){1,4} :)) "
)
_NOT_A_RATE = re.compile(
    r"\b(?:odds|ratio|relative|max|min|maximum|minimum|(?:upper|lower) (?:bound|limit)|of total)\b"
)


class _Meaning(NamedTuple):
    events: list[Mention]
    given: list[Mention]


class Table:
    def __init__(self, sentence: Sentence, cast: Cast) -> None:
        self.sentence, self._cast = sentence, cast
        self._header, *self._rows = [[cast.joined(entry) for entry in row] for row in sentence.rows]
        if not self._rows or any(len(row) != len(self._header) for row in self._rows):
            raise NotUnderstood("the table's rows are not as long as its header")
        if all("FORMULA" in row[0] for row in self._rows) and not self._header[0]:  # each row names its own event
            self._header, *self._rows = map(list, zip(self._header, *self._rows, strict=True))
        self._title = self._take_the_event_from_the_entries()
        columns = range(len(self._header))
        self._numeric = [column for column in columns if self._is_numeric(column)]
        self._labels = [column for column in columns if column not in self._numeric]
        if not self._numeric or not self._labels:
            raise NotUnderstood("a table needs a column of labels and one of figures")
        self._title = self._title or self._take_the_event_from_the_corner()
        self._totals = [column for column in self._numeric if self._is_total(column)]
        self._measured = [column for column in self._numeric if column not in self._totals]

    def _column(self, column: int) -> list[str]:
        return [row[column] for row in self._rows]

    def _is_numeric(self, column: int) -> bool:
        entries = set(self._column(column))
        return all(map(_NUMBER.fullmatch, entries)) and not entries <= {"0", "1"}

    def _take_the_event_from_the_entries(self) -> str:
        """Every entry may say it, as in "18/20 healed"."""
        events = {found[2] for row in self._rows for entry in row if (found := _WITH_ITS_EVENT.fullmatch(entry))}
        if len(events) != 1:
            return ""
        self._rows = [[_WITH_ITS_EVENT.sub(r"\1", entry) for entry in row] for row in self._rows]
        return events.pop()

    def _take_the_event_from_the_corner(self) -> str:
        """Above the labels of a two-way table may stand "games won" or "pass rate"."""
        corner = self._header[0]
        if self._labels != [0] or len(self._numeric) < 2 or not corner or _is_a_switch(self._rows[0][0]):
            return ""
        words = corner.split()
        counts = len(words) == 1 and vocabulary.is_plural(corner) and vocabulary.is_verb(corner)
        if self._rows[0][1].isdigit() or not (re.search(MEASURE, corner) or vocabulary.is_past(words[-1]) or counts):
            return ""
        self._header[0] = ""
        return corner

    def _is_total(self, column: int) -> bool:
        if not all(map(str.isdigit, self._column(column))):
            return False
        header = self._header[column]
        largest = all(int(row[column]) >= int(row[c]) for row in self._rows for c in self._numeric if row[c].isdigit())
        counts_units = all(
            self._cast.is_unit(word) or (vocabulary.is_plural(word) and not self._cast.owners(word))
            for word in header.split()
        )
        return bool(_TOTAL.fullmatch(header)) or (counts_units and largest and column == self._numeric[0])

    def strata(self) -> list[tuple[str, list[str]]]:
        """The header and the labels of each column that has more than two."""
        listed = {column: list(dict.fromkeys(self._column(column))) for column in self._labels}
        return [
            (self._header[c], labels) for c, labels in listed.items() if len(labels) > 2 and not self._is_composite(c)
        ]

    def _is_composite(self, column: int) -> bool:
        return any(re.search(r",|\+| and | with", entry) for entry in self._column(column))

    def phrases(self) -> list[Words]:
        labels = [self._label(row, column) for row in self._rows for column in self._labels]
        texts = [*labels, *(self._header[column] for column in self._measured), self._caption(), self._title]
        return [piece.words for text in texts for piece in pieces_of_a_label(text, self._cast)]

    def _caption(self) -> str:
        """Nothing, unless it gives the table an event or a condition."""
        line = _NAMES_THE_EVENT.sub("probability that ", _SHOWS.sub("", self.sentence.line))
        caption = self._cast.joined(_ANNOUNCING.sub("", line).strip())
        words = caption.split()
        conditional = not MARKERS.isdisjoint(words) and any(map(self._cast.owners, words))
        if not re.search(MEASURE, caption) and not conditional and not (words and words[0] in ("among", "when", "if")):
            return ""
        check_plain(caption)
        return caption

    def _label(self, row: list[str], column: int) -> str:
        header, entry = self._header[column].removesuffix(" ?"), row[column]
        if _is_a_switch(entry):
            return header if _YES.fullmatch(entry) else f"non {header}"
        stands_alone = re.match(r"(?:no|non|not|without) ", entry) or any(map(self._cast.owners, entry.split()))
        if stands_alone or self._is_composite(column) or not says_something(header.split(), self._cast):
            return entry
        return f"{entry} {header}"

    def _meaning(self, text: str) -> _Meaning:
        formula, _, conditions = text.partition(" END ")
        if conditions:  # "P(rust), painted"
            inside, outside = self._meaning(formula), self._meaning(conditions)
            return _Meaning(inside.events, inside.given + outside.events + outside.given)
        meaning = _Meaning([], [])
        for piece in pieces_of_a_label(text, self._cast):
            if piece.role == "set":
                raise NotUnderstood("a table of interventions is not read")
            (meaning.events if piece.may_be_the_event else meaning.given).extend(mentions_in(piece, self._cast))
        return meaning

    def cells(self, figures: list[Figure], outcome: Concept | None) -> list[Cell]:
        """`outcome` is what the table gives the probability of, if neither its header nor its caption says."""
        groups = [self._group(row) for row in self._rows]
        caption = self._meaning(self._caption())
        stated = caption.events if re.search(MEASURE, self._caption()) else []
        stated = [mention for mention in self._meaning(self._title).events or stated if mention.named]
        if not stated and (denied := self._denied_in_the_caption(outcome)):
            raise NotUnderstood(f'it is not clear whether the figures are of "{denied.text}"')
        columns = self._columns(stated, outcome, concepts(groups[0]))
        cells = [
            cell
            for row, group in zip(self._rows, groups, strict=True)
            for cell in self._row(row, group, columns, figures)
        ]
        for cell in cells:
            covering = [mention for mention in caption.given if mention.named]
            cell.given += [mention for mention in covering if mention.concept not in concepts(cell.mentions)]
        return cells

    def _denied_in_the_caption(self, outcome: Concept | None) -> Mention | None:
        found = mentions(spot(self.sentence.line.split(), self._cast))
        return next((m for m in found if m.named and m.concept is outcome and m.negated), None)

    def _row(self, row: list[str], group: list[Mention], columns: list[_Meaning], figures: list[Figure]) -> list[Cell]:
        cells = []
        for column, (events, given) in zip(self._measured, columns, strict=True):
            entry = row[column]
            figure = count(int(entry), self._size(row, columns)) if entry.isdigit() else _figure(entry, figures)
            cells.append(
                Cell(self.sentence, figure, events, group + given) if events else Cell(self.sentence, figure, group)
            )
        if self._totals and not any(row[column].isdigit() for column in self._measured):
            size, everyone = int(row[self._totals[0]]), sum(map(int, self._column(self._totals[0])))
            share = count(size, everyone)
            exact = Figure(f"{size}/{everyone}", Fraction(size, everyone))
            cells.append(Cell(self.sentence, exact if self._measured else share, group))
        return cells

    def _size(self, row: list[str], columns: list[_Meaning]) -> int:
        """What a row's counts are out of: its total, or the sum of an event's count and its opposite's."""
        if self._totals:
            return int(row[self._totals[0]])
        entries = [row[column] for column in self._measured]
        two_states = len(columns) == 2 and concepts(columns[0].events) == concepts(columns[1].events)
        if not two_states or columns[0].given or columns[1].given or not all(map(str.isdigit, entries)):
            raise NotUnderstood("the table does not say what its counts are out of")
        return sum(map(int, entries))

    def _group(self, row: list[str]) -> list[Mention]:
        if any("FORMULA" in row[column] for column in self._labels):
            raise NotUnderstood("it is not clear what the columns beside a row's own probability are")
        found, first = (
            [mention for column in self._labels for part in self._meaning(self._label(own, column)) for mention in part]
            for own in (row, self._rows[0])
        )
        found = self._opposed(found, first)
        if len(found) < len(self._labels) or not all(mention.named for mention in found):
            raise NotUnderstood(f'it is not clear what the row "{" ".join(row[c] for c in self._labels)}" stands for')
        return found

    def _columns(self, stated: list[Mention], outcome: Concept | None, labels: list[Concept]) -> list[_Meaning]:
        """The event and the conditions of each column of figures. A column of the groups' own shares has no event."""
        headers = [self._meaning(self._header[column]) for column in self._measured]
        names_the_outcome = any(outcome in concepts(header.events) for header in headers)
        columns: list[_Meaning] = []
        for column, header in zip(self._measured, headers, strict=True):
            text = self._header[column]
            named = [m for m in header.events if m.named and m.concept not in labels]
            if not named and not header.given and len(headers) > 1 and re.search(rf"{vocabulary.SHARE}|%", text):
                columns.append(_Meaning([], []))
                continue
            if _NOT_A_RATE.search(text):
                raise NotUnderstood(f'the column "{text}" may not hold plain probabilities')
            implied = outcome and outcome not in labels and not self._rows[0][column].isdigit()
            could_be_a_group = not named or (len(headers) > 1 and not names_the_outcome)
            general = stated or ([Mention(outcome)] if implied and could_be_a_group else [])
            events, given = _with_an_event(header, named, general, joint="and" in text.split())
            if named and "FORMULA" in text:
                events, given = header
            given = [mention for mention in given if not mention.named or mention.concept not in labels]
            if earlier := next((own for own in reversed(columns) if own.events), None):
                given = self._opposed(given, earlier.given)
                denied = any(mention.negated for mention in header.events)
                events = events or [replace(m, negated=m.negated != denied) for m in earlier.events[:1]]
            if not events or not all(mention.named for mention in given):
                raise NotUnderstood(f'it is not clear what the column "{text}" is the probability of')
            columns.append(_Meaning(events, given))
        return columns

    def _opposed(self, found: list[Mention], models: list[Mention]) -> list[Mention]:
        if len(found) != len(models):
            return found
        return [_opposed(mention, model, self._cast) for mention, model in zip(found, models, strict=True)]


def _is_a_switch(entry: str) -> bool:
    return bool(_YES.fullmatch(entry) or _NO.fullmatch(entry))


def _figure(entry: str, figures: list[Figure]) -> Figure:
    """In a table, "18/20" is a count."""
    figure = figures[int(entry.split()[0][1:])]
    counted = _COUNTED.fullmatch(figure.written)
    return count(int(counted[1]), int(counted[2])) if counted else figure


def _with_an_event(header: _Meaning, named: list[Mention], general: list[Mention], *, joint: bool) -> _Meaning:
    """`general` is the event of the whole table. A header that names something else is then a condition."""
    if len(named) > 1 and not joint and (not general or set(concepts(general)) & set(concepts(named))):
        event = next((mention for mention in named if mention.concept in concepts(general)), named[-1])
        return _Meaning([event], header.given + [mention for mention in named if mention is not event])
    if general and concepts(named) != concepts(general):
        return _Meaning(general, header.given + [m for m in header.events if m.named or m.negated or m.words])
    return _Meaning(named, header.given)


def _opposed(mention: Mention, model: Mention, cast: Cast) -> Mention:
    """A label in the place of another is a state of the same variable."""
    if not model.named or model.concept.states:
        return mention
    if not mention.named:
        words = [word for word in model.words if not is_mark(word)] + mention.words if mention.words else model.words
        return replace(model, words=words, negated=mention.negated or mention.pointer == "REST")
    concept = mention.concept
    if concept is not model.concept and not (concept.graphed and model.concept.graphed):
        absorbed, kept = (model, mention) if concept.graphed else (mention, model)
        cast.merge(absorbed.concept, kept.concept, opposite=absorbed.value == kept.value)
    elif concept is model.concept and mention.value == model.value:
        own = (
            concept.learned & set(first.words) - set(second.words)
            for first, second in ((mention, model), (model, mention))
        )
        concept.sides.update(dict.fromkeys(next(filter(None, own), ()), 0))
    return mention
