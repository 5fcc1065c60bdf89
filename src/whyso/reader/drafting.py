"""Writes each statement and the question in terms of the variables that a grouping gives."""

import re
from collections.abc import Iterable

from whyso.problem.answer import Step
from whyso.reader import statements as said
from whyso.reader.coherence import check_coherent
from whyso.reader.grouping import Grouping
from whyso.reader.likeness import beyond
from whyso.reader.mentions import Mentions
from whyso.reader.parsing import Parsed, quoted
from whyso.reader.phrases import is_light
from whyso.reader.reading import Asked, Reading, State, StatedChance, StatedRule, Wording
from whyso.reader.statements import Unreadable
from whyso.reader.trust import check_single
from whyso.reader.variables import Variable, variable

HIDDEN_BY_NAME = re.compile(r"\b(?:unobserved|unmeasured|latent|hidden (?:variable|factor|cause|confounder)s?)\b", re.I)


def draft(parsed: Parsed, mentions: Mentions, grouping: Grouping) -> Reading:
    return _Drafter(parsed, mentions, grouping).finish()


class _Drafter:
    def __init__(self, parsed: Parsed, mentions: Mentions, grouping: Grouping) -> None:
        self._parsed, self._mentions = parsed, mentions
        self._variables: dict[str, Variable] = {}
        for group in grouping:
            made = variable(group, mentions, self._variables)
            self._variables[made.name] = made
        self._owner = {phrase: own for own in self._variables.values() for phrase in own.phrases}
        wordings = {name: Wording(v.title, v.wordings, v.labels) for name, v in self._variables.items()}
        self._reading = Reading(wordings, parsed.question.text, self._asked(parsed.question), mentions.closed)
        self._ways: dict[str, list[tuple[said.Mechanism, State]]] = {}

    def finish(self) -> Reading:
        reading = self._reading
        self._check_phrases()
        reading.steps.append(
            Step(step="variables", summary="Found the variables and their states.", details=self._glossary())
        )
        for statement in self._parsed.statements:
            summary, details = self._state(statement)
            last = reading.steps[-1]
            if last.text == statement.text:
                last.details += details
            else:
                reading.steps.append(Step(step="read", summary=summary, details=details, text=statement.text))
        summary = "Set aside a sentence that names no variable, number or cause."
        reading.steps += [Step(step="set_aside", summary=summary, text=text) for text in self._parsed.aside]
        reading.rules = [self._rule(name, ways) for name, ways in self._ways.items()]
        reading.edges = list(dict.fromkeys(reading.edges))
        check_coherent(reading)
        reading.guesses = [guess for own in self._variables.values() for guess in own.guesses]
        reading.guesses += [statement.guess for statement in self._parsed.statements if statement.guess]
        if self._parsed.population:
            reading.guesses.append(f"All the facts and the question are about {quoted(self._parsed.population)}.")
        return reading

    def _glossary(self) -> list[str]:
        lines = []
        for name, own in self._variables.items():
            if named := [phrase.text for phrase in own.phrases if phrase not in own.state_of]:
                lines.append(f"{name}: {_listed(named)}")
            for state, label in enumerate(own.labels):
                if texts := [phrase.text for phrase, value in own.state_of.items() if value == state]:
                    lines.append(f"{name}={label}: {_listed(texts)}")
        return lines

    def _names(self, texts: Iterable[str]) -> tuple[str, ...]:
        return tuple(self._owner[self._mentions[text]].name for text in texts)

    def _states(self, texts: Iterable[str]) -> tuple[State, ...]:
        phrases = [self._mentions[text] for text in texts]
        return tuple(State(self._owner[phrase].name, self._owner[phrase].state_of[phrase]) for phrase in phrases)

    def _state(self, statement: said.Statement) -> tuple[str, list[str]]:
        """Add a statement to the reading, and describe what it added."""
        reading = self._reading
        match statement:
            case said.NothingElse():
                return "Read that nothing unmentioned has an effect.", []
            case said.NoConfounding():
                reading.unconfounded = True
                return "Read that no common cause is hidden.", []
            case said.Effects(_, causes, effects, present):
                pairs = [(cause, effect) for cause in self._names(causes) for effect in self._names(effects)]
                if not present:
                    reading.absent.update(pairs)
                    return "Read that an effect is absent.", [f"no {cause} -> {effect}" for cause, effect in pairs]
                self._hide(name for name in causes if HIDDEN_BY_NAME.search(name))
                return "Read a direct effect.", self._join(pairs)
            case said.SharedCause(_, names):
                first, second = self._names(names)
                reading.confounded.append((first, second))
                return "Read a hidden common cause.", [f"{first} <-> {second}"]
            case said.Hidden(_, names):
                self._hide(names)
                return "Read that a variable is unobserved.", list(self._names(names))
            case said.Chance():
                event, given = self._states(statement.event), self._states(statement.given)
                line = f"{reading.probability(reading.notation(*event), given)} {statement.operator} {statement.number}"
                reading.chances.append(StatedChance(event, given, line))
                return "Read a probability.", [line]
            case said.Correlation(text, names, given):
                if self._parsed.question.kind != "causes":
                    raise Unreadable(
                        f"{quoted(text)} gives a correlation, which cannot be used here. Give probabilities."
                    )
                reading.correlated += [frozenset(self._names(names))] * bool(given)
                return (
                    "Read a correlation, which by itself shows neither that an effect is there nor that it is not.",
                    [],
                )
            case said.Mechanism(_, causes, _, effects):
                self._join([(cause, effect) for cause in self._names(causes) for effect in self._names(effects)])
                for effect in self._states(effects):
                    self._ways.setdefault(effect.variable, []).append((statement, effect))
                return "Read a rule.", [
                    f"{reading.notation(e)} when {self._test(statement)}" for e in self._states(effects)
                ]
            case said.Observed(_, states):
                self._check_observation(statement)
                return "Read what was observed.", [reading.notation(*self._states(states))]
            case said.Analysis(text, label, pair, adjusted):
                question = self._parsed.question
                ends = set(self._names(question.cause + question.effect))
                if label not in question.analyses or (pair and set(self._names(pair)) != ends):
                    raise Unreadable(f"{quoted(text)} describes a method that the question does not ask about.")
                return "Read a method.", [f"method {label} adjusts for {', '.join(self._names(adjusted)) or 'nothing'}"]

    def _join(self, pairs: list[tuple[str, str]]) -> list[str]:
        self._reading.edges += pairs
        self._reading.graphed.update(*pairs)
        return [f"{cause} -> {effect}" for cause, effect in pairs]

    def _hide(self, texts: Iterable[str]) -> None:
        self._reading.unobserved += [name for name in self._names(texts) if name not in self._reading.unobserved]

    def _test(self, mechanism: said.Mechanism) -> str:
        return f" {mechanism.joiner} ".join(map(self._reading.notation, self._states(mechanism.causes)))

    def _rule(self, name: str, ways: list[tuple[said.Mechanism, State]]) -> StatedRule:
        whole = [way for way in ways if way[0].whole]
        if whole and all(self._repeats(way, whole[0]) for way in ways if way not in whole):
            ways = whole
        first, state = ways[0]
        if len(ways) > 1 and any(effect != state or mechanism.whole for mechanism, effect in ways):
            raise Unreadable(
                f"{quoted(first.text)} and {quoted(ways[1][0].text)} are two rules for one variable, and it is not "
                'clear which prevails. State one rule, with "if and only if".'
            )
        tests = [self._test(mechanism) for mechanism, _ in ways]
        test = " or ".join(f"({test})" for test in tests) if len(tests) > 1 else tests[0]
        inputs = frozenset(cause for mechanism, _ in ways for cause in self._names(mechanism.causes))
        return StatedRule(name, inputs, f"{name} = {test if state.value else f'not ({test})'}", first.whole)

    def _repeats(self, way: tuple[said.Mechanism, State], whole: tuple[said.Mechanism, State]) -> bool:
        """Beside a whole rule, "A causes it" only repeats that A is one of its inputs."""
        inputs = set(self._states(way[0].causes)) <= set(self._states(whole[0].causes))
        return inputs and way[1] == whole[1] and way[0].joiner == "and" and "cause" in way[0].text

    def _check_phrases(self) -> None:
        for own in self._variables.values():
            check_single(own.state_of, [phrase for phrase in self._mentions.states if phrase not in own.state_of])

    def _check_observation(self, observation: said.Observed) -> None:
        for phrase in map(self._mentions.__getitem__, observation.states):
            others = [other for other in self._owner[phrase].phrases if other in self._mentions.described]
            covered = any(all(map(is_light, beyond(phrase, other))) for other in others)
            if not others or (observation.bare and not covered):
                raise Unreadable(
                    f"{quoted(observation.text)} does not clearly report a state of a variable. Write "
                    '"We observed ...", with the words that the rules use.'
                )

    def _check_compared(self) -> None:
        """In "Is A more likely than B?", a B that no fact names may be A's opposite, whatever else it resembles."""
        for first, second in self._mentions.compared:
            described = self._mentions.described.intersection(self._owner[second].phrases)
            is_named = any(len(beyond(second, phrase)) < len(second.words) for phrase in described)
            if self._owner[first] is not self._owner[second] and not is_named:
                raise Unreadable(
                    f"It is not clear whether {quoted(second.text)} is the opposite of {quoted(first.text)} or a state "
                    "of another variable. Use the words that the facts use."
                )

    def _asked(self, question: said.Question) -> Asked:
        for text in (*question.effect, *question.cause, *question.given, *question.instead):
            if self._mentions.described.isdisjoint(self._owner[self._mentions[text]].phrases):
                raise Unreadable(
                    f"The question asks about {quoted(text)}, and no other sentence clearly does. Say how it relates "
                    "to the rest, or use the words that the facts use."
                )
        self._check_compared()
        unranked: list[str] = []
        effects, causes = (
            tuple(self._more(text, unranked) for text in texts) if question.by_name else self._states(texts)
            for texts in (question.effect, question.cause)
        )
        statements = self._parsed.statements
        observed = [text for s in statements if isinstance(s, said.Observed) for text in s.states]
        given = tuple(dict.fromkeys(self._states((*observed, *question.given))))
        through, other = self._names(question.through), tuple[str, ...]()
        if question.analyses:
            analyses = [s for s in statements if isinstance(s, said.Analysis)]
            adjusted = {analysis.label: self._names(analysis.adjusted) for analysis in analyses}
            if set(question.analyses) != adjusted.keys() or not len(analyses) == len(adjusted) == 2:
                raise Unreadable(f"{quoted(question.text)} asks about a method that the text does not describe.")
            through, other = (adjusted[label] for label in question.analyses)
        if given and question.kind in ("direct", "indirect", "adjustment", "analysis"):
            raise Unreadable(f"{quoted(question.text)} cannot be answered for a subgroup here. Use the notation.")
        if not set(through + other).isdisjoint(state.variable for state in effects + causes):
            raise Unreadable(f"{quoted(question.text)} gives one variable two parts to play.")
        numeric = question.kind in ("effect", "direct", "indirect")
        return Asked(
            question.kind,
            effects,
            causes[0] if causes else None,
            next(iter(self._states(question.instead)), None),
            given,
            through,
            question.direction,
            question.wants_number,
            other,
            tuple(unranked) if numeric else (),
            bool(question.analyses),
        )

    def _more(self, text: str, unranked: list[str]) -> State:
        name = self._mentions[text]
        own = self._owner[name]
        value = own.state_of[name] if name in own.state_of else own.more(name)
        if value is None:
            unranked.append(own.name)
        return State(own.name, own.presumably_more(name) if value is None else value)


def _listed(texts: Iterable[str]) -> str:
    return ", ".join(f'"{text}"' for text in {text.lower(): text for text in texts}.values())
