"""Puts the parts of a text together as a reading. Every word is used, or the text is declined."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from itertools import pairwise
from typing import NamedTuple

from whyso.problem.answer import Step
from whyso.reader.coherence import check_coherent
from whyso.reader.outright.chances import Clause, read_chances
from whyso.reader.outright.effects import read_effect_question
from whyso.reader.outright.graph import add_structure
from whyso.reader.outright.identification import is_about_the_graph, read_graph_question
from whyso.reader.outright.layout import Layout, layout_of, openings
from whyso.reader.outright.links import Links
from whyso.reader.outright.names import Names
from whyso.reader.outright.parts import Event, Part, Words, bare_parts_of, parts_of
from whyso.reader.outright.roles import Cast, NotUnderstood, cast
from whyso.reader.outright.states import States, states_of
from whyso.reader.outright.structure import Structure, read_structure
from whyso.reader.parsing import quoted
from whyso.reader.reading import Asked, Reading, State, StatedChance
from whyso.reader.slots import NotAPhrase
from whyso.reader.statements import Unreadable

_LONGEST_BESIDE_THE_GRAPH = 1000
_ADVICE = (
    'Name each variable as the causal statements do, as in "The probability of demand being high is 0.3." and "If '
    'price is set to low, is demand more likely to be high?", or write the problem in the notation and use `solve`.'
)


class Outright(NamedTuple):
    reading: Reading
    decisive: bool  # sorting the phrases by their meaning could add nothing


class Declined(Exception):
    """The text cannot be read in this way. `understood` holds the sentences that are not at fault."""

    def __init__(self, fault: Unreadable | None = None, understood: Sequence[str] = ()) -> None:
        self.fault, self.understood = fault, understood


def read_outright(text: str) -> Outright:
    """Raises Declined."""
    layout, links, names = layout_of(text), Links(text), Names()
    structures, others = _structures(layout, links)
    together, uses = set(), Counter[str]()
    for structure in structures:
        uses.update(names.add(term.title) for term in structure.nodes)
        for link in structure.links:
            own = [names.add(term.title) for term in link.causes.terms + link.effects.terms]
            uses.update(own)
            together |= {frozenset((first, second)) for first in own for second in own}
    if not any(structure.links for structure in structures) or not layout.questions:
        raise Declined
    if any(len(sentence) > _LONGEST_BESIDE_THE_GRAPH for sentence in others + layout.questions):
        raise Declined
    names.allow_short_forms()
    parts: dict[str, list[Part]] = {}
    for before, sentence in pairwise(["", *others, *layout.questions]):
        parts[sentence] = parts_of(sentence, names, parts.get(before, ()))
        if len(parts) == 2 and all(map(_is_in_free_words, parts.values())):
            raise Declined
    if any(is_about_the_graph(bare_parts_of(question, names)) for question in layout.questions):
        parts |= {sentence: bare_parts_of(sentence, names) for sentence in parts if not _has_a_number(parts[sentence])}
    events = [part for own in parts.values() for part in own if isinstance(part, Event)]
    explicit = any(event.state and not event.loose for event in events)
    understood = [structure.text for structure in structures]
    try:
        names.check_whole(uses + Counter(event.variable for event in events), together)
        reading = _reading(layout, structures, others, parts, names)
        doubts = names.doubts(together, listed=explicit or reading.closed)
    except Unreadable as fault:
        own_kind = layout.options or 2 * sum(bool(e.state) and not e.loose for e in events) > max(len(events), 2)
        known = [sentence for sentence, own in parts.items() if all(word.cue for word in _words(own))]
        if own_kind:
            raise Declined(fault, [*understood, *parts]) from None
        blameless = [sentence for sentence in known if quoted(sentence) not in str(fault)]
        raise Declined(fault, [*understood, *blameless] if len(parts) - len(known) < 2 else ()) from None
    reading.guesses += doubts
    # Names that look alike may be one variable. And beside probabilities, "X" and "no X" read as well either way.
    only_phrases = bool(reading.chances) and not any(event.state for event in events)
    return Outright(reading, not doubts and not only_phrases)


def _structures(layout: Layout, links: Links) -> tuple[list[Structure], list[str]]:
    """What is said of the graph, and the statements that are about something else."""
    read = {sentence: read_structure(sentence, links) for sentence in layout.statements}
    structures = [structure for structure in read.values() if structure]
    for place, question in enumerate(layout.questions):
        for opening, rest in openings(question):
            structure = read_structure(opening, links)
            if structure and structure.links and all(link.force != "if" for link in structure.links):
                structures.append(structure)
                layout.questions[place] = rest
                break
    return structures, [sentence for sentence in layout.statements if not read[sentence]]


def _reading(
    layout: Layout, structures: list[Structure], others: list[str], parts: dict[str, list[Part]], names: Names
) -> Reading:
    counted = [sentence for sentence in others if _has_a_number(parts[sentence])]
    clauses: list[tuple[str, Clause]] = []
    for sentence in counted:
        follows = clauses and layout.statements[layout.statements.index(sentence) - 1] == clauses[-1][0]
        with _declining(sentence, parts[sentence]):
            read = read_chances(sentence, parts[sentence], clauses[-1][1] if follows else None)
        clauses += [(sentence, clause) for clause in read]
    *also_asked, question = sorted(
        layout.questions, key=lambda q: ("?" in q and _mentions(parts[q]), _mentions(parts[q]))
    )
    leading = [sentence for sentence in others if sentence not in counted] + also_asked
    for sentence in [*leading, question]:
        if any(word.cue is None for word in _words(parts[sentence])) and not is_about_the_graph(parts[question]):
            with _declining(sentence, parts[sentence]):
                raise NotUnderstood
    states = _states(names, [parts[sentence] for sentence in counted], [parts[s] for s in [*leading, question]])
    with _declining(" ".join(leading), []):
        reports = [sentence for sentence in leading if _only_reports(parts[sentence])]
    asking = [sentence for sentence in leading if sentence not in reports]
    wording = " ".join([*asking, question, *(f"{label}: {text}" for label, text in layout.options)])
    with _declining(" ".join([*reports, wording]), []):
        if any("?" in sentence and _mentions(parts[sentence]) for sentence in also_asked):
            raise NotUnderstood
        asked = _asked([parts[sentence] for sentence in leading], parts[question], layout, names, states)
    reading = Reading({name: own.wording for name, own in states.items()}, wording, asked, graphed=set(states))
    reading.guesses = [own.guess for own in states.values() if own.guess]
    reading.steps.append(
        Step(step="variables", summary="Found the variables and their states.", details=_glossary(states))
    )
    add_structure(reading, structures, names, states, has_chances=bool(clauses))
    for sentence, clause in clauses:
        with _declining(sentence, []):
            _add_chance(reading, sentence, clause, states)
    for sentence in reports:
        seen = [State(e.variable, states[e.variable].value(e)) for e in parts[sentence] if isinstance(e, Event)]
        details = [reading.notation(*seen)]
        reading.steps.append(Step(step="read", summary="Read what was observed.", details=details, text=sentence))
    summary = "Set aside a request about the form of the reply."
    reading.steps += [Step(step="set_aside", summary=summary, text=text) for text in layout.requests]
    check_coherent(reading)
    return reading


def _asked(
    leading: list[list[Part]], asking: list[Part], layout: Layout, names: Names, states: dict[str, States]
) -> Asked:
    if is_about_the_graph(asking):
        return read_graph_question(leading, asking, layout.options, names)
    if layout.options:
        raise NotUnderstood
    return read_effect_question(leading, asking, states)


def _words(parts: list[Part]) -> list[Words]:
    return [part for part in parts if isinstance(part, Words)]


def _has_a_number(parts: list[Part]) -> bool:
    return any(word.cue == "number" for word in _words(parts))


def _is_in_free_words(parts: list[Part]) -> bool:
    """Whether a figure comes with unknown words and no named state, so that reading on would only waste time."""
    named = any(isinstance(part, Event) and part.state and not part.loose for part in parts)
    return not named and _has_a_number(parts) and not all(word.cue for word in _words(parts))


def _only_reports(parts: list[Part]) -> bool:
    roles = {part.role for part in cast(parts) if isinstance(part, Cast)}
    return roles == {"given"} and not any(word.cue == "quantity" for word in _words(parts))


def _mentions(parts: list[Part]) -> bool:
    return is_about_the_graph(parts) or any(isinstance(part, Event) for part in parts)


@contextmanager
def _declining(sentence: str, parts: list[Part]) -> Iterator[None]:
    try:
        yield
    except (NotUnderstood, NotAPhrase):
        unknown = [word.text for word in _words(parts) if word.cue is None]
        where = f", at {quoted(unknown[0])}" if unknown else ""
        raise Unreadable(f"{quoted(sentence)} was not understood{where}. {_ADVICE}") from None


def _states(names: Names, facts: list[list[Part]], question: list[list[Part]]) -> dict[str, States]:
    """Two states are set against each other where both have numbers, or both are in the question."""
    events: dict[str, tuple[list[Event], list[Event]]] = defaultdict(lambda: ([], []))
    for side, sentences in enumerate((facts, question)):
        for part in (part for parts in sentences for part in parts if isinstance(part, Event)):
            events[part.variable][side].extend([part, part.former] if part.former else [part])
    return {
        name: states_of(
            title, [*events[name][0], *events[name][1]], [frozenset(e.state for e in own) for own in events[name]]
        )
        for name, title in names.titles.items()
    }


def _glossary(states: dict[str, States]) -> list[str]:
    lines = []
    for name, own in states.items():
        lines.append(f"{name}: {quoted(own.wording.title)}")
        if "" not in own.value_of:
            lines += [f"{name}={own.wording.labels[value]}: {quoted(state)}" for state, value in own.value_of.items()]
    return lines


def _add_chance(reading: Reading, sentence: str, clause: Clause, states: dict[str, States]) -> None:
    event, given, imposed = (
        tuple(State(event.variable, states[event.variable].value(event)) for event in events)
        for events in (clause.events, clause.given, clause.imposed)
    )
    if len({state.variable for state in event + given + imposed}) < len(event + given + imposed):
        raise NotUnderstood
    conditions = ", ".join([f"do({reading.notation(*imposed)})"] * bool(imposed) + list(map(reading.notation, given)))
    line = f"P({reading.notation(*event)}{' | ' if conditions else ''}{conditions}) {clause.operator} {clause.number}"
    reading.chances.append(StatedChance(event, imposed + given, line))
    if reading.steps[-1].text != sentence:
        reading.steps.append(Step(step="read", summary="Read a probability.", text=sentence))
    reading.steps[-1].details.append(line)
