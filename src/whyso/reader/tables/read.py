"""From a question's clauses to what it asks and what it says is known."""

import re
from itertools import combinations, product
from typing import TYPE_CHECKING

from whyso.problem import printing
from whyso.problem.answer import Step
from whyso.reader.tables.clauses import QUESTIONS
from whyso.reader.tables.columns import Columns
from whyso.reader.tables.composing import composed, in_query
from whyso.reader.tables.parsing import Clause, clauses_of, quoted
from whyso.reader.tables.patterns import phrase
from whyso.reader.tables.reading import Asked, Claim, Direction, Known, Reading, State, Unplaced
from whyso.reader.tables.tokens import QUERY, parts_of, sentences_of

if TYPE_CHECKING:
    from whyso.tables.table import Table

_MOST_SENTENCES = 100
_DIRECTIONS: dict[Direction, tuple[str, ...]] = {
    "raises": ("RAISES", "UP"),
    "lowers": ("LOWERS", "DOWN"),
    "changes": ("CHANGES",),
    "causes": ("CAUSES", "A_CAUSE"),
    "improves": ("IMPROVES", "GOOD"),
    "worsens": ("WORSENS", "BAD"),
}
_WORDINGS = [(direction, phrase(name)) for direction, names in _DIRECTIONS.items() for name in names]
_PRONOUNS = {"it", "they", "its", "their"}
_SUBJECTS = ("x", "name", "causes", "cause", "z", "names", "effects")
_FILTER = "An estimate is for the whole table, or for the treated. For any other group, keep only its rows."
_DRAW = "Give the graph with arrows, such as A -> B."
_SUMMARIES = {
    **dict.fromkeys(QUESTIONS, "the question"),
    **dict.fromkeys(["on treated", "among"], "that the effect is wanted on the treated"),
    **dict.fromkeys(["affects", "only through", "through", "arrows"], "what affects what"),
    **dict.fromkeys(["hidden", "named", "unmeasured"], "what was not measured"),
    **dict.fromkeys(["confounds", "unconfounded", "nothing else"], "what confounds the effect"),
    **dict.fromkeys(["randomized", "stratified", "experiment"], "what was randomized"),
    "not randomized": "what was not randomized",
    "versus": "what to compare with",
    "adjust": "what to adjust for",
    "instrument": "the instrument",
    "assume": "an assumption",
}


def read_question(text: str, table: "Table", strict: bool = False) -> Reading:
    """Raises Unplaced, and InvalidInput where the cells of a column that it names are ambiguous."""
    try:
        return _read(text, Columns(table, by_label=False), strict)
    except Unplaced:
        return _read(text, Columns(table), strict)


def naming(words: str, state: State) -> str:
    """The assumption that some words mean a column."""
    meant = f"the value {state.label} of {state.column}" if state.label else f"the column {state.column}"
    return f"{quoted(words)} means {meant}."


def _read(text: str, columns: Columns, strict: bool) -> Reading:
    sentences = sentences_of(text, columns.table.names)
    if len(sentences) > _MOST_SENTENCES:
        raise Unplaced(f"A question about a table can have {_MOST_SENTENCES} sentences, and this has more.")
    clauses = [clause for sentence in sentences for clause in clauses_of(text, sentence, columns)]
    queries = [text[token.start : token.end] for sentence in sentences for token in sentence if token.word == QUERY]
    notes = _Notes(text, clauses, queries, columns)
    reading = composed(notes.asked, notes.known, columns.table, strict)
    reading.assumptions[:0] = notes.namings
    reading.steps[:0] = notes.steps
    return reading


