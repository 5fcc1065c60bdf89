"""Writes what the text says of the graph into a reading, as edges or as rules."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence

from whyso.problem.answer import Step
from whyso.reader.drafting import HIDDEN_BY_NAME
from whyso.reader.outright.links import Link, Term
from whyso.reader.outright.names import Names, tokens_of
from whyso.reader.outright.parts import Event
from whyso.reader.outright.states import States
from whyso.reader.outright.structure import Structure
from whyso.reader.parsing import quoted
from whyso.reader.reading import Reading, State, StatedRule
from whyso.reader.statements import Unreadable

_RULES = ("causes", "prevents", "if", "iff")


def add_structure(
    reading: Reading, structures: Sequence[Structure], names: Names, states: Mapping[str, States], *, has_chances: bool
) -> None:
    """ "Causes" states a rule in a what-if question with no probabilities, and an edge anywhere else."""
    as_rules = reading.asked.kind == "supposition" and not has_chances
    links = [link for structure in structures for link in structure.links]
    drawn = {names.add(t.title) for link in links if link.force == "affects" for t in _terms(link)}
    ways: dict[str, list[tuple[Link, State, str]]] = defaultdict(list)
    for structure in structures:
        reading.closed |= structure.closed
        reading.unconfounded |= structure.unconfounded
        hidden = [_known(term, names, structure) for term in structure.hidden]
        reading.unobserved += hidden
        details = [*(names.add(term.title) for term in structure.nodes), *(f"{name} is unobserved" for name in hidden)]
        for link in structure.links:
            causes, effects = ([names.add(term.title) for term in side.terms] for side in (link.causes, link.effects))
            pairs = [(cause, effect) for cause in causes for effect in effects]
            (reading.confounded if link.force == "confounded" else reading.edges).extend(pairs)
            if link.force in _RULES and as_rules:
                # Beside a graph, a rule that brings new names has probably only reworded the graph's.
                if drawn and not drawn.issuperset(causes + effects):
                    raise Unreadable(f"{quoted(structure.text)} does not use the names that the graph does.")
                details += _add_ways(reading, link, names, states, ways)
            else:
                _check_edge(link, structure)
                details += [f"{a} {'<->' if link.force == 'confounded' else '->'} {b}" for a, b in pairs]
        reading.steps.append(
            Step(step="read", summary=_summary(structure, as_rules), details=details, text=structure.text)
        )
    reading.edges, reading.confounded = list(dict.fromkeys(reading.edges)), list(dict.fromkeys(reading.confounded))
    by_name = [name for name, title in names.titles.items() if HIDDEN_BY_NAME.search(title)]
    reading.unobserved = list(dict.fromkeys(reading.unobserved + by_name))
    if loop := next((first for first, second in reading.edges + reading.confounded if first == second), None):
        raise Unreadable(f"The text links {reading.title(loop)} to itself, which a causal graph cannot do.")
    reading.rules = [_rule(reading, name, own, names) for name, own in ways.items()]


def _terms(link: Link) -> Iterable[Term]:
    return link.causes.terms + link.effects.terms


def _known(term: Term, names: Names, structure: Structure) -> str:
    tokens = [token for token in tokens_of(term.title) if token.lower() != "the"]
    found = names.at(tokens, 0)
    if not found or found[1] != len(tokens):
        raise Unreadable(f"{quoted(structure.text)} names a variable that no causal statement does.")
    return found[0]


def _check_edge(link: Link, structure: Structure) -> None:
    if not link.is_plain() or link.force in ("prevents", "if", "iff"):
        raise Unreadable(
            f"{quoted(structure.text)} states a rule, which is read only in a what-if question with no probabilities. "
            'Write "has a direct effect on" for a tendency.'
        )


def _add_ways(
    reading: Reading,
    link: Link,
    names: Names,
    states: Mapping[str, States],
    ways: dict[str, list[tuple[Link, State, str]]],
) -> list[str]:
    def state(term: Term) -> State:
        name = names.add(term.title)
        return State(name, states[name].value(Event(name, negated=term.negated)))

    first, *others = link.causes.terms
    if first.negated and link.causes.joiner == "or" and not all(term.negated for term in others):
        listing = " or ".join(f"{'not ' * term.negated}{term.title}" for term in link.causes.terms)
        reading.guesses.append(f'In {quoted(listing)}, the first "not" covers only {quoted(first.title)}.')
    test = f" {link.causes.joiner} ".join(reading.notation(state(term)) for term in link.causes.terms)
    effects = [state(term).other if link.force == "prevents" else state(term) for term in link.effects.terms]
    for effect in effects:
        ways[effect.variable].append((link, effect, test))
    return [f"{reading.notation(effect)} when {test}" for effect in effects]


def _rule(reading: Reading, name: str, ways: list[tuple[Link, State, str]], names: Names) -> StatedRule:
    (first, state, _), tests = ways[0], list(dict.fromkeys(test for _, _, test in ways))
    if any(effect != state or (link.force == "iff" and len(tests) > 1) for link, effect, _ in ways):
        raise Unreadable(
            f"There are two rules for {reading.title(name)}, and it is not clear which prevails. State one rule, with "
            '"if and only if".'
        )
    test = " or ".join(f"({test})" for test in tests) if len(tests) > 1 else tests[0]
    inputs = frozenset(names.add(term.title) for link, _, _ in ways for term in link.causes.terms)
    return StatedRule(name, inputs, f"{name} = {test if state.value else f'not ({test})'}", first.force == "iff")


def _summary(structure: Structure, as_rules: bool) -> str:
    forces = {link.force for link in structure.links}
    said = {
        "that nothing unmentioned has an effect": structure.closed,
        "that no common cause is hidden": structure.unconfounded,
        "the variables": structure.nodes,
        "that a variable is unobserved": structure.hidden,
        "a rule": as_rules and forces.intersection(_RULES),
        "a direct effect": "affects" in forces or (not as_rules and "causes" in forces),
        "a hidden common cause": "confounded" in forces,
    }
    return f"Read {', and '.join(what for what, there in said.items() if there) or 'words that only set the scene'}."
