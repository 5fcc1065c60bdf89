"""Writes a story into a reading: names for the notation, edges, facts, rules, and the trace of where each came from."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import replace
from math import prod
from typing import TypeVar

from whyso.problem.answer import Step
from whyso.reader.phrases import level
from whyso.reader.prose.chances.cells import Cell, concepts
from whyso.reader.prose.concepts import Concept, Mention, is_level, is_mark
from whyso.reader.prose.faults import Declined, NotUnderstood, blaming
from whyso.reader.prose.sentences import remarks
from whyso.reader.prose.sentences.sorting import Sorted
from whyso.reader.prose.story import Story
from whyso.reader.prose.structure.diagram import Mechanism
from whyso.reader.prose.structure.routes import rules_out_other_ways
from whyso.reader.prose.text.figures import count
from whyso.reader.prose.text.layout import Sentence
from whyso.reader.reading import Reading, State, StatedChance, StatedRule, Wording, descendants
from whyso.reader.variables import notation_name

_Item = TypeVar("_Item")


class Writer:
    def __init__(self, story: Story, asked: Sequence[Mention]) -> None:
        self._story = story
        ruled = [m for own in story.mechanisms for m in (own.effect, *own.inputs)]
        self._mentions = [*(m for cell in story.cells for m in cell.mentions), *ruled, *asked]
        self.names: dict[Concept, str] = {}
        self.variables: dict[str, Wording] = {}
        for concept in story.cast.concepts:
            if concept.graphed or concept in concepts(self._mentions):
                words = [
                    w for w in concept.sides if w not in concept.learned and not is_level(w)
                ] or concept.title.split()
                name = self.names[concept] = notation_name(tuple(words[:3]), self.variables)
                self.variables[name] = self._wording(concept)

    def state(self, mention: Mention) -> State:
        return State(self.names[mention.concept], mention.value)

    def states(self, found: Sequence[Mention]) -> tuple[State, ...]:
        return tuple(dict.fromkeys(map(self.state, found)))

    def _wording(self, concept: Concept) -> Wording:
        if concept.states:
            labels = tuple(state.strip("_") for state in concept.states)
            return Wording(concept.title, tuple(label.replace("_", " ") for label in labels), labels)
        return _two_states(concept, [mention for mention in self._mentions_of(concept) if not mention.negated])

    def _mentions_of(self, concept: Concept) -> list[Mention]:
        return [own for own in self._mentions if own.named and own.concept is concept and own.words]

    def glossary(self) -> Step:
        lines = []
        for concept, name in self.names.items():
            lines.append(f'{name}: "{concept.title}"')
            for value, label in enumerate(self.variables[name].labels):
                texts = dict.fromkeys(f'"{own.text}"' for own in self._mentions_of(concept) if own.value == value)
                if texts:
                    lines.append(f"{name}={label}: {', '.join(texts)}")
        return Step(step="variables", summary="Found the variables and their states.", details=lines)

    def write(self, reading: Reading, parts: Sorted) -> None:
        reading.graphed = {name for concept, name in self.names.items() if concept.graphed}
        self._write_frames(reading, parts)
        self._write_graph(reading)
        self._write_rules(reading)
        imposed = self._write_trial(reading, parts)
        seen: dict[tuple[frozenset[State], ...], Cell] = {}
        for cell in [*self._story.cells, *_group_sizes(self._story.cells)]:
            with blaming(cell.sentence.text):
                self._write_cell(
                    reading, _by_experiment(cell, self._story.assigned) if cell.sentence.text in imposed else cell, seen
                )
        _allow_for_unstated_effects(reading)

    def _write_frames(self, reading: Reading, parts: Sorted) -> None:
        hides_nothing = not self._story.hidden and not self._story.confounded
        for sentence, structure in parts.structures:
            frame = structure.frame
            reading.closed |= frame.closed
            reading.unconfounded |= frame.unconfounded and hides_nothing
            claims = {
                "nothing unmentioned has an effect": frame.closed,
                "no common cause is hidden": frame.unconfounded,
            }
            said = " and ".join(f"that {claim}" for claim, is_made in claims.items() if is_made)
            if not structure.links and not structure.hidden:
                note(reading, sentence, f"Read {said or 'words that only set the scene'}.")
        of_causes = [*parts.talk, *(sentence for sentence, _ in parts.structures)]
        reading.no_other_way = bool(parts.independent) or any(rules_out_other_ways(own.line) for own in of_causes)
        for sentence in parts.restated:
            note(reading, sentence, "Read more of the rule before it.")
        for sentence in parts.independent:
            note(reading, sentence, "Read that causes are independent.")
        if parts.independent and len(self.names) == 2 and all(len(own.mentions) == 1 for own in self._story.cells):
            reading.graphed.update(self.names.values())  # with two variables, that is the whole graph

    def _write_graph(self, reading: Reading) -> None:
        story, names = self._story, self.names
        for kept, stated, sign, summary in (
            (reading.edges, story.edges, "->", "Read a direct effect."),
            (reading.confounded, story.confounded, "<->", "Read a hidden common cause."),
        ):
            for sentence, (first, second) in stated:
                if first is second:
                    raise Declined(sentence.text, f'it links "{first.title}" to itself')
                _add(kept, [(names[first], names[second])])
                note(reading, sentence, summary, f"{names[first]} {sign} {names[second]}")
        for sentence, (cause, effect) in story.absent:
            reading.absent.add((names[cause], names[effect]))
            note(reading, sentence, "Read that an effect is absent.", f"no {names[cause]} -> {names[effect]}")
        for sentence, concept in story.hidden:
            is_compared = any(concept in concepts(cell.given) for cell in story.cells)
            if is_compared and reading.asked.cause and reading.asked.cause.variable == names[concept]:
                raise Declined(sentence.text, "what it calls unobserved seems to be the cause that has figures")
            _add(reading.unobserved, [names[concept]])
            note(reading, sentence, "Read that a variable is unobserved.", f"{names[concept]} is unobserved")

    def _write_rules(self, reading: Reading) -> None:
        by_effect: dict[Concept, list[Mechanism]] = {}
        for mechanism in self._story.mechanisms:
            by_effect.setdefault(mechanism.effect.concept, []).append(mechanism)
        for concept, (first, *others) in by_effect.items():
            for other in others:
                adds_to_a_whole = other.whole or (first.whole and other.sentence is not first.sentence)
                if adds_to_a_whole or other.effect.value != first.effect.value:
                    raise Declined(other.sentence.text, f'it is a second rule for "{concept.title}"')
            self._write_rule(reading, [first, *others])

    def _write_rule(self, reading: Reading, mechanisms: list[Mechanism]) -> None:
        name, value = self.state(mechanisms[0].effect)
        ways = [self.states(way) for mechanism in mechanisms for way in mechanism.ways]
        inputs = [state.variable for way in ways for state in way]
        if name in inputs or any(map(_repeats_a_variable, ways)):
            raise Declined(mechanisms[0].sentence.text, "it seems to name one variable twice")
        tests = [" and ".join(map(reading.notation, way)) for way in ways]
        test = " or ".join(f"({test})" if " and " in test and len(tests) > 1 else test for test in tests)
        line = f"{name} = {test if value else f'not ({test})'}"
        reading.rules.append(StatedRule(name, frozenset(inputs), line, mechanisms[0].whole))
        _add(reading.edges, [(cause, name) for cause in inputs])
        for mechanism in mechanisms:
            note(reading, mechanism.sentence, "Read a rule.", line)

    def _write_trial(self, reading: Reading, parts: Sorted) -> set[str]:
        """Returns the sentences whose figures come from an experiment, where others do not."""
        assigned = self._story.assigned
        if assigned is None:
            for sentence in parts.trials:
                note(reading, sentence, "Read that something was left to chance, which is not used.")
            return set()
        name = self.names[assigned]
        for sentence in parts.trials:
            note(reading, sentence, "Read that a cause was assigned at random.", name)
        caused = any(effect == name for _, effect in reading.edges) or any(name in pair for pair in reading.confounded)
        if not caused and not any(remarks.is_observational(own.line) for own in parts.counted):
            _make_a_root(reading, name)
            return set()
        texts = {trial.text for trial in parts.trials} & {cell.sentence.text for cell in self._story.cells}
        if not texts:
            raise Declined(parts.trials[0].text, "it is not clear which figures come from the experiment")
        return texts

    def _write_cell(self, reading: Reading, cell: Cell, seen: dict[tuple[frozenset[State], ...], Cell]) -> None:
        event, given, imposed = (self.states(own) for own in (cell.events, cell.given, cell.imposed))
        if _repeats_a_variable(event + given + imposed):
            raise NotUnderstood("it seems to name one variable twice")
        earlier = seen.setdefault((frozenset(event), frozenset(given), frozenset(imposed)), cell)
        if earlier.figure.value != cell.figure.value and cell.operator == earlier.operator:
            raise NotUnderstood(f"{earlier.figure.written} and {cell.figure.written} seem to be the same probability")
        done = [f"do({reading.notation(*imposed)})"] if imposed else []
        conditions = ", ".join([*done, *map(reading.notation, given)])
        chance = f"P({reading.notation(*event)}{' | ' if conditions else ''}{conditions})"
        line = f"{chance} {cell.operator} {cell.figure.written}"
        if earlier is cell or cell.operator != earlier.operator:
            reading.chances.append(StatedChance(event, imposed + given, line))
        note(reading, cell.sentence, "Read a probability.", line)


def _two_states(concept: Concept, affirmed: list[Mention]) -> Wording:
    """A state is named by the text's own word for it, such as "high", and otherwise "no" or "yes"."""
    phrases, labels = [f"no {concept.title}", concept.title], ["no", "yes"]
    shown = [next((own for own in affirmed if own.value == value and not own.is_bare), None) for value in (0, 1)]
    for value, mention in enumerate(shown):
        if mention:
            marks = [word for word in mention.words if is_mark(word) or concept.sides.get(word) == 0]
            topic = [word for word in mention.words if word not in marks]
            phrases[value], labels[value] = " ".join(marks + topic), re.sub(r"\W", "_", marks[0])
    if shown[1] and not shown[0]:
        phrases[0] = f"not {phrases[1]}"
    if shown[0] and not shown[1] and level(shown[0].words) is not None and level(concept.title.split()) is None:
        phrases[1], labels[1] = f"not {phrases[0]}", f"not_{labels[0]}"
    return Wording(concept.title, tuple(phrases), ("no", "yes") if labels[0] == labels[1] else tuple(labels))