class _Notes:
    def __init__(self, text: str, clauses: list[Clause], queries: list[str], columns: Columns) -> None:
        self._text, self._clauses = text, clauses
        self.namings: list[str] = []
        self.known = Known()
        questions = [clause for clause in clauses if clause.kind in QUESTIONS]
        if not questions:
            raise Unplaced('The text asks nothing. Ask, for example, "What is the effect of A on B?"')
        if len(questions) > 1:
            raise Unplaced(f"{quoted(questions[1].text)} holds a second question. Ask one at a time.")
        self.asked = in_query(queries[0], columns.table) if queries else self._asked(questions[0])
        for clause in clauses:
            if clause.kind not in QUESTIONS:
                self._note(clause)
        kinds: dict[str, list[str]] = {}
        for clause in clauses:
            kinds.setdefault(clause.text, []).append(_SUMMARIES[clause.kind])
        self.steps = [
            Step(step="read", summary=f"Read {', and '.join(dict.fromkeys(found))}.", text=said)
            for said, found in kinds.items()
        ]

    def _asked(self, clause: Clause) -> Asked:
        slots = clause.slots
        cause, control = (next(filter(slots.get, names), "") for names in (("x", "new", "it"), ("c", "old")))
        asked = Asked(self._state(clause, cause), self._state(clause, "y"))
        asked.control = self._state(clause, control) if control else None
        if asked.treatment and "year" in slots[cause]:
            self.namings.append(f"One unit of {asked.treatment.column} is a year.")
        asked.on_treated = "treated" in slots
        if clause.kind == "whether":
            words = " ".join(slots.get("verb") or slots.get("way") or ["affect"]) + " "
            if words in ("positive ", "negative "):
                self.namings.append(f"A {words}effect is a {'rise' if words == 'positive ' else 'fall'}, good or bad.")
            asked.claim = Claim(next(way for way, said in _WORDINGS if said.fullmatch(words)), "no" in slots)
        return asked

    def _note(self, clause: Clause) -> None:
        known, asked, slots = self.known, self.asked, clause.slots

        def named(slot: str) -> list[str]:
            return self._columns(clause, slot) if slot in slots else []

        match clause.kind:
            case "versus" | "on treated" | "among" if asked.query:
                raise Unplaced(f"{quoted(clause.text)} changes a query in the notation. Write it all in the query.")
            case "versus":
                if asked.control:
                    raise Unplaced(f"{quoted(clause.text)} makes a second comparison. Ask for one at a time.")
                asked.control = self._state(clause, "c")
            case "among" if self._state(clause, "group") != asked.treatment:
                raise Unplaced(f"{quoted(clause.text)} asks about a subgroup. {_FILTER}")
            case "on treated" if asked.treatment and asked.treatment.negated:
                raise Unplaced(f"In {quoted(clause.text)} it is unclear who the treated are. Ask without the negation.")
            case "on treated" | "among":
                asked.on_treated = True
            case "adjust":
                if any(clause.mentions[word].label for word in slots["names"] if word in clause.mentions):
                    raise Unplaced(f"{quoted(clause.text)} holds a column at one value, which is a subgroup. {_FILTER}")
                known.adjust += named("names")
            case "confounds":
                pair = named("pair") or named("other") or self._both(clause)
                if set(pair) == set(self._both(clause)) and "cause" not in clause.text.lower():
                    known.confounders += named("names")
                else:
                    known.edges += product(named("names"), pair)
            case "unconfounded":
                if "pair" in slots and set(named("pair")) != set(self._both(clause)):
                    raise Unplaced(f"{quoted(clause.text)} is not about the treatment and the outcome. {_DRAW}")
                known.unconfounded = True
            case "hidden":
                pair = named("pair") or self._both(clause)
                if len(pair) < 2:
                    raise Unplaced(f"In {quoted(clause.text)} a hidden cause needs two columns to confound.")
                known.links += combinations(pair, 2)
            case "named":
                name = " ".join(word for word in slots["name"] if word != "the")
                known.unobserved.append(name)
                known.edges += product([name], named("effects") or self._both(clause))
            case "unmeasured":
                known.unobserved.append(self._node(clause, slots["name"][0]))
            case "instrument":
                if "x" in slots and named("x") != self._both(clause)[:1]:
                    raise Unplaced(f"{quoted(clause.text)} gives an instrument for something other than the treatment.")
                known.instruments += named("z")
            case "randomized":
                known.randomized += named("name") + named("other")
            case "stratified":
                if named("name") != self._both(clause)[:1]:
                    raise Unplaced(f"{quoted(clause.text)} is not about the treatment. {_DRAW}")
                known.confounders += named("names")
            case "experiment":
                known.experiment = True
            case "not randomized":
                known.not_randomized += named("name") or self._both(clause)[:1]
            case "affects":
                known.edges += product(named("causes"), named("effects") + named("also"))
                known.edges += product(named("effects"), named("further"))
            case "only through" | "through":
                known.edges += [*product(named("cause"), named("via")), *product(named("via"), named("effect"))]
                direct = product(named("cause"), named("effect"))
                (known.edges if clause.kind == "through" else known.absent).extend(direct)
            case "arrows":
                self._draw(clause)
            case "assume":
                cause, effect = (printing.name(named(slot)[0]) for slot in "xy")
                known.assume.append(f"{slots['assumption'][0]}({cause} -> {effect})")

    def _draw(self, clause: Clause) -> None:
        chain, self.known.drawn = clause.slots["chain"], True
        nodes = [self._node(clause, word) for word in chain[::2]]
        for left, arrow, right in zip(nodes, chain[1::2], nodes[1:], strict=False):
            edge = (right, left) if arrow == "<-" else (left, right)
            (self.known.links if arrow == "<->" else self.known.edges).append(edge)

    def _node(self, clause: Clause, word: str) -> str:
        """A column, or any other name as it is first written."""
        if word in clause.mentions:
            return self._meant(clause, word).column
        written = re.search(rf"(?<!\w){re.escape(word)}(?!\w)", self._text, re.IGNORECASE)
        return written[0] if written and len(word) < 3 else word

    def _both(self, clause: Clause) -> list[str]:
        if not (self.asked.treatment and self.asked.outcome):
            raise Unplaced(f"{quoted(clause.text)} needs a treatment and an outcome, and the query has none. {_DRAW}")
        return [self.asked.treatment.column, self.asked.outcome.column]

    def _columns(self, clause: Clause, slot: str) -> list[str]:
        words = clause.slots[slot]
        if found := [self._meant(clause, word).column for word in words if word in clause.mentions]:
            return found
        if words == ["they"] and len(subjects := self._subjects_before(clause)) > 1:
            return [state.column for state in subjects]
        return [self._antecedent(clause, words[0]).column] if words[0] in _PRONOUNS else self._both(clause)

    def _state(self, clause: Clause, slot: str) -> State:
        words = clause.slots[slot]
        if (mention := next((word for word in words if word in clause.mentions), None)) is None:
            return self._antecedent(clause, words[0])
        negations = sum(word in ("not", "no", "never") for word in words)
        return self._meant(clause, mention)._replace(negated=negations % 2 == 1)

    def _antecedent(self, clause: Clause, pronoun: str) -> State:
        if len(subjects := self._subjects_before(clause)) != 1:
            raise Unplaced(f"In {quoted(clause.text)} it is unclear what {quoted(pronoun)} is. Name the column.")
        self._name(pronoun, subjects[0])
        return subjects[0]

    def _subjects_before(self, clause: Clause) -> list[State]:
        """Those of the latest clause that has any."""
        position = next(index for index, each in enumerate(self._clauses) if each is clause)
        for earlier in reversed(self._clauses[:position]):
            words = next((words for slot, words in earlier.slots.items() if slot in _SUBJECTS), None)
            if words and earlier.kind != "adjust" and words[0] not in _PRONOUNS:
                return [self._meant(earlier, word) for word in words if word in earlier.mentions]
        return []

    def _meant(self, clause: Clause, word: str) -> State:
        mention = clause.mentions[word]
        if len(mention.meanings) > 1:
            either = " or ".join(dict.fromkeys(column for column, _ in mention.meanings))
            raise Unplaced(f"{quoted(mention.words)} could mean {either}. Use the column's own name.")
        state = State(mention.column, mention.label)
        if parts_of(mention.words.partition("=")[0]) != parts_of(mention.column):
            self._name(mention.words, state)
        return state

    def _name(self, words: str, state: State) -> None:
        if (sentence := naming(words.lower(), state)) not in self.namings:
            self.namings.append(sentence)
