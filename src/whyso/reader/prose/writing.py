"""Writes a story into a reading: names for the notation, edges, facts, rules, and the trace of where each came from."""

import re
from collections.abc import Sequence
from dataclasses import replace

from whyso.problem.answer import Step
from whyso.reader.phrases import level
from whyso.reader.prose import remarks
from whyso.reader.prose.cells import Cell, concepts
from whyso.reader.prose.concepts import Concept, Mention, is_level, is_mark
from whyso.reader.prose.diagram import Mechanism
from whyso.reader.prose.faults import Declined, NotUnderstood, blaming
from whyso.reader.prose.figures import count
from whyso.reader.prose.layout import Sentence
from whyso.reader.prose.sorting import Sorted
from whyso.reader.prose.story import Story
from whyso.reader.reading import Reading, State, StatedChance, StatedRule, Wording, descendants
from whyso.reader.variables import notation_name


class Writer:
    def __init__(self, story: Story, asked: Sequence[Mention]) -> None:
        self._story = story
        ruled = [m for own in story.mechanisms for m in (own.effect, *(part for way in own.ways for part in way))]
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
        own = [m for m in self._mentions if m.named and m.concept is concept and not m.negated and m.words]
        phrases, labels = [f"no {concept.title}", concept.title], ["no", "yes"]
        shown = [next((m for m in own if m.value == value and not m.is_bare), None) for value in (0, 1)]
        for value, mention in enumerate(shown):
            if mention:
                marks = [w for w in mention.words if is_mark(w) or concept.sides.get(w) == 0]
                topic = [w for w in mention.words if w not in marks]
                phrases[value], labels[value] = " ".join(marks + topic), re.sub(r"\W", "_", marks[0])
        if shown[1] and not shown[0]:
            phrases[0] = f"not {phrases[1]}"
        if shown[0] and not shown[1] and level(shown[0].words) is not None and level(concept.title.split()) is None:
            phrases[1], labels[1] = f"not {phrases[0]}", f"not_{labels[0]}"
        distinct = labels[0] != labels[1]
        return Wording(concept.title, tuple(phrases), tuple(labels) if distinct else ("no", "yes"))

    def glossary(self) -> Step:
        lines = []
        for concept, name in self.names.items():
            lines.append(f'{name}: "{concept.title}"')
            for value, label in enumerate(self.variables[name].labels):
                texts = dict.fromkeys(
                    m.text for m in self._mentions if m.named and m.concept is concept and m.words and m.value == value
                )
                if texts:
                    lines.append(f"{name}={label}: {', '.join(f'{chr(34)}{text}{chr(34)}' for text in texts)}")
        return Step(step="variables", summary="Found the variables and their states.", details=lines)

    def write(self, reading: Reading, parts: Sorted) -> None:
        reading.graphed = {name for concept, name in self.names.items() if concept.graphed}
        self._write_graph(reading, parts)
        self._write_rules(reading)
        imposed = self._write_trial(reading, parts)
        seen: dict[tuple[frozenset[State], ...], Cell] = {}
        for cell in [*self._story.cells, *_group_sizes(self._story.cells)]:
            with blaming(cell.sentence.text):
                self._write_cell(
                    reading, _by_experiment(cell, self._story.assigned) if cell.sentence.text in imposed else cell, seen
                )
        self._allow_for_unstated_effects(reading)

    def _write_graph(self, reading: Reading, parts: Sorted) -> None:
        story, names = self._story, self.names
        for sentence, structure in parts.structures:
            reading.closed |= structure.frame.closed
            reading.unconfounded |= structure.frame.unconfounded and not story.hidden and not story.confounded
            said = ["that nothing unmentioned has an effect"] * structure.frame.closed + [
                "that no common cause is hidden"
            ] * structure.frame.unconfounded
            if not structure.links and not structure.hidden:
                note(reading, sentence, f"Read {' and '.join(said) or 'words that only set the scene'}.")
        for sentence in parts.restated:
            note(reading, sentence, "Read more of the rule before it.")
        for sentence in parts.independent:
            note(reading, sentence, "Read that causes are independent.")
        for kept, stated, sign, summary in (
            (reading.edges, story.edges, "->", "Read a direct effect."),
            (reading.confounded, story.confounded, "<->", "Read a hidden common cause."),
        ):
            for sentence, (first, second) in stated:
                if first is second:
                    raise Declined(sentence.text, f'it links "{first.title}" to itself')
                kept += [(names[first], names[second])] * ((names[first], names[second]) not in kept)
                note(reading, sentence, summary, f"{names[first]} {sign} {names[second]}")
        for sentence, (cause, effect) in story.absent:
            reading.absent.add((names[cause], names[effect]))
            note(reading, sentence, "Read that an effect is absent.", f"no {names[cause]} -> {names[effect]}")
        for sentence, concept in story.hidden:
            reading.unobserved += [names[concept]] * (names[concept] not in reading.unobserved)
            note(reading, sentence, "Read that a variable is unobserved.", f"{names[concept]} is unobserved")

    def _write_rules(self, reading: Reading) -> None:
        by_effect: dict[Concept, list[Mechanism]] = {}
        for mechanism in self._story.mechanisms:
            by_effect.setdefault(mechanism.effect.concept, []).append(mechanism)
        for concept, own in by_effect.items():
            name, effect = self.names[concept], self.state(own[0].effect)
            adds_to_a_whole = any(m.whole for m in own[1:]) or (
                own[0].whole and own[0].sentence is not own[-1].sentence
            )
            if adds_to_a_whole or any(self.state(m.effect) != effect for m in own):
                raise Declined(own[1].sentence.text, f'it is a second rule for "{concept.title}"')
            ways = [self.states(way) for mechanism in own for way in mechanism.ways]
            inputs = list(dict.fromkeys(state.variable for way in ways for state in way))
            if name in inputs or any(len({state.variable for state in way}) < len(way) for way in ways):
                raise Declined(own[0].sentence.text, "it seems to name one variable twice")
            tests = [" and ".join(map(reading.notation, way)) for way in ways]
            test = " or ".join(f"({test})" if " and " in test and len(tests) > 1 else test for test in tests)
            line = f"{name} = {test if effect.value else f'not ({test})'}"
            reading.rules.append(StatedRule(name, frozenset(inputs), line, own[0].whole))
            reading.edges += [(cause, name) for cause in inputs if (cause, name) not in reading.edges]
            for mechanism in own:
                note(reading, mechanism.sentence, "Read a rule.", line)

    def _write_trial(self, reading: Reading, parts: Sorted) -> set[str]:
        """Returns the sentences whose figures come from an experiment, where others do not."""
        assigned = self._story.assigned
        if assigned is None:
            for sentence in parts.trials:
                note(reading, sentence, "Read that something was left to chance, which is not used.")
            return set()
        name = self.names[assigned]
        caused = any(effect == name for _, effect in reading.edges) or any(name in pair for pair in reading.confounded)
        observed = any(remarks.is_observational(own.line) for own in parts.counted)
        for sentence in parts.trials:
            note(reading, sentence, "Read that a cause was assigned at random.", name)
        if caused or observed:
            texts = {trial.text for trial in parts.trials} & {cell.sentence.text for cell in self._story.cells}
            if not texts:
                raise Declined(parts.trials[0].text, "it is not clear which figures come from the experiment")
            return texts
        loose = [own for own in self.variables if own not in reading.graphed and own != name]
        reading.graphed.add(name)
        if len(self.variables) == 2:
            reading.edges += [
                (name, other) for other in self.variables if other != name and (name, other) not in reading.edges
            ]
            reading.graphed.update(loose)
        elif loose:
            reading.graphed.discard(name)
        return set()

    def _write_cell(self, reading: Reading, cell: Cell, seen: dict[tuple[frozenset[State], ...], Cell]) -> None:
        event, given, imposed = (self.states(own) for own in (cell.events, cell.given, cell.imposed))
        if len({state.variable for state in event + given + imposed}) < len(event + given + imposed):
            raise NotUnderstood("it seems to name one variable twice")
        earlier = seen.setdefault((frozenset(event), frozenset(given), frozenset(imposed)), cell)
        if earlier.figure.value != cell.figure.value and cell.operator == earlier.operator:
            raise NotUnderstood(f"{earlier.figure.written} and {cell.figure.written} seem to be the same probability")
        conditions = ", ".join(
            [f"do({reading.notation(*imposed)})"] * bool(imposed) + list(map(reading.notation, given))
        )
        line = f"P({reading.notation(*event)}{' | ' if conditions else ''}{conditions}) {cell.operator} {cell.figure.written}"
        if earlier is cell or cell.operator != earlier.operator:
            reading.chances.append(StatedChance(event, imposed + given, line))
        note(reading, cell.sentence, "Read a probability.", line)

    def _allow_for_unstated_effects(self, reading: Reading) -> None:
        """A text that names a confounder of two things, and asks about one's effect on the other, allows for it."""
        asked = reading.asked
        if asked.cause is None or asked.kind in ("causes", "independent", "association", "probability"):
            return
        cause, effect = edge = asked.cause.variable, asked.effect[0].variable
        linked = effect in descendants(reading.edges, cause) or cause in descendants(reading.edges, effect)
        compared = any(
            cause in {s.variable for s in c.given} and effect in {s.variable for s in c.event} for c in reading.chances
        )
        ruled = any(rule.variable == effect for rule in reading.rules)
        if {cause, effect} <= reading.graphed and not (linked or ruled or edge in reading.absent) and compared:
            reading.edges.append(edge)
            reading.steps.append(
                Step(
                    step="graph",
                    summary="Allowed for the effect that is asked about.",
                    details=[f"{cause} -> {effect}"],
                )
            )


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
        combinations = 1
        for concept in family:
            combinations *= len(concept.states) or 2
        if len(groups) == combinations and described.isdisjoint(family) and len(family) > 1:
            everyone = sum(cell.figure.total for cell in groups.values())
            sizes += [Cell(cell.sentence, count(cell.figure.total, everyone), cell.given) for cell in groups.values()]
    return sizes


def note(reading: Reading, sentence: Sentence, summary: str, *details: str) -> None:
    step = next((step for step in reading.steps if (step.text, step.summary) == (sentence.text, summary)), None)
    if step is None:
        reading.steps.append(step := Step(step="read", summary=summary, text=sentence.text))
    step.details += [line for line in details if line not in step.details]