def _add(kept: list[_Item], new: Iterable[_Item]) -> None:
    kept += [item for item in dict.fromkeys(new) if item not in kept]


def _repeats_a_variable(states: tuple[State, ...]) -> bool:
    return len({state.variable for state in states}) < len(states)


def _make_a_root(reading: Reading, assigned: str) -> None:
    """Nothing affects what is assigned at random. With one other variable, that settles the graph."""
    others = [name for name in reading.variables if name != assigned]
    if len(others) == 1:
        _add(reading.edges, [(assigned, others[0])])
        reading.graphed.update(reading.variables)
    elif reading.graphed.issuperset(others):
        reading.graphed.add(assigned)
    else:
        reading.graphed.discard(assigned)


def _allow_for_unstated_effects(reading: Reading) -> None:
    """A text that names a confounder of two things, and asks about one's effect on the other, allows for it."""
    asked = reading.asked
    if asked.cause is None or asked.kind in ("causes", "independent", "association", "probability"):
        return
    cause, effect = edge = asked.cause.variable, asked.effect[0].variable
    linked = effect in descendants(reading.edges, cause) or cause in descendants(reading.edges, effect)
    settled = linked or edge in reading.absent or any(rule.variable == effect for rule in reading.rules)
    compared = any(cause in dict(own.given) and effect in dict(own.event) for own in reading.chances)
    if reading.chances and not reading.closed:
        together = any({cause, effect} <= dict(own.given + own.event).keys() for own in reading.chances)
        compared |= together or _share_a_hidden_cause(reading, cause, effect)
    # With no figure for the outcome at all, the figures are missing, and nothing suggests that the effect is.
    is_uncounted = bool(reading.chances) and all(effect not in dict(own.event) for own in reading.chances)
    if {cause, effect} <= reading.graphed and (compared or is_uncounted) and not settled:
        reading.edges.append(edge)
        summary = "Allowed for the effect that is asked about."
        reading.steps.append(Step(step="graph", summary=summary, details=[f"{cause} -> {effect}"]))


def _share_a_hidden_cause(reading: Reading, one: str, other: str) -> bool:
    behind_both = any({(own, one), (own, other)} <= set(reading.edges) for own in reading.unobserved)
    return behind_both or {one, other} in map(set, reading.confounded)


def _by_experiment(cell: Cell, assigned: Concept | None) -> Cell:
    imposed = [mention for mention in cell.given if mention.concept is assigned]
    return replace(cell, given=[m for m in cell.given if m not in imposed], imposed=cell.imposed + imposed)


def _group_sizes(cells: list[Cell]) -> list[Cell]:
    """Counts for every combination of some conditions also show how common each combination is."""
    families: dict[frozenset[Concept], dict[frozenset[tuple[Concept, int]], Cell]] = {}
    for cell in cells:
        if cell.figure.total and cell.given and not cell.imposed:
            families.setdefault(frozenset(concepts(cell.given)), {}).setdefault(
                frozenset((m.concept, m.value) for m in cell.given), cell
            )
    sizes = []
    described = {concept for cell in cells for concept in concepts(cell.events)}
    for family, groups in families.items():
        combinations = prod(len(concept.states) or 2 for concept in family)
        if len(groups) == combinations and described.isdisjoint(family) and len(family) > 1:
            everyone = sum(cell.figure.total for cell in groups.values())
            sizes += [Cell(cell.sentence, count(cell.figure.total, everyone), cell.given) for cell in groups.values()]
    return sizes


def note(reading: Reading, sentence: Sentence, summary: str, *details: str) -> None:
    step = next((step for step in reading.steps if (step.text, step.summary) == (sentence.text, summary)), None)
    if step is None:
        reading.steps.append(step := Step(step="read", summary=summary, text=sentence.text))
    step.details += [line for line in details if line not in step.details]
